"""armlattice book: the book from the recorded runs alone. It needs no compiler."""

import os
from pathlib import Path

from armlattice import workflow
from armlattice.files import ROOT, shown
from armlattice.plan import Plan, Selection
from armlattice.recipes import BOOK
from armlattice.report.book import render, stage
from armlattice.report.dataset import Dataset


def book(selection: Selection, out: Path) -> None:
    plan, sources = Plan(selection), out / "book-sources"
    with workflow.claimed(out):
        stage(Dataset(plan, None), ROOT / "book", sources)
        render(sources, (out / BOOK).parent)
        os.utime(out / BOOK, (0, 0))  # so that the next run writes its own
    print(f"Book: {shown(out / BOOK)}")
