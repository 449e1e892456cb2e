"""Writes the book."""

from functools import partial
from pathlib import Path
from typing import Any

from armlattice.files import ROOT
from armlattice.jobs import serve
from armlattice.report import parallel
from armlattice.report.rendering import render

SOURCES = Path("book-sources")


def _stage(selection: dict[str, Any]) -> None:
    # These are imported in the fork, so that they take no memory while Sphinx runs.
    from armlattice.report.book import stage
    from armlattice.report.dataset import Dataset
    from armlattice.workflow.plan import Plan
    from armlattice.workflow.selection import Selection

    stage(Dataset(Plan(Selection(**selection)), Path()), ROOT / "book", SOURCES)


def book(selection: dict[str, Any]) -> None:
    parallel.apart(partial(_stage, selection))
    render(SOURCES, Path("book"))


if __name__ == "__main__":
    serve(book)
