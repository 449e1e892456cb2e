"""Tries an operation on many inputs: a mixture from its ranges, and its own alterations."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from armlattice.checks import bulk, cases, mixtures
from armlattice.checks.bulk import Batch, Program
from armlattice.checks.cases import Case
from armlattice.checks.effort import Effort
from armlattice.operation import Operation, Size

# A call is as small as an NTT if it keeps within both of these.
SMALL_INSTRUCTIONS, SMALL_BYTES = 50_000, 4096
_INSTRUCTIONS_AT_ONCE = 100_000_000
"""A batch must end well within the time limit of one call."""
_GUESS_PER_BYTE, _GUESS_FOR_A_CALLER = 10, 500_000
_MOST_FOR_ORACLE = 20_000
_CALL_OVERHEAD = 500
"""What the driver spends on one call, in instructions."""
_CALLERS_SHARE = 4
"""An operation that only calls the kernels gets this part of what a large kernel gets."""
_SPOT_CHECKS = 8
"""The reference shares code with the variant, so the oracle judges one alteration in this many."""


class Cost(NamedTuple):
    size: Size
    instructions: int


def guessed_cost(operation: Operation, size: Size) -> Cost:
    """No plugin counts the instructions of host code, so they are guessed from its arrays."""
    moved = sum(array.bytes(size) for array in operation.arrays)
    return Cost(size, max(_GUESS_FOR_A_CALLER if operation.uses else 1, _GUESS_PER_BYTE * moved))


def _is_small(operation: Operation, cost: Cost) -> bool:
    moved = sum(array.bytes(cost.size) for array in operation.arrays if array.use != "scratch")
    return cost.instructions <= SMALL_INSTRUCTIONS and moved <= SMALL_BYTES


@dataclass(frozen=True)
class Volume:
    program: Program
    reference: Program | None
    effort: Effort

    def counts(
        self, operation: Operation, costs: Sequence[Cost], kernel: bool, each: bool
    ) -> list[int]:
        """The inputs for each size. The small sizes of a kernel share theirs, unless `each`."""
        effort = self.effort
        prices = [cost.instructions + _CALL_OVERHEAD for cost in costs]
        small = [kernel and _is_small(operation, cost) for cost in costs]
        # The cheapest of the small sizes gets most of the inputs, and each other gets some.
        shares = [price**-2 if fits else 0 for price, fits in zip(prices, small, strict=True)]
        budget, counts = effort.instructions // (1 if kernel else _CALLERS_SHARE), []
        for price, share in zip(prices, shares, strict=True):
            count = min(budget // len(costs) // price, effort.inputs)
            if share:
                count = effort.inputs if each else int(effort.inputs * share / sum(shares)) + 1
            if not self.reference:
                affordable = effort.oracle_instructions // len(costs) // price
                count = min(count, affordable, _MOST_FOR_ORACLE // len(costs))
            counts.append(count)
        return counts

    def mixed(self, operation: Operation, cost: Cost, count: int) -> None:
        rng, size = cases.generator(operation.name, cost.size, "volume"), cost.size
        at_once = min(
            bulk.rows_at_once(operation, size), _INSTRUCTIONS_AT_ONCE // cost.instructions + 1
        )
        for start in range(0, count, at_once):
            rows = min(at_once, count - start)

            def label(row: int, start: int = start) -> str:
                return f"input {start + row + 1:,} of {count:,} mixed ones"

            batch = Batch(operation, size, rows, mixtures.batch(operation, size, rows, rng), label)
            got = self.program.run(batch)
            if self.reference:
                bulk.by_reference(batch, got, self.reference)
            else:
                bulk.by_oracle(batch, got)

    def altered(self, operation: Operation, size: Size) -> int:
        """Returns the number of alterations."""
        first, count = cases.typical(operation, size), 0
        rng = cases.generator(operation.name, size, "alterations")
        changes = iter(operation.alterations(size, rng, self.effort.stride))
        at_once = bulk.rows_at_once(operation, size)
        while chunk := list(itertools.islice(changes, at_once)):
            # The unaltered case goes first, for a function that remembers what it last saw.
            chosen = [
                Case(label, size, first.values | values, first.placement) for label, values in chunk
            ]
            batch = Batch.of(operation, [first, *chosen])
            got = self.program.run(batch)
            if self.reference:
                bulk.by_reference(batch, got, self.reference)
            rows = range(1, batch.count)
            bulk.by_oracle(
                batch, got, rows[_SPOT_CHECKS - 1 :: _SPOT_CHECKS] if self.reference else rows
            )
            count += len(chunk)
        return count
