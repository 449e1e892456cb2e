"""`armlattice record`, and which changes make a recorded figure stale."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from armlattice import load_results
from armlattice.backends.registry import DEFAULT
from armlattice.catalog.index import Catalog
from armlattice.commands import record as command
from armlattice.errors import CheckError, InputError
from armlattice.files import file_digest
from armlattice.report.dataset import RECORDED, STALE, Dataset
from armlattice.results import freshness, kept, provenance, records, staging, tables
from armlattice.toolchain.targets import TARGETS
from armlattice.workflow import jobs
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT, SAMPLE_RUN, add_core, armlattice, copy_sample, edit

pytestmark = pytest.mark.xdist_group("record")
EXPERIMENT = Path("experiments/sample")
RECORD = Path("data/sample-qemu")
CORE = "cortex-a53"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A folder with a run and its record."""
    folder = copy_sample(tmp_path_factory.mktemp("recorded"))
    armlattice(folder, *SAMPLE_RUN, "--target", "aarch64")
    assert "data/sample-qemu/measurements.csv" in armlattice(folder, "record").stdout
    return folder


@pytest.fixture
def folder(recorded, tmp_path):
    """A copy in another place, without the run's programs."""
    bulky = shutil.ignore_patterns("build", ".snakemake", "logs", "checks", "samples")
    return Path(shutil.copytree(recorded, tmp_path / "copy", ignore=bulky))


def record(folder, name=None, replace=False, brief=False):
    command.record(folder, folder / "results", name=name, replace=replace, brief=brief)


def dataset(folder, with_run=False, **options):
    plan = Plan(Selection(folder=folder, paper="sample", **options))
    plan.catalog.roots = [folder]  # leaves out the project's own records
    out = folder / "results"
    return Dataset(plan, out if with_run else None, memo_in=out)


def marks(folder, **options):
    table = dataset(folder, **options).measurements
    return set(zip(table.variant, table.mark, strict=True))


def rows_of(table):
    """A record keeps a call's figures together, so their order differs from the run's."""
    return sorted(tables.as_text(table).splitlines())


def both(mark):
    return {("baseline", mark), ("paper", mark)}


def stale_report(folder, capsys):
    with pytest.raises(CheckError, match="recorded figures are stale"):
        command.check(folder, folder / "results")
    return capsys.readouterr().out


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite(path, change):
    tables.write(path, change(tables.read(path)))


def test_a_record_holds_the_run_and_is_fresh_in_another_place(folder):
    out = folder / "results"
    assert rows_of(load_results(folder / RECORD)) == rows_of(load_results(out))
    assert (folder / RECORD / "measurements.csv").read_text().splitlines()[1].startswith("2,")
    for name in ("claims.csv", "sample/rows.txt"):
        assert (folder / RECORD / name).read_bytes() == (out / name).read_bytes()
    chains = tables.read(folder / "data/chains/calibration.csv")
    assert len(chains) and chains.equals(tables.read(out / "calibration.csv"))
    assert "are fresh" in armlattice(folder, "record", "--check").stdout
    assert not (out / "build").exists()
    assert marks(folder) == both(RECORDED) and set(dataset(folder).calibration.mark) == {RECORDED}


def test_a_moved_source_stays_fresh_without_a_compiler(folder):
    (folder / EXPERIMENT / "fold.c").rename(folder / EXPERIMENT / "reduce.c")
    edit(folder / EXPERIMENT / "experiment.yaml", "fold.c", "reduce.c")
    assert marks(folder) == both(RECORDED)


def test_check_builds_programs_to_tell_a_comment_from_a_change(folder, monkeypatch):
    """The baseline's source gains a comment, and the paper's variant gets other code."""
    source = folder / EXPERIMENT / "fold.c"
    source.with_name("other.c").write_text(source.read_text().replace("i < count", "i <= count"))
    edit(source, "void", "/* A comment. */\nvoid")
    edit(folder / EXPERIMENT / "experiment.yaml", "{fold: fold.c}", "{fold: other.c}")
    assert marks(folder) == both(STALE)

    printed = armlattice(folder, "record", "--check", status=1).stdout
    assert freshness.OTHER_PROGRAM in printed
    assert "sample/paper" in printed and "sample/baseline" not in printed
    assert marks(folder) == {("baseline", RECORDED), ("paper", STALE)}
    assert dataset(folder).recorded("sample/rows.txt")[1] == STALE

    monkeypatch.chdir(folder / "results")
    file_digest.cache_clear()  # other tests have asked for this relative path
    assert jobs.book(dataset(folder).plan).versions == file_digest(jobs.PROGRAM_MEMO) != ""
    # The memo speaks only for the sources that it was made from.
    edit(folder / EXPERIMENT / "experiment.yaml", "-fno-tree-vectorize", "-O1")
    assert ("baseline", STALE) in marks(folder)


def test_a_program_is_built_again_when_its_compiler_has_changed(folder, monkeypatch):
    path, asked = folder / RECORD / "measurements.csv", []
    older = {"compiler_version": "an older one"}
    rewrite(path, lambda table: table.query("variant == 'paper'").assign(**older))
    monkeypatch.setattr(command, "_link", lambda plan, builds, out: asked.extend(builds) or {})
    command.check(folder, folder / "results")
    assert [build.key for build in asked] == ["sample/paper"]


def test_the_runs_own_programs_judge_the_figures_that_it_lacks(folder):
    rewrite(folder / "results/measurements.csv", lambda table: table.query("metric == 'cycles'"))
    shutil.rmtree(folder / "results" / kept.FOLDER)
    path = folder / RECORD / "measurements.csv"
    rewrite(path, lambda table: table.assign(sources_sha256="other"))
    assert marks(folder) == both(STALE)
    assert marks(folder, with_run=True) == both("") | both(RECORDED)
    assert {name for name, _ in marks(folder, failed="sample/paper")} == {"baseline"}


@pytest.mark.parametrize("linked", ["flags", "script"])
def test_the_sources_digest_covers_linking(tmp_path, monkeypatch, linked):
    plan = Plan(Selection(paper="alkim2020", target="cortex-m4"))
    firmware, build = type(TARGETS["cortex-m4"]), plan.builds[0]

    def digest(name, script, *flags):
        (path := tmp_path / name).write_text(script)
        monkeypatch.setattr(firmware, "linker_scripts", (path,))
        monkeypatch.setattr(firmware, "link_flags", lambda self: ("-T", str(path), *flags))
        return provenance.sources_digest(build)

    changed = digest("c.ld", "one", "-Wl,-O2") if linked == "flags" else digest("c.ld", "two")
    assert digest("a.ld", "one") == digest("b.ld", "one") != changed


def test_a_change_to_the_models_code_is_stale_and_a_comment_is_not(folder, monkeypatch, capsys):
    timing = next(path for path in DEFAULT.sources if path.name == "timing.c")
    others = [path for path in DEFAULT.sources if path != timing]

    def use(name, text):
        (folder / name).write_text(text)
        monkeypatch.setattr(DEFAULT, "sources", (folder / name, *others))

    use("moved.c", f"// A comment.\n{timing.read_text()}")
    assert marks(folder) == both(RECORDED)
    use("changed.c", timing.read_text().replace("+=", "-=", 1))
    assert marks(folder) == both(STALE) and set(dataset(folder).calibration.mark) == {STALE}
    assert stale_report(folder, capsys).count(freshness.OTHER_MODEL) == 2


def test_a_change_to_a_core_is_stale_and_its_title_is_not(folder):
    core = Catalog(folder).cores[CORE]
    retitled, smaller = dataset(folder), dataset(folder)
    retitled.catalog.cores[CORE] = core.model_copy(update={"title": "Another title"})
    add_core(folder, "changed", f"extends: {CORE}\nl1: {{kib: 16}}\n")
    smaller.catalog.cores[CORE] = Catalog(folder).cores["changed"]
    assert set(retitled.measurements.mark) == {RECORDED}
    assert set(smaller.measurements.mark) == set(smaller.calibration.mark) == {STALE}
    reasons = freshness.Freshness(smaller.plan, {}).of_measurements(load_results(folder / RECORD))
    assert set(reasons) == {freshness.OTHER_CORE}


def test_whole_programs_belong_to_their_model(folder):
    version = load_results(folder / RECORD).backend_version[0]
    row = {"core": CORE, "backend": "qemu", "chip": 1, "model": 1}
    rows = [row | {"program": "now", "backend_version": version}, row | {"program": "once"}]
    tables.write(folder / "data/others/programs.csv", tables.frame("programs.csv", rows))
    assert list(dataset(folder).programs.mark) == [RECORDED, STALE]


def test_a_figure_from_hardware_needs_no_model(folder):
    on_a_board = {"backend": "ssh", "core": "remote", "backend_version": "", "core_sha256": ""}
    rewrite(folder / RECORD / "measurements.csv", lambda table: table.assign(**on_a_board))
    assert marks(folder) == both(RECORDED)


def test_a_variant_that_is_gone_is_listed(folder, capsys):
    path = folder / RECORD / "measurements.csv"
    rewrite(path, lambda table: table.replace({"variant": {"paper": "gone"}}))
    printed = stale_report(folder, capsys)
    assert freshness.NO_VARIANT in printed and "sample/gone" in printed


def test_a_copied_run_is_a_record_and_a_fresh_one_is_preferred(folder, capsys):
    shutil.rmtree(folder / "data")
    for name in ("a-stale", "b-fresh"):
        shutil.copytree(folder / "results", folder / "data" / name)
    path = folder / "data/a-stale/measurements.csv"
    rewrite(path, lambda table: table.assign(backend_version="qemu 7.2", value=1))
    data = dataset(folder)
    assert set(data.measurements.mark) == set(data.calibration.mark) == {RECORDED}
    assert list(data.measurements.value) == list(load_results(folder / "results").value)
    assert data.recorded("sample/rows.txt") == (folder / "data/b-fresh/sample/rows.txt", RECORDED)
    printed = stale_report(folder, capsys)
    assert freshness.NO_MODEL in printed and "b-fresh" not in printed


def test_among_stale_records_one_of_todays_model_is_preferred(folder):
    shutil.rmtree(folder / "data")
    changes = {"a-old-model": {"backend_version": "qemu 7.2", "value": 1}, "b-old-sources": {}}
    for name, change in changes.items():
        shutil.copytree(folder / "results", folder / "data" / name)
        path = folder / "data" / name / "measurements.csv"
        tables.write(path, tables.read(path).assign(sources_sha256="0", **change))
    figures = dataset(folder).measurements
    assert set(figures.mark) == {STALE} and (figures.value != 1).any()


@pytest.mark.parametrize("name", ["measurements.csv", "calibration.csv"])
def test_recorded_figures_are_given_up_only_when_asked(folder, name):
    (folder / RECORD / "notes.txt").write_text("Mine.")
    rewrite(folder / "results" / name, lambda table: table[1:])
    before = files_in(folder / "data")
    with pytest.raises(InputError, match=f"{name}: the run lacks 1 of the figures recorded here"):
        record(folder)
    assert files_in(folder / "data") == before
    record(folder, replace=True)
    kept = folder / (RECORD if name == "measurements.csv" else "data/chains") / name
    assert rows_of(tables.read(kept)) == rows_of(tables.read(folder / "results" / name))
    assert (folder / RECORD / "notes.txt").read_text() == "Mine."


def test_the_chains_of_other_cores_stay_with_their_own_model(folder):
    shutil.copy(ROOT / "tests/released/record/calibration.csv", folder / "data/chains")
    record(folder)
    chains = records.Record(folder / "data/chains").calibration
    named = {(core, bool(name)) for core, name in chains[["core", "timing_model"]].to_numpy()}
    assert named == {("apple-m1", False), (CORE, True)}


def test_a_named_and_brief_record(folder):
    path = folder / "results/measurements.csv"
    rewrite(path, lambda table: pd.concat([table, table.assign(level="Os")]))
    record(folder, name="mine", brief=True)
    kept = load_results(folder / "data/mine")
    assert set(kept.query("level == 'Os'").metric) == {"cycles", "stack", "code"}
    assert len(kept.query("level != 'Os'")) == len(load_results(folder / RECORD))
    assert (folder / "data/mine/calibration.csv").exists()


def test_what_cannot_be_recorded_changes_nothing(folder):
    (folder / "data/mine").mkdir()
    (folder / "data/mine/claims.csv").write_text("My own claims.")
    (folder / "data/a-file").write_text("Mine too.")
    shutil.copytree(folder / "results", folder / "data/run")
    before = files_in(folder / "data")

    def refused(says, out="results", name=None):
        with pytest.raises(InputError, match=says):
            command.record(folder, folder / out, name=name, replace=False, brief=False)
        assert files_in(folder / "data") == before

    refused("claims.csv: this file is not part of a recorded run", name="mine")
    refused("a-file: this is not a folder", name="a-file")
    refused("the plain name of a folder", name="../elsewhere")
    refused("there is no run here", out="absent")
    refused("would overwrite the run itself", out="data/run", name="run")
    (folder / "results/sample/rows.txt").unlink()
    refused("rows.txt: the run has not made this yet")
    rewrite(folder / "results/variants.csv", lambda table: table[:1].assign(status="failed"))
    refused(r"failed variants is not recorded \(sample/baseline\)")


def test_a_recording_that_is_cut_short_is_undone_or_completed(folder, monkeypatch):
    rewrite(folder / "results/measurements.csv", lambda table: table.assign(conditions="New."))
    before, move = files_in(folder / "data"), shutil.move

    def stop(*arguments):
        raise KeyboardInterrupt

    def move_one(*paths):
        patched.setattr(shutil, "move", stop)
        move(*paths)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(shutil, "copyfile", stop)
        record(folder)
    assert files_in(folder / "data") == before

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(shutil, "move", move_one)
        record(folder)
    command.check(folder, folder / "results")
    assert set(load_results(folder / RECORD).conditions) == {"New."}
    assert not (folder / "data" / staging.DECIDED).exists()
