"""Finds and reads the recorded runs: the folders of data/."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from armlattice.errors import InputError, unknown
from armlattice.files import ROOT, shown
from armlattice.results import compact, models, tables

DATA = "data"
MEASUREMENTS, CALIBRATION, PROGRAMS = "measurements.csv", "calibration.csv", "programs.csv"
MODEL_COLUMN = "timing_model"
"""In a recorded calibration.csv, it names the model that timed each chain."""
FITTED, SET_ASIDE = "fitted", "set-aside"
"""The values of `split` in a programs.csv. It is empty where the record does not say."""


def with_models(calibration: pd.DataFrame, measurements: pd.DataFrame) -> pd.DataFrame:
    """Gives each chain that names no model the one that the same run's measurements name."""
    timed = measurements[["backend", "core", "backend_version"]].drop_duplicates().to_numpy()
    named = {(backend, core): models.name_in(version) for backend, core, version in timed}
    names = [
        row.get(MODEL_COLUMN) or named.get((row["backend"], row["core"]), "")
        for row in tables.as_rows(calibration)
    ]
    return calibration.assign(**{MODEL_COLUMN: names})


def timing_models(programs: pd.DataFrame) -> list[str]:
    """The model that timed each row of a programs.csv. It is empty if the row names none."""
    return [
        digest[: models.NAME_DIGITS].lower() or models.name_in(version)
        for digest, version in programs[["model_sha256", "backend_version"]].to_numpy()
    ]


def _points(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have both figures. One that names no kernel is a kernel of its own."""
    names = ("core", "backend", "target", "split")
    table = table.dropna(subset=["chip", "model"]).reset_index(drop=True)
    table = table.assign(**{name: [cell.lower() for cell in table[name]] for name in names})
    for row in tables.as_rows(table):
        place = f"{shown(path)}: {row['program']!r} on {row['core']}"
        if min(row["chip"], row["model"]) <= 0:
            raise InputError(f"{place}: `chip` and `model` must be above 0")
        if row["split"] not in ("", FITTED, SET_ASIDE):
            raise InputError(f"{place}: {unknown('split', row['split'], (FITTED, SET_ASIDE))}")
    return table.assign(kernel=table.kernel.where(table.kernel != "", table.program))


@dataclass(frozen=True)
class Record:
    """One folder of data/. A table that the folder lacks is empty."""

    folder: Path

    def _table(self, name: str) -> pd.DataFrame:
        path = self.folder / name
        return tables.read(path) if path.exists() else tables.frame(name, [])

    @cached_property
    def measurements(self) -> pd.DataFrame:
        return self._table(MEASUREMENTS)

    @cached_property
    def programs(self) -> pd.DataFrame:
        """Others' programs, timed on chips and on the models."""
        return _points(self.folder / PROGRAMS, self._table(PROGRAMS))

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """It has MODEL_COLUMN beside the columns of a run's calibration.csv."""
        path = self.folder / CALIBRATION
        if not path.exists():
            return tables.frame(CALIBRATION, []).assign(**{MODEL_COLUMN: ""})
        table = tables.read(path, extra=[MODEL_COLUMN])
        # Only in a copy of a results folder are the two tables known to come from one run.
        is_copy = not (self.folder / compact.FILE).exists()
        return with_models(table, self.measurements) if is_copy else table


def locate(given: str) -> Path:
    """A results folder, a table, or one of the project's records, as `quick` or `data/quick`.

    An installed package has its records inside it, and not in the current folder.
    """
    for path in (Path(given), ROOT / DATA / given, ROOT / given):
        if path.exists() and (path == Path(given) or path.is_relative_to(ROOT / DATA)):
            return path
    recorded = sorted(path.parent.name for path in ROOT.glob(f"{DATA}/*/{MEASUREMENTS}"))
    raise InputError(f"{given}: no such file, folder or recorded run ({', '.join(recorded)})")


def under(root: Path) -> list[Record]:
    """The records of the project or of a user's folder. Hidden folders hold none."""
    folders = sorted(root.glob(f"{DATA}/*/"))
    return [Record(folder) for folder in folders if not folder.name.startswith(".")]
