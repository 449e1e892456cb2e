"""armlattice run: the whole workflow, then the scoreboard."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from armlattice.backends.registry import DEFAULT
from armlattice.catalog import options
from armlattice.errors import CheckError, InputError
from armlattice.files import shown
from armlattice.report import chapters, rankings, summary, sweeps
from armlattice.results import accuracy, tables
from armlattice.toolchain import container, pinned
from armlattice.toolchain.machine import LINUX
from armlattice.workflow import jobs, runner, validation
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.jobs import BOOK
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection


def _warnings(plan: Plan) -> Iterator[str]:
    needed = plan.faults
    yield from (f"{fault} (the run goes on without it)" for fault in needed)
    others = (fault for fault in plan.catalog.faults if fault not in needed)
    yield from (f"{fault} (this run does not need it)" for fault in others)
    yield from plan.catalog.clashes()
    entries = {build.key: build.entry for build in plan.builds}.values()
    yield from dict.fromkeys(line for entry in entries for line in options.unread_options(entry))
    for paper, compiler in plan.absent_compilers.items():
        yield (
            f"{compiler} is missing, so the claims of {paper} that name it are measured under the "
            "current compiler, and not under the paper's conditions"
        )
    if plan.selection.book:
        yield from chapters.passed_over(plan.catalog)
    chose = pinned.CHOICE_VARIABLE in os.environ
    if LINUX and not chose and not plan.selection.container and (reason := pinned.obstacle()):
        yield f"using this machine's own tools, so figures may differ, since {reason}"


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


def _summarise(plan: Plan, out: Path, failures: Sequence[runner.Failure]) -> None:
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


def run(selection: Selection, out: Path, arguments: Sequence[str]) -> None:
    pinned.select(selection.toolchain)
    plan = Plan(selection)
    validation.require_work(plan)
    if selection.slurm and not shutil.which("sbatch"):
        raise InputError("--slurm needs sbatch; run this on a cluster's login node")
    if selection.container:
        container.enter(selection.container, out, selection.folder or Path.cwd())
        plan = Plan(selection, plan.catalog)  # the image may lack a compiler that a claim names
    for warning in _warnings(plan):
        print(f"warning: {warning}", file=sys.stderr)
    failures = runner.run(plan, out, arguments)
    if only_reports(arguments):
        return
    # After any other failure, the tables in the folder may be those of an earlier run.
    tables_are_current = all(failure.variants or failure.output == BOOK for failure in failures)
    if tables_are_current and (out / "claims.csv").exists():
        _summarise(plan, out, failures)
    sys.stdout.flush()
    if plan.faults:
        raise InputError("\n\n".join(map(str, [*plan.faults, *failures])))
    if failures:
        raise CheckError("\n\n".join(map(str, failures)))
