"""Checks a program against the records of a response file that someone else has made."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping

from armlattice.checks import records, responses, vectors
from armlattice.checks.responses import Record
from armlattice.errors import CheckError, InputError
from armlattice.operation import Call, Scheme

MAX_CHAINED = 1000  # Each earlier record takes time to imitate, so no more than this are tried.

_REQUEST_FIELDS = ("seed", "msg")


def _coins(scheme: Scheme, record: Record) -> dict[str, bytes]:
    """Those of `d`, `z` and `m` that the record gives, under whichever names."""
    lengths, fields = responses.further_fields(scheme), record.fields
    if not lengths:
        return {}
    coins = {}
    if rest := fields.get("random"):
        for name in ("d", "z", "m"):
            coins[name], rest = rest[: lengths[name]], rest[lengths[name] :]
    if "msg" in fields:
        coins["m"] = fields["msg"]
    return coins | {name: fields[name] for name in ("d", "z", "m") if name in fields}


def _vectors(scheme: Scheme, record: Record) -> Iterator[vectors.Vector]:
    """A vector for each operation whose inputs the record has, with some of its outputs."""
    known = record.fields | _coins(scheme, record)
    for step, inputs, outputs in (
        ("keygen", {"d": "d", "z": "z"}, {"pk": "pk", "sk": "sk"}),
        ("encaps", {"pk": "pk", "m": "m"}, {"ct": "ct", "ss": "ss"}),
        ("decaps", {"sk": "sk", "ct": "ct"}, {"ss": "ss"}),
        ("decaps", {"sk": "sk", "ct": "ct_n"}, {"ss": "ss_n"}),
    ):
        if known.keys() >= set(inputs.values()):
            given = {name: known[written] for name, written in inputs.items()}
            for name, written in outputs.items():
                if written in known:
                    place = _about(record, written)
                    yield vectors.Vector(place, step, given, {name: known[written]}, outputs)


def _has_further_fields(scheme: Scheme, record: Record) -> bool:
    return bool(record.fields.keys() & responses.further_fields(scheme).keys())


def _needed(scheme: Scheme, record: Record) -> list[str]:
    """The fields that a record must have to be replayed."""
    if _has_further_fields(scheme, record):
        coins, partners = _coins(scheme, record), {"d": "z", "z": "d", "m": "pk"}
        partners |= {"ct_n": "ss_n", "ss_n": "ct_n"}
        needed = [partners[name] for name in (*coins, *record.fields) if name in partners]
        if "ct_n" in needed:
            needed.append("sk")
        return [name for name in dict.fromkeys(needed) if name not in coins]
    if "seed" in record.fields:
        return ["msg"] if scheme.message_draw else []
    if scheme.signs:
        return ["pk", "sm"]
    return [name for name in scheme.lengths if name != "pk" or scheme.sk_needs_pk]


def require_complete(scheme: Scheme, record: Record) -> None:
    missing = [name for name in _needed(scheme, record) if name not in record.fields]
    if missing:
        message = f"{record.place()}: this record lacks {', '.join(missing)}"
        if missing == ["pk"] and scheme.sk_needs_pk:
            message += ", which may also be appended to sk"
        raise InputError(message)
    has_answers = any(name not in _REQUEST_FIELDS for name in record.fields)
    if _has_further_fields(scheme, record):
        has_answers = any(_vectors(scheme, record))
    if not has_answers:
        raise InputError(f"{record.place()}: this record has no answers to check")


def _about(record: Record, field: str) -> str:
    return f"{record.place(field)}: count {record.count}"


def _difference(record: Record, made: Mapping[str, bytes]) -> str:
    """Describes the first difference in the fields that both have. It is empty if they agree."""
    for name, ours in made.items():
        theirs = record.fields.get(name, ours)
        if len(ours) != len(theirs):
            return f"{_about(record, name)}: the ciphertext was rejected"
        if ours != theirs:
            return f"{_about(record, name)}: {vectors.difference(name, theirs, ours)}"
    return ""


def _open(call: Call, scheme: Scheme, record: Record) -> str:
    opened = scheme.open(call, record.fields)
    if not opened:
        raise CheckError(f"{_about(record, 'sm')}: the signature is invalid")
    if difference := _difference(record, opened):
        raise CheckError(difference)
    return "opened"


def _regenerate(call: Call, scheme: Scheme, record: Record, position: int) -> str:
    request = {name: value for name, value in record.fields.items() if name in _REQUEST_FIELDS}
    # If the scheme keeps state, a record depends on how many came before it in the same process.
    # The file does not say how many that was, but its count or its position may.
    guesses = [0]
    if scheme.keeps_state:
        guesses += [earlier for earlier in (record.count, position) if earlier <= MAX_CHAINED]
    misses = []
    for form, earlier in itertools.product(records.forms(scheme), dict.fromkeys(guesses)):
        made = records.generate(call, form, request, earlier)
        if not (difference := _difference(record, made)):
            return "regenerated as chained" if earlier else "regenerated"
        agreeing = sum(made[name] == record.fields.get(name) for name in made)
        misses.append((agreeing, difference))
    # The way that gets most fields right is likely to be the one that made the file.
    raise CheckError(max(misses, key=lambda miss: miss[0])[1])


def _from_coins(call: Call, scheme: Scheme, record: Record, position: int) -> str:
    """A record that gives its coins may also have a seed, but each program splits that its way."""
    for vector in _vectors(scheme, record):
        vectors.run(call, scheme, vector)
    if _coins(scheme, record):
        return "regenerated from their coins"
    return _regenerate(call, scheme, record, position) if "seed" in record.fields else "opened"


def replay(call: Call, scheme: Scheme, given: list[Record]) -> str:
    """Checks every record, and says how many matched in each way. One with no seed is opened."""
    ways = Counter[str]()
    for position, record in enumerate(given):
        if _has_further_fields(scheme, record):
            way = _from_coins(call, scheme, record, position)
        elif "seed" in record.fields:
            way = _regenerate(call, scheme, record, position)
        else:
            way = _open(call, scheme, record)
        ways[way] += 1
    return ", ".join(f"{count} {way}" for way, count in ways.items())
