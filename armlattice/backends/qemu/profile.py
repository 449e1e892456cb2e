"""Where a workload's modelled cycles go, by function and by instruction."""

import re
from functools import partial
from typing import Any

from armlattice.backends import workloads
from armlattice.backends.qemu.timer import PROFILE_COUNTERS, QemuTimer
from armlattice.backends.timer import time_case
from armlattice.driver.plugin.model import Model
from armlattice.driver.plugin.table import CAUSES
from armlattice.driver.subject import Subject
from armlattice.errors import choose
from armlattice.isa.listing import Line
from armlattice.operation import Operation, Workload

Row = dict[str, Any]

# A loop is taken to hold a busier one if anything in it runs over this many times in each pass.
_INNER_LOOP_RATIO = 2


def _backward_target(line: Line) -> int | None:
    """Where a direct branch goes, if that is not after the branch itself."""
    if not line.instruction.branch:
        return None
    found = re.search(r"#(0x[0-9a-f]+)$", line.text)
    if not found:
        return None
    target = int(found[1], 16)
    return target if target <= line.address else None


def _innermost_loops(model: Model, rows: dict[int, Row]) -> list[list[Row]]:
    """The body of each executed loop that has no busier loop inside it."""
    loops = []
    for line in model.lines:
        start = _backward_target(line)
        if start is None or line.address not in rows:
            continue
        branch = rows[line.address]
        if model.program.function_at(start) != branch["function"]:
            continue  # This is a call to an earlier function.
        body = [row for address, row in rows.items() if start <= address <= line.address]
        if max(row["executed"] for row in body) <= _INNER_LOOP_RATIO * branch["executed"]:
            loops.append(body)
    return loops


def cycles_of(rows: list[Row]) -> float:
    return float(sum(row["cycles"] for row in rows))


def _busiest_function(rows: dict[int, Row]) -> list[Row]:
    name = _function_totals(rows)[0]["function"]
    return [row for row in rows.values() if row["function"] == name]


def _rows_of(function: str, rows: dict[int, Row]) -> dict[int, Row]:
    """A compiler's copies of the function, such as `NAME.constprop.0`, count as the function."""
    ran = dict.fromkeys(total["function"] for total in _function_totals(rows))
    kind = "function among those that this call runs"
    wanted = choose(kind, function, ran | dict.fromkeys(name.partition(".")[0] for name in ran))
    return {
        address: row
        for address, row in rows.items()
        if wanted in (row["function"], row["function"].partition(".")[0])
    }


def _executed_instructions(model: Model, counters: dict[str, float]) -> dict[int, Row]:
    rows = {}
    for line in model.lines:
        row: Row = {name: counters.get(f"{line.address} {name}", 0) for name in PROFILE_COUNTERS}
        if row["executed"]:
            row["cycles"] = sum(row[cause] for cause in CAUSES)
            row["function"] = model.program.function_at(line.address)
            row["text"] = line.text
            row["address"] = line.address
            row["line"] = line
            rows[line.address] = row
    return rows


def _function_totals(rows: dict[int, Row]) -> list[Row]:
    """A row for each function, with the busiest first. Its first instruction counts its calls."""
    summed = (*PROFILE_COUNTERS, "cycles")
    totals: dict[str, Row] = {}
    for row in rows.values():
        name = row["function"]
        if name not in totals:
            totals[name] = {"function": name, "calls": row["executed"], **dict.fromkeys(summed, 0)}
        for counter in summed:
            totals[name][counter] += row[counter]
    return sorted(totals.values(), key=lambda total: -total["cycles"])


def profile(
    timer: QemuTimer,
    subject: Subject,
    operation: Operation,
    workload: Workload,
    whole: bool,
    function: str | None = None,
) -> dict[str, Any]:
    """`timer` must have been made with `profile`, so that it counts for each instruction.

    `within` and the loops are those of `function` if one is named, and else of the whole call.
    """
    measure = partial(time_case, timer, subject, operation, warm=workload.warm)
    counters, method = workloads.estimate(workload, whole, measure)
    rows = _executed_instructions(timer.model, counters)
    within = _rows_of(function, rows) if function else rows
    loops = sorted(_innermost_loops(timer.model, within), key=cycles_of, reverse=True)
    loop = loops[0] if loops else _busiest_function(within)
    return {
        "parameters": workload.parameters,
        "method": method,
        "functions": _function_totals(rows),
        "within": list(within.values()),
        "loops": loops,
        "loop": loop,
        "loop_source": timer.model.program.source_line(loop[0]["address"]),
    }
