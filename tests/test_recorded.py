"""The recorded runs, and the book and the README that are made from them."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from armlattice.catalog.index import Catalog
from armlattice.report import wording
from armlattice.report.dataset import Dataset
from armlattice.results import claims, tables
from armlattice.results.verdict import NEEDING_A_CAUSE
from armlattice.toolchain.compilers import CLANG
from armlattice.toolchain.targets import TARGETS
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT, armlattice

pytestmark = pytest.mark.xdist_group("recorded")
MAX_DATA_BYTES = 6_000_000
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


def test_every_paper_is_recorded():
    """A record may be stale, since the slow runs are not repeated for every change."""
    data = Dataset(Plan(Selection(folder=ROOT)), None)
    for name, study in data.catalog.studies.items():
        if not study.paper:
            assert name in set(data.measurements.paper)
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


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    tools = [CLANG, *(tool for target in TARGETS.values() for tool in (target.gcc, target.qemu))]
    offline = dict.fromkeys(("http_proxy", "https_proxy"), "absent://")  # any download fails
    armlattice(folder, "book", **offline, **{tool.variable: "absent" for tool in tools})
    return folder / "results" / "book"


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


def faults(pages, profile):
    listed = quote(json.dumps([page.as_uri() for page in pages]))
    options = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    options += ["--allow-file-access-from-files", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += ["--virtual-time-budget=600000", "--dump-dom", f"--user-data-dir={profile}"]
    options += ["--no-sandbox"] * (os.geteuid() == 0)
    address = f"{Path(__file__).with_name('browser.html').as_uri()}?pages={listed}"
    shown = subprocess.run([BROWSER, *options, address], capture_output=True, text=True, check=True)
    return json.loads(html.unescape(re.search(r'id="faults">(.*?)</pre>', shown.stdout)[1]))


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_links_formulas_and_images_in_a_browser(book, tmp_path):
    planted = book / "planted.html"
    planted.write_text(
        '<article><img src="absent.svg" alt="x"><math><merror></merror></math> {{ x }}'
        '<a href="index.html#absent">x</a><div style="width: 999px">x</div></article>'
    )
    pages = sorted(set(book.rglob("*.html")) - set(book.glob("_*/**/*.html")))
    pages = [page for page in pages if page.name not in ("genindex.html", "search.html")]
    wanted = ["broken image", "broken formula", "too wide", "unfilled figure"]
    assert len(pages) > 25 and faults(pages, tmp_path) == [
        f"book/planted.html: {fault}" for fault in (*wanted, "dead link to index.html#absent")
    ]
