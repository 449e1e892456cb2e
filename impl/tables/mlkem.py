"""Constants for ML-KEM's kernels. Each comes with its share, for Barrett's multiplication."""

from collections.abc import Iterable, Iterator

from tables import ctext
from tables.ntt32 import Ring

Q = 3329
TREE = Ring("", Q, 128, 17, 256, 1)
LANES = 8
FACTORS = (2**16, 2**16 * pow(128, -1, Q))
"""Those of mlkem_prepare: R, and R / 128."""


def _share(t: int) -> int:
    return (2**16 * t + Q) // (2 * Q)


def _twiddles(nodes: Iterable[int], power: int) -> list[int]:
    return [TREE.twiddle(node, power) if node else 0 for node in nodes]


def _prepared(factor: int) -> list[int]:
    """The factor times the root of each pair of coefficients."""
    return [TREE.centred(factor * pow(17, TREE.exponents[128 + pair], Q)) for pair in range(128)]


def _table(name: str, values: Iterable[int]) -> str:
    return ctext.array(f"static const int16_t {name}", values)


def _in_turn(values: Iterable[int]) -> Iterator[int]:
    return (each for t in values for each in (t, _share(t)))


def scalar() -> str:
    factors = (t for factor in FACTORS for t in (TREE.centred(factor), *_prepared(factor)))
    parts = [
        _table("forward", _in_turn(_twiddles(range(128), 1))),
        _table("inverse", _in_turn(_twiddles(range(128), -1))),
        _table("factors", _in_turn(factors)),
    ]
    return ctext.file("mlkem", "<stdint.h>", parts)


def _then_shares(values: list[int]) -> list[int]:
    return [*values, *map(_share, values)]


def _vector_twiddles(power: int) -> Iterator[int]:
    yield from _then_shares(_twiddles(range(LANES), power))
    for run in range(8):
        node = 8 + run
        yield from _then_shares(_twiddles([node, 2 * node, 2 * node + 1, 0], power))
        # After transposing, each pair of lanes belongs to another node.
        below = [4 * node + lane // 2 for lane in range(LANES)]
        for nodes in (below, [2 * each for each in below], [2 * each + 1 for each in below]):
            yield from _then_shares(_twiddles(nodes, power))


def _vector_factors() -> Iterator[int]:
    for factor in FACTORS:
        values = [TREE.centred(factor)] * LANES + _prepared(factor)
        for start in range(0, len(values), LANES):
            yield from _then_shares(values[start : start + LANES])


def vector() -> str:
    parts = [
        ctext.array("static const uint16_t modulus", [Q] * LANES),
        _table("forward", _vector_twiddles(1)),
        _table("inverse", _vector_twiddles(-1)),
        _table("factors", _vector_factors()),
    ]
    return ctext.file("mlkem", "<stdint.h>", parts)


def compaction() -> str:
    """For each pattern of 8 bits: the bytes that move the halfwords of its ones to the front."""

    def picks(pattern: int) -> list[int]:
        kept = [2 * lane + b for lane in range(LANES) if pattern >> lane & 1 for b in (0, 1)]
        return kept + [0] * (2 * LANES - len(kept))

    rows = (byte for pattern in range(2**LANES) for byte in picks(pattern))
    return ctext.file("mlkem", "<stdint.h>", [ctext.array("static const uint8_t compaction", rows)])
