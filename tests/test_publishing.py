"""armlattice table, load_results and the terminal's ranking, over several runs in one folder."""

import csv
import re
import shutil
import subprocess

import pandas as pd
import pytest

from armlattice import load_results
from armlattice.report.dataset import Dataset
from armlattice.results import records, tables
from armlattice.results.ranking import Ranking
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT, SAMPLE_RUN, add_variant, armlattice, copy_sample, edit

pytestmark = pytest.mark.xdist_group("publishing")
FOLD = (ROOT / "tests/sample/experiments/sample/fold.c").read_text()
AWKWARD = r"=[50% & \input{x}_#$ <b>|~^--*"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """After a run on one target, and then a run on another."""
    home = copy_sample(tmp_path_factory.mktemp("published"))
    add_variant(home, "my_own", FOLD, targets="aarch64", variable_time="It may look.")
    for target in ("aarch64", "armv7"):
        armlattice(home, *SAMPLE_RUN, "--target", target)
    return home


def timed(table):
    return set(zip(table.variant, table.target, strict=True))


def test_a_small_run_leaves_the_earlier_figures_in_sight(folder):
    results = folder / "results"
    assert set(tables.read(results / "measurements.csv").target) == {"armv7"}
    every = load_results(results)
    assert ("my_own", "aarch64") in timed(every) and not every.duplicated(tables.KEY).any()
    assert every.query("target == 'aarch64' and metric == 'cycles'").model_error.notna().all()

    data = Dataset(Plan(Selection(folder=folder, paper="sample")), results)
    figure = data.figure(data.catalog.study("sample"), "fold", "n256", "my_own")
    assert figure.value > 0 and figure.mark == "" and "my_own" in set(data.variants.variant)


@pytest.mark.parametrize(
    ("file", "old", "new", "lost"),
    [
        ("variants/my_own.c", "i++", "i += 1", {"my_own"}),
        ("variants/my_own.yaml", "-I..", "-I.. -Os", {"my_own"}),
        ("operations.py", "256}", "512}", {"my_own", "baseline", "paper"}),
        ("experiment.yaml", "title:", "# a remark\ntitle:", set()),
    ],
)
def test_an_earlier_figure_goes_when_what_made_it_changes(folder, file, old, new, lost):
    path, before = folder / "experiments" / "sample" / file, timed(load_results(folder / "results"))
    text = path.read_text()
    edit(path, old, new)
    try:
        assert before - timed(load_results(folder / "results")) == {(n, "aarch64") for n in lost}
    finally:
        path.write_text(text)


def test_a_variant_that_fails_anywhere_loses_all_its_figures(sample):
    add_variant(sample, "partly", FOLD + "#ifdef __arm__\n#error not here\n#endif\n")
    armlattice(sample, *SAMPLE_RUN, "--target", "aarch64")
    assert ("partly", "aarch64") in timed(load_results(sample / "results"))
    armlattice(sample, *SAMPLE_RUN, "--target", "armv7", status=1)
    left = timed(load_results(sample / "results"))
    assert ("partly", "aarch64") not in left and ("paper", "aarch64") in left


def cycles(folder, variant):
    rows = load_results(folder / "results").query("target == 'aarch64' and metric == 'cycles'")
    return rows.set_index("variant").value[variant]


def test_a_table_has_the_figures_and_a_caption(folder):
    said = armlattice(folder, "table", "--variant", "my_own", "--variant", "baseline").stdout
    own, baseline = cycles(folder, "my_own"), cycles(folder, "baseline")
    assert said.splitlines()[2] == rf"| n256 | my\_own | {own:,.0f} | {baseline / own:.2f}× |"
    assert re.search(r"Cortex-A53.* GCC 12\.\d+\.\d+ -O3.* median error of [\d.]+%", said)
    assert r"Constant time is not checked for fold of my\_own" in said

    both = ("--target", "armv7", "--target", "aarch64", "--metric", "cycles", "--metric", "stack")
    armlattice(
        folder, "table", "sample", "fold", *both, "--label", f"paper={AWKWARD}", "-o", "t.csv"
    )
    rows = list(csv.DictReader((folder / "t.csv").open(encoding="utf-8")))
    assert [row["Target"] for row in rows] == ["armv7"] * 2 + ["aarch64"] * 3
    assert rows[1]["Variant"] == f"'{AWKWARD}" and float(rows[2]["fold, cycles"]) == baseline


def test_names_stay_text_in_latex(folder):
    armlattice(folder, "table", "--label", f"n256={AWKWARD}", "--standalone", "-o", "t.tex")
    text = (folder / "t.tex").read_text()
    assert r"\toprule" in text and r"my\_own" in text and r"\input" not in text
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext to compile the table")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=folder, check=True)
    printed = subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=folder, text=True)
    assert r"=[50% & \input{x}" in printed and "--*" in printed


@pytest.mark.parametrize(
    ("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")]
)
def test_a_plot_in_each_format(folder, kind, start):
    armlattice(folder, "table", "--label", r"paper=$\oops{$", "-o", f"plot.{kind}")
    assert (folder / f"plot.{kind}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--variant my-own", "Did you mean 'my_own'"),
        ("--variant my_own --variant paper --target armv7", "no figure for the variant my_own"),
        ("--format png", "a plot needs a file"),
        ("-o table.docx", "unknown format 'docx'"),
        ("--out quick", "name the paper"),
    ],
)
def test_a_table_that_cannot_be_made_says_why(folder, words, says):
    assert says in armlattice(folder, "table", *words.split(), status=2).stderr


def test_the_projects_records_are_found_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert records.locate("data/quick") == records.locate("quick") == ROOT / "data" / "quick"
    assert (
        "B / A"
        in armlattice(tmp_path, "compare", "data/quick", "data/quick/measurements.csv").stdout
    )


def ranking(**costs):
    rows = [
        {"variant": variant, "parameters": f"set{index}", "value": value, "program_sha256": ""}
        for variant, values in costs.items()
        for index, value in enumerate(values)
        if value
    ]
    return Ranking(pd.DataFrame(rows))


def test_a_ranking_weighs_every_shared_set_and_not_just_the_first():
    found = ranking(baseline=[100, 100, 100], early=[50, 200, 200], steady=[80, 80, 80])
    assert found.order == ["steady", "baseline", "early"]
    assert found.speed_ups.early == pytest.approx(0.5 ** (1 / 3))
    with_a_peer = ranking(baseline=[100, 100], mine=[10, 90], peer=[None, 80])
    assert with_a_peer.shared_sets == ["set1"] and with_a_peer.order[0] == "peer"
