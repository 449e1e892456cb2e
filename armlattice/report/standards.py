"""The tables and plots that the chapters on ML-KEM and ML-DSA have in common."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from armlattice.backends.qemu import bounds
from armlattice.isa import a64
from armlattice.isa.listing import Line
from armlattice.report import plots
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.markup import code
from armlattice.report.pages import table
from armlattice.results import accuracy, tables

STEPS = ("baseline", "neon-ring", "neon-bytes", "lazy-keccak", "ours")
_BATCHES = (2, 3, 4)
_MULTIPLICATIONS = (("mul", "v0.8h, v1.8h, v2.8h"), ("smlal", "v0.4s, v1.4h, v2.4h"))


class Work(NamedTuple):
    """The least that one operation must do, with these algorithms."""

    permutations: float
    multiplications: float
    """Instructions on whole vectors."""
    widening: float
    """Instructions that give products of twice their operands' width."""


def best_variant(c: Chapter, core: str) -> str:
    return "ours-sha3" if "sha3" in c.data.catalog.cores[core].usable("aarch64") else "ours"


def steps(c: Chapter, operation: str, parameters: str) -> str:
    total, permuting = (
        [c.cost(operation, parameters, variant, metric=metric).value / 1000 for variant in STEPS]
        for metric in ("cycles", "permutation-cycles")
    )
    rest = [whole - part for whole, part in zip(total, permuting, strict=True)]
    page = plots.stacked_bars(
        STEPS,
        {"Keccak's permutation": permuting, "everything else": rest},
        f"thousands of modelled cycles ({c.where})",
    )
    caption = f"The operation {operation} of {parameters.upper()}, after each step."
    return c.gallery.add(f"{c.study.name}-steps", page, caption)


def kernels(c: Chapter, names: Sequence[str], parameters: str) -> str:
    rows = []
    for name in names:
        old, new = (c.cost(name, parameters, variant) for variant in ("baseline", "ours"))
        rows.append([code(name), f"{old}", f"{new}", f"{old / new:ratio}"])
    columns = ["Kernel", ">Portable C", ">NEON", ">Speed-up"]
    return table(columns, rows, f"Modelled cycles on {c.where}.")


def _per_state(c: Chapter, core: str) -> list[Figure]:
    """The cycles for each state, alone and in each size of batch."""
    variant = best_variant(c, core)
    batches = (c.cost("batch", f"keccak-x{n}", variant, core=core) / n for n in _BATCHES)
    return [c.cost("permute", "keccak-f1600", variant, core=core), *batches]


def keccak(c: Chapter, cores: Sequence[str]) -> str:
    rows = []
    for core in cores:
        portable = c.cost("permute", "keccak-f1600", "baseline", core=core)
        rows.append([code(core), *(f"{each:,.0f}" for each in (portable, *_per_state(c, core)))])
    columns = ["Core", ">Portable C", ">Alone", *(f">{n} at once" for n in _BATCHES)]
    return table(columns, rows, "Modelled cycles for each state.")


def _multiplying(c: Chapter, core: str, work: Work) -> float:
    """The cycles for which the multiplications alone keep the core's busiest pipe busy."""
    lines = [
        Line(0, 4, name, a64.decode(name, operands), False) for name, operands in _MULTIPLICATIONS
    ]
    counts = [work.multiplications, work.widening]
    return bounds.pressures(c.data.catalog.cores[core], lines, counts)[0].cycles


def floors(c: Chapter, cores: Sequence[str], parameters: str, work: Mapping[str, Work]) -> str:
    rows = []
    for core in cores:
        cheapest = min(_per_state(c, core), key=lambda each: each.value)
        for operation, least in work.items():
            hashing, multiplying = cheapest * least.permutations, _multiplying(c, core, least)
            ours = c.cost(operation, parameters, best_variant(c, core), core=core)
            floor = hashing + Figure(multiplying)
            cells = [f"{hashing:,.0f}", f"{multiplying:,.0f}", f"{ours}", f"{floor / ours:.0%}"]
            rows.append([code(core), code(operation), *cells])
    columns = ["Core", "Operation", ">Permuting", ">Multiplying", ">Ours", ">The floor's share"]
    return table(columns, rows, f"Modelled cycles of {parameters.upper()}.")


def _outcome(ours: Figure, theirs: Figure) -> str:
    if accuracy.too_close(ours.value, theirs.value, ours.error):
        return "level"
    return "ahead" if ours.value < theirs.value else "behind"


def race(c: Chapter, peer: str, sets: Sequence[str]) -> str:
    """A row for each of the peer's recorded figures on these sets, if ours was measured too."""
    path, mark = c.data.recorded(f"{c.study.name}.csv") or (None, "")
    key = ["core", "operation", "parameters"]
    found = (
        tables.read_columns(path, texts=[*key, "source"], numbers=["cycles"], key=key)
        if path
        else None
    )
    rows = []
    sources: dict[str, None] = {}
    for row in [] if found is None else tables.as_rows(found):
        core, operation, parameters = (row[name] for name in key)
        ours = c.cost(operation, parameters, best_variant(c, core), core=core)
        if parameters not in sets or math.isnan(ours.value):
            continue
        theirs, sources[row["source"]] = Figure(row["cycles"], mark, ours.error), None
        cells = [f"{theirs.value:,.0f}{mark}", f"{ours:,.0f}", f"{theirs / ours:ratio}"]
        named = [code(parameters)] * (len(sets) > 1)
        rows.append([code(core), *named, code(operation), *cells, _outcome(ours, theirs)])
    if not rows:
        return f"*These are timed by* `./reproduce --paper {c.study.name} --full`."
    columns = [
        "Core",
        *["Set"] * (len(sets) > 1),
        "Operation",
        f">{peer}",
        ">Ours",
        ">Speed-up",
        "We are",
    ]
    note = (
        f"Modelled cycles, under GCC 12 -O3. The peer is {'; '.join(sources)}. "
        "A lead that is smaller than the model's error counts as level."
    )
    return table(columns, rows, note)
