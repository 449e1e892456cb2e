"""The Scabbard KEMs of Bermudo Mera, Karmakar, Kundu and Verbauwhede, in exact integers."""

import hashlib
from dataclasses import dataclass

import numpy as np

from oracle.packing import Integers, pack, unpack


@dataclass(frozen=True)
class Parameters:
    name: str
    n: int
    rank: int
    q_bits: int
    p_bits: int
    t_bits: int
    message_bits: int = 1
    eta: int = 1
    drops_bytes: bool = False
    """The defect of the designers' Espada: every third byte of the sampler's input is lost."""

    @property
    def total(self) -> int:
        return self.n * self.rank

    @property
    def secret_bits(self) -> int:
        return self.eta + 1

    @property
    def copies(self) -> int:
        return self.n * self.message_bits // 256

    @property
    def lengths(self) -> dict[str, int]:
        b = self.total * self.p_bits // 8
        sk = self.total * self.secret_bits // 8 + b + 96
        return {"pk": b + 32, "sk": sk, "ct": b + self.n * self.t_bits // 8, "ss": 32}


SETS = (
    Parameters("Florete", 768, 1, 10, 9, 4),
    Parameters("Espada", 64, 12, 15, 13, 7, 4, 3, drops_bytes=True),
    Parameters("Sable", 256, 3, 11, 9, 5),
    Parameters("Espada-cbd24", 64, 12, 15, 13, 7, 4, 3),
    Parameters("LightSable", 256, 2, 11, 9, 3),
    Parameters("FireSable", 256, 4, 11, 10, 3),
)


def _h(data: bytes) -> bytes:
    return hashlib.sha3_256(data).digest()


def _xof(seed: bytes, length: int) -> bytes:
    return hashlib.shake_128(seed).digest(length)


def multiply(p: Parameters, rows: Integers, s: Integers) -> Integers:
    """Each row of polynomials times the vector s, modulo q and the ring's polynomial."""
    n, vector = p.n, s.reshape(p.rank, p.n).astype(np.int64)
    shaped = rows.reshape(-1, p.rank, n).astype(np.int64)
    c = np.array([np.append(sum(map(np.convolve, row, vector)), 0) for row in shaped])
    if n == 768:  # x^768 = x^384 - 1, and so x^1152 = -1
        c[:, 384:768] += c[:, 768:1152]
        c[:, :384] -= c[:, 768:1152] + c[:, 1152:]
    else:
        c[:, :n] -= c[:, n:]
    reduced: Integers = c[:, :n].ravel() % 2**p.q_bits
    return reduced


def sample(p: Parameters, random: bytes) -> Integers:
    kept = bytes(0 if p.drops_bytes and i % 3 == 2 else byte for i, byte in enumerate(random))
    weights = unpack(kept, 1).reshape(-1, 2, p.eta).sum(axis=2)
    differences: Integers = weights[:, 0] - weights[:, 1]
    return differences


def _matrix(p: Parameters, seed: bytes) -> Integers:
    return unpack(_xof(seed, p.rank * p.total * p.q_bits // 8), p.q_bits).reshape(
        p.rank, p.rank, -1
    )


def _secret(p: Parameters, seed: bytes) -> Integers:
    return sample(p, _xof(seed, p.total * p.eta // 4))


def _half(p: Parameters) -> int:
    return 1 << p.q_bits - p.p_bits - 1


def _rounded(p: Parameters, matrix: Integers, s: Integers) -> bytes:
    return pack(multiply(p, matrix, s) + _half(p) >> p.q_bits - p.p_bits, p.p_bits)


def encrypt(p: Parameters, pk: bytes, message: bytes, seed: bytes) -> bytes:
    s, mu = _secret(p, seed), unpack(message * p.copies, p.message_bits)
    v = multiply(p, unpack(pk[:-32], p.p_bits), s) + _half(p) - (mu << p.p_bits - p.message_bits)
    return _rounded(p, _matrix(p, pk[-32:]), s) + pack(v >> p.p_bits - p.t_bits, p.t_bits)


def decrypt(p: Parameters, secret: bytes, ct: bytes) -> bytes:
    sign, split = 1 << p.secret_bits - 1, p.total * p.p_bits // 8
    kept, cut = p.p_bits - p.message_bits, p.p_bits - p.t_bits
    v = multiply(p, unpack(ct[:split], p.p_bits), (unpack(secret, p.secret_bits) ^ sign) - sign)
    v += (1 << kept - 1) - (1 << cut - 1) + _half(p) - (unpack(ct[split:], p.t_bits) << cut)
    mu = v % 2**p.p_bits >> kept
    return pack(mu.reshape(3, -1).sum(axis=0) // 2 if p.copies == 3 else mu, p.message_bits)


def keygen(p: Parameters, coins: bytes) -> tuple[bytes, bytes]:
    seed, s = _xof(coins[:32], 32), _secret(p, coins[32:64])
    pk = _rounded(p, _matrix(p, seed).swapaxes(0, 1), s) + seed
    return pk, pack(s, p.secret_bits) + pk + _h(pk) + coins[64:]


def encaps(p: Parameters, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    derived = hashlib.sha3_512(_h(coins) + _h(pk)).digest()
    ct = encrypt(p, pk, _h(coins), derived[32:])
    return ct, _h(derived[:32] + _h(ct))


def decaps(p: Parameters, sk: bytes, ct: bytes) -> bytes:
    split = p.total * p.secret_bits // 8
    message = decrypt(p, sk[:split], ct)
    derived = hashlib.sha3_512(message + sk[-64:-32]).digest()
    honest = encrypt(p, sk[split:-64], message, derived[32:]) == ct
    return _h((derived[:32] if honest else sk[-32:]) + _h(ct))
