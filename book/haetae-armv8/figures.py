"""The numbers, tables and plots of the HAETAE chapter."""

import math
from typing import Any

import numpy as np
import pandas as pd

from armlattice.report import pages, plots
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure, notes
from armlattice.report.markup import code
from armlattice.report.pages import table
from armlattice.results import tables
from oracle.haetae.parameters import SETS

V1, V2, EXPECTED = "haetae-v1-120", "haetae-v2-120", 6
M1_CYCLES_PER_NS = 3.2
OPERATIONS = ("keygen", "sign", "verify")
STEPS = ("inlined", "neon-ntt", "two-way", "samplers", "ours", "ours-sha3")
KERNELS = {
    "ntt": "One NTT",
    "intt": "Its inverse",
    "dot": "A sum of four products",
    "energies": "Five FFTs",
    "uniform": "A uniform polynomial",
    "trials": "256 Gaussian trials",
    "scale": "Scaling 256 of them",
    "decode": "Decoding a signature",
    "streams": "Six permutations",
}
_EXHIBIT = ["variant", "parameters", "quantity"]
OUTPUT_COLUMNS = {
    "attempts": {"texts": ["experiment"], "numbers": ["version", "key", "rounds"]},
    "exhibits": {"texts": _EXHIBIT, "numbers": ["value"], "key": _EXHIBIT},
}


def output(c: Chapter, name: str) -> tuple[pd.DataFrame, str]:
    """A table of the experiment's own rules. If the run left it empty, the recorded one."""
    file = f"haetae-armv8-{name}.csv"
    for path, mark in filter(None, (c.data.output(c.study, file), c.data.recorded(file))):
        if len(found := tables.read_columns(path, **OUTPUT_COLUMNS[name])):
            return found, mark
    raise FileNotFoundError(f"neither this run nor data/ has {file}")


def counted(c: Chapter, experiment: str, version: int) -> tuple[Any, str]:
    found, mark = output(c, "attempts")
    rows = found[(found.experiment == experiment) & (found.version == version)]
    return rows.rounds.to_numpy(int), mark


def signing(c: Chapter, name: str, rounds: float) -> Figure:
    """The baseline's cost is linear in the rounds, and was timed at two numbers of them."""
    one, usual = (c.cost("sign", label, "baseline") for label in (f"{name}-one-round", name))
    return one + (usual - one) * ((rounds - 1) / (EXPECTED - 1))


def rounds(c: Chapter) -> str:
    page, axes = plots.canvas(3, plots.NARROW)
    places = np.arange(1, 31)
    for version in (1, 2):
        taken, mark = counted(c, "many keys", version)
        shares = 100 * np.bincount(np.minimum(taken, 30), minlength=31)[1:] / len(taken)
        style: Any = plots.style(version)
        axes.bar(places + 0.4 * version - 0.6, shares, 0.4, label=f"version {version}.0", **style)
    chance = 100 * (1 - 1 / EXPECTED) ** (places - 1) / EXPECTED
    axes.plot(places, chance, ":", color="#333333", label="if one round in six succeeds")
    axes.set(xlabel="rounds (the last bar has all from 30 on)", ylabel="share of keys, %")
    axes.legend()
    caption = f"One signature with each of {len(taken):,} keys{mark}, at level 120. {notes([mark])}"
    return c.gallery.add("haetae-rounds", page, caption)


def luck(c: Chapter) -> str:
    columns = []
    for version, name in ((1, V1), (2, V2)):
        taken, mark = counted(c, "many keys", version)
        costs = np.array([signing(c, name, n).value for n in taken])
        ratios, marked = costs[:, None] / costs, max(mark, signing(c, name, 1).mark)
        margin = 1.96 * taken.std(ddof=1) / math.sqrt(len(taken))
        columns.append(
            [
                f"{taken.mean():.1f} ± {margin:.1f}{mark}",
                f"{np.median(taken):.0f} and {taken.max()}{mark}",
                f"{signing(c, name, 2) - signing(c, name, 1)}",
                f"{Figure(costs.mean(), marked)}",
                *(f"{Figure(2 * (ratios >= r).mean(), marked):.0%}" for r in (1.5, 3)),
            ]
        )
    names = ["Mean rounds, with a 95% interval", "Median and most", "Cycles for each round"]
    names += ["Mean cycles", *(f"Pairs of keys that differ by {r}× or more" for r in ("1.5", "3"))]
    rows = [list(row) for row in zip(names, *columns, strict=True)]
    return table(
        ["", ">Version 1.0", ">Version 2.0"], rows, f"The baseline, modelled on {c.where}."
    )


def ceiling(c: Chapter) -> str:
    calls = {  # in version 1.0: polynomials frozen, polynomials centred, and draws
        "keygen": (20, 0, 1),
        "sign": (2 * EXPECTED, 0, EXPECTED),
        "verify": (0, 2, 0),
    }
    rows = []
    for operation, counts in calls.items():
        whole = c.cost(operation, V1, "baseline")
        parts = zip(("freeze", "centre", "draw"), counts, strict=True)
        spent = sum((c.cost(part, V2, "baseline") * count for part, count in parts), Figure(0))
        rebuilt = c.cost(operation, V1, "paper" if counts[2] else "reductions")
        gains = (whole / (whole - spent), whole / rebuilt)
        rows.append([code(operation), f"{spent / whole:.1%}", *(f"{g:ratio}" for g in gains)])
    columns = ["Version 1.0", ">Share of these parts", ">If they were free", ">Rebuilt"]
    return table(columns, rows, f"Of today's baseline's cycles, modelled on {c.where}.")


def exhibit(c: Chapter, variant: str, parameters: str, quantity: str) -> Figure:
    found, mark = output(c, "exhibits")
    values = found.set_index(["variant", "parameters", "quantity"]).value
    return Figure(values.get((variant, parameters, quantity), math.nan), mark)


def early(c: Chapter) -> str:
    rows = []
    for name in (V1, V2):
        answer = {0: "accepts", 1: "rejects"}.get(
            exhibit(c, "as-printed", name, "rejected").value, ""
        )  # type: ignore[call-overload]
        gains = (
            exhibit(c, "baseline", name, metric) / exhibit(c, "as-printed", name, metric)
            for metric in ("instructions", "cycles")
        )
        rows.append([code(name), answer, *(f"{gain:ratio}" for gain in gains)])
    columns = ["Set", "On a valid signature, it", ">In instructions", ">In modelled cycles"]
    return table(columns, rows, "The exhibit's apparent speed-up over today's baseline.")


def timer(c: Chapter) -> str:
    rows = [
        [code(variant), *(f"{exhibit(c, variant, 'timer', q):.0f}" for q in ("true", "printed"))]
        for variant in ("paper", "unsaved")
    ]
    note = "Nanoseconds, from the compiled timer on 10,000 given pairs of readings."
    return table(["Generator", ">The clock's", ">Printed"], rows, note)


def gain(c: Chapter, operation: str, name: str = V2, variant: str = "ours", **axes: str) -> Figure:
    return c.cost(operation, name, "baseline", **axes) / c.cost(operation, name, variant, **axes)


def steps(c: Chapter) -> str:
    series = {v: [gain(c, operation, V2, v) for operation in OPERATIONS] for v in STEPS}
    page = plots.grouped_bars(OPERATIONS, series, f"modelled speed-up ({c.where})", ".2f", V2)
    return c.gallery.add("haetae-steps", page, "Each step over the baseline. Longer is faster.")


def kernels(c: Chapter) -> str:
    rows = [
        [
            title,
            *(f"{c.cost(name, V2, variant)}" for variant in ("baseline", "ours")),
            *(f"{gain(c, name, core=core):ratio}" for core in ("apple-m1", "cortex-a72")),
        ]
        for name, title in KERNELS.items()
    ]
    columns = ["Kernel", ">Baseline", ">Ours", ">On the M1", ">On the Cortex-A72"]
    return table(columns, rows, "Modelled cycles on the M1, and speed-ups.")


def whole(c: Chapter) -> str:
    rows = []
    for p, operation in ((p, operation) for p in SETS for operation in OPERATIONS):
        gains = [gain(c, operation, p.name, variant) for variant in ("ours", "ours-sha3")]
        gains += [
            gain(c, operation, p.name, **a) for a in ({"backend": "gem5"}, {"core": "cortex-a72"})
        ]
        cycles = f"{c.cost(operation, p.name, 'ours')}"
        rows.append([code(p.name), code(operation), cycles, *(f"{g:ratio}" for g in gains)])
    columns = ["Set", "Operation", ">Ours", ">Speed-up", ">With SHA-3", ">In gem5", ">Cortex-A72"]
    note = (
        "Modelled cycles on the M1, and speed-ups over the baseline on the same seeds. "
        "In gem5 and on other cores, a run times only level 120."
    )
    return table(columns, rows, note)


def values(c: Chapter) -> dict[str, str]:
    taken, mark = counted(c, "benchmark key", 1)
    unlucky = signing(c, V1, taken.mean()) / signing(c, V1, EXPECTED)
    parts = (rounds, luck, ceiling, early, timer, steps, kernels, whole)
    return {
        **{part.__name__: part(c) for part in parts},
        **{f"gain_{operation}": f"{gain(c, operation):ratio}" for operation in OPERATIONS},
        **c.diagrams(
            balls="Rejection in two dimensions. The last picture does not show s.",
            scan="The scan on a table of 16 thresholds. Only the coloured ones are compared.",
            hybrid="Which parts of the core work on which state of Keccak.",
        ),
        "fidelity": c.fidelity({"ns": M1_CYCLES_PER_NS}),
        "findings": c.findings(),
        "replayed_sign": f"{c.verdict('main-sign').replayed:ratio}",
        "replayed_verify": f"{c.verdict('main-verify').replayed:ratio}",
        "verdicts": pages.scoreboard(c.data, c.study),
        "benchmark_rounds": f"{taken.mean():.1f}{mark}",
        "benchmark_cost": f"{unlucky:ratio}",
    }


build = Chapter.builder(values)
