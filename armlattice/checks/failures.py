"""The call on which a check failed, kept in a file for `armlattice debug`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from armlattice.checks.cases import Case
from armlattice.driver.request import NO_POISON, Poison
from armlattice.errors import CheckError, InputError
from armlattice.files import read_text, shown, write_whole
from armlattice.operation import Definition, Operation

FORMAT = 1
_MAX_BYTES = 1 << 30


@dataclass(frozen=True)
class Call:
    operation: Operation
    case: Case
    poison: Poison = NO_POISON
    before: "Call | None" = None
    """The call that came just before, for a function that remembers something of it."""

    def as_data(self) -> dict[str, Any]:
        case, inputs = self.case, self.operation.inputs
        return {
            "operation": self.operation.name,
            "label": case.label,
            "size": {name: int(value) for name, value in case.size.items()},
            "placement": case.placement,
            "poison": list(self.poison),
            "inputs": {a.name: np.asarray(case.values[a.name], a.dtype).tolist() for a in inputs},
            "before": self.before.as_data() if self.before else None,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any], definition: Definition) -> Self:
        operation, size = definition.operations[data["operation"]], data["size"]
        inputs = {
            array.name: np.array(data["inputs"][array.name], array.dtype).reshape(array.shape(size))
            for array in operation.inputs
        }
        case = Case(data["label"], size, size | inputs, data["placement"])
        before = cls.from_data(data["before"], definition) if data["before"] else None
        return cls(operation, case, Poison(*data["poison"]), before)


def blaming(error: CheckError, call: Call) -> CheckError:
    """The same error, which now knows its call."""
    error.call = call
    return error


@dataclass(frozen=True)
class Failure:
    call: Call
    check: str
    message: str


def save(path: Path, error: CheckError) -> None:
    if isinstance(error.call, Call):
        described = {"format": FORMAT, "check": error.check, "message": str(error)}
        write_whole(path, json.dumps(described | error.call.as_data()))


def load(path: Path, definition: Definition) -> Failure:
    try:
        data = json.loads(read_text(path, _MAX_BYTES))
        return Failure(Call.from_data(data, definition), data["check"], data["message"])
    except json.JSONDecodeError as error:
        raise InputError(f"{shown(path)}:{error.lineno}: not JSON: {error.msg}") from None
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{shown(path)}: this is no input of today's operations: {cause}"
        ) from None
