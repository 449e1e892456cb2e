"""Keeps each build's figures in the results folder, so that a later, smaller run loses none.

A kept figure is valid while today's sources would give its program, today's model timed it, and
its experiment's Python is unchanged. A run removes what it proves wrong or makes incomparable.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from armlattice.files import PACKAGE, write_whole
from armlattice.results import tables

FOLDER = "kept"
_PATTERN = f"{FOLDER}/*/*/*/*.json"
_OF_ONE_FIGURE = ("operation", "parameters", "metric")
_OF_THE_PROGRAM = ("program_sha256", "backend_version", "machine")

Row = dict[str, Any]


@dataclass(frozen=True)
class Kept:
    """The results of one build on one backend."""

    folder: str
    """The user's folder that its run was given."""
    description: str
    """A digest of what decides its figures besides the program and the model."""
    shared: Row
    """The columns of measurements.csv that all its figures have in common."""
    figures: list[Row]
    check: Row
    """Its row of variants.csv."""
    format: int = 1

    @property
    def rows(self) -> list[Row]:
        return [self.shared | figure for figure in self.figures]


def path_of(backend: str, toolchain: str, who: str) -> Path:
    """`who` is EXPERIMENT/VARIANT."""
    return Path(FOLDER, backend, toolchain, f"{who}.json")


def read_all(out: Path) -> dict[Path, Kept]:
    """By their paths within `out`. A damaged file is passed over, since a run can make it again."""
    found = {}
    for path in sorted(out.glob(_PATTERN)):
        try:
            found[path.relative_to(out)] = Kept(**json.loads(path.read_text(encoding="utf-8")))
        except (ValueError, TypeError):
            continue
    return found


def _packed(folder: str, description: str, rows: Sequence[Row], check: Row) -> Kept:
    shared = {
        name: value
        for name, value in rows[0].items()
        if name not in _OF_ONE_FIGURE and all(row.get(name) == value for row in rows)
    }
    figures = [{name: row[name] for name in row if name not in shared} for row in rows]
    return Kept(folder, description, shared, figures, check)


def updated(
    earlier: Kept | None, folder: str, description: str, rows: list[Row], check: Row
) -> Kept:
    """Figures that the new run did not take stay, if it timed the same program in the same way."""
    if earlier and earlier.description == description:
        first = rows[0]
        same = [
            row
            for row in earlier.rows
            if all(row.get(name) == first.get(name) for name in _OF_THE_PROGRAM)
        ]
        renewed = {name: first[name] for name in ("sources_sha256", "role") if name in first}
        merged = [*(row | renewed for row in same), *rows]
        rows = list({tuple(map(row.get, _OF_ONE_FIGURE)): row for row in merged}.values())
    return _packed(folder, description, rows, check)


def _tools(kept: Kept) -> dict[tuple[str, ...], Any]:
    """What must agree between builds, for their figures to stand in one table."""
    row = kept.rows[0]
    return {
        ("compiler", row["target"], row["compiler"]): row["compiler_version"],
        ("backend", row["backend"], row["target"], row["core"]): row["backend_version"],
        ("machine", row["backend"]): row.get("machine"),
    }


def write(
    earlier: Mapping[Path, Kept], current: Mapping[Path, Kept], refuted: Iterable[str]
) -> None:
    """Call it from within the results folder. `refuted` has EXPERIMENT/VARIANT of each failure."""
    tools = {key: value for kept in current.values() for key, value in _tools(kept).items()}
    refuted = set(refuted)
    for path, kept in earlier.items():
        incomparable = any(tools.get(key, value) != value for key, value in _tools(kept).items())
        if path not in current and (incomparable or f"{path.parent.name}/{path.stem}" in refuted):
            path.unlink()
    for path, kept in current.items():
        write_whole(path, json.dumps(asdict(kept)))


def _valid_paths(out: Path) -> set[Path]:
    """Another process judges them, since this one may remember sources as they once were."""
    search = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "armlattice.jobs.valid"],
        cwd=out,
        env=os.environ | {"PYTHONPATH": search},
        stdout=subprocess.PIPE,
        check=True,
    )
    return set(map(Path, json.loads(done.stdout.splitlines()[-1])))


@dataclass(frozen=True)
class Results:
    """The last run's tables, followed by all that is still valid of earlier runs."""

    measurements: pd.DataFrame
    checks: list[Row]
    """The rows of variants.csv for those earlier builds."""
    outdated: list[Row]
    """The same for the builds that are no longer valid."""


def load(out: Path) -> Results:
    last, every = tables.read(out / "measurements.csv"), read_all(out)
    valid = _valid_paths(out) if every else set()
    present = set(map(tuple, last[tables.KEY].to_numpy()))
    rows = [
        row
        for path, kept in every.items()
        if path in valid
        for row in kept.rows
        if tuple(map(row.get, tables.KEY)) not in present
    ]
    earlier = tables.frame("measurements.csv", rows)
    filled = [table for table in (last, earlier) if not table.empty] or [last]
    return Results(
        pd.concat(filled, ignore_index=True),
        checks=[kept.check for path, kept in every.items() if path in valid],
        outdated=[kept.check for path, kept in every.items() if path not in valid],
    )
