"""What the chapters promise a student: notebooks and solutions that run, and terms explained."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from pybtex.database import parse_file

from armlattice.catalog.index import Catalog
from support import ENVIRONMENT, ROOT

pytestmark = pytest.mark.xdist_group("recorded")
PAGES = {"primer": ROOT / "book" / "primer.md"}
PAGES |= {path.parent.name: path for path in sorted(ROOT.glob("book/*/index.md"))}
MARKUP = re.compile(r"\{\{|\{\w[\w-]*\}`|```\{|^:::|note-below|\.md[)#]", re.MULTILINE)


def downloaded(book, name):
    (path,) = book.glob(f"_downloads/*/{name}.ipynb")
    return path


@pytest.mark.parametrize("name", PAGES)
def test_a_notebook_is_plain_and_each_of_its_solutions_runs_alone(book, name, capsys):
    notebook = nbformat.read(downloaded(book, name), as_version=4)
    nbformat.validate(notebook)
    texts = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    prose = re.sub(
        r"(?s)```(c|text)\n.*?```|\$\$.*?\$\$|\$.*?\$", "", "".join(c.source for c in texts)
    )
    assert MARKUP.findall(prose) == [] and MARKUP.findall(PAGES[name].read_text()) != []
    pictures = re.findall(r"attachment:(\S+)\)", prose)
    attached = {each for cell in texts for each in cell.get("attachments", ())}
    assert pictures and set(pictures) == attached

    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert len(code) == PAGES[name].read_text().count("{code-cell}")
    assert any("load_results" in cell.source for cell in code)
    assert not any("oracle" in cell.source for cell in code)  # Only the book's build can import it.
    solutions = [cell.source for cell in code if "solution" in cell.metadata.get("tags", ())]
    assert len(solutions) >= 2
    for solution in solutions:
        exec(solution, {})
        assert capsys.readouterr().out


def test_a_downloaded_notebook_runs_in_any_folder(book, tmp_path):
    path = tmp_path / "downloaded.ipynb"
    path.write_bytes(downloaded(book, "kwon2022").read_bytes())
    jupyter = Path(sysconfig.get_path("scripts"), "jupyter-execute")
    variables = ENVIRONMENT | {"JUPYTER_DATA_DIR": str(tmp_path)}
    command = [sys.executable, jupyter, "--inplace", path]
    subprocess.run(command, cwd=tmp_path, env=variables, check=True, capture_output=True)
    assert "image/png" in path.read_text() and "right: True" in path.read_text()


def test_each_listing_names_its_file():
    for page in PAGES.values():
        listings = re.findall(r"\{literalinclude\} (\S+)\n(.*)", page.read_text())
        assert listings
        assert all(first == f":caption: {path.removeprefix('../')}" for path, first in listings)


def test_each_term_of_the_glossary_is_linked_from_a_chapter():
    defined = re.findall(r"(?m)^(\w.*)\n  ", (ROOT / "book" / "glossary.md").read_text())
    text = "".join(page.read_text() for page in PAGES.values())
    linked = {term.lower() for term in re.findall(r"\{term\}`(?:[^`<]*<)?([^`>]+)", text)}
    assert linked == {term.lower() for term in defined}


def test_the_bibliography_has_each_paper_and_nothing_that_is_never_cited():
    works = parse_file(ROOT / "book" / "references.bib").entries
    for name, study in Catalog().studies.items():
        if study.paper:
            title = re.sub(r"[{}()]", "", works[name].fields["title"])
            assert title == re.sub(r"[{}]", "", study.paper.title)
    text = "".join(page.read_text() for page in PAGES.values())
    cited = {key for keys in re.findall(r"\{cite\}`(.+?)`", text) for key in keys.split(",")}
    assert cited == set(works)
