"""What a run prints about its claims."""

from typing import Any

import pandas as pd

from armlattice.backends.registry import MODEL_BACKENDS
from armlattice.catalog.index import Catalog
from armlattice.report import terminal, wording
from armlattice.results import accuracy
from armlattice.results.claims import SPEED_UP, headlines

_PLACE = ["paper", "target", "core", "backend"]
"""The claims of one table agree in these columns. Their compilers may differ."""
_COLUMNS = {
    "published": "the paper's figure",
    "measured": "under the paper's own conditions; it decides the verdict",
    "today": "the same technique against our strongest baseline, under the current compiler",
    "replayed": "what an experiment on the claim's cause gives",
    "ours over paper": "the paper's cost over ours; above 1, ours is faster or smaller",
}


def _kind(row: Any) -> str:
    return "modelled" if row.backend in MODEL_BACKENDS else "measured"


def _opening(claims: pd.DataFrame) -> None:
    for _, group in claims.groupby(_PLACE, sort=False):
        first = next(group.itertuples())
        where = f"{_kind(first)} on {wording.place(first)}, {first.backend} backend"
        terminal.say(f"{first.paper} ({where}): {wording.outcome(group)}")
    print()


def _cells(row: Any, letter: str) -> dict[str, str]:
    published, measured, verdict, gain = map(wording.with_margin, wording.claim_cells(row))
    return {
        "claim": f"{row.claim} {letter}".strip(),
        "operation": row.operation,
        "unit": row.unit if row.unit == SPEED_UP else row.unit.removeprefix("modelled "),
        ">published": published,
        ">measured": measured,
        "verdict": verdict,
        ">today": wording.claim_figure(row, row.today),
        ">replayed": wording.claim_figure(row, row.replayed),
        ">ours over paper": gain,
    }


def _table(
    group: pd.DataFrame, shown: pd.DataFrame, errors: accuracy.Accuracy, *, in_full: bool
) -> None:
    rows: list[Any] = list(shown.itertuples())
    letters, conditions = wording.conditions(shown, in_full=in_full)
    notes = [conditions, wording.error_behind(rows[0], errors), wording.assumptions(group)]
    if any(row.could_flip == "yes" for row in rows):
        notes.append(wording.FLIP_NOTE)
    if len(rows) < len(group):
        notes.append(f"These are {len(rows)} of its {len(group)} claims.")
    lines = [" ".join(filter(None, notes))]
    if in_full:
        lines += [f"Cause, {row.claim}: {row.cause}" for row in rows if row.cause]
        lines += [f"Note, {row.claim}: {row.note}" for row in rows if row.note]

    cells = [_cells(row, letter) for row, letter in zip(rows, letters, strict=True)]
    optional = (">today", ">replayed", ">ours over paper")
    columns = [
        column
        for column in cells[0]
        if column not in optional or any(each[column] != wording.NONE for each in cells)
    ]
    first = rows[0]
    terminal.show(
        f"{first.paper}: {_kind(first)} figures on {wording.place(first)}, {first.backend} backend",
        columns,
        ([each[column] for column in columns] for each in cells),
        "\n".join(lines),
    )


def _glossary(claims: pd.DataFrame) -> None:
    used = {word: text for word, text in wording.VERDICTS.items() if word in claims.verdict.array}
    figures = {"today": claims.today, "replayed": claims.replayed}
    figures["ours over paper"] = claims.ours_gain
    columns = {
        name: text
        for name, text in _COLUMNS.items()
        if name not in figures or figures[name].notna().any()
    }
    note = "The column `cause` of claims.csv says why a claim is not reproduced."
    terminal.show(
        "What the words mean",
        ["word", "meaning"],
        (used | columns).items(),
        note if (claims.cause != "").any() else "",
    )


def show(
    catalog: Catalog, claims: pd.DataFrame, errors: accuracy.Accuracy, *, named: bool = False
) -> None:
    """A line for each paper, its table, and what the words mean.

    Claims that the user has `named` are all shown, each with its conditions and its cause in full.
    """
    if not named:
        claims = claims[claims.verdict != "quoted"]
    if claims.empty:
        return
    _opening(claims)
    for _, group in claims.groupby(_PLACE, sort=False):
        chosen = group if named else headlines(catalog, group)
        _table(group, chosen if len(chosen) else group, errors, in_full=named)
    _glossary(claims)
