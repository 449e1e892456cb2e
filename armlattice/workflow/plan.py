"""Turns what the user asked for into the programs, checks and measurements that the rules make."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from armlattice.backends import calibration
from armlattice.backends.registry import BACKENDS
from armlattice.catalog import comparisons
from armlattice.catalog.core import AnyCore
from armlattice.catalog.index import Catalog
from armlattice.catalog.study import Entry, Study
from armlattice.errors import InputError, choose
from armlattice.toolchain.compilers import COMPILER_TOOLS, LEVELS, SANITIZED, Toolchain
from armlattice.toolchain.extensions import host_extensions
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.programs import ASSEMBLY_SUFFIXES, digest
from armlattice.toolchain.targets import HOST, TARGETS
from armlattice.workflow import needs
from armlattice.workflow.builds import PRINCIPALS, Build, Sample, has_own_compiler, is_own_setting
from armlattice.workflow.profiles import FULL, QUICK
from armlattice.workflow.selection import Selection


class _Setting(NamedTuple):
    core: str
    compiler: str
    level: str


def _has_c(entry: Entry, target: str) -> bool:
    suppliers = entry.suppliers()
    own = (path for kernel in entry.replaced for path in suppliers[kernel].sources[target][kernel])
    return any(path.suffix not in ASSEMBLY_SUFFIXES for path in own)


class Plan:
    def __init__(self, selection: Selection, catalog: Catalog | None = None) -> None:
        self.selection, self.profile = selection, selection.profile
        self.catalog = catalog or Catalog(selection.folder, tolerant=True)
        self.backend = choose("backend", selection.backend, BACKENDS)
        """The backend's name."""
        self.timed_by = BACKENDS[self.backend]
        for backend in BACKENDS.values():
            backend.check_options(selection.backend_options, chosen=backend is self.timed_by)

        # Each of these is empty unless the user has named some.
        self.named_cores = [self.catalog.core_name(name) for name in selection.core]
        self.named_targets = [choose("target", name, TARGETS) for name in selection.target]
        self._compilers = [choose("compiler", name, COMPILER_TOOLS) for name in selection.compiler]
        self._levels = [choose("level", name.lstrip("-"), LEVELS) for name in selection.level]
        papers = self._papers()
        self.named_claims = needs.named_claims(self.catalog, selection.claim, papers)
        """By paper."""
        if self.named_claims:
            papers = [study for study in papers if study.name in self.named_claims]
        self.named_variants = self._variants_among(papers)

        wanted = [
            study
            for study in papers
            if self.named_claims
            or not self.named_variants
            or self.named_variants & study.variants.keys()
        ]
        self.faults = self._faults(wanted)
        """The errors of the files that the run would have needed. It goes on without them."""
        sound = [study for study in wanted if study.name not in self.catalog.study_faults]
        if self.faults and not sound:
            raise self.faults[0]
        self.studies = self._for_the_backend(sound)

        self.skipped: dict[tuple[str, str, str], str] = {}
        """Why a variant is not built, by PAPER/VARIANT, target and core."""
        self.absent_compilers: dict[str, str] = {}
        """By paper: a compiler of its time that this run's toolchain lacks."""
        by_check = {build.check: build for study in self.studies for build in self._builds(study)}
        self.builds = list(by_check.values())

    def _papers(self) -> list[Study]:
        if self.selection.only_chains:
            return []
        named = dict.fromkeys(self.catalog.study(name).name for name in self.selection.paper)
        return [self.catalog.studies[name] for name in named or self.catalog.studies]

    def _variants_among(self, studies: Sequence[Study]) -> set[str]:
        """The name of a sweep stands for all its points."""
        valid = dict.fromkeys(
            name for study in studies for name in (*study.sweeps, *study.variants)
        )
        try:
            named = {choose("variant", name, valid) for name in self.selection.variant}
        except InputError as error:
            raise (error if self.selection.paper else self.catalog.explained(error)) from None
        entries = (entry for study in studies for entry in study.variants.values())
        return {entry.name for entry in entries if named & {entry.name, entry.sweep}}

    def _faults(self, wanted: Sequence[Study]) -> list[InputError]:
        faults = self.catalog.study_faults
        needed = list(faults.values())
        selection = self.selection
        if selection.paper or selection.claim or selection.variant or selection.only_chains:
            needed = [faults[study.name] for study in wanted if study.name in faults]
        if self.profile.every_toolchain and not self.named_cores:
            needed += self.catalog.core_faults.values()
        return list(dict.fromkeys(needed))

    def _for_the_backend(self, studies: list[Study]) -> list[Study]:
        if self.timed_by.only_checks_the_rest:
            return studies
        able = [study for study in studies if self._timed_targets(study)]
        unable = [study.name for study in studies if not self._timed_targets(study)]
        if unable and (self.selection.paper or self.named_claims or not able):
            raise InputError(f"the {self.backend} backend can time no target of {unable[0]}")
        return able

    def toolchain(self, target: str, core: str, compiler: str, level: str) -> Toolchain:
        if TARGETS[target].hosted:
            return Toolchain(target, HOST.name, compiler, level)
        return Toolchain(target, core, compiler, level, self.core(core).targets[target].flags)

    def core(self, name: str) -> AnyCore:
        return self.catalog.cores[name]

    def extensions(self, toolchain: Toolchain) -> tuple[str, ...]:
        """Those that both the core and the backend have."""
        usable = self.core(toolchain.core).usable(toolchain.target)
        return tuple(name for name in usable if name not in self.timed_by.lacks)

    def _settings(self, study: Study) -> list[_Setting]:
        """The `full` profile varies the core and the compiler one at a time."""
        home = study.experiment.platform
        cores = self.named_cores or [home.core]
        compilers = self._compilers or self.profile.compilers(home)
        levels = self._levels or self.profile.levels(home)
        settings = [_Setting(*axes) for axes in itertools.product(cores, compilers, levels)]
        if self.profile.every_toolchain and self.timed_by.modelled and not self.named_cores:
            compiler = home.compiler if home.compiler in compilers else compilers[0]
            level = home.level if home.level in levels else levels[0]
            settings += [_Setting(core, compiler, level) for core in self.catalog.cores]
        return list(dict.fromkeys(settings))

    def _timed_targets(self, study: Study) -> list[str]:
        backend, experiment = self.timed_by, study.experiment
        possible = [name for name in experiment.targets if backend.can_time(TARGETS[name])]
        if self.named_targets:
            return [name for name in possible if name in self.named_targets]
        return [
            name
            for name in possible
            if backend.times_by_default(
                TARGETS[name],
                deciding=name == experiment.platform.target,
                cores_named=bool(self.named_cores),
            )
        ]

    def _toolchains(self, targets: Sequence[str], settings: Iterable[_Setting]) -> list[Toolchain]:
        toolchains = (
            self.toolchain(target, *setting)
            for setting, target in itertools.product(settings, targets)
            if TARGETS[target].hosted or target in self.core(setting.core).targets
        )
        return list(dict.fromkeys(toolchains))

    def obstacle(self, entry: Entry, toolchain: Toolchain) -> str:
        """Why a variant that has sources for a target cannot run. It is empty if it can."""
        if toolchain.target not in COMPILER_TOOLS[toolchain.compiler]:
            return f"has no build by {toolchain.compiler}, which lacks this target"
        place, present = "this machine", host_extensions()
        if not toolchain.hosted:
            place, present = toolchain.core, frozenset(self.extensions(toolchain))
            if self.timed_by.lacks:
                place += f" in {self.backend}"
        lacking = [need for need in entry.needs if need not in present]
        return f"needs {', '.join(lacking)}, which {place} lacks" if lacking else ""

    def _timed_toolchains(self, study: Study, entry: Entry) -> list[Toolchain]:
        """A rebuild that only serves claims under an older compiler gets that compiler.

        It gets the usual ones too if the user names it, or if the profile has every toolchain.
        """
        usual = self._toolchains(self._timed_targets(study), self._settings(study))
        older = needs.older_setting(study, entry.name)
        if not older or entry.name in (*self.named_variants, *PRINCIPALS):
            return usual
        own = self._toolchains_for(study, *older)
        return list(dict.fromkeys([*own, *usual])) if self.profile.every_toolchain else own

    def _timed_builds(self, study: Study, entry: Entry) -> Iterator[Build]:
        home, targets = study.experiment.platform, self._timed_targets(study)
        on_every_target = (
            not entry.variant.brief
            or self.profile.steps_on_every_target
            or entry.name in self.named_variants
        )
        for toolchain in self._timed_toolchains(study, entry):
            in_focus = toolchain.target == home.target or home.target not in targets
            if not (in_focus or on_every_target):
                continue
            # Whatever the profile, a setting other than the paper's own gets the quick one.
            profile = self.profile if is_own_setting(study, toolchain) else QUICK
            # Without a paper no core decides, so our best code has every set on each of them.
            is_ours = "ours" in (entry.name, entry.variant.base)
            on_any_core = has_own_compiler(study, toolchain) and is_ours and not study.paper
            yield Build(
                study,
                entry,
                toolchain,
                depth=profile.depth_for(entry.variant),
                timed=True,
                in_focus=in_focus,
                every_set=(self.profile if on_any_core else profile).every_set,
                thin=self.timed_by.thin and not self.selection.whole,
            )

    def _audits(self, study: Study, entry: Entry) -> list[Toolchain]:
        """Where the constant-time check runs, besides on the timed builds.

        A variant that is asked for by its own name gets every compiler and level, unless it is
        someone else's. Host code is traced only if the variant has no Arm build.
        """
        named = entry.name in map(str.lower, self.selection.variant) and not entry.variant.scheme
        if entry.variant.role == "exhibit" or not LINUX or not (named or entry.host_only):
            return []
        targets = [
            name
            for name in entry.sources
            if name in (self.named_targets or TARGETS) and TARGETS[name].hosted == entry.host_only
        ]
        home, found = study.experiment.platform, []
        for target in targets:
            # Assembly gives the same instructions under every compiler, at every level.
            profile = (FULL if named else self.profile) if _has_c(entry, target) else QUICK
            axes = self.named_cores or [home.core], profile.compilers(home), profile.levels(home)
            found += self._toolchains(
                [target], itertools.starmap(_Setting, itertools.product(*axes))
            )
        return found

    def _candidates(self, study: Study, entry: Entry) -> Iterator[Build]:
        timed = list(self._timed_builds(study, entry))
        yield from timed
        for toolchain in self._audits(study, entry):
            if all(toolchain != build.toolchain for build in timed):
                yield Build(study, entry, toolchain, depth="audit")
        if HOST.name in (self.named_targets or TARGETS):
            sanitized = self.toolchain(HOST.name, HOST.name, "gcc", SANITIZED)
            yield Build(study, entry, sanitized, depth=self.profile.depth_for(entry.variant))

    def _usual_builds(self, study: Study) -> Iterator[Build]:
        for name, entry in study.variants.items():
            if not self.named_variants or name in (*self.named_variants, *PRINCIPALS):
                yield from self._candidates(study, entry)

    def claims_of(self, study: Study) -> list[str]:
        """Those that the run is about."""
        return self.named_claims.get(study.name, []) if self.named_claims else list(study.claims)

    def _toolchains_for(self, study: Study, compiler: str, level: str) -> list[Toolchain]:
        """Where the run measures what a claim wants under this compiler and level."""
        home, targets = study.experiment.platform, self._timed_targets(study)
        if home.target in targets and not self.named_targets:
            targets = [home.target]
        tools = (COMPILER_TOOLS[compiler].get(target) for target in targets)
        lacking = not all(tool.obtainable for tool in tools if tool)
        if lacking and compiler != home.compiler and not self._compilers:
            self.absent_compilers[study.name], compiler = compiler, home.compiler
        cores = dict.fromkeys(setting.core for setting in self._settings(study))
        axes = cores, self._compilers or [compiler], self._levels or [level]
        return self._toolchains(targets, itertools.starmap(_Setting, itertools.product(*axes)))

    def _claimed_builds(self, study: Study) -> Iterator[Build]:
        """A build for each variant and toolchain that the claims need, timed on no more."""
        toolchains_for = cache(partial(self._toolchains_for, study))
        ranked = sorted(self.named_variants & study.variants.keys())
        wanted = needs.figures(study, self.claims_of(study), ranked, toolchains_for)
        for (name, toolchain), sets in wanted.items():
            entry, at_home = study.variants[name], toolchain.core == study.experiment.platform.core
            profile = self.profile if at_home or toolchain.hosted else QUICK
            yield Build(
                study,
                entry,
                toolchain,
                depth=profile.depth_for(entry.variant),
                timed=True,
                every_set=profile.every_set,
                thin=self.timed_by.thin and not self.selection.whole,
                only=sets,
            )

    def _wanted_builds(self, study: Study) -> list[Build]:
        if self.named_claims:
            return list(self._claimed_builds(study))
        usual = list(self._usual_builds(study))
        if self.named_variants:
            return usual
        timed = {(build.entry.name, build.toolchain) for build in usual if build.timed}
        claimed = self._claimed_builds(study)
        return [*usual, *(b for b in claimed if (b.entry.name, b.toolchain) not in timed)]

    def _builds(self, study: Study) -> Iterator[Build]:
        for build in self._wanted_builds(study):
            toolchain = build.toolchain
            if build.key in self.selection.failed or toolchain.target not in build.entry.sources:
                continue
            if reason := self.obstacle(build.entry, toolchain):
                self.skipped[build.key, toolchain.target, toolchain.core] = reason
            else:
                yield build

    @cached_property
    def checked_in_full(self) -> dict[tuple[str, str, Toolchain], Build]:
        """The builds whose checks answer for all their kernels, by paper, variant and toolchain."""
        return {
            (build.study.name, build.entry.name, build.toolchain): build
            for build in self.builds
            if build.depth != "audit"
            and build.only is None
            and build.entry.variant.role != "exhibit"
        }

    def replay_builds(self, study: Study, output: str) -> dict[str, Build]:
        """For the rule that makes `output`: the builds that its claims list, by variant.

        They are those under the paper's own conditions. A narrowed run may lack some, or all.
        """
        home, wanted = study.experiment.platform, set()
        for name in study.replay_outputs.get(output, []):
            claim = study.claims[name]
            assert claim.replay
            compared = comparisons.as_published(study, claim)
            toolchain = self.toolchain(home.target, home.core, compared.compiler, compared.level)
            wanted |= {(variant, toolchain) for variant in claim.replay.variants}
        return {
            build.entry.name: build
            for build in self.builds
            if build.study is study and (build.entry.name, build.toolchain) in wanted
        }

    def _sample_path(self, build: Build, operations: list[str]) -> str:
        who = build.study.name if self.timed_by.takes_turns else build.key
        what = operations[0] if len(operations) == 1 else f"batch-{digest(operations)[:8]}"
        extent = (FULL if build.every_set else QUICK).name
        if self.selection.whole:
            extent += "-whole"
        folder = f"samples/{self.backend}/{build.toolchain.key}/{who}"
        return f"{folder}/{what}.{extent}{build.suffix}.json"

    @cached_property
    def samples(self) -> dict[str, Sample]:
        """By output. Where variants are named, only the operations that they are ranked on."""
        named = [build for build in self.builds if build.entry.name in self.named_variants]
        ranked = {operation for build in named for operation in build.timed_sets()}
        everything = not named or self.named_claims
        found: dict[str, Sample] = {}
        for build in self.builds:
            wanted = [name for name in build.timed_sets() if everything or name in ranked]
            batches = [[name] for name in wanted]
            if wanted and build.study.experiment.batched and not self.timed_by.takes_turns:
                batches = [wanted]
            for operations in batches:
                path = self._sample_path(build, operations)
                found.setdefault(path, Sample(operations, builds=[])).builds.append(build)
        return found

    @cached_property
    def calibrations(self) -> dict[str, Toolchain]:
        """By output. A core whose chip was measured is checked against it, for each target."""
        if not self.timed_by.modelled or self.named_claims:
            return {}
        measured = {core for core, _, _ in calibration.timings()}
        toolchains = (build.toolchain for build in self.builds if build.timed)
        pairs = sorted({(toolchain.target, toolchain.core) for toolchain in toolchains})
        return {
            f"calibration/{self.backend}/{target}.{core}.json": self.chain_toolchain(target, core)
            for target, core in pairs
            if core in measured
        }

    def chain_toolchain(self, target: str, core: str) -> Toolchain:
        """The chains are assembly, so one compiler and one level serve."""
        return self.toolchain(target, core, "gcc", "O3")
