"""No mistake is silently ignored, none stops more than it must, and ordinary input is accepted."""

import shutil
import subprocess
import sys

import pytest

from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.results import tables, verdict
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from armlattice.workflow.validation import require_known
from offenders import FOLD, c
from support import ENVIRONMENT, ROOT, SAMPLE_RUN, add_core, add_variant, armlattice, edit

PAPER = "papers/sample/paper.yaml"


def plan(folder, **options):
    return Plan(Selection(folder=folder, **options))


def test_an_unknown_config_key_is_named(sample):
    said = armlattice(sample, *SAMPLE_RUN, "--", "--config", "ful=true", status=2).stderr
    assert "--config: unknown key 'ful'. Did you mean 'full'?" in said
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-n", "--config"]
    done = subprocess.run(
        [*command, "papr=sample"], cwd=sample, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode and "Did you mean 'paper'" in done.stdout + done.stderr
    with pytest.raises(InputError, match="--config full: should be a valid boolean, not 'maybe'"):
        Selection.from_config({"full": "maybe"})


def test_an_experiments_rules_may_read_keys_of_their_own(sample):
    edit(sample / "experiments/sample/rules.smk", "rule sample", 'config.get("rows")\nrule sample')
    require_known(plan(sample), ["rows"])
    with pytest.raises(InputError, match="unknown key 'rows'"):
        require_known(plan(sample, paper="park2018"), ["rows"])


def test_a_mistyped_metric_is_named_with_its_line(sample):
    edit(sample / PAPER, "    published", "    metric: cylces\n    published")
    with pytest.raises(InputError, match=r"paper.yaml:12: unknown metric 'cylces'.*mean 'cycles'"):
        Catalog(sample)


def test_a_claim_may_use_a_metric_that_a_label_counts(tmp_path):
    home = shutil.copytree(ROOT / "experiments" / "alkim2020", tmp_path / "experiments" / "mine")
    with (home / "entries.c").open("a") as source:
        source.write('__asm__("count.swaps.first:");\n')
    paper = shutil.copytree(ROOT / "papers" / "alkim2020", tmp_path / "papers" / "mine")
    edit(paper / "paper.yaml", "metric: reductions", "metric: swaps")
    assert any(c.metric == "swaps" for c in Catalog(tmp_path).study("mine").paper.claims.values())
    edit(paper / "paper.yaml", "metric: swaps", "metric: swops")
    with pytest.raises(InputError, match="unknown metric 'swops'"):
        Catalog(tmp_path)


def test_one_scheme_in_two_experiments_needs_a_choice(tmp_path):
    home = shutil.copytree(ROOT / "experiments" / "park2018", tmp_path / "experiments" / "mine")
    said = armlattice(tmp_path, "kat", "lizard-kem-n536", status=2).stderr
    assert "experiments/mine/operations.py: the scheme 'lizard-kem-n536' is also given" in said
    assert "park2018/operations.py" in said
    catalog = Catalog(tmp_path)
    assert len(catalog.clashes()) == 1 and not Catalog().clashes()
    assert catalog.scheme("lizard-kem-n536", paper="mine")[0].name == "mine"

    shutil.rmtree(home / "variants")
    (home / "experiment.yaml").write_text(
        "format: 1\ntitle: Mine\nplatform: {core: cortex-m4, target: cortex-m4}\n"
        "targets: cortex-m4\nvariants: {baseline: {kernels: {matmul: entries.c}}}\n"
    )
    catalog = Catalog(tmp_path)
    chosen = [catalog.scheme("lizard-kem-n536", t)[0].name for t in ("armv7", "cortex-m4")]
    assert chosen == ["park2018", "mine"] and not catalog.clashes()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("run --variant tile --target host", "experiment.yaml: the variant 'tile' has no build"),
        ("run --variant tile --core cortex-m4", "--core cortex-m4 --backend qemu; its targets are"),
        ("run --paper kwon2022 --target armv7", "kwon2022 has no build for --target armv7"),
        ("export host library --variant tile", "the variant 'tile' has no build"),
        ("run --toolchain pined", "Did you mean 'pinned'"),
    ],
)
def test_a_run_that_would_do_nothing_is_refused(tmp_path, arguments, says):
    assert says in armlattice(tmp_path, *arguments.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("written", "wanted", "note"),
    [
        ("From the designers' report.", "quoted", "From the designers' report."),
        ("true", "quoted", ""),
        ("No", "reproduced", ""),
    ],
)
def test_quoted_takes_a_reason(sample, written, wanted, note):
    edit(sample / PAPER, "    published", f"    quoted: {written}\n    published")
    claim = Catalog(sample).study("sample").paper.claims["vectors-help"]
    assert (verdict.judge(claim, 1.5), claim.note) == (wanted, note)


@pytest.mark.parametrize(
    "words", ["-n", "-np", "-pn", "--dry-r", "--dag dot", "--list-rules", "-h"]
)
def test_a_report_is_seen_however_it_is_spelled(words):
    assert only_reports(words.split())


@pytest.mark.parametrize("words", ["", "-p", "-c1 -F", "--config paper=-n", "--nolock"])
def test_other_arguments_are_no_report(words):
    assert not only_reports(words.split())


def test_export_passes_arguments_on(tmp_path):
    said = armlattice(tmp_path, "export", "armv7", "library", "--paper", "park2018", "--", "-np")
    assert "This was a dry-run" in said.stdout + said.stderr
    assert not (tmp_path / "library").exists() and not list(tmp_path.rglob("*.o"))


def test_an_error_stops_only_the_runs_that_need_it(sample):
    add_variant(sample, "mine", c(FOLD, "aarch64").source)
    add_variant(sample, "child", c(FOLD, "aarch64").source, base="slip")
    add_variant(sample, "slip", "", role="papr")
    add_core(sample, "slip", "extends: cortex-a53\nl1: {kib: 33}\n")
    assert not plan(sample, paper="park2018").faults and not plan(sample, variant="tile").faults
    for options in ({"paper": "sample"}, {"variant": "slip"}, {"variant": "mine"}):
        with pytest.raises(InputError, match=r"variants/slip.yaml:3: role"):
            plan(sample, **options)
    with pytest.raises(InputError, match=r"cores/slip.yaml:2"):
        plan(sample, paper="park2018", core="slip")
    whole = plan(sample)
    assert len(whole.studies) == len(Catalog().studies) and "slip.yaml:3" in str(*whole.faults)


def test_a_run_goes_on_past_another_experiments_error(sample):
    (sample / "experiments" / "broken").mkdir()
    (sample / "experiments" / "broken" / "experiment.yaml").write_text("format: 1\ntitle: [\n")
    said = armlattice(sample, *SAMPLE_RUN, "--target", "host").stderr
    assert "warning: experiments/broken/experiment.yaml:" in said
    assert set(tables.read(sample / "results" / "variants.csv").status) == {"passed"}
    listed = armlattice(sample, "list", status=2)
    assert "sample" in listed.stdout and "broken/experiment.yaml" in listed.stderr


def test_new_refuses_two_sources_of_one_name(sample):
    variants = sample / "experiments" / "sample" / "variants"
    for folder in ("a", "b"):
        (variants / folder).mkdir(parents=True)
        (variants / folder / "part.c").write_text("")
    (variants / "twins.yaml").write_text("kernels: {fold: [a/part.c, b/part.c]}\n")
    said = armlattice(sample, "new", "sample", "fold", "copy", "--from", "twins", status=2)
    assert "a/part.c and" in said.stderr and not (variants / "copy").exists()
