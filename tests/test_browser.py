"""Uses the book in Chromium as a reader does, on a phone and on a desktop, in light and in dark."""

import csv
import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = [
    pytest.mark.xdist_group("recorded"),
    pytest.mark.skipif(not BROWSER, reason="needs Chromium"),
]
PHONE, TABLET, DESKTOP = 390, 900, 1280
LEGIBLE_PIXELS = 8.5
PATIENCE_MS = 8000
FAULTS = Path(__file__).with_name("page_faults.js").read_text()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@contextmanager
def reader(browser, width, scheme):
    """A tab with no network, and the list of all that goes wrong in its console."""
    size = {"width": width, "height": 800}
    options = {"color_scheme": scheme, "offline": True, "reduced_motion": "reduce"}
    with browser.new_context(viewport=size, **options) as context:
        tab, errors = context.new_page(), []
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("pageerror", lambda error: errors.append(f"script: {error.message}"))
        tab.on("console", lambda said: said.type == "error" and errors.append(said.text))
        yield tab, errors


def smallest_letters(book):
    """By drawing, the size of its smallest letters as a share of its width.

    Matplotlib draws each text at 100 points, and scales it.
    """
    shares = {}
    for path in (book / "_images").glob("*.svg"):
        text = path.read_text()
        scales = re.findall(r"scale\(([\d.]+) -[\d.]+\)", text)
        width = float(re.search(r'width="([\d.]+)pt"', text)[1])
        shares[path.name] = 100 * min(map(float, scales)) / width
    return shares


def faults_of(browser, book, pages, width, scheme):
    faults, links, anchors = [], [], {}
    limits = {"smallest": smallest_letters(book), "legible": LEGIBLE_PIXELS}
    with reader(browser, width, scheme) as (tab, errors):
        for page in pages:
            name = page.relative_to(book)
            tab.goto(page.as_uri())
            found = tab.evaluate(FAULTS, limits)
            faults += [f"{name}: {fault}" for fault in (*found["faults"], *errors)]
            errors.clear()
            anchors[page] = set(found["anchors"])
            links += [(name, urlsplit(link)) for link in dict.fromkeys(found["links"])]
    for name, link in links:
        target, anchor = Path(unquote(link.path)), unquote(link.fragment)
        if not target.is_file() or (anchor and anchor not in anchors.get(target, [anchor])):
            faults.append(f"{name}: dead link to {target.name}#{anchor}")
    return faults


@pytest.mark.parametrize(("width", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_no_page_has_a_fault(browser, book, width, scheme):
    pages = sorted(set(book.rglob("*.html")) - set(book.glob("_*/**/*.html")))
    pages = [page for page in pages if page.name not in ("genindex.html", "search.html")]
    assert len(pages) > 35
    assert faults_of(browser, book, pages, width, scheme) == []


@pytest.mark.parametrize(
    ("width", "table"), [(PHONE, "table loses its row names: x"), (DESKTOP, "clipped table: x")]
)
def test_planted_faults_are_found(browser, book, tmp_path, width, table):
    shutil.copytree(book / "_images", tmp_path / "_images")
    planted = tmp_path / "planted.html"
    planted.write_text(
        '<!doctype html><article><img src="absent.svg" alt="x"><math><merror></merror></math>'
        '<img src="_images/lanes.svg" width="99"> {{ x }} <script>absent()</script>'
        '<a href="#absent">x</a><a href="absent.csv">x</a><div style="width: 1999px">x</div>'
        '<div style="overflow: auto"><table class="table" width="1999"><tr><td>x<tr><td>y</table>'
    )
    found = "\n".join(faults_of(browser, tmp_path, [planted], width, "light"))
    wanted = ["broken image", "image without a text", "letters too small", "broken formula", table]
    wanted += ["too wide", "unfilled figure", "script: absent is not", "ERR_FILE_NOT_FOUND"]
    wanted += ["dead link to planted.html#absent", "dead link to absent.csv"]
    assert [fault for fault in wanted if fault not in found] == []


@pytest.mark.parametrize(
    ("width", "scheme"), [(PHONE, "light"), (TABLET, "dark"), (DESKTOP, "dark")]
)
def test_a_reader_finds_a_chapter_a_term_a_source_and_a_solution(browser, book, width, scheme):
    with reader(browser, width, scheme) as (tab, errors):
        tab.goto((book / "index.html").as_uri())
        expect(tab.locator("html")).to_have_attribute("data-theme", scheme)
        if width < DESKTOP:
            tab.locator(".primary-toggle").click()
        tab.locator(".bd-docs-nav").get_by_role("link", name="Lizard").click()
        expect(tab.locator("article h1")).to_contain_text("Lizard")

        if width < DESKTOP:
            tab.locator(".secondary-toggle").click()
        tab.locator(".page-toc").get_by_role("link", name="Exercises").click()
        answer = tab.get_by_text("exact: True")
        expect(answer).to_be_hidden()
        tab.locator("details.hide summary").nth(1).click()
        expect(answer).to_be_visible()

        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download this chapter").click()
        assert download.value.suggested_filename == "park2018.ipynb"
        (original,) = book.glob("_downloads/*/park2018.ipynb")
        assert download.value.path().read_bytes() == original.read_bytes()
        for link, goal in (("issue", "hands it to a pipe"), ("Cheon et al., 2018", "Cut Off")):
            tab.locator("article").get_by_role("link", name=link, exact=True).first.click()
            expect(tab.get_by_text(goal)).to_be_in_viewport()
            tab.go_back()
        assert errors == []


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_there_is_one_search_and_it_finds_a_term(browser, book, width):
    with reader(browser, width, "light") as (tab, errors):
        tab.goto((book / "index.html").as_uri())
        tab.locator(".search-button__button >> visible=true").locator("nth=-1").click()
        tab.locator("input[type=search] >> visible=true").fill("Toeplitz")
        tab.keyboard.press("Enter")
        expect(tab.locator("#search-results")).to_contain_text("Scabbard")
        assert errors == []


@pytest.mark.parametrize(("width", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_the_results_are_filtered_sorted_and_downloaded(browser, book, width, scheme):
    with reader(browser, width, scheme) as (tab, errors):
        tab.goto((book / "results.html").as_uri())
        headings, rows = tab.locator(".dt-scroll-head"), tab.locator("#results tbody tr")
        tab.locator(".dt-search input").fill("ml-kem-768 decaps cortex-a76 qemu")
        expect(rows.filter(has_text="mlkem-native")).to_have_count(1)
        headings.get_by_text("Stack").click()
        expect(headings.locator("[aria-sort=ascending]")).to_contain_text("Stack")
        with tab.expect_download() as download:
            tab.get_by_text("Download these rows").click()
        saved = list(csv.DictReader(download.value.path().read_text().splitlines()))
        assert {"baseline", "ours", "mlkem-native"} <= {row["Variant"] for row in saved}
        assert all(int(row[column]) > 0 for row in saved for column in ("Cycles", "Code"))
        stacks = [int(row["Stack"]) for row in saved]
        assert stacks == sorted(stacks) and len(set(stacks)) > 1

        headings.locator("th", has_text="Variant").locator(".dtcc-button").click()
        tab.locator(".dtcc-dropdown").get_by_text("mlkem-native", exact=True).click()
        expect(rows).to_have_count(1)
        assert errors == []
