"""What a chapter's figures.py works with."""

import math
import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from armlattice.backends.registry import DEFAULT
from armlattice.catalog.schema import Claim
from armlattice.catalog.study import Study
from armlattice.report import fidelity, pages
from armlattice.report.dataset import Dataset, Figure, figure_of
from armlattice.report.markup import code
from armlattice.report.pages import table
from armlattice.report.plots import Gallery
from armlattice.results import tables


def _peers(path: Path) -> list[dict[Any, Any]]:
    """The rows of a table in data/peers, of the project or of a user's folder."""
    return tables.read_columns(
        path,
        texts=["source", "operation", "parameters"],
        numbers=["cycles", "instructions"],
        key=["source", "core", "backend", "toolchain", "operation", "parameters"],
    ).to_dict("records")


class Judged(NamedTuple):
    """A claim's figures in its deciding setting. One that was not measured is NaN."""

    measured: Figure = Figure()
    today: Figure = Figure()
    replayed: Figure = Figure()
    word: str = ""


@dataclass(frozen=True)
class Chapter:
    data: Dataset
    study: Study
    gallery: Gallery

    @classmethod
    def builder(cls, values: Callable[[Self], dict[str, str]]) -> Callable[..., dict[str, str]]:
        """Makes the `build` of a figures.py from a function that computes its substitutions."""
        return lambda data, study, gallery: values(cls(data, study, gallery))

    @property
    def where(self) -> str:
        """The paper's deciding setting, in words for a caption."""
        home = self.study.experiment.platform
        return f"{home.core}, {home.compiler} -{home.level}, qemu backend"

    def cost(self, operation: str, parameters: str, variant: str, **changes: str) -> Figure:
        return self.data.figure(self.study, operation, parameters, variant, **changes)

    def claim(self, name: str) -> Claim:
        assert self.study.paper
        return self.study.paper.claims[name]

    def published(self, claim: str) -> Figure:
        """The paper's figure for a claim. It is NaN if the paper gives none."""
        figures = self.claim(claim).published
        return Figure(figures.value if figures else math.nan)

    def verdict(self, claim: str) -> Judged:
        rows = self.data.verdicts
        rows = rows[(rows.paper == self.study.name) & (rows.claim == claim)]
        rows = rows[(rows.deciding == "yes") & (rows.backend == DEFAULT.name)]
        if rows.empty:
            return Judged()
        row = rows.iloc[0]
        return Judged(
            measured=figure_of(row.measured, row.mark, row.model_error),
            today=figure_of(row.today, row.today_mark, row.today_error),
            replayed=figure_of(row.replayed, row.replayed_mark, row.replayed_error),
            word=row.verdict,
        )

    def findings(self) -> str:
        """The claims that are not reproduced, with their causes and replays."""
        return pages.findings(self.data, self.study)

    def fidelity(self, cycles_per: Mapping[str, float] | None = None) -> str:
        """Published, original and rebuilt. `cycles_per` converts the claims' units to cycles."""
        return fidelity.table(self.data, self.study, cycles_per or {})

    def peer(self, operation: str, core: str, metric: str = "cycles") -> Figure:
        """Internal: a figure of someone else's code, from the paper's file in data/peers."""
        path, mark = self.data.recorded(f"{self.study.name}.csv") or (None, "")
        if not path:
            return Figure()
        key = ["core", "operation"]
        found = tables.read_columns(path, texts=key, numbers=[metric], key=key)
        return Figure(found.set_index(key)[metric][core, operation], mark)

    def _beside_baseline(self, peer: dict[Any, Any], mark: str) -> list[str]:
        cells: list[str] = [code(peer["parameters"]), code(peer["operation"])]
        for metric in ("instructions", "cycles"):
            theirs = Figure(peer[metric], mark)
            ours = self.cost(peer["operation"], peer["parameters"], "baseline", metric=metric)
            cells += [f"{theirs}", f"{ours / theirs - Figure(1):+.0%}"]
        return cells

    def designers(self) -> str:
        """The code that the paper started from, as recorded in data/peers, beside the baseline."""
        path, mark = self.data.recorded(f"{self.study.name}.csv") or (None, "")
        peers = _peers(path) if path else []
        if not peers:
            return table([], [])  # An empty table says that nothing was measured.
        columns = ["Scheme", "Operation", ">Instructions", ">Baseline", ">Cycles", ">Baseline"]
        note = (
            f"The designers' portable C ({peers[0]['source']}), and how the baseline differs. "
            f"Modelled on {self.where}."
        )
        return table(columns, [self._beside_baseline(peer, mark) for peer in peers], note)

    def diagrams(self, **captions: str) -> dict[str, str]:
        """Draws the functions of these names in the chapter's diagrams.py."""
        drawings = runpy.run_path(str(Path(self.gallery.sources, self.study.name, "diagrams.py")))
        return {
            name: self.gallery.add(f"{self.study.name}-{name}", drawings[name](), caption)
            for name, caption in captions.items()
        }
