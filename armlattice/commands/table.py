"""armlattice table: a chosen comparison, as a table or a plot for a publication."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from armlattice.catalog.index import Catalog
from armlattice.errors import InputError, choose
from armlattice.files import shown, write_whole
from armlattice.report import publication
from armlattice.report.publication import Publication
from armlattice.results import comparison, kept, records, tables

PICTURES = ("pdf", "svg", "png")
FORMATS = {"latex": "latex", "tex": "latex", "markdown": "markdown", "md": "markdown", "csv": "csv"}
FORMATS |= {name: name for name in PICTURES}
"""By each name and each suffix."""
_OF_ONE_BUILD = ["paper", "variant", "target", "compiler", "level"]


@dataclass(frozen=True, kw_only=True)
class Request:
    paper: str | None
    named: Mapping[str, Sequence[str]]
    """The values that were asked for, by column of measurements.csv."""
    against: str | None
    labels: Sequence[str]
    format: str | None
    output: Path | None
    standalone: bool


def _format(request: Request) -> str:
    suffix = request.output.suffix.removeprefix(".") if request.output else "markdown"
    chosen = FORMATS[choose("format", request.format or suffix, FORMATS)]
    if chosen in PICTURES and not request.output:
        raise InputError(f"a plot needs a file: add --output NAME.{chosen}")
    if request.standalone and chosen != "latex":
        raise InputError("--standalone is for LaTeX")
    return chosen


def _labels(written: Sequence[str], rows: pd.DataFrame) -> dict[str, str]:
    columns = ("variant", "operation", "parameters", "metric", *comparison.AXES)
    names = dict.fromkeys(name for column in columns for name in rows[column])
    labels = {}
    for label in written:
        name, equals, text = label.partition("=")
        if not equals:
            raise InputError(f"--label {label}: expected NAME=TEXT")
        labels[choose("name in this table", name, names).lower()] = text
    return labels


def _load(given: str) -> kept.Results:
    path = records.locate(given)
    if path.is_dir():
        return kept.load(path)
    return kept.Results(tables.read(path, records.MEASUREMENTS), checks=[], outdated=[])


def _warn_of_edits(rows: pd.DataFrame, results: kept.Results) -> None:
    """Only the last run's figures can be both outdated and shown."""
    outdated, valid = (
        {tuple(row[name] for name in _OF_ONE_BUILD) for row in builds}
        for builds in (results.outdated, results.checks)
    )
    builds = set(map(tuple, rows[_OF_ONE_BUILD].to_numpy())) & (outdated - valid)
    if names := sorted({variant for _, variant, *_ in builds}):
        advice = "the sources have changed since these figures were taken; run again"
        print(f"warning: {', '.join(names)}: {advice}", file=sys.stderr)


def _write(made: Publication, chosen: str, request: Request) -> None:
    output = request.output
    if output and chosen in PICTURES:
        from armlattice.report import plots, publication_plot  # They are slow to load.

        output.parent.mkdir(parents=True, exist_ok=True)
        plots.save(publication_plot.plot(made), output, chosen)
    else:
        if chosen == "latex":
            text = publication.latex(made, standalone=request.standalone)
        else:
            text = publication.csv(made) if chosen == "csv" else publication.markdown(made)
        if not output:
            sys.stdout.write(text)
            return
        write_whole(output, text)
    print(f"Wrote {shown(output)}")


def table(request: Request, given: str, folder: Path) -> None:
    chosen, results = _format(request), _load(given)
    catalog = Catalog(folder, tolerant=True)
    rows = comparison.one_paper(results.measurements, request.paper, request.named["variant"])
    study = catalog.studies.get(rows.paper.iloc[0])
    rows = comparison.narrowed(rows, request.named, study.experiment.platform if study else None)
    laid_out = comparison.laid_out(rows, request.named, request.against)
    made = Publication(
        laid_out, publication.caption(laid_out, catalog), _labels(request.labels, rows)
    )
    _warn_of_edits(rows, results)
    _write(made, chosen, request)
