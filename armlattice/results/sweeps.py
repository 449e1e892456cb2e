"""The result of a sweep: how each combination of its options fares."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from armlattice.catalog.study import Study
from armlattice.results import tables
from armlattice.results.ranking import COSTS, Ranking

GROUP = [*tables.SETTING, "operation", "metric"]
"""Within these columns, the points of a sweep can be compared."""
_FIGURES = ["variant", "parameters", "unit", "value", "model_error", "speed_up", "same_program_as"]


def macros(study: Study, name: str) -> list[str]:
    return list(study.sweeps[name][0].variant.sweep)


def rankings(study: Study, name: str, measurements: pd.DataFrame) -> Iterator[Ranking]:
    """Of the points and the baseline, for each setting and operation that has any point."""
    points = [entry.name for entry in study.sweeps[name]]
    rows = measurements[(measurements.paper == study.name) & measurements.metric.isin(COSTS)]
    for _, group in rows[rows.variant.isin(["baseline", *points])].groupby(GROUP, sort=False):
        if group.variant.isin(points).any():
            yield Ranking(group)


def _as_cell(value: str) -> str | int:
    """As text, a negative number would be guarded like a formula."""
    return int(value) if re.fullmatch(r"-[1-9][0-9]{0,9}", value) else value


def _rows(study: Study, name: str, ranking: Ranking) -> Iterator[dict[str, Any]]:
    reference = ranking.costs.loc[ranking.reference].to_dict()
    for row in tables.as_rows(ranking.rows):
        if (entry := study.variants[row["variant"]]).sweep == name:
            speed_up = reference.get(row["parameters"], float("nan")) / row["value"]
            twin = ranking.twins.get(entry.name, "")
            written = entry.variant.options.items()
            options = {f"option_{macro}": _as_cell(value) for macro, value in written}
            yield row | options | {"speed_up": round(speed_up, 4), "same_program_as": twin}


def table(study: Study, name: str, measurements: pd.DataFrame) -> pd.DataFrame:
    """A row for each point, setting, operation and parameter set."""
    rows = (row for each in rankings(study, name, measurements) for row in _rows(study, name, each))
    options = [f"option_{macro}" for macro in macros(study, name)]
    return pd.DataFrame(list(rows), columns=["format", *GROUP, *options, *_FIGURES])
