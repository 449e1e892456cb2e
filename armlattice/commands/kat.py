"""armlattice kat: prints a response file, or replays response files and NIST's ACVP vectors."""

import itertools
import sys
from collections.abc import Sequence
from pathlib import Path

from armlattice.catalog.index import Catalog
from armlattice.checks import acvp, replaying, responses, vectors
from armlattice.commands.single import one_build, subject_in
from armlattice.driver.session import Session
from armlattice.errors import InputError
from armlattice.files import shown
from armlattice.operation import Scheme
from armlattice.workflow import runner
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.selection import Selection

MAX_CHAINED = replaying.MAX_CHAINED
_NO_INTERFACE = "that this variant has no function for"


def _files(
    check: Path | Sequence[Path] | None, arguments: Sequence[str]
) -> tuple[list[Path], Sequence[str]]:
    """The files to check, and the arguments that remain for Snakemake.

    In `--check *.json`, all files but the first arrive among those arguments.
    """
    if not check:
        return [], arguments
    more = list(itertools.takewhile(lambda word: not word.startswith("-"), arguments))
    named = [check] if isinstance(check, Path) else check
    return [*named, *map(Path, more)], arguments[len(more) :]


def _skips(selected: acvp.Selected) -> str:
    reasons = ", ".join(f"{count} {which}" for which, count in selected.skipped.items())
    return f"{selected.skipped.total()} skipped" + (f" ({reasons})" if reasons else "")


def _none_ran(paths: Sequence[Path], scheme: Scheme, selected: acvp.Selected) -> InputError:
    message = f"{', '.join(map(shown, paths))}: no test of {scheme.name} ran; {_skips(selected)}"
    if selected.other_sets:
        message += f". The other sets are {', '.join(sorted(selected.other_sets))[:200]}"
    return InputError(message)


def _run_vectors(session: Session, scheme: Scheme, selected: acvp.Selected) -> int:
    """Returns the number that passed, and counts those that it must skip."""
    passed = 0
    for vector in selected.vectors:
        has_step = vector.step in session.definition.operations
        if has_step and vectors.run(session.call, scheme, vector):
            passed += 1
        else:
            selected.skipped[_NO_INTERFACE] += 1
    return passed


def kat(
    name: str,
    variant: str,
    target: str | None,
    count: int,
    check: Path | Sequence[Path] | None,
    chained: bool,
    selection: Selection,
    out: Path,
    arguments: Sequence[str] = (),
) -> None:
    catalog = Catalog(selection.folder, tolerant=True)
    paper = next(iter(selection.paper), None)
    study, scheme = catalog.scheme(name, target, paper, variant)
    plan, build = one_build(catalog, study, variant, target, selection)
    if scheme.name not in build.definition.schemes:
        raise InputError(f"{build.entry.name} has only the scheme {build.entry.variant.scheme}")
    scheme = build.definition.schemes[scheme.name]

    paths, arguments = _files(check, arguments)
    json_files = list(filter(acvp.is_json, paths))
    selected = acvp.read(json_files, scheme)
    if json_files and not selected.vectors:
        raise _none_ran(json_files, scheme, selected)
    files = [responses.parse(path, scheme) for path in paths if path not in json_files]
    for record in itertools.chain(*files):
        replaying.require_complete(scheme, record)

    runner.make(plan, out, [build.program.path], arguments)
    if only_reports(arguments):
        return
    who = f"{build.entry.name} on {build.toolchain.target}"
    with subject_in(out, build).start() as session:
        if not paths:
            sys.stdout.writelines(responses.whole_file(session.call, scheme, count, chained))
        for given in files:
            print(f"{who}: all records match ({replaying.replay(session.call, scheme, given)})")
        if json_files:
            if not (passed := _run_vectors(session, scheme, selected)):
                raise _none_ran(json_files, scheme, selected)
            print(f"{who}: {passed} tests ran and passed; {_skips(selected)}")
