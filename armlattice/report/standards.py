"""The tables and plots that the chapters on ML-KEM and ML-DSA have in common."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from armlattice.backends.qemu import bounds
from armlattice.backends.registry import DEFAULT, DETAILED
from armlattice.isa import a64
from armlattice.isa.listing import Line
from armlattice.report import plots
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.markup import code
from armlattice.report.pages import table
from armlattice.results import accuracy, tables

STEPS = ("baseline", "neon-ring", "neon-bytes", "lazy-keccak", "ours")
Place = tuple[str, str, str]
"""A core, an operation and a parameter set."""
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


def memory(c: Chapter, operations: Sequence[str], parameters: str) -> str:
    """The stack of each operation, beside that of the baseline and of the peer."""
    theirs, core = _peer_rows(c, DEFAULT.name, "stack"), c.study.experiment.platform.core
    rows = []
    for operation in operations:
        own = (c.cost(operation, parameters, v, metric="stack") for v in ("baseline", "ours"))
        peer, _ = theirs.get((core, operation, parameters), (Figure(), ""))
        rows.append([code(operation), *map(format, (*own, peer))])
    note = f"Bytes of stack in {parameters.upper()} on {c.where}. Less is better."
    return table(["Operation", ">Baseline", ">Ours", ">The peer"], rows, note)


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


def outcome(ours: Figure, theirs: Figure) -> str:
    if math.isnan(ours.value + theirs.value):
        return ""
    if accuracy.too_close(ours.value, theirs.value, ours.error):
        return "level"
    return "ahead" if ours.value < theirs.value else "behind"


def _peer_rows(c: Chapter, backend: str, column: str = "cycles") -> dict[Place, tuple[Figure, str]]:
    """The peer's recorded figures on one backend, each with its repository and commit."""
    path, mark = c.data.recorded(f"{c.study.name}.csv") or (None, "")
    if not path:
        return {}
    key = ["core", "operation", "parameters", "backend"]
    found = tables.read_columns(path, texts=[*key, "source"], numbers=[column], key=key)
    return {
        (row["core"], row["operation"], row["parameters"]): (
            Figure(row[column], mark),
            row["source"],
        )
        for row in tables.as_rows(found)
        if row["backend"] == backend
    }


def rivals(
    c: Chapter, core: str, operation: str, parameters: str, backend: str = DEFAULT.name
) -> tuple[Figure, Figure]:
    """Our cycles and the peer's. One model timed both, so both carry its error."""
    ours = c.cost(operation, parameters, best_variant(c, core), core=core, backend=backend)
    theirs, _ = _peer_rows(c, backend).get((core, operation, parameters), (Figure(), ""))
    return ours, replace(theirs, error=ours.error)


def in_both_models(c: Chapter, operation: str, parameters: str, cores: Sequence[str]) -> str:
    """What each step gains over the one before it, in `qemu` and in gem5."""
    rows = []
    for core, (before, step) in itertools.product(cores, itertools.pairwise(STEPS)):
        gains = (
            c.cost(operation, parameters, before, core=core, backend=backend)
            / c.cost(operation, parameters, step, core=core, backend=backend)
            for backend in (DEFAULT.name, DETAILED.name)
        )
        rows.append([code(step), code(core), *(f"{gain:ratio}" for gain in gains)])
    note = f"Modelled speed-ups of {operation} in {parameters.upper()}, each over the step before."
    return table(["Step", "Core", ">In qemu", ">In gem5"], rows, note)


def race(c: Chapter, peer: str, sets: Sequence[str], backend: str = DEFAULT.name) -> str:
    """A row for each of the peer's recorded figures on these sets, if ours was measured too."""
    rows = []
    sources: dict[str, None] = {}
    for (core, operation, parameters), (_, source) in _peer_rows(c, backend).items():
        if parameters not in sets:
            continue
        ours, theirs = rivals(c, core, operation, parameters, backend)
        if math.isnan(ours.value):
            continue
        sources[source] = None
        cells = [f"{theirs:,.0f}", f"{ours:,.0f}", f"{theirs / ours:ratio}"]
        named = [code(parameters)] * (len(sets) > 1)
        rows.append([code(core), *named, code(operation), *cells, outcome(ours, theirs)])
    if not rows:
        option = "--full" if backend == DEFAULT.name else f"--backend {backend}"
        return f"*These are timed by* `./reproduce --paper {c.study.name} {option}`."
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
        f"Cycles modelled by {backend}, under GCC 12 -O3. The peer is {'; '.join(sources)}. "
        "A lead that is smaller than the model's error counts as level."
    )
    return table(columns, rows, note)
