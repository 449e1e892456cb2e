"""How both standards declare a replaceable kernel."""

from collections.abc import Sequence
from typing import Any

from armlattice.operation import Array, Operation, Scalar, Size, Workload


def within(size: int) -> tuple[int, int]:
    return -size, size


def kernel_of(
    parameters: str,
    symbol: str,
    arguments: Sequence[Array | Scalar],
    sizes: Sequence[Size],
    timed: Size,
    **more: Any,
) -> Operation:
    """It is named after its symbol without the prefix, and timed once, for the set `parameters`."""
    return Operation(
        symbol.partition("_")[2],
        symbol,
        arguments,
        sizes=lambda full: list(sizes) * (10 if full else 1),
        edge_sizes=sizes,
        workloads=[Workload(parameters, timed, warm=True)],
        **more,
    )
