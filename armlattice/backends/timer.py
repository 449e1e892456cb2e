"""What every modelling backend offers, and the measurement of one case through it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from armlattice.backends.gem5.timer import Gem5Timer
from armlattice.backends.qemu.timer import QemuTimer
from armlattice.checks import cases, outputs
from armlattice.core import kind_of
from armlattice.errors import CheckError
from armlattice.jobs.subject import Subject
from armlattice.operation import Definition, Operation, Size, Values
from armlattice.request import Request


class Timer(Protocol):
    def time(
        self, definition: Definition, requests: Sequence[Request], time_limit: float, warm: bool
    ) -> list[tuple[Values, dict[str, float]]]:
        """Makes the calls in one process. Gives the outputs and the counters of each."""


def open_timer(model: dict[str, Any], program: str, emulator: list[str]) -> Timer:
    """`model` is as recipes.py writes it: the backend, its tool and the core."""
    if model["backend"] == "gem5":
        return Gem5Timer(Path(program), Path(model["tool"]))
    core = kind_of(model["core"]).model_validate(model["core"])
    return QemuTimer(Path(program), core, Path(model["tool"]), emulator)


def case_requests(operation: Operation, size: Size, warm: bool) -> tuple[cases.Case, list[Request]]:
    """The last call is the one that counts."""
    case = cases.typical(operation, size)
    return case, [Request(operation, case.values, case.placement)] * (1 + warm)


def time_case(
    timer: Timer, subject: Subject, operation: Operation, size: Size, warm: bool
) -> dict[str, float]:
    case, requests = case_requests(operation, size, warm)
    try:
        results, counters = timer.time(subject.interface, requests, subject.time_limit, warm)[-1]
        outputs.compare(operation, case.values, results)
    except CheckError as error:
        raise CheckError(f"timing {case.describe(operation)}: {error}") from None
    return counters | ({operation.reports: results["return"]} if operation.reports else {})
