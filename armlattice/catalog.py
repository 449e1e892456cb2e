"""Loads the papers, experiments, variants and cores of the project and of a user's folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from armlattice.core import AnyCore, kind_of, overlaid
from armlattice.errors import InputError, choose
from armlattice.files import ROOT, shown
from armlattice.operation import Definition, Scheme, load_definition
from armlattice.schema import Experiment, KnownAnswers, Paper, Variant, valid_name
from armlattice.toolchain import EXTENSIONS, HOST_ARM
from armlattice.yamlfile import Document, Place

SUFFIXES = (".c", ".S")


def _yaml_files(folder: Path, stem: str = "") -> list[Path]:
    files = sorted(folder.glob("[!.]*"))
    return [f for f in files if f.suffix.lower() in (".yaml", ".yml") and stem in ("", f.stem)]


def _name_of(path: Path, name: str) -> str:
    try:
        return valid_name(name)
    except ValueError as error:
        raise InputError(f"{shown(path)}: {error}") from None


def _find(document: Document, place: Place, written: str, roots: Sequence[Path]) -> Path:
    """A path is relative to its file's folder, or else to the user's folder or the project."""
    for folder in (document.path.parent, *reversed(roots)):
        if (folder / written).is_file():
            return (folder / written).resolve()
    raise document.error(place, f"there is no file {written!r}")


def _source(document: Document, place: Place, written: str, roots: Sequence[Path]) -> Path:
    if Path(written).suffix not in SUFFIXES:
        raise document.error(place, f"{written!r} should end in {' or '.join(SUFFIXES)}")
    return _find(document, place, written, roots)


@dataclass(frozen=True)
class Entry:
    """A variant with its paths found and its base applied."""

    name: str
    variant: Variant
    file: Path
    base: "Entry | None"
    sources: dict[str, dict[str, list[Path]]]
    """By target, then by kernel: its own sources."""

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(sorted({*self.variant.needs, *(self.base.needs if self.base else ())}))

    @property
    def targets(self) -> tuple[str, ...] | None:
        """As written, here or for its base."""
        return self.variant.targets or (self.base.targets if self.base else None)

    @property
    def host_only(self) -> bool:
        return set(self.sources) == {"host"}

    def suppliers(self) -> dict[str, "Entry"]:
        """For each kernel, the variant whose sources provide it."""
        inherited = self.base.suppliers() if self.base else {}
        return inherited | dict.fromkeys(self.variant.kernels, self)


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

    @property
    def definition(self) -> Definition:
        return load_definition(self.definition_file)

    @property
    def kernels(self) -> list[str]:
        return list(self.variants["baseline"].variant.kernels)

    @property
    def parameter_sets(self) -> list[str]:
        operations = self.definition.operations.values()
        return list(dict.fromkeys(w.parameters for o in operations for w in o.workloads))

    def variant(self, name: str) -> Entry:
        """By name or by role: the complete variant of each role is named after it."""
        return self.variants[choose("variant", name, self.variants)]


def _load_variants(study: Study, roots: Sequence[Path]) -> None:
    written: dict[str, tuple[Variant, Document, Place]] = {
        name: (variant, study.document, ["variants", name])
        for name, variant in study.experiment.variants.items()
    }
    if "baseline" not in written:
        raise study.document.error(["variants"], "one variant must be named `baseline`")
    for root in roots:
        for path in _yaml_files(root / "experiments" / study.name / "variants"):
            name, document = _name_of(path, path.stem), Document(path)
            if name in written:
                other = shown(written[name][1].path)
                raise document.error([], f"the name {name!r} is taken by a variant in {other}")
            written[name] = document.parse(Variant), document, []
            study.files.append(path)
    loaded: dict[str, Entry] = {}

    def load(name: str, waiting: tuple[str, ...]) -> Entry:
        if name in loaded:
            return loaded[name]
        variant, document, place = written[name]
        document.choose([*place, "base"], "variant", variant.base, written)
        if name in waiting:
            raise document.error([*place, "base"], f"{name!r} is built on itself")
        base = None if name == "baseline" else load(variant.base, (*waiting, name))
        allowed = list(base.sources) if base else study.experiment.targets
        valid = written["baseline"][0].kernels if base else study.definition.operations
        for operation in variant.times:
            document.choose([*place, "times"], "operation", operation, study.definition.operations)
        for wanted in variant.sets:
            document.choose([*place, "sets"], "parameter set", wanted, study.parameter_sets)
        sources: dict[str, dict[str, list[Path]]] = {}
        for target in variant.targets or (base and base.targets) or allowed:
            document.choose([*place, "targets"], f"target of {variant.base!r}", target, allowed)
            if any(target not in EXTENSIONS[need] for need in variant.needs):
                raise document.error(
                    [*place, "needs"], f"{target} has no such extension; list `targets`"
                )
            for kernel, listed in variant.kernels.items():
                at = [*place, "kernels", kernel]
                document.choose(at, "replaceable operation", kernel, valid)
                paths = [s if isinstance(s, str) else s.get(target) for s in listed]
                found = [_source(document, at, path, roots) for path in paths if path]
                if not found:
                    raise document.error(at, f"no source for {target}; add one or list `targets`")
                sources.setdefault(target, {})[kernel] = found
        if HOST_ARM in sources and "host" in allowed and (base or "host" not in sources):
            sources["host"] = sources[HOST_ARM]  # an Arm machine runs the NEON code itself
        loaded[name] = Entry(name, variant, document.path, base, sources)
        return loaded[name]

    study.variants = {name: load(name, ()) for name in written}


def _load_paper(study: Study, folder: Path) -> None:
    study.known_answers = next(iter(_yaml_files(folder, "known-answers")), None)
    if study.known_answers:
        document = Document(study.known_answers)
        known = document.parse(KnownAnswers)
        for part, schemes in (("schemes", known.schemes), ("files", known.files)):
            for scheme in schemes:
                document.choose([part, scheme], "scheme", scheme, study.definition.schemes)
    for path in _yaml_files(folder, "paper"):
        document, operations = Document(path), study.definition.operations
        study.paper = document.parse(Paper)
        study.files.append(path)
        for name, claim in study.paper.claims.items():
            at = ["claims", name]
            document.choose([*at, "operation"], "operation", claim.operation, operations)
            sets = [workload.parameters for workload in operations[claim.operation].workloads]
            document.choose([*at, "parameters"], "parameter set", claim.parameters, sets)
            other = claim.baseline_parameters or claim.parameters
            document.choose([*at, "baseline_parameters"], "parameter set", other, sets)
            document.choose([*at, "baseline"], "variant", claim.baseline, study.variants)
            document.choose([*at, "variant"], "variant", claim.variant, study.variants)


class Catalog:
    """Everything that can be run. `folder` is a user's own, laid out like the project."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder")
        self.roots = list(dict.fromkeys([ROOT, (folder or ROOT).resolve()]))
        self.cores: dict[str, AnyCore] = {}
        self.studies: dict[str, Study] = {}
        self._load_cores()
        for path in self._each("experiments", "*", "experiment"):
            self._load_study(path)
        for root in self.roots:
            for stray in root.glob("experiments/*/variants"):
                if stray.parent.name not in self.studies and _yaml_files(stray):
                    known = ", ".join(self.studies)
                    raise InputError(f"{shown(stray)}: its folder should be one of {known}")

    def _each(self, top: str, pattern: str, stem: str = "") -> Iterator[Path]:
        for root in self.roots:
            for folder in sorted((root / top).glob(pattern)):
                yield from _yaml_files(folder, stem)

    def _load_cores(self) -> None:
        documents: dict[str, Document] = {}
        for path in self._each("experiments", "cores"):
            name = _name_of(path, path.stem)
            if name in (*documents, "host"):
                raise InputError(f"{shown(path)}: the core name {name!r} is taken")
            documents[name] = Document(path)

        def merged(name: str, waiting: tuple[str, ...]) -> Any:
            document = documents[name]
            parent = next((v for k, v in document.data.items() if k.lower() == "extends"), None)
            if parent is None:
                return document.data
            others = [other for other in documents if other not in (*waiting, name)]
            document.choose(["extends"], "core", str(parent).lower(), others)
            return overlaid(merged(parent.lower(), (*waiting, name)), document.data)

        for name, document in documents.items():
            fields = merged(name, ())
            self.cores[name] = document.parse(kind_of(fields), fields)
            self.cores[name].check_references(document)

    def _load_study(self, path: Path) -> None:
        name, document = _name_of(path, path.parent.name), Document(path)
        if name in self.studies:
            raise InputError(f"{shown(path)}: the experiment name {name!r} is taken")
        experiment, roots = document.parse(Experiment), self.roots
        platform = experiment.platform
        document.choose(["platform", "core"], "core", platform.core, self.cores)
        usable = [t for t in experiment.targets if t in self.cores[platform.core].targets]
        document.choose(["platform", "target"], "target", platform.target, usable)
        study = self.studies[name] = Study(
            name,
            document,
            experiment,
            _find(document, ["definition"], experiment.definition, roots),
            [_source(document, ["sources", k], s, roots) for k, s in enumerate(experiment.sources)],
            _find(document, ["rules"], experiment.rules, roots) if experiment.rules else None,
            files=[path],
        )
        _load_variants(study, roots)
        if library := experiment.library:
            operations = study.definition.operations
            document.choose(["library", "rank_by"], "operation", library.rank_by, operations)
            for k, header in enumerate(library.headers):
                _find(document, ["library", "headers", k], header, [ROOT / "impl" / "c"])
        _load_paper(study, path.parents[2] / "papers" / path.parent.name)

    def study(self, name: str) -> Study:
        return self.studies[choose("paper", name, self.studies)]

    def scheme(self, name: str) -> tuple[Study, Scheme]:
        owners = {s: study for study in self.studies.values() for s in study.definition.schemes}
        name = choose("scheme", name, owners)
        return owners[name], owners[name].definition.schemes[name]
