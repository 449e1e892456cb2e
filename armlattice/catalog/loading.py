"""Reads the files of one experiment, and checks every name and path in them."""

from collections.abc import Sequence
from pathlib import Path

from armlattice.catalog.claim_names import check_claims
from armlattice.catalog.paths import Finder, name_of, yaml_files
from armlattice.catalog.schema import Experiment, KnownAnswers, Paper
from armlattice.catalog.study import Study
from armlattice.catalog.variants import OtherStudy, load_variants
from armlattice.catalog.yamlfile import Document
from armlattice.files import ROOT


def _added_rules(study: Study, roots: Sequence[Path]) -> list[Path]:
    """Those beside variants' files, and those with which a user adds to a built-in experiment."""
    folders = [root / "experiments" / study.name for root in roots]
    places = [folder for folder in folders if folder != study.document.path.parent]
    places += [folder / "variants" for folder in folders]
    found = (path.resolve() for place in places for path in sorted(place.glob("[!.]*.smk")))
    return [path for path in found if path != study.rules]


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
    other_study: OtherStudy,
) -> Study:
    """`path` is the experiment's file, which `document` and `experiment` were read from."""
    finder, listed = Finder(document, roots), enumerate(experiment.sources)
    study = Study(
        name=name_of(path, path.parent.name),
        document=document,
        experiment=experiment,
        definition_file=finder.file(["definition"], experiment.definition),
        sources=[found for k, each in listed for found in finder.sources(["sources", k], each)],
        rules=finder.file(["rules"], experiment.rules) if experiment.rules else None,
        files=[path],
    )
    study.added_rules = _added_rules(study, roots)
    for name in experiment.thorough or ():
        document.choose(["thorough"], "variant", name, experiment.variants)
    load_variants(study, roots, other_study, cores)
    if library := experiment.library:
        operations = study.definition.operations
        document.choose(["library", "rank_by"], "operation", library.rank_by, operations)
        for k, header in enumerate(library.headers):
            Finder(document, [ROOT / "impl" / "c"]).file(["library", "headers", k], header)
    _load_paper(study, path.parents[2] / "papers" / path.parent.name, cores)
    return study
