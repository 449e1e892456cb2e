"""Lizard.CCA and Lizard.KEM. A residue mod q is held in the top bits of a 16-bit word.

CCA encryption and decryption are a reconstruction; see impl/c/lizard/cca.c.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from Crypto.Hash import TupleHash256
from numpy.typing import NDArray

from oracle.generators import Generator

Matrix = NDArray[Any]


@dataclass(frozen=True)
class Parameters:
    n: int
    m: int
    bits: int  # the paper's L
    q_bits: int
    p_bits: int
    weight: int
    sparsity: int
    error_weights: tuple[int, ...]  # how many random words give an error of size 0, 1, 2, ...
    kem: bool = False

    @property
    def rows(self) -> int:
        return 16 if self.kem else 1

    @property
    def width(self) -> int:
        return self.bits // self.rows

    @property
    def seed_bytes(self) -> int:
        return self.bits // 8

    @property
    def pk_bytes(self) -> int:
        return 2 * self.m * (self.n + self.width)

    @property
    def sk_bytes(self) -> int:
        return self.n * self.width + self.kem * self.seed_bytes

    @property
    def ct_bytes(self) -> int:
        core = (self.rows * self.n + self.bits) * -(-self.p_bits // 8)
        return core + (1 if self.kem else 2) * self.seed_bytes


CCA = {
    p.n: p
    for p in (
        Parameters(536, 1024, 256, 11, 9, 140, 4, (79, 148, 108, 91, 48, 22, 11, 4, 1)),
        Parameters(663, 1024, 256, 10, 8, 128, 8, (459, 488, 74, 3)),
        Parameters(816, 1024, 384, 11, 9, 200, 4, (152, 231, 100, 25, 4)),
        Parameters(952, 1024, 384, 11, 9, 200, 8, (122, 204, 120, 49, 14, 3)),
        Parameters(
            1088, 2048, 512, 12, 10, 200, 4, (263, 499, 427, 330, 230, 144, 82, 42, 19, 8, 3, 1)
        ),
        Parameters(1300, 1024, 512, 11, 9, 200, 8, (381, 494, 134, 15)),
    )
}
KEM = {n: replace(p, kem=True) for n, p in CCA.items()}


def product(x: Matrix, y: Matrix) -> Matrix:
    """x y modulo 2^16. Doubles are exact here: one factor is ternary, so sums stay below 2^28."""
    used = x.any(axis=0)  # Encryption's sparse row needs only a few of the public key's rows.
    exact = x[:, used].astype(np.float64) @ y[used].astype(np.float64)
    return exact.astype(np.int64).astype(np.uint16)


def tuplehash(data: bytes, length: int, custom: bytes = b"") -> bytes:
    return TupleHash256.new(digest_bytes=length, custom=custom).update(data).digest()


def _swapped_sha512(p: Parameters, data: bytes) -> bytes:
    digest = hashlib.sha512(data).digest()
    return b"".join(digest[i : i + 8][::-1] for i in range(0, p.seed_bytes, 8))


def _errors(p: Parameters, drawn: bytes, cursor: int) -> Matrix:
    words = np.frombuffer(drawn, "<u2")
    words = np.roll(np.append(words, words[0]), cursor)[:-1]
    size_of = np.repeat(np.arange(len(p.error_weights)), p.error_weights)
    sizes = size_of[words[0::2] % len(size_of)]
    signed: Matrix = np.where(words[1::2] % 2, sizes, -sizes)
    return signed.reshape(p.m, p.width)


def keygen(p: Parameters, random: Generator, cursor: int = 0) -> tuple[bytes, bytes]:
    shift = 16 - p.q_bits
    a = np.frombuffer(random.draw(2 * p.m * p.n), "<u2").reshape(p.m, p.n) << shift
    residues = np.frombuffer(random.draw(p.n * p.width), np.uint8) % p.sparsity
    s = np.select([residues == 0, residues == 1], [-1, 1]).astype(np.int8).reshape(p.n, p.width)
    fallback = random.draw(p.seed_bytes) if p.kem else b""
    e = _errors(p, random.draw(4 * p.m * p.width), cursor)
    b = (e << shift).astype(np.uint16) - product(a, s)
    return a.astype(">u2").tobytes() + b.astype(">u2").tobytes(), s.tobytes() + fallback


def _words(p: Parameters, seed: bytes) -> Iterator[int]:
    while True:
        seed = tuplehash(seed, p.m * p.rows // 8)
        yield from np.frombuffer(seed, "<u8").tolist()


def sparse(p: Parameters, seed: bytes) -> Matrix:
    """Rows in {-1, 0, 1}^m of exactly the set's weight."""
    field_bits = p.m.bit_length() + 1
    words, r = _words(p, seed), np.zeros((p.rows, p.m), np.int8)
    for row in r:
        chosen: dict[int, int] = {}
        while len(chosen) < p.weight:
            word = next(words)
            for at in range(0, 64 - field_bits + 1, field_bits):
                field = (word >> at) % 2**field_bits
                if len(chosen) < p.weight:
                    chosen.setdefault(field % p.m, 1 if field >> (field_bits - 1) else -1)
        row[list(chosen)] = list(chosen.values())
    return r


def _hide(p: Parameters, pk: bytes, seed: bytes) -> bytes:
    a, b = np.split(np.frombuffer(pk, ">u2"), [p.m * p.n])
    r = sparse(p, seed)
    bits = np.unpackbits(np.frombuffer(seed, np.uint8), bitorder="little").astype(np.uint16)
    u = product(r, a.reshape(p.m, p.n)).ravel()
    v = product(r, b.reshape(p.m, p.width)).ravel() + (bits << 15)
    step = 2 ** (16 - p.p_bits)
    rounded = (np.concatenate([u, v]) + step // 2) // step * step
    return bytes((rounded.astype(">u2") if p.p_bits > 8 else (rounded >> 8).astype("u1")).data)


def _recover(p: Parameters, sk: bytes, core: bytes) -> bytes:
    wide = p.p_bits > 8
    words = np.frombuffer(core, ">u2" if wide else "u1").astype(np.uint16) << (0 if wide else 8)
    u, v = np.split(words, [p.rows * p.n])
    s = np.frombuffer(sk, np.int8, p.n * p.width).reshape(p.n, p.width)
    noisy = v + product(u.reshape(p.rows, p.n), s).ravel()
    return np.packbits((noisy + 2**14) >> 15, bitorder="little").tobytes()


def _seal(p: Parameters, pk: bytes, seed: bytes) -> bytes:
    tag = _swapped_sha512(p, seed) if p.kem else tuplehash(seed, p.seed_bytes, b"D")
    return _hide(p, pk, seed) + tag


def encaps(p: Parameters, pk: bytes, random: Generator) -> tuple[bytes, bytes]:
    seed = random.draw(p.seed_bytes)
    ct = _seal(p, pk, seed)
    return ct, _swapped_sha512(p, ct + seed)


def decaps(p: Parameters, sk: bytes, pk: bytes, ct: bytes) -> bytes:
    seed = _recover(p, sk, ct[: -p.seed_bytes])
    return _swapped_sha512(p, ct + (seed if _seal(p, pk, seed) == ct else sk[-p.seed_bytes :]))


def _mask(data: bytes, seed: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(data, tuplehash(seed, len(seed), b"G"), strict=True))


def encrypt(p: Parameters, pk: bytes, message: bytes, random: Generator) -> bytes:
    seed = random.draw(p.seed_bytes)
    return _mask(message, seed) + _seal(p, pk, seed)


def decrypt(p: Parameters, sk: bytes, pk: bytes, ct: bytes) -> bytes | None:
    masked, sealed = ct[: p.seed_bytes], ct[p.seed_bytes :]
    seed = _recover(p, sk, sealed[: -p.seed_bytes])
    return _mask(masked, seed) if _seal(p, pk, seed) == sealed else None
