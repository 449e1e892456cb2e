"""Reads the variants of one experiment, finds their sources and applies their bases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from armlattice.catalog import sweeps
from armlattice.catalog.paths import Finder, name_of, yaml_files
from armlattice.catalog.schema import Variant
from armlattice.catalog.study import Entry, Study
from armlattice.catalog.yamlfile import Document, Place
from armlattice.errors import InputError
from armlattice.files import shown
from armlattice.toolchain.extensions import EXTENSIONS
from armlattice.toolchain.machine import HOST_ARM
from armlattice.toolchain.targets import HOST, TARGETS

BASELINE = "baseline"

OtherStudy = Callable[[Document, Place, str], Study]
"""Gives the experiment that a place in a file names, and loads it first if need be."""


@dataclass(frozen=True)
class _Written:
    """A variant as its file has it."""

    variant: Variant
    document: Document
    place: Place
    sweep: str = ""

    def error(self, field: Place, cause: str) -> InputError:
        return self.document.error([*self.place, *field], cause)

    def choose(self, field: Place, kind: str, name: str, valid: object) -> None:
        self.document.choose([*self.place, *field], kind, name, valid)


def _targets_of(variant: Variant, base: Entry | None, allowed: Sequence[str]) -> Sequence[str]:
    if variant.targets:
        return variant.targets
    inherited = [target for target in base.targets or () if target in allowed] if base else []
    targets = inherited or allowed
    if variant.role == "exhibit":
        # The host lacks some checks, so an exhibit might pass there.
        return [target for target in targets if not TARGETS[target].hosted] or targets
    return targets


class _Loader:
    def __init__(
        self, study: Study, roots: Sequence[Path], other_study: OtherStudy, cores: Sequence[str]
    ) -> None:
        self._cores = cores
        self._study, self._roots, self._other_study = study, roots, other_study
        self._written: dict[str, _Written] = {}
        self._taken: dict[str, Path] = {}
        """The file that has each name, of a variant or of a sweep."""
        self._loaded: dict[str, Entry] = {}

    def _register(self, name: str, variant: Variant, document: Document, place: Place) -> None:
        found = {name: _Written(variant, document, place)}
        if variant.sweep:
            points = sweeps.points(name, variant, document, place).items()
            found = {point: _Written(each, document, place, name) for point, each in points}
        for taken in (name, *found):
            if other := self._taken.get(taken):
                cause = f"the name {taken!r} is taken by a variant in {shown(other)}"
                raise document.error(place, cause)
        self._taken |= dict.fromkeys([name, *found], document.path)
        self._written |= found

    def _read_files(self) -> None:
        study = self._study
        for root in self._roots:
            for path in yaml_files(root / "experiments" / study.name / "variants"):
                try:
                    name, document = name_of(path, path.stem), Document(path)
                    self._register(name, document.parse(Variant), document, [])
                    study.files.append(path)
                except InputError as error:
                    study.faults[path.stem.lower()] = error

    def _check_names(self, written: _Written) -> None:
        variant, operations = written.variant, self._study.definition.operations
        for operation in variant.times:
            written.choose(["times"], "operation", operation, operations)
        for operation in variant.variable_time if isinstance(variant.variable_time, dict) else ():
            written.choose(["variable_time", operation], "operation", operation, operations)
        for wanted in variant.sets:
            written.choose(["sets"], "parameter set", wanted, self._study.parameter_sets)
        for core in variant.tuned:
            written.choose(["tuned", core], "core", core, [*self._cores, HOST.name])
        if variant.caught_by and variant.role != "exhibit":
            raise written.error(["caught_by"], "`caught_by` is for the role `exhibit`")

    def _own_sources(self, written: _Written, kernel: str, target: str) -> list[Path]:
        variant = written.variant
        field = ["sources"] if variant.scheme else ["kernels", kernel]
        finder = Finder(written.document, self._roots, keeps_links=bool(variant.scheme))
        named = (
            each if isinstance(each, str) else each.get(target) for each in variant.kernels[kernel]
        )
        place = [*written.place, *field]
        found = [path for each in named if each for path in finder.sources(place, each)]
        if not found:
            raise written.error(field, f"no source for {target}; add one or list `targets`")
        return list(dict.fromkeys(found))

    def _sources(
        self, written: _Written, base: Entry | None, allowed: Sequence[str], whole: bool
    ) -> dict[str, dict[str, list[Path]]]:
        """By target and kernel. A `whole` variant has all its code for each target in its file."""
        variant, sources = written.variant, {}
        for target in _targets_of(variant, base, allowed):
            written.choose(["targets"], f"target of {variant.base!r}", target, allowed)
            if any(target not in EXTENSIONS[need] for need in variant.needs):
                raise written.error(["needs"], f"{target} has no such extension; list `targets`")
            sources[target] = {k: self._own_sources(written, k, target) for k in variant.kernels}
        runs_here = HOST_ARM in sources and HOST.name in allowed and variant.role != "exhibit"
        if HOST_ARM and runs_here and not (whole and HOST.name in sources):
            sources[HOST.name] = sources[HOST_ARM]  # an Arm machine runs the NEON code itself
        return sources

    def _peer(self, name: str, written: _Written) -> Entry:
        """Its sources supply each of the scheme's three operations."""
        study, variant = self._study, written.variant
        assert variant.scheme
        offered = {key: each.api for key, each in study.definition.schemes.items() if each.api}
        written.choose(["scheme"], "scheme with NIST's functions", variant.scheme, offered)
        steps = dict.fromkeys(offered[variant.scheme].draws, variant.sources)
        variant = variant.model_copy(update={"kernels": steps})
        written = replace(written, variant=variant)
        sources = self._sources(written, None, study.experiment.targets, whole=True)
        return Entry(name, variant, written.document.path, None, sources, sweep=written.sweep)

    def _lender(self, written: _Written) -> Entry:
        """The variant of another experiment that is this one's base."""
        experiment, _, name = written.variant.base.partition("/")
        other = self._other_study(written.document, [*written.place, "base"], experiment)
        if name in other.faults:
            raise other.faults[name]
        written.choose(["base"], f"variant of {experiment}", name, other.variants)
        return other.variants[name]

    def _own_base(self, name: str, written: _Written, waiting: tuple[str, ...]) -> Entry | None:
        """A variant that borrows gets from this experiment's baseline what the lender lacks."""
        wanted, faults = (
            BASELINE if written.variant.borrows else written.variant.base,
            self._study.faults,
        )
        if wanted in faults and wanted not in self._written:
            raise faults[wanted]
        written.choose(["base"], "variant", wanted, self._written)
        if name in waiting:
            raise written.error(["base"], f"{name!r} is built on itself")
        return None if name == BASELINE else self._entry(wanted, (*waiting, name))

    def _built_on_a_base(self, name: str, written: _Written, waiting: tuple[str, ...]) -> Entry:
        study, variant = self._study, written.variant
        base = self._own_base(name, written, waiting)
        lender = self._lender(written) if variant.borrows else None
        if any(each and each.variant.scheme for each in (base, lender)):
            raise written.error(
                ["base"], f"{variant.base} is a whole scheme, with no kernels to keep"
            )
        replaceable = list(base.suppliers() if base else study.definition.operations)
        for kernel in variant.kernels:
            written.choose(["kernels", kernel], "replaceable operation", kernel, replaceable)
        allowed, borrowed = list(base.sources if base else study.experiment.targets), {}
        if lender:
            allowed = [target for target in allowed if target in lender.sources]
            wanted = (kernel for kernel in replaceable if kernel not in variant.kernels)
            lent = lender.suppliers()
            borrowed = {kernel: lent[kernel] for kernel in wanted if kernel in lent}
            if not (allowed and borrowed):
                lacking = "further kernel" if allowed else "target"
                raise written.error(["base"], f"{variant.base} has no {lacking} of {study.name}")
        sources = self._sources(written, lender or base, allowed, whole=not base)
        return Entry(name, variant, written.document.path, base, sources, borrowed, written.sweep)

    def _entry(self, name: str, waiting: tuple[str, ...] = ()) -> Entry:
        if name not in self._loaded:
            written = self._written[name]
            self._check_names(written)
            if written.variant.scheme:
                self._loaded[name] = self._peer(name, written)
            else:
                self._loaded[name] = self._built_on_a_base(name, written, waiting)
        return self._loaded[name]

    def load(self) -> None:
        study = self._study
        for name, variant in study.experiment.variants.items():
            self._register(name, variant, study.document, ["variants", name])
        if BASELINE not in self._written or self._written[BASELINE].variant.scheme:
            cause = "one variant must be named `baseline`, and list the replaceable kernels"
            raise study.document.error(["variants"], cause)
        self._read_files()
        for name, written in self._written.items():
            try:
                study.variants[name] = self._entry(name)
            except InputError as error:
                if written.document is study.document:
                    raise
                study.faults[name] = error


def load_variants(
    study: Study, roots: Sequence[Path], other_study: OtherStudy, cores: Sequence[str]
) -> None:
    """Fills `study.variants`. The error of a variant with a file of its own goes in `faults`."""
    _Loader(study, roots, other_study, cores).load()
