"""armlattice import: someone else's implementation, unchanged, as a `peer` variant."""

import glob
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from armlattice.catalog.index import Catalog
from armlattice.catalog.paths import matching_sources
from armlattice.catalog.study import Study
from armlattice.commands import starting
from armlattice.errors import InputError, choose
from armlattice.files import shown
from armlattice.operation import Scheme
from armlattice.peers.description import Found, Peer
from armlattice.peers.layouts import Layout
from armlattice.peers.probing import UnbuildableError
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.extensions import EXTENSIONS
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.targets import TARGETS

_LONGEST_LINE = 1000  # A path with spaces in it must not be folded.


@dataclass(frozen=True, kw_only=True)
class Request:
    name: str
    folder: Path
    scheme: str
    paper: str | None
    targets: Sequence[str]
    sources: Sequence[str]
    includes: Sequence[Path]
    options: Sequence[str]
    needs: Sequence[str]


def _layout(request: Request) -> Layout:
    """A pattern or an include folder is relative to the current folder, or else to the peer's."""
    if not request.folder.is_dir():
        raise InputError(f"{shown(request.folder)}: there is no such folder")
    places, sources, includes = (Path.cwd(), request.folder), [], []
    for pattern in request.sources:
        forms = (glob.escape(pattern), pattern)
        matches = (matching_sources(place, form) for place in places for form in forms)
        if not (found := next(filter(None, matches), None)):
            raise InputError(f"--source {pattern}: no C or assembly file matches")
        sources += [path.parent.resolve() / path.name for path in found]
    for written in request.includes:
        if not (folder := next(filter(Path.is_dir, (place / written for place in places)), None)):
            raise InputError(f"--include {written}: there is no such folder")
        includes.append(folder.resolve())
    layout = Layout(request.folder, sources, includes)
    if not any(layout.own_tiers()):
        raise InputError(f"{shown(request.folder)}: it has no C or assembly file")
    return layout


def _options(written: Sequence[str]) -> dict[str, str]:
    options = {}
    for option in written:
        if not (found := re.fullmatch(r"([A-Za-z_]\w*)(?:=(.*))?", option, re.ASCII)):
            raise InputError(f"--option {option}: expected NAME or NAME=VALUE, for a C macro")
        options[found[1]] = "1" if found[2] is None else found[2]
    return options


def _places(catalog: Catalog, request: Request) -> list[tuple[Study, Scheme, list[str]]]:
    """Each experiment that could take the peer, with the targets to try there."""
    wanted = [choose("target", name, TARGETS) for name in request.targets]
    places = []
    for study, scheme in catalog.givers(request.scheme, request.paper):
        arm = [name for name in study.experiment.targets if not TARGETS[name].hosted]
        targets = [name for name in study.experiment.targets if name in (wanted or arm or TARGETS)]
        if scheme.api and targets and len(targets) >= len(set(wanted)):
            places.append((study, scheme, targets))
        elif not scheme.api:
            raise InputError(
                f"{scheme.name} is neither a KEM nor a signature with NIST's functions"
            )
    if not places:
        raise InputError(f"no experiment has {request.scheme} for {' and '.join(wanted)}")
    return places


def _toolchain(catalog: Catalog, study: Study, target: str) -> Toolchain:
    home = study.experiment.platform
    tuning = catalog.cores[home.core].targets.get(target)
    return Toolchain(target, home.core, home.compiler, home.level, tuning.flags if tuning else ())


def _probe(
    catalog: Catalog, study: Study, peer: Peer, targets: Sequence[str]
) -> tuple[dict[str, Found], dict[str, str]]:
    """How it is built for each target that it builds for, and why it does not for the others."""
    found, reasons = {}, {}
    for target in targets:
        if lacking := [need for need in peer.needs if target not in EXTENSIONS[need]]:
            reasons[target] = f"that target has no {lacking[0]}"
            continue
        try:
            found[target] = peer.probe(_toolchain(catalog, study, target))
        except UnbuildableError as error:
            reasons[target] = str(error)
    return found, reasons


def _write(name: str, study: Study, peer: Peer, found: dict[str, Found], folder: Path) -> None:
    home = starting.variants_folder(folder, study)
    fields = peer.fields(found, home, folder)
    text = yaml.safe_dump(fields, sort_keys=False, width=_LONGEST_LINE, allow_unicode=True)
    starting.write_new_files({home / f"{name}.yaml": text})


def import_peer(request: Request, folder: Path) -> None:
    """Where two experiments have the scheme, the peer joins each whose targets it builds for."""
    if not LINUX:
        raise InputError("import reads ELF objects, and so needs Linux")
    catalog, layout = starting.catalog_of(folder), _layout(request)
    needs = tuple(choose("extension", need, EXTENSIONS) for need in request.needs)
    given, places = _options(request.options), _places(catalog, request)
    name = "".join({starting.free_name(study, request.name) for study, _, _ in places})

    built = []
    reasons: dict[str, str] = {}
    for study, scheme, targets in places:
        peer = Peer(layout, scheme, layout.options(scheme.name) | given, needs)
        found, failures = _probe(catalog, study, peer, targets)
        reasons |= failures
        if found:
            built.append((study, peer, found))
    lines = [f"It does not build for {target}: {reason}" for target, reason in reasons.items()]
    if not built or (reasons and request.targets):
        raise InputError("\n  ".join([f"{shown(request.folder)}: nothing was written.", *lines]))

    for line in lines:
        print(f"note: {line}", file=sys.stderr)
    for study, peer, found in built:
        for target, each in found.items():
            functions = ", ".join(each.functions.values())
            print(f"For {target}: {functions}, from {len(each.sources)} sources.")
        _write(name, study, peer, found, folder)
    targets = [target for _, _, found in built for target in found]
    print(f"Check and rank it with:\n  {starting.run_command(name, targets, folder)}")
