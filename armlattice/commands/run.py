"""armlattice run: the whole workflow, then the scoreboard."""

import importlib
import os
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from armlattice.catalog import options
from armlattice.errors import CheckError, InputError
from armlattice.report import chapters
from armlattice.toolchain import container, pinned
from armlattice.toolchain.machine import LINUX
from armlattice.workflow import runner, validation
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.jobs import BOOK
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

_OUTCOME = "armlattice.commands.outcome"
_SECONDS_TO_START_SNAKEMAKE = 0.5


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
    # The summary's libraries take a second to load, which can pass while Snakemake starts.
    threading.Timer(_SECONDS_TO_START_SNAKEMAKE, importlib.import_module, [_OUTCOME]).start()
    failures = runner.run(plan, out, arguments)
    if only_reports(arguments):
        return
    # After any other failure, the tables in the folder may be those of an earlier run.
    tables_are_current = all(failure.variants or failure.output == BOOK for failure in failures)
    if tables_are_current and (out / "claims.csv").exists():
        importlib.import_module(_OUTCOME).summarise(plan, out, failures)
    sys.stdout.flush()
    if plan.faults:
        raise InputError("\n\n".join(map(str, [*plan.faults, *failures])))
    if failures:
        raise CheckError("\n\n".join(map(str, failures)))
