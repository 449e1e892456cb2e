"""The figures that the book shows: the reader's run, filled from the recorded ones in data/."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from armlattice.backends.registry import DEFAULT
from armlattice.catalog.study import Study
from armlattice.report import wording
from armlattice.results import claims, freshness, kept, records, replays, tables
from armlattice.results.accuracy import Accuracy, of_ratio
from armlattice.workflow.plan import Plan

RECORDED, STALE = "\N{DAGGER}", "\N{DOUBLE DAGGER}"
"""The marks of a figure. This run's figures have the empty mark, so the worst mark is the `max`."""
_OF_ONE_BUILD = ("paper", "variant", "target", "core", "compiler", "level")
_NOTES = {
    RECORDED: f"{RECORDED} From a recorded run, not from this one.",
    STALE: f"{STALE} From a recorded run, and stale: today's program or timing model may differ.",
}


def notes(cells: Iterable[Any]) -> str:
    """Explains the marks that occur."""
    joined = str(list(cells))
    return " ".join(note for mark, note in _NOTES.items() if mark in joined)


def _marked(table: pd.DataFrame, reasons: list[str]) -> pd.DataFrame:
    """A recorded table with its marks. `reasons` says for each row why it is stale, if it is."""
    return table.assign(mark=[STALE if reason else RECORDED for reason in reasons])


def _best(marked: list[pd.DataFrame], key: list[str]) -> pd.DataFrame:
    """One row for each figure: this run's, else a fresh record's, else the first stale one."""
    # Empty tables would change the types of the columns.
    table = pd.concat([each for each in marked if not each.empty] or marked[:1], ignore_index=True)
    chosen = table.sort_values("mark", kind="stable").drop_duplicates(key)
    return chosen.sort_index().reset_index(drop=True)


@dataclass(frozen=True)
class Figure:
    """A number that remembers whether any part of it was recorded or stale, and its error."""

    value: float = math.nan
    mark: str = ""
    error: float = 0
    """The model's error, as a share of the value. It is 0 if there is none, or none is known."""

    def __truediv__(self, other: "Figure | float") -> "Figure":
        other = other if isinstance(other, Figure) else Figure(other)
        error = 0 if other == self else of_ratio(self.error, other.error)
        return Figure(self.value / (other.value or math.nan), max(self.mark, other.mark), error)

    def __add__(self, other: "Figure") -> "Figure":
        total = self.value + other.value
        error = (self.margin + other.margin) / abs(total) if total else 0
        return Figure(total, max(self.mark, other.mark), error)

    def __sub__(self, other: "Figure") -> "Figure":
        return self + other * -1

    def __mul__(self, factor: float) -> "Figure":
        return Figure(self.value * factor, self.mark, self.error)

    @property
    def margin(self) -> float:
        """The error in the value's own unit."""
        return abs(self.value) * self.error

    def __format__(self, style: str) -> str:
        """Text that is a whole cell of a table shows its error there, and nowhere else."""
        if math.isnan(self.value):
            return wording.NONE
        named = {"ratio": wording.ratio, "": wording.amount}.get(style)
        text = (named(self.value) if named else format(self.value, style)) + self.mark
        # Beside a percentage, a relative error would be read as percentage points.
        return wording.Modelled(text, 0 if style.endswith("%") else self.error)


def figure_of(value: float, mark: str, error: float) -> Figure:
    """From the cells of a table, where an absent error is NaN."""
    return Figure(value, mark, 0 if math.isnan(error) else error)


class Dataset:
    def __init__(self, plan: Plan, out: Path | None, *, memo_in: Path | None = None) -> None:
        """Without `out`, it has only the recorded runs.

        `memo_in` is the results folder in which `record --check` may have left the hashes of
        today's programs. The default is `out`.
        """
        self.plan, self.catalog, self._out = plan, plan.catalog, out
        self._memo_in = memo_in or out
        self._records = [record for root in self.catalog.roots for record in records.under(root)]

    def load(self) -> None:
        """Reads all tables now. Otherwise every fork would read each when it first needs it."""
        _ = self._figures, self.verdicts, self.variants, self.programs

    @cached_property
    def accuracy(self) -> Accuracy:
        return Accuracy(self.catalog)

    def _own(self, name: str) -> pd.DataFrame:
        return tables.read(self._out / name) if self._out else tables.frame(name, [])

    @cached_property
    def _results(self) -> kept.Results:
        nothing = kept.Results(tables.frame(records.MEASUREMENTS, []), checks=[], outdated=[])
        return kept.load(self._out) if self._out else nothing

    @property
    def _own_measurements(self) -> pd.DataFrame:
        return self._results.measurements

    @cached_property
    def variants(self) -> pd.DataFrame:
        """The last run's checks, and those of the earlier builds whose figures are still valid."""
        last, build = tables.as_rows(self._own("variants.csv")), itemgetter(*_OF_ONE_BUILD)
        repeated = set(map(build, last))
        earlier = {build(row): row for row in self._results.checks if build(row) not in repeated}
        return tables.frame("variants.csv", [*last, *earlier.values()])

    @cached_property
    def _freshness(self) -> freshness.Freshness:
        memo = freshness.read_memo(self._memo_in) if self._memo_in else {}
        return freshness.Freshness(self.plan, memo | freshness.programs_in(self._own_measurements))

    @cached_property
    def _recorded_measurements(self) -> dict[Path, pd.DataFrame]:
        """With their marks, by the folder of the record. Those of today's model come first, so that
        among stale figures a ratio does not mix two models without need."""
        judge, earlier = self._freshness.of_measurements, self._freshness.has_an_earlier_model
        return {
            record.folder: _marked(record.measurements, judge(record.measurements))
            for record in sorted(self._records, key=lambda record: earlier(record.measurements))
        }

    @cached_property
    def measurements(self) -> pd.DataFrame:
        own = self._own_measurements.assign(mark="")
        table = _best([own, *self._recorded_measurements.values()], key=tables.KEY)
        # A variant that is gone, or that has just failed, gets no number from the past either.
        studies = self.catalog.studies.values()
        existing = {f"{study.name}/{name}" for study in studies for name in study.variants}
        working = existing - set(self.plan.selection.failed)
        return self.accuracy.attached(table[(table.paper + "/" + table.variant).isin(working)])

    @cached_property
    def calibration(self) -> pd.DataFrame:
        own = self._own(records.CALIBRATION).assign(mark="")
        recorded = [
            _marked(record.calibration, self._freshness.of_calibration(record.calibration))
            for record in self._records
        ]
        key = ["core", "target", "backend", "instruction", "quantity"]
        return _best([own, *recorded], key=key)[own.columns]

    @cached_property
    def programs(self) -> pd.DataFrame:
        """Others' programs on chips and on the models. A run cannot make these."""
        empty = tables.frame(records.PROGRAMS, []).assign(mark="")
        recorded = [
            _marked(record.programs, self._freshness.of_programs(record.programs))
            for record in self._records
        ]
        return _best([empty, *recorded], key=tables.IDENTITIES[records.PROGRAMS])

    def _is_unchanged(self, study: Study) -> bool:
        """Whether an earlier run has timed the experiment, and all its figures are still valid."""
        results = self._results
        valid, outdated = (
            {row["paper"] for row in rows} for rows in (results.checks, results.outdated)
        )
        return study.name in valid - outdated

    def output(self, study: Study, name: str) -> tuple[Path, str] | None:
        """A file that an experiment's own rule makes, and its mark."""
        if self._out and any(study is ran for ran in self.plan.studies):
            return self._out / name, ""
        if self._out and (self._out / name).exists() and self._is_unchanged(study):
            return self._out / name, ""
        return self.recorded(name)

    def recorded(self, name: str) -> tuple[Path, str] | None:
        """A file of a record, and its mark. It is stale if any measurement beside it is."""
        found = [
            (folder / name, max(measurements.mark, default=RECORDED))
            for folder, measurements in self._recorded_measurements.items()
            if (folder / name).exists()
        ]
        return min(found, key=lambda path_and_mark: path_and_mark[1], default=None)

    @cached_property
    def _figures(self) -> dict[tuple[str, ...], Figure]:
        rows = self.measurements[[*tables.KEY, "value", "mark", "model_error"]].to_numpy()
        return {tuple(key): figure_of(value, mark, error) for *key, value, mark, error in rows}

    def figure(
        self, study: Study, operation: str, parameters: str, variant: str, **changes: str
    ) -> Figure:
        """Cycles in the paper's deciding setting, unless `changes` names another metric or axis."""
        key = study.experiment.platform.model_dump() | {"backend": DEFAULT.name, "metric": "cycles"}
        key |= {
            "paper": study.name,
            "operation": operation,
            "parameters": parameters,
            "variant": variant,
        }
        return self._figures.get(tuple((key | changes)[column] for column in tables.KEY), Figure())

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Every claim in every setting, with the marks of the figures behind it."""
        replayed = replays.read(self.catalog.studies.values(), self.output)
        return claims.judge_with_marks(self.catalog, self.measurements, replayed)
