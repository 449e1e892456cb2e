"""Measures operations of one build on a model."""

from functools import partial
from typing import Any

from armlattice.backends import workloads
from armlattice.backends.registry import open_timer
from armlattice.backends.timer import FIRST_CALL, time_case
from armlattice.driver.subject import Subject
from armlattice.jobs import serve
from armlattice.operation import Part


def measure_batch(
    subject: dict[str, Any],
    sets: dict[str, list[str]],
    whole: bool,
    thin: dict[str, list[str]],
    model: Any,
) -> list[dict[str, Any]]:
    """A row for each operation, parameter set and metric.

    `sets` lists each operation's parameter sets, and `thin` those that are timed in cheaper parts.
    """
    timed = Subject(**subject)
    timer = open_timer(model, timed.program, timed.emulator)

    def estimate(part: Part, alone: bool) -> tuple[dict[str, float], str]:
        operation = timed.interface.operations[part.operation]
        measure = partial(time_case, timer, timed, operation, warm=part.workload.warm)
        counters, method = workloads.estimate(part.workload, whole, measure)
        if not alone:  # The first calls of several parts add up to nothing that a caller would see.
            counters.pop(FIRST_CALL, None)
        return counters, method

    rows = []
    for name in sets:
        wanted = workloads.parts(timed.interface.operations[name], sets[name], thin[name])
        for parameters, parts in wanted.items():
            with timed.blaming_definition():
                values, method = workloads.summed(parts, partial(estimate, alone=len(parts) == 1))
            common = {"operation": name, "parameters": parameters, "method": method}
            for metric, value in values.items():
                rows.append({**common, "metric": metric, "value": value})
    return rows


if __name__ == "__main__":
    serve(measure_batch)
