"""The rankings that a run prints: one table for each operation in each setting."""

import itertools
from collections.abc import Sequence
from typing import Any

import pandas as pd

from armlattice.catalog.index import Catalog
from armlattice.report import terminal, wording
from armlattice.report.marks import Marks
from armlattice.results import accuracy, tables
from armlattice.results.ranking import COSTS, Ranking

MOST_SETS = 3


def _spread(sets: Sequence[str], count: int) -> list[str]:
    """The first, the last, and others at even distances between them."""
    places = (index * (len(sets) - 1) // max(count - 1, 1) for index in range(count))
    return list(dict.fromkeys(sets[place] for place in places))


def _shown_sets(ranking: Ranking, count: int) -> list[str]:
    if ranking.shared_sets:
        return _spread(ranking.shared_sets, count)
    # Those with the fewest sets choose first, so that as many variants as possible show a figure.
    has, chosen = ranking.costs.notna(), list[str]()
    for name in has.sum(axis="columns").sort_values(kind="stable").index:
        own = [str(each) for each in has.columns[has.loc[name].to_numpy()]]
        if not set(own) & set(chosen):
            chosen.append(own[0])
    return [name for name in has.columns if name in chosen[:count]]


def _closeness(ranking: Ranking, error: float) -> list[bool]:
    """For each variant, whether the model cannot tell it from the one above."""
    costs = 1 / ranking.speed_ups
    return [False, *(accuracy.too_close(*pair, error) for pair in itertools.pairwise(costs))]


def _basis(ranking: Ranking, shown: Sequence[str]) -> str:
    count = len(ranking.shared_sets)
    if count == 1 and len(ranking.costs.columns) == 1:
        return f"The speed-up is over {ranking.reference}."
    if count == 1:
        over = "on the one set that all were timed on"
    elif count:
        over = f"as the geometric mean of the {count} sets that all were timed on"
    else:
        over = "as the geometric mean of each variant's own sets"
    rest = " measurements.csv has every set." if len(shown) < len(ranking.costs.columns) else ""
    return f"Ranked by the speed-up over {ranking.reference}, {over}.{rest}"


def _columns(ranking: Ranking, first: Any, marks: Marks, sets: Sequence[str]) -> dict[str, Any]:
    names, error = ranking.order, first.model_error
    columns = {">rank": [str(rank) for rank in range(1, len(names) + 1)], "variant": names}
    for name in sets:
        amounts = map(wording.amount, ranking.costs[name][names])
        columns[f">{name} "] = [wording.with_margin(wording.Modelled(a, error)) for a in amounts]
    columns[">speed-up"] = [
        f"{wording.CLOSE} {wording.ratio(value)}" if close else wording.ratio(value)
        for value, close in zip(ranking.speed_ups, _closeness(ranking, error), strict=True)
    ]
    columns[">inputs tried"] = list(map(marks.tried, names))
    columns["marks"] = list(map(marks.beside, names))
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def _show_one(ranking: Ranking, first: Any, marks: Marks, errors: accuracy.Accuracy) -> None:
    for count in range(MOST_SETS, 0, -1):
        sets = _shown_sets(ranking, count)
        columns = _columns(ranking, first, marks, sets)
        if terminal.fits(columns):
            break
    notes = [_basis(ranking, sets), wording.error_behind(first, errors)]
    if any(_closeness(ranking, first.model_error)):
        notes.append(wording.CLOSE_NOTE)
    remarks = [remark for name in ranking.order for remark in marks.remarks(name)]
    terminal.show(
        f"{first.operation}: {first.unit} on {wording.setting(first)}",
        [heading.rstrip() for heading in columns],
        zip(*columns.values(), strict=True),
        "\n".join([" ".join(filter(None, notes)), *ranking.remarks(), *remarks]),
    )


def show(
    measurements: pd.DataFrame,
    named: Sequence[str],
    errors: accuracy.Accuracy,
    catalog: Catalog,
    variants: pd.DataFrame,
) -> None:
    """For each operation that a named variant was timed on, every variant, fastest first."""
    timed = measurements[measurements.metric.isin(COSTS)]
    for _, group in timed.groupby([*tables.SETTING, "operation", "metric"], sort=False):
        if group.variant.isin(named).any():
            first: Any = next(group.itertuples())
            marks = Marks.of(catalog.studies[first.paper], first, variants, measurements)
            _show_one(Ranking(group), first, marks, errors)
