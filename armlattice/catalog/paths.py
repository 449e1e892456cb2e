"""Finds the files that an experiment's or a variant's file names."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from armlattice.catalog.schema import valid_name
from armlattice.catalog.yamlfile import Document, Place
from armlattice.errors import InputError
from armlattice.files import shown
from armlattice.toolchain.programs import ASSEMBLY_SUFFIXES

SUFFIXES = (".c", *ASSEMBLY_SUFFIXES)
GENERATED = "generated"
"""The folder, among the results, of the sources that rules write."""
_WILDCARDS = frozenset("*?[")


def yaml_files(folder: Path, stem: str = "") -> list[Path]:
    """All of a folder's, or those with this stem. An editor's hidden copies are passed over."""
    files = [file for file in folder.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml")]
    return sorted(file for file in files if not stem or file.stem == stem)


def name_of(path: Path, name: str) -> str:
    try:
        return valid_name(name)
    except ValueError as error:
        raise InputError(f"{shown(path)}: {error}") from None


@cache
def _resolved(path: Path) -> Path:
    """A source is named once for each variant, kernel and target."""
    return path.resolve()


def matching_sources(folder: Path, pattern: str) -> list[Path]:
    """`**` reaches into the folders below."""
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    paths = (folder / name for name in sorted(names))
    return [path for path in paths if path.suffix in SUFFIXES and path.is_file()]


@dataclass(frozen=True)
class Finder:
    """A path is relative to its file's folder, or else to the user's folder or the project."""

    document: Document
    roots: Sequence[Path]
    keeps_links: bool = False
    """Some projects link one source into several folders, each with headers of its own."""

    @property
    def _folders(self) -> list[Path]:
        return [self.document.path.parent, *reversed(self.roots)]

    def _settled(self, path: Path) -> Path:
        if self.keeps_links:
            return _resolved(path.parent) / path.name
        return _resolved(path)

    def _literal(self, written: str) -> Path | None:
        return next(filter(os.path.isfile, (folder / written for folder in self._folders)), None)

    def file(self, place: Place, written: str) -> Path:
        if found := self._literal(written):
            return self._settled(found)
        raise self.document.error(place, f"there is no file {written!r}")

    def sources(self, place: Place, written: str) -> list[Path]:
        """One source, or all that a pattern matches. One that a rule writes stays relative."""
        path, exists = Path(written), self._literal(written)
        if _WILDCARDS & set(written) and not exists:
            matches = (matching_sources(folder, written) for folder in self._folders)
            if found := next(filter(None, matches), None):
                return list(map(self._settled, found))
            raise self.document.error(place, f"no C or assembly file matches {written!r}")
        if path.suffix not in SUFFIXES:
            raise self.document.error(place, f"{written!r} should end in {' or '.join(SUFFIXES)}")
        if path.parts[0] == GENERATED and ".." not in path.parts and not exists:
            return [path]
        return [self.file(place, written)]
