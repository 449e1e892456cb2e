"""A sweep's table, for the terminal and for the book."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from armlattice.catalog.study import Study
from armlattice.report import markup, terminal, wording
from armlattice.results import sweeps
from armlattice.results.ranking import Ranking

if TYPE_CHECKING:  # Drawing is slow to load, and the terminal does without it.
    from armlattice.report.plots import Gallery


def heading(ranking: Ranking) -> str:
    first: Any = next(ranking.rows.itertuples())
    return f"{first.operation}: {first.unit} on {wording.setting(first)}"


def _cells(study: Study, name: str, ranking: Ranking) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each point in the order of the variant's file."""
    macros, speed_ups = sweeps.macros(study, name), ranking.speed_ups
    points = [entry for entry in study.sweeps[name] if entry.name in speed_ups]
    best = max(speed_ups[entry.name] for entry in points)
    parameters = (ranking.shared_sets or list(ranking.costs.columns))[0]
    rows = []
    for entry in points:
        remarks = ["fastest"] if speed_ups[entry.name] == best else []
        if twin := ranking.twins.get(entry.name):
            remarks.append(f"the same program as {twin}")
        values = [entry.variant.options[macro] for macro in macros]
        cost = wording.amount(ranking.costs[parameters][entry.name])
        rows.append([*values, cost, wording.ratio(speed_ups[entry.name]), ", ".join(remarks)])
    return [*(f">{macro}" for macro in macros), f">{parameters}", ">speed-up", ""], rows


def _note(ranking: Ranking) -> str:
    count = len(ranking.shared_sets)
    mean = f", as the geometric mean of {count} sets" if count > 1 else ""
    return f"The speed-up is over {ranking.reference}{mean}."


def show(study: Study, name: str, measurements: pd.DataFrame) -> None:
    for ranking in sweeps.rankings(study, name, measurements):
        title = f"The sweep {name}, {heading(ranking)}"
        terminal.show(title, *_cells(study, name, ranking), note=_note(ranking))


def section(
    study: Study, name: str, measurements: pd.DataFrame, gallery: "Gallery"
) -> Iterator[str]:
    """For the page of a paper's variants."""
    from armlattice.report.sweep_plot import plot

    if not (rankings := list(sweeps.rankings(study, name, measurements))):
        return
    yield f"## The sweep {markup.code(name)}"
    caption = f"The speed-up at each point of the sweep {name}."
    yield gallery.add(f"{study.name}-sweep-{name}", plot(study, name, rankings), caption)
    for ranking in rankings:
        yield markup.table(*_cells(study, name, ranking), f"{heading(ranking)}. {_note(ranking)}")
