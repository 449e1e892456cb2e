"""armlattice export: the schemes as a C library, each in its fastest variant that passes."""

import json
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from armlattice import VERSION
from armlattice.backends.registry import BACKENDS
from armlattice.errors import InputError, choose
from armlattice.files import shown
from armlattice.toolchain import library
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.targets import TARGETS
from armlattice.workflow import runner, validation
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.builds import Build
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

BOTH_TARGETS = "cortex-a53"
"""A core that runs both 32-bit and 64-bit code."""

Candidates = dict[str, list[Build]]
"""The builds of one paper that may be exported, by the sample that ranks them."""


def _plans(selection: Selection, target: str) -> Iterator[Plan]:
    """A paper whose own core lacks the target is ranked on one that has both of Arm's."""
    plan = Plan(selection)
    yield plan
    if selection.core or target not in plan.core(BOTH_TARGETS).targets:
        return
    rest = [
        study
        for study in plan.studies
        if target in study.experiment.targets
        and target not in plan.core(study.experiment.platform.core).targets
    ]
    if rest:
        variants = plan.named_variants & {name for study in rest for name in study.variants}
        changes = {
            "paper": tuple(study.name for study in rest),
            "core": (BOTH_TARGETS,),
            "variant": tuple(sorted(variants)),
        }
        yield Plan(selection.model_copy(update=changes), plan.catalog)


def _candidates(plan: Plan) -> dict[str, Candidates]:
    """By paper.

    A library must run on every chip of its target, so a variant that needs an extension takes part
    only if it was named.
    """
    found: dict[str, Candidates] = {}
    for path, sample in plan.samples.items():
        study = sample.builds[0].study
        offered = study.experiment.library
        usable = [
            build
            for build in sample.builds
            if build.only is None  # One that only serves a claim is not checked in every part.
            and not build.entry.variant.scheme  # Someone else's code has other functions.
            and (not build.entry.needs or build.entry.name in plan.named_variants)
        ]
        if offered and offered.rank_by in sample.operations and usable:
            found.setdefault(study.name, {})[path] = usable
    return found


def _costs(build: Build, sample: Path) -> dict[str, float]:
    """By parameter set. A row may leave out its operation or its variant."""
    assert build.study.experiment.library
    operation, variant = build.study.experiment.library.rank_by, build.entry.name
    return {
        row["parameters"]: row["value"]
        for row in json.loads(sample.read_text(encoding="utf-8"))
        if row.get("operation", operation) == operation
        and row.get("variant", variant) == variant
        and row["metric"] in ("cycles", "time")
    }


def _fastest(candidates: Candidates, out: Path) -> Build:
    """By the product of the costs on the parameter sets that all were timed on."""
    costs = [
        (build, _costs(build, out / path))
        for path, builds in candidates.items()
        for build in builds
    ]
    shared = set.intersection(*(set(found) for _, found in costs))
    fastest, _ = min(costs, key=lambda pair: math.prod(pair[1][name] for name in shared))
    return fastest


def as_member(build: Build) -> library.Member:
    offered = build.study.experiment.library
    assert offered
    return library.Member(
        build.key, build.program, offered.headers, offered.prefixes, build.definition
    )


def export(
    target: str, destination: Path, selection: Selection, out: Path, arguments: Sequence[str] = ()
) -> None:
    target = choose("target", target, TARGETS)
    if not LINUX:
        raise InputError("export needs the GNU linker's tools, and so Linux")
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise InputError(
            f"{shown(destination)} exists and is not an empty folder; nothing was written"
        )
    backend = next(name for name, each in BACKENDS.items() if each.can_time(TARGETS[target]))
    selection = selection.model_copy(
        update={"target": (target,), "backend": backend, "book": False}
    )
    plans = list(_plans(selection, target))
    if plans[0].faults:  # a library must not lack a paper without a word
        raise plans[0].faults[0]
    wanted = [(plan, candidates) for plan in plans if (candidates := _candidates(plan))]
    if selection.variant or selection.paper:
        validation.require_work(*plans)
    if not wanted:
        raise InputError(f"none of these papers has a library for {target}")
    for plan, candidates in wanted:
        goals = [path for samples in candidates.values() for path in samples]
        runner.make(plan, out, goals, arguments)
    if only_reports(arguments):
        return
    chosen = [_fastest(samples, out) for _, found in wanted for samples in found.values()]
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        folder = Path(scratch, "library")
        folder.mkdir()
        library.write_library([as_member(build) for build in chosen], out, folder, VERSION)
        folder.replace(destination)
    print(f"Wrote {shown(destination)}, with {', '.join(build.key for build in chosen)}.")
    print(library.WARNING)
