"""The operations of ML-DSA on AArch64: C interfaces, ranges, oracles, and what to time.

impl/c/mldsa/kernels.h describes each kernel.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from armlattice import signature
from armlattice.kem import octets
from armlattice.operation import Array, Operation, Scalar, Size, Values
from armlattice.standards import fips204, keccak
from armlattice.standards.kernels import kernel_of, within
from oracle import mldsa, packing
from oracle.mldsa import SETS, N, Q

R = 2**32
MIDDLE = SETS[1]
UNIFORM_BYTES, UNIFORM_FIELDS = 168, 56
BOUNDED_BYTES, BOUNDED_FIELDS = 136, 272
AVERAGED_RECORDS = 12

# The ranges, as sizes. What one kernel may give, the next must take.
WIDEST, TRANSFORMED, SUMMED, INVERTED = 2**20, 17 * Q // 4, 4 * Q // 5, 19 * Q // 20
FORMS = [
    {"width": width, "top": top}
    for width, top in (
        (1, 0),
        (3, 2),
        (4, 0),
        (4, 4),
        (6, 0),
        (10, 0),
        (13, 2**12),
        (18, 2**17),
        (20, 2**19),
    )
]
"""Every kind of field that a key, a commitment or a signature has."""

Examples = Iterator[tuple[str, Values]]


def poly(name: str, use: Any, count: Any = lambda _: N, **more: Any) -> Array:
    return Array(name, "int32", count, use, secret=True, align=16, **more)


kernel = partial(kernel_of, MIDDLE.name)


def transform(symbol: str, takes: int, gives: int, oracle: Any) -> Operation:
    return kernel(
        symbol,
        [poly("a", "inout", bounds=within(takes), result_bounds=within(gives))],
        sizes=[{}],
        timed={},
        oracle=lambda v: {"a": oracle(v["a"])},
        modulus=lambda _: Q,
    )


def operand(name: str) -> Array:
    return poly(name, "in", lambda size: N * size["terms"], bounds=within(TRANSFORMED))


def dot_oracle(v: Values) -> Values:
    sums = (v["a"].astype(np.int64) * v["b"]).reshape(-1, N).sum(axis=0) % Q
    return {"out": sums * pow(R, -1, Q) % Q}


def small_oracle(v: Values) -> Values:
    return {"out": mldsa.centred(mldsa.intt(mldsa.ntt(v["s"]) * mldsa.ntt(v["c"])))}


def halfwords(name: str, use: Any, **more: Any) -> Array:
    return Array(name, "int16", lambda _: N, use, secret=True, align=16, **more)


def random_challenge(_: Size, rng: np.random.Generator) -> Any:
    return mldsa.challenge(MIDDLE, rng.bytes(32)).astype(np.int16)


ARITHMETIC = [
    transform("mldsa_ntt", WIDEST, TRANSFORMED, mldsa.ntt),
    transform("mldsa_intt", SUMMED, INVERTED, lambda a: mldsa.intt(a) * (R % Q) % Q),
    kernel(
        "mldsa_dot",
        [poly("out", "out", bounds=within(SUMMED)), operand("a"), operand("b"), Scalar("terms")],
        sizes=[{"terms": terms} for terms in (1, 4, 5, 6, 7, 8)],
        timed={"terms": MIDDLE.columns},
        oracle=dot_oracle,
        modulus=lambda _: Q,
    ),
    kernel(
        "entry_small",
        [
            halfwords("out", "out"),
            halfwords("s", "in", bounds=within(MIDDLE.eta)),
            halfwords("c", "in", draw=random_challenge),
        ],
        sizes=[{}],
        timed={},
        oracle=small_oracle,
        conditions="With the transforms of both factors.",
    ),
]


def sampled(values: Any, room: int) -> Values:
    return {"out": np.pad(values, (0, room - len(values))), "return": len(values)}


def each_rejected(_: Size, rng: np.random.Generator) -> Examples:
    """Random bytes seldom hold a field that is rejected, so each place gets one in turn."""
    yield "random bytes", {"block": octets(rng.bytes(UNIFORM_BYTES))}
    for place in range(UNIFORM_FIELDS):
        fields = Q - 1 - np.arange(UNIFORM_FIELDS) + 2**23 * (place % 2)
        fields[place] = Q
        yield f"q as field {place}", {"block": octets(packing.pack(fields, 24))}


def field_range(size: Size) -> tuple[int, int]:
    largest, top = 2 ** size["width"] - 1, size["top"]
    return (top - largest, top) if top else (0, largest)


def mirrored(values: Any, top: int) -> Any:
    return top - values if top else values


def packed(name: str, use: Any) -> Array:
    return Array(name, "uint8", lambda size: N // 8 * size["width"], use, secret=True)


WITH_ZEROS = "With zeros written over the values beyond those that it keeps."
BYTES = [
    kernel(
        "entry_uniform",
        [
            Array("out", "int32", lambda size: size["wanted"], "out"),
            Scalar("wanted"),
            Array("block", "uint8", lambda _: UNIFORM_BYTES),
        ],
        sizes=[{"wanted": wanted} for wanted in (N, 56, 33, 32, 1)],
        timed={"wanted": 56},
        oracle=lambda v: sampled(mldsa.uniform(v["block"].tobytes())[: v["wanted"]], v["wanted"]),
        examples=each_rejected,
        returns=True,
        conditions=WITH_ZEROS,
    ),
    kernel(
        "entry_bounded",
        [
            Array("out", "int16", lambda _: BOUNDED_FIELDS, "out", secret=True),
            Array("block", "uint8", lambda _: BOUNDED_BYTES, secret=True),
            Scalar("eta"),
        ],
        sizes=[{"eta": 2}, {"eta": 4}],
        timed={"eta": MIDDLE.eta},
        oracle=lambda v: sampled(mldsa.bounded(v["block"].tobytes(), v["eta"]), BOUNDED_FIELDS),
        returns=True,
        conditions=WITH_ZEROS,
    ),
    kernel(
        "mldsa_pack",
        [
            packed("out", "out"),
            poly("a", "in", bounds_for=field_range),
            Scalar("width"),
            Scalar("top"),
        ],
        sizes=FORMS,
        timed=FORMS[-1],
        oracle=lambda v: {"out": octets(packing.pack(mirrored(v["a"], v["top"]), v["width"]))},
    ),
    kernel(
        "mldsa_unpack",
        [poly("out", "out"), packed("bytes", "in"), Scalar("width"), Scalar("top")],
        sizes=FORMS,
        timed=FORMS[-1],
        oracle=lambda v: {
            "out": mirrored(packing.unpack(v["bytes"].tobytes(), v["width"]), v["top"])
        },
    ),
]

KERNELS = [*ARITHMETIC, *BYTES, *keccak.operations()]
USES = [*(operation.name for operation in KERNELS), "keygen"]
MEMBER = signature.Member(
    "", None, MIDDLE.lengths, (32,), (32,), averaged_records=AVERAGED_RECORDS, bare=True
)
FAMILY = signature.Family(
    [
        replace(MEMBER, title=p.name.upper(), parameters=p, lengths=p.lengths, quick=p is MIDDLE)
        for p in SETS
    ],
    *(mldsa.keygen, mldsa.sign, mldsa.verify),
    uses=USES,
    warm=True,
    conditions="Hedged, with an empty context and the wiping, without drawing the random bytes.",
    untraceable={
        "keygen": "It samples the matrix and the secrets by rejection.",
        "sign": "It rejects attempts, and samples the challenge by rejection.",
    },
    answer=fips204.answer,
)
OPERATIONS = [*KERNELS, *FAMILY.operations(), *fips204.operations(USES)]
SCHEMES = FAMILY.schemes()
