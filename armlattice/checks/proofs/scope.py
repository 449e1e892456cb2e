"""Which operations can be proved: those whose oracle is linear or quadratic modulo some number."""

import math

import numpy as np

from armlattice.checks import cases, outputs
from armlattice.operation import Operation, Size, Values

MOST_DEGREE = 2
MOST_INPUTS = 1 << 13
"""The elements in one call's arrays. Each costs a proof about a millisecond."""
_LINES = 3
"""The oracle's degree is tested along so many random lines through its inputs."""


def modulus_of(operation: Operation, size: Size) -> int | None:
    """The declared one, or else the number of values that exact outputs can take."""
    if operation.modulus:
        return operation.modulus(size)
    returned = operation.outputs
    counts = {high - low + 1 for low, high in (array.result_span(size) for array in returned)}
    narrowed = all(max(counts) < 256 ** np.dtype(array.dtype).itemsize for array in returned)
    return counts.pop() if len(counts) == 1 and narrowed and operation.matches is np.equal else None


def _line(operation: Operation, size: Size, rng: np.random.Generator, points: int) -> list[Values]:
    """Inputs at equal steps from each other, all within their ranges."""
    line: list[Values] = [dict(size) for _ in range(points)]
    for array in operation.inputs:
        first, last = (
            cases.fill(array, size, "random", rng)[array.name].astype(object) for _ in range(2)
        )
        step = np.sign(last - first) * (abs(last - first) // (points - 1))
        for count, values in enumerate(line):
            values[array.name] = (first + count * step).astype(array.dtype)
    return line


def oracle_degree(operation: Operation, size: Size, modulus: int) -> int | None:
    """1 or 2, if the next differences of the oracle's outputs vanish along a few random lines."""
    rng, degree = cases.generator(operation.name, size, "lines"), 1
    for _ in range(_LINES):
        answers = [
            outputs.expected(operation, values)
            for values in _line(operation, size, rng, MOST_DEGREE + 2)
        ]
        rows = [np.concatenate([np.ravel(each) for each in answer.values()]) for answer in answers]
        while (np.diff(np.array(rows, object), degree + 1, axis=0) % modulus).any():
            if degree == MOST_DEGREE:
                return None
            degree += 1
    return degree


def input_count(operation: Operation, size: Size) -> int:
    return sum(math.prod(array.dimensions(size)) for array in operation.inputs)


def sizes(operation: Operation) -> list[Size]:
    """Those at which it is to be proved. There are none if the method does not apply to it."""
    wanted = cases.distinct([*operation.edge_sizes, *(each.size for each in operation.workloads)])
    constrained = operation.examples_only or any(array.draw for array in operation.arrays)
    if (
        constrained
        or operation.returns
        or operation.variable_time
        or not (wanted and operation.outputs)
    ):
        return []
    for size in wanted:
        modulus = modulus_of(operation, size)
        if not modulus or input_count(operation, size) > MOST_INPUTS:
            return []
    first = modulus_of(operation, wanted[0])
    return wanted if first and oracle_degree(operation, wanted[0], first) else []
