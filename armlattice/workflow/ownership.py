"""Tells what armlattice wrote in a results folder from what a user put there.

A run replaces its tables and the folders of its book. It refuses to start if that would cost the
user a file. In its other folders it writes and removes only paths that name a toolchain or a sweep.
"""

import base64
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from armlattice.errors import InputError
from armlattice.files import shown, write_whole

MANIFEST = ".written-by-armlattice.json"
"""In a folder of the book: the digest of each file, or `null` while the folder is being written."""
BOOK_FOLDERS = ("book", "book-sources")
SELECTION, LOG = "selection.json", "snakemake.log"
HEAD_BYTES = 1 << 16
NAMED_FILES = 3

# The columns with which each table starts, in every release.
_TABLE_STARTS = {
    "measurements.csv": "format,paper,operation,parameters,variant,role,target,core,backend,",
    "claims.csv": "format,paper,claim,source,operation,parameters,target,core,backend,",
    "verdicts.csv": "format,paper,claim,source,operation,parameters,target,core,backend,",
    "variants.csv": "format,paper,variant,role,target,core,compiler,level,status,",
    "calibration.csv": "format,core,target,backend,class,instruction,quantity,chip,model,",
}
# Sphinx's working files, and what Python and file managers leave behind.
_DISPOSABLE = ("_build/*", "*__pycache__/*", "*.DS_Store", "*Thumbs.db", MANIFEST)

# The first release wrote no manifest. Its folders are known by their font, and by their names.
_FIRST_RELEASE_MARK = Path("_static", "STIXTwoMath-Regular.ttf")
_FIRST_RELEASE_CHAPTERS = ("alkim2020", "azarderakhsh2015", "haetae-armv8", "kwon2022", "park2018")
_FIRST_RELEASE_PAGES = (
    *("appendix", "bibliography", "comparison", "exercises", "glossary", "index", "primer"),
    *("trust", "genindex", "search", "variants/*", "manual/adding", "manual/checks"),
    *("manual/cores", "manual/environments", "manual/files", "manual/gem5", "manual/hardware"),
    *("manual/results", "manual/running", *(f"{name}/index" for name in _FIRST_RELEASE_CHAPTERS)),
)
_FIRST_RELEASE_FILES = (
    *(f"{page}.{suffix}" for page in _FIRST_RELEASE_PAGES for suffix in ("html", "md")),
    *(f"{name}/{part}.py" for name in _FIRST_RELEASE_CHAPTERS for part in ("diagrams", "figures")),
    *(".buildinfo", "objects.inv", "searchindex.js", "_config.yml", "_toc.yml", "figures.py"),
    *("_static/*", "_images/*.svg", "_sources/*", "figures/*.svg", "impl/*"),
)


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (path.relative_to(folder).as_posix() for path in paths)
    return sorted(name for name in names if not _matches(name, _DISPOSABLE))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _foreign_files(folder: Path) -> list[str]:
    """The files that armlattice did not write, or that have been edited since."""
    if (folder / MANIFEST).is_file():
        written = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if written is None:
            return []
        return [name for name in _files(folder) if written.get(name) != _digest(folder / name)]
    if (folder / _FIRST_RELEASE_MARK).is_file():
        return [name for name in _files(folder) if not _matches(name, _FIRST_RELEASE_FILES)]
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(
        f"{shown(path.absolute())}: {cause}, and a run would replace it. Nothing was changed. "
        "Move it away, or choose another folder with --out."
    )


def require_own_folder(folder: Path) -> None:
    """Raises unless deleting the folder would lose nothing of the user's."""
    if not os.path.lexists(folder):
        return
    if folder.is_symlink() or not folder.is_dir():
        raise _refusal(folder, "armlattice did not write this")
    if foreign := _foreign_files(folder):
        named = ", ".join(foreign[:NAMED_FILES])
        if len(foreign) > NAMED_FILES:
            named += f" and {len(foreign) - NAMED_FILES} more"
        raise _refusal(folder, f"this folder holds what armlattice did not write ({named})")


def remove_own_folder(folder: Path) -> None:
    require_own_folder(folder)
    if folder.exists():
        # The folder stays recognisable until it is empty, in case the removal is interrupted.
        write_whole(folder / MANIFEST, "null")
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif path.name != MANIFEST:
                path.unlink()
        shutil.rmtree(folder)


def seal(folder: Path) -> None:
    """Records that armlattice wrote all that the folder holds now."""
    digests = {name: _digest(folder / name) for name in _files(folder)}
    write_whole(folder / MANIFEST, json.dumps(digests, indent=0))


@contextmanager
def rewriting(folder: Path) -> Iterator[None]:
    """Empties a folder of armlattice's own, and afterwards records what was put in it."""
    remove_own_folder(folder)
    write_whole(folder / MANIFEST, "null")
    try:
        yield
    finally:
        seal(folder)


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _is_selection(path: Path) -> bool:
    return _head(path).startswith(b'{"paper": [') and b'"gem5_image": ' in _head(path)


def _made_by_a_job(out: Path, name: str) -> bool:
    """Each job leaves a log that is named after its output, and Snakemake keeps a record of it."""
    record = base64.urlsafe_b64encode(name.encode()).decode()
    traces = (out / "logs" / f"{name}.log", out / ".snakemake" / "metadata" / record)
    return any(map(os.path.lexists, traces))


def require_own_bookkeeping(out: Path) -> None:
    """For the two files that every command writes when it calls Snakemake."""
    if _is_selection(out / SELECTION):
        return
    for name in (SELECTION, LOG):
        if os.path.lexists(out / name):
            raise _refusal(out / name, "armlattice did not write this file")


def require_own_tables(out: Path) -> None:
    for name, header in _TABLE_STARTS.items():
        if os.path.lexists(out / name) and not _head(out / name).startswith(header.encode()):
            raise _refusal(out / name, "this is not a table as armlattice wrote it")


def require_own_outputs(out: Path, names: Iterable[str]) -> None:
    """For what the rules of an experiment make."""
    for name in names:
        if os.path.lexists(out / name) and not _made_by_a_job(out, name):
            raise _refusal(out / name, "armlattice did not write this")


def require_own_book(out: Path) -> None:
    for name in BOOK_FOLDERS:
        require_own_folder(out / name)
