"""The operations of the Cortex-M4 chapter: C interfaces, ranges, oracles, and what to time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from armlattice import kem
from armlattice.operation import Array, Operation, Scalar, Size, Values, Workload
from armlattice.standards import fips203
from oracle import keccak, mlwe, packing
from oracle.mlwe import RINGS, SETS, R, Ring

KYBER = RINGS[0]
EVERY_RING = [{"ring": k, "first": 0, "count": r.n // r.degree} for k, r in enumerate(RINGS)]
MEMBERS = [
    *SETS,
    *(replace(p, name=f"{p.name}-seed", form="seed") for p in SETS[:8]),
    *(
        replace(p, name=f"{p.name}-{form}", form=form)
        for p in (SETS[0], SETS[3], SETS[5])
        for form in ("plain", "coins")
    ),
]
NAMES = [p.name for p in MEMBERS]


# The ranges, as sizes. What one kernel may give, the next must take.
def wide(r: Ring) -> int:
    """Into the forward transform, and with room for noise, out of the inverse."""
    return r.q * (2 if r.q == 3457 else 1)


def transformed(r: Ring) -> int:
    return 46 * r.q // 10 if r is KYBER else r.q


def unpacked(r: Ring) -> int:
    return (1 << r.width) - 1


def operand(r: Ring) -> int:
    return max(transformed(r), unpacked(r))


def product(r: Ring) -> int:
    """Without lazy reduction, each of a block's terms is reduced alone and can pass q/2."""
    each = r.q // 2 + 1 + unpacked(r) * operand(r) // R
    wrapped = r.q // 2 + 1 + (r.degree - 1) * each * r.q // (2 * R)
    return each + wrapped if r is KYBER else r.degree * each + wrapped * (r.degree > 1)


def addend(r: Ring) -> int:
    """What a sum may hold before one more product. Kyber's holds a transform and three products."""
    return transformed(r) + 3 * product(r) * (r is KYBER)


assert all(addend(r) + product(r) < 2**15 for r in RINGS)


def ring_of(size: Size) -> Ring:
    return RINGS[size["ring"]]


def sized(bound: Callable[[Ring], int]) -> Callable[[Size], tuple[int, int]]:
    return lambda size: (-bound(ring_of(size)), bound(ring_of(size)))


def poly(name: str, use: Any, given: Any = None, gives: Any = None, **more: Any) -> Array:
    bounds: Any = {
        "bounds_for": given and sized(given),
        "result_bounds_for": gives and sized(gives),
    }
    return Array(name, "int16", lambda s: ring_of(s).n, use, secret=True, align=4, **bounds | more)


def kernel(name: str, symbol: str, *arguments: Any, **more: Any) -> Operation:
    usual: Any = {
        "sizes": lambda full: EVERY_RING * (20 if full else 1),
        "edge_sizes": EVERY_RING,
        "workloads": [Workload(r.name, size) for r, size in zip(RINGS, EVERY_RING, strict=True)],
        "modulus": lambda size: ring_of(size).q,
    }
    return Operation(name, symbol, arguments, **usual | more)


def sign_patterns(array: Array) -> Any:
    """Sums peak where the signs follow the layers, which all-equal and alternating inputs miss."""

    def examples(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
        n, (low, high) = ring_of(size).n, array.span(size)
        yield "random inputs", {array.name: rng.integers(low, high + 1, n, np.int16)}
        for mask in rng.integers(0, n, 2):
            odd = np.array([(i & int(mask)).bit_count() % 2 for i in range(n)])
            yield f"extremes with the signs of mask {mask}", {array.name: np.where(odd, low, high)}

    return examples


def transform(name: str, given: Any, gives: Any, oracle: Any) -> Operation:
    a = poly("a", "inout", given, gives)
    return kernel(
        name,
        "mlwe_" + name.replace("-", "_"),
        *(a, Scalar("ring")),
        oracle=lambda v: {"a": oracle(ring_of(v), v["a"])},
        examples=sign_patterns(a),
    )


def blocks(name: str, out: Array, adds: bool) -> Operation:
    def oracle(v: Values) -> Values:
        r, start = ring_of(v), v["first"] * ring_of(v).degree
        margins = (start, r.n - start - len(v["a"]))
        a, touched = (mlwe.from_blocks(r, np.pad(x, margins)) for x in (v["a"], 1 + 0 * v["a"]))
        made = mlwe.multiply(r, a, v["b"]) * pow(R, -1, r.q)
        return {"out": np.where(touched, made + v["out"] * adds, v["out"])}

    parts = [{"ring": k, "first": 36, "count": 12} for k in range(len(RINGS))]
    return kernel(
        name,
        "mlwe_" + name.replace("-", "_"),
        out,
        replace(poly("a", "in", unpacked), shape=lambda s: s["count"] * ring_of(s).degree),
        *(poly("b", "in", operand), Scalar("ring"), Scalar("first"), Scalar("count")),
        sizes=lambda full: (EVERY_RING + parts) * (10 if full else 1),
        oracle=oracle,
    )


def near_multiples(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    r = ring_of(size)
    multiples = np.arange(-(2**15 // r.q), 2**15 // r.q + 1) * r.q
    yield (
        "multiples of q, and their neighbours",
        {"a": np.resize(np.add.outer([0, 1, -1], multiples), r.n)},
    )


def emit_oracle(v: Values) -> Values:
    r, width = ring_of(v), v["width"]
    fields = mlwe.compress(r.q, v["a"], width) if width < r.width else v["a"].astype(int) % r.q
    return {"out": kem.octets(packing.pack(fields, width))}


def every_residue(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    """The noise's margin would hide a wrong rounding from every check of the whole scheme."""
    r = ring_of(size)
    yield from near_multiples(size, rng)
    for start in range(0, r.q, r.n):
        yield f"the residues from {start} on", {"a": np.arange(start, start + r.n) % r.q}


def every_field(size: Size, _: object) -> Iterator[tuple[str, Values]]:
    """Each value, in each of the eight places after which the fields' offsets repeat."""
    n, width = ring_of(size).n, size["width"]
    fields = np.repeat(np.arange(max(2**width, n)) % 2**width, PLACES)
    for start in range(0, len(fields), n):
        data = packing.pack(np.resize(fields[start : start + n], n), width)
        yield f"the fields from {fields[start]} on", {"bytes": kem.octets(data)}


def expand_oracle(v: Values) -> Values:
    r, data, width = ring_of(v), v["bytes"].tobytes(), v["width"]
    return {
        "out": mlwe.decompress(r.q, data, width) if width < r.width else packing.unpack(data, width)
    }


def whole_product(v: Values) -> Values:
    full = np.append(np.convolve(v["a"].astype(np.int64), v["b"].astype(np.int64)), 0)
    return {"a": mlwe.ntt(KYBER, v["a"]), "b": full[:256] - full[256:]}


PLACES = 8
# Every width that some ciphertext, key or message has, for the first ring of each modulus.
WIDTHS = [
    {"ring": ring, "width": width}
    for ring, widths in ((0, (1, 3, 4, 5, 10, 11, 12)), (1, (3, 14)), (4, (4, 12)))
    for width in widths
]
ARITHMETIC = [
    transform("ntt", wide, transformed, mlwe.ntt),
    transform("ntt-noise", lambda r: {1: 8, 2: 3}.get(r.degree, 2), transformed, mlwe.ntt),
    transform("intt", lambda r: r.q, lambda r: wide(r) - 8, lambda r, a: mlwe.intt(r, a) * R),
    blocks("multiply", poly("out", "inout", lambda _: 1, product), False),
    blocks("multiply-add", poly("out", "inout", addend, lambda r: addend(r) + product(r)), True),
    kernel(
        "reduce",
        "mlwe_reduce",
        poly("a", "inout", result_bounds_for=lambda size: (0, ring_of(size).q - 1)),
        Scalar("ring"),
        oracle=lambda v: {"a": v["a"]},
        examples=near_multiples,
    ),
    Operation(
        "permute",
        "keccak_permute",
        [Array("lanes", "uint64", lambda _: 25, "inout", secret=True)],
        lambda v: {"lanes": np.array(keccak.permute(v["lanes"]), np.uint64)},
        sizes=lambda full: [{}] * (20 if full else 2),
        edge_sizes=[{}],
        workloads=[Workload("keccak-f1600", {})],
        conditions="With its lanes' conversions; permutation-cycles leaves those out.",
    ),
]
CALLERS = [
    kernel(
        "product",
        "entry_product",
        *(poly(name, "inout", lambda r: r.q) for name in "ab"),
        sizes=lambda _: EVERY_RING[:1],
        edge_sizes=[],
        workloads=[Workload(KYBER.name, EVERY_RING[0])],
        oracle=whole_product,
        uses=["ntt", "intt", "multiply", "reduce"],
    ),
    kernel(
        "emit",
        "entry_emit",
        Array("out", "uint8", lambda s: ring_of(s).n * s["width"] // 8, "out"),
        *(poly("a", "in"), Scalar("ring"), Scalar("width")),
        sizes=lambda _: WIDTHS,
        examples=every_residue,
        uses=["reduce", "keygen"],
        edge_sizes=[],
        workloads=[],
        modulus=None,
        oracle=emit_oracle,
    ),
    Operation(
        "expand",
        "entry_expand",
        [
            poly("out", "out"),
            Array("bytes", "uint8", lambda s: ring_of(s).n * s["width"] // 8, secret=True),
            *(Scalar("ring"), Scalar("width")),
        ],
        expand_oracle,
        sizes=lambda _: WIDTHS,
        examples=every_field,
        uses=["keygen"],
        only_with="mlwe_decompress",
    ),
]


FAMILY = kem.Family(
    list(map(fips203.member, MEMBERS)),
    *(mlwe.keygen, mlwe.encaps, mlwe.decaps),
    uses=[*(operation.name for operation in ARITHMETIC), "keygen"],
    conditions="Without drawing the random bytes.",
    untraceable=fips203.UNTRACEABLE,
)
# Between them, these take every path through the C.
TRACED = ("ml-kem-512", "kyber-r2-1024-seed", "newhope-512-plain", "newhope-compact-768")
OTHER_FORMS_SPREAD = 9


def with_edges(step: Operation) -> Operation:
    def alterations(size: Size, rng: np.random.Generator, stride: int) -> Any:
        """Another form of the secret key leaves the comparison as it is, and gets fewer bytes."""
        wider = 1 if size["set"] < len(SETS) else OTHER_FORMS_SPREAD
        return step.alterations(size, rng, stride * wider)

    edges = [{"set": NAMES.index(name)} for name in TRACED]
    if step.name == "decaps":
        return replace(step, edge_sizes=edges, alterations=alterations)
    return replace(step, edge_sizes=edges)


STEPS = list(map(with_edges, FAMILY.operations()))


OPERATIONS = [
    *ARITHMETIC,
    *CALLERS,
    *STEPS,
    *fips203.key_checks(SETS, uses=["permute"]),
    Operation(
        "stored-secret",
        "entry_secret_bytes",
        [Scalar("set")],
        lambda v: {"return": MEMBERS[v["set"]].secret_bytes},
        sizes=lambda _: [{"set": k} for k in range(len(MEMBERS))],
        workloads=[Workload(p.name, {"set": k}) for k, p in enumerate(MEMBERS)],
        uses=["keygen"],
        returns=True,
        reports="secret-bytes",
    ),
]
SCHEMES = FAMILY.schemes()[: len(SETS)]
