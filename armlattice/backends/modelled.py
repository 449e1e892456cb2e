"""What the backends that model a core have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from armlattice.backends import calibration, workloads
from armlattice.backends.base import Backend, Job, Task, job
from armlattice.backends.timer import Timer
from armlattice.catalog.core import AnyCore
from armlattice.files import PACKAGE
from armlattice.operation import Part
from armlattice.toolchain.compilers import Toolchain


class Tooling(NamedTuple):
    """What a job needs in order to time one program on a model."""

    path: str = ""
    """It is handed to `Model.timer`."""
    inputs: tuple[str, ...] = ()
    version: str = ""


@dataclass(frozen=True, kw_only=True)
class Chains:
    """The program of calibration chains for one core and one target."""

    program: str
    toolchain: Toolchain
    core: AnyCore
    extensions: tuple[str, ...]

    @property
    def inputs(self) -> list[Path | str]:
        return [self.program, calibration.CHAINS, calibration.TIMINGS]


SHARED_SOURCES = (
    *sorted((PACKAGE / "isa").glob("[a-z]*.py")),
    PACKAGE / "catalog" / "core.py",
    PACKAGE / "backends" / "workloads.py",
)
"""The code that decides the figures of both built-in models."""
CHAINS_OWNER = "calibration/chains"
"""Stands for EXPERIMENT/VARIANT in the paths of the chains."""


def parts_of(task: Task) -> Iterator[Part]:
    """The workloads that the task's figures are put together from."""
    (timed,) = task.programs
    for name, sets in timed.sets.items():
        operation = timed.subject.interface.operations[name]
        for parts in workloads.parts(operation, sets, timed.thin[name]).values():
            yield from parts


class ModelBackend(Backend):
    """A backend of this kind has only to say what it can time, and to make a timer."""

    modelled = True
    sources: tuple[Path, ...] = ()
    """The files of code that decide its figures, beside the core's file."""

    @abstractmethod
    def timer(self, program: Path, core: AnyCore, tool: Path, emulator: list[str]) -> Timer:
        """It is called in the measuring job. `tool` is the path that `tooling` gave."""

    def timer_with_shares(
        self,
        program: Path,
        core: AnyCore,
        tool: Path,
        emulator: list[str],
        shares: Mapping[str, Sequence[str]],
    ) -> Timer:
        """`shares` names the functions whose cycles make up each of some further metrics. Only a
        model that can tell functions apart gives those."""
        return self.timer(program, core, tool, emulator)

    def tooling(self, toolchain: Toolchain, who: str, operations: Iterable[str]) -> Tooling:
        """`who` is EXPERIMENT/VARIANT, and `operations` are those that will be called."""
        return Tooling()

    def _described(self, core: AnyCore, tooling: Tooling) -> dict[str, Any]:
        """The argument of `registry.open_timer`."""
        return {"backend": self.name, "core": core.model_dump(), "tool": tooling.path}

    def measurement(self, task: Task) -> Job:
        (timed,) = task.programs
        assert task.core
        called = dict.fromkeys(part.operation for part in parts_of(task))
        tooling = self.tooling(task.toolchain, f"{timed.experiment}/{timed.variant}", called)
        return job(
            "measure",
            [*timed.inputs, *tooling.inputs],
            tooling.version,
            subject=asdict(timed.subject),
            sets=timed.sets,
            whole=task.whole,
            thin=timed.thin,
            model=self._described(task.core, tooling) | {"shares": timed.shares},
        )

    def calibration(self, chains: Chains) -> Job:
        """The job that sets the model's timing of the chains beside the chip's."""
        tooling = self.tooling(chains.toolchain, CHAINS_OWNER, [calibration.OPERATION.name])
        return job(
            "calibrate",
            [*chains.inputs, *tooling.inputs],
            tooling.version,
            emulator=chains.toolchain.built_for.emulator(extended=bool(chains.extensions)),
            name=chains.toolchain.core,
            model=self._described(chains.core, tooling),
            program=chains.program,
            extensions=chains.extensions,
        )

    def every_chain(self, chains: Chains) -> Job:
        """The job that times every chain on the model, whether or not a chip's figure is known."""
        tooling = self.tooling(chains.toolchain, CHAINS_OWNER, [calibration.OPERATION.name])
        return job(
            "chains_on_model",
            [*chains.inputs, *tooling.inputs],
            tooling.version,
            emulator=chains.toolchain.built_for.emulator(extended=True),
            model=self._described(chains.core, tooling),
            program=chains.program,
            extensions=chains.extensions,
        )

    def chain_preparations(self, chains: Chains) -> dict[str, Job]:
        """The jobs of its own rules that `calibration` needs, by output."""
        return {}
