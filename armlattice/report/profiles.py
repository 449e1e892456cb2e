"""Prints a profile: the functions, the loops, the hottest loop, and what bounds its speed."""

from typing import Any

from armlattice.backends.qemu import bounds
from armlattice.backends.qemu.profile import Row, cycles_of
from armlattice.catalog.core import AnyCore, Core
from armlattice.driver.plugin.table import CAUSES
from armlattice.report import terminal, wording
from armlattice.toolchain.elf import Elf

LEGEND = (
    "issue: cycles in which it issued. It waited for: dependence, an earlier result; cache, "
    "a miss; pipe, a busy unit or slot; fetch, a taken or mispredicted branch."
)
MOST_LOOPS = 6
WITHIN, CARRIED = "*", "+"
"""The marks of the two chains."""

_CYCLE_COUNTERS = ("cycles", *CAUSES)
_CAUSE_COLUMNS = tuple(f">{cause}" for cause in CAUSES)
_LEAST_SHOWN = 0.05  # Fewer cycles a pass would be printed as 0.0, and are left blank.


def _passes(loop: list[Row]) -> float:
    return float(max(row["executed"] for row in loop))


def _pressures(core: AnyCore, rows: list[Row], passes: float = 1) -> list[bounds.Pressure]:
    lines, counts = [row["line"] for row in rows], [row["executed"] / passes for row in rows]
    return bounds.pressures(core, lines, counts)


def _show_functions(title: str, functions: list[Row], total: float) -> None:
    rows = []
    for row in functions:
        amounts = [wording.amount(row[name]) for name in ("calls", "executed", "cycles")]
        shares = [f"{row[counter] / total:.1%}" for counter in _CYCLE_COUNTERS]
        rows.append([row["function"], *amounts, *shares])
    columns = ["function", ">calls", ">instructions", ">cycles", ">share", *_CAUSE_COLUMNS]
    terminal.show(title, columns, rows, "A function's cycles leave out those of its callees.")


def _show_loops(loops: list[list[Row]], core: AnyCore, program: Elf, total: float) -> None:
    rows = []
    for loop in loops[:MOST_LOOPS]:
        passes, spent = _passes(loop), cycles_of(loop)
        floor = _pressures(core, loop, passes)[0]
        place = program.source_line(loop[0]["address"]).rpartition(", inlined at ")[2]
        figures = [f"{spent / total:.1%}", f"{spent / passes:.1f}", f"{floor.cycles:.1f}"]
        rows.append([place, wording.amount(passes), *figures, floor.pipe])
    title = f"The {len(rows)} busiest of {len(loops)} loops" if loops[MOST_LOOPS:] else "Loops"
    terminal.show(title, ["loop", ">passes", ">share", ">a pass", ">floor", "set by"], rows)


def _chain_marks(core: AnyCore, loop: list[Row], *, repeats: bool) -> tuple[dict[int, str], str]:
    """A mark for each address on a chain, and a sentence on the chains."""
    if not isinstance(core, Core):
        return {}, "This core finishes each instruction before the next, so no chain holds it up."
    usual = [row for row in loop if 2 * row["executed"] >= _passes(loop)]
    within, carried = bounds.chains(core, [row["line"] for row in usual])
    marks = {usual[index]["address"]: WITHIN for index in within.lines}
    words = f"{WITHIN} The critical chain takes {within.cycles:g} cycles from start to end."
    if repeats:
        for index in carried.lines:
            marks[usual[index]["address"]] = marks.get(usual[index]["address"], "") + CARRIED
        words += f" {CARRIED} The one from each pass into the next takes {carried.cycles:.3g}."
    return marks, words


def _show_loop(found: dict[str, Any], core: AnyCore, total: float) -> None:
    loop, repeats = found["loop"], bool(found["loops"])
    passes, spent = _passes(loop), cycles_of(loop)
    marks, chains = _chain_marks(core, loop, repeats=repeats)
    rows = []
    for row in loop:
        per_pass = [row[counter] / passes for counter in _CYCLE_COUNTERS]
        cells = [f"{cycles:.1f}" if cycles >= _LEAST_SHOWN else "" for cycles in per_pass]
        rows.append([f"{row['address']:x}", row["text"], *cells, marks.get(row["address"], "")])
    title = (
        f"{'Hottest loop' if repeats else 'Code without a loop'}, at {found['loop_source']}: "
        f"{spent / total:.1%} of the cycles, {spent / passes:.1f} a pass"
    )
    columns = ["address", "instruction", ">cycles", *_CAUSE_COLUMNS, "chain" if marks else ""]
    terminal.show(title, columns, rows, note=f"{LEGEND}\n{chains}")


def _show_pressure(found: dict[str, Any], core: AnyCore, scope: str) -> None:
    loop, within = found["loop"], found["within"]
    passes, spent = _passes(loop), cycles_of(within)
    a_pass = cycles_of(loop) / passes
    in_loop, overall = _pressures(core, loop, passes), _pressures(core, within)
    by_pipe = {pressure.pipe: pressure.cycles for pressure in in_loop}
    rows = []
    for pipe, units, cycles in overall:
        own = by_pipe.get(pipe, 0)
        cells = [f"{own:.1f}", f"{own / a_pass:.0%}"] if own else ["", ""]
        rows.append([pipe, str(units), *cells, wording.amount(cycles), f"{cycles / spent:.0%}"])
    floors = (
        f"The floor of a pass is {in_loop[0].cycles:.1f} cycles, set by {in_loop[0].pipe}; "
        f"it takes {a_pass:.1f}. The floor of {scope} is {wording.amount(overall[0].cycles)}, "
        f"set by {overall[0].pipe}; it takes {wording.amount(spent)}."
    )
    columns = ["pipe", ">units", ">a pass", ">busy", f">{scope}", ">busy"]
    terminal.show("Pressure on each pipe, in cycles for each of its units", columns, rows, floors)


def show(
    title: str, found: dict[str, Any], core: AnyCore, program: Elf, function: str | None
) -> None:
    """`found` is what `backends.qemu.profile.profile` gives."""
    total = cycles_of(found["functions"])
    _show_functions(title, found["functions"], total)
    if len(found["loops"]) > 1:
        _show_loops(found["loops"], core, program, total)
    _show_loop(found, core, total)
    _show_pressure(found, core, function or "the whole call")
