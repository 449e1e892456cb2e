"""An experiment and its variants, once their files have been read."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from armlattice.catalog.schema import Claim, Experiment, Paper, Variant
from armlattice.catalog.yamlfile import Document
from armlattice.errors import InputError, choose
from armlattice.operation import Definition, definition_for
from armlattice.toolchain.targets import HOST


@dataclass(frozen=True)
class Entry:
    """A variant with its paths found and its base applied."""

    name: str
    variant: Variant
    file: Path
    base: "Entry | None"
    sources: dict[str, dict[str, list[Path]]]
    """By target, then by kernel: its own sources."""
    borrowed: dict[str, "Entry"] = field(default_factory=dict)
    """By kernel, the variants of another experiment that supply it."""
    sweep: str = ""
    """The name of the sweep that it is a point of."""

    @property
    def replaced(self) -> list[str]:
        """The kernels in which it differs from its base in this experiment."""
        return [*self.borrowed, *self.variant.kernels]

    @property
    def needs(self) -> tuple[str, ...]:
        others = filter(None, [self.base, *self.borrowed.values()])
        return tuple(sorted({*self.variant.needs, *(need for e in others for need in e.needs)}))

    @property
    def targets(self) -> tuple[str, ...] | None:
        """As written, here or for its base."""
        return self.variant.targets or (self.base.targets if self.base else None)

    @property
    def host_only(self) -> bool:
        return set(self.sources) == {HOST.name}

    @property
    def wholly_variable_time(self) -> str:
        """The reason, if the supplier of any of its kernels gives one for the whole variant."""
        reasons = (each.variant.variable_time for each in self.suppliers().values())
        return next((reason for reason in reasons if reason and isinstance(reason, str)), "")

    @property
    def slice_step(self) -> int:
        """One that suits the suppliers of all its kernels."""
        return math.lcm(*(each.variant.slice_step for each in self.suppliers().values()))

    def suppliers(self) -> dict[str, "Entry"]:
        """For each kernel, the variant whose sources provide it."""
        inherited = self.base.suppliers() if self.base else {}
        return inherited | self.borrowed | dict.fromkeys(self.variant.kernels, self)


@dataclass
class Study:
    """An experiment, with its paper if it has one."""

    name: str
    document: Document
    experiment: Experiment
    definition_file: Path
    sources: list[Path]
    rules: Path | None
    variants: dict[str, Entry] = field(default_factory=dict)
    paper: Paper | None = None
    known_answers: Path | None = None
    files: list[Path] = field(default_factory=list)
    faults: dict[str, InputError] = field(default_factory=dict)
    """What is wrong with each variant's file that could not be loaded, by the variant's name."""
    added_rules: list[Path] = field(default_factory=list)
    """Snakemake files that count because of where they lie."""

    @property
    def definition(self) -> Definition:
        return definition_for(self.definition_file, "")

    def definition_of(self, entry: Entry) -> Definition:
        """A peer has only the operations of its one scheme."""
        return definition_for(self.definition_file, entry.variant.scheme or "")

    @property
    def sweeps(self) -> dict[str, list[Entry]]:
        """The points of each."""
        found: dict[str, list[Entry]] = {}
        for entry in self.variants.values():
            if entry.sweep:
                found.setdefault(entry.sweep, []).append(entry)
        return found

    @property
    def claims(self) -> dict[str, Claim]:
        return self.paper.claims if self.paper else {}

    @property
    def chips(self) -> tuple[str, ...]:
        """The cores on which the paper's absolute costs can be judged."""
        return (self.experiment.platform.core, *(self.paper.same_chip if self.paper else ()))

    @property
    def replay_outputs(self) -> dict[str, list[str]]:
        """The outputs of its own rules that hold replayed figures, each with its claims."""
        outputs: dict[str, list[str]] = {}
        for name, claim in self.claims.items():
            if claim.replay and claim.replay.output:
                outputs.setdefault(claim.replay.output, []).append(name)
        return outputs

    @property
    def kernels(self) -> list[str]:
        return self.variants["baseline"].replaced

    @property
    def parameter_sets(self) -> list[str]:
        operations = self.definition.operations.values()
        return list(dict.fromkeys(w.parameters for o in operations for w in o.workloads))

    def variable_time(self, entry: Entry) -> dict[str, str]:
        """The reason for each operation that a variant declares so, and for each that calls one."""
        definition, suppliers = self.definition_of(entry), entry.suppliers()
        if entry.wholly_variable_time:
            return dict.fromkeys(definition.operations, entry.wholly_variable_time)
        declared = {}
        for supplier in suppliers.values():
            reasons = supplier.variant.variable_time
            for name, reason in reasons.items() if isinstance(reasons, dict) else ():
                # The declaration lapses once all the code behind it has been replaced.
                behind = (suppliers.get(used) for used in definition.used_by([name]))
                if reason and (supplier is entry or any(each is supplier for each in behind)):
                    declared[name] = reason
        found = {}
        for name in definition.operations if declared else ():
            if used := [each for each in declared if each in definition.used_by([name])]:
                found[name] = declared.get(name) or f"It calls {used[0]}. {declared[used[0]]}"
        return found

    def variant(self, name: str) -> Entry:
        """By name or by role: the complete variant of each role is named after it."""
        if points := self.sweeps.get(name.lower()):
            names = ", ".join(point.name for point in points)
            raise InputError(f"{name} is a sweep; name one of its variants: {names}")
        return self.variants[choose("variant", name, self.variants)]
