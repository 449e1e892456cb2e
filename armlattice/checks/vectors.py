"""Test vectors that give the inputs and the outputs of single operations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from armlattice.errors import CheckError
from armlattice.operation import Call, Scheme


@dataclass(frozen=True)
class Vector:
    place: str
    """Its file and its number, for messages."""
    step: str
    """The name of an operation."""
    given: Mapping[str, Any]
    wanted: Mapping[str, bytes | bool]
    written_as: Mapping[str, str]
    """The file's own name for each output that it names otherwise."""


def difference(name: str, theirs: bytes, ours: bytes) -> str:
    """Describes where two strings of one length first differ. It is empty if they do not."""
    for byte, (left, right) in enumerate(zip(theirs, ours, strict=True)):
        if left != right:
            values = f"the file has {left:02X}, the program gives {right:02X}"
            return f"{name} differs at byte {byte}: {values}"
    return ""


def _mismatch(name: str, theirs: bytes | bool, ours: bytes | bool) -> str:
    if isinstance(theirs, bytes) and isinstance(ours, bytes):
        if len(theirs) != len(ours):
            return f"{name} has {len(theirs)} bytes, but the program gives {len(ours)}"
        return difference(name, theirs, ours)
    if theirs == ours:
        return ""
    if ours:
        return "the program accepts what the file calls invalid"
    return "the program rejects what the file calls valid"


def run(call: Call, scheme: Scheme, vector: Vector) -> bool:
    """Gives whether the scheme has an answer. A wrong one is a CheckError."""
    try:
        answers = scheme.answer(call, vector.step, vector.given) if scheme.answer else None
    except CheckError as error:
        raise error.during(f"{vector.place}: ") from None
    if answers is None:
        return False
    for name, theirs in vector.wanted.items():
        if cause := _mismatch(vector.written_as.get(name, name), theirs, answers[name]):
            raise CheckError(f"{vector.place}: {cause}", check="known-answers")
    return True
