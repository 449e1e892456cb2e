"""Sweeps, bases from other experiments, users' rules and chapters, and the share of hashing."""

import json
import re

import pandas as pd
import pytest
import yaml

from armlattice.catalog import shares
from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.report import book, chapters
from armlattice.report.dataset import Dataset
from armlattice.report.plots import Gallery
from armlattice.results import tables
from armlattice.workflow.examination import Examination
from armlattice.workflow.plan import Plan
from armlattice.workflow.recipes import Recipes
from armlattice.workflow.selection import Selection
from support import ROOT, SAMPLE_RUN, add_variant, armlattice, copy_sample, edit

UNROLLED = """
#include "sample.h"
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#if Idle
#endif
void sample_fold(int16_t *out, const int16_t *in, size_t count)
{
    UNROLL(TIMES) for (size_t i = 0; i < count; i++)
        out[i] = fold_one(in[i]);
}
"""
CALLS_A_HELPER = """
#include "sample.h"
__attribute__((noinline)) static int16_t mix_one(int16_t x) { return fold_one(x); }
void sample_fold(int16_t *out, const int16_t *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = mix_one(in[i]);
}
"""
RULES = """
rule write_a_kernel:
    output:
        "generated/sample/written.c",
    params:
        text=lambda wildcards: (FOLDER / "experiments/sample/fold.c").read_text(),
    shell:
        "printf %s {params.text:q} > {output:q}"


rule count_the_kernels:
    input:
        variant_files("sample", "baseline"),
    output:
        "sample/kernels.txt",
    shell:
        "grep -l sample_ {input:q} > {output:q}"
"""


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    """The user's folder after one run, and what that printed."""
    folder = copy_sample(tmp_path_factory.mktemp("explored"))
    plain = {"flags": "-I.. -fno-tree-vectorize"}
    add_variant(folder, "unrolled", UNROLLED, sweep="{TIMES: [1, 4], Idle: [0, -1]}", **plain)
    add_variant(folder, "declares", CALLS_A_HELPER, hashing="[mix_*]")
    add_variant(folder, "misnames", CALLS_A_HELPER, hashing="[keccak_*]")
    variants = folder / "experiments" / "sample" / "variants"
    (variants / "written.yaml").write_text(
        "kernels: {fold: generated/sample/written.c}\nflags: -I..\n"
    )
    (variants / "mine.smk").write_text(RULES)
    (folder / "papers" / "sample" / "paper.yaml").unlink()  # so that the run prints every ranking
    return folder, armlattice(folder, *SAMPLE_RUN, "--target", "aarch64").stdout


shares_a_run = pytest.mark.xdist_group("exploring")


@shares_a_run
def test_a_sweep_has_a_variant_for_each_combination_a_table_and_a_plot(explored):
    folder, said = explored
    table = pd.read_csv(folder / "results/sweeps/sample/unrolled.csv").set_index("variant")
    assert list(table.index) == [f"unrolled-{t}-{i}" for t in (1, 4) for i in ("0", "minus1")]
    assert list(table.option_TIMES) == [1, 1, 4, 4] and list(table.option_Idle) == [0, -1, 0, -1]
    assert table.value["unrolled-4-0"] < table.value["unrolled-1-0"]
    assert table.same_program_as["unrolled-4-minus1"] == "unrolled-4-0"
    assert "unrolled-4-0 and unrolled-4-minus1 compile to the same program" in said
    assert re.search(r"4 +0 +[\d,]+ +[\d.]+× +fastest", said)
    assert "Idle=-1" in (folder / "results/sweeps/sample/unrolled.svg").read_text()
    named = Plan(Selection(folder=folder, variant="unrolled", target="aarch64")).builds
    assert [build.entry.name for build in named if build.entry.sweep] == list(table.index)


@shares_a_run
def test_a_users_rules_write_a_source_and_a_file_of_their_own(explored):
    folder, said = explored
    assert re.search(r"\d +written +[\d,]+", said)
    assert "total.c" in (folder / "results/sample/kernels.txt").read_text()


@shares_a_run
def test_the_share_of_hashing_is_given_only_where_it_is_declared(explored):
    table = tables.read(explored[0] / "results" / "measurements.csv")
    figures = table.pivot_table("value", "variant", "metric")
    assert list(figures["hashing-cycles"].dropna().index) == ["declares"]
    assert 0.3 < figures["hashing-cycles"].declares / figures.cycles.declares < 1
    assert figures.cycles.declares == figures.cycles.misnames


def variant_of(folder, paper, text):
    home = folder / "experiments" / paper / "variants"
    home.mkdir(parents=True, exist_ok=True)
    (home / "mine.yaml").write_text(text)
    return Catalog(folder).study(paper)


@pytest.mark.parametrize(
    ("kernel", "source", "known"),
    [("reduce", "mlwe/ring.c", True), ("permute", "keccak/*.c", False)],
)
def test_only_arithmetic_inherits_what_hashes(tmp_path, kernel, source, known):
    study = variant_of(tmp_path, "alkim2020", f"kernels: {{{kernel}: impl/c/{source}}}")
    assert bool(shares.declared(study, study.variants["mine"])) == known
    assert all(shares.declared(study, study.variants[n]) for n in study.experiment.variants)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("kernels: {fold: ../fold.c}\nsweep: {A: []}", ":2: A has no values"),
        ("kernels: {fold: ../fold.c}\nsweep: {A: [x, X]}", "both be named 'mine-x'"),
        ("kernels: {fold: ../fold.c}\noptions: {A: 1}\nsweep: {A: 2}", ":3: A is also under"),
        (f"kernels: {{fold: ../fold.c}}\nsweep: {{A: {list(range(300))}}}", "300 variants"),
        ("kernels: {fold: '../*.S'}", "no C or assembly file matches"),
        ("summary: Nothing.", "'kernels' is missing"),
        ("scheme: toy", "`scheme` and `sources` go together"),
        ("base: kwon2022/ourz", "Did you mean 'ours'"),
        ("base: kwon2023/ours", "Did you mean 'kwon2022'"),
        ("base: kwon2022/ours", "has no further kernel of sample"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_faulty_variant_is_named_with_its_cause(sample, text, says):
    with pytest.raises(InputError, match=rf"mine\.yaml.*{re.escape(says)}"):
        variant_of(sample, "sample", text)


def test_a_base_can_belong_to_another_experiment(sample):
    """`another` is read before `sample`, and has a `paper` of its own that is not the lender."""
    other = sample / "experiments" / "another"
    other.mkdir()
    described = yaml.safe_load((sample / "experiments/sample/experiment.yaml").read_text())
    described |= {"definition": "../sample/operations.py", "sources": "../sample/caller.c"}
    described |= {"rules": None, "outputs": None}
    described["variants"] = {
        "baseline": {"base": "sample/baseline"},
        "paper": {"kernels": {"total": "../sample/total.c"}},
        "ours": {"base": "sample/paper"},
    }
    (other / "experiment.yaml").write_text(json.dumps(described))
    plan = Plan(Selection(folder=sample, paper="another", target="aarch64"))
    ours = next(build for build in plan.builds if build.entry.name == "ours")
    assert "fold" in Examination(plan, ours).kernels

    papers = ("--paper", "sample", "--paper", "another")
    armlattice(sample, "run", *papers, "--target", "aarch64", "--no-book")
    cycles = tables.read(sample / "results" / "measurements.csv").query("metric == 'cycles'")
    cycles = cycles.set_index(["paper", "variant"]).value
    assert cycles["another", "ours"] == cycles["sample", "paper"] < cycles["another", "baseline"]

    edit(sample / "experiments/sample/experiment.yaml", "role: paper", "base: another/ours")
    with pytest.raises(InputError, match="takes a base from this experiment in turn"):
        Catalog(sample)


def test_rules_are_added_to_a_built_in_paper(tmp_path):
    home = tmp_path / "experiments" / "park2018"
    home.mkdir(parents=True)
    rule = 'rule mine:\n    output: "mine.txt"\n    shell: "echo {config[word]} > {output}"\n'
    (home / "rules.smk").write_text(f'config.setdefault("word", "x")\n{rule}')
    plan = ("run", "--paper", "park2018", "--no-book", "--", "--dry-run", "--config", "word=y")
    assert re.search(r"(?m)^mine +1$", armlattice(tmp_path, *plan).stdout)


def test_a_users_chapter_joins_the_book_and_a_stray_page_is_named(tmp_path):
    home, sources = tmp_path / "book" / "park2018", tmp_path / "sources"
    home.mkdir(parents=True)
    (home / "index.md").write_text("# Mine\r\n\r\nIt takes {{ park2018.mine }}.", "utf-8-sig")
    (home / "figures.py").write_text(
        "def build(data, study, gallery):\n"
        "    return {'mine': f\"{data.figure(study, 'matmul', 'lizard-cca-n536', 'ours')}\"}\n"
    )
    (tmp_path / "book" / "notes.md").write_text("# Notes")
    plan = Plan(Selection(folder=tmp_path, paper="park2018"))
    assert "notes.md" in next(chapters.passed_over(plan.catalog))
    assert str(home / "index.md") in Recipes(plan).book().inputs

    sources.mkdir()
    (sources / "index.md").write_text("# Front")
    (sources / "references.bib").touch()
    (sources / "_toc.yml").write_text("format: jb-book\nroot: index\nparts: []\n")
    chapters.stage(plan.catalog, sources)
    data = Dataset(plan, out=None)
    values = {"park2018": chapters.substitutions(data, "park2018", Gallery(sources))}
    config = yaml.safe_load((ROOT / "book" / "_config.yml").read_text())
    config["parse"]["myst_substitutions"] = json.loads(json.dumps(values))
    (sources / "_config.yml").write_text(yaml.safe_dump(config))
    book.render(sources, tmp_path / "html")
    page = (tmp_path / "html" / "yours" / "park2018" / "index.html").read_text()
    assert "Your chapters" in page and re.search(r"It takes [\d.]+ M", page)

    (home / "figures.py").write_text("def build(*_):\n    return 1 / 0\n")
    with pytest.raises(InputError, match=r"figures\.py:2: ZeroDivisionError"):
        chapters.substitutions(data, "park2018", Gallery(sources))


def test_an_edit_to_assembly_is_checked_under_one_compiler_and_c_under_six(sample):
    add_variant(sample, "in-c", UNROLLED)
    add_variant(sample, "by-hand", "", suffix=".S", targets="aarch64")
    plan = Plan(Selection(folder=sample, variant=("in-c", "by-hand"), target="aarch64"))
    names = [build.entry.name for build in plan.builds]
    assert (names.count("in-c"), names.count("by-hand")) == (6, 1)
