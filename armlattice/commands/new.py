"""armlattice new: starts a variant as a working copy of another."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from armlattice.catalog.schema import FORMAT, Variant
from armlattice.catalog.study import Entry
from armlattice.commands import starting
from armlattice.errors import InputError, choose
from armlattice.files import shown
from armlattice.toolchain.extensions import EXTENSIONS
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.targets.base import INCLUDES

# The book finds its listings by comments such as `// [name` and `// name]`. A copy needs none.
_LISTING_MARKER = re.compile(r"^ *// (\[\w+|\w+\])\n", re.MULTILINE)


def _choose_targets(origin: Entry, wanted: list[str], needs: list[str]) -> list[str]:
    """The wanted targets or, by default, all those of the origin that have the extensions."""
    possible = [
        target for target in origin.sources if all(target in EXTENSIONS[need] for need in needs)
    ]
    if not possible:
        raise InputError(f"no target of {origin.name!r} has {' and '.join(needs)}")
    return [choose("target", target, possible) for target in wanted] or possible


def _copies(origin: Entry, kernel: str, targets: list[str], name: str) -> dict[Path, str]:
    """The new name of each source. Several go in a folder, with their own headers beside them."""
    listed = [source for target in targets for source in origin.sources[target][kernel]]
    sources = list(dict.fromkeys(listed))
    if not all(source.is_absolute() for source in sources):
        raise InputError(f"a rule writes the source of {origin.name}; copy what that rule reads")
    reachable = {header for source in sources for header in with_headers(source, ())}
    headers = sorted(path for path in reachable - set(sources) if path.parent not in INCLUDES)
    if len(sources) == 1 and not headers:
        return {sources[0]: name + sources[0].suffix}
    by_name: dict[str, Path] = {}
    for path in sources + headers:
        if (first := by_name.setdefault(path.name, path)) != path:
            raise InputError(
                f"{shown(first)} and {shown(path)} would have one name in the copy; "
                "rename one of them"
            )
    return {path: f"{name}/{path.name}" for path in sources + headers}


def _listed_sources(
    origin: Entry, kernel: str, targets: list[str], copies: dict[Path, str]
) -> list[Any]:
    """The copies as a variant's file lists them: by target, unless every target uses the copy."""
    listed: list[Any] = []
    for path, copy in copies.items():
        users = [target for target in targets if path in origin.sources[target][kernel]]
        if users == targets:
            listed.append(copy)
        elif users:
            listed.append(dict.fromkeys(users, copy))
    return listed


def _description(
    origin: Entry, kernel: str, targets: list[str], copies: dict[Path, str], needs: list[str]
) -> dict[str, Any]:
    """The fields of the new variant's file, without those that have their default values."""
    variant = origin.variant
    listed = _listed_sources(origin, kernel, targets, copies)
    # A file that defines several kernels replaces them together, or the linker would find two.
    by_kernel = origin.sources[targets[0]]
    together = [other for other in by_kernel if by_kernel[other] == by_kernel[kernel]]
    origin_has_more = len(origin.replaced) > len(together)
    fields = {
        "format": FORMAT,
        "summary": f"A {kernel} that began as a copy of {origin.name}.",
        # Each kernel gets a list of its own, or the YAML would be written with aliases.
        "kernels": {other: deepcopy(listed) for other in together},
        "targets": targets,
        "base": origin.name if origin_has_more else variant.base,
        **starting.settings_of(origin),
        "needs": needs,
    }
    return {
        key: value
        for key, value in fields.items()
        if (value and value != Variant.model_fields[key].default) or key == "format"
    }


def new(
    paper: str,
    operation: str,
    name: str,
    start: str,
    targets: list[str],
    needs: list[str],
    folder: Path,
) -> None:
    study = starting.catalog_of(folder).study(paper)
    kernel = choose("replaceable operation", operation, study.kernels)
    name, copied = starting.free_name(study, name), study.variant(start)
    if copied.variant.scheme:
        raise InputError(f"{copied.name} is a whole scheme, which has no single kernel to copy")
    origin = copied.suppliers()[kernel]
    needs = [*origin.variant.needs, *(choose("extension", need, EXTENSIONS) for need in needs)]
    targets = _choose_targets(origin, targets, needs)

    home = starting.variants_folder(folder, study)
    copies = _copies(origin, kernel, targets, name)
    files = {
        home / copy: _LISTING_MARKER.sub("", path.read_text("utf-8"))
        for path, copy in copies.items()
    }
    described = _description(origin, kernel, targets, copies, needs)
    if study.variants.get(origin.name) is not origin:  # It belongs to another experiment.
        described["base"] = copied.name
    files[home / f"{name}.yaml"] = yaml.safe_dump(
        described, sort_keys=False, default_flow_style=None
    )
    starting.write_new_files(files)
    command = starting.run_command(name, targets, folder)
    print(f"Edit the source, then check and rank it with:\n  {command}")
