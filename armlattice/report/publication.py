"""A comparison as a table for a publication. Every name stays text, whatever it holds."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from armlattice.backends.registry import MODEL_BACKENDS
from armlattice.catalog.index import Catalog
from armlattice.report import wording
from armlattice.results import tables
from armlattice.results.accuracy import Accuracy
from armlattice.results.comparison import Cell, Comparison, Line

_HEADINGS = {"parameters": "Parameters"}
_VERSION = re.compile(r"\b\d+\.\d+\.\d+\b")
_LATEX = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # A row's end would take either of the next two for its own argument.
    "[": "{[}",
    "*": "{*}",
    "]": "{]}",
    wording.TIMES: r"$\times$",
    wording.NONE: "--",
}
_MARKDOWN_MARKS = re.compile(r"[\\`*_{}\[\]<>|$~&#!]")


def _compiler(row: Any) -> str:
    name = "Clang" if row.compiler.startswith("clang") else "GCC"
    version = _VERSION.search(row.compiler_version)
    return f"{name} {version[0]} -{row.level}" if version else f"{row.compiler} -{row.level}"


def _chip(row: Any, catalog: Catalog) -> str:
    core = catalog.cores.get(row.core) if row.backend in MODEL_BACKENDS else None
    name = core.title if core else row.machine or row.core
    code = "" if row.target in (row.core, "host") else f", {row.target} code"
    return f"{name}{code}"


def _listed(names: Any) -> str:
    *most, last = dict.fromkeys(names)
    return f"{'; '.join(most)} and {last}" if most else str(last)


def _variable_time(comparison: Comparison, catalog: Catalog) -> Iterator[str]:
    rows = comparison.rows
    study = catalog.studies.get(rows.paper.iloc[0])
    for name, own in rows.groupby("variant", sort=False) if study else ():
        entry = study.variants.get(str(name)) if study else None
        excused = study.variable_time(entry) if study and entry else {}
        if operations := [each for each in own.operation.unique() if each in excused]:
            yield f"Constant time is not checked for {', '.join(operations)} of {name}."


def caption(comparison: Comparison, catalog: Catalog) -> str:
    """Names the units, the cores, the compilers and each model's error."""
    rows, errors = comparison.rows, Accuracy(catalog)
    settings: list[Any] = list(rows.drop_duplicates([*tables.SETTING, "machine"]).itertuples())
    named = rows.drop_duplicates("metric")
    units = [
        unit if unit.endswith(metric) or metric == "time" else f"{metric} in {unit}"
        for metric, unit in zip(named.metric, named.unit, strict=True)
    ]
    what = " and ".join(dict.fromkeys(units))
    sentences = [
        f"{what[0].upper()}{what[1:]} on {_listed(_chip(row, catalog) for row in settings)}, "
        f"compiled by {_listed(map(_compiler, settings))}, "
        f"from armlattice's {_listed(row.backend for row in settings)} backend.",
        *(wording.error_behind(row, errors) for row in settings),
        *_variable_time(comparison, catalog),
    ]
    return " ".join(filter(None, dict.fromkeys(sentences)))


def has_gain(cell: Cell | None) -> bool:
    return cell is not None and not math.isnan(cell.gain)


def amount(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:,.1f}"


@dataclass(frozen=True)
class Publication:
    comparison: Comparison
    caption: str
    labels: Mapping[str, str]
    """Words to show in place of some names."""

    def label(self, name: str) -> str:
        return " ".join(self.labels.get(name.lower(), name).split())

    @property
    def full_caption(self) -> str:
        if not any(has_gain(cell) for line in self.comparison.lines for cell in line.cells):
            return self.caption
        reference = self.label(self.comparison.reference)
        return f"{self.caption} Ratios are speed-ups over {reference}."

    @property
    def column_names(self) -> list[str]:
        columns = self.comparison.columns
        if len({metric for _, metric in columns}) == 1:
            return [self.label(operation) for operation, _ in columns]
        return [f"{self.label(operation)}, {self.label(metric)}" for operation, metric in columns]

    @property
    def name_headings(self) -> list[str]:
        leading = self.comparison.leading
        return [*(_HEADINGS.get(name, name.capitalize()) for name in leading), "Variant"]

    @property
    def gained(self) -> list[bool]:
        """For each column, whether a column of speed-ups stands beside it."""
        cells = zip(*(line.cells for line in self.comparison.lines), strict=True)
        return [any(map(has_gain, column)) for column in cells]

    def names(self, line: Line) -> list[str]:
        return list(map(self.label, [*line.group, line.variant]))

    def figures(self, line: Line) -> Iterator[str]:
        for cell, gained in zip(line.cells, self.gained, strict=True):
            yield amount(cell.value) if cell else wording.NONE
            if gained:
                yield wording.ratio(cell.gain) if cell and has_gain(cell) else ""

    def headings(self) -> list[str]:
        headings = self.name_headings
        for name, gained in zip(self.column_names, self.gained, strict=True):
            headings += [name, f"{name}, speed-up"] if gained else [name]
        return headings


def _in_latex(text: str) -> str:
    escaped = (_LATEX.get(letter, letter) for letter in re.sub(r"-(?=-)", "-\0", text))
    return "".join(escaped).replace("\0", "{}")  # Two hyphens would become a dash.


def _latex_row(cells: Sequence[str]) -> str:
    return f"    {' & '.join(cells)} \\\\"


def latex(table: Publication, *, standalone: bool) -> str:
    """It needs the package booktabs. A `standalone` table is a whole document."""
    headings = list(map(_in_latex, table.name_headings))
    alignment = "l" * len(headings)
    for name, gained in zip(table.column_names, table.gained, strict=True):
        alignment += "r@{\\enspace}r" if gained else "r"
        span = f"\\multicolumn{{2}}{{c}}{{{_in_latex(name)}}}"
        headings.append(span if gained else _in_latex(name))
    body, last_group = [], None
    for line in table.comparison.lines:
        names = table.names(line)
        if line.group == last_group:
            names[:-1] = [""] * len(line.group)
        else:
            body.append(r"    \midrule")
        body.append(_latex_row(list(map(_in_latex, [*names, *table.figures(line)]))))
        last_group = line.group
    lines = [
        r"\begin{table}",
        r"  \centering",
        f"  \\caption{{{_in_latex(table.full_caption)}}}",
        f"  \\begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        _latex_row(headings),
        *body,
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    if standalone:
        start = [r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}"]
        lines = [*start, r"\usepackage{booktabs}", r"\begin{document}", *lines, r"\end{document}"]
    return "\n".join(lines) + "\n"


def _in_markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", text)


def markdown(table: Publication) -> str:
    headings, names = table.headings(), len(table.name_headings)
    rows = [headings, *([*table.names(n), *table.figures(n)] for n in table.comparison.lines)]
    lines = [f"| {' | '.join(map(_in_markdown, row))} |" for row in rows]
    lines.insert(1, "|" + ":--|" * names + "--:|" * (len(headings) - names))
    return "\n".join([*lines, "", _in_markdown(table.full_caption)]) + "\n"


def csv(table: Publication) -> str:
    """Its figures are plain numbers. The caption is a last column, to survive sorting."""
    rows = []
    for line in table.comparison.lines:
        row: list[str | float] = [*table.names(line)]
        for cell, gained in zip(line.cells, table.gained, strict=True):
            row.append(cell.value if cell else math.nan)
            if gained:
                row.append(round(cell.gain, 4) if cell else math.nan)
        rows.append([*row, table.full_caption])
    return tables.as_text(pd.DataFrame(rows, columns=[*table.headings(), "Caption"]))
