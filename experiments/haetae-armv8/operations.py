"""HAETAE's operations: their C interfaces, ranges and oracles, and what to check and time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from armlattice import signature
from armlattice.kem import flipped, octets, spread
from armlattice.operation import Array, Call, Operation, Part, Scalar, Size, Values, Workload
from oracle import keccak, packing
from oracle.generators import AesCtrDrbg
from oracle.haetae import ball, coding, ring, scheme
from oracle.haetae.parameters import CDT, SETS
from oracle.haetae.ring import N, Q

AES, CHACHA = 0, 1
HOME = SETS[0].name
# For each set, the first of NIST's records whose attempts are the designers' expected numbers: 10
# candidates for a key, and 6, 5 and 6 rounds for a signature at the three levels.
TYPICAL_KEYS = (2, 2, 7, 7, 69, 2)  # none in the last set takes 10; this takes 12
TYPICAL_SIGNATURES = (30, 8, 36, 5, 8, 6)
LUCKY = (6, 13, 0, 7, 0, 1)  # the first that take one round


def words(name: str, count: Any, use: Any = "in", limit: int = 0, **more: Any) -> Array:
    shape = count if callable(count) else lambda _: count
    bounds = (-limit, limit) if limit else None
    return Array(name, "int32", shape, use, bounds, secret=True, align=16, **more)


def string(name: str, length: Callable[[Size], int], use: Any = "in", secret: bool = True) -> Array:
    return Array(name, "uint8", length, use, secret=secret)


def kernel(name: str, symbol: str, *arguments: Any, timed: Size, **more: Any) -> Operation:
    usual: Any = {"sizes": lambda full: [timed] * (20 if full else 2), "edge_sizes": [timed]}
    more = usual | more
    return Operation(name, symbol, arguments, workloads=[Workload(HOME, timed, warm=True)], **more)


def congruent(got: Any, wanted: Any) -> Any:
    return (got - wanted) % Q == 0


def turning_points(size: Size, _: object) -> Iterator[tuple[str, Values]]:
    """Between the points where its quotient or a correction changes, the slides' reduction only
    adds a constant. So both sides of each such point stand for all 2^32 inputs."""
    if size["count"] > N:
        steps = [np.arange(-(2**15 + 2**10), 2**15 + 2**10) * Q]
        for reciprocal in (2**32 // Q, 2**32 // (2 * Q)):
            steps.append(-(-np.arange(-reciprocal, reciprocal) * 2**32 // reciprocal))
        points = np.concatenate(steps)
        sides = np.unique(np.clip([points - 1, points], -(2**31), 2**31 - 1))
        assert len(sides) <= size["count"]
        yield "every turning point", {"a": np.resize(sides, size["count"])}


def reduction(name: str, residues: tuple[int, int], residue: Callable[[Any], Any]) -> Operation:
    return kernel(
        name,
        f"haetae_{name}_all",
        words("a", lambda size: size["count"], "inout", result_bounds=residues),
        Scalar("count"),
        timed={"count": N},
        sizes=lambda _: [{"count": 1 << 19}],
        oracle=lambda v: {"a": residue(v["a"].astype(np.int64))},
        examples=turning_points,
    )


def draw_oracle(v: Values) -> Values:
    random = AesCtrDrbg(v["state"].tobytes())
    return {"out": octets(random.draw(v["bytes"])), "state": octets(random.state)}


def uniform_oracle(v: Values) -> Values:
    given = np.frombuffer(v["words"].tobytes(), "<u2")
    kept = given[given < Q][: v["wanted"]]
    return {"out": np.pad(kept, (0, v["wanted"] - len(kept))), "return": len(kept)}


def crowded(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    for label, low in (("random words", 0), ("words near q", Q - 2)):
        drawn = rng.integers(low, Q + 2 if low else 2**16, size["count"], np.uint16)
        yield label, {"words": drawn.view(np.uint8)}


def trials_oracle(v: Values) -> Values:
    made = [ball.trial(SETS[v["set"]].version, record.tobytes()) for record in v["records"]]
    bits = np.packbits([success for success, _, _ in made], bitorder="little")
    total = divmod(sum(square for success, _, square in made if success), 2**64)[::-1]
    shorts = np.array([short for _, short, _ in made], np.uint64)
    return {"magnitudes": shorts, "successes": bits, "sum": np.array(total, np.uint64)}


def close_calls(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    """Random records would pass with any exponential that is nearly right."""
    version = SETS[size["set"]].version
    drawn = rng.integers(0, 256, (size["count"], ball.RECORD), np.uint8)
    yield "random records", {"records": drawn.copy()}
    for i, record in enumerate(drawn):
        v = min(CDT[version][i // 2 % 64] + i % 2, 2**16 - 1)
        record[:2] = divmod(v, 256)[::-1]
        t = min(ball.threshold(version, record.tobytes()) + int(rng.integers(-2, 2)), 2**48 - 1)
        record[2:8] = octets(t.to_bytes(6, "little"))
    yield "records on both thresholds", {"records": drawn}


def scale_oracle(v: Values) -> Values:
    factor = int(v["high"][0]) << 64 | int(v["low"][0])
    sizes = np.array([ball.scaled(short, factor) for short in v["magnitudes"].tolist()])
    return {"out": sizes * (1 - 2 * packing.unpack(v["signs"].tobytes(), 1))}


def decode_oracle(v: Values) -> Values:
    p = SETS[v["set"]]
    decoded = coding.decode(p, v["tail"].tobytes())
    symbols = decoded[0] + decoded[1] if decoded else [0] * N * (p.rows + p.columns)
    return {"symbols": symbols, "return": int(not decoded)}


def tails(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
    p, tail = SETS[size["set"]], None
    while not tail:
        z, h = (
            rng.choice(len(f), N * count, p=np.divide(f, sum(f))).tolist()
            for f, count in ((p.z_frequencies, p.columns), (p.h_frequencies, p.rows))
        )
        z[9], h[-1] = 0, len(p.h_frequencies) // 2  # the rarest symbols take two bytes
        tail = coding.encode(p, z, h)
    yield "a valid tail", {"tail": octets(tail)}
    for place in (0, 1, 2, 5, 100, len(tail.rstrip(b"\0")) - 1, len(tail) - 1):
        altered = octets(tail).copy()
        altered[place] ^= 0x81
        yield f"one with byte {place} altered", {"tail": altered}


def altered_tails(
    size: Size, rng: np.random.Generator, stride: int
) -> Iterator[tuple[str, Values]]:
    _, valid = next(tails(size, rng))
    for place in spread(len(valid["tail"]), stride):
        altered = flipped(valid["tail"], place, bit=place // stride % 8)
        yield f"a tail with byte {place} altered", {"tail": altered}


def streams_oracle(v: Values) -> Values:
    rows = [keccak.permute(row[:25]) + row[25:].tolist() for row in v["sponges"]]
    return {"sponges": np.array(rows, np.uint64)}


STATE = string("state", lambda _: 48, "inout")
EVERY_SET = [{"set": k} for k in range(len(SETS))]
KERNELS = [
    reduction("freeze", (0, Q - 1), lambda a: a % Q),
    reduction("centre", (-Q, Q - 1), lambda a: ring.centred(a, 2 * Q)),
    kernel(
        "draw",
        "entry_draw",
        *(string("out", lambda size: size["bytes"], "out"), Scalar("bytes"), STATE),
        timed={"bytes": 32},
        sizes=lambda _: [{"bytes": count} for count in range(1, 70)],
        oracle=draw_oracle,
        variable_time="NIST's test generator. The scheme is traced with ChaCha20 in its place.",
    ),
    kernel(
        "ntt",
        "haetae_ntt",
        words("a", N, "inout", 2**19, result_bounds=(-(2**20), 2**20)),
        timed={},
        oracle=lambda v: {"a": ring.ntt(v["a"])},
        modulus=lambda _: Q,
    ),
    kernel(
        "dot",
        "haetae_dot",
        words("out", N, "out", 4 * Q),
        *(words(name, lambda size: (size["terms"], N), "in", 2**20) for name in "ab"),
        Scalar("terms"),
        timed={"terms": 4},
        edge_sizes=[{"terms": terms} for terms in (1, 7)],
        oracle=lambda v: {"out": (v["a"] * v["b"].astype(np.int64)).sum(0) % Q * pow(2, -32, Q)},
        modulus=lambda _: Q,
    ),
    kernel(
        "intt",
        "haetae_intt",
        words("a", N, "inout", 4 * Q, result_bounds=(-3 * Q // 4, 3 * Q // 4)),
        timed={},
        oracle=lambda v: {"a": ring.intt(v["a"]) << 32},
        modulus=lambda _: Q,
    ),
    kernel(
        "energies",
        "haetae_energies",
        Array("out", "int64", lambda _: N, "out", align=16),
        *(words("polys", lambda size: (size["count"], N), "in", 2), Scalar("count")),
        timed={"count": 5},
        oracle=lambda v: {"out": ring.energies(v["polys"])},
    ),
    kernel(
        "uniform",
        "entry_uniform",
        replace(words("out", lambda size: size["wanted"], "out"), align=4),
        Scalar("wanted"),
        *(string("words", lambda size: 2 * size["count"], secret=False), Scalar("count")),
        timed={"wanted": N, "count": 280},
        sizes=lambda _: [{"wanted": w, "count": c} for w in (1, 8, 9, N) for c in (7, 16, 280)],
        oracle=uniform_oracle,
        examples=crowded,
        returns=True,
        variable_time="It reads only the public matrix's stream.",
    ),
    kernel(
        "trials",
        "entry_trials",
        Array("magnitudes", "uint64", lambda size: size["count"], "out"),
        string("successes", lambda size: (size["count"] + 7) // 8, "out"),
        Array("sum", "uint64", lambda _: 2, "out"),
        Array("records", "uint8", lambda size: (size["count"], ball.RECORD), secret=True),
        *(Scalar("count"), Scalar("set")),
        timed={"count": N, "set": 0},
        sizes=lambda _: [{"count": c, "set": k} for c in (1, 7, 8, 64, 65, 256) for k in (0, 1)],
        edge_sizes=[{"count": 257, "set": k} for k in (0, 1)],
        oracle=trials_oracle,
        examples=close_calls,
    ),
    kernel(
        "scale",
        "entry_scale",
        words("out", N, "out"),
        Array("magnitudes", "uint64", lambda _: N, bounds=(0, 65 << 56), secret=True),
        string("signs", lambda _: 32),
        Array("low", "uint64", lambda _: 1, secret=True),
        Array("high", "uint64", lambda _: 1, bounds=(0, 2**24 - 1), secret=True),
        timed={},
        oracle=scale_oracle,
    ),
    kernel(
        "decode",
        "entry_decode",
        Array(
            "symbols", "uint16", lambda s: N * (SETS[s["set"]].rows + SETS[s["set"]].columns), "out"
        ),
        string("tail", lambda size: coding.tail_bytes(SETS[size["set"]]), secret=False),
        Scalar("set"),
        timed={"set": 0},
        sizes=lambda full: EVERY_SET * (5 if full else 1),
        oracle=decode_oracle,
        examples=tails,
        alterations=altered_tails,
        returns=True,
    ),
    kernel(
        "permute",
        "keccak_permute",
        Array("lanes", "uint64", lambda _: 25, "inout", secret=True),
        timed={},
        oracle=lambda v: {"lanes": np.array(keccak.permute(v["lanes"]), np.uint64)},
    ),
    kernel(
        "streams",
        "entry_streams",
        Array("sponges", "uint64", lambda size: (size["count"], 27), "inout", secret=True),
        Scalar("count"),
        timed={"count": 6},
        sizes=lambda _: [{"count": count} for count in range(1, 8)],
        oracle=streams_oracle,
        uses=["permute"],
        conditions="Six permutations.",
    ),
]


SHARED = ["ntt", "dot", "intt", "uniform", "permute", "streams"]
FAMILY = signature.Family(
    members=[
        signature.Member(
            title=f"HAETAE{(2, 3, 5)[k // 2]}",
            parameters=p,
            lengths={"pk": p.pk_bytes, "sk": p.sk_bytes, "signature": p.signature_bytes},
            quick=p.level == 120,
            name=p.name,
        )
        for k, p in enumerate(SETS)
    ],
    keygen=lambda p, draw: scheme.keygen(p, draw(32)),
    sign=scheme.sign,
    verify=scheme.verify,
    uses=SHARED,
    warm=True,
    altered=[("message", 0), ("pk", -1), ("signature", 0), ("signature", 40)],
    own_draws=True,
    counts_attempts=True,
    untraceable=dict.fromkeys(["keygen", "sign"], "It repeats until an attempt is accepted."),
)
_KEYGEN, _SIGN, _VERIFY = FAMILY.operations()


def record(k: int, count: int, kind: int = AES) -> Size:
    """The size whose examples are those of NIST's record."""
    return FAMILY.size(k, count, kind=kind)


def step(name: str, counts: tuple[int, ...], *arguments: Any, **more: Any) -> Operation:
    """The family's operation, timed for each set on the record that `counts` gives.

    The oracle is slow, so the checks take the records that sign in one round. `also` adds
    workloads, and any other argument replaces what the family has.
    """
    usual = {"keygen": _KEYGEN, "verify": _VERIFY}.get(name, _SIGN)
    workloads = [replace(w, size=record(k, counts[k])) for k, w in enumerate(usual.workloads)]
    if name != "verify":  # gem5 skips the first call, since cold caches cost these little
        workloads = [replace(w, thin=[Part(name, replace(w, warm=False))]) for w in workloads]
    return replace(
        usual,
        name=name,
        symbol=f"entry_{name}",
        arguments=[*arguments, Scalar("set")] if arguments else usual.arguments,
        sizes=lambda full: [record(k, LUCKY[k]) for k in range(6 if full else 2)],
        edge_sizes=[record(0, LUCKY[0])],
        leak_sizes=[record(k, 1, CHACHA) for k in (0, 5)],
        workloads=workloads + more.pop("also", []),
        **more,
    )


STEPS = [
    step(
        "keygen",
        TYPICAL_KEYS,
        uses=[*SHARED, "freeze", "draw", "energies"],
        conditions="The expected ten candidates, or twelve for haetae-v1-260.",
    ),
    step(
        "sign",
        TYPICAL_SIGNATURES,
        also=[
            Workload(f"{SETS[k].name}-one-round", record(k, LUCKY[k]), warm=True, thin=[])
            for k in (0, 1)
        ],
        uses=[*SHARED, "freeze", "draw", "trials", "scale"],
        conditions="The expected number of rounds, unless the set's name says otherwise.",
    ),
    step("verify", LUCKY, uses=[*SHARED, "centre", "decode"], conditions="A valid signature."),
]

# Experiments of the chapter and the tests, which no run needs to repeat for each variant.
EXTRAS = [
    Operation(
        "sweep",
        "entry_sweep",
        [Scalar("block")],
        lambda _: {"return": 0},
        lambda _: (),
        returns=True,
    ),
    Operation(
        "stopwatch",
        "entry_stopwatch",
        [
            Array("out", "uint64", lambda _: 1, "out"),
            Array("clock", "int64", lambda size: (size["loops"], 2, 2)),
            Scalar("loops"),
        ],
        lambda v: {"out": [np.diff(v["clock"] @ [10**9, 1]).sum() // v["loops"]]},
        lambda _: (),
    ),
]

OPERATIONS = [*KERNELS, *STEPS, *EXTRAS]
# The known answers of every set are checked, even of those that the `quick` profile does not time.
SCHEMES = [replace(each, quick=True) for each in FAMILY.schemes()]

# The family's pieces one by one, for an experiment that builds on this one.
keygen_oracle, sign_oracle, verify_oracle = _KEYGEN.oracle, _SIGN.oracle, _VERIFY.oracle
seeds, keys, signatures = _KEYGEN.examples, _SIGN.examples, _VERIFY.examples
MESSAGE = (string("message", lambda size: size["bytes"], secret=False), Scalar("bytes"))


def field(name: str, use: Any = "in") -> Array:
    return string(name, lambda size: FAMILY.members[size["set"]].lengths[name], use, name == "sk")


def make_keys(k: int, kind: int, state: bytes) -> Values:
    return keygen_oracle({"set": k, "kind": kind, "state": octets(state)})


def make_signature(k: int, kind: int, state: bytes, sk: bytes, message: bytes) -> Values:
    given = {"state": octets(state), "sk": octets(sk), "message": octets(message)}
    return sign_oracle({"set": k, "kind": kind, **given})


def generate(k: int, call: Call, request: Mapping[str, bytes], _: int) -> dict[str, bytes]:
    return SCHEMES[k].generate(call, request, 0)


def open_signed(k: int, call: Call, fields: Mapping[str, bytes]) -> dict[str, bytes]:
    return SCHEMES[k].open(call, fields)
