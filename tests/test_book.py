"""A fault in a page fails the build, and each figure keeps its own picture."""

import re
import shutil

import pytest
import yaml

from armlattice.errors import CheckError
from armlattice.report import book
from armlattice.report.plots import Gallery, canvas
from support import ROOT

NOTEBOOK = "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n"


@pytest.mark.parametrize(
    ("head", "body", "says"),
    [
        ("", "{{ absent_table }}", "'absent_table' is undefined"),
        ("", "```{literalinclude} absent.c\n```", "absent.c"),
        ("", "[](absent.md)", "absent"),
        ("", "{term}`absent` and {cite}`park2018`", "absent"),
        ("", r"$\frak\unheardof$", "unheardof"),
        (NOTEBOOK, "```{code-cell} python\n1 / 0\n```", "ZeroDivisionError"),
    ],
)
def test_a_faulty_page_fails_the_build(tmp_path, head, body, says):
    sources = tmp_path / "sources"
    sources.mkdir()
    for name in ("_config.yml", "references.bib"):
        shutil.copy(ROOT / "book" / name, sources)
    (sources / "_toc.yml").write_text(yaml.safe_dump({"format": "jb-book", "root": "index"}))
    (sources / "index.md").write_text(f"{head}# Title\n\n{body}\n")
    with pytest.raises(CheckError, match=says):
        book.render(sources, tmp_path / "book")
    assert not (tmp_path / "book").exists()


def test_figures_of_one_name_keep_their_own_pictures(tmp_path):
    gallery, files = Gallery(tmp_path), {}
    for title, name in (("diagram", "tile"), ("chart", "tile"), ("third", "tile-2")):
        page, axes = canvas(1)
        axes.set_title(title)
        files[title] = re.search(r"figures/\S+", gallery.add(name, page, "A caption."))[0]
    assert files["diagram"] == "figures/tile.svg"
    for title, file in files.items():
        assert f"<!-- {title} -->" in (tmp_path / file).read_text()
