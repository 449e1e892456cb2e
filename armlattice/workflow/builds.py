"""One variant under one toolchain: its program, and what it is checked and timed on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from armlattice.catalog import comparisons
from armlattice.catalog.study import Entry, Study
from armlattice.driver.subject import Depth, Subject
from armlattice.operation import Definition, Workload
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.extensions import extension_flags
from armlattice.toolchain.programs import Program, Unit, harness
from armlattice.toolchain.targets.base import PEER_HEADERS

PRINCIPALS = ("baseline", "paper", "ours")
"""The complete variant of each role. These three are part of every run."""
FAILURES = "failures"
CLAIMED = "-claimed"
"""It ends the name of a check or a sample that covers only what some claims need."""


def own_flags(entry: Entry, target: str, core: str = "") -> tuple[str, ...]:
    """What a variant adds for its own sources. An -I folder is relative to the variant's file."""
    variant = entry.variant
    macros = (f"-D{name}={value}" for name, value in variant.options_on(core).items())
    written = (
        f"-I{entry.file.parent / flag.removeprefix('-I')}" if flag.startswith("-I") else flag
        for flag in variant.flags
    )
    supplied = [f"-I{PEER_HEADERS}"] if variant.scheme else []
    return (*extension_flags(target, variant.needs), *macros, *written, *supplied)


def _is_too_long(workload: Workload) -> bool:
    """For a slow backend: it says that it has no cheaper parts, or it is a mean of many calls."""
    return workload.averaged or (workload.thin is not None and not workload.thin)


def kernel_units(entry: Entry, toolchain: Toolchain, kernels: Iterable[str]) -> list[Unit]:
    """The sources of these kernels, each with the flags of the variant that supplies it."""
    suppliers, target, core = entry.suppliers(), toolchain.target, toolchain.core
    units = (
        Unit(toolchain, source, toolchain.accepted(own_flags(suppliers[kernel], target, core)))
        for kernel in kernels
        for source in suppliers[kernel].sources[target][kernel]
    )
    return list(dict.fromkeys(units))


def variant_program(study: Study, entry: Entry, toolchain: Toolchain) -> Program:
    shared = [] if entry.variant.scheme else study.sources
    units = [
        *harness(toolchain, study.definition_of(entry).symbols),
        *(Unit(toolchain, source) for source in shared),
        *kernel_units(entry, toolchain, entry.suppliers()),
    ]
    path = f"build/{toolchain.key}/{study.name}/{entry.name}/program"
    return Program(path, toolchain, tuple(units))


@dataclass(frozen=True)
class Build:
    study: Study
    entry: Entry
    toolchain: Toolchain
    depth: Depth
    timed: bool = False
    in_focus: bool = True
    """Whether it is for the paper's own target, or for the only one that is timed."""
    every_set: bool = False
    """Whether it is timed on every parameter set, even those that `quick` leaves out."""
    thin: bool = False
    """Whether every workload is timed by its cheaper parts, where it has any."""
    only: Mapping[str, list[str]] | None = None
    """For a build that only serves some claims: their parameter sets, by operation."""

    @property
    def key(self) -> str:
        return f"{self.study.name}/{self.entry.name}"

    @property
    def definition(self) -> Definition:
        return self.study.definition_of(self.entry)

    @property
    def kernels(self) -> list[str]:
        """All that it links, whichever variant supplies them."""
        return list(self.entry.suppliers())

    @cached_property
    def program(self) -> Program:
        return variant_program(self.study, self.entry, self.toolchain)

    @property
    def check(self) -> str:
        """The file that exists once it has passed its checks."""
        return f"checks/{self.toolchain.key}/{self.key}/{self.depth}{self.suffix}.json"

    @property
    def saved_input(self) -> str:
        """The file that holds the input on which its check has failed."""
        return f"{FAILURES}/{self.toolchain.key}/{self.key}.json"

    @property
    def suffix(self) -> str:
        return "" if self.only is None else CLAIMED

    @property
    def checks_callers(self) -> bool:
        central = self.in_focus or self.entry.name in PRINCIPALS
        return self.depth == "full" or (self.depth == "quick" and central)

    @property
    def checked_operations(self) -> list[str]:
        """Its own kernels and what calls them. The baseline also answers for the shared code."""
        operations = self.definition.operations
        if self.only and self.entry.variant.role != "exhibit":
            return [name for name in operations if name in self.only]
        if self.entry.name == "baseline":
            return list(operations)
        own = set(self.entry.replaced)
        return [
            name
            for name, operation in operations.items()
            if name in own or (self.checks_callers and own & set(operation.uses))
        ]

    @cached_property
    def _claimed_sets(self) -> dict[str, set[str]]:
        """By operation."""
        claimed: dict[str, set[str]] = {}
        for claim in self.study.claims.values():
            for compared in comparisons.all_of(self.study, claim):
                for side in compared.sides:
                    if side.variant == self.entry.name:
                        claimed.setdefault(compared.operation, set()).add(side.parameters)
        return claimed

    def _sets_of(self, operation: str) -> list[str]:
        """The `quick` profile spends its time on the claims and on the three principal variants."""
        variant = self.entry.variant
        sets = [
            workload.parameters
            for workload in self.definition.operations[operation].workloads
            if (workload.quick or self.every_set or self.only)
            and not (self.thin and _is_too_long(workload))
        ]
        if self.only is not None:
            return [name for name in sets if name in self.only.get(operation, ())]
        if self.depth == "full" or (self.in_focus and self.entry.name in PRINCIPALS):
            return sets
        if self.in_focus and operation in self._claimed_sets:
            wanted = {*self._claimed_sets[operation], *(variant.sets or sets)}
            return [name for name in sets if name in wanted]
        if operation not in (variant.times or self.entry.replaced):
            return []
        listed = [name for name in sets if not variant.sets or name in variant.sets]
        if self.every_set or (self.in_focus and not variant.brief):
            return listed
        return listed[:1]

    def timed_sets(self) -> dict[str, list[str]]:
        """The parameter sets to time, by operation."""
        if not self.timed or self.entry.variant.role == "exhibit":
            return {}
        chosen = {name: self._sets_of(name) for name in self.checked_operations}
        return {name: sets for name, sets in chosen.items() if sets}

    def thin_sets(self, operation: str, whole: bool) -> list[str]:
        """The parameter sets that are timed by their parts."""
        return [
            workload.parameters
            for workload in self.definition.operations[operation].workloads
            if workload.averaged
            or (not whole and (self.thin or (workload.minor and not self.every_set)))
        ]

    def subject(self) -> Subject:
        target = self.toolchain.built_for
        return Subject(
            program=self.program.path,
            definition=str(self.study.definition_file),
            emulator=[] if target.hosted else target.emulator(extended=bool(self.entry.needs)),
            time_limit=self.study.experiment.time_limit,
            depth=self.depth,
            peer_of=self.entry.variant.scheme or "",
            slice_step=self.entry.slice_step,
        )


@dataclass(frozen=True)
class Sample:
    """One measuring job. It has one build, or else one operation whose builds take turns."""

    operations: list[str]
    builds: list[Build]


def has_own_compiler(study: Study, toolchain: Toolchain) -> bool:
    """Whether it has the compiler and the level of the experiment's platform."""
    home = study.experiment.platform
    return (toolchain.compiler, toolchain.level) == (home.compiler, home.level)


def is_own_setting(study: Study, toolchain: Toolchain) -> bool:
    """Whether it also has that platform's core. Host code has no core to choose."""
    own_core = toolchain.hosted or toolchain.core == study.experiment.platform.core
    return own_core and has_own_compiler(study, toolchain)
