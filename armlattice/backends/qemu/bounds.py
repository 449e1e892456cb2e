"""What keeps some code from being faster: the busiest pipe, and the chains of dependent results.

Both come from the same description of the core that the timing model gets.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from armlattice.catalog.core import AnyCore, Core
from armlattice.driver.plugin import microcontroller
from armlattice.driver.plugin.operations import Operation
from armlattice.driver.plugin.splitting import Splitter
from armlattice.isa.listing import Line

ISSUE = "issue slots"
_PASSES = 48
"""So many passes of a loop are followed, and the later half gives its steady rate."""


class Pressure(NamedTuple):
    pipe: str
    units: int
    cycles: float
    """For which each of its units is busy, if the work is shared evenly. No schedule is faster."""


def _operations(core: Core, lines: Sequence[Line]) -> Iterator[list[Operation]]:
    """Those of each line."""
    splitter, unfused = Splitter(core), None
    for line in lines:
        fusion = None
        if unfused and unfused.address + unfused.size == line.address:
            fusion = splitter.fusion(unfused.instruction, line.instruction)
        unfused = None if fusion else line
        if fusion:
            yield splitter.fused(line.instruction, fusion)
        else:
            timing = core.timing(line.instruction.kind)
            yield splitter.operations(line.instruction, timing) if timing else []


def _unit_names(core: Core, units: int) -> str:
    """`units` has a bit for each, as the plugin numbers them. They all belong to one pipe."""
    for name, pipe in core.pipes.items():
        if own := [unit for unit in range(pipe.count) if units >> unit & 1]:
            return name if len(own) == pipe.count else f"{name} {' or '.join(map(str, own))}"
        units >>= pipe.count
    raise AssertionError("a claim names no unit")


def pressures(core: AnyCore, lines: Sequence[Line], counts: Sequence[float]) -> list[Pressure]:
    """The busiest pipe first. `counts` says how often each line is executed."""
    if not isinstance(core, Core):
        costs = (microcontroller.cost(core.rules, line.text, line.instruction) for line in lines)
        least = (0 if flags & microcontroller.FOLDS else cycles for flags, cycles in costs)
        return [Pressure(ISSUE, 1, sum(each * n for each, n in zip(least, counts, strict=True)))]
    width, in_order = core.pipeline.width, not core.pipeline.window
    claimed = defaultdict[int, float](float)
    issuing = 0.0
    for operations, count in zip(_operations(core, lines), counts, strict=True):
        for operation in operations:
            held_up = operation.blocks if in_order else 0
            issuing += count * (min(operation.slots, width) / width + held_up)
            for claim in operation.claims:
                claimed[claim.units] += count * claim.cycles
    found = [Pressure(ISSUE, width, issuing)]
    for units in claimed:
        # Work that only some of these units can do is theirs too.
        work = sum(cycles for other, cycles in claimed.items() if other & units == other)
        found.append(
            Pressure(_unit_names(core, units), units.bit_count(), work / units.bit_count())
        )
    return sorted(found, key=lambda pressure: -pressure.cycles)


@dataclass(frozen=True, eq=False)
class _Link:
    """When a result is ready, and the result that it had to wait for."""

    ready: int
    line: int
    earlier: "_Link | None" = None


@dataclass(frozen=True)
class Chain:
    cycles: float
    lines: frozenset[int]
    """The places of its instructions among those given."""


def _follow(body: Sequence[list[Operation]], results: dict[tuple[int, int], _Link]) -> _Link | None:
    """One pass on a core with no limit but latency. Gives the result that is ready last."""
    last = None
    for index, operations in enumerate(body):
        for operation in operations:
            awaited = [
                (link.ready + source.early, link)
                for source in operation.reads
                if (link := results.get((source.register, source.view)))
            ]
            start, cause = max(awaited, key=lambda each: each[0], default=(0, None))
            merged = [
                (link.ready + operation.merge, link)
                for source in operation.merged
                if (link := results.get((source.register, source.view)))
            ]
            for result in operation.writes:
                latencies = (result.as_value, result.as_accumulator, result.as_address)
                for view, latency in enumerate(latencies):
                    ready, earlier = max([(start + latency, cause), *merged], key=lambda e: e[0])
                    results[result.register, view] = _Link(ready, index, earlier)
                made = results[result.register, 0]
                last = made if not last or made.ready > last.ready else last
    return last


def _path(link: _Link | None) -> Iterator[int]:
    while link:
        yield link.line
        link = link.earlier


def chains(core: Core, lines: Sequence[Line]) -> tuple[Chain, Chain]:
    """The longest chain within one pass, and the one that leads from each pass to the next.

    They follow registers alone, so a value that passes through memory ends a chain.
    """
    body, results = list(_operations(core, lines)), dict[tuple[int, int], _Link]()
    ends = [_follow(body, results) for _ in range(_PASSES)]
    first, middle, last = ends[0], ends[_PASSES // 2 - 1], ends[-1]
    if not (first and middle and last):
        return Chain(0, frozenset()), Chain(0, frozenset())
    recurring = (line for line, count in Counter(_path(last)).items() if count > 1)
    carried = Chain((last.ready - middle.ready) / (_PASSES // 2), frozenset(recurring))
    return Chain(first.ready, frozenset(_path(first))), carried
