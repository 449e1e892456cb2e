"""Runs Snakemake for a plan, shows its progress and explains its failures."""

import errno
import fcntl
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from armlattice.errors import BASELINE_AT_FAULT, CheckError, InputError
from armlattice.files import ROOT, shown, write_whole
from armlattice.toolchain import sanitizers
from armlattice.toolchain.compilers import host_sanitizers
from armlattice.toolchain.machine import LINUX
from armlattice.workflow import job_server, ownership, validation
from armlattice.workflow.arguments import config_keys, only_reports
from armlattice.workflow.examination import with_references
from armlattice.workflow.jobs import TABLES
from armlattice.workflow.plan import Plan
from armlattice.workflow.recipes import Recipes

MESSAGE_LINES = 14
SPARE_BYTES = 4 << 20
SCHEDULER = Path(__file__).with_name("scheduler.py")
SNAKEMAKE = "Snakemake"
"""Stands as the output of a failure that no job owns."""
_LINE_LENGTH = 400
_FEW_JOBS = 20  # a run of no more than these is over before progress would be of use
_FILE_CLOCK_SECONDS = 0.05  # the dates of files come from a coarser clock than time.time()
_TOOLCHAIN = re.compile(r"/((?:[^/.]+\.){3}[^/.]+)/")
_STEPS = re.compile(r"(\d+) of (\d+) steps")
_PRINTS = re.compile(r"undefined reference to .(f?printf|f?puts|putchar)\b")
_RULE = re.compile(r"(?:local)?rule (\w+):")


@dataclass(frozen=True)
class Failure:
    output: str
    message: str
    variants: tuple[str, ...]
    """The variants that are at fault, each written PAPER/VARIANT. There may be none."""

    def __str__(self) -> str:
        who = ", ".join(self.variants) or self.output
        if toolchain := _TOOLCHAIN.search(self.output):
            who += f" ({toolchain[1]})"
        return f"{who} failed:\n{self.message}"


@contextmanager
def claimed(out: Path) -> Iterator[int]:
    """Holds a results folder. The system releases this lock if the process is killed."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock = (out / ".lock").open("a")
    except OSError as error:
        raise InputError(f"{shown(out)}: cannot write results here: {error.strerror}") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{shown(out)}: another run is using it; wait, or use --out") from None
        yield lock.fileno()


def _follow(process: subprocess.Popen[str], log: Path) -> None:
    """Copies Snakemake's output to the log, and shows its progress."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description:10}"), BarColumn(), MofNCompleteColumn()
    announced = 0
    with (
        Progress(
            *columns,
            TimeElapsedColumn(),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        ) as progress,
        log.open("w", encoding="utf-8") as file,
    ):
        task = progress.add_task("planning", total=None)
        for line in process.stdout or ():
            file.write(line)
            if rule := _RULE.match(line):
                progress.update(task, description=rule[1])
            elif steps := _STEPS.match(line):
                done, total = int(steps[1]), int(steps[2])
                progress.update(task, completed=done, total=total)
                tenths = done * 10 // total
                if not console.is_terminal and total > _FEW_JOBS and tenths > announced:
                    announced = tenths
                    console.print(f"{done} of {total} jobs done", highlight=False)


def _command(plan: Plan, out: Path) -> list[str]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    program = ["-m", "snakemake"] if plan.selection.slurm else ["-P", str(SCHEDULER)]
    command = [sys.executable, *program, "--configfile", str(out / ownership.SELECTION)]
    command += ["--snakefile", str(ROOT / "Snakefile"), "--scheduler", "greedy"]
    if plan.selection.slurm:
        command += ["--profile", str(ROOT / "experiments" / "profiles" / "slurm")]
    else:
        command += ["--cores", str(cores), "--latency-wait", "1"]
    if plan.selection.gem5_image or plan.selection.container:
        command += ["--software-deployment-method", "apptainer"]
    # Snakemake knows from its records what each file was made of. A copy may have left them out.
    if (out / "build").exists() and not (out / ".snakemake").exists():
        command += ["--forceall"]
    return [*command, "--keep-going", "--rerun-incomplete", "--nolock"]


def _snakemake(plan: Plan, out: Path, lock: int, arguments: Sequence[str]) -> bool:
    """Gives whether Snakemake succeeded."""
    settings = plan.selection.model_dump(mode="json") | {"out": str(out), "validated": True}
    write_whole(out / ownership.SELECTION, json.dumps(settings))
    command = [*_command(plan, out), *arguments]
    if only_reports(arguments):
        return subprocess.run(command, cwd=out, check=False).returncode == 0
    # macOS does not let a process fork once it has loaded NumPy.
    forking = LINUX and not plan.selection.backend_options.remote_jobs
    with (
        job_server.running(wanted=forking) as variables,
        subprocess.Popen(
            command,
            cwd=out,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            pass_fds=[lock],  # The folder stays held for as long as either process lives.
        ) as process,
    ):
        try:
            _follow(process, out / ownership.LOG)
        except (KeyboardInterrupt, OSError):
            process.send_signal(signal.SIGINT)
            process.communicate()
            raise
    return process.returncode == 0


def _owners(plan: Plan, output: str) -> tuple[str, ...]:
    """The variants that are at fault if this output could not be made."""
    backend, sampled = plan.timed_by, plan.samples.get(output)
    if sampled and not backend.takes_turns:
        return (sampled.builds[0].key,)
    owners = []
    for build in with_references(plan):
        workspace = backend.workspace(build.toolchain, build.key)
        in_workspace = workspace and output.startswith(f"{workspace}/")
        if in_workspace or output in (build.check, build.program.path, *build.program.objects):
            owners.append(build.key)
    return tuple(dict.fromkeys(owners))


def _sharing_the_baseline(plan: Plan, checked: tuple[str, ...], message: str) -> tuple[str, ...]:
    """The baseline that a check found to be wrong, and each variant that inherits that kernel.

    Their own checks have no better reference, and so might miss the fault.
    """
    operation = message.removeprefix(BASELINE_AT_FAULT).partition(":")[0]
    papers = {key.partition("/")[0] for key in checked}
    at_fault = [f"{paper}/baseline" for paper in papers]
    for build in plan.builds:
        supplier = build.entry.suppliers().get(operation)
        theirs = build.study.variants["baseline"].suppliers().get(operation)
        if build.study.name in papers and supplier and supplier is theirs:
            at_fault.append(build.key)
    return tuple(dict.fromkeys(at_fault))


def _excerpt(text: str, log: Path) -> str:
    lines = text.strip().replace(f"{ROOT}/", "").splitlines()
    more = [f"... the rest is in {shown(log)}"] if len(lines) > MESSAGE_LINES else []
    return "\n".join(f"  {line[:_LINE_LENGTH]}" for line in lines[:MESSAGE_LINES] + more)


def _advice(plan: Plan, out: Path, output: str, text: str) -> Iterator[str]:
    if _PRINTS.search(text):
        yield "  Only `armlattice debug` links printf. Put it between #ifdef DEBUG and #endif."
    for build in plan.builds:
        if output == build.check and (out / build.saved_input).exists():
            command = ["armlattice", "debug", build.study.name, build.entry.name]
            places = {"--folder": (plan.catalog.roots[-1], ""), "--out": (out, "results")}
            for option, (path, usual) in places.items():
                command += [] if path == Path.cwd() / usual else [option, shown(path)]
            yield f"  The input is in {shown(out / build.saved_input)}."
            yield f"  Replay it with: {shlex.join(command)}"


def _failures(plan: Plan, out: Path, since: float) -> list[Failure]:
    """A job failed if it has just written to its log and its output is missing."""
    found: dict[object, Failure] = {}
    for log in sorted((out / "logs").rglob("*.log")):
        output, status = str(log.relative_to(out / "logs")).removesuffix(".log"), log.stat()
        if status.st_mtime >= since and status.st_size and not (out / output).exists():
            owners, text = _owners(plan, output), log.read_text(encoding="utf-8", errors="replace")
            if text.startswith(BASELINE_AT_FAULT):
                owners = _sharing_the_baseline(plan, owners, text)
            message = "\n".join([_excerpt(text, log), *_advice(plan, out, output, text)])
            found.setdefault(owners or output, Failure(output, message, owners))  # once a variant
    if not found:
        log = out / ownership.LOG
        tail = log.read_text(encoding="utf-8").splitlines()[-MESSAGE_LINES:]
        return [Failure(SNAKEMAKE, _excerpt("\n".join(tail), log), ())]
    return list(found.values())


def _attempt(plan: Plan, out: Path, lock: int, arguments: Sequence[str]) -> list[Failure]:
    since = time.time() - _FILE_CLOCK_SECONDS
    try:
        if _snakemake(plan, out, lock, arguments):
            return []
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        return [Failure(SNAKEMAKE, "  the disk is full", ())]
    if only_reports(arguments):
        raise CheckError("Snakemake failed")
    return _failures(plan, out, since)


def _prepare(plan: Plan, out: Path, arguments: Sequence[str]) -> None:
    """Finds here what would be harder to explain from inside Snakemake."""
    validation.require_known(plan, config_keys(arguments))
    ownership.require_own_bookkeeping(out)
    Recipes(plan).require_tools()
    sanitized = any(build.toolchain.sanitized for build in plan.builds)
    probed_here = sanitized and not plan.selection.container
    if probed_here and (shortfall := sanitizers.shortfall(host_sanitizers())):
        print(f"note: {shortfall}", file=sys.stderr)


def run(plan: Plan, out: Path, arguments: Sequence[str] = ()) -> list[Failure]:
    """Makes the tables and the book. Variants that fail are left out of both, and returned."""
    validation.require_own_results(plan, out)
    _prepare(plan, out, arguments)
    with claimed(out) as lock:
        failures = _attempt(plan, out, lock, arguments)
        if failures and shutil.disk_usage(out).free < SPARE_BYTES:  # then no variant is at fault
            raise CheckError(f"{shown(out)}: the disk is full; make room, and run again to go on")
        failed: tuple[str, ...] = ()
        # A variant waits for those that it is built on, so it may fail only once they are out.
        while (
            known := tuple(sorted({key for each in failures for key in each.variants}))
        ) != failed:
            failed = known
            for table in TABLES:  # they may hold numbers from before the variant broke
                (out / table).unlink(missing_ok=True)
            rest = Plan(plan.selection.model_copy(update={"failed": failed}), plan.catalog)
            unforced = [word for word in arguments if word not in ("-F", "--forceall")]
            again = _attempt(rest, out, lock, unforced)
            # Snakemake itself fails if the user asked it for a file of a variant that is now out.
            failures += [new for new in again if new not in failures and new.output != SNAKEMAKE]
    return failures


def make(plan: Plan, out: Path, goals: Sequence[str], arguments: Sequence[str] = ()) -> None:
    """Makes just these files."""
    _prepare(plan, out, arguments)
    with claimed(out) as lock:
        if failures := _attempt(plan, out, lock, [*arguments, "--", *goals]):
            raise CheckError("\n".join(map(str, failures)))
