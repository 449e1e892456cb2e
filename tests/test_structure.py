"""The package's shape, and the rules as a user of Snakemake meets them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from armlattice.backends.imports import with_imports
from armlattice.files import PACKAGE, file_digest
from armlattice.results import tables
from armlattice.toolchain import dependencies
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.programs import Unit
from armlattice.workflow.scheduler import TESTED_RELEASE
from support import ENVIRONMENT, ROOT, SAMPLE_RUN, add_core, armlattice, edit


@pytest.fixture
def project(tmp_path):
    """A copy of the project that a test may edit."""
    copy = tmp_path / "project"
    for name in ("armlattice", "experiments", "impl", "papers"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("Snakefile", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    return copy


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c2", *arguments]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)


def test_few_modules_are_at_the_top():
    assert len(list(PACKAGE.glob("*.py"))) <= 8


def test_an_import_against_the_flow_is_caught(project):
    edit(project / "armlattice/isa/listing.py", "import capstone", "import armlattice.report.book")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode and "armlattice.isa is not allowed to import" in done.stdout


def test_a_backend_is_one_module_and_its_line_in_the_registry(project, sample):
    backends = project / "armlattice" / "backends"
    shutil.copy(ROOT / "tests" / "toy_backend.py", backends / "toy.py")
    edit(backends / "registry.py", "_ALL = (", "from .toy import Toy\n_ALL = (Toy(),")
    add_core(sample, "slow", "extends: cortex-a53\nmegahertz: 77\n")
    run = (*SAMPLE_RUN, "--backend", "toy", "--core", "slow", "--target", "aarch64")
    said = armlattice(sample, *run, PYTHONPATH=str(project)).stdout
    assert "modelled figures on slow, aarch64, toy backend" in said
    cycles = tables.read(sample / "results" / "measurements.csv").query("metric == 'cycles'")
    assert list(cycles.value) == [77, 77] and set(cycles.unit) == {"modelled cycles"}
    assert cycles.backend_version.str.startswith("toy 1.0").all()


def test_a_file_outside_the_plan_is_made_by_its_name(sample):
    goal = "samples/qemu/aarch64.cortex-a72.clang.Os/sample/paper/fold.quick.json"
    graph = snakemake(sample, "--config", "paper=park2018", "--dag", "dot", "--", goal).stdout
    for label in ("experiment: sample", "variant: paper", "core: cortex-a72", "source: fold"):
        assert label in graph
    assert snakemake(sample, "--config", "paper=park2018", "--", goal).returncode == 0
    assert '"metric": "cycles"' in (sample / "results" / goal).read_text()
    built = {path.parent.name for path in (sample / "results").glob("build/*/*/*/program")}
    assert built == {"paper", "baseline"}  # The baseline is the reference of the check.

    wrong = snakemake(sample, "--", goal.replace("paper", "papr"))
    assert wrong.returncode and "Did you mean 'paper'" in wrong.stdout + wrong.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_compiler_reports_what_a_source_reads(tmp_path, monkeypatch, compiler):
    home = tmp_path / "a b #1 $x"
    (home / "early").mkdir(parents=True)
    (home / "late").mkdir()
    (home / "main.c").write_text('#include CHOSEN\n#if 0\n#include "unread.h"\n#endif\n')
    for name in ("unread.h", "late/chosen.h", "late/deeper.h"):
        (home / name).touch()
    monkeypatch.chdir(tmp_path)
    flags = ("-DCHOSEN=<chosen.h>", f"-I{home / 'early'}", f"-I{home / 'late'}")
    unit = Unit(Toolchain("aarch64", "any", compiler, "O2"), home / "main.c", flags)

    def read_in_a_new_run():
        for remembered in (dependencies.files_read, dependencies._names_in, file_digest):
            remembered.cache_clear()
        return [str(Path(name).relative_to(home)) for name in dependencies.files_read(unit)]

    assert read_in_a_new_run() == read_in_a_new_run() == ["late/chosen.h", "main.c"]
    (home / "late" / "chosen.h").write_text('#include "deeper.h"\n')
    assert read_in_a_new_run() == ["late/chosen.h", "late/deeper.h", "main.c"]
    (home / "early" / "chosen.h").touch()
    assert read_in_a_new_run() == ["early/chosen.h", "main.c"]


def test_a_packages_init_and_relative_imports_are_inputs(tmp_path):
    (tmp_path / "mine").mkdir()
    files = {"main.py": "import os, mine.inner", "mine/__init__.py": "from . import sibling"}
    files |= {"mine/inner.py": "", "mine/sibling.py": "", "mine/unused.py": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found = {str(path.relative_to(tmp_path)) for path in with_imports(tmp_path / "main.py")}
    assert found == files.keys() - {"mine/unused.py"}


def test_the_snakemake_that_the_scheduler_reaches_into_is_pinned():
    assert f'"snakemake=={TESTED_RELEASE}*"' in (ROOT / "pyproject.toml").read_text()
    assert f"\nsnakemake=={TESTED_RELEASE}" in (ROOT / "requirements" / "run.txt").read_text()


def test_the_guide_for_contributors_names_what_exists():
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    named = re.findall(r"`((?:[a-z0-9_.-]+/)+[\w.-]*)`", guide)
    assert len(named) > 20
    assert [
        name for name in named if not ((ROOT / name).exists() or (PACKAGE / name).exists())
    ] == []
    assert all(f"`{folder.parent.name}/`" in guide for folder in PACKAGE.glob("*/__init__.py"))
    (local,) = yaml.safe_load((ROOT / ".pre-commit-config.yaml").read_text())["repos"]
    assert [hook["entry"] for hook in local["hooks"]] == ["./reproduce lint"]
