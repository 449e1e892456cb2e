"""The sizes at which an operation is checked because it is timed at them."""

from collections.abc import Collection, Iterator, Sequence

from armlattice.checks import cases
from armlattice.operation import Operation, Size, Workload


def timed(operation: Operation, sets: Collection[str]) -> list[Workload]:
    return [workload for workload in operation.workloads if workload.parameters in sets]


def as_run(workloads: Sequence[Workload]) -> list[Size]:
    """A workload that is timed in slices counts with its first slice."""
    return cases.distinct(
        {**each.size, each.slice.scalar: each.slice.at[0]} if each.slice else each.size
        for each in workloads
    )


def whole(workloads: Sequence[Workload]) -> list[Size]:
    """Those that get a figure although they may never be run whole while they are timed."""
    return cases.distinct(each.size for each in workloads if each.slice or each.thin)


def _modes(operation: Operation, size: Size) -> Iterator[tuple[str, int]]:
    """The scalars to which all of `leak_sizes` give one value, and which set no array's length.

    Such a scalar chooses a way of working, such as a generator that is constant time.
    """
    for name, value in operation.leak_sizes[0].items() if operation.leak_sizes else ():
        if any(each.get(name) != value for each in operation.leak_sizes):
            continue
        changed = {**size, name: value}
        if all(array.bytes(size) == array.bytes(changed) for array in operation.arrays):
            yield name, value


def traced(operation: Operation, workloads: Sequence[Workload]) -> list[Size]:
    """For the constant-time check, besides the operation's own sizes for it."""
    own = operation.leak_sizes or operation.edge_sizes
    sizes = ({**size, **dict(_modes(operation, size))} for size in as_run(workloads))
    return [size for size in cases.distinct(sizes) if size not in own]
