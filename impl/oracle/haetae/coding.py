"""The end of a signature: two length bytes, two rANS codes and padding."""

import bisect
import itertools
from collections.abc import Sequence

from oracle.haetae.parameters import Parameters
from oracle.haetae.ring import N

LOW = 2**23


def tail_bytes(p: Parameters) -> int:
    return p.signature_bytes - 32 - N * p.columns


def _code(symbols: Sequence[int], frequencies: Sequence[int]) -> bytes:
    *starts, total = itertools.accumulate(frequencies, initial=0)
    x, aside = LOW, []
    for symbol in reversed(symbols):
        while x >= 2**31 // total * frequencies[symbol]:
            x, byte = divmod(x, 256)
            aside.append(byte)
        x = x // frequencies[symbol] * total + x % frequencies[symbol] + starts[symbol]
    return x.to_bytes(4, "little") + bytes(reversed(aside))


def _read(code: bytes, count: int, frequencies: Sequence[int]) -> tuple[list[int], bytes] | None:
    """The symbols, and the bytes that are left."""
    *starts, total = itertools.accumulate(frequencies, initial=0)
    x, at, symbols = int.from_bytes(code[:4], "little"), 4, []
    if len(code) < 4 or not LOW <= x < 2**31:
        return None
    for _ in range(count):
        symbols.append(symbol := bisect.bisect(starts, x % total) - 1)
        x = frequencies[symbol] * (x // total) + x % total - starts[symbol]
        while x < LOW and at < len(code):
            x, at = 256 * x + code[at], at + 1
    return (symbols, code[at:]) if x == LOW else None


def encode(p: Parameters, z: Sequence[int], h: Sequence[int]) -> bytes | None:
    codes = _code(z, p.z_frequencies), _code(h, p.h_frequencies)
    lengths = [len(code) - base for code, base in zip(codes, p.length_bases, strict=True)]
    lengths = [lengths[0] % 256, lengths[0] // 256] if p.version == 1 else lengths
    if not all(0 <= n < 256 for n in lengths) or 2 + sum(map(len, codes)) > tail_bytes(p):
        return None
    return (bytes(lengths) + b"".join(codes)).ljust(tail_bytes(p), b"\0")


def decode(p: Parameters, tail: bytes) -> tuple[list[int], list[int]] | None:
    split = 2 + tail[0] + (256 * tail[1] if p.version == 1 else p.length_bases[0])
    end = len(tail) if p.version == 1 else split + tail[1] + p.length_bases[1]
    z = _read(tail[2:split], N * p.columns, p.z_frequencies)
    h = _read(tail[split:end], N * p.rows, p.h_frequencies)
    if not (z and h) or end > len(tail) or z[1] or (p.version == 2 and h[1]):
        return None
    return None if any(h[1] + tail[end:]) else (z[0], h[0])
