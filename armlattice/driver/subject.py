"""The program that a job checks or measures."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from armlattice.driver.session import Session
from armlattice.errors import ArmlatticeError, CheckError
from armlattice.operation import Definition, Workload, blame, definition_for

Depth = Literal["audit", "quick", "full"]
"""How thoroughly a program is checked. `audit` is only a few cases and the constant-time check."""


def _stepped(workload: Workload, step: int) -> Workload:
    """The workload and its parts, each with two different slices that are multiples of `step`."""
    if workload.slice:
        low, high = (math.ceil(at / step) * step for at in workload.slice.at)
        workload = replace(workload, slice=replace(workload.slice, at=(low, max(high, low + step))))
    if not workload.thin:
        return workload
    parts = [replace(part, workload=_stepped(part.workload, step)) for part in workload.thin]
    return replace(workload, thin=parts)


@cache
def _stepped_definition(path: Path, peer_of: str, step: int) -> Definition:
    definition = definition_for(path, peer_of)
    if step == 1:
        return definition
    operations = {
        name: replace(operation, workloads=[_stepped(each, step) for each in operation.workloads])
        for name, operation in definition.operations.items()
    }
    return replace(definition, operations=operations)


@dataclass(frozen=True)
class Subject:
    program: str
    definition: str
    """The path of the experiment's operations.py."""
    emulator: list[str]
    """The command that runs the program. It is empty if the program runs on this machine."""
    time_limit: float
    depth: Depth
    peer_of: str = ""
    """If the program is someone else's code for one scheme, the name of that scheme."""
    slice_step: int = 1
    """The slices of its workloads are rounded up to multiples of this."""

    @property
    def full(self) -> bool:
        return self.depth == "full"

    @property
    def interface(self) -> Definition:
        return _stepped_definition(Path(self.definition), self.peer_of, self.slice_step)

    def start(self, program: Path | None = None) -> Session:
        """Starts the subject's program, or another build of it in the same way."""
        path = (program or Path(self.program)).resolve()
        return Session([*self.emulator, str(path)], path, self.interface, self.time_limit)

    @contextmanager
    def blaming_definition(self) -> Iterator[None]:
        """Turns an exception in a user's operations.py into a CheckError that names its line."""
        try:
            yield
        except (ArmlatticeError, OSError):
            raise
        except Exception as error:
            raise CheckError(blame(error, Path(self.definition))) from None
