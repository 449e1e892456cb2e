"""Ring-LWE's operations: their C interfaces, ranges and oracles, and what to check and time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from armlattice.operation import Array, Call, Operation, Scalar, Scheme, Size, Values, Workload
from oracle import gaussian, lea, ringlwe
from oracle.ringlwe import N, Q

NAME = "ringlwe-256"
LEAKS = "The Knuth-Yao walk's length and its table look-ups depend on the noise."
Examples = Iterator[tuple[str, Values]]


def poly(name: str, use: Any = "in", **more: Any) -> Array:
    return Array(name, "uint16", lambda _: N, use, (0, Q - 1), secret=True, align=16, **more)


def packed(name: str, shape: int | tuple[int, int], **more: Any) -> Array:
    """Polynomials as a key or a ciphertext, which is a byte string."""
    return Array(name, "uint16", lambda _: shape, bounds=(0, Q - 1), align=1, **more)


SEED = Array("seed", "uint8", lambda _: 16, secret=True)
POSITION = Array("position", "uint32", lambda _: 1, "inout", (0, 2**30), (0, 2**31))
MESSAGE = Array("msg", "uint8", lambda _: 32, secret=True)
PK, CT, SK = packed("pk", (2, N)), packed("ct", (2, N)), packed("sk", N, secret=True)


def operation(
    name: str, symbol: str, *arguments: Any, size: Size, quick: bool = True, **more: Any
) -> Operation:
    """One of a single size. It is timed warm, as the paper's mean of 1,000 runs was."""
    more.setdefault("sizes", lambda full: [size] * (200 if full else 8))
    workloads = [Workload(NAME, size, warm=True, quick=quick)]
    return Operation(name, symbol, arguments, edge_sizes=[size], workloads=workloads, **more)


def bits_of(values: Values) -> lea.Bits:
    return lea.Bits(values["seed"].tobytes(), int(values["position"][0]))


def from_start(*_: object) -> Examples:
    """A fresh seed is what is timed. Elsewhere in the stream, a chunk is partly wasted."""
    yield "a fresh seed", {"position": np.zeros(1, np.uint32)}


def round_keys(values: Values) -> Values:
    return {"keys": lea.expand(values["seed"].tobytes())}


def lea_oracle(v: Values) -> Values:
    blocks = lea.counters(8 * v["first"], 8 * v["chunks"])
    return {"out": np.frombuffer(lea.encrypt_with(v["keys"], blocks), np.uint8)}


def sample_oracle(values: Values) -> Values:
    bits = bits_of(values)
    return {"out": ringlwe.noise(bits), "position": bits.position}


def walk_oracle(values: Values) -> Values:
    return {"out": ringlwe.noise(lea.Bits(values["seed"].tobytes(), 0, values["bits"].tobytes()))}


def long_walks(_: Size, rng: np.random.Generator) -> Examples:
    """A run of ones keeps the walk going, and 109 of them use up the columns."""
    for ones in (*range(9, 112, 6), 108, 109):
        bits = rng.integers(0, 2, 1024, np.uint8)
        bits[:ones] = 1
        yield f"a walk through {ones} ones", {"bits": np.packbits(bits, bitorder="little")}


def near_thresholds(_: Size, rng: np.random.Generator) -> Examples:
    """Random words never reach the tail, and never share a half with a threshold."""
    steps = (-(2**32), -1, 0, 1, 2**32)
    words = [min(t + step, 2**64 - 1) for t in gaussian.thresholds() for step in steps]
    random = b"".join(word.to_bytes(8, "little") for word in words)
    random += rng.bytes(ringlwe.SCAN_BYTES - len(random))
    yield "words around each threshold", {"random": np.frombuffer(random, np.uint8)}


def keygen_oracle(values: Values) -> Values:
    bits = bits_of(values)
    pk, sk = ringlwe.keygen(bits, bool(values["sampler"]))
    return {"pk": pk, "sk": sk, "position": bits.position}


def encrypt_oracle(v: Values) -> Values:
    bits, refused = bits_of(v), int(v["pk"].max() >= Q)
    ct = (
        0 * v["pk"] if refused else ringlwe.encrypt(v["pk"], v["msg"].tobytes(), bits, v["sampler"])
    )
    return {"ct": ct, "position": bits.position, "return": refused}


def decrypt_oracle(v: Values) -> Values:
    refused = int(max(v["sk"].max(), v["ct"].max()) >= Q)
    message = bytes(32) if refused else ringlwe.decrypt(v["sk"], v["ct"])
    return {"msg": np.frombuffer(message, np.uint8), "return": refused}


def ciphertexts(_: Size, rng: np.random.Generator) -> Examples:
    bits = lea.Bits(rng.bytes(16))
    pk, sk = ringlwe.keygen(bits)
    yield "a valid ciphertext", {"sk": sk, "ct": ringlwe.encrypt(pk, rng.bytes(32), bits)}
    edges = np.resize([0, 1920, 1921, 5760, 5761, Q - 1], N)
    yield "the decoder's edges", {"sk": sk, "ct": np.stack([0 * sk, ringlwe.ntt(edges)])}


def every_residue(_: Size, *__: object) -> Examples:
    """With a secret of zero, the decoder is given just what the ciphertext's second half says."""
    zero = np.zeros(N, np.int64)
    for start in range(0, Q, N):
        ct = np.stack([zero, ringlwe.ntt(np.arange(start, start + N) % Q)])
        yield f"the residues from {start} on", {"sk": zero, "ct": ct}


def spoiled(arrays: list[Array], _: Size, rng: np.random.Generator) -> Examples:
    for array in arrays:
        for place, value in ((0, Q), (N - 1, 2**15), (-1, 2**16 - 1), (-N, 2**15 + Q - 1)):
            coefficients = rng.integers(0, Q, array.shape({}))
            coefficients.flat[place] = value
            yield f"{value} in {array.name}", {array.name: coefficients}


def failures_oracle(values: Values) -> Values:
    bits, flips = lea.Bits(values["seed"].tobytes()), []
    for _ in range(values["trials"]):
        sent = bits.take(N).to_bytes(32, "little")
        pk, sk = ringlwe.keygen(bits)
        received = ringlwe.decrypt(sk, ringlwe.encrypt(pk, sent, bits))
        flips.append((int.from_bytes(sent) ^ int.from_bytes(received)).bit_count())
    return {"wrong": np.array([np.count_nonzero(flips), sum(flips)])}


def scheme_steps(sampler: int) -> list[Operation]:
    suffix, kernel = ("-ct", "scan") if sampler else ("", "sample")
    common: dict[str, Any] = {
        "size": {"sampler": sampler},
        "sizes": lambda full: [{"sampler": sampler}] * (20 if full else 1),
        "examples": from_start,
        "uses": ["ntt", "pointwise", "lea", kernel],
        "variable_time": "" if sampler else LEAKS,
    }
    stream = (SEED, POSITION, Scalar("sampler"))
    keys, ct = (replace(PK, use="out"), replace(SK, use="out")), replace(CT, use="out")
    return [
        operation(
            f"keygen{suffix}",
            "entry_keygen",
            *(*keys, *stream),
            oracle=keygen_oracle,
            quick=not sampler,
            **common,
        ),
        operation(
            f"encrypt{suffix}",
            "entry_encrypt",
            *(ct, MESSAGE, PK, *stream),
            oracle=encrypt_oracle,
            returns=True,
            **common,
        ),
    ]


OUT = poly("out", "out", may_alias="in")
KEYS = Array("keys", "uint32", lambda _: (24, 4), secret=True)
KERNELS = [
    operation(
        "ntt", "rlwe_ntt", OUT, poly("in"), size={}, oracle=lambda v: {"out": ringlwe.ntt(v["in"])}
    ),
    operation(
        "intt",
        "rlwe_intt",
        *(OUT, poly("in")),
        size={},
        oracle=lambda v: {"out": ringlwe.intt(v["in"])},
        quick=False,
    ),
    operation(
        "pointwise",
        "rlwe_pointwise",
        *(replace(OUT, may_alias="c"), poly("a"), poly("b"), poly("c")),
        size={},
        oracle=lambda v: {"out": ringlwe.pointwise(v["a"], v["b"], v["c"])},
        quick=False,
    ),
    operation(
        "lea",
        "lea_stream",
        Array("out", "uint8", lambda size: 128 * size["chunks"], "out"),
        *(KEYS, Scalar("first"), Scalar("chunks")),
        size={"first": 0, "chunks": 8},
        sizes=lambda _: [{"first": f, "chunks": c} for f in (31, 2**29 - 3) for c in (1, 2, 3)],
        oracle=lea_oracle,
        conditions="1,024 bytes, without the key schedule.",
    ),
    operation(
        "sample",
        "entry_sample",
        *(poly("out", "out"), SEED, POSITION),
        size={},
        oracle=sample_oracle,
        examples=from_start,
        uses=["lea"],
        variable_time=LEAKS,
        conditions="One polynomial, with its random bits.",
    ),
    operation(
        "scan",
        "rlwe_scan",
        poly("out", "out"),
        Array("random", "uint8", lambda _: ringlwe.SCAN_BYTES, secret=True, align=16),
        size={},
        oracle=lambda v: {"out": np.array(gaussian.scan(v["random"].tobytes())) % Q},
        examples=near_thresholds,
        quick=False,
        conditions="One polynomial, without its random bits.",
    ),
]

DECRYPT = operation(
    "decrypt",
    "rlwe_decrypt",
    *(replace(MESSAGE, use="out"), CT, SK),
    size={},
    sizes=lambda full: [{}] * (20 if full else 1),
    oracle=decrypt_oracle,
    examples=ciphertexts,
    alterations=every_residue,
    uses=["intt", "pointwise"],
    returns=True,
)
VARIABLE, CONSTANT = scheme_steps(0), scheme_steps(1)


def unmeasured(name: str, like: Operation, **changes: Any) -> Operation:
    """Cases of their own for an operation. They need not share a trace, and are not timed."""
    plain: dict[str, Any] = {"edge_sizes": (), "workloads": (), "variable_time": ""}
    plain["alterations"] = Operation.alterations
    return replace(like, name=name, **plain | changes)


OPERATIONS = [
    *KERNELS,
    *VARIABLE,
    DECRYPT,
    *CONSTANT,
    unmeasured("bad-key", VARIABLE[1], examples=partial(spoiled, [PK])),
    unmeasured("bad-ciphertext", DECRYPT, examples=partial(spoiled, [CT, SK])),
    Operation(
        "lea-expand", "lea_expand", [replace(KEYS, use="out"), SEED], round_keys, lambda _: [{}]
    ),
    Operation(
        "walk",
        "entry_walk",
        [poly("out", "out"), Array("bits", "uint8", lambda _: 128), replace(SEED, secret=False)],
        walk_oracle,
        sizes=lambda _: (),
        edge_sizes=[{}],
        examples=long_walks,
        uses=["sample"],
        variable_time=LEAKS,
    ),
    Operation(
        "failures",
        "entry_failures",
        [Array("wrong", "uint32", lambda _: 2, "out"), SEED, Scalar("trials")],
        failures_oracle,
        sizes=lambda _: [{"trials": 2}],
    ),
]


def generate(sampler: int, call: Call, record: Mapping[str, bytes], _: int) -> dict[str, bytes]:
    """The first 16 bytes of the seed key one stream, which serves key generation and encryption."""
    values: Values = {"sampler": sampler, "position": [0]}
    values["seed"] = np.frombuffer(record["seed"], np.uint8, 16)
    values["msg"] = np.frombuffer(record["msg"], np.uint8)
    for name in ("keygen", "encrypt"):
        values |= call(name, values)
    return {"pk": values["pk"].tobytes(), "sk": values["sk"].tobytes(), "c": values["ct"].tobytes()}


def open_record(call: Call, record: Mapping[str, bytes]) -> dict[str, bytes]:
    sk, ct = (np.frombuffer(record[name], "<u2") for name in ("sk", "c"))
    opened = call("decrypt", {"sk": sk, "ct": ct})
    return {"msg": b"" if opened["return"] else opened["msg"].tobytes()}


SCHEMES = [
    Scheme(
        NAME + "-ct" * sampler,
        {"msg": 32, "pk": 4 * N, "sk": 2 * N, "c": 4 * N},
        partial(generate, sampler),
        open_record,
        message_draw=32,
        may_fail=True,
    )
    for sampler in (0, 1)
]
