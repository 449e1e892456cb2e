"""Scabbard's operations: their C interfaces, ranges and oracles, and what to check and time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from armlattice import kem
from armlattice.operation import Array, Operation, Part, Scalar, Size, Values, Workload
from oracle import keccak, packing, scabbard
from oracle.scabbard import SETS

NAMES = [p.name.lower() for p in SETS]
MEASURED = 3  # the first sets, which the slides' tables have
REPEATS = 10
LOOPED = f"{REPEATS} calls in a row."
WIDTHS = (1, 2, 3, 4, 5, 7, 9, 10, 11, 13, 15)
PLACES = 8
PARTS = ["evaluate", "toom3", "toom4", "accumulate", "product"]

# The weights of a polynomial's blocks at each point.
HIGH_SUM_LOW = np.array([[0, 1], [1, 1], [1, 0]])
GRID = np.kron(HIGH_SUM_LOW, HIGH_SUM_LOW)
TOOM3 = np.array([[1, 0, 0], [1, 1, 1], [1, -1, 1], [1, -2, 4], [0, 0, 1]])
TOOM4 = np.array(
    [[1, 0, 0, 0], [1] * 4, [1, -1] * 2, [8, 4, 2, 1], [8, -4, 2, -1], [1, 2, 4, 8], [0, 0, 0, 1]]
)


def words(name: str, shape: Callable[[Size], Any], use: Any = "in") -> Array:
    return Array(name, "uint16", shape, use, secret=True, align=16)


def kernel(
    name: str, symbol: str, *arguments: Any, timed: dict[str, Size], **more: Any
) -> Operation:
    """It is timed warm, as the slides' means were."""
    sizes = list(timed.values())
    usual: Any = {"sizes": lambda full: sizes * (20 if full else 1), "edge_sizes": sizes[:1]}
    more = usual | more
    workloads = [
        Workload(label, size, warm=True, quick=label not in NAMES[MEASURED:])
        for label, size in timed.items()
    ]
    return Operation(name, symbol, arguments, workloads=workloads, **more)


def evaluation(name: str, weights: Any, block: int, readings: dict[str, int]) -> Operation:
    points, blocks = weights.shape
    return kernel(
        name,
        f"entry_{name}",
        words("out", lambda size: (size["operands"], points, block), "out"),
        words("a", lambda size: (size["operands"], blocks, block)),
        *(Scalar("operands"), Scalar("repeats")),
        timed={label: {"operands": k, "repeats": REPEATS} for label, k in readings.items()},
        oracle=lambda v: {"out": weights @ v["a"] % 2**16},
        conditions=LOOPED,
    )


def full_product(a: Any, b: Any) -> Any:
    return np.append(np.convolve(a.astype(np.int64), b.astype(np.int64)), 0)


def accumulate_oracle(v: Values) -> Values:
    w = v["w"].astype(np.int64)
    for a, e in zip(v["a"], v["e"], strict=True):
        w += [full_product(*pair) for pair in zip(GRID @ a, e, strict=True)]
    if v["join"]:
        w31 = w * (np.arange(32) < 31)
        total = np.zeros(128, np.int64)
        factors = np.array([[0, -1, 1], [0, 1, 0], [1, -1, 0]])  # of 1, t and t^2 for each index
        for u, k, i, j in np.ndindex(3, 3, 3, 3):
            total[32 * i + 16 * j :][:32] += factors[u, i] * factors[k, j] * w31[3 * u + k]
        w[:4] = total.reshape(4, 32)
    return {"w": w % 2**16}


def matvec_oracle(v: Values) -> Values:
    return {"out": scabbard.multiply(replace(SETS[v["set"]], rank=v["terms"]), v["a"], v["s"])}


def largest_sums(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    """The range of s depends on the set, and an NTT must hold the largest sum of all."""
    p, terms = SETS[size["set"]], size["terms"]
    yield "a sampled secret", {"s": rng.integers(-p.eta, p.eta + 1, terms * p.n, np.int16)}
    for top in (2 ** (p.q_bits - 1), 2 ** (p.q_bits - 1) - 1):
        a = np.full(size["rows"] * terms * p.n, top, np.uint16)
        yield f"{top} throughout", {"a": a, "s": np.full(terms * p.n, -(2**p.eta), np.int16)}


def products(name: str, shapes: dict[str, Size], uses: list[str], conditions: str) -> Operation:
    return kernel(
        name,
        "entry_matvec",
        words("out", lambda size: size["rows"] * SETS[size["set"]].n, "out"),
        words("a", lambda size: size["rows"] * size["terms"] * SETS[size["set"]].n),
        replace(
            words("s", lambda size: size["terms"] * SETS[size["set"]].n),
            dtype="int16",
            bounds=(-2, 1),
        ),
        *(Scalar("set"), Scalar("rows"), Scalar("terms")),
        timed=shapes,
        edge_sizes=list(shapes.values())[:MEASURED],
        oracle=matvec_oracle,
        examples=largest_sums,
        uses=uses,
        conditions=conditions,
    )


def every_field(size: Size, *_: object) -> Iterator[tuple[str, Values]]:
    """Each value, in each of the eight places after which the fields' offsets repeat."""
    count, width = size["count"], size["width"]
    values = np.repeat(np.arange(max(2**width, count)) % 2**width, PLACES)
    for start in range(0, len(values), count):
        chosen = np.resize(values[start : start + count], count)
        data = kem.octets(packing.pack(chosen, width))
        yield f"the fields from {chosen[0]} on", {"fields": chosen, "bytes": data}


def fields(name: str, out: Array, given: Array, oracle: Any, **timed: Size) -> Operation:
    every = [{"count": count, "width": width} for width in WIDTHS for count in (128, 768)]
    arguments = (replace(out, use="out"), given, Scalar("count"), Scalar("width"))
    return kernel(
        name,
        f"scabbard_{name}",
        *arguments,
        timed=timed,
        sizes=lambda _: every,
        edge_sizes=every[::2],
        leak_sizes=every[::2],
        alterations=every_field,
        oracle=oracle,
    )


PACKED = Array("bytes", "uint8", lambda size: size["count"] * size["width"] // 8, secret=True)
FIELDS = words("fields", lambda size: size["count"])
KERNELS = [
    products(
        "matvec",
        {NAMES[k]: {"set": k, "rows": p.rank, "terms": p.rank} for k, p in enumerate(SETS)},
        PARTS,
        "With the secret's preparation.",
    ),
    products(
        "ring",
        {NAMES[k]: {"set": k, "rows": 1, "terms": 1} for k in range(MEASURED)},
        ["matvec", *PARTS],
        "One product of two polynomials, with the secret's preparation.",
    ),
    evaluation("evaluate", GRID, 16, {"espada": 12, "espada-one-polynomial": 1}),
    evaluation("toom3", TOOM3, 256, {"florete": 2, "florete-one-operand": 1}),
    evaluation("toom4", TOOM4, 64, {"sable": 2, "sable-one-operand": 1}),
    kernel(
        "accumulate",
        "entry_accumulate",
        words("w", lambda _: (9, 32), "inout"),
        words("a", lambda size: (size["terms"], 4, 16)),
        words("e", lambda size: (size["terms"], 9, 16)),
        *(Scalar("terms"), Scalar("join")),
        timed={
            "espada": {"terms": 12, "join": 0},
            "espada-interpolated": {"terms": 12, "join": 1},
            "espada-one-product": {"terms": 1, "join": 0},
        },
        oracle=accumulate_oracle,
        uses=["evaluate"],
    ),
    kernel(
        "product",
        "entry_product",
        *(words("out", lambda _: 128, "out"), words("a", lambda _: 64), words("b", lambda _: 64)),
        Scalar("repeats"),
        timed={"sable": {"repeats": REPEATS}},
        oracle=lambda v: {"out": full_product(v["a"], v["b"]) % 2**16},
        uses=["evaluate"],
        conditions=LOOPED,
    ),
    fields(
        "unpack",
        *(FIELDS, PACKED),
        lambda v: {"fields": packing.unpack(v["bytes"].tobytes(), v["width"])},
        sable={"count": 2304, "width": 11},
    ),
    fields(
        "pack",
        *(PACKED, FIELDS),
        lambda v: {"bytes": kem.octets(packing.pack(v["fields"], v["width"]))},
        sable={"count": 768, "width": 9},
    ),
    kernel(
        "sample",
        "entry_sample",
        replace(words("s", lambda size: SETS[size["set"]].total, "out"), dtype="int16"),
        Array(
            "random", "uint8", lambda s: SETS[s["set"]].total * SETS[s["set"]].eta // 4, secret=True
        ),
        Scalar("set"),
        timed={name: {"set": k} for k, name in enumerate(NAMES)},
        edge_sizes=[{"set": k} for k in (1, 2, 3)],
        oracle=lambda v: {"s": scabbard.sample(SETS[v["set"]], v["random"].tobytes())},
    ),
    kernel(
        "permute",
        "keccak_permute",
        Array("lanes", "uint64", lambda _: 25, "inout", secret=True),
        timed={"keccak-f1600": {}},
        oracle=lambda v: {"lanes": np.array(keccak.permute(v["lanes"]), np.uint64)},
    ),
]


def member(p: scabbard.Parameters) -> kem.Member:
    fields = (p.total, p.p_bits), (p.n, p.t_bits)
    quick = p in SETS[:MEASURED]
    return kem.Member(p.name, p, p.lengths, (32, 32, 32), (32,), quick=quick, ct_fields=fields)


FAMILY = kem.Family(
    list(map(member, SETS)),
    *(scabbard.keygen, scabbard.encaps, scabbard.decaps),
    uses=[operation.name for operation in KERNELS if operation.name != "ring"],
    warm=True,
    conditions="Without drawing the random bytes.",
)
STEPS = FAMILY.operations()


def exchange_oracle(v: Values) -> Values:
    p, coins = SETS[v["set"]], v["coins"].tobytes()
    return {
        "ss": kem.octets(2 * scabbard.encaps(p, scabbard.keygen(p, coins[:96])[0], coins[96:])[1])
    }


EXCHANGE = Operation(
    "exchange",
    "entry_exchange",
    [
        Array("ss", "uint8", lambda _: 64, "out"),
        Array("coins", "uint8", lambda _: 128),
        Scalar("set"),
    ],
    exchange_oracle,
    sizes=lambda full: [{"set": k} for k in range(len(SETS) * full)],
    workloads=[
        Workload(name, {"set": k}, warm=True, thin=[Part(o.name, o.workloads[k]) for o in STEPS])
        for k, name in enumerate(NAMES[:MEASURED])
    ],
    uses=FAMILY.uses,
    conditions="Key generation, encapsulation and decapsulation in a row.",
)

OPERATIONS = [*KERNELS, *STEPS, EXCHANGE]
SCHEMES = FAMILY.schemes()
