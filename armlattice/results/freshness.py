"""Tells whether a recorded figure is what today's sources and today's model would give.

A figure is fresh if today's model timed it, and today's sources give the program that ran. Each
method that judges a figure returns why it is stale, and an empty text if it is fresh. Nothing here
needs a compiler.
"""

import itertools
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from armlattice.backends.registry import BACKENDS, MODEL_BACKENDS
from armlattice.files import write_whole
from armlattice.results import models, provenance
from armlattice.results.records import MODEL_COLUMN, timing_models
from armlattice.toolchain.targets import TARGETS
from armlattice.workflow.builds import Build
from armlattice.workflow.jobs import PROGRAM_MEMO
from armlattice.workflow.plan import Plan
from armlattice.workflow.profiles import QUICK

NO_MODEL = "the record names no timing model"
NO_BACKEND = "the backend no longer exists"
NO_CORE = "the core no longer exists"
NO_VARIANT = "the variant no longer exists for that target and core"
OTHER_CORE = "the core's file has changed"
OTHER_MODEL = "the timing model has changed"
OTHER_PROGRAM = "today's sources and compiler give another program"
OTHER_SOURCES = "the sources have changed, and no program was built to compare"

Programs = Mapping[str, str]
"""The `program_sha256` that a compiler has made of some sources, by `program_key`."""


def program_key(compiler: str, sources_sha256: str) -> str:
    return f"{compiler} {sources_sha256}"


def programs_in(measurements: pd.DataFrame) -> dict[str, str]:
    """The programs that a run has built."""
    rows = measurements[["compiler", "sources_sha256", "program_sha256"]].to_numpy()
    return {program_key(compiler, sources): program for compiler, sources, program in rows}


def read_memo(out: Path) -> dict[str, str]:
    """The programs that `record --check` has built. Without a sound memo, none is known."""
    try:
        return TypeAdapter(dict[str, str]).validate_json((out / PROGRAM_MEMO).read_bytes())
    except (OSError, ValidationError):
        return {}


def write_memo(out: Path, programs: Programs) -> None:
    if programs != read_memo(out):
        write_whole(out / PROGRAM_MEMO, json.dumps(programs, indent=0, sort_keys=True))


class Origin(NamedTuple):
    """The columns of a measurement that say which program ran, and what timed it."""

    paper: str
    variant: str
    target: str
    core: str
    backend: str
    compiler: str
    level: str
    flags: str
    compiler_version: str
    backend_version: str
    program_sha256: str
    core_sha256: str
    sources_sha256: str


def origins(measurements: pd.DataFrame) -> list[Origin]:
    """One for each row."""
    return [Origin(*row) for row in measurements[list(Origin._fields)].to_numpy()]


class Freshness:
    def __init__(self, plan: Plan, programs: Programs) -> None:
        """`programs` holds what is known about the programs of today's compilers."""
        self._plan, self._catalog, self._programs = plan, plan.catalog, programs

    def _of_model(self, backend: str, core: str, name: str, core_sha256: str = "") -> str:
        """`core_sha256`, where the table has it, tells which part of a model has changed."""
        if backend not in BACKENDS:
            return NO_BACKEND
        if backend not in MODEL_BACKENDS:
            return ""
        if core not in self._catalog.cores:
            return NO_CORE
        if not name:
            return NO_MODEL
        described = self._catalog.cores[core]
        if name == models.name(MODEL_BACKENDS[backend], described):
            return ""
        if core_sha256 and core_sha256 != models.core_digest(described):
            return OTHER_CORE
        return OTHER_MODEL

    def of_model(self, origin: Origin) -> str:
        """A figure from hardware has no model, and passes."""
        name = models.name_in(origin.backend_version)
        return self._of_model(origin.backend, origin.core, name, origin.core_sha256)

    def _tuned_for(self, origin: Origin, home: str) -> str | None:
        """The core that the program was compiled for, if that still has the program's target.

        A figure from hardware does not name it, so it is told by its flags. Among cores whose
        flags fit equally well, the paper's own core, `home`, is taken.
        """
        tunings = {
            name: core.targets[origin.target].flags
            for name, core in self._catalog.cores.items()
            if origin.target in core.targets
        }
        if origin.backend in MODEL_BACKENDS:
            return origin.core if origin.core in tunings else None
        recorded = set(origin.flags.split())
        fitting = [name for name, flags in tunings.items() if recorded.issuperset(flags)]
        return max(
            fitting or tunings, key=lambda name: (len(tunings[name]), name == home), default=None
        )

    def build(self, origin: Origin) -> Build | None:
        """How the recorded program would be built today, if its variant still exists."""
        study = self._catalog.studies.get(origin.paper)
        entry = study.variants.get(origin.variant) if study else None
        if not study or not entry or origin.target not in entry.sources:
            return None
        home = study.experiment.platform.core
        core = home if TARGETS[origin.target].hosted else self._tuned_for(origin, home)
        if not core:
            return None
        toolchain = self._plan.toolchain(origin.target, core, origin.compiler, origin.level)
        return Build(study, entry, toolchain, depth=QUICK.depth)

    def of_origin(self, origin: Origin) -> str:
        if reason := self.of_model(origin):
            return reason
        if not (build := self.build(origin)):
            return NO_VARIANT
        sources = provenance.sources_digest(build)
        if program := self._programs.get(program_key(origin.compiler, sources)):
            return "" if program == origin.program_sha256 else OTHER_PROGRAM
        return "" if sources == origin.sources_sha256 else OTHER_SOURCES

    def has_an_earlier_model(self, table: pd.DataFrame) -> bool:
        """Whether any of these measurements was timed by another model than today's."""
        return any(map(self.of_model, set(origins(table))))

    def of_measurements(self, table: pd.DataFrame) -> list[str]:
        """One reason for each row, as in the two methods below."""
        return list(map(cache(self.of_origin), origins(table)))

    def of_calibration(self, table: pd.DataFrame) -> list[str]:
        judge = cache(self._of_model)
        return [judge(*row) for row in table[["backend", "core", MODEL_COLUMN]].to_numpy()]

    def of_programs(self, table: pd.DataFrame) -> list[str]:
        """Others' programs are not built here, so only their model is judged."""
        rows = zip(table.backend, table.core, timing_models(table), table.core_sha256, strict=True)
        return list(itertools.starmap(cache(self._of_model), rows))
