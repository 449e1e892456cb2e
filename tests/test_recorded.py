"""The recorded runs, and the book and the README that are made from them."""

import html
import re

import pytest

from armlattice import load_results, recorded
from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.report import pages, results_table, wording
from armlattice.report.cards import Deck
from armlattice.report.dataset import Dataset
from armlattice.results import claims, tables
from armlattice.results.verdict import NEEDING_A_CAUSE
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT

pytestmark = pytest.mark.xdist_group("recorded")
MAX_DATA_BYTES = 6_000_000


def test_every_paper_is_recorded():
    """A record may be stale, since the slow runs are not repeated for every change."""
    data = Dataset(Plan(Selection(folder=ROOT)), None)
    for name, study in data.catalog.studies.items():
        if not study.paper:
            assert {"qemu", "gem5"} <= set(data.measurements.query("paper == @name").backend)
            continue
        judged = data.verdicts[data.verdicts.paper == name]
        deciding = judged[(judged.deciding == "yes") & (judged.backend == "qemu")]
        assert set(deciding.claim) == set(study.paper.claims)
        timed = data.measurements[data.measurements.paper == name]
        assert ("gem5" in set(timed.backend)) == (study.experiment.platform.target != "cortex-m4")


def test_every_recorded_gain_that_is_not_reproduced_has_a_cause_in_its_file():
    rows = tables.read(ROOT / "data" / "quick" / "claims.csv").query("deciding == 'yes'")
    failing = rows[claims.is_gain(rows) & rows.verdict.isin(NEEDING_A_CAUSE)]
    studies = Catalog().studies
    assert len(failing) > 0
    assert all(studies[row.paper].claims[row.claim].cause for row in failing.itertuples())


def test_the_recorded_data_stays_small():
    sizes = (path.stat().st_size for path in (ROOT / "data").rglob("*") if path.is_file())
    assert 0 < sum(sizes) < MAX_DATA_BYTES


def test_the_readme_repeats_the_recorded_runs():
    rows = re.findall(
        r"(?m)^\|.*`([\w-]+)`, `([\w-]+)` \| (.*) \|$", (ROOT / "README.md").read_text()
    )
    recorded = tables.read(ROOT / "data" / "quick" / "claims.csv").query("deciding == 'yes'")
    for paper, claim, cells in rows:
        row = next(recorded[(recorded.paper == paper) & (recorded.claim == claim)].itertuples())
        published, measured, verdict, ours = wording.claim_cells(row)
        today = wording.claim_figure(row, row.today)
        assert cells.split(" | ") == [published, measured, verdict.rstrip("* "), today, ours]
    assert len({paper for paper, _, _ in rows}) == 5


def test_the_book_needs_no_compiler_and_its_cells_ran(book):
    def text(page):
        return (book / page / "index.html").read_text()

    assert "transposed: True" in text("park2018") and "B = [19 51 39]" in text("park2018")
    declassified = (book / "manual" / "checks.html").read_text()
    assert "impl/c/mlwe/" in declassified and "impl/c/haetae/" in declassified
    assert "Toom-4:    3" in text("kwon2022") and "right: False" not in text("alkim2020")
    assert re.search(r"ours would take [\d,]+", text("kwon2022"))  # from a peer's recorded point
    assert "product: True" in text("ml-kem") and "exact: True" in text("ml-dsa")
    for page in ("", *Catalog().studies):
        assert "measured this" not in text(page)


def test_the_front_page_has_a_card_for_each_paper_and_standard(book):
    cards = re.split(r'class="sd-card [^"]*\banswer\b', (book / "index.html").read_text())[1:]
    assert len(cards) == len(Catalog().studies)
    for question in ("The claim", "Under its conditions", "Today", "Our own code"):
        assert sum(question in card for card in cards) == 5
    for mark in "†±§":
        assert (
            f"{mark} " in next(card for card in cards if mark in card).rpartition("note-below")[2]
        )


def test_a_paper_whose_variants_all_failed_gets_a_card_that_sphinx_accepts(tmp_path):
    study = Catalog().studies["alkim2020"]
    failed = [f"alkim2020/{name}" for name in study.variants]
    data = Dataset(Plan(Selection(folder=tmp_path, failed=failed)), None)
    card = Deck(data).of_paper(study, "alkim2020/index")
    assert "None of its claims has been measured" in card and "{container}" not in card


def test_a_table_of_claims_says_what_its_figures_are():
    data = Dataset(Plan(Selection(folder=ROOT)), None)
    study = data.catalog.studies["alkim2020"]
    cycles, stack = (
        html.unescape(pages.scoreboard(data, study, source))
        for source in ("For speed", "For speed, bytes")
    )
    assert all(
        table.startswith("| Operation |") and "`encaps`" in table for table in (cycles, stack)
    )
    assert "Our speed-up" in cycles and "is in cycles" in cycles
    assert "speed-up" not in stack and "Ours, stack" in stack and "bytes of stack" in stack


def test_a_recorded_run_is_found_by_its_name():
    assert load_results(recorded()).equals(load_results(ROOT / "data" / "quick"))
    with pytest.raises(InputError, match="Did you mean 'quick'"):
        recorded("quik")


def test_a_users_peers_join_the_results_and_their_text_stays_text(tmp_path):
    (tmp_path / "data" / "peers").mkdir(parents=True)
    (tmp_path / "data" / "peers" / "notes.csv").write_text("not a table of peers")
    (tmp_path / "data" / "peers" / "ml-kem.csv").write_text(
        "Source;Core;Backend;Operation;Parameters;Cycles\r\n"
        "=1+1 </script><b>;cortex-a76;qemu;ntt;ml-kem-768;123\r\n",
        "utf-8-sig",
    )
    results_table.write(Dataset(Plan(Selection(folder=tmp_path)), None), tmp_path)
    assert "\n'=1+1,ntt,ml-kem-768,cortex-a76,123,,," in (tmp_path / results_table.CSV).read_text()
    page = (tmp_path / results_table.HTML).read_text()
    assert "&lt;/script&gt;&lt;b&gt;" in page and "</script><b>" not in page
