"""What the commands that write a new variant have in common."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from armlattice.catalog.index import Catalog
from armlattice.catalog.schema import valid_name
from armlattice.catalog.study import Entry, Study
from armlattice.errors import InputError
from armlattice.files import shown
from armlattice.toolchain.targets import TARGETS


def catalog_of(folder: Path) -> Catalog:
    """The user's folder need not exist yet."""
    return Catalog(folder if folder.exists() else None, tolerant=True)


def free_name(study: Study, name: str) -> str:
    try:
        name = valid_name(name)
    except ValueError as error:
        raise InputError(str(error)) from None
    for entry in study.variants.values():
        if name in (entry.name, entry.sweep):
            raise InputError(f"the name {name!r} is taken, in {shown(entry.file)}")
    return name


def variants_folder(folder: Path, study: Study) -> Path:
    return folder / "experiments" / study.name / "variants"


def _anchored(flag: str, folder: Path) -> str:
    """An include folder is relative to the variant's file, and the new variant lies elsewhere."""
    if flag.startswith("-I"):
        return f"-I{folder / flag.removeprefix('-I')}"
    return flag


def settings_of(origin: Entry) -> dict[str, Any]:
    """The fields that a new variant needs, for a copy of the origin's sources to act as they do."""
    variant = origin.variant
    return {
        "options": variant.options,
        "tuned": variant.tuned,
        "slice_step": variant.slice_step,
        "flags": [_anchored(flag, origin.file.parent) for flag in variant.flags],
        "variable_time": variant.variable_time,
        "hashing": list(variant.hashing or ()),
        "permutation": list(variant.permutation),
    }


def write_new_files(files: Mapping[Path, str]) -> None:
    for path in files:
        if path.exists() or path.is_symlink():
            raise InputError(f"{shown(path)} exists; nothing was written")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        print(f"Wrote {shown(path)}")


def run_command(name: str, targets: Sequence[str], folder: Path, *options: str) -> str:
    command = ["armlattice", "run", "--variant", name, *options, "--no-book"]
    if len(targets) == 1 and TARGETS[targets[0]].hosted:  # No model can time host code.
        command += ["--backend", "native"]
    if folder != Path.cwd():
        command += ["--folder", shown(folder)]
    return shlex.join(command)
