"""What a chapter's figures.py works with."""

import math
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from armlattice.catalog import Study
from armlattice.report.dataset import Dataset, Figure
from armlattice.report.plots import Gallery
from armlattice.schema import Claim


@dataclass(frozen=True)
class Chapter:
    data: Dataset
    study: Study
    gallery: Gallery

    @classmethod
    def builder(
        cls, values: Callable[["Chapter"], dict[str, str]]
    ) -> Callable[..., dict[str, str]]:
        """The `build` of a figures.py."""
        return lambda data, study, gallery: values(cls(data, study, gallery))

    @property
    def where(self) -> str:
        home = self.study.experiment.platform
        return f"{home.core}, {home.compiler} -{home.level}, qemu backend"

    def cost(self, operation: str, parameters: str, variant: str, **changes: str) -> Figure:
        return self.data.figure(self.study, operation, parameters, variant, **changes)

    def claim(self, name: str) -> Claim:
        assert self.study.paper
        return self.study.paper.claims[name]

    def published(self, name: str) -> Figure:
        figures = self.claim(name).published
        return Figure(figures.value if figures else math.nan)

    def diagrams(self, **captions: str) -> dict[str, str]:
        """Draws the functions of these names in the chapter's diagrams.py."""
        drawings = runpy.run_path(str(Path(self.gallery.sources, self.study.name, "diagrams.py")))
        return {
            name: self.gallery.add(f"{self.study.name}-{name}", drawings[name](), caption)
            for name, caption in captions.items()
        }
