"""Many inputs at once: random ones, and ones that push intermediate values to their extremes."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from armlattice.operation import Array, Operation, Size, Values

_DRAWN = 2
"""How many valid contents one batch gets for an array that has to draw them, which is slow."""
_NEAR = 3
"""How far from an end of its range, or from zero, a value counts as near."""
_SPARSE_SHARE = 1 / 32


class _Rows(NamedTuple):
    """What is asked of a pattern: so many rows of so many elements in a range."""

    shape: tuple[int, int]
    low: Any
    high: Any
    rng: np.random.Generator

    def between(self, low: int, high: int, shape: tuple[int, int] | None = None) -> Any:
        return self.rng.integers(low, high, shape or self.shape, self.low.dtype, endpoint=True)

    def coins(self) -> Any:
        return self.rng.integers(0, 2, self.shape, bool)

    @property
    def zero(self) -> int:
        """Or the nearest value in the range."""
        return min(max(0, int(self.low)), int(self.high))


def _uniform(rows: _Rows) -> Any:
    return rows.between(rows.low, rows.high)


def _ends(rows: _Rows) -> Any:
    return np.where(rows.coins(), rows.low, rows.high)


def _signs_of_layers(rows: _Rows) -> Any:
    """A transform's sums peak where the signs follow the parity of some bits of the index."""
    count, elements = rows.shape
    indices = np.arange(elements, dtype=np.uint32)
    odd = np.repeat(rows.rng.integers(0, 2, (count, 1), bool), elements, axis=1)
    for bit in range((elements - 1).bit_length()):
        odd ^= rows.rng.integers(0, 2, (count, 1), bool) & (indices >> bit & 1).astype(bool)
    return np.where(odd, rows.low, rows.high)


def _near_ends(rows: _Rows) -> Any:
    inward = rows.between(0, min(_NEAR, int(rows.high) - int(rows.low)))
    return np.where(rows.coins(), rows.low + inward, rows.high - inward)


def _mostly_one_end(rows: _Rows) -> Any:
    end = np.where(rows.rng.integers(0, 2, (rows.shape[0], 1), bool), rows.low, rows.high)
    return np.where(_few(rows), _uniform(rows), end)


def _few(rows: _Rows) -> Any:
    return rows.rng.integers(0, 256, rows.shape, np.uint8) < 256 * _SPARSE_SHARE


def _sparse(rows: _Rows) -> Any:
    """Many intermediate values are then exactly 0, or a multiple of the modulus."""
    return np.where(_few(rows), _uniform(rows), rows.low.dtype.type(rows.zero))


def _small(rows: _Rows) -> Any:
    return rows.between(
        max(rows.zero - _NEAR, int(rows.low)), min(rows.zero + _NEAR, int(rows.high))
    )


def _constant(rows: _Rows) -> Any:
    return rows.between(rows.low, rows.high, (rows.shape[0], 1))


_PATTERNS: tuple[Callable[[_Rows], Any], ...] = (
    *[_uniform] * 9,
    *(_ends, _signs_of_layers, _near_ends, _mostly_one_end, _sparse, _small, _constant),
)
"""Over half of the inputs are uniform."""


def _mixed(array: Array, size: Size, count: int, rng: np.random.Generator) -> Any:
    dimensions = array.dimensions(size)
    if array.draw:
        drawn = np.array([array.draw(size, rng) for _ in range(min(_DRAWN, count))], array.dtype)
        return drawn[np.arange(count) % len(drawn)].reshape(count, *dimensions)
    low, high = np.array(array.span(size), array.dtype)
    mixed = np.empty((count, math.prod(dimensions)), array.dtype)
    # Each array chooses for itself, so that the patterns of several arrays meet in every pairing.
    choices = rng.integers(0, len(_PATTERNS), count)
    for pattern in dict.fromkeys(_PATTERNS):
        chosen = np.array([each is pattern for each in _PATTERNS])[choices]
        if rows := int(chosen.sum()):
            mixed[chosen] = pattern(_Rows((rows, mixed.shape[1]), low, high, rng))
    return mixed.reshape(count, *dimensions)


def batch(operation: Operation, size: Size, count: int, rng: np.random.Generator) -> Values:
    """For each input, an array with a row for each of `count` calls."""
    return {array.name: _mixed(array, size, count, rng) for array in operation.inputs}
