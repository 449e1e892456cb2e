"""What every modelling backend offers, and the measurement of one case through it."""

from collections.abc import Sequence
from typing import Protocol

from armlattice.checks import cases, outputs
from armlattice.driver.request import Request
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError
from armlattice.operation import Definition, Operation, Size, Values

FIRST_CALL = "first-call-cycles"


class Timer(Protocol):
    def time(
        self, definition: Definition, requests: Sequence[Request], time_limit: float, warm: bool
    ) -> list[tuple[Values, dict[str, float]]]:
        """Makes the calls in one process. Gives the outputs and the counters of each."""


def case_requests(operation: Operation, size: Size, warm: bool) -> tuple[cases.Case, list[Request]]:
    """The case to measure and its calls. With `warm`, an extra call first fills the caches."""
    case = cases.typical(operation, size)
    request = Request(operation, case.values, case.placement)
    return case, [request, request] if warm else [request]


def time_case(
    timer: Timer, subject: Subject, operation: Operation, size: Size, warm: bool
) -> dict[str, float]:
    """The counters of the last call. Its outputs are checked, so a wrong result gets no figure."""
    case, requests = case_requests(operation, size, warm)
    try:
        calls = timer.time(subject.interface, requests, subject.time_limit, warm)
        results, counters = calls[-1]
        outputs.compare(operation, case.values, results)
    except CheckError as error:
        raise CheckError(f"timing {case.describe(operation)}: {error}") from None
    metrics, (_, first) = dict(counters), calls[0]
    # Cold caches always make a first call slower. Only work that it alone does is worth a figure.
    if first.get("instructions") != counters.get("instructions"):
        metrics[FIRST_CALL] = first["cycles"]
    if operation.reports:
        metrics[operation.reports] = results["return"]
    return metrics
