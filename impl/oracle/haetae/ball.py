"""The hyperball sampler. An integer X stands for X / 2^76."""

import bisect
import itertools
from collections.abc import Iterator

import numpy as np

from oracle.haetae.parameters import CDT, EXP_COEFFICIENTS, EXP_SHIFTS, Parameters
from oracle.haetae.ring import N, rounded, with_nonce, xof
from oracle.packing import Integers, unpack

RECORD = 17


def times(x: int, y: int) -> int:
    return x * y + 2**75 + 2**47 >> 76


def square(version: int, x: int) -> int:
    return times(x, x) if version == 1 else x * x >> 76


def exp(e: int) -> int:
    value = EXP_COEFFICIENTS[0]
    for coefficient, shift in zip(EXP_COEFFICIENTS[1:], EXP_SHIFTS, strict=True):
        value = ((value * e + 2**47 >> 48) + (1 << shift >> 1) >> shift) + coefficient
    return value


def _magnitude(version: int, record: bytes) -> int:
    x = bisect.bisect_left(CDT[version], int.from_bytes(record[:2], "little"))
    return x << 72 | int.from_bytes(record[8:], "little")


def threshold(version: int, record: bytes) -> int:
    x, u = divmod(y := _magnitude(version, record), 2**72)
    excess = square(1, u) + rounded(u * x, 3) if version == 1 else square(2, y) - (x * x << 68)
    return exp(rounded(excess, 29))


def trial(version: int, record: bytes) -> tuple[bool, int, int]:
    """Whether it succeeds, the magnitude's short form, and its square."""
    t, y = int.from_bytes(record[2:8], "little"), _magnitude(version, record)
    short = rounded(y, 16)
    return t & ~1 < threshold(version, record) and bool(short or t & 1), short, square(version, y)


def _successes(version: int, stream: bytes) -> Iterator[tuple[int, int]]:
    if version == 1:  # a slip in the designers' refill
        stream = stream[:4350] + stream[4318:4320] + stream[4352:]
    for at in range(32, len(stream), RECORD):
        success, short, squared = trial(version, stream[at : at + RECORD])
        if success:
            yield short, squared


def scaled(short: int, factor: int) -> int:
    return int(rounded(times(short << 16, factor), 63))


def sample(p: Parameters, seed: bytes, nonce: int) -> tuple[Integers, int]:
    """The point, times 2^13, and the next nonce."""
    total, count = 0, p.rows + p.columns
    while True:
        shorts, signs = [], b""
        for i in range(count):
            stream = xof(with_nonce(seed, nonce + i), 32 + 400 * RECORD)
            drawn = list(itertools.islice(_successes(p.version, stream), N + (i < 2)))
            shorts += [short for short, _ in drawn[:N]]
            total += sum(squared for _, squared in drawn)
            signs += stream[:32]
        half = rounded(total, 1)
        root = p.newton_start[0] - times(half, p.newton_start[1])
        for _ in range(6):
            root = times(root, 3 * 2**75 - times(half, square(p.version, root)))
        factor, nonce = rounded(root * p.scaled_radius, 13), nonce + count
        y = np.array([scaled(short, factor) for short in shorts]) * (1 - 2 * unpack(signs, 1))
        if (y**2).sum() <= p.norms[0] << 26:
            return y.reshape(count, N), nonce
        total = factor if p.version == 1 else 0
