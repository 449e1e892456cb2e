"""What the workflow may ask of a backend, and what it hands to one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from armlattice.backends.imports import with_module
from armlattice.catalog.core import AnyCore
from armlattice.driver.subject import Subject
from armlattice.errors import InputError
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.targets import Target

Inputs = Sequence[Path | str]


class Job(NamedTuple):
    """A run of one Python module. A change to any field makes it run again."""

    module: str
    inputs: list[str]
    arguments: str
    """A JSON object."""
    versions: str


def job(name: str, inputs: Iterable[Path | str], versions: object = "", /, **arguments: Any) -> Job:
    """A run of the module of this name in armlattice.jobs, whose code is among its inputs."""
    module = f"armlattice.jobs.{name}"
    files = dict.fromkeys(map(str, [*inputs, *with_module(module)]))
    return Job(module, list(files), json.dumps(arguments), str(versions))


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of a run that concern its backend."""

    host: str = ""
    prefix: str = ""
    gem5_image: str = ""
    remote_jobs: bool = False
    """Whether the jobs run in a container or on a cluster."""


@dataclass(frozen=True, kw_only=True)
class Timed:
    """A program that has passed its checks, and what it is to be timed on."""

    experiment: str
    variant: str
    subject: Subject
    needs: tuple[str, ...]
    sets: Mapping[str, list[str]]
    """The parameter sets, by operation."""
    thin: Mapping[str, list[str]]
    """Those of them that are timed by their cheaper parts."""
    inputs: Inputs
    """Its passed check, the program, and the Python that describes its operations."""
    shares: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By metric, such as the cycles of hashing: patterns for the names of its functions."""


@dataclass(frozen=True, kw_only=True)
class Task:
    """What one measuring job is to time. It has several programs only if they take turns."""

    programs: Sequence[Timed]
    toolchain: Toolchain
    core: AnyCore | None
    """The host has none."""
    whole: bool
    rounds: int
    """The samples to take, where a figure varies from call to call."""
    options: Options


class Backend(ABC):
    """What times a program. The defaults suit a backend that times one Arm program at a time."""

    name: str
    modelled = False
    """Whether its figures come from a model of a core, and not from a chip."""
    takes_turns = False
    """Whether one job times several variants in turns, so that a slow spell hits them alike."""
    thin = False
    """Whether it is so slow that it times a workload by its cheaper parts."""
    lacks: tuple[str, ...] = ()
    """The extensions that it cannot run, whatever the core has."""
    only_checks_the_rest = False
    """Whether a paper that it cannot time is still checked. If not, it is left out of the run."""
    rules: Path | None = None
    """A Snakemake file with rules of its own."""

    def check_options(self, options: Options, *, chosen: bool) -> None:
        """Refuses options that do not go with the choice of backend. Every backend is asked."""
        if chosen and options.remote_jobs and not self.modelled:
            raise InputError("--container and --slurm are for the qemu and gem5 backends")

    @abstractmethod
    def can_time(self, target: Target) -> bool: ...

    def times_by_default(self, target: Target, *, deciding: bool, cores_named: bool) -> bool:
        """Whether it times a target when none is named. `deciding` is true for a paper's own."""
        return True

    def program(self, options: Options) -> str:
        """The program that its own rules call. This raises if that is missing."""
        return ""

    def version(self, toolchain: Toolchain) -> str:
        """What is recorded with its figures. Call it from within the results folder."""
        return ""

    def core_name(self, toolchain: Toolchain) -> str:
        """For the `core` column of its figures."""
        return toolchain.core

    def chip(self, core: str, machine: str) -> str:
        """The chip behind a figure with these columns, spelt as a core's name would be."""
        return core

    @abstractmethod
    def measurement(self, task: Task) -> Job:
        """The job whose output is the task's rows of figures."""

    def preparations(self, tasks: Sequence[Task]) -> dict[str, Job]:
        """The jobs of its own rules that these tasks need, by output."""
        return {}

    def workspace(self, toolchain: Toolchain, who: str) -> str:
        """The folder in which its own rules work for EXPERIMENT/VARIANT, if it has such rules."""
        return ""
