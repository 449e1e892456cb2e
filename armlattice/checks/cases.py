"""The inputs that an operation is checked on. They are the same for every variant and every run."""

import itertools
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from armlattice.driver.request import PLACEMENTS, Placement
from armlattice.operation import Array, Operation, Size, Values

EXTREMES = ("lowest", "highest", "alternating")
MAX_COMBINED = 3  # If an operation has more inputs than this, they all take the same extreme.


@dataclass(frozen=True)
class Case:
    label: str
    size: Size
    values: Values
    placement: Placement = "end"

    def describe(self, operation: Operation) -> str:
        size = ", ".join(f"{name}={value}" for name, value in self.size.items())
        return f"{operation.name}({size}) on {self.label}, placement {self.placement!r}"


def generator(*context: object) -> np.random.Generator:
    """A generator that the context alone seeds, so that every run draws the same inputs."""
    return np.random.default_rng(zlib.crc32(repr(context).encode()))


def distinct(sizes: Iterable[Size]) -> list[Size]:
    return list({tuple(sorted(size.items())): size for size in sizes}.values())


def fill(array: Array, size: Size, pattern: str, rng: np.random.Generator) -> Values:
    """Contents for one array, under its name. The pattern is "random", "zero" or in EXTREMES."""
    if array.draw:
        return {array.name: array.draw(size, rng)}
    low, high = array.span(size)
    shape = array.shape(size)
    if pattern == "random":
        return {array.name: rng.integers(low, high, shape, array.dtype, endpoint=True)}
    repeated = {
        "lowest": [low],
        "highest": [high],
        "alternating": [low, high],
        "zero": [min(max(0, low), high)],  # or the nearest value in the array's range
    }[pattern]
    count = int(np.prod(shape))
    tiled = np.tile(np.array(repeated, array.dtype), count)[:count]
    return {array.name: tiled.reshape(shape)}


def random_values(operation: Operation, size: Size, rng: np.random.Generator) -> Values:
    values: Values = dict(size)
    for array in operation.arrays:
        if array.sent:
            values |= fill(array, size, "random", rng)
    return values


def examples(operation: Operation, size: Size, base: Values) -> Iterator[Case]:
    """The operation's own examples. `base` supplies the inputs that an example leaves out."""
    for label, values in operation.examples(size, generator(operation.name, size, "examples")):
        yield Case(label, size, base | values)


def _later_examples(operation: Operation, size: Size, base: Values) -> Iterator[Case]:
    """All but the first example, which is the typical case."""
    return itertools.islice(examples(operation, size, base), 1, None)


def typical(operation: Operation, size: Size) -> Case:
    """The case that is measured: the operation's first example, or else random inputs."""
    values = random_values(operation, size, generator(operation.name, size))
    case = next(examples(operation, size, values), Case("random inputs", size, values))
    return replace(case, placement="measured")


def sweep(operation: Operation, full: bool) -> Iterator[Case]:
    """For every size, random inputs in a random placement, and then the examples."""
    rng = generator(operation.name)
    for size in operation.sizes(full):
        base = random_values(operation, size, rng)
        if not operation.examples_only:
            placement = PLACEMENTS[rng.integers(len(PLACEMENTS))]
            yield Case("random inputs", size, base, placement)
        yield from examples(operation, size, base)


def placements(operation: Operation) -> Iterator[Case]:
    """For each edge size, the typical case in every placement, and then the other examples.

    The arrays lie against the guard page after them, against the one before them, at the least
    alignment and, if the operation allows it, at the same address.
    """
    wanted = list(PLACEMENTS)
    if any(array.may_alias for array in operation.arrays):
        wanted.append("aliased")
    for size in operation.edge_sizes:
        case = typical(operation, size)
        for placement in wanted:
            yield replace(case, placement=placement)
        yield from _later_examples(operation, size, case.values)


def repeats(operation: Operation) -> Iterator[Case]:
    """For each edge size, the typical case and then another at the same addresses.

    This catches a function that takes a pointer which it has seen for contents that it has seen.
    """
    for size in operation.edge_sizes:
        yield typical(operation, size)
        rng = generator(operation.name, size, "again")
        values = random_values(operation, size, rng)
        _, example = next(iter(operation.examples(size, rng)), ("", {}))
        if example or not operation.examples_only:
            label = "new contents at the addresses of the call before"
            yield Case(label, size, values | example, "measured")


def invalid(operation: Operation) -> Iterator[Case]:
    """For each edge size, the inputs that the operation may refuse."""
    for size in operation.edge_sizes:
        for label, values in operation.invalid(size, generator(operation.name, size, "invalid")):
            yield Case(label, size, typical(operation, size).values | values)


def extremes(operation: Operation) -> Iterator[Case]:
    """For each edge size, inputs at the ends of their ranges, where sums overflow first."""
    inputs = [array for array in operation.arrays if array.sent]
    combinations = [(pattern,) * len(inputs) for pattern in (*EXTREMES, "zero")]
    if len(inputs) <= MAX_COMBINED and not operation.uses:
        combinations += itertools.product(EXTREMES, repeat=len(inputs))
    distinct = list(dict.fromkeys(combinations))
    rng = generator(operation.name)
    for size, patterns in itertools.product(operation.edge_sizes, distinct):
        values: Values = dict(size)
        labels = []
        for array, pattern in zip(inputs, patterns, strict=True):
            values |= fill(array, size, pattern, rng)
            labels.append(f"{array.name} {pattern}")
        yield Case(f"extreme inputs ({', '.join(labels)})", size, values)


def _with_secrets(operation: Operation, case: Case, pattern: str, rng: np.random.Generator) -> Case:
    values = dict(case.values)
    for array in operation.inputs:
        if array.secret and not array.draw:
            values |= fill(array, case.size, pattern, rng)
    return Case(f"{pattern} secrets", case.size, values)


def secret_variations(operation: Operation, size: Size) -> Iterator[Case]:
    """Cases that must all give the trace of the first."""
    first = typical(operation, size)
    yield first
    yield from _later_examples(operation, size, first.values)
    rng = generator(operation.name, size, "secrets")
    for pattern in ("random", "zero", *EXTREMES):
        yield _with_secrets(operation, first, pattern, rng)


def other_secrets(operation: Operation, size: Size) -> list[Case]:
    """The shortest such list: the typical case, and the last example with random secrets."""
    first = typical(operation, size)
    *_, last = first, *_later_examples(operation, size, first.values)
    rng = generator(operation.name, size, "secrets")
    return [first, _with_secrets(operation, last, "random", rng)]
