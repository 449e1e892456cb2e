"""What stands beside a variant's rank: its proof, any variable time, and its first call."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from armlattice.backends.timer import FIRST_CALL
from armlattice.catalog.study import Study
from armlattice.peers.description import NOT_TRACED
from armlattice.report import wording
from armlattice.results import evidence

_AXES = ("paper", "target", "compiler", "level")


@dataclass(frozen=True)
class Marks:
    """For the ranking of one operation in one setting."""

    study: Study
    operation: str
    builds: dict[str, Any]
    """The rows of variants.csv for this setting, by variant."""
    first_costs: dict[str, float]
    """The cycles of a first call, for the variants whose later calls do less."""

    @classmethod
    def of(
        cls, study: Study, first: Any, variants: pd.DataFrame, measurements: pd.DataFrame
    ) -> "Marks":
        """`first` is any row of the ranking."""
        passed = variants[variants.status == "passed"]
        costs = measurements[measurements.metric == FIRST_CALL]
        costs = costs[(costs.operation == first.operation) & (costs.core == first.core)]
        for axis in _AXES:
            passed, costs = (rows[rows[axis] == getattr(first, axis)] for rows in (passed, costs))
        if (passed.core == first.core).any():  # A figure from hardware names its machine instead.
            passed = passed[passed.core == first.core]
        builds = {str(row.variant): row for row in passed.itertuples()}
        costs = costs.drop_duplicates("variant")
        return cls(
            study, first.operation, builds, dict(zip(costs.variant, costs.value, strict=True))
        )

    def _variable_time(self, variant: str) -> str:
        entry = self.study.variants.get(variant)
        return self.study.variable_time(entry).get(self.operation, "") if entry else ""

    def beside(self, variant: str) -> str:
        build = self.builds.get(variant)
        marks = [evidence.proof_mark(build, self.operation) if build else ""]
        operation = self.study.definition.operations.get(self.operation)
        if self._variable_time(variant).startswith(NOT_TRACED):
            marks.append("not traced")
        elif self._variable_time(variant) or (operation and operation.variable_time):
            marks.append(evidence.VARIABLE_TIME)
        if build and self.operation in evidence.notes_in(build.first_call):
            marks.append("first call differs")
        return ", ".join(filter(None, marks))

    def tried(self, variant: str) -> str:
        build = self.builds.get(variant)
        count = evidence.tried_in(build.tried).get(self.operation) if build else None
        return f"{count:,}" if count else ""

    def remarks(self, variant: str) -> Iterator[str]:
        """A sentence for each mark that needs one."""
        if (reason := self._variable_time(variant)).startswith(NOT_TRACED):
            yield f"{variant} is not traced for constant time.{reason.removeprefix(NOT_TRACED)}"
        elif reason:
            yield f"{variant} declares variable time: {reason.rstrip('.')}."
        if not (build := self.builds.get(variant)):
            return
        if obstacle := evidence.notes_in(build.not_proved).get(self.operation):
            yield f"{variant} is not proved: {obstacle}."
        if remark := evidence.notes_in(build.first_call).get(self.operation):
            cost = self.first_costs.get(variant)
            price = f" The first takes {wording.amount(cost)} modelled cycles." if cost else ""
            yield f"In {variant}, {remark}.{price}"
