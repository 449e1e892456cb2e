"""Twiddles for HAETAE's NTT, and for the fixed-point FFT of its key test."""

import math
from collections.abc import Iterable

from tables import ctext
from tables.ntt32 import Ring

RING = Ring("haetae", 64513, 256, 426, 512, 1)


def _root(t: int) -> tuple[int, int]:
    angle = math.pi * t / 256
    return round(2**16 * math.cos(angle)), -round(2**16 * math.sin(angle))


def _file(**arrays: tuple[str, Iterable[int]]) -> str:
    parts = (ctext.array(f"static const {kind} {name}", v) for name, (kind, v) in arrays.items())
    return ctext.file("haetae", "<stdint.h>", parts)


def scalar_ntt() -> str:
    """Times 2^32. Entry 0 is the inverse's last factor."""
    factors = [2**32 * pow(256, -1, RING.q), *map(RING.twiddle, range(1, 256))]
    return _file(twiddles=("int32_t", (RING.centred(factor << 32) for factor in factors)))


def scalar_fft() -> str:
    return _file(
        reversed=("uint8_t", (int(f"{i:08b}"[::-1], 2) for i in range(256))),
        roots=("int32_t", (part for t in range(256) for part in _root(t))),
    )


def vector_ntt() -> str:
    return ctext.file("haetae", '"ntt32/ntt32.h"', [RING.source()])


def vector_fft() -> str:
    """The odd outputs come from the NTT's tree of moduli, with complex roots. They are times 2^15,
    so that a rounding doubling multiplication rounds as the scheme does."""

    def entries(nodes: list[int], padding: list[int]) -> list[int]:
        roots = [_root(RING.exponents[2 * k]) for k in nodes]
        return [x << 15 for part in (0, 1) for x in [*(root[part] for root in roots), *padding]]

    shared = [k for first in (1, 4, 16) for k in range(first, 2 * first)]
    table = [x for k in shared for x in entries([k, 2 * k, 2 * k + 1], [0])]
    for first in range(64, 128, 4):
        nodes = [m * k + c for m, c in ((1, 0), (2, 0), (2, 1)) for k in range(first, first + 4)]
        table += entries(nodes, [])
    leaves = [run + 4 * j + i for run in range(0, 256, 16) for i in range(4) for j in range(4)]
    outputs = [RING.exponents[256 + leaf] // 2 for leaf in leaves]
    return _file(roots=("int32_t", table), places=("uint8_t", map(outputs.index, range(256))))
