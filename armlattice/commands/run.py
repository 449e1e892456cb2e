"""armlattice run: the whole workflow, then the scoreboard."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from armlattice import container, results, workflow
from armlattice.catalog import Catalog
from armlattice.claims import headlines
from armlattice.errors import CheckError, InputError
from armlattice.files import shown
from armlattice.plan import MODELS, Plan, Selection
from armlattice.recipes import BOOK
from armlattice.report import terminal, wording


def _scoreboard(catalog: Catalog, claims: pd.DataFrame) -> None:
    for _, group in claims[claims.verdict != "quoted"].groupby(results.SETTING, sort=False):
        chosen = headlines(catalog, group)
        rows = list((chosen if len(chosen) else group).itertuples())
        notes = [wording.FLIP_NOTE] * any(row.could_flip == "yes" for row in rows)
        notes += [wording.tally(group)] * (len(rows) < len(group))
        modelled = "modelled " if rows[0].backend in MODELS else ""
        terminal.show(
            f"{rows[0].paper}: {modelled}figures on {wording.setting(rows[0])}",
            ["claim", "operation", ">published", ">measured", "verdict", ">ours over paper"],
            ([str(row.claim), str(row.operation), *wording.claim_cells(row)] for row in rows),
            " ".join(notes),
        )


def _rankings(measurements: pd.DataFrame, named: Sequence[str]) -> None:
    """For each operation that a named variant was timed on, every variant, fastest first."""
    timed = measurements[measurements.metric.isin(["cycles", "time"])]
    for _, group in timed.groupby([*results.SETTING, "operation", "metric"], sort=False):
        if not group.variant.isin(named).any():
            continue
        first = next(group.itertuples())
        table = group.pivot_table("value", "variant", "parameters", sort=False)
        table = table.sort_values(table.columns[0])
        terminal.show(
            f"{first.operation}: {first.unit} on {wording.setting(first)}",
            [">rank", "variant", *(f">{name}" for name in table.columns)],
            (
                [str(rank), str(name), *map(wording.amount, row)]
                for rank, (name, row) in enumerate(table.iterrows(), 1)
            ),
        )


def run(selection: Selection, out: Path, arguments: Sequence[str]) -> None:
    plan = Plan(selection)
    if selection.slurm and not shutil.which("sbatch"):
        raise InputError("--slurm needs sbatch; run this on a cluster's login node")
    if selection.container:
        container.enter(selection.container, out, selection.folder or Path.cwd())
    failures = workflow.run(plan, out, arguments)
    if workflow.only_reports(arguments):
        return
    tabled = all(failure.variants or failure.output == BOOK for failure in failures)
    if tabled and (out / "claims.csv").exists():
        named = [name.lower() for name in selection.variant]
        claims, measurements = (results.read(out / f"{n}.csv") for n in ("claims", "measurements"))
        if not named:
            _scoreboard(plan.catalog, claims)
        unclaimed = measurements[~measurements.paper.isin(claims.paper)]
        _rankings(measurements if named else unclaimed, named or unclaimed.variant.tolist())
        for row in results.read(out / "variants.csv").query("status == 'skipped'").itertuples():
            print(f"Skipped {row.paper}/{row.variant} on {row.target}: it {row.note}.")
        print(f"Tables: {shown(out / 'measurements.csv')}, {shown(out / 'claims.csv')}")
        if selection.book and all(failure.variants for failure in failures):
            print(f"Book: {shown(out / BOOK)}")
    if failures:
        sys.stdout.flush()
        raise CheckError("\n\n".join(map(str, failures)))
