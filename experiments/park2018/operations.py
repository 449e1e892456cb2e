"""Lizard's operations: their C interfaces and ranges, their oracles, and what to check and time."""

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from armlattice.kem import flipped, spread
from armlattice.operation import (
    Array,
    Call,
    Operation,
    Part,
    Scalar,
    Scheme,
    Size,
    Slice,
    Values,
    Workload,
)
from oracle import lizard
from oracle.generators import KINDS, ChaCha, Generator

AES, CHACHA = 0, 1
CCA, KEM = list(lizard.CCA.values()), list(lizard.KEM.values())
ROWS = Slice("m", (24, 48))  # whole tiles for every height up to 4, and for 6, 8, 12 and 24
FEW_ROWS = Slice("m", (8, 16))
SHRINK = 16
KEM_SPREAD = 17
LARGER_SET_SPREAD = 13
UNPUBLISHED = (1088, 1300)
SMALL = range(1, 34)
WIDE = {"m": 35, "n": 21, "l": 64}  # large enough for Strassen's method, with rows and k left over


def name_of(p: lizard.Parameters) -> str:
    return f"lizard-{'kem' if p.kem else 'cca'}-n{p.n}"


def size_of(p: lizard.Parameters, **changes: int) -> dict[str, int]:
    return {"set": 2 * p.n + p.kem, "m": p.m, "cursor": 0, "kind": AES} | changes


def set_of(size: Size) -> lizard.Parameters:
    return replace((lizard.KEM if size["set"] % 2 else lizard.CCA)[size["set"] // 2], m=size["m"])


def generator_of(values: Values) -> Generator:
    return KINDS[values["kind"]](values["state"].tobytes())


def arrays(**strings: bytes) -> Values:
    return {name: np.frombuffer(string, np.uint8) for name, string in strings.items()}


def scalars(names: str) -> list[Scalar]:
    return [Scalar(name) for name in names.split()]


def scratch_bytes(m: int, n: int, columns: int) -> int:
    return 2 * (n + 32) * (2 * (columns + 32) + m + 32)


def work_bytes(p: lizard.Parameters) -> int:
    return 2 * p.m * (p.n + 3 * p.bits) + scratch_bytes(p.m, p.n, p.bits) + 256


def shape_of(p: lizard.Parameters, m: int | None = None) -> Size:
    return {"m": m or p.m, "n": p.n, "l": p.width}


def matmul_sizes(full: bool) -> Iterator[Size]:
    if full:
        small = list(itertools.product(SMALL, repeat=3))
    else:  # a Latin square: every pair of dimensions takes every pair of values
        small = [(m, n, (m + n) % 33 + 1) for m, n in itertools.product(SMALL, repeat=2)]
    yield from (dict(zip("mnl", shape, strict=True)) for shape in small)
    yield from (shape_of(p, None if full else 19) for p in CCA + KEM)


def matmul_workload(p: lizard.Parameters) -> Workload:
    workload = Workload(name_of(p), shape_of(p), ROWS, minor=p.n in UNPUBLISHED)
    return replace(workload, thin=[Part("matmul", replace(workload, slice=FEW_ROWS))])


MATMUL = Operation(
    "matmul",
    "lizard_matmul",
    [
        Array("b", "uint16", lambda s: (s["m"], s["l"]), "inout", secret=True),
        Array("a", "uint16", lambda s: (s["m"], s["n"])),
        Array("s", "int8", lambda s: (s["n"], s["l"]), bounds=(-1, 1), secret=True),
        *scalars("m n l"),
        Array(
            "scratch",
            "uint8",
            lambda s: scratch_bytes(*map(s.__getitem__, "mnl")),
            "scratch",
            align=64,
        ),
    ],
    oracle=lambda v: {"b": v["b"] - lizard.product(v["a"], v["s"])},
    sizes=matmul_sizes,
    edge_sizes=[{"m": 16, "n": 32, "l": 32}, {"m": 11, "n": 1301, "l": 19}, WIDE],
    workloads=[matmul_workload(p) for p in CCA],
    modulus=lambda _: 2**16,
)

TRANSPOSE = Operation(
    "transpose",
    "lizard_transpose",
    [
        Array("t", "uint16", lambda s: (s["l"], s["n"]), "out"),
        Array("s", "uint16", lambda s: (s["n"], s["l"]), secret=True),
        *scalars("n l"),
    ],
    oracle=lambda v: {"t": v["s"].T},
    sizes=lambda _: [
        *({"n": n, "l": columns} for n, columns in itertools.product(SMALL, repeat=2)),
        *map(shape_of, CCA),
    ],
    edge_sizes=[{"n": 16, "l": 24}, {"n": 23, "l": 9}],
    workloads=[Workload(name_of(p), shape_of(p), warm=True) for p in CCA],
)

STATE = Array("state", "uint8", lambda _: 48, secret=True)
WORK = Array("work", "uint8", lambda s: work_bytes(set_of(s)), "scratch", align=64)
PK = Array("pk", "uint8", lambda s: set_of(s).pk_bytes)
CT = Array("ct", "uint8", lambda s: set_of(s).ct_bytes)
SK = Array("sk", "int8", lambda s: set_of(s).n * set_of(s).width, bounds=(-1, 1), secret=True)
SHORT = Array("ss", "uint8", lambda s: set_of(s).seed_bytes, "out")


def keygen_oracle(values: Values) -> Values:
    random = generator_of(values)
    pk, sk = lizard.keygen(set_of(values), random, values["cursor"])
    return arrays(pk=pk, sk=sk, state=random.state)


def shrunk(p: lizard.Parameters) -> lizard.Parameters:
    return replace(p, m=p.m // SHRINK, n=p.n // SHRINK, bits=p.bits // SHRINK)


def small_keygen_oracle(values: Values) -> Values:
    pk, sk = lizard.keygen(shrunk(set_of(values)), generator_of(values))
    return arrays(pk=pk, sk=sk)


def keygen_parts(p: lizard.Parameters) -> list[Part]:
    """Every slice of rows draws all of S, which is too long for gem5. But all except the product
    grows with the random bytes, so that part is timed on a set with every dimension shrunk."""
    small = shrunk(p)
    whole, part = (2 * q.m * q.n + q.n * q.bits + 4 * q.m * q.bits for q in (p, small))
    return [
        *(matmul_workload(p).thin or ()),
        Part("keygen-small", Workload(name_of(p), size_of(p), warm=True), whole / part),
        Part("matmul", Workload(name_of(p), shape_of(small), warm=True), -whole / part),
    ]


def keygen_workload(p: lizard.Parameters, kind: int) -> Workload:
    workload = Workload(name_of(p), size_of(p, kind=kind), FEW_ROWS)
    if kind == AES:
        return replace(workload, thin=keygen_parts(p), minor=p.n in UNPUBLISHED)
    # A slice finds A still in L2. Where the rest is cheap, that would hide over 3% of the cost.
    return replace(workload, slice=None if p.bits == 256 else FEW_ROWS, quick=p.n == 816, thin=[])


def keygen(name: str, kind: int, **more: Any) -> Operation:
    return Operation(
        name,
        "entry_keygen",
        [
            replace(PK, use="out"),
            Array("sk", "uint8", lambda s: set_of(s).sk_bytes, "out"),
            replace(STATE, use="inout"),
            WORK,
            *scalars("set m cursor kind"),
        ],
        keygen_oracle,
        sizes=lambda full: [size_of(p, kind=kind, m=9, cursor=2) for p in KEM + CCA * full],
        edge_sizes=[size_of(KEM[1], kind=kind, m=9)],
        workloads=[keygen_workload(p, kind) for p in CCA],
        uses=["matmul"],
        **more,
    )


def ciphertexts(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    p, random = set_of(size), ChaCha.seeded(rng.bytes(48))
    pk, sk = lizard.keygen(p, random)
    if p.kem:
        ct = lizard.encaps(p, pk, random)[0]
    else:
        ct = lizard.encrypt(p, pk, rng.bytes(p.seed_bytes), random)
    keys = arrays(pk=pk, fallback=sk[-p.seed_bytes :])
    keys["sk"] = np.frombuffer(sk, np.int8, p.n * p.width)
    yield "a valid ciphertext", keys | arrays(ct=ct)
    yield "its first byte altered", keys | arrays(ct=bytes([ct[0] ^ 1]) + ct[1:])
    yield "its last byte altered", keys | arrays(ct=ct[:-1] + bytes([ct[-1] ^ 1]))


def altered_ciphertexts(
    size: Size, rng: np.random.Generator, stride: int
) -> Iterator[tuple[str, Values]]:
    _, valid = next(ciphertexts(size, rng))
    p = set_of(size)
    # The KEM's ciphertexts have up to 43 kB, and each call runs 20 million instructions or more.
    stride *= KEM_SPREAD if p.kem else 1
    # Every set compares its ciphertext with the same code, so the larger ones alter fewer bytes.
    # With the smallest set's stride, the `full` profile would need about half an hour for them.
    stride *= 1 if p.n == CCA[0].n else LARGER_SET_SPREAD
    for place in spread(len(valid["ct"]), stride):
        yield f"a ciphertext with byte {place} altered", valid | {"ct": flipped(valid["ct"], place)}


def encaps_oracle(v: Values) -> Values:
    ct, ss = lizard.encaps(set_of(v), v["pk"].tobytes(), generator_of(v))
    return arrays(ct=ct, ss=ss)


def decaps_oracle(v: Values) -> Values:
    sk = v["sk"].tobytes() + v["fallback"].tobytes()
    return arrays(ss=lizard.decaps(set_of(v), sk, v["pk"].tobytes(), v["ct"].tobytes()))


def encrypt_oracle(v: Values) -> Values:
    pk, message = v["pk"].tobytes(), v["msg"].tobytes()
    return arrays(ct=lizard.encrypt(set_of(v), pk, message, generator_of(v)))


def decrypt_oracle(v: Values) -> Values:
    p = set_of(v)
    message = lizard.decrypt(p, *(v[name].tobytes() for name in ("sk", "pk", "ct")))
    return arrays(msg=message or bytes(p.seed_bytes)) | {"return": int(message is None)}


def step(name: str, sets: list[lizard.Parameters], *arguments: Any, **more: Any) -> Operation:
    """An operation of the whole scheme. None is a claim, so only the `full` profile times them."""
    return Operation(
        name,
        f"entry_{name}",
        arguments,
        sizes=lambda full: [size_of(p) for p in sets * full],
        edge_sizes=[size_of(sets[0], kind=CHACHA)],
        # NIST's test generator looks up tables by its key, so every set is traced with ChaCha20.
        leak_sizes=[size_of(sets[0], kind=CHACHA)],
        workloads=[Workload(name_of(p), size_of(p), quick=False) for p in sets],
        **more,
    )


def draw_oracle(values: Values) -> Values:
    random = generator_of(values)
    return arrays(out=random.draw(values["bytes"]), state=random.state)


def lengths_oracle(size: Values) -> Values:
    p = set_of(size)
    return {"lengths": np.array([p.pk_bytes, p.sk_bytes, p.ct_bytes, work_bytes(p)])}


SCHEME_STEPS = [
    keygen(
        "keygen",
        AES,
        conditions="generator: AES-256 CTR_DRBG",
        variable_time="NIST's test generator looks up tables by its key; keygen-chacha is checked.",
    ),
    keygen("keygen-chacha", CHACHA, conditions="generator: ChaCha20"),
    Operation(
        "keygen-small",
        "entry_small_keygen",
        [
            Array("pk", "uint8", lambda s: shrunk(set_of(s)).pk_bytes, "out"),
            Array("sk", "uint8", lambda s: shrunk(set_of(s)).sk_bytes, "out"),
            replace(STATE, secret=False),
            WORK,
            Scalar("set"),
        ],
        small_keygen_oracle,
        sizes=lambda _: [size_of(CCA[1])],
    ),
    step(
        "encaps",
        KEM,
        *(replace(CT, use="out"), SHORT, PK, STATE, WORK, *scalars("set kind")),
        oracle=encaps_oracle,
    ),
    step(
        "decaps",
        KEM,
        *(SHORT, CT, SK, replace(SHORT, name="fallback", use="in", secret=True), PK, WORK),
        Scalar("set"),
        oracle=decaps_oracle,
        examples=ciphertexts,
        alterations=altered_ciphertexts,
        uses=["matmul"],
    ),
    step(
        "encrypt",
        CCA,
        replace(CT, use="out"),
        replace(SHORT, name="msg", use="in", secret=True, may_alias="ct"),
        *(PK, STATE, WORK, *scalars("set kind")),
        oracle=encrypt_oracle,
    ),
    step(
        "decrypt",
        CCA,
        *(replace(SHORT, name="msg", may_alias="ct"), CT, SK, PK, WORK, Scalar("set")),
        oracle=decrypt_oracle,
        examples=ciphertexts,
        alterations=altered_ciphertexts,
        uses=["matmul"],
        returns=True,
    ),
]

BUILDING_BLOCKS = [
    Operation(
        "seed",
        "entry_seed",
        [replace(STATE, use="out"), replace(STATE, name="seed"), Scalar("kind")],
        lambda v: arrays(state=KINDS[v["kind"]].seeded(v["seed"].tobytes()).state),
        sizes=lambda _: [{"kind": AES}],
        edge_sizes=[{"kind": CHACHA}],
    ),
    Operation(
        "draw",
        "entry_draw",
        [
            Array("out", "uint8", lambda s: s["bytes"], "out"),
            replace(STATE, use="inout"),
            *scalars("bytes kind"),
        ],
        draw_oracle,
        sizes=lambda _: [{"bytes": n, "kind": k} for n in range(0, 600, 7) for k in (AES, CHACHA)],
        edge_sizes=[{"bytes": 300, "kind": AES}, {"bytes": 300, "kind": CHACHA}],
        leak_sizes=[{"bytes": 300, "kind": CHACHA}],
    ),
    Operation(
        "sha512",
        "entry_sha512",
        [
            Array("digest", "uint8", lambda _: 64, "out"),
            Array("in", "uint8", lambda s: s["bytes"], secret=True),
            *scalars("bytes cut"),
        ],
        lambda v: arrays(digest=hashlib.sha512(v["in"]).digest()),
        sizes=lambda _: [{"bytes": n, "cut": n // 3} for n in range(260)],
        edge_sizes=[{"bytes": 200, "cut": 7}],
    ),
    Operation(
        "tuplehash",
        "tuplehash256",
        [
            Array("out", "uint8", lambda s: s["out_bytes"], "out", may_alias="in"),
            Scalar("out_bytes"),
            Array("in", "uint8", lambda s: s["in_bytes"], secret=True),
            Scalar("in_bytes"),
            Array("custom", "uint8", lambda s: s["custom_bytes"]),
            Scalar("custom_bytes"),
        ],
        lambda v: arrays(
            out=lizard.tuplehash(v["in"].tobytes(), v["out_bytes"], v["custom"].tobytes())
        ),
        sizes=lambda _: [
            {"out_bytes": 8 + n, "in_bytes": n, "custom_bytes": n % 140} for n in range(280)
        ],
        edge_sizes=[{"out_bytes": 200, "in_bytes": 200, "custom_bytes": 1}],
    ),
    Operation(
        "lengths",
        "entry_lengths",
        [Array("lengths", "uint32", lambda _: 4, "out"), Scalar("set")],
        lengths_oracle,
        sizes=lambda _: map(size_of, CCA + KEM),
    ),
]

OPERATIONS = [MATMUL, TRANSPOSE, *SCHEME_STEPS, *BUILDING_BLOCKS]


def generate(
    p: lizard.Parameters, call: Call, record: Mapping[str, bytes], earlier: int
) -> dict[str, bytes]:
    values: Values = size_of(p, cursor=earlier)
    values |= arrays(**record)
    for operation in ("seed", "keygen", "encaps" if p.kem else "encrypt"):
        values |= call(operation, values)
    names = {"pk": "pk", "sk": "sk"} | ({"ct": "ct", "ss": "ss"} if p.kem else {"c": "ct"})
    return {field: values[name].tobytes() for field, name in names.items()}


def open_record(p: lizard.Parameters, call: Call, record: Mapping[str, bytes]) -> dict[str, bytes]:
    sk = record["sk"]
    values: Values = arrays(pk=record["pk"], ct=record["ct" if p.kem else "c"])
    values |= size_of(p) | {"sk": np.frombuffer(sk, np.int8, p.n * p.width)}
    if p.kem:
        return {"ss": call("decaps", values | arrays(fallback=sk[-p.seed_bytes :]))["ss"].tobytes()}
    opened = call("decrypt", values)
    return {"msg": b"" if opened["return"] else opened["msg"].tobytes()}


def scheme(p: lizard.Parameters) -> Scheme:
    keys = {"pk": p.pk_bytes, "sk": p.sk_bytes}
    kem = keys | {"ct": p.ct_bytes, "ss": p.seed_bytes}
    return Scheme(
        name_of(p),
        kem if p.kem else {"msg": p.seed_bytes} | keys | {"c": p.ct_bytes},
        partial(generate, p),
        partial(open_record, p),
        message_draw=0 if p.kem else 16,
        keeps_state=True,
        sk_needs_pk=True,
        quick=p == KEM[0],
    )


SCHEMES = [scheme(p) for p in CCA + KEM]
