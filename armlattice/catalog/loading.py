"""Reads the files of one experiment, and checks every name and path in them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from armlattice.catalog.claim_names import check_claims
from armlattice.catalog.schema import Experiment, KnownAnswers, Paper, Variant, valid_name
from armlattice.catalog.study import Entry, Study
from armlattice.catalog.yamlfile import Document, Place
from armlattice.errors import InputError
from armlattice.files import ROOT, shown
from armlattice.toolchain.extensions import EXTENSIONS
from armlattice.toolchain.machine import HOST_ARM
from armlattice.toolchain.programs import ASSEMBLY_SUFFIXES
from armlattice.toolchain.targets import HOST, TARGETS

SUFFIXES = (".c", *ASSEMBLY_SUFFIXES)


def yaml_files(folder: Path, stem: str = "") -> list[Path]:
    """All of a folder's, or those with this stem. An editor's hidden copies are passed over."""
    files = [file for file in folder.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml")]
    return sorted(file for file in files if not stem or file.stem == stem)


def name_of(path: Path, name: str) -> str:
    try:
        return valid_name(name)
    except ValueError as error:
        raise InputError(f"{shown(path)}: {error}") from None


@cache
def _resolved(path: Path) -> Path:
    """A source is named once for each variant, kernel and target."""
    return path.resolve()


def _find(document: Document, place: Place, written: str, roots: Sequence[Path]) -> Path:
    """A path is relative to its file's folder, or else to the user's folder or the project."""
    for folder in (document.path.parent, *reversed(roots)):
        if (folder / written).is_file():
            return _resolved(folder / written)
    raise document.error(place, f"there is no file {written!r}")


def _source(document: Document, place: Place, written: str, roots: Sequence[Path]) -> Path:
    if Path(written).suffix not in SUFFIXES:
        raise document.error(place, f"{written!r} should end in {' or '.join(SUFFIXES)}")
    return _find(document, place, written, roots)


_Written = tuple[Variant, Document, Place]


def _variant_files(study: Study, roots: Sequence[Path], written: dict[str, _Written]) -> None:
    """Adds the variants that have files of their own."""
    for root in roots:
        for path in yaml_files(root / "experiments" / study.name / "variants"):
            try:
                name, document = name_of(path, path.stem), Document(path)
                if name in written:
                    other = shown(written[name][1].path)
                    raise document.error([], f"the name {name!r} is taken by a variant in {other}")
                written[name] = document.parse(Variant), document, []
                study.files.append(path)
            except InputError as error:
                study.faults[path.stem.lower()] = error


def _targets_of(variant: Variant, base: Entry | None, allowed: Sequence[str]) -> Sequence[str]:
    if variant.targets:
        return variant.targets
    inherited = base.targets if base and base.targets else allowed
    if variant.role == "exhibit":
        # The host lacks some checks, so an exhibit might pass there.
        return [target for target in inherited if not TARGETS[target].hosted] or inherited
    return inherited


def _entry(
    study: Study, name: str, written: _Written, base: Entry | None, roots: Sequence[Path]
) -> Entry:
    variant, document, place = written
    allowed = list(base.sources) if base else study.experiment.targets
    operations = study.definition.operations
    replaceable = study.experiment.variants["baseline"].kernels if base else operations
    for operation in variant.times:
        document.choose([*place, "times"], "operation", operation, operations)
    for operation in variant.variable_time if isinstance(variant.variable_time, dict) else ():
        document.choose([*place, "variable_time", operation], "operation", operation, operations)
    for wanted in variant.sets:
        document.choose([*place, "sets"], "parameter set", wanted, study.parameter_sets)
    if variant.caught_by and variant.role != "exhibit":
        raise document.error([*place, "caught_by"], "`caught_by` is for the role `exhibit`")
    sources: dict[str, dict[str, list[Path]]] = {}
    for target in _targets_of(variant, base, allowed):
        document.choose([*place, "targets"], f"target of {variant.base!r}", target, allowed)
        if any(target not in EXTENSIONS[need] for need in variant.needs):
            raise document.error(
                [*place, "needs"], f"{target} has no such extension; list `targets`"
            )
        for kernel, listed in variant.kernels.items():
            at = [*place, "kernels", kernel]
            document.choose(at, "replaceable operation", kernel, replaceable)
            paths = [each if isinstance(each, str) else each.get(target) for each in listed]
            found = [_source(document, at, path, roots) for path in paths if path]
            if not found:
                raise document.error(at, f"no source for {target}; add one or list `targets`")
            sources.setdefault(target, {})[kernel] = found
    runs_here = HOST_ARM in sources and HOST.name in allowed and variant.role != "exhibit"
    if HOST_ARM and runs_here and (base or HOST.name not in sources):
        sources[HOST.name] = sources[HOST_ARM]  # an Arm machine runs the NEON code itself
    return Entry(name, variant, document.path, base, sources)


def _load_variants(study: Study, roots: Sequence[Path]) -> None:
    written: dict[str, _Written] = {
        name: (variant, study.document, ["variants", name])
        for name, variant in study.experiment.variants.items()
    }
    if "baseline" not in written:
        raise study.document.error(["variants"], "one variant must be named `baseline`")
    _variant_files(study, roots, written)
    loaded: dict[str, Entry] = {}

    def load(name: str, waiting: tuple[str, ...]) -> Entry:
        if name not in loaded:
            variant, document, place = written[name]
            if variant.base in study.faults and variant.base not in written:
                raise study.faults[variant.base]
            document.choose([*place, "base"], "variant", variant.base, written)
            if name in waiting:
                raise document.error([*place, "base"], f"{name!r} is built on itself")
            base = None if name == "baseline" else load(variant.base, (*waiting, name))
            loaded[name] = _entry(study, name, written[name], base, roots)
        return loaded[name]

    for name in written:
        try:
            study.variants[name] = load(name, ())
        except InputError as error:
            if name in study.experiment.variants:
                raise
            study.faults[name] = error


def _load_paper(study: Study, folder: Path, cores: Sequence[str]) -> None:
    study.known_answers = next(iter(yaml_files(folder, "known-answers")), None)
    if study.known_answers:
        document = Document(study.known_answers)
        known = document.parse(KnownAnswers)
        for part, schemes in (("schemes", known.schemes), ("files", known.files)):
            for scheme in schemes:
                document.choose([part, scheme], "scheme", scheme, study.definition.schemes)
    for path in yaml_files(folder, "paper"):
        document = Document(path)
        study.paper = document.parse(Paper)
        study.files.append(path)
        for core in study.paper.same_chip:
            document.choose(["same_chip"], "core", core, cores)
        check_claims(study, document)


def load_study(
    path: Path,
    roots: Sequence[Path],
    document: Document,
    experiment: Experiment,
    cores: Sequence[str],
) -> Study:
    """`path` is the experiment's file, which `document` and `experiment` were read from."""
    sources = enumerate(experiment.sources)
    study = Study(
        name=name_of(path, path.parent.name),
        document=document,
        experiment=experiment,
        definition_file=_find(document, ["definition"], experiment.definition, roots),
        sources=[_source(document, ["sources", k], source, roots) for k, source in sources],
        rules=_find(document, ["rules"], experiment.rules, roots) if experiment.rules else None,
        files=[path],
    )
    for name in experiment.thorough or ():
        document.choose(["thorough"], "variant", name, experiment.variants)
    _load_variants(study, roots)
    if library := experiment.library:
        operations = study.definition.operations
        document.choose(["library", "rank_by"], "operation", library.rank_by, operations)
        for k, header in enumerate(library.headers):
            _find(document, ["library", "headers", k], header, [ROOT / "impl" / "c"])
    _load_paper(study, path.parents[2] / "papers" / path.parent.name, cores)
    return study
