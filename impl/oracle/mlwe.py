"""Kyber round 2, ML-KEM, NewHope and NewHope-Compact, in exact integers. The transforms are plain
matrices."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from oracle.packing import Integers, pack, unpack

R = 2**16


@dataclass(frozen=True)
class Ring:
    name: str
    n: int
    q: int
    root: int
    degree: int
    """Of the factors that the transform stops at."""

    @property
    def width(self) -> int:
        return self.q.bit_length()


RINGS = (
    Ring("kyber", 256, 3329, 17, 2),
    Ring("newhope-512", 512, 12289, 10968, 1),
    Ring("newhope-1024", 1024, 12289, 7, 1),
    Ring("newhope-compact-512", 512, 3329, 17, 4),
    Ring("newhope-compact-768", 768, 3457, 55, 6),
    Ring("newhope-compact-1024", 1024, 3329, 17, 8),
)


def reversal(count: int) -> Integers:
    return np.array([int(f"{i:0{count.bit_length() - 1}b}"[::-1], 2) for i in range(count)])


@cache
def roots(r: Ring) -> Integers:
    exponents: Any = 2 * (np.arange(r.n) if r.degree == 1 else reversal(128)) + 1
    if r.q == 3457:
        exponents = np.array([64, 320])
        for _ in range(6):
            exponents = (exponents[:, None] // 2 + [0, 192]).ravel()
    return np.array([pow(r.root, int(e), r.q) for e in exponents])


def _powers(points: Integers, q: int) -> Integers:
    rows = [np.ones_like(points)]
    for _ in points[1:]:
        rows.append(rows[-1] * points % q)
    return np.array(rows)


@cache
def _matrices(r: Ring) -> tuple[Any, Any]:
    """The map and its inverse, as floats, which multiply quickly and here exactly."""
    q, points = r.q, roots(r)
    forward, size = _powers(points, q), len(points)
    inverse: Any
    if q == 3457:  # Lagrange: each row is Y^128 - Y^64 + 1 over Y - point, scaled to be 1 there
        rows = forward[::-1].T - np.pad(forward[63::-1].T, ((0, 0), (0, 64)))
        inverse = rows * [[pow(int(x), -1, q)] for x in (rows * forward.T).sum(axis=1)] % q
    else:
        inverse = (
            _powers(np.array([pow(int(x), -1, q) for x in points]), q).T * pow(size, -1, q) % q
        )
    order = reversal(size) if r.degree == 1 else np.arange(size)
    return forward[order].astype(float), inverse[:, order].astype(float, order="C")


def parts(r: Ring, a: Any) -> Integers:
    """Row j has coefficient j of every block."""
    flat: Integers = np.asarray(a, np.int64)
    return flat.reshape(-1, 2).T if r.degree == 2 else flat.reshape(r.degree, -1)


def _joined(r: Ring, rows: Any) -> Integers:
    return np.asarray(rows.T if r.degree == 2 else rows, np.int64).ravel() % r.q


def _mapped(r: Ring, a: Any, matrix: Any) -> Integers:
    """Zeros at either end are skipped, since a proof asks for the image of every unit vector."""
    rows = parts(r, a)
    places = np.flatnonzero(rows.any(axis=0))
    used = slice(places[0], places[-1] + 1) if places.size else slice(0)
    return _joined(r, rows[:, used] @ matrix[used])


def ntt(r: Ring, a: Any) -> Integers:
    return _mapped(r, a, _matrices(r)[0])


def intt(r: Ring, a: Any) -> Integers:
    """The exact inverse. NewHope's own then reverses the bits of each index."""
    return _mapped(r, a, _matrices(r)[1])


def multiply(r: Ring, a: Any, b: Any) -> Integers:
    full = np.zeros((2 * r.degree, r.n // r.degree), np.int64)
    for s, row in enumerate(parts(r, a)):
        full[s : s + r.degree] += row * parts(r, b)
    return _joined(r, full[: r.degree] + full[r.degree :] % r.q * roots(r))


def from_blocks(r: Ring, a: Any) -> Integers:
    """From the order in which each block's coefficients are neighbours."""
    return _joined(r, np.reshape(a, (-1, r.degree)).T)


def compress(q: int, a: Any, width: int) -> Integers:
    fields: Integers = ((np.asarray(a, np.int64) % q << width) + q // 2) // q % 2**width
    return fields


def decompress(q: int, data: bytes, width: int) -> Integers:
    return q * unpack(data, width) + (1 << width - 1) >> width


@dataclass(frozen=True)
class Parameters:
    name: str
    title: str
    ring: Ring
    rank: int
    u_width: int
    v_width: int
    eta: int = 2
    standard: bool = False
    """ML-KEM."""
    form: str = "ntt"
    """Of the stored secret: also "plain", "seed" or "coins"."""

    @property
    def module(self) -> bool:
        return self.ring.degree == 2

    @property
    def plain_width(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def secret_bytes(self) -> int:
        width = {"ntt": self.ring.width, "plain": self.plain_width}.get(self.form)
        return self.rank * self.ring.n * width // 8 if width else 32

    @property
    def lengths(self) -> dict[str, int]:
        n, total = self.ring.n, self.rank * self.ring.n
        pk = total * self.ring.width // 8 + 32
        sk = 64 if self.form == "coins" else self.secret_bytes + pk + 64
        ct = (total * self.u_width + n * self.v_width) // 8 + 32 * (not self.module)
        return {"pk": pk, "sk": sk, "ct": ct, "ss": 32}


SETS = (
    Parameters("kyber-r2-512", "Kyber512", RINGS[0], 2, 10, 3),
    Parameters("kyber-r2-768", "Kyber768", RINGS[0], 3, 10, 4),
    Parameters("kyber-r2-1024", "Kyber1024", RINGS[0], 4, 11, 5),
    *(Parameters(r.name, f"NewHope{r.n}-CCAKEM", r, 1, 14, 3, 8) for r in RINGS[1:3]),
    *(
        Parameters(r.name, f"NewHope-Compact{r.n}-CCAKEM", r, 1, 12, 3 + (r.n > 512))
        for r in RINGS[3:]
    ),
    Parameters("ml-kem-512", "ML-KEM-512", RINGS[0], 2, 10, 4, 3, True),
    Parameters("ml-kem-768", "ML-KEM-768", RINGS[0], 3, 10, 4, 2, True),
    Parameters("ml-kem-1024", "ML-KEM-1024", RINGS[0], 4, 11, 5, 2, True),
)


def _x(data: bytes, length: int = 32) -> bytes:
    return hashlib.shake_256(data).digest(length)


def _h(p: Parameters, data: bytes) -> bytes:
    return hashlib.sha3_256(data).digest() if p.module else _x(data)


def _g(p: Parameters, data: bytes) -> bytes:
    return hashlib.sha3_512(data).digest() if p.module else _x(data, 96)


def _accept(p: Parameters, seed: bytes, count: int) -> Integers:
    q, words = p.ring.q, unpack(hashlib.shake_128(seed).digest(1008), 12 if p.standard else 16)
    return words[words < (q if p.standard else R // q * q)][:count]


def _noise(p: Parameters, seed: bytes, nonce: int, eta: int) -> Integers:
    length, seed = p.ring.n * eta // 4, seed + bytes([nonce])
    blocks = (_x(seed + bytes([b]), 128) for b in range(length // 128))
    bits = unpack(_x(seed, length) if p.module else b"".join(blocks), 1).reshape(-1, 2, eta)
    differences: Integers = bits[:, 0].sum(axis=1) - bits[:, 1].sum(axis=1)
    return differences


def _public(p: Parameters, seed: bytes, i: int, j: int) -> Integers:
    if p.module:
        return _accept(p, seed + bytes([j, i]), 256)
    words = np.concatenate([_accept(p, seed + bytes([b]), 64) for b in range(p.ring.n // 64)])
    return from_blocks(p.ring, words * pow(R, -(p.ring.degree > 1), p.ring.q))


def _dot(p: Parameters, a: Any, b: Any) -> Any:
    return sum(multiply(p.ring, x, y) for x, y in zip(a, b, strict=True)) % p.ring.q


def _back(p: Parameters, a: Integers) -> Integers:
    return intt(p.ring, a)[reversal(len(a)) if p.ring.degree == 1 else slice(None)]


def _unpacked(p: Parameters, data: bytes) -> Integers:
    return unpack(data, p.ring.width).reshape(p.rank, -1)


def _secret(p: Parameters, seed: bytes) -> list[Integers]:
    return [_noise(p, seed, j, p.eta) for j in range(p.rank)]


def keygen(p: Parameters, coins: bytes) -> tuple[bytes, bytes]:
    r, ranks, seeds = p.ring, range(p.rank), _g(p, coins[:32] + bytes([p.rank]) * p.standard)
    rho, sigma = seeds[:32], seeds[32:64]
    s = [ntt(r, f) for f in _secret(p, sigma)]
    e = [ntt(r, _noise(p, sigma, p.rank + i, p.eta)) for i in ranks]
    t = [(_dot(p, [_public(p, rho, i, j) for j in ranks], s) + e[i]) % r.q for i in ranks]
    pk, plain = pack(t, r.width) + rho, pack(np.add(_secret(p, sigma), p.eta), p.plain_width)
    stored = {"ntt": pack(s, r.width), "plain": plain}.get(p.form, sigma)
    return pk, coins if p.form == "coins" else stored + pk + _h(p, pk) + coins[32:]


def _encrypt(p: Parameters, pk: bytes, message: bytes, derived: bytes) -> bytes:
    r, k, coin = p.ring, p.rank, derived[32:64]
    y, eta = [ntt(r, f) for f in _secret(p, coin)], 2 if p.module else p.eta
    *u_nonces, v_nonce = (2, 1) if r.degree > 2 else range(k, 2 * k + 1)
    first = b""
    for i, nonce in enumerate(u_nonces):
        u, e = (
            _dot(p, [_public(p, pk[-32:], j, i) for j in range(k)], y),
            _noise(p, coin, nonce, eta),
        )
        u = compress(r.q, intt(r, u) + e, p.u_width) if p.module else (u + ntt(r, e)) % r.q
        first += pack(u, p.u_width)
    v = _back(p, _dot(p, _unpacked(p, pk[:-32]), y)) + _noise(p, coin, v_nonce, eta)
    v += (r.q + p.module) // 2 * np.resize(unpack(message, 1), r.n)
    return first + pack(compress(r.q, v, p.v_width), p.v_width) + derived[64:]


def _decrypt(p: Parameters, stored: bytes, ct: bytes) -> bytes:
    r, split = p.ring, p.rank * p.ring.n * p.u_width // 8
    s: Any
    if p.form == "ntt":
        s = _unpacked(p, stored)
    elif p.form == "plain":
        s = [ntt(r, f) for f in unpack(stored, p.plain_width).reshape(p.rank, -1) - p.eta]
    else:
        s = [ntt(r, f) for f in _secret(p, stored)]
    v = decompress(r.q, ct[split:][: r.n * p.v_width // 8], p.v_width)
    if p.module:
        u = [ntt(r, f) for f in decompress(r.q, ct[:split], p.u_width).reshape(p.rank, -1)]
        return pack(compress(r.q, v - _back(p, _dot(p, s, u)), 1), 1)
    x = (_back(p, _dot(p, s, _unpacked(p, ct[:split]))) - v) % r.q
    return pack(abs(x - r.q // 2).reshape(-1, 256).sum(axis=0) < r.n // 256 * r.q // 4, 1)


def encaps(p: Parameters, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    message = coins if p.standard else _h(p, coins)
    derived = _g(p, message + _h(p, pk))
    ct = _encrypt(p, pk, message, derived)
    return ct, derived[:32] if p.standard else _x(derived[:32] + _h(p, ct))


def decaps(p: Parameters, sk: bytes, ct: bytes) -> bytes:
    if p.form == "coins":
        p = replace(p, form="ntt")
        sk = keygen(p, sk)[1]
    message = _decrypt(p, sk[: p.secret_bytes], ct)
    derived = _g(p, message + sk[-64:-32])
    honest = _encrypt(p, sk[p.secret_bytes : -64], message, derived) == ct
    if p.standard:
        return derived[:32] if honest else _x(sk[-32:] + ct)
    return _x((derived[:32] if honest else sk[-32:]) + _h(p, ct))
