"""Reads and writes NIST response files."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from armlattice.checks.records import SEED_BYTES, generate, requests
from armlattice.errors import InputError, unknown
from armlattice.files import read_text, shown
from armlattice.operation import Call, Scheme

MAX_BYTES = 1536 << 20  # 100 records of Lizard's largest keys fill 1.4 GiB
# Each of these fields follows a line that states its length.
LENGTH_FIELDS = {"msg": "mlen", "c": "clen", "sm": "smlen"}


@dataclass
class Record:
    path: Path
    line: int
    count: int
    fields: dict[str, bytes] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """The line on which each name stands."""

    def place(self, name: str = "") -> str:
        """The file and line of the field, or of the record's start if it has no such field."""
        return f"{shown(self.path)}:{self.lines.get(name, self.line)}"


def render(count: int, record: Mapping[str, bytes]) -> str:
    lines = [f"count = {count}"]
    for name, value in record.items():
        if name in LENGTH_FIELDS:
            lines.append(f"{LENGTH_FIELDS[name]} = {len(value)}")
        lines.append(f"{name} = {value.hex().upper()}")
    return "\n".join(lines) + "\n\n"


def whole_file(call: Call, scheme: Scheme, count: int, chained: bool = False) -> Iterator[str]:
    if not scheme.bare:
        yield f"# {scheme.title or scheme.name}\n\n"
    for index, request in enumerate(itertools.islice(requests(scheme), count)):
        earlier = index if chained else 0
        text = render(index, generate(call, scheme, request, earlier))
        yield text.removesuffix("\n") if scheme.bare and index == count - 1 else text


def further_fields(scheme: Scheme) -> dict[str, int]:
    """The lengths of the fields that some files of a KEM have besides NIST's.

    `d` and `z` are the coins of key generation, `m` or `msg` those of encapsulation, and `random`
    all of them. `ct_n` is an invalid ciphertext, and `ss_n` the secret that it gives.
    """
    if scheme.signs or not (scheme.api and scheme.answer):
        return {}
    key, message = (sum(scheme.api.draws[step]) for step in ("keygen", "encaps"))
    coins = {"d": key // 2, "z": key - key // 2, "m": message, "msg": message}
    invalid = {"ct_n": scheme.lengths["ct"], "ss_n": scheme.lengths["ss"]}
    return coins | {"random": key + message} | invalid


def _number(place: str, name: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f"{place}: {name} should be a whole number, not {text[:20]!r}")
    return int(text)


def from_hexadecimal(place: str, name: str, text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        bad = re.search(r"[^0-9a-fA-F\s]", text)
        cause = f"{bad[0]!r} at character {bad.start() + 1}" if bad else "an odd number of digits"
        raise InputError(f"{place}: {name} is not hexadecimal: it has {cause}") from None


def _check_stated_lengths(record: Record, stated: Mapping[str, int]) -> None:
    for name, counter in LENGTH_FIELDS.items():
        if name in record.fields and counter in stated:
            length = len(record.fields[name])
            if stated[counter] != length:
                raise InputError(f"{record.place(counter)}: {name} has {length} bytes")


def _detach_public_key(record: Record, lengths: Mapping[str, int]) -> None:
    """Some files append the public key to the secret key."""
    both = record.fields.get("sk", b"")
    if len(both) != lengths["sk"] + lengths["pk"]:
        return
    appended = both[lengths["sk"] :]
    record.fields.setdefault("pk", appended)
    record.lines.setdefault("pk", record.lines["sk"])
    if record.fields["pk"] != appended:
        raise InputError(f"{record.place('sk')}: the public key after sk differs from pk")
    record.fields["sk"] = both[: lengths["sk"]]


def _signed_message_bytes(fields: Mapping[str, bytes], signature_bytes: int) -> int:
    if "msg" in fields:
        return len(fields["msg"])
    return max(len(fields.get("sm", b"")) - signature_bytes, 0)


def _check_lengths(record: Record, scheme: Scheme, stated: Mapping[str, int]) -> None:
    """Brings the record's fields into the scheme's own form, and checks the length of each."""
    fields = record.fields
    lengths = {"seed": SEED_BYTES, **scheme.lengths, **further_fields(scheme)}
    _check_stated_lengths(record, stated)
    if scheme.sk_needs_pk:
        _detach_public_key(record, lengths)
    if scheme.signs:
        if stated.get("mlen") == 0:
            fields.setdefault("msg", b"")
        lengths["msg"] = _signed_message_bytes(fields, signature_bytes=lengths["sm"])
        lengths["sm"] += lengths["msg"]
    elif scheme.message_draw and len(fields.get("msg", b"")) == scheme.message_draw:
        # The file gives only the bytes that were drawn, and the rest of the message is zeros.
        fields["msg"] = fields["msg"].ljust(lengths["msg"], b"\0")
    for name, value in fields.items():
        if len(value) != lengths[name]:
            raise InputError(
                f"{record.place(name)}: {name} has {len(value)} bytes, "
                f"but {scheme.name} has {lengths[name]}"
            )


def _name_and_value(place: str, text: str, valid: list[str]) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{place}: expected `name = value`, not {text[:30]!r}")
    name = name.strip().lower()
    if name not in valid:
        raise InputError(f"{place}: {unknown('field', name, valid)}")
    return name, value.strip()


def _starts_record(place: str, name: str, current: Record, *, after_blank: bool) -> bool:
    """A record starts at `count` or, in a file without those, where a name comes round again."""
    if name == "count":
        return True
    if name not in current.lines:
        return False
    if not after_blank:
        raise InputError(f"{place}: {name} is also on line {current.lines[name]}")
    return True


def parse(path: Path, scheme: Scheme) -> list[Record]:
    """Reads a request or response file. A fault is an InputError that names its line."""
    counters = [LENGTH_FIELDS[name] for name in scheme.lengths if name in LENGTH_FIELDS]
    valid = ["count", "seed", *counters, *scheme.lengths, *further_fields(scheme)]
    records: list[Record] = []
    stated_lengths: list[dict[str, int]] = []  # one for each record
    after_blank = False
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), start=1):
        text = line.partition("#")[0].strip()
        if not text or text.startswith("["):  # A comment or a heading counts as a blank line.
            after_blank = True
            continue
        place = f"{shown(path)}:{number}"
        name, value = _name_and_value(place, text, valid)
        if not records or _starts_record(place, name, records[-1], after_blank=after_blank):
            records.append(Record(path, line=number, count=len(records)))
            stated_lengths.append({})
        after_blank = False

        record = records[-1]
        record.lines[name] = number
        if name == "count":
            record.count = _number(place, name, value)
        elif name in counters and value:
            stated_lengths[-1][name] = _number(place, name, value)
        elif value:  # Request files leave the answers empty.
            record.fields[name] = from_hexadecimal(place, name, value)
    if not records:
        raise InputError(f"{shown(path)}:1: the file has no records")
    for record, stated in zip(records, stated_lengths, strict=True):
        _check_lengths(record, scheme, stated)
    return records
