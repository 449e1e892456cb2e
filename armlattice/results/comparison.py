"""Picks the figures for one table of a publication, and lays them out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from armlattice.backends.registry import DEFAULT
from armlattice.catalog.schema import Platform
from armlattice.errors import InputError, choose
from armlattice.results import tables
from armlattice.results.ranking import COSTS

AXES = ("backend", "core", "target", "compiler", "level")
_KINDS = {"parameters": "parameter set"}


class Cell(NamedTuple):
    value: float
    error: float
    """The model's, as a share. It is NaN if there is none."""
    gain: float
    """The reference's figure over this one. It is NaN if the reference has none, or is this."""


class Line(NamedTuple):
    group: tuple[str, ...]
    """Its values in the `leading` columns."""
    variant: str
    role: str
    cells: list[Cell | None]


@dataclass(frozen=True)
class Comparison:
    rows: pd.DataFrame
    """The measurements that it shows."""
    leading: list[str]
    """The axes that have several values, and then `parameters`."""
    columns: list[tuple[str, str]]
    """Each is an operation and a metric."""
    lines: list[Line]
    reference: str


def _only(rows: pd.DataFrame, column: str, named: Sequence[str]) -> pd.DataFrame:
    """The rows with the named values, in the order in which those were named."""
    valid = rows[column].unique()
    try:
        kind = _KINDS.get(column, column)
        wanted = dict.fromkeys(choose(kind, name.lstrip("-"), valid) for name in named)
    except InputError as error:
        raise InputError(f"these results have no such figure: {error}") from None
    return pd.concat([rows[rows[column] == value] for value in wanted])


def one_paper(rows: pd.DataFrame, paper: str | None, variants: Sequence[str]) -> pd.DataFrame:
    if rows.empty:
        raise InputError("these results have no figure; run something first")
    if paper:
        return _only(rows, "paper", [paper])
    wanted = {name.lower() for name in variants}
    groups = {str(name): each for name, each in rows.groupby("paper", sort=False)}
    fitting = [name for name, each in groups.items() if wanted <= set(each.variant)] or list(groups)
    if len(fitting) > 1:
        raise InputError(f"name the paper: one of {', '.join(fitting)}")
    return groups[fitting[0]]


def _shared_by_all(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows for the values that every variant has, if there are any."""
    everyone = rows.groupby(column).variant.transform("nunique") == rows.variant.nunique()
    return rows[everyone] if everyone.any() else rows


def narrowed(
    rows: pd.DataFrame, named: Mapping[str, Sequence[str]], home: Platform | None
) -> pd.DataFrame:
    """`named` has the values asked for, by column. Other axes take the paper's, where they can."""
    for column, values in named.items():
        rows = _only(rows, column, values) if values else rows
    if not named["metric"]:
        rows = rows[rows.metric.isin(COSTS)]
    usual = {"backend": DEFAULT.name} | (home.model_dump() if home else {})
    for column in (*AXES, "operation", "parameters"):
        if named["variant"] and not named[column]:
            rows = _shared_by_all(rows, column)
        if not named[column] and (rows[column] == usual.get(column)).any():
            rows = rows[rows[column] == usual[column]]
    for column, values in named.items():
        present = set(rows[column].str.lower())
        if absent := [value for value in values if value.lstrip("-").lower() not in present]:
            kind = _KINDS.get(column, column)
            raise InputError(
                f"these results have no figure for the {kind} {absent[0]} in this table"
            )
    return rows


def laid_out(
    rows: pd.DataFrame, named: Mapping[str, Sequence[str]], against: str | None
) -> Comparison:
    """A line for each setting, set and variant, and a column for each operation and metric."""

    def in_order(column: str) -> list[str]:
        valid = rows[column].unique()
        return list(
            dict.fromkeys([choose(column, n.lstrip("-"), valid) for n in named[column]] or valid)
        )

    variants = in_order("variant")
    reference = "baseline" if "baseline" in variants else variants[0]
    if against:
        reference = choose("variant of this table", against, variants)
    leading = [*(axis for axis in AXES if rows[axis].nunique() > 1), "parameters"]
    present = set(zip(rows.operation, rows.metric, strict=True))
    columns = [
        (o, m) for o in in_order("operation") for m in in_order("metric") if (o, m) in present
    ]

    found: dict[tuple[str, ...], dict[str, dict[tuple[str, str], dict[str, Any]]]] = {}
    for row in tables.as_rows(rows):
        by_variant = found.setdefault(tuple(row[name] for name in leading), {})
        by_variant.setdefault(row["variant"], {})[row["operation"], row["metric"]] = row

    def cell(row: dict[str, Any] | None, other: dict[str, Any] | None) -> Cell | None:
        if not row:
            return None
        has_gain = other and other is not row and row["value"] and row["metric"] in COSTS
        gain = other["value"] / row["value"] if other and has_gain else float("nan")
        return Cell(row["value"], row["model_error"], gain)

    orders = [in_order(name) for name in leading]
    lines = []
    for group in sorted(found, key=lambda each: list(map(list.index, orders, each))):
        theirs = found[group].get(reference, {})
        for variant in filter(found[group].__contains__, variants):
            own = found[group][variant]
            cells = [cell(own.get(column), theirs.get(column)) for column in columns]
            lines.append(Line(group, variant, next(iter(own.values()))["role"], cells))
    return Comparison(rows, leading, columns, lines, reference)
