"""What the checks showed about each operation of a build, as cells of variants.csv and back."""

from collections.abc import Mapping
from typing import Any

_BETWEEN_NOTES, _AFTER_NAME = " | ", ": "

PROVED, NOT_PROVED, VARIABLE_TIME = "proved", "not proved", "variable time"


def notes_cell(notes: Mapping[str, str]) -> str:
    """Puts a note for each of some operations in one cell."""
    return _BETWEEN_NOTES.join(f"{name}{_AFTER_NAME}{note}" for name, note in notes.items())


def notes_in(cell: str) -> dict[str, str]:
    parts = (part.partition(_AFTER_NAME) for part in cell.split(_BETWEEN_NOTES) if part)
    return {name: note for name, _, note in parts}


def tried_in(cell: str) -> dict[str, int]:
    return {name: int(count) for name, _, count in (each.partition("=") for each in cell.split())}


def cells(
    proofs: Mapping[str, str], tried: Mapping[str, int], first_calls: Mapping[str, str]
) -> dict[str, str]:
    """`proofs` says why each operation is not proved, and has an empty text for one that is."""
    return {
        "proved": " ".join(name for name, reason in proofs.items() if not reason),
        "not_proved": notes_cell({name: reason for name, reason in proofs.items() if reason}),
        "tried": " ".join(f"{name}={count}" for name, count in tried.items()),
        "first_call": notes_cell(first_calls),
    }


def proof_mark(row: Any, operation: str) -> str:
    """For a row of variants.csv. It is empty if no proof was tried."""
    if operation in row.proved.split():
        return PROVED
    return NOT_PROVED if operation in notes_in(row.not_proved) else ""
