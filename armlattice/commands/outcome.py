"""What `armlattice run` prints once its tables are written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from armlattice.backends.registry import DEFAULT
from armlattice.files import shown
from armlattice.report import rankings, summary, sweeps
from armlattice.results import accuracy, tables
from armlattice.workflow import jobs, runner
from armlattice.workflow.jobs import BOOK
from armlattice.workflow.plan import Plan


def _unjudged(plan: Plan, claims: pd.DataFrame) -> Iterator[str]:
    """A run should judge the claims that it names or, unless it is narrowed, all its papers'."""
    selection = plan.selection
    narrowed = selection.variant or selection.target or selection.core
    if (plan.timed_by is not DEFAULT or narrowed) and not plan.named_claims:
        return
    for study in plan.studies:
        judged = set(claims[claims.paper == study.name].claim)
        if absent := [name for name in plan.claims_of(study) if name not in judged]:
            yield (
                f"Not judged, since this run timed no figure for them: {', '.join(absent)} "
                f"of {study.name}."
            )


def summarise(plan: Plan, out: Path, failures: Sequence[runner.Failure]) -> None:
    claims, measurements = tables.read(out / "claims.csv"), tables.read(out / "measurements.csv")
    errors = accuracy.Accuracy(plan.catalog)
    if plan.named_claims or not plan.named_variants:
        summary.show(plan.catalog, claims, errors, named=bool(plan.named_claims))
    variants, named = tables.read(out / "variants.csv"), sorted(plan.named_variants)
    if not named:  # Then the experiments that have no paper are ranked.
        measurements = measurements[~measurements.paper.isin(claims.paper)]
        named = measurements.variant.tolist()
    rankings.show(measurements, named, errors, plan.catalog, variants)
    for study, name in jobs.sweeps(plan):
        sweeps.show(study, name, measurements)
        written = (shown(out / path) for path in jobs.sweep_files(study.name, name))
        print(f"Sweep: {', '.join(written)}")
    for row in variants.query("status == 'skipped'").itertuples():
        print(f"Skipped {row.paper}/{row.variant} on {row.target}: it {row.note}.")
    if not failures:
        for line in _unjudged(plan, claims):
            print(line)
    print(f"Tables: {shown(out / 'measurements.csv')}, {shown(out / 'claims.csv')}")
    if plan.selection.book and all(failure.variants for failure in failures):
        print(f"Book: {shown(out / BOOK)}")
