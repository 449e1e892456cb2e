"""Reads the JSON files of NIST's Automated Cryptographic Validation Protocol.

A vector set is one file that holds both the prompts and the answers, or two files whose tests are
joined by `tcId`.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from armlattice.checks.responses import from_hexadecimal
from armlattice.checks.vectors import Vector
from armlattice.errors import InputError
from armlattice.files import read_text, shown
from armlattice.operation import Scheme

MAX_BYTES = 256 << 20
PROMPT, EXPECTED, WHOLE = "prompt.json", "expectedResults.json", "internalProjection.json"
OTHER_SETS, UNKNOWN_KIND = "of other parameter sets", "of a kind that is not known here"

_OUR_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "k": "ss", "testPassed": "valid"}
_STRINGS = {"d", "z", "m", "ek", "dk", "c", "k", "seed", "pk", "sk", "rnd", "mu"}
_STRINGS |= {"message", "context", "signature"}
_SETTINGS = {"signatureInterface", "preHash", "hashAlg", "externalMu", "deterministic"}
_OF_ANY_LENGTH = ("check-public", "check-secret", "verify")
"""A wrong length is among the faults that these are tested on."""
_SEED_BYTES = 32


class _Kind(NamedTuple):
    step: str
    inputs: tuple[str, ...]
    """Each is a field's name, or several with | between them, of which one is enough."""
    outputs: tuple[str, ...]


_KINDS = {
    ("ML-KEM", "keyGen"): _Kind("keygen", ("d", "z"), ("ek", "dk")),
    ("ML-KEM", "encapsulation"): _Kind("encaps", ("ek", "m"), ("c", "k")),
    ("ML-KEM", "decapsulation"): _Kind("decaps", ("dk|d", "dk|z", "c"), ("k",)),
    ("ML-KEM", "encapsulationKeyCheck"): _Kind("check-public", ("ek",), ("testPassed",)),
    ("ML-KEM", "decapsulationKeyCheck"): _Kind("check-secret", ("dk",), ("testPassed",)),
    ("ML-DSA", "keyGen"): _Kind("keygen", ("seed",), ("pk", "sk")),
    ("ML-DSA", "sigGen"): _Kind("sign", ("sk|seed", "message|mu"), ("signature",)),
    ("ML-DSA", "sigVer"): _Kind("verify", ("pk", "message|mu", "signature"), ("testPassed",)),
}

_Test = dict[str, Any]
"""The fields of a test, with those of its group and of its file."""


def is_json(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".json"


def _objects(path: Path, parent: Any, name: str) -> list[dict[str, Any]]:
    listed = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise InputError(f"{shown(path)}: this is no ACVP file: a list {name!r} is missing")
    return listed


def _tests_in(path: Path) -> list[_Test]:
    try:
        document = json.loads(read_text(path, MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{shown(path)}:{error.lineno}: not JSON: {error.msg}") from None
    if isinstance(document, list) and document:  # NIST's server sends its version first.
        document = document[-1]
    return [
        document | group | test | {"path": path}
        for group in _objects(path, document, "testGroups")
        for test in _objects(path, group, "tests")
    ]


def _files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for its files, and either half of a pair brings the other from beside it."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += [path / WHOLE] if (path / WHOLE).exists() else sorted(path.glob("*.json"))
        else:
            found.append(path)
    pair = {PROMPT, EXPECTED}
    if len(found) == 1 and found[0].name in pair:
        found += filter(Path.exists, (found[0].with_name(name) for name in pair))
    return list(dict.fromkeys(found))


def _joined(paths: Sequence[Path]) -> Iterator[_Test]:
    """A file of expected results is known by its groups, which name no parameter set."""
    tests = [test for path in _files(paths) for test in _tests_in(path)]
    prompts = [test for test in tests if "parameterSet" in test]
    results: dict[str, list[_Test]] = {}
    for test in tests:
        if "parameterSet" not in test:
            results.setdefault(str(test.get("tcId")), []).append(test)
    if results and not prompts:
        raise InputError(
            f"{shown(tests[0]['path'])}: it has only expected results; "
            f"give its {PROMPT} too, with another --check"
        )
    for prompt in prompts:
        fitting = [
            result
            for result in results.get(str(prompt.get("tcId")), ())
            if all(result.get(key, prompt.get(key)) == prompt.get(key) for key in ("mode", "vsId"))
        ]
        beside = [result for result in fitting if result["path"].parent == prompt["path"].parent]
        yield next(iter(beside or fitting), {}) | prompt


def _value(place: str, name: str, written: Any) -> Any:
    if name in _STRINGS:
        return from_hexadecimal(place, name, str(written))
    if name == "testPassed" and not isinstance(written, bool):
        raise InputError(f"{place}: {name} should be true or false, not {str(written)[:20]!r}")
    return written


def _require_lengths(place: str, inputs: Mapping[str, Any], scheme: Scheme, step: str) -> None:
    lengths = dict.fromkeys(("d", "z", "m", "seed", "rnd"), _SEED_BYTES) | {"mu": 2 * _SEED_BYTES}
    if step not in _OF_ANY_LENGTH:
        lengths |= scheme.lengths
    elif scheme.signs:
        lengths["pk"] = scheme.lengths["pk"]
    for name, value in inputs.items():
        due = lengths.get(_OUR_NAMES.get(name, name))
        if due and len(value) != due:
            raise InputError(f"{place}: {name} has {len(value)} bytes, but {scheme.name} has {due}")


def _vector(test: _Test, kind: _Kind, scheme: Scheme) -> Vector:
    place = f"{shown(test['path'])}: tcId {test.get('tcId')}"
    present = {name for name, value in test.items() if value is not None}
    for choices in kind.inputs:
        if present.isdisjoint(choices.split("|")):
            raise InputError(f"{place}: this test lacks {choices.replace('|', ' or ')}")
    if missing := [name for name in kind.outputs if name not in present]:
        raise InputError(
            f"{place}: this test has no expected {missing[0]}; "
            f"give its {EXPECTED} too, with another --check"
        )
    names = present & (_STRINGS | _SETTINGS) - set(kind.outputs)
    inputs = {name: _value(place, name, test[name]) for name in sorted(names)}
    _require_lengths(place, inputs, scheme, kind.step)
    return Vector(
        place,
        kind.step,
        given={_OUR_NAMES.get(name, name): value for name, value in inputs.items()},
        wanted={
            _OUR_NAMES.get(name, name): _value(place, name, test[name]) for name in kind.outputs
        },
        written_as={ours: theirs for theirs, ours in _OUR_NAMES.items()},
    )


@dataclass
class Selected:
    vectors: list[Vector] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """The number of tests, by the words that say which they are."""
    other_sets: set[str] = field(default_factory=set)


def read(paths: Sequence[Path], scheme: Scheme) -> Selected:
    """Picks out the tests of one scheme."""
    found = Selected()
    for test in _joined(paths):
        written = str(test["parameterSet"])
        algorithm = written.upper().rpartition("-")[0]
        kind = _KINDS.get((algorithm, str(test.get("function") or test.get("mode"))))
        if written.lower() not in (scheme.name, scheme.title.lower()):
            found.skipped[OTHER_SETS] += 1
            found.other_sets.add(written)
        elif kind:
            found.vectors.append(_vector(test, kind, scheme))
        else:
            found.skipped[UNKNOWN_KIND] += 1
    return found
