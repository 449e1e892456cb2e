"""ML-DSA as FIPS 204 states it, in exact integers. A vector is an array with a row for each
polynomial."""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from oracle.packing import Integers, pack, unpack

N, Q, D, ROOT = 256, 8380417, 13, 1753
PURE, INTERNAL, EXTERNAL_MU = 0, 13, 14
HASHES = (
    *("SHA2-256", "SHA2-384", "SHA2-512", "SHA2-224", "SHA2-512/224", "SHA2-512/256"),
    *("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256"),
)
"""In the order of their object identifiers, which count from 1. Those numbers are forms too."""
_IDENTIFIER = bytes.fromhex("06096086480165030402")


@dataclass(frozen=True)
class Parameters:
    name: str
    rows: int
    columns: int
    eta: int
    tau: int
    omega: int
    strength: int
    gamma1: int
    gamma2: int

    @property
    def secret_width(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def mask_width(self) -> int:
        return self.gamma1.bit_length()

    @property
    def intervals(self) -> int:
        return (Q - 1) // (2 * self.gamma2)

    @property
    def lengths(self) -> dict[str, int]:
        secrets = (self.rows + self.columns) * self.secret_width + self.rows * D
        response = 32 * self.columns * self.mask_width
        return {
            "pk": 32 + 320 * self.rows,
            "sk": 128 + 32 * secrets,
            "signature": self.strength // 4 + response + self.omega + self.rows,
        }


SETS = (
    Parameters("ml-dsa-44", 4, 4, 2, 39, 80, 128, 2**17, (Q - 1) // 88),
    Parameters("ml-dsa-65", 6, 5, 4, 49, 55, 192, 2**19, (Q - 1) // 32),
    Parameters("ml-dsa-87", 8, 7, 2, 60, 75, 256, 2**19, (Q - 1) // 32),
)


def _h(data: bytes, length: int) -> bytes:
    return hashlib.shake_256(data).digest(length)


def centred(a: Any, modulus: int = Q) -> Integers:
    """The standard's mod±, which for an even modulus keeps the upper end."""
    result: Integers = modulus // 2 - (modulus // 2 - np.asarray(a, np.int64)) % modulus
    return result


@cache
def _matrices() -> tuple[Any, Any]:
    """Evaluation at the standard's 256 points, and its inverse. Centred, their sums of products
    stay below 2^53, so floats compute them exactly."""
    powers = np.array([pow(ROOT, exponent, Q) for exponent in range(2 * N)])
    points = np.array([2 * int(f"{i:08b}"[::-1], 2) + 1 for i in range(N)])
    exponents = np.outer(np.arange(N), points)
    inverse = powers[-exponents.T % (2 * N)] * pow(N, -1, Q)
    return centred(powers[exponents % (2 * N)]).astype(float), centred(inverse).astype(float)


def ntt(a: Any) -> Integers:
    return np.asarray(centred(a) @ _matrices()[0], np.int64) % Q


def intt(a: Any) -> Integers:
    return np.asarray(centred(a) @ _matrices()[1], np.int64) % Q


def uniform(stream: bytes) -> Integers:
    fields = unpack(stream, 24) % 2**23
    return fields[fields < Q]


def bounded(stream: bytes, eta: int) -> Integers:
    halves = unpack(stream, 4)
    return 2 - halves[halves < 15] % 5 if eta == 2 else 4 - halves[halves < 9]


@lru_cache(maxsize=8)
def _matrix(p: Parameters, rho: bytes) -> Integers:
    def entry(i: int, j: int) -> Integers:
        return uniform(hashlib.shake_128(rho + bytes([j, i])).digest(3 * 300))[:N]

    return np.array([[entry(i, j) for j in range(p.columns)] for i in range(p.rows)])


def _times_matrix(p: Parameters, rho: bytes, vector: Integers) -> Integers:
    """In the transformed domain."""
    product: Integers = (_matrix(p, rho) * ntt(vector)).sum(axis=1) % Q
    return product


def challenge(p: Parameters, commitment: bytes) -> Integers:
    stream, c = _h(commitment, 1024), np.zeros(N, np.int64)
    signs, places = unpack(stream[:8], 1), iter(stream[8:])
    for sign, i in zip(signs, range(N - p.tau, N), strict=False):
        j = next(place for place in places if place <= i)
        c[i], c[j] = c[j], (-1) ** sign
    return c


def decompose(p: Parameters, r: Any) -> tuple[Integers, Integers]:
    whole = np.asarray(r, np.int64) % Q
    low = centred(whole, 2 * p.gamma2)
    wraps = whole - low == Q - 1
    return np.where(wraps, 0, (whole - low) // (2 * p.gamma2)), low - wraps


def _commitment(p: Parameters, mu: bytes, high: Integers) -> bytes:
    return _h(mu + pack(high, (p.intervals - 1).bit_length()), p.strength // 4)


def keygen(p: Parameters, seed: bytes) -> tuple[bytes, bytes]:
    seeds = _h(seed + bytes([p.rows, p.columns]), 128)
    rho, secret_seed, key = seeds[:32], seeds[32:96], seeds[96:]
    streams = (_h(secret_seed + r.to_bytes(2, "little"), 680) for r in range(p.columns + p.rows))
    s = np.array([bounded(stream, p.eta)[:N] for stream in streams])
    t = (intt(_times_matrix(p, rho, s[: p.columns])) + s[p.columns :]) % Q
    t0 = centred(t, 2**D)
    pk = rho + pack((t - t0) >> D, 10)
    return pk, rho + key + _h(pk, 64) + pack(p.eta - s, p.secret_width) + pack(2**12 - t0, D)


def digest(form: int, message: bytes) -> bytes:
    """What the caller of a pre-hashed form passes in place of the message."""
    name = HASHES[form - 1].lower().replace("sha2-", "sha").replace("-", "_").replace("/", "_")
    if name.startswith("shake"):
        return bytes(getattr(hashlib, name)(message).digest(int(name[-3:]) // 4))
    return hashlib.new(name, message).digest()


def _mu(tr: bytes, message: bytes, context: bytes, form: int) -> bytes:
    """Raises ValueError if a length does not suit the form."""
    if form > EXTERNAL_MU or len(context) > (255 if form < INTERNAL else 0):
        raise ValueError("the context is too long, or the form is unknown")
    if form == INTERNAL:
        return _h(tr + message, 64)
    if form == PURE:
        return _h(tr + bytes([0, len(context)]) + context + message, 64)
    if len(message) != (64 if form == EXTERNAL_MU else len(digest(form, b""))):
        raise ValueError("the digest has the wrong length")
    if form == EXTERNAL_MU:
        return message
    return _h(tr + bytes([1, len(context)]) + context + _IDENTIFIER + bytes([form]) + message, 64)


def _packed_hints(p: Parameters, hints: Any) -> bytes:
    places = bytes(np.nonzero(hints)[1].tolist())
    return places.ljust(p.omega, b"\0") + bytes(hints.sum(axis=1).cumsum().tolist())


def sign_and_count(
    p: Parameters, sk: bytes, message: bytes, coins: bytes, context: bytes = b"", form: int = PURE
) -> tuple[bytes, int]:
    """The signature, and the number of attempts that it took."""
    mu, split = _mu(sk[64:128], message, context, form), len(sk) - 32 * D * p.rows
    s = ntt(p.eta - unpack(sk[128:split], p.secret_width).reshape(-1, N))
    t0 = ntt(2**12 - unpack(sk[split:], D).reshape(-1, N))
    seed, beta = _h(sk[32:64] + coins + mu, 64), p.tau * p.eta
    for attempt, first in enumerate(range(0, 2**16 - p.columns, p.columns), 1):
        nonces = (number.to_bytes(2, "little") for number in range(first, first + p.columns))
        stream = b"".join(_h(seed + nonce, 32 * p.mask_width) for nonce in nonces)
        y = p.gamma1 - unpack(stream, p.mask_width).reshape(-1, N)
        w = intt(_times_matrix(p, sk[:32], y))
        commitment = _commitment(p, mu, decompose(p, w)[0])
        c = ntt(challenge(p, commitment))
        cs, ct0 = centred(intt(c * s)), centred(intt(c * t0))
        z, (high, low) = y + cs[: p.columns], decompose(p, w - cs[p.columns :])
        if abs(z).max() >= p.gamma1 - beta or abs(low).max() >= p.gamma2 - beta:
            continue
        hints = decompose(p, w - cs[p.columns :] + ct0)[0] != high
        if abs(ct0).max() < p.gamma2 and hints.sum() <= p.omega:
            return commitment + pack(p.gamma1 - z, p.mask_width) + _packed_hints(p, hints), attempt
    raise ValueError("no attempt succeeded")


def sign(
    p: Parameters, sk: bytes, message: bytes, coins: bytes, context: bytes = b"", form: int = PURE
) -> bytes:
    return sign_and_count(p, sk, message, coins, context, form)[0]


def _hints(p: Parameters, data: bytes) -> Any:
    """Nothing unless the bytes are the one encoding of their hints."""
    hints, ends = np.zeros((p.rows, N), bool), list(data[p.omega :])
    for row, start, end in zip(hints, [0, *ends], ends, strict=False):
        row[list(data[start : min(end, p.omega)])] = True
    return hints if hints.sum() <= p.omega and _packed_hints(p, hints) == data else None


def verify(
    p: Parameters,
    pk: bytes,
    message: bytes,
    signature: bytes,
    context: bytes = b"",
    form: int = PURE,
) -> bool:
    try:
        mu = _mu(_h(pk, 64), message, context, form)
    except ValueError:
        return False
    start, end = p.strength // 4, -p.omega - p.rows
    if len(signature) != p.lengths["signature"] or (hints := _hints(p, signature[end:])) is None:
        return False
    z = p.gamma1 - unpack(signature[start:end], p.mask_width).reshape(-1, N)
    c, t1 = ntt(challenge(p, signature[:start])), unpack(pk[32:], 10).reshape(-1, N)
    high, low = decompose(p, intt(_times_matrix(p, pk[:32], z) - c * ntt(t1 << D)))
    moved = (high + hints * np.where(low > 0, 1, -1)) % p.intervals
    is_short = abs(z).max() < p.gamma1 - p.tau * p.eta
    return bool(is_short and _commitment(p, mu, moved) == signature[:start])
