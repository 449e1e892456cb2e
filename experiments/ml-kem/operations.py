"""The operations of ML-KEM on AArch64: C interfaces, ranges, oracles, and what to time.

impl/c/mlkem/kernels.h describes each kernel.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from armlattice import kem
from armlattice.operation import Array, Operation, Scalar, Size, Values
from armlattice.standards import fips203, keccak
from armlattice.standards.kernels import kernel_of, within
from oracle import mlwe, packing

RING, R = mlwe.RINGS[0], mlwe.R
N, Q, Q_BITS, STRIDE = RING.n, RING.q, 12, 384
SETS = [p for p in mlwe.SETS if p.standard]
MIDDLE = SETS[1]
BLOCK_BYTES, BLOCK_FIELDS = 168, 112
WIDTHS = [{"width": width} for width in (1, 4, 5, 10, 11, 12)]
PLACES = 8
"""The fields' offsets within their bytes repeat after so many."""

# The ranges, as sizes. What one kernel may give, the next must take.
TRANSFORMED, PREPARED, INVERTED = 56 * Q // 10, 79 * Q // 100, 3 * Q

Examples = Iterator[tuple[str, Values]]


def poly(name: str, use: Any, count: Any = lambda _: N, **more: Any) -> Array:
    return Array(name, "int16", count, use, secret=True, align=16, **more)


kernel = partial(kernel_of, MIDDLE.name)


def transform(symbol: str, gives: int, oracle: Any) -> Operation:
    return kernel(
        symbol,
        [poly("a", "inout", bounds=within(Q), result_bounds=within(gives))],
        sizes=[{}],
        timed={},
        oracle=lambda v: {"a": oracle(v["a"])},
        modulus=lambda _: Q,
    )


def prepare_oracle(v: Values) -> Values:
    b = v["b"].astype(np.int64) * (R * pow(128, -1, Q) if v["for_intt"] else R) % Q
    # The product of b and X has b1 gamma in each pair's first place.
    twisted = mlwe.multiply(RING, b, np.tile([0, 1], N // 2))[::2]
    return {
        "out": np.stack([each.reshape(-1, 8) for each in (b[::2], b[1::2], twisted)], 1).ravel()
    }


def dot_oracle(v: Values) -> Values:
    a = np.resize(v["a"], (v["terms"], STRIDE))[:, :N].astype(np.int64)
    b0, b1, twisted = np.moveaxis(v["prepared"].reshape(v["terms"], -1, 3, 8), 2, 0).reshape(
        3, v["terms"], -1
    )
    even, odd = a[:, ::2] * b0 + a[:, 1::2] * twisted, a[:, ::2] * b1 + a[:, 1::2] * b0
    return {"out": np.stack([even.sum(0), odd.sum(0)], 1).ravel() * pow(R, -1, Q)}


ARITHMETIC = [
    transform("mlkem_ntt", TRANSFORMED, lambda a: mlwe.ntt(RING, a)),
    transform("mlkem_intt", INVERTED, lambda a: mlwe.intt(RING, a) * 128),
    kernel(
        "mlkem_prepare",
        [
            poly("out", "out", lambda _: STRIDE, bounds=within(PREPARED)),
            poly("b", "in", bounds=within(TRANSFORMED)),
            Scalar("for_intt"),
        ],
        sizes=[{"for_intt": 0}, {"for_intt": 1}],
        timed={"for_intt": 1},
        oracle=prepare_oracle,
        modulus=lambda _: Q,
    ),
    kernel(
        "mlkem_dot",
        [
            poly("out", "out", bounds=within(Q)),
            poly(
                "a",
                "in",
                lambda size: STRIDE * (size["terms"] - 1) + N,
                bounds_for=lambda size: within(TRANSFORMED) if size["terms"] == 1 else (0, 4095),
            ),
            poly("prepared", "in", lambda size: STRIDE * size["terms"], bounds=within(PREPARED)),
            Scalar("terms"),
        ],
        sizes=[{"terms": terms} for terms in (1, 2, 3, 4)],
        timed={"terms": MIDDLE.rank},
        oracle=dot_oracle,
        modulus=lambda _: Q,
    ),
]


def uniform_oracle(v: Values) -> Values:
    fields = packing.unpack(v["block"].tobytes(), Q_BITS)
    kept = fields[fields < Q]
    return {"out": np.pad(kept, (0, BLOCK_FIELDS - len(kept))), "return": len(kept)}


def every_pattern(_: Size, rng: np.random.Generator) -> Examples:
    """Each way in which eight neighbours can be kept or rejected, and then values next to q."""
    yield "random bytes", {"block": kem.octets(rng.bytes(BLOCK_BYTES))}
    rejected = packing.unpack(bytes(range(256)), 1)
    for start in range(0, len(rejected), BLOCK_FIELDS):
        pattern = np.resize(rejected[start:], BLOCK_FIELDS)
        fields = np.where(pattern, Q, Q - 1 - np.arange(BLOCK_FIELDS))
        yield f"the patterns from {start // 8} on", {"block": kem.octets(packing.pack(fields, 12))}


def noise_oracle(v: Values) -> Values:
    halves = packing.unpack(v["bytes"].tobytes(), 1).reshape(N, 2, -1).sum(axis=2)
    return {"out": halves[:, 0] - halves[:, 1] + v["out"] * v["add"]}


def encode_oracle(v: Values) -> Values:
    width = v["width"]
    fields = mlwe.compress(Q, v["a"], width) if width < Q_BITS else v["a"].astype(int) % Q
    return {"out": kem.octets(packing.pack(fields, width))}


def every_value(_size: Size, _rng: object, stride: int) -> Examples:
    """The noise's margin would hide a wrong rounding from every check of the whole scheme.

    All 2^16 values are tried, or in a light check, those that hold every residue.
    """
    reach = 2**15 if stride < 2 * PLACES - 1 else Q
    for start in range(-reach, reach, N):
        yield f"the values from {start} on", {"a": np.arange(start, start + N, dtype=np.int16)}


def decode_oracle(v: Values) -> Values:
    data, width = v["bytes"].tobytes(), v["width"]
    return {"out": mlwe.decompress(Q, data, width) if width < Q_BITS else packing.unpack(data, 12)}


def every_field(size: Size, _rng: object, _stride: int) -> Examples:
    """Each value, at each offset within a byte."""
    width = size["width"]
    fields = np.repeat(np.arange(max(2**width, N)) % 2**width, PLACES)
    for start in range(0, len(fields), N):
        data = packing.pack(fields[start : start + N], width)
        yield f"the fields from {fields[start]} on", {"bytes": kem.octets(data)}


def packed(name: str, use: Any) -> Array:
    return Array(name, "uint8", lambda size: N // 8 * size["width"], use, secret=True)


BYTES = [
    kernel(
        "entry_uniform",
        [
            Array("out", "int16", lambda _: BLOCK_FIELDS, "out"),
            Array("block", "uint8", lambda _: BLOCK_BYTES),
        ],
        sizes=[{}],
        timed={},
        oracle=uniform_oracle,
        examples=every_pattern,
        returns=True,
        conditions="With zeros written over the values beyond those that it keeps.",
    ),
    kernel(
        "mlkem_noise",
        [
            poly("out", "inout", bounds=within(INVERTED), result_bounds=within(INVERTED + 3)),
            Array("bytes", "uint8", lambda size: 64 * size["eta"], secret=True),
            Scalar("eta"),
            Scalar("add"),
        ],
        sizes=[{"eta": eta, "add": add} for eta in (2, 3) for add in (0, 1)],
        timed={"eta": MIDDLE.eta, "add": 0},
        oracle=noise_oracle,
    ),
    kernel(
        "mlkem_encode",
        [packed("out", "out"), poly("a", "in"), Scalar("width")],
        sizes=WIDTHS,
        timed={"width": MIDDLE.u_width},
        oracle=encode_oracle,
        alterations=every_value,
    ),
    kernel(
        "mlkem_decode",
        [poly("out", "out"), packed("bytes", "in"), Scalar("width")],
        sizes=WIDTHS,
        timed={"width": MIDDLE.u_width},
        oracle=decode_oracle,
        alterations=every_field,
    ),
]

KERNELS = [*ARITHMETIC, *BYTES, *keccak.operations()]
FAMILY = kem.Family(
    [replace(fips203.member(p), quick=p is MIDDLE) for p in SETS],
    *(mlwe.keygen, mlwe.encaps, mlwe.decaps),
    uses=[*(operation.name for operation in KERNELS), "keygen"],
    warm=True,
    conditions="With the checks of the keys and the wiping, and without drawing the random bytes.",
    untraceable=fips203.UNTRACEABLE,
    checks_keys=True,
)
KEY_CHECKS = [
    replace(check, workloads=[replace(each, quick=False) for each in check.workloads])
    for check in fips203.key_checks(SETS, uses=["decode", "batch", "keygen"])
]
OPERATIONS = [*KERNELS, *FAMILY.operations(), *KEY_CHECKS]
SCHEMES = FAMILY.schemes()
