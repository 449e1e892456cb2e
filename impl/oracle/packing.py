"""Fields of any width in a little-endian string of bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def pack(values: Any, width: int) -> bytes:
    bits = np.asarray(values, np.int64).reshape(-1, 1) >> np.arange(width) & 1
    return np.packbits(bits.astype(np.uint8).ravel(), bitorder="little").tobytes()


def unpack(data: bytes, width: int) -> Integers:
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    fields: Integers = bits.reshape(-1, width).astype(np.int64) @ (1 << np.arange(width))
    return fields
