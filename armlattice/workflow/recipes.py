"""Answers the rules of experiments/rules: for a rule's wildcards, what to read and what to run.

Each method takes the wildcards of one rule as keywords. A file that the plan does not ask for can
be made too, so that a user of Snakemake can build one file by its name.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

from armlattice.backends.base import Job
from armlattice.backends.modelled import CHAINS_OWNER
from armlattice.backends.registry import DEFAULT, MODEL_BACKENDS
from armlattice.catalog.paths import GENERATED
from armlattice.driver.plugin.building import plugin
from armlattice.driver.subject import Depth
from armlattice.errors import InputError, choose
from armlattice.toolchain import dependencies
from armlattice.toolchain.compilers import COMPILER_TOOLS, LEVELS, SANITIZED, Toolchain
from armlattice.toolchain.programs import Program, Unit
from armlattice.toolchain.targets import TARGETS
from armlattice.workflow import jobs
from armlattice.workflow.builds import CLAIMED, Build, Sample, kernel_units, variant_program
from armlattice.workflow.examination import with_references
from armlattice.workflow.plan import Plan
from armlattice.workflow.profiles import FULL, QUICK


class Recipes:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.gem5 = plan.timed_by.program(plan.selection.backend_options)
        """The program that the backend's own rules call, if it has such rules."""
        self.goals = [*jobs.TABLES, *jobs.own_outputs(plan)]
        for study, name in jobs.sweeps(plan):
            self.goals += jobs.sweep_files(study.name, name)
        self._added_outputs: list[str] = []
        if plan.selection.book:
            self.goals.append(jobs.BOOK)
        self._builds = {build.check: build for build in plan.builds}
        self._units: dict[str, Unit] = {}
        """By object file. An object's name holds only a digest of its source and its flags."""

    def everything(self) -> list[str]:
        """The goals of a whole run. It compiles every source, so all are asked about at once."""
        dependencies.ask_together(self.units.values())
        return self.goals

    def want(self, outputs: Iterable[str]) -> None:
        """Takes the outputs of a rule that a user has added. A run makes those that have no
        wildcard, except sources, which are made when a variant needs them."""
        plan = self.plan
        if plan.named_claims and not plan.selection.book:
            return
        wanted = [
            each for each in outputs if "{" not in each and not each.startswith(f"{GENERATED}/")
        ]
        self._added_outputs += wanted
        self.goals += wanted

    def require_tools(self) -> None:
        """Fetches the pinned tools that the plan needs, and names any tool that is missing."""
        for toolchain in dict.fromkeys(program.toolchain for program in self.programs.values()):
            _ = toolchain.version
            if not toolchain.hosted:
                plugin(toolchain.target)
        _ = self.jobs

    @cached_property
    def programs(self) -> dict[str, Program]:
        """Those of the plan, by path."""
        plan = self.plan
        programs = [build.program for build in with_references(plan)]
        programs += [jobs.chain_program(plan, each) for each in plan.calibrations.values()]
        return {program.path: program for program in programs}

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Those of the plan, by object file."""
        return {unit.object: unit for program in self.programs.values() for unit in program.units}

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """Those of the plan that run Python, by output."""
        plan = self.plan
        found = {path: jobs.check(build, plan) for path, build in self._builds.items()}
        found |= {path: jobs.measure(plan, sample) for path, sample in plan.samples.items()}
        for path, toolchain in plan.calibrations.items():
            source = jobs.chain_program(plan, toolchain).units[-1].source
            found[str(source)] = jobs.chain_source(plan, toolchain)
            found[path] = self.calibration(plan.backend, toolchain.target, toolchain.core)
        return found | self._preparations | {jobs.TABLES[0]: self.tables(), jobs.BOOK: self.book()}

    @cached_property
    def _preparations(self) -> dict[str, Job]:
        plan = self.plan
        if not plan.timed_by.rules:
            return {}
        whole = plan.selection.whole
        tasks = [jobs.task(plan, sample, whole=whole) for sample in plan.samples.values()]
        found = plan.timed_by.preparations(tasks)
        for toolchain in plan.calibrations.values():
            found |= MODEL_BACKENDS[plan.backend].chain_preparations(jobs.chains(plan, toolchain))
        return found

    def _toolchain(self, target: str, core: str, compiler: str, level: str) -> Toolchain:
        choose("compiler", compiler, COMPILER_TOOLS)
        choose("level", level, (*LEVELS, SANITIZED))
        if not TARGETS[choose("target", target, TARGETS)].hosted:
            described = self.plan.core(self.plan.catalog.core_name(core))
            choose(f"target of {core}", target, described.targets)
        return self.plan.toolchain(target, core, compiler, level)

    def _build(self, experiment: str, variant: str, depth: str, **axes: str) -> Build:
        """The plan's own build if it has one, since that knows what it is timed on."""
        toolchain, study = self._toolchain(**axes), self.plan.catalog.study(experiment)
        entry = study.variant(variant)
        choose(f"target of {variant!r}", toolchain.target, entry.sources)
        if reason := self.plan.obstacle(entry, toolchain):
            raise InputError(f"{variant} {reason}")
        can_be_timed = depth != "audit" and not toolchain.sanitized
        build = Build(
            study, entry, toolchain, cast(Depth, depth), can_be_timed, every_set=depth == FULL.depth
        )
        if depth.endswith(CLAIMED) and build.check not in self._builds:
            raise InputError(f"{build.check} is not part of this run; name its claim with --config")
        return self._builds.get(build.check, build)

    def _programs_under(self, toolchain: Toolchain) -> Iterator[Program]:
        for study in self.plan.catalog.studies.values():
            for entry in study.variants.values():
                if toolchain.target in entry.sources:
                    yield variant_program(study, entry, toolchain)
        if not toolchain.hosted:
            yield jobs.chain_program(self.plan, toolchain)

    def unit(self, source: str, options: str, **axes: str) -> Unit:
        toolchain = self._toolchain(**axes)
        path = f"build/{toolchain.key}/objects/{source}-{options}.o"
        if path not in self._units:
            for program in self._programs_under(toolchain):
                self._units |= {unit.object: unit for unit in program.units}
        if path not in self._units:
            raise InputError(f"no variant is built from {path}")
        return self._units[path]

    def program(self, experiment: str, variant: str, **axes: str) -> Program:
        if f"{experiment}/{variant}" == f"{CHAINS_OWNER}-{self.plan.backend}":
            program = jobs.chain_program(self.plan, self._toolchain(**axes))
        else:
            program = self._build(experiment, variant, QUICK.depth, **axes).program
        new = {unit.object: unit for unit in program.units if unit.object not in self._units}
        self._units |= new
        dependencies.ask_together(new.values())
        return program

    def check(self, **wildcards: str) -> Job:
        return jobs.check(self._build(**wildcards), self.plan)

    def measurement(
        self, backend: str, experiment: str, operation: str, extent: str, **rest: str
    ) -> Job:
        """`rest` holds the toolchain, and the variant unless the variants take turns."""
        plan, variant = self.plan, rest.pop("variant", "")
        who = f"{experiment}/{variant}" if variant else experiment
        toolchain = self._toolchain(**rest)
        path = f"samples/{backend}/{toolchain.key}/{who}/{operation}.{extent}.json"
        if path in plan.samples:
            return jobs.measure(plan, plan.samples[path])
        on_its_own = variant and not plan.timed_by.rules and not extent.endswith(CLAIMED)
        if not (on_its_own and plan.timed_by.can_time(toolchain.built_for)):
            raise InputError(f"{path} is not part of this run; name its setting with --config")
        profile = FULL if extent.startswith(FULL.name) else QUICK
        build = self._build(experiment, variant, profile.depth, **rest)
        build = replace(build, timed=True, every_set=profile.every_set)
        sample = Sample([choose("timed operation", operation, build.timed_sets())], [build])
        return plan.timed_by.measurement(jobs.task(plan, sample, whole=extent != profile.name))

    def chain_source(self, backend: str, **axes: str) -> Job:
        return jobs.chain_source(self.plan, self._toolchain(**axes))

    def calibration(self, backend: str, target: str, core: str) -> Job:
        chains = jobs.chains(self.plan, self.plan.chain_toolchain(target, core))
        return MODEL_BACKENDS[backend].calibration(chains)

    def chains_on_chip(self, backend: str, target: str, core: str) -> Job:
        return jobs.chains_on_chip(self.plan, self.plan.chain_toolchain(target, core))

    def chains_on_model(self, backend: str, target: str, core: str) -> Job:
        """The default model times the very program that was built for `backend`."""
        return DEFAULT.every_chain(jobs.chains(self.plan, self.plan.chain_toolchain(target, core)))

    def staging(self, experiment: str, variant: str, operation: str, **axes: str) -> Job:
        """For a backend whose own rules work on a folder that a job has staged."""
        home = self.plan.timed_by.workspace(self._toolchain(**axes), f"{experiment}/{variant}")
        path = f"{home}/{operation}/staged"
        if path not in self._preparations:
            raise InputError(f"{path} is not part of this run; name its setting with --config")
        return self._preparations[path]

    def variant_files(self, experiment: str, variant: str) -> list[Path]:
        entry, found = self.plan.catalog.study(experiment).variant(variant), []
        for target in entry.sources:
            toolchain = Toolchain(target, core="", compiler="gcc", level="")
            units = kernel_units(entry, toolchain, entry.suppliers())
            found += [path for unit in units for path in unit.inputs]
        described = (supplier.file for supplier in entry.suppliers().values())
        return list(dict.fromkeys([*described, *found]))

    def tables(self) -> Job:
        return jobs.tables(self.plan)

    def sweep(self, experiment: str, name: str) -> Job:
        study = self.plan.catalog.study(experiment)
        return jobs.sweep(self.plan, study, choose("sweep", name, study.sweeps))

    def book(self) -> Job:
        return jobs.book(self.plan, self._added_outputs)
