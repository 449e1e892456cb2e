"""Turns the tables of a run into records, without losing what was recorded before."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.files import shown
from armlattice.results import compact, records, staging, tables
from armlattice.results.records import CALIBRATION, MEASUREMENTS, Record

CLAIMS = "claims.csv"
CHAINS = "chains"
"""The record that collects the calibration of every core."""
_CALIBRATED = ["core", "target", "backend"]
"""A run times either all the chains that agree in these columns, or none of them."""
_COST_METRICS = ("cycles", "time", "stack", "code")


@dataclass(frozen=True, kw_only=True)
class Run:
    """What can be recorded of a results folder."""

    folder: Path
    measurements: pd.DataFrame
    claims: pd.DataFrame
    calibration: pd.DataFrame
    outputs: dict[str, list[str]]
    """The files of each experiment's own rules, by experiment."""


def _briefly(catalog: Catalog, measurements: pd.DataFrame) -> pd.DataFrame:
    """Keeps only times and sizes, except in the setting that decides a paper's claims."""
    homes = {name: s.experiment.platform.model_dump() for name, s in catalog.studies.items()}
    kept = [
        row["metric"] in _COST_METRICS or homes[row["paper"]].items() <= row.items()
        for row in tables.as_rows(measurements)
    ]
    return measurements.loc[kept]


def read_run(catalog: Catalog, out: Path, *, brief: bool) -> Run:
    """Refuses a run that is not whole."""
    variants = tables.read(out / "variants.csv")
    failed = variants[variants.status == "failed"]
    if not failed.empty:
        raise InputError(
            f"{shown(out / 'variants.csv')}: a run with failed variants is not recorded "
            f"({', '.join(failed.paper + '/' + failed.variant)}); mend them and run again"
        )
    measurements = tables.read(out / MEASUREMENTS)
    if measurements.empty:
        raise InputError(f"{shown(out / MEASUREMENTS)}: the run has no figures to record")
    outputs = {}
    for paper in measurements.paper.unique():
        if paper not in catalog.studies:
            raise InputError(
                f"{shown(out / MEASUREMENTS)}: the experiment {paper!r} is not known here; "
                "name the folder that has it with --folder"
            )
        outputs[paper] = list(catalog.studies[paper].experiment.outputs)
        for name in outputs[paper]:
            if not (out / name).exists():
                raise InputError(f"{shown(out / name)}: the run has not made this yet; run again")
    return Run(
        folder=out,
        measurements=_briefly(catalog, measurements) if brief else measurements,
        claims=tables.read(out / CLAIMS),
        calibration=records.with_models(tables.read(out / CALIBRATION), measurements),
        outputs=outputs,
    )


def _among(table: pd.DataFrame, other: pd.DataFrame, columns: list[str]) -> list[bool]:
    """For each row, whether `other` has one that agrees with it in these columns."""
    present = set(map(tuple, other[columns].to_numpy()))
    return [tuple(row) in present for row in table[columns].to_numpy()]


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(
        f"{shown(path)}: {cause}. Nothing was changed. "
        "Keep both with --name NAME, or give this up with --replace."
    )


def _require_successors(path: Path, old: pd.DataFrame, new: pd.DataFrame) -> None:
    """Raises unless each recorded figure has a new one to take its place."""
    identity = tables.IDENTITIES[path.name]
    # Figures from a board that differ only in their flags have one identity, so they are counted.
    old, new = (table.assign(repeat=table.groupby(identity).cumcount()) for table in (old, new))
    lost = old.loc[[not found for found in _among(old, new, [*identity, "repeat"])]]
    if not lost.empty:
        example = " ".join(filter(None, lost[identity].iloc[0]))
        raise _refusal(
            path, f"the run lacks {len(lost):,} of the figures recorded here, such as {example}"
        )


def _require_no_loss(record: Record, measurements: pd.DataFrame, outputs: list[str]) -> None:
    """A record's own files may be replaced. Files of the same names elsewhere are a user's."""
    _require_successors(record.folder / MEASUREMENTS, record.measurements, measurements)
    if record.measurements.empty:
        for name in (CLAIMS, compact.FILE, *outputs):
            if (record.folder / name).exists():
                raise _refusal(record.folder / name, "this file is not part of a recorded run")


def _merged_calibration(record: Record, new: pd.DataFrame, *, replace: bool) -> pd.DataFrame:
    """The chains of the cores that the run did not time stay, each with its own model."""
    old = record.calibration
    timed_again = _among(old, new, _CALIBRATED)
    if not replace:
        _require_successors(record.folder / CALIBRATION, old.loc[timed_again], new)
    kept = old.loc[[not again for again in timed_again]]
    return pd.concat([kept, new]).sort_values(_CALIBRATED, kind="stable")


def _parts(run: Run, name: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    """The name of each record, and its measurements."""
    if name:
        yield name, run.measurements
        return
    for (paper, backend), rows in run.measurements.groupby(["paper", "backend"], sort=False):
        yield f"{paper}-{backend}", rows


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, destination)
    else:
        shutil.copyfile(source, destination)


def write(run: Run, data: Path, *, name: str | None, replace: bool) -> dict[Path, int]:
    """Records the run in `data`, and returns the number of the run's figures in each table.

    With a `name`, all goes into one folder. With `replace`, recorded figures may be lost. Any other
    file in a record's folder stays.
    """
    written = {}
    data.mkdir(parents=True, exist_ok=True)
    with staging.held(data), staging.changing(data) as staged:
        for folder, measurements in _parts(run, name):
            if (data / folder).resolve() == run.folder.resolve():
                raise InputError(f"{shown(run.folder)}: the record would overwrite the run itself")
            outputs = [file for paper in measurements.paper.unique() for file in run.outputs[paper]]
            if not replace:
                _require_no_loss(Record(data / folder), measurements, outputs)
            tables.write_compact(staged / folder / MEASUREMENTS, measurements)
            its_claims = _among(run.claims, measurements, ["paper", "backend"])
            tables.write(staged / folder / CLAIMS, run.claims.loc[its_claims])
            for file in outputs:
                _copy(run.folder / file, staged / folder / file)
            written[data / folder / MEASUREMENTS] = len(measurements)
        if not run.calibration.empty:
            folder = name or CHAINS
            merged = _merged_calibration(Record(data / folder), run.calibration, replace=replace)
            tables.write(staged / folder / CALIBRATION, merged)
            written[data / folder / CALIBRATION] = len(run.calibration)
    return written
