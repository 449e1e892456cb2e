"""Adds the pages in a user's `book/EXPERIMENT/` to the book."""

import copy
import runpy
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from armlattice.catalog.index import Catalog
from armlattice.errors import ArmlatticeError, InputError
from armlattice.files import read_text, shown
from armlattice.operation import blame

if TYPE_CHECKING:  # Drawing is slow to load, and a run's warnings do without it.
    from armlattice.report.dataset import Dataset
    from armlattice.report.plots import Gallery

STAGED = "yours"
"""Their folder among the book's sources, where no name can clash with the project's."""
_CAPTION = "Your chapters"
_PAGE_SUFFIXES = (".md", ".ipynb", ".rst")
_MAX_BYTES = 64 << 20


def _visible_files(folder: Path) -> list[Path]:
    """Without what editors, Python and Sphinx leave behind."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    hidden = (".", "__pycache__", "_build")
    return [name for name in names if not any(part.startswith(hidden) for part in name.parts)]


def _pages(folder: Path) -> list[Path]:
    """An index comes first."""
    pages = (name for name in _visible_files(folder) if name.suffix in _PAGE_SUFFIXES)
    return sorted(pages, key=lambda name: name.with_suffix("") != Path("index"))


def passed_over(catalog: Catalog) -> Iterator[str]:
    """A warning on the user's pages that belong to no experiment."""
    book = catalog.own_book
    homes = {home.name for home in catalog.own_chapters.values()}
    strays = [name for name in _pages(book) if name.parts[0] not in homes] if book else []
    if book and strays:
        more = f" and {len(strays) - 1} more" if strays[1:] else ""
        yield (
            f"the book leaves out {shown(book / strays[0])}{more}: a chapter's folder is "
            f"book/NAME, where NAME is one of {', '.join(catalog.studies)}"
        )


def stage(catalog: Catalog, sources: Path) -> None:
    """Copies the files, and lists the pages after the project's own chapters."""
    listed = []
    for name, home in catalog.own_chapters.items():
        for file in _visible_files(home):
            staged = sources / STAGED / name / file
            staged.parent.mkdir(parents=True, exist_ok=True)
            if file.suffix in _PAGE_SUFFIXES:
                staged.write_text(read_text(home / file, _MAX_BYTES), encoding="utf-8")
            else:
                shutil.copyfile(home / file, staged)
        listed += [{"file": f"{STAGED}/{name}/{page.as_posix()}"} for page in _pages(home)]
    if listed:
        path = sources / "_toc.yml"
        contents = yaml.safe_load(path.read_text(encoding="utf-8"))
        contents["parts"].insert(1, {"caption": _CAPTION, "chapters": listed})
        path.write_text(yaml.safe_dump(contents, sort_keys=False), encoding="utf-8")


def substitutions(data: "Dataset", name: str, gallery: "Gallery") -> dict[str, Any]:
    """What the `build` of the user's figures.py gives for one experiment."""
    home = data.catalog.own_chapters.get(name)
    if not home or not (script := home / "figures.py").exists():
        return {}
    own = copy.copy(gallery)  # It saves in the same place, but finds the user's diagrams.py.
    own.sources = gallery.sources / STAGED
    try:
        return dict(runpy.run_path(str(script))["build"](data, data.catalog.studies[name], own))
    except ArmlatticeError:
        raise
    except Exception as error:
        raise InputError(blame(error, script)) from None
