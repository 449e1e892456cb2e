"""Runs the command line as a user would."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from armlattice.checks.bulk import Program
from armlattice.checks.proofs import scope
from armlattice.checks.proofs.prover import Prover
from armlattice.commands.single import subject_in
from armlattice.isa.listing import disassemble
from armlattice.report import fidelity
from armlattice.report.dataset import Dataset
from armlattice.toolchain.compilers import SANITIZED
from armlattice.toolchain.elf import Elf
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "armlattice"]
# Thorough checks take seconds for each build, so only the tests that are about them ask for them.
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": "200", "ARMLATTICE_CHECKS": "light"}
THOROUGHLY = {"ARMLATTICE_CHECKS": "usual"}
SAMPLE_RUN = ("run", "--paper", "sample", "--no-book")
slow = pytest.mark.skipif(not os.environ.get("ARMLATTICE_SLOW"), reason="set ARMLATTICE_SLOW=1")


def armlattice(folder, *arguments, status=0, **variables):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=folder,
        env=ENVIRONMENT | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def running(out, paper, variant, sanitized=False):
    """A session with a program that a default run has built in `out`."""
    builds = (b for b in Plan(Selection(paper=paper)).builds if b.entry.name == variant)
    build = next(b for b in builds if (b.toolchain.level == SANITIZED) == sanitized)
    return subject_in(out, build).start()


def proofs_of(out, paper, variant):
    """What a thorough check would say of each kernel: why it is not proved, or nothing if it is."""
    build = next(b for b in Plan(Selection(paper=paper)).builds if b.entry.name == variant)
    subject = subject_in(out, build)
    elf, kernels = (
        Elf(Path(subject.program)),
        map(subject.interface.operations.get, build.study.kernels),
    )
    with ExitStack() as stack:
        prover = Prover(elf, disassemble(elf), Program(subject, elf.path, stack), aliased_too=True)
        return {k.name: prover.prove(k, sizes) for k in kernels if (sizes := scope.sizes(k))}


def far_from_their_originals(out, paper):
    """The operations and sets whose rebuilds in this run are beyond 5% of the original."""
    data = Dataset(Plan(Selection(folder=ROOT, paper=paper)), out)
    pairs = fidelity.pairs(data, data.catalog.studies[paper])
    assert len(pairs) > 10 and {pair.rebuilt.mark for pair in pairs} == {""}
    return {(p.operation, p.parameters) for p in pairs if not abs(p.distance) <= fidelity.FAITHFUL}


def copy_sample(parent):
    """Each test of the workflow runs in a folder whose name needs quoting and has a wildcard."""
    return Path(shutil.copytree(ROOT / "tests" / "sample", parent / "my folder, it's (new) {v2}"))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def add_variant(folder, name, source, suffix=".c", kernel="fold", **fields):
    variants = folder / "experiments" / "sample" / "variants"
    variants.mkdir(exist_ok=True)
    (variants / f"{name}{suffix}").write_text(source)
    fields = {"kernels": f"{{{kernel}: {name}{suffix}}}", "flags": "-I.."} | fields
    (variants / f"{name}.yaml").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()))


def add_core(folder, name, text):
    cores = folder / "experiments" / "cores"
    cores.mkdir(parents=True, exist_ok=True)
    (cores / f"{name}.yaml").write_text(text)
