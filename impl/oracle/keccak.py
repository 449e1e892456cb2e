"""Keccak-f[1600], from FIPS 202. Whole hashes come from hashlib."""

from collections.abc import Iterable

MASK = 2**64 - 1


def _rotate(lane: int, by: int) -> int:
    return (lane << by % 64 | lane >> -by % 64) & MASK


def permute(state: Iterable[int]) -> list[int]:
    lanes, lfsr = [int(lane) for lane in state], 1
    for _ in range(24):
        parity = [a ^ b ^ c ^ d ^ e for a, b, c, d, e in (lanes[x::5] for x in range(5))]
        lanes = [
            lane ^ parity[(i - 1) % 5] ^ _rotate(parity[(i + 1) % 5], 1)
            for i, lane in enumerate(lanes)
        ]
        moved, x, y = lanes.copy(), 1, 0
        for t in range(24):
            lane, x, y = lanes[x + 5 * y], y, (2 * x + 3 * y) % 5
            moved[x + 5 * y] = _rotate(lane, (t + 1) * (t + 2) // 2)
        lanes = [
            moved[row + x] ^ ~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]
            for row in range(0, 25, 5)
            for x in range(5)
        ]
        for j in range(7):
            lanes[0] ^= (lfsr & 1) << 2**j - 1
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171
    return lanes
