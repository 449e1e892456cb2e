"""Rebuilds, verifies and measures published lattice cryptography on Arm.

What `__all__` lists is offered to other programs, and book/manual/python.md describes it. Every
other module is internal, and may change in any release.
"""

import importlib
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from armlattice import compat

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["VERSION", "errors", "kem", "load_results", "operation", "recorded", "signature"]

VERSION = "0.1.0"
_OFFERED_MODULES = ("errors", "kem", "operation", "signature")

compat.install()


def load_results(folder: str | PathLike[str]) -> "pd.DataFrame":
    """The figures of a results folder or a recorded run, with the columns of measurements.csv.

    Those of the folder's last run come first, and then all that is still valid of earlier runs.
    """
    # Every job imports this file, and few of them need pandas.
    results = importlib.import_module("armlattice.results.kept").load(Path(folder))
    table: pd.DataFrame = results.measurements
    return table


def recorded(name: str = "quick") -> Path:
    """The folder of a run that is recorded in the project's data/, for `load_results`."""
    data: Path = importlib.import_module("armlattice.files").ROOT / "data"
    names = [table.parent.name for table in sorted(data.glob("*/measurements.csv"))]
    chosen: str = importlib.import_module("armlattice.errors").choose("recorded run", name, names)
    return data / chosen


def __getattr__(name: str) -> ModuleType:
    """An offered module is imported when it is first used, so that --help need not wait."""
    if name in _OFFERED_MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
