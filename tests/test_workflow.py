"""What reruns, and what survives an interruption."""

import compileall
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest

from armlattice.results import tables
from armlattice.workflow.plan import Plan
from armlattice.workflow.recipes import Recipes
from armlattice.workflow.runner import SCHEDULER
from armlattice.workflow.selection import Selection
from offenders import FOLD, c
from support import (
    COMMAND,
    ENVIRONMENT,
    ROOT,
    SAMPLE_RUN,
    add_core,
    add_variant,
    armlattice,
    copy_sample,
    edit,
    slow,
)

RUN = (*SAMPLE_RUN, "--target", "aarch64")
UNSHARE = ["unshare", "--mount", "--map-root-user"]


def may_mount():
    command = [*UNSHARE, "mount", "-t", "tmpfs", "disk", "/tmp"]
    return shutil.which("unshare") and not subprocess.run(command, capture_output=True).returncode


def stamps(folder):
    tops = (folder / "results" / top for top in ("build", "checks", "samples", "calibration"))
    return {
        path: path.stat().st_mtime_ns for top in tops for path in top.rglob("*") if path.is_file()
    }


def rerun(folder, *arguments):
    """What a run writes, as (stage, variant or source) pairs."""
    before = stamps(folder)
    armlattice(folder, *arguments)
    written = [path for path, stamp in stamps(folder).items() if before.get(path) != stamp]
    top = folder / "results"
    return {
        ("object", p.name.split("-")[0])
        if ".o" in p.suffixes  # the object, or the list of what its compiler read
        else (p.relative_to(top).parts[0], p.parent.name)
        for p in written
    }


def stages(*variants):
    return {(stage, name) for stage in ("build", "checks", "samples") for name in variants}


def backdate(path, old, new):
    """Edits a file and keeps its date, as unpacking an archive over it may."""
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_oracle_or_a_rules_script_with_an_old_date_is_read_again(sample):
    home, run = sample / "experiments" / "sample", (*SAMPLE_RUN, "--target", "host")
    (home / "note.txt").write_text("one")
    edit(home / "rules.smk", '"measurements.csv"', 'PLAN.studies[0].rules.with_name("note.txt")')
    edit(home / "rules.smk", "grep -c sample", "cat")
    armlattice(sample, *run)
    backdate(home / "note.txt", "one", "two")
    backdate(home / "operations.py", 'np.mod(values["in"], Q)}', 'np.mod(values["in"], 7)}')
    assert "but should be" in armlattice(sample, *run, status=1).stderr
    assert (sample / "results" / "sample" / "rows.txt").read_text() == "two"


@slow
def test_a_change_reruns_exactly_what_depends_on_it(sample):
    home, run = sample / "experiments" / "sample", (*RUN, "--core", "mine")
    add_core(sample, "mine", "extends: cortex-a53\nl2: {latency: 13}\n")
    add_variant(sample, "extra", '#include "extra.h"\n' + c(FOLD, "aarch64").source)
    (home / "variants" / "extra.h").write_text("")
    armlattice(sample, *run)
    table = sample / "results" / "measurements.csv"
    assert (
        int((sample / "results" / "sample" / "rows.txt").read_text()) == len(tables.read(table)) + 1
    )

    written = table.stat().st_mtime_ns
    assert rerun(sample, *run) == set()
    assert table.stat().st_mtime_ns == written

    (home / "variants" / "extra.h").write_text("#define UNUSED 1\n")
    assert rerun(sample, *run) == {("object", "extra")} | stages("extra")

    backdate(home / "variants" / "extra.h", "UNUSED 1", "UNUSED 2")
    assert rerun(sample, *run) == {("object", "extra")} | stages("extra")

    edit(home / "experiment.yaml", "role: paper", "role: paper\n    flags: -funroll-loops")
    assert rerun(sample, *run) == {("object", "fold")} | stages("paper")

    edit(home / "experiment.yaml", "role: paper", "role: paper\n    summary: Only words.")
    assert rerun(sample, *run) == set()

    edit(sample / "experiments" / "cores" / "mine.yaml", "13", "14")
    assert rerun(sample, *run) == {("samples", name) for name in ("baseline", "paper", "extra")}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    sample = copy_sample(tmp_path_factory.mktemp("undisturbed"))
    armlattice(sample, *RUN)
    return sample / "results"


@pytest.mark.xdist_group("undisturbed")
@slow
def test_two_runs_give_identical_tables(sample, undisturbed):
    armlattice(sample, *RUN, "--out", "another place", PADDING="x" * 999)
    for name in ("measurements.csv", "claims.csv", "calibration.csv"):
        assert (undisturbed / name).read_text() == (sample / "another place" / name).read_text()
    claim = tables.read(undisturbed / "claims.csv").iloc[0]
    assert (claim.target, claim.deciding, claim.verdict) == ("aarch64", "yes", "exceeded")


@slow
def test_a_variant_that_breaks_loses_its_number_until_mended(sample):
    def measured():
        return set(tables.read(sample / "results" / "measurements.csv").variant)

    for body, status in ((FOLD, 0), (FOLD + " out[0] = 1;", 1), (FOLD, 0)):
        add_variant(sample, "mine", c(body, "aarch64").source)
        armlattice(sample, *RUN, status=status)
        assert measured() == {"baseline", "paper"} | (set() if status else {"mine"})


@pytest.mark.parametrize("how", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=slow)])
@pytest.mark.xdist_group("undisturbed")
def test_an_interrupted_run_resumes(sample, how, undisturbed):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job ignores SIGINT, and its children would inherit that.
    quiet["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        [*COMMAND, *RUN], cwd=sample, env=ENVIRONMENT, start_new_session=True, **quiet
    )
    while not (done := list(sample.glob("results/checks/*/*/*/*.json"))):
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGSTOP)
    assert "another run is using it" in armlattice(sample, *RUN, status=2).stderr
    os.killpg(process.pid, how)
    os.killpg(process.pid, signal.SIGCONT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0 and done

    armlattice(sample, *RUN)
    resumed, fresh = (out / "measurements.csv" for out in (sample / "results", undisturbed))
    assert resumed.read_text() == fresh.read_text()


def test_plain_snakemake_works(sample):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c2", "--config"]
    command += ["paper=sample", "target=aarch64", "book=false"]
    subprocess.run(command, cwd=sample, env=ENVIRONMENT, check=True, capture_output=True)
    assert len(tables.read(sample / "results" / "claims.csv")) == 1


@pytest.mark.parametrize("book", [False, pytest.param(True, marks=slow)])
def test_a_wheel_runs_a_users_folder(sample, tmp_path, book):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site {packages}"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    compileall.compile_dir(site, quiet=1)  # as pip does
    installed = sorted(site.rglob("*"))
    summary = "'<script>alert(1)</script> {{ 7 * 191 }} | [a](b)'"
    add_variant(sample, "mine", c(FOLD, "aarch64").source, summary=summary)

    variables = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    armlattice(
        sample,
        "run",
        "--paper",
        "sample",
        "--target",
        "aarch64",
        *["--no-book"] * (not book),
        **variables,
    )
    assert sorted(site.rglob("*")) == installed
    assert str(site) in (sample / "results" / "snakemake.log").read_text()
    if book:
        page = (sample / "results" / "book" / "variants" / "sample.html").read_text()
        assert "&lt;script&gt;alert(1)&lt;/script&gt; {{ 7 * 191 }} | [a](b)" in page
        assert "fold.svg" in page

    # A program holds the place of neither the project nor the results.
    program = "build/aarch64.cortex-a53.gcc.O3/sample/baseline/program"
    armlattice(sample, *RUN, "--out", "elsewhere", "--", "--", program)
    built = [(sample / out / program).read_bytes() for out in ("results", "elsewhere")]
    assert built[0] == built[1]


@pytest.mark.skipif(
    not may_mount(), reason="needs to mount a small disk, in a namespace of its own"
)
@slow
def test_a_full_disk_loses_nothing_and_is_named(sample):
    script = """
        mkdir results && mount -t tmpfs -o size=32m disk results
        "$@" --target armv7
        before=$(cksum results/samples/*/armv7*/*/*/*.json results/measurements.csv)
        cat /dev/zero > results/filler 2> /dev/null || truncate -s -600K results/filler
        "$@" && exit 9
        [ "$before" = "$(cksum results/samples/*/armv7*/*/*/*.json results/measurements.csv)" ]
        rm results/filler
        "$@" && grep -q aarch64 results/measurements.csv
    """
    command = [*UNSHARE, "sh", "-ec", script, "sh", *COMMAND, *SAMPLE_RUN]
    done = subprocess.run(command, cwd=sample, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert "the disk is full" in done.stderr


def test_a_long_job_causes_no_extra_scheduling(tmp_path):
    (tmp_path / "Snakefile").write_text("rule:\n output: '{n}'\n shell: 'sleep 1.5; : > {output}'")

    def passes(*arguments):
        command = [sys.executable, "-P", SCHEDULER, "-c1", "--verbose", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return done.stderr.count("Ready jobs:")

    assert passes("a", "b") == 2 < passes("c", "d", "--max-jobs-per-timespan", "100/1s")


def test_the_work_grows_linearly_with_the_variants(sample):
    def size():
        jobs = Recipes(Plan(Selection(paper="sample", folder=sample))).jobs.values()
        return sum(len(job.inputs) + len(job.arguments) for job in jobs)

    sizes = []
    for k in range(100):
        add_variant(sample, f"v{k}", c(FOLD, "aarch64").source)
        sizes += [size()] if k in (9, 99) else []
    assert sizes[1] < 10 * sizes[0]
