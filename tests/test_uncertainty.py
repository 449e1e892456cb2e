"""A modelled figure carries the error that its core's records give, and no other figure does."""

import math
import re

import pytest
from matplotlib.container import ErrorbarContainer

from armlattice.backends.registry import DEFAULT
from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.report import book, pages, plots, rankings, summary, trust, wording
from armlattice.report.dataset import Dataset, Figure
from armlattice.results import accuracy, claims, models, tables
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import add_core, add_variant, copy_sample, edit

HEADER = "core,backend,target,kernel,program,workload,unit,chip,model,split,repository,commit,"
HEADER += "source,note,model_sha256"
COSTS = {"baseline": 2000, "paper": 1050, "close": 1000}


def record(folder, rows, name="chips"):
    """Each row is a target, a kernel, a split and a modelled figure, where the chip's is 100."""
    today = models.name(DEFAULT, Catalog(folder).cores["mine"])
    lines = [
        f"mine,qemu,{target},{kernel},f{k},,cycles,100,{model},{split},a/b,0123,<log>,,{today}"
        for k, (target, kernel, split, model) in enumerate(rows)
    ]
    path = folder / "data" / name / "programs.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([HEADER, *lines]))
    return path


def points(count, split, model, target="aarch64", kernels=3):
    return [(target, f"{split}{k % kernels}", split, model) for k in range(count)]


def error_of(folder, core="mine", backend="qemu", target="aarch64"):
    return accuracy.core_error(Catalog(folder, tolerant=True), core, backend, target)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """A core that is 10% off, an heir to it, and figures from both and from a board."""
    folder = copy_sample(tmp_path_factory.mktemp("errors"))
    add_core(folder, "mine", "extends: cortex-a53")
    add_variant(folder, "close", "")
    add_core(folder, "heir", "extends: mine")
    record(folder, points(20, "fitted", 101) + points(12, "set-aside", 90))
    edit(folder / "papers/sample/paper.yaml", "published:", "assumes: a guess.\n    published:")
    catalog = Catalog(folder)
    study = catalog.studies["sample"]
    claim = next(iter(study.paper.claims.values()))
    shared = study.experiment.platform.model_dump() | {"paper": "sample", "target": "aarch64"}
    shared |= {"operation": claim.operation, "parameters": claim.parameters}
    rows = [
        shared
        | {"core": core, "backend": backend, "metric": metric, "unit": unit}
        | {"variant": variant, "role": "ours", "value": value}
        for core, backend, metric, unit in (
            ("mine", "qemu", "cycles", "modelled cycles"),
            ("mine", "qemu", "instructions", "instructions"),
            ("heir", "qemu", "cycles", "modelled cycles"),
            ("remote", "ssh", "cycles", "cycles"),
        )
        for variant, value in COSTS.items()
    ]
    errors = accuracy.Accuracy(catalog)
    return folder, catalog, errors, errors.attached(tables.frame("measurements.csv", rows))


def test_only_the_measured_cores_modelled_cycles_carry_an_error(measured):
    *_, table = measured
    carried = table.dropna(subset="model_error")
    assert set(zip(carried.core, carried.metric, carried.model_error, strict=True)) == {
        ("mine", "cycles", 0.1)
    }
    assert table.columns[-1] == "model_error"


def test_a_figure_from_an_earlier_model_carries_no_error(measured):
    _, catalog, errors, table = measured
    today = models.with_name("qemu 7.2", DEFAULT, catalog.cores["mine"])
    versions = [today, "qemu 7.2; model 0123abcd", "qemu 7.2"]
    rows = errors.attached(table.head(3).assign(backend_version=versions, mark="\N{DOUBLE DAGGER}"))
    assert list(rows.model_error.isna()) == [False, True, True]
    fresh, earlier, _ = (wording.error_behind(row, errors) for row in rows.itertuples())
    assert "median error of 10%" in fresh and "carries no error" in earlier


def test_the_cores_ratio_errors_are_the_measured_ones():
    catalog = Catalog()
    errors = accuracy.Accuracy(catalog)
    for name, core in catalog.cores.items():
        found = [errors.error(name, "qemu", target) for target in core.targets]
        if "cortex-m4" not in core.targets:
            assert min(error.points for error in found) >= accuracy.ENOUGH_POINTS
            assert core.ratio_error == round(max(error.ratio for error in found), 2), name


def test_claims_carry_the_error_and_the_assumption(measured, capsys):
    _, catalog, errors, table = measured
    judged = claims.judge_all(catalog, table)
    by_core = judged.drop_duplicates("core").set_index("core")
    assert by_core.model_error.mine == pytest.approx(0.1 * math.sqrt(2), abs=1e-4)
    assert by_core.model_error[["heir", "remote"]].isna().all()
    assert list(by_core.assumption) == ["a guess.", "a guess.", ""]
    assert by_core.verdict.nunique() == 1

    summary.show(catalog, judged, errors)
    mine, heir, board = " ".join(capsys.readouterr().out.split()).split("sample: ")[1:]
    board = board.partition("What the words mean")[0]
    assert "1.90× ±14%" in mine and re.search(r"[a-z] §", mine) and "a guess." in mine
    assert "±" not in heir and "heir is unknown" in heir
    assert "±" not in board and "§" not in board and "unknown" not in board


def test_a_ranking_says_what_is_too_close(measured, capsys):
    _, catalog, errors, table = measured
    rankings.show(table, ["close"], errors, catalog, tables.frame("variants.csv", []))
    mine, heir, board = capsys.readouterr().out.split(" backend\n")[1:]
    assert re.findall(r"(\w+) +[\d,]+ ±10% +≈", mine) == ["paper"]
    assert wording.CLOSE_NOTE in " ".join(mine.split())
    assert "≈" not in heir + board


def test_the_books_pages(measured, tmp_path):
    folder, catalog, _, table = measured
    tables.write(tmp_path / "measurements.csv", table.assign(model_error=math.nan))
    tables.write(tmp_path / "variants.csv", tables.frame("variants.csv", []))
    data = Dataset(Plan(Selection(folder=folder, paper="sample"), catalog), tmp_path)
    gallery = plots.Gallery(tmp_path)
    page = pages.all_variants(data, catalog.studies["sample"], gallery)
    assert page.count("| ≈ 1") == 1 and "§`" in page and "a guess" in page
    assert page.count("Error bars show") == 1

    summary = [line for line in trust.programs_summary(data).splitlines() if "mine" in line]
    assert [line.replace("&#37;", "%").split(" | ")[-4:] for line in summary] == [
        ["3", "20", "1&#46;0%†", "100% |"],
        ["3", "12", "10%†", "100% |"],
    ]
    assert re.search(r"`heir` \| aarch64 \| unknown \| unknown", trust.core_errors(data))
    assert "<log>" not in trust.programs(data)


@pytest.mark.parametrize(
    ("rows", "median", "set_aside"),
    [
        (points(20, "fitted", 101) + points(10, "set-aside", 108), 0.08, True),
        (points(20, "fitted", 108) + points(10, "set-aside", 101), 0.08, False),
        (points(20, "fitted", 101) + points(9, "set-aside", 108), 0.01, False),
        (points(20, "fitted", 101) + points(12, "set-aside", 108, kernels=2), 0.01, False),
        (points(3, "fitted", 97) + points(12, "set-aside", 150, target="armv7"), 0.03, False),
        (points(12, "set-aside", 150, target="armv7"), 0.5, True),
    ],
)
def test_which_points_give_the_error(tmp_path, rows, median, set_aside):
    add_core(tmp_path, "mine", "extends: cortex-a53")
    record(tmp_path, rows)
    error = error_of(tmp_path)
    assert (error.median, error.set_aside, error.stale) == (median, set_aside, False)


def test_stale_points_give_way_and_faulty_ones_are_refused(tmp_path):
    add_core(tmp_path, "mine", "extends: cortex-a53")
    record(tmp_path, points(12, "set-aside", 130), name="before")
    add_core(tmp_path, "mine", "extends: cortex-a53\nmegahertz: 1")
    assert "earlier version" in wording.model_error("mine", error_of(tmp_path))
    path = record(tmp_path, [("aarch64", "a", "fitted", 110), ("aarch64", "b", "Fitted", 121)])
    error = error_of(tmp_path)
    assert (error.points, error.close, error.ratio) == (2, 0.5, pytest.approx(0.1))
    assert error_of(tmp_path, backend="gem5") is None
    edit(path, "Fitted", "setaside")
    with pytest.raises(InputError, match="'f1' on mine: unknown split 'setaside'"):
        error_of(tmp_path)


def test_the_first_releases_form_still_opens(tmp_path):
    add_core(tmp_path, "mine", "extends: cortex-a53")
    path = record(tmp_path, [])
    path.write_text(
        "format,core,backend,program,code,chip,model,source,compiler_version,backend_version,"
        "core_sha256\n1,mine,qemu,NTT,C,200,220,a/b,,,\n1,mine,qemu,NTT,NEON,100,70,a/b,,,\n"
    )
    error = error_of(tmp_path)
    assert (error.median, error.points, error.stale) == (0.2, 2, True)


def test_errors_in_tables_and_plots():
    near, far, exact = Figure(100, error=0.03), Figure(50, error=0.04), Figure(7)
    assert (near / far).error == pytest.approx(0.05) and (near / near).error == 0
    assert (near - far).margin == pytest.approx(5)
    shown = pages.table(["a", "b", "c"], [[f"{near}", f"{f}", f"{exact}"] for f in (near, far)])
    head, _, first, second = shown.replace("&#37;", "%").replace("&#46;", ".").splitlines()[:4]
    assert head == "| a ±3.0% | b | c |"
    assert (first, second) == ("| 100 | 100 ±3.0% | 7 |", "| 100 | 50 ±4.0% | 7 |")
    assert type(book._plain({"paper": {"cost": f"{near}"}})["paper"]["cost"]) is str

    axes = plots.ranked_bars([("a", "ours", near), ("b", "ours", exact)], "cycles", "").axes[0]
    (bars,) = (each for each in axes.containers if isinstance(each, ErrorbarContainer))
    assert list(bars.lines[2][0].get_segments()[0][:, 0]) == [97, 103]
