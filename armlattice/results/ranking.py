"""Orders the variants of one operation, which may each have been timed on many parameter sets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

COSTS = ("cycles", "time")
"""The metrics that rank."""


@dataclass(frozen=True)
class Ranking:
    rows: pd.DataFrame
    """The measurements of one metric of one operation, in one setting."""

    @cached_property
    def costs(self) -> pd.DataFrame:
        """A row for each variant, and a column for each parameter set."""
        return self.rows.pivot_table("value", "variant", "parameters", sort=False)

    @cached_property
    def shared_sets(self) -> list[str]:
        """Those on which every variant was timed. Peers of different schemes share none."""
        return list(self.costs.dropna(axis="columns").columns)

    @property
    def reference(self) -> str:
        """The baseline or, if that has failed, the variant that was timed on most sets."""
        names = self.costs.index
        return "baseline" if "baseline" in names else str(self.costs.count(axis="columns").idxmax())

    @cached_property
    def speed_ups(self) -> "pd.Series[float]":
        """Fastest first: the geometric mean over the shared sets, or else over each one's own."""
        costs = self.costs[self.shared_sets or self.costs.columns]
        ratios = costs.rdiv(costs.loc[self.reference].to_numpy(), axis="columns")
        means = ratios.apply(np.log).mean(axis="columns").apply(np.exp)
        return means.sort_values(ascending=False, kind="stable")

    @property
    def order(self) -> list[str]:
        return list(self.speed_ups.index)

    @cached_property
    def twins(self) -> dict[str, str]:
        """For each variant whose program is that of one listed before it, that one's name."""
        first: dict[str, str] = {}
        built = self.rows[self.rows.program_sha256 != ""].drop_duplicates("variant")
        owners = {
            name: first.setdefault(program, name)
            for name, program in zip(built.variant, built.program_sha256, strict=True)
        }
        return {name: owner for name, owner in owners.items() if owner != name}

    def remarks(self) -> list[str]:
        groups: dict[str, list[str]] = {}
        for name, owner in self.twins.items():
            groups.setdefault(owner, [owner]).append(name)
        return [
            f"{', '.join(names[:-1])} and {names[-1]} compile to the same program."
            for names in groups.values()
        ]
