"""Polynomials modulo x^256 + 1 and q, their expansion from seeds, and the key's score."""

import hashlib
from functools import cache
from typing import Any

import numpy as np

from oracle.haetae.parameters import Parameters
from oracle.packing import Integers

N, Q, ZETA = 256, 64513, 426


def rounded(x: Any, bits: int) -> Any:
    """Ties go upward."""
    return x + (1 << bits >> 1) >> bits


def xof(data: bytes, length: int) -> bytes:
    return hashlib.shake_256(data).digest(length)


def with_nonce(seed: bytes, nonce: int) -> bytes:
    return seed + (nonce % 2**16).to_bytes(2, "little")


@cache
def _powers(sign: int) -> Integers:
    odd = np.array([2 * int(f"{i:08b}"[::-1], 2) + 1 for i in range(N)])
    table = np.array([pow(ZETA, sign * e, Q) for e in range(2 * N)])
    powers: Integers = table[np.outer(odd, np.arange(N)) % (2 * N)]
    return powers


def ntt(f: Any) -> Integers:
    return np.asarray(f, np.int64) @ _powers(1).T % Q


def intt(values: Any) -> Integers:
    summed: Integers = np.asarray(values, np.int64) @ _powers(-1) % Q * pow(N, -1, Q)
    return summed % Q


def centred(x: Any, modulus: int) -> Any:
    return (x + modulus // 2) % modulus - modulus // 2


def uniform(seed: bytes, nonce: int) -> Integers:
    words = np.frombuffer(hashlib.shake_128(with_nonce(seed, nonce)).digest(1024), "<u2")
    return words[words < Q][:N].astype(np.int64)


def ternary(seed: bytes, nonce: int) -> Integers:
    stream = np.frombuffer(xof(with_nonce(seed, nonce), 272), np.uint8).astype(np.int64)
    digits: Integers = centred(stream[stream < 243][:, None] // 3 ** np.arange(5), 3)
    return digits.ravel()[:N]


def _fft(v: Integers) -> tuple[Integers, Integers]:
    """Along the last axis. Both halves go down together, so the recursion does not branch."""
    m = v.shape[-1]
    if m == 1:
        return v, 0 * v
    (even_re, odd_re), (even_im, odd_im) = _fft(np.stack([v[..., 0::2], v[..., 1::2]]))
    angles = 2 * np.pi * np.arange(m // 2) / m
    c, s = (np.rint(2**16 * part).astype(np.int64) for part in (np.cos(angles), -np.sin(angles)))
    re = rounded(c * odd_re, 16) - rounded(s * odd_im, 16)
    im = rounded(c * odd_im, 16) + rounded(s * odd_re, 16)
    return (
        np.concatenate([even_re + re, even_re - re], -1),
        np.concatenate([even_im + im, even_im - im], -1),
    )


def energies(polynomials: Any) -> Integers:
    re, im = _fft(np.pad(np.asarray(polynomials, np.int64) << 16, ((0, 0), (0, N))))
    summed: Integers = (rounded(re**2, 16) + rounded(im**2, 16)).sum(axis=0)
    return summed[1::2]


def score(p: Parameters, secret: Integers) -> int:
    """The slots do not end with the largest values, as was meant. The known answers need that."""
    values, count = energies(secret).tolist(), N // p.tau + 1
    slots = values[:count]
    for value in values[count:]:
        if value > min(slots):
            slots[next(i for i, held in enumerate(slots) if held < value)] = value
    weights = [N % p.tau if held == min(slots) else p.tau for held in slots]
    total = sum(w * rounded(held + 2**16, 10) for w, held in zip(weights, slots, strict=True))
    return int(rounded(total, 6))
