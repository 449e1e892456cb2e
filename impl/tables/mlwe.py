"""Twiddles, times 2^16, for the portable transforms of Kyber, NewHope and NewHope-Compact. The
assembly computes its own."""

from collections.abc import Iterable

from tables import ctext
from tables.ntt32 import Ring


def _table(name: str, q: int, values: Iterable[int]) -> str:
    centred = (((value << 16) + q // 2) % q - q // 2 for value in values)
    return ctext.array(f"static const int16_t {name}", centred)


def _tree(q: int, root: int, order: int) -> str:
    """By node; the inverses follow. The first of those includes the final scaling."""
    tree = Ring("", q, 128, root, order, 1)
    forward = [0, *(pow(root, tree.exponents[2 * k], q) for k in range(1, 128))]
    scale = 2**16 * pow(128, -1, q)
    inverse = [scale, scale * tree.twiddle(1, -1), *(tree.twiddle(k, -1) for k in range(2, 128))]
    return _table(f"tree_{q}", q, forward + inverse)


def source() -> str:
    powers = (
        _table(f"powers_{n}", 12289, (pow(root, k, 12289) for k in range(n)))
        for n, root in ((512, 10968), (1024, 7))
    )
    return ctext.file("mlwe", "<stdint.h>", [_tree(3329, 17, 256), _tree(3457, 55, 384), *powers])
