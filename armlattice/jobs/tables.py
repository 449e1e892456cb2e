"""Gathers the jobs' results into the run's CSV tables."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from armlattice.jobs import serve
from armlattice.results import claims, evidence, kept, provenance, replays
from armlattice.results.accuracy import Accuracy
from armlattice.results.tables import as_rows, frame, write
from armlattice.toolchain import sanitizers
from armlattice.toolchain.compilers import host_sanitizers
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.targets.base import HARNESS, PEER_GLUE
from armlattice.workflow import builds, jobs
from armlattice.workflow.builds import Build, Sample
from armlattice.workflow.examination import Examination
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

UNITS = {"stack": "bytes", "code": "bytes", "instructions": "instructions"}

# One program is timed by several jobs, but is read only once.
_program_digest = cache(provenance.program_digest)


def _unit(metric: str) -> str:
    kind = metric.rpartition("-")[2]
    if kind in ("cycles", "misses"):
        return f"modelled {kind}"
    return UNITS.get(metric, kind)


def _load(path: str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def _identity(build: Build) -> dict[str, str]:
    toolchain = build.toolchain
    return {
        "paper": build.study.name,
        "variant": build.entry.name,
        "role": build.entry.variant.role,
        **{axis: getattr(toolchain, axis) for axis in ("target", "core", "compiler", "level")},
    }


@cache
def _code_bytes(path: str) -> int:
    return Elf(Path(path)).code_bytes


def _code_rows(build: Build, operation: str) -> list[dict[str, Any]]:
    """The size of an operation's code and tables, once for each parameter set.

    A kernel counts its own sources. Any other operation counts all of the variant's.
    """
    units = build.program.units
    if operation in build.kernels:
        units = tuple(builds.kernel_units(build.entry, build.toolchain, [operation]))
    own = (unit for unit in units if unit.source.parent not in (HARNESS, PEER_GLUE))
    size = sum(_code_bytes(unit.object) for unit in own)
    row = {"operation": operation, "metric": "code", "value": size, "method": "whole"}
    return [row | {"parameters": name} for name in build.timed_sets()[operation]]


def _provenance(plan: Plan, build: Build) -> dict[str, str]:
    """The columns that all the figures of one build share."""
    toolchain = build.toolchain
    columns = {
        **_identity(build),
        **provenance.describe(build),
        "backend": plan.backend,
        "backend_version": provenance.backend_version(plan, toolchain),
        "core": plan.timed_by.core_name(toolchain),
        "program_sha256": _program_digest(Path(build.program.path)),
    }
    if plan.timed_by.modelled:
        columns["core_sha256"] = provenance.core_digest(plan.core(toolchain.core))
    return columns


def _figures(plan: Plan, sample: Sample, build: Build, timed: list[Any]) -> list[dict[str, Any]]:
    """The figures of one build, from the rows that its sample's job has `timed`."""
    if not plan.timed_by.modelled:  # on hardware, one job may time several variants
        return [row for row in timed if row["variant"] == build.entry.name]
    if not timed:
        return []
    return [*timed, *(row for name in sample.operations for row in _code_rows(build, name))]


def _measurements(plan: Plan) -> Iterator[tuple[Build, dict[str, Any]]]:
    for path, sample in plan.samples.items():
        timed = [row for row in _load(path) if "skipped" not in row]
        for build in sample.builds:
            shared, operations = _provenance(plan, build), build.study.definition.operations
            for row in _figures(plan, sample, build, timed):
                operation = operations[row.get("operation", sample.operations[0])]
                described = {"operation": operation.name, "conditions": operation.conditions}
                yield build, shared | described | {"unit": _unit(row["metric"])} | row


def _skips(plan: Plan) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each skipped variant as PAPER/VARIANT, with the reason and with its target and core."""
    for (key, target, core), reason in plan.skipped.items():
        yield key, reason, {"target": target, "core": core}
    for path, sample in plan.samples.items():
        build = sample.builds[0]
        for row in _load(path):
            if "skipped" in row:
                key = f"{build.study.name}/{row.get('variant', build.entry.name)}"
                yield (
                    key,
                    row["skipped"],
                    {"target": build.toolchain.target, "core": build.toolchain.core},
                )


def _shortfall(build: Build) -> str:
    """A note on the sanitizers that this build should have had, but which cannot run here."""
    return sanitizers.shortfall(host_sanitizers()) if build.toolchain.sanitized else ""


def _evidence(plan: Plan, build: Build, passed: dict[str, Any]) -> dict[str, str]:
    """An inherited kernel has what the check of its supplier found, unless this one has its own."""
    found = {kind: dict(passed.get(kind, {})) for kind in ("proofs", "tried", "first_calls")}
    vouchers = Examination(plan, build).vouchers if "caught" not in passed else {}
    for kernel in vouchers.keys() - found["tried"].keys():
        theirs = _load(vouchers[kernel].check)
        for kind, notes in found.items():
            if kernel in theirs[kind]:
                notes[kernel] = theirs[kind][kernel]
    order = build.study.definition.operations
    ordered = ({name: notes[name] for name in order if name in notes} for notes in found.values())
    return evidence.cells(*ordered)


def _checked(plan: Plan, build: Build) -> dict[str, Any]:
    """Its row of variants.csv."""
    passed, entry = _load(build.check), build.entry
    reasons = entry.wholly_variable_time or evidence.notes_cell(build.study.variable_time(entry))
    return {
        **_identity(build),
        **passed,
        **_evidence(plan, build, passed),
        "status": "caught" if "caught" in passed else "passed",
        "note": passed.get("caught") or _shortfall(build),
        "variable_time": reasons,
    }


def _variants(plan: Plan) -> Iterator[dict[str, Any]]:
    yield from (_checked(plan, build) for build in plan.builds)
    absent = [(key, "skipped", note, place) for key, note, place in _skips(plan)]
    absent += [(key, "failed", "", {}) for key in plan.selection.failed]
    for key, status, note, place in absent:
        paper, name = key.split("/")
        role = plan.catalog.studies[paper].variants[name].variant.role
        yield {
            "paper": paper,
            "variant": name,
            "role": role,
            "status": status,
            "note": note,
        } | place


def _calibration(plan: Plan) -> Iterator[dict[str, Any]]:
    for path, toolchain in plan.calibrations.items():
        place = {"core": toolchain.core, "target": toolchain.target, "backend": plan.backend}
        yield from (place | row for row in _load(path))


def _verdicts(plan: Plan, measurements: pd.DataFrame) -> pd.DataFrame:
    made = jobs.replay_outputs(plan)
    replayed = replays.read(
        plan.studies, lambda _, name: (Path(name), "") if name in made else None
    )
    verdicts = claims.judge_all(plan.catalog, measurements, replayed)
    wanted = {(study.name, name) for study in plan.studies for name in plan.claims_of(study)}
    return verdicts.loc[[tuple(row) in wanted for row in verdicts[["paper", "claim"]].to_numpy()]]


def _refuted(plan: Plan) -> Iterator[str]:
    """The variants that failed, and all that link a kernel of theirs."""
    studies, failed = plan.catalog.studies, (key.split("/") for key in plan.selection.failed)
    wrong = {id(studies[paper].variants[name]) for paper, name in failed}
    yield from plan.selection.failed
    for study in studies.values() if wrong else ():
        for name, entry in study.variants.items():
            if wrong & set(map(id, entry.suppliers().values())):
                yield f"{study.name}/{name}"


def _keep(plan: Plan, owners: Sequence[Build], measurements: pd.DataFrame) -> None:
    """`owners` has the build of each row."""
    by_path: dict[Path, tuple[Build, list[kept.Row]]] = {}
    for build, row in zip(owners, as_rows(measurements), strict=True):
        path = kept.path_of(plan.backend, build.toolchain.key, build.key)
        filled = {name: value for name, value in row.items() if not pd.isna(value)}
        by_path.setdefault(path, (build, []))[1].append(filled)
    earlier, folder = kept.read_all(Path()), str(plan.catalog.roots[-1])
    current = {
        path: kept.updated(
            earlier.get(path),
            folder,
            description=provenance.description_digest(build),
            rows=rows,
            check=_checked(plan, build),
        )
        for path, (build, rows) in by_path.items()
    }
    kept.write(earlier, current, _refuted(plan))


def tables(selection: dict[str, Any]) -> None:
    plan = Plan(Selection(**selection))
    figures = list(_measurements(plan))
    rows = frame("measurements.csv", (row for _, row in figures))
    measurements = Accuracy(plan.catalog).attached(rows)
    _keep(plan, [build for build, _ in figures], measurements)
    verdicts = _verdicts(plan, measurements)
    for name, table in {
        "measurements.csv": measurements,
        "verdicts.csv": verdicts,
        "claims.csv": claims.headline(plan.catalog, verdicts),
        "variants.csv": frame("variants.csv", _variants(plan)).drop_duplicates(),
        "calibration.csv": frame("calibration.csv", _calibration(plan)),
    }.items():
        write(Path(name), table)


if __name__ == "__main__":
    serve(tables)
