"""The numbers, tables and plots of the Cortex-M4 chapter."""

import pandas as pd
from matplotlib.figure import Figure as Canvas

from armlattice.report import pages, plots
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.markup import Markup, code
from armlattice.report.pages import table
from oracle.mlwe import RINGS

KEM = ("keygen", "encaps", "decaps")
SMALLEST = ("kyber-r2-512", "newhope-512", "newhope-compact-512")
TECHNIQUES = (
    *("short-montgomery", "montgomery-range", "lazy-product", "small-noise", "unmerged", "merged"),
    *("unrolled", "lto", "streamed", "paper"),
)
BUILDS = ("buffered", "baseline", "streamed", "late-error", "paper", "paper-stack", "ours")
FORMS = {"": "Transformed", "-plain": "As sampled", "-seed": "Its seed", "-coins": "The coins"}


def rings() -> str:
    rows = [
        [
            code(r.name),
            Markup("$X^{768} - X^{384} + 1$" if r.n == 768 else f"$X^{{{r.n}}} + 1$"),
            *(r.q, (r.n // r.degree).bit_length() - 1, r.degree),
        ]
        for r in RINGS
    ]
    return table(["Ring", "Modulo", ">q", ">Layers", ">Degree of a remainder"], rows)


def reductions(c: Chapter) -> str:
    rows = []
    for ring, slide in zip((RINGS[0], *RINGS[3:]), (128, 1536, 3840, 7168), strict=True):
        old, new = (
            c.cost("multiply", ring.name, v, metric="reductions") for v in ("baseline", "paper")
        )
        rows.append([code(ring.name), f"{old}", f"{new}", f"{old - new}", f"{slide:,} saved"])
    old, new = (c.cost("product", "kyber", v, metric="reductions") for v in ("baseline", "paper"))
    rows.append(["Two NTTs, a product and an inverse", f"{old}", f"{new}", "", "3,200 in all"])
    columns = ["", ">Baseline", ">Paper", ">Saved", ">The slides"]
    return table(columns, rows, "Montgomery reductions that were executed.")


def ablation(c: Chapter) -> str:
    series = {
        name: [
            (c.cost("decaps", name, "baseline") - c.cost("decaps", name, variant)) / 1000
            for variant in TECHNIQUES
        ]
        for name in SMALLEST
    }
    label = f"thousands of modelled cycles saved ({c.where})"
    page = plots.grouped_bars(TECHNIQUES, series, label, ".1f", "")
    page.axes[0].axvline(0, color="#333333", lw=0.6)
    caption = "Decapsulation with each technique alone, against the baseline, and with all."
    return c.gallery.add("m4-ablation", page, caption)


def polynomials(c: Chapter) -> str:
    rows = [
        [code(r.name), code(operation)]
        + [f"{c.cost(operation, r.name, v)}" for v in ("plain", "baseline", "paper", "ours")]
        for r in RINGS
        for operation in ("ntt", "intt", "multiply")
    ]
    columns = ["Ring", "Kernel", ">Plain C", ">Baseline", ">Paper", ">Ours"]
    sizes = (c.cost("ntt", "kyber", v, metric="code") for v in ("paper", "paper-unrolled"))
    note = (
        "Modelled cycles. The paper's transforms for all rings take {} bytes of code and tables, "
    )
    return table(columns, rows, (note + "or {} unrolled.").format(*sizes))


def tradeoff(c: Chapter) -> str:
    page = Canvas((plots.NARROW, 6.4), layout="constrained")
    for axes, name in zip(page.subplots(3), SMALLEST, strict=True):
        for k, variant in enumerate(BUILDS):
            stack, cycles = (c.cost("keygen", name, variant, metric=m) for m in ("stack", "cycles"))
            style = {"color": plots.COLOURS[k], "marker": plots.MARKERS[k], "edgecolors": "#333333"}
            label = variant if name == SMALLEST[0] else None
            axes.scatter(stack.value, cycles.value / 1000, 45, lw=0.5, label=label, **style)
        axes.set_title(name, size=10)
        axes.margins(0.12)
        axes.grid()
    plots.label_below(page, f"bytes of stack ({c.where})")
    page.supylabel("thousands of modelled cycles", size=10)
    plots.legend_above(page)
    return c.gallery.add("m4-tradeoff", page, "Key generation. Down and to the left is better.")


def key_forms(c: Chapter) -> str:
    rows, members = [], c.study.definition.operations["keygen"]
    for name, slide in zip(SMALLEST, ("+7%", "+18%", "+9%"), strict=True):
        for suffix, title in FORMS.items():
            size = next(w.size for w in members.workloads if w.parameters == name + suffix)
            cycles, usual = (
                c.cost("decaps", label, "paper-stack") for label in (name + suffix, name)
            )
            secret = c.cost("stored-secret", name + suffix, "paper-stack", metric="secret-bytes")
            cells = [
                f"{secret}",
                f"{members.arrays[1].bytes(size):,}",
                f"{cycles / usual - Figure(1):+.0%}",
            ]
            rows.append(["" if suffix else code(name), title, *cells, slide * (suffix == "-seed")])
    columns = ["Scheme", "Stored", ">Secret", ">Whole key", ">Decapsulation", ">The slide"]
    return table(columns, rows, "Bytes, and the change in modelled cycles.")


def shares(c: Chapter) -> str:
    builds = [
        (name, v)
        for name in (*SMALLEST, "ml-kem-768")
        for v in ("plain", "baseline", "paper", "ours")
    ]
    total, hashing, permuting = (
        pd.Series([c.cost("encaps", *build, metric=metric).value / 1000 for build in builds])
        for metric in ("cycles", "hashing-cycles", "permutation-cycles")
    )
    parts = {"Keccak-f": permuting, "the sponge": hashing - permuting, "the rest": total - hashing}
    page = plots.stacked_bars(
        [", ".join(build) for build in builds],
        {name: list(part) for name, part in parts.items()},
        f"thousands of modelled cycles ({c.where})",
    )
    return c.gallery.add("m4-shares", page, "Encapsulation, from the trace.")


def peer(c: Chapter, operation: str, core: str = "cortex-m4") -> Figure:
    return c.peer(operation, core)


def own(c: Chapter, operation: str, variant: str, **axes: str) -> Figure:
    if operation == "permute":
        return c.cost(operation, "keccak-f1600", variant, metric="permutation-cycles", **axes)
    return c.cost(operation, "ml-kem-768" if operation in KEM else "kyber", variant, **axes)


def peers(c: Chapter) -> str:
    rows = []
    for operation in ("ntt", "intt", "permute", *KEM):
        theirs, ours = peer(c, operation), own(c, operation, "ours")
        figures = [own(c, operation, "paper"), theirs, ours]
        rows.append([code(operation), *map(format, figures), f"{theirs / ours:ratio}"])
    columns = ["ML-KEM-768", ">The paper's kernels", ">pqm4", ">Ours", ">Our speed-up over pqm4"]
    note = "Modelled cycles. pqm4 is m4fspeed of mupq/pqm4, commit cc2c1b99, under GCC 12 -O3; its "
    return table(columns, rows, note + "kernels' figures include about 20 cycles for the call.")


def stacks(c: Chapter) -> str:
    rows = [
        [
            code(operation),
            f"{c.peer(operation, 'cortex-m4', 'stack')}",
            *(f"{own(c, operation, variant, metric='stack')}" for variant in ("ours", "ours-768")),
        ]
        for operation in KEM
    ]
    columns = ["ML-KEM-768", ">pqm4", ">Ours", ">Ours, for this set alone"]
    return table(columns, rows, "Bytes of stack. Less is better.")


def manual(c: Chapter) -> str:
    rows = []
    for claim in ("kyber-ntt", *(f"speed-{name}-encaps" for name in SMALLEST)):
        about = c.claim(claim)
        cells = [c.published(claim)] + [
            c.cost(about.operation, about.parameters, "paper", core=core)
            for core in ("cortex-m4", "cortex-m4-manual")
        ]
        rows.append([f"The paper's {about.parameters} {about.operation}", *map(format, cells)])
    for operation in KEM:
        ratios = (
            peer(c, operation, core) / own(c, operation, "ours", core=core)
            for core in ("cortex-m4", "cortex-m4-manual")
        )
        rows.append(
            [f"Our speed-up over pqm4, {operation}", "", *(f"{ratio:ratio}" for ratio in ratios)]
        )
    return table(["", ">Published", ">With the fitted rules", ">Without"], rows, "Modelled cycles.")


def values(c: Chapter) -> dict[str, str]:
    parts = (reductions, ablation, polynomials, tradeoff, key_forms, shares, peers, stacks, manual)
    ours = sum((own(c, operation, "ours") for operation in KEM), Figure(0))
    return {
        **{part.__name__: part(c) for part in parts},
        **{f"{variant}_ntt": f"{own(c, 'ntt', variant)}" for variant in ("paper", "ours")},
        **{
            f"check_{key}": f"{c.cost(f'check-{key}', 'ml-kem-768', 'ours')}"
            for key in ("public", "secret")
        },
        **c.diagrams(
            packed="Two butterflies at once, modulo 17 and with the twiddle 4. Each row is one "
            "32-bit register.",
            registers="The steps of one modular product of a halfword a and a twiddle w. "
            "Each row is the register that an instruction writes, with its top half on the left.",
            passes="Eight registers in a pass, with the numbers of their coefficients. The "
            "brackets join the first register to its partner in each layer.",
        ),
        "alone_code": f"{c.cost('decaps', 'ml-kem-768', 'ours-768', metric='code')}",
        "rings": rings(),
        "gain_then": f"{c.verdict('gain-kyber-r2-768-decaps').measured:ratio}",
        "fidelity": c.fidelity(),
        "findings": c.findings(),
        "verdicts": pages.scoreboard(c.data, c.study),
        "every_claim": pages.folded_claims(c.data, c.study),
        "over_pqm4": f"{sum((peer(c, operation) for operation in KEM), Figure(0)) / ours:ratio}",
    }


build = Chapter.builder(values)
