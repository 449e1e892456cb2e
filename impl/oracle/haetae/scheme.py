"""Key generation, signing and verification."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from oracle.haetae import ball, coding
from oracle.haetae.parameters import Parameters
from oracle.haetae.ring import (
    N,
    Q,
    centred,
    intt,
    ntt,
    rounded,
    score,
    ternary,
    uniform,
    with_nonce,
    xof,
)
from oracle.packing import Integers, pack, unpack


def _expand(p: Parameters, seed: bytes) -> tuple[Integers, Integers]:
    rows, inner = range(p.rows), p.columns - 1
    matrix = [[uniform(seed, 256 * i + j) for j in range(inner)] for i in rows]
    return np.array(matrix), np.array([uniform(seed, 256 * p.rows + inner + i) for i in rows])


def _apply(matrix: Integers, v: Integers) -> Integers:
    return intt((matrix * ntt(v)).sum(axis=1) % Q)


def keygen(p: Parameters, coins: bytes) -> tuple[bytes, bytes, int]:
    """The keys, and the number of candidates."""
    seeds, inner = xof(coins, 128), p.columns - 1
    (matrix, a), count, tried = _expand(p, seeds[:32]), p.rows + inner, 0
    while True:
        s = np.array([ternary(seeds[32:96], tried * count + i) for i in range(count)])
        b, tried = (a * p.dropped + _apply(matrix, s[:inner]) + s[inner:]) % Q, tried + 1
        low = np.array([0, 1, 0, -1])[b % 4] * p.dropped
        s[inner:] -= low
        if score(p, s) <= p.score_limit:
            pk = seeds[:32] + (pack((b - low) // 2, 15) if p.dropped else pack(ntt(-2 * b), 16))
            packed = pack(1 - s[:inner], 2) + pack(1 + p.dropped - s[inner:], 2 + p.dropped)
            return pk, pk + packed + seeds[96:], tried


def _public_matrix(p: Parameters, pk: bytes) -> Integers:
    (matrix, a), b = _expand(p, pk[:32]), unpack(pk[32:], 16 - p.dropped).reshape(-1, N)
    return np.concatenate([(ntt(2 * (a - 2 * b)) if p.dropped else b)[:, None], 2 * matrix], 1)


def _lift(u: Integers, parities: Integers) -> Integers:
    wanted = np.zeros_like(u)
    wanted[0] = parities
    lifted: Integers = u % Q + Q * ((u % Q - wanted) % 2)
    return lifted


def _steps(p: Parameters) -> int:
    return (2 * Q - 2) // p.alpha


def _high(p: Parameters, w: Integers) -> Integers:
    return (w % (2 * Q) + p.alpha // 2) // p.alpha % _steps(p)


def _challenge(p: Parameters, data: bytes) -> Integers:
    if not p.dropped:
        c = unpack(xof(data, 32), 1)
        return 1 - c if c.sum() + c[0] > 128 else c
    c, stream = np.zeros(N, np.int64), iter(xof(data, 1024))
    for i in range(N - p.tau, N):
        j = next(byte for byte in stream if byte <= i)
        c[i], c[j] = c[j], 1
    return c


def _tag(p: Parameters, high: Integers, parities: Integers, mu: bytes) -> bytes:
    """The first 32 bytes of a signature."""
    data = pack(high, 9) + pack(parities, 1) + mu
    return xof(data, 32) if p.version == 1 else pack(_challenge(p, data), 1)


def _challenge_of(p: Parameters, tag: bytes) -> Integers:
    return _challenge(p, tag) if p.version == 1 else unpack(tag, 1)


def _encode(p: Parameters, z: Integers, hint: Integers) -> bytes | None:
    high, reach = rounded(z, 8), len(p.z_frequencies) // 2
    hint, symbols = centred(hint, _steps(p)), len(p.h_frequencies)
    if abs(high).max() > reach or abs(hint).max() > symbols // 2:
        return None
    tail = coding.encode(p, (high + reach).ravel().tolist(), (hint % symbols).ravel().tolist())
    return tail and pack(z, 8) + tail


def sign(
    p: Parameters, sk: bytes, message: bytes, draw: Callable[[int], bytes]
) -> tuple[bytes, int]:
    """The signature, and the number of rounds. Only version 1 draws."""
    pk, split, top = sk[: p.pk_bytes], p.pk_bytes + 64 * (p.columns - 1), p.columns
    s1, s2 = (
        1 - unpack(sk[len(pk) : split], 2),
        1 + p.dropped - unpack(sk[split:-32], 2 + p.dropped),
    )
    s = ntt(np.concatenate([np.arange(N) == 0, s1, s2]).reshape(-1, N))
    matrix, mu = _public_matrix(p, pk), xof(pk + message, 32)
    seed, nonce = xof(sk[-32:] + mu, 64), 0
    for rounds in itertools.count(1):
        y, nonce = ball.sample(p, seed, nonce)
        beta = (draw(1) if p.version == 1 else xof(with_nonce(seed, nonce), 1))[0]
        near = rounded(y, 13)
        w = _lift(_apply(matrix, near[:top]) + 2 * near[top:], near[0] % 2)
        tag = _tag(p, _high(p, w), near[0] % 2, mu)
        z = y + (-1) ** beta * 2**13 * centred(intt(ntt(_challenge_of(p, tag)) * s % Q), Q)
        in_both = ((2 * z - y) ** 2).sum() < p.norms[0] << 26
        if (z**2).sum() > p.norms[1] << 26 or (beta & 2 and in_both):
            continue
        z = rounded(z, 13)
        if body := _encode(p, z[:top], _high(p, w) - _high(p, w - 2 * z[top:])):
            return tag + body, rounds
    raise AssertionError


def verify(p: Parameters, pk: bytes, message: bytes, signature: bytes) -> bool:
    split, tag = 32 + N * p.columns, signature[:32]
    decoded = len(signature) == p.signature_bytes and coding.decode(p, signature[split:])
    if not decoded:
        return False
    high, hint = (np.array(symbols).reshape(-1, N) for symbols in decoded)
    low: Any = np.frombuffer(signature[32:split], np.int8).reshape(-1, N)
    z = 256 * (high - len(p.z_frequencies) // 2) + low
    parities = (z[0] - _challenge_of(p, tag)) % 2
    w = _lift(_apply(_public_matrix(p, pk), z), parities)
    high = (_high(p, w) + centred(hint, len(p.h_frequencies))) % _steps(p)
    rest = p.alpha * high - w
    rest[0] += parities
    if (z**2).sum() + ((centred(rest, 2 * Q) // 2) ** 2).sum() > p.norms[2]:
        return False
    return _tag(p, high, parities, xof(pk + message, 32)) == tag
