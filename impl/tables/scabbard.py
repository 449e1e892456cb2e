"""The NTT's rings for Scabbard. Each prime is the first suitable one past twice the largest
coefficient of a product over the integers."""

import itertools
import math

from tables import ctext
from tables.ntt32 import Ring, root_of_order

# Terms in a sum, times the largest centred coefficient, times the largest stored secret.
LARGEST = {"florete": 1152 * 2**9 * 2, "espada": 768 * 2**14 * 8, "sable": 1024 * 2**10 * 2}


def _ring(name: str, n: int, order: int, divisor: int = 1) -> Ring:
    candidates = itertools.count(order * (2 * LARGEST[name] // order + 1) + 1, order)
    q = next(q for q in candidates if all(q % d for d in range(2, math.isqrt(q) + 1)))
    return Ring(name, q, n, root_of_order(order, q), order, pow(divisor, -1, q))


# Florete's change of variable doubles both operands.
RINGS = (_ring("florete", 256, 768, 4), _ring("espada", 64, 128), _ring("sable", 256, 512))


def source() -> str:
    florete = RINGS[0]
    roots = (florete.centred(point << 32) for point in florete.points())
    parts = [*(r.source() for r in RINGS), ctext.array("static const int32_t florete_roots", roots)]
    return ctext.file("scabbard", '"ntt32/ntt32.h"', parts)
