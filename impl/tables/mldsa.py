"""Twiddles for ML-DSA's transforms."""

from tables import ctext
from tables.ntt32 import Ring

RING = Ring("mldsa", 8380417, 256, 1753, 512, 1)
SCALE = RING.centred(2**32 * pow(256, -1, RING.q))
"""It undoes the inverse's growth, and the factor that Montgomery's reduction has left."""


def _with_shares(name: str, values: list[int]) -> str:
    pairs = (each for t in values for each in (t, RING.share(t)))
    return ctext.array(f"static const int32_t {name}", pairs)


def scalar() -> str:
    """By node. In the place of node 0, the inverse's table has the scale."""
    forward, inverse = ([RING.twiddle(k, power) for k in range(1, 256)] for power in (1, -1))
    parts = [_with_shares("forward", [0, *forward]), _with_shares("inverse", [SCALE, *inverse])]
    return ctext.file("mldsa", "<stdint.h>", parts)


def vector() -> str:
    last = _with_shares("last_layer", [SCALE, RING.centred(SCALE * RING.twiddle(1, -1))])
    return ctext.file("mldsa", '"ntt32/ntt32.h"', [RING.source(), last])
