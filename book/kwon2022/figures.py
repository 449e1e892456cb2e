"""The numbers, tables and plots of the Scabbard chapter."""

import math

from armlattice.report import pages, plots
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.markup import Markup, code
from armlattice.report.pages import table
from oracle.scabbard import SETS, Parameters

NAMES = [p.name.lower() for p in SETS[:3]]
KEM = ("keygen", "encaps", "decaps")
STEPS = ("baseline", "direct-mapping", "sliding-window", "paper", "padded", "ntt", "ours")
TOOM_COOK = 14028  # Nguyen and Gaj's cycles on the chip
# By claim: the parameter sets that stand for its readings, and the calls that each one times.
READINGS = {
    "evaluation-single": {"espada": ("12 polynomials", 10), "espada-one-polynomial": ("one", 10)},
    "evaluation-3-way": {"florete": ("both operands", 10), "florete-one-operand": ("one", 10)},
    "evaluation-4-way": {"sable": ("both operands", 10), "sable-one-operand": ("one", 10)},
    "multiplier-espada": {
        "espada": ("12 products", 1),
        "espada-interpolated": ("12, interpolated", 1),
        "espada-one-product": ("one", 1),
    },
    "multiplier-florete-sable": {"sable": ("64 by 64", 10)},
}


def permutations(p: Parameters) -> int:
    """In one encapsulation: five hashes, the matrix and the secret."""
    hashed = 3 + sum(p.lengths[field] // 136 + 1 for field in ("pk", "ct"))
    streams = (p.rank * p.total * p.q_bits // 8, p.total * p.eta // 4)
    return hashed + sum(math.ceil(length / 168) for length in streams)


def sets() -> str:
    rows = [
        [
            code(p.name.lower()),
            Markup("$x^{768} - x^{384} + 1$" if p.n == 768 else f"$x^{{{p.n}}} + 1$"),
            f"{p.rank} × {p.rank}",
            *(p.q_bits, p.p_bits, p.lengths["pk"], p.lengths["ct"]),
        ]
        for p in SETS
    ]
    columns = ["Scheme", "Modulo", "Matrix", ">Bits of q", ">Bits of p", ">Key", ">Ciphertext"]
    return table(columns, rows, "The public key and the ciphertext are in bytes.")


def readings(c: Chapter) -> str:
    rows = []
    for name, meanings in READINGS.items():
        claim = c.claim(name)
        for later, (label, (meaning, calls)) in enumerate(meanings.items()):
            scalar, vector, paper = (
                c.cost(claim.operation, label, variant) / calls
                for variant in ("baseline-scalar", "baseline", "paper")
            )
            heading = ["", ""] if later else [code(claim.operation), f"{c.published(name):ratio}"]
            figures = [f"{paper}", f"{vector / paper:ratio}", f"{scalar / paper:ratio}"]
            rows.append([*heading, meaning, *figures])
    columns = ["Row", ">Published", "Reading", ">Cycles", ">Over C", ">Over scalar C"]
    note = "The paper's variant, and its speed-up over today's baseline with auto-vectorisation on "
    return table(columns, rows, note + f"and off. Modelled on {c.where}.")


def orders(c: Chapter) -> str:
    """Sliding Window's cycles for one product of 64 by 64, in both orders of its steps."""
    rows = []
    for scheme, name, products in (
        ("Espada", "after-multiplier-espada", 12),
        ("Florete and Sable", "after-multiplier-florete-sable", 10),
    ):
        claim = c.claim(name)
        modelled = (
            c.cost(claim.operation, claim.parameters, variant, compiler=str(claim.compiler))
            for variant in ("paper-in-designers", "paper-in-turn")
        )
        rows.append([scheme, *(f"{cost / products}" for cost in (c.published(name), *modelled))])
    columns = ["Multiplier", ">Published", ">One after another", ">In turn"]
    return table(columns, rows, "Cycles for one product of 64 by 64: on the M1, and modelled.")


def steps(c: Chapter) -> str:
    series = {v: [c.cost("matvec", name, v) / 1000 for name in NAMES] for v in STEPS}
    page = plots.grouped_bars(NAMES, series, f"thousands of modelled cycles ({c.where})", ".1f", "")
    caption = "The matrix times the secret, with the secret's preparation. Shorter is faster."
    return c.gallery.add("scabbard-steps", page, caption)


def cores(c: Chapter) -> str:
    variants = ("baseline", "paper", "ntt", "ours")
    rows = [
        [code(core), code(name), *(f"{c.cost('matvec', name, v, core=core)}" for v in variants)]
        for core in ("apple-m1", "cortex-a72", "cortex-a53")
        for name in NAMES
    ]
    columns = ["Core", "Scheme", ">Baseline", ">Paper", ">NTT", ">Toeplitz"]
    return table(columns, rows, "Modelled cycles for the matrix times the secret.")


def peer(c: Chapter, backend: str) -> Figure:
    found = c.data.programs.query("core == 'apple-m1' and workload == 'NEON'")
    found = found[(found.program == "Saber matrix-vector product") & (found.backend == backend)]
    return next((Figure(*row) for row in found[["model", "mark"]].to_numpy()), Figure())


def saber(c: Chapter) -> str:
    models = ("qemu", "gem5")
    rows = [
        ["Saber, Toom-Cook (Nguyen and Gaj)", f"{TOOM_COOK:,}", *(f"{peer(c, b)}" for b in models)],
        ["Saber, NTT (Nguyen and Gaj)", "9,974", "", ""],
        ["Saber, Neon NTT (Becker et al.), from its ratio of 1.9", "about 7,400", "", ""],
        ["Sable, ours", "", *(f"{c.cost('matvec', 'sable', 'ours', backend=b)}" for b in models)],
    ]
    columns = ["Matrix times secret", ">On an M1", ">qemu", ">gem5"]
    return table(columns, rows, "Published cycles, and modelled ones.")


def shares(c: Chapter) -> str:
    labels, hashing, rest = [], [], []
    for p in SETS[:3]:
        for variant, keccak in (
            *((name, "baseline") for name in ("baseline", "paper", "toeplitz")),
            *((name, name) for name in ("ours", "ours-sha3")),
        ):
            spent = c.cost("permute", "keccak-f1600", keccak) * permutations(p)
            labels.append(f"{p.name}, {variant}")
            hashing.append(spent.value / 1000)
            rest.append((c.cost("encaps", p.name.lower(), variant) - spent).value / 1000)
    parts = {"Keccak": hashing, "arithmetic and the rest": rest}
    page = plots.stacked_bars(labels, parts, f"thousands of modelled cycles ({c.where})")
    caption = "Encapsulation. Keccak's part is the number of permutations times the cost of one."
    return c.gallery.add("scabbard-shares", page, caption)


def whole(c: Chapter) -> str:
    rows = []
    for name, operation in ((name, operation) for name in NAMES for operation in KEM):
        paper = c.cost(operation, name, "paper")
        gains = (paper / c.cost(operation, name, v) for v in ("toeplitz", "ours", "ours-sha3"))
        rows.append([code(name), code(operation), f"{paper}", *(f"{g:ratio}" for g in gains)])
    columns = ["Scheme", "Operation", ">Paper", ">Arithmetic alone", ">Ours", ">With SHA-3"]
    return table(columns, rows, f"Cycles, and speed-ups over them. Modelled on {c.where}.")


def keccak(c: Chapter) -> str:
    variants = ("baseline", "ours", "ours-sha3")
    rows = [
        [code(core), *(f"{c.cost('permute', 'keccak-f1600', v, core=core)}" for v in variants)]
        for core in ("apple-m1", "cortex-a72", "cortex-a53")
    ]
    columns = ["Core", ">Portable C", ">Integer assembly", ">SHA-3 instructions"]
    return table(columns, rows, "Modelled cycles for one permutation.")


def values(c: Chapter) -> dict[str, str]:
    gains = [
        c.cost(operation, name, "paper") / c.cost(operation, name, "ours")
        for operation in ("matvec", "ring")
        for name in NAMES
    ]
    espada = c.verdict("espada-decaps")
    parts = (readings, orders, steps, cores, saber, shares, whole, keccak)
    return {
        **{part.__name__: part(c) for part in parts},
        **c.diagrams(
            direct="Karatsuba's grid. Its corners are the blocks themselves.",
            window="The first steps of a product, drawn with four lanes to a register. Each yellow "
            "load straddles the two registers that the step above has just stored.",
            toeplitz="Multiplication by 1 + 2x + 3x² + 4x³ as a matrix. Each column is a load from "
            "one array.",
            overlap="Time runs to the right, not to scale. K is Keccak, and P is a product.",
        ),
        "sets": sets(),
        "fidelity": c.fidelity(),
        "every_claim": pages.folded_claims(c.data, c.study),
        "findings": c.findings(),
        "espada_then": f"{espada.measured:ratio}",
        "espada_today": f"{espada.today:ratio}",
        "verdicts": pages.scoreboard(c.data, c.study),
        "least_gain": f"{min(gains, key=lambda gain: gain.value):ratio}",
        "corrected": f"{c.cost('matvec', 'sable', 'ours') / peer(c, 'qemu') * TOOM_COOK}",
        **{
            f"window_{backend}": f"{c.cost('product', 'sable', 'paper', backend=backend) / 10}"
            for backend in ("qemu", "gem5")
        },
    }


build = Chapter.builder(values)
