"""Loads the papers, experiments, variants and cores of the project and of a user's folder."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from armlattice.catalog import comparisons
from armlattice.catalog.core import AnyCore, kind_of, overlaid
from armlattice.catalog.loading import load_study
from armlattice.catalog.paths import name_of, yaml_files
from armlattice.catalog.schema import Experiment
from armlattice.catalog.study import Study
from armlattice.catalog.yamlfile import Document, Place
from armlattice.errors import InputError, choose
from armlattice.files import ROOT, shown
from armlattice.operation import Scheme
from armlattice.toolchain.compilers import COMPILER_TOOLS, COMPILERS
from armlattice.toolchain.tools import Tool


@contextmanager
def _noting(faults: dict[str, InputError], name: str) -> Iterator[None]:
    """Keeps the first error under `name`, and goes on."""
    try:
        yield
    except InputError as error:
        faults.setdefault(name.lower(), error)


def _choose(kind: str, name: str, valid: Iterable[str], faults: dict[str, InputError]) -> str:
    if name.lower() in faults:
        raise faults[name.lower()]
    return choose(kind, name, valid)


class Catalog:
    """Everything that can be run. `folder` is a user's own, laid out like the project."""

    def __init__(self, folder: Path | None = None, *, tolerant: bool = False) -> None:
        """A tolerant catalog keeps the error of a faulty file until what it describes is needed."""
        if folder and not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder")
        self.roots = list(dict.fromkeys([ROOT, (folder or ROOT).resolve()]))
        self.cores: dict[str, AnyCore] = {}
        self.studies: dict[str, Study] = {}
        self.core_faults: dict[str, InputError] = {}
        self.study_faults: dict[str, InputError] = {}
        """The first error of each experiment. One whose error is in a variant's own file is among
        `studies` all the same, without that variant, so that the book can show it."""
        self._load_cores()
        self._unread = list(self._each("experiments", "*", "experiment"))
        self._being_read: list[str] = []
        while self._unread:
            self._read(self._unread[0])
        for root in self.roots:
            for stray in root.glob("experiments/*/variants"):
                if stray.parent.name.lower() not in self.studies and yaml_files(stray):
                    known = ", ".join(self.studies)
                    error = InputError(f"{shown(stray)}: its folder should be one of {known}")
                    self.study_faults.setdefault(stray.parent.name.lower(), error)
        if self.faults and not tolerant:
            raise self.faults[0]

    @property
    def faults(self) -> list[InputError]:
        return list(dict.fromkeys([*self.core_faults.values(), *self.study_faults.values()]))

    @property
    def older_compilers(self) -> list[Tool]:
        """The compilers of the papers' time, which their claims name."""
        tools = (
            COMPILER_TOOLS[compared.compiler][study.experiment.platform.target]
            for study in self.studies.values()
            for claim in study.claims.values()
            for compared in comparisons.all_of(study, claim)
            if compared.compiler not in COMPILERS
        )
        return list(dict.fromkeys(tools))

    @property
    def own_book(self) -> Path | None:
        """The user's folder of pages, unless it is a book that Sphinx has written there."""
        folder = self.roots[-1] / "book"
        is_usable = self.roots[-1] != ROOT and not (folder / "searchindex.js").exists()
        return folder if is_usable and folder.is_dir() else None

    @property
    def own_chapters(self) -> dict[str, Path]:
        """By experiment, the folder of the pages that the user has written on it."""
        folders = sorted(self.own_book.glob("*/")) if self.own_book else []
        return {each.name.lower(): each for each in folders if each.name.lower() in self.studies}

    def _each(self, top: str, pattern: str, stem: str = "") -> Iterator[Path]:
        for root in self.roots:
            for folder in sorted((root / top).glob(pattern)):
                yield from yaml_files(folder, stem)

    def _load_cores(self) -> None:
        documents: dict[str, Document] = {}
        for path in self._each("experiments", "cores"):
            with _noting(self.core_faults, path.stem):
                name = name_of(path, path.stem)
                if name in (*documents, "host"):
                    raise InputError(f"{shown(path)}: the core name {name!r} is taken")
                documents[name] = Document(path)

        for name, document in documents.items():
            with _noting(self.core_faults, name):
                fields = self._core_fields(name, documents, extended_by=())
                core = document.parse(kind_of(fields), fields)
                core.check_references(document)
                self.cores[name] = core

    def _core_fields(
        self, name: str, documents: dict[str, Document], extended_by: tuple[str, ...]
    ) -> Any:
        """The fields of a core's file, laid over those of the core that it extends."""
        document = documents[name]
        written = {key.lower(): value for key, value in document.data.items()}
        if written.get("extends") is None:
            return document.data
        parent, chain = str(written["extends"]).lower(), (*extended_by, name)
        if parent in self.core_faults:
            raise self.core_faults[parent]
        document.choose(["extends"], "core", parent, [n for n in documents if n not in chain])
        return overlaid(self._core_fields(parent, documents, chain), document.data)

    def _read(self, path: Path) -> None:
        self._unread.remove(path)
        self._being_read.append(path.parent.name.lower())
        with _noting(self.study_faults, path.parent.name):
            self._load_study(path)
        self._being_read.pop()

    def _other_study(self, document: Document, place: Place, name: str) -> Study:
        if name == self._being_read[-1]:
            raise document.error(place, f"a variant of {name} is named here without `{name}/`")
        if name in self._being_read:
            raise document.error(place, f"{name} takes a base from this experiment in turn")
        for path in [path for path in self._unread if path.parent.name.lower() == name]:
            self._read(path)
        if name not in self.studies and name in self.study_faults:
            raise self.study_faults[name]
        unread = (path.parent.name for path in self._unread)
        document.choose(place, "experiment", name, [*self.studies, *unread])
        return self.studies[name]

    def _load_study(self, path: Path) -> None:
        name, document = name_of(path, path.parent.name), Document(path)
        if name in self.studies:
            raise InputError(f"{shown(path)}: the experiment name {name!r} is taken")
        experiment = document.parse(Experiment)
        platform = experiment.platform
        if platform.core in self.core_faults:
            raise self.core_faults[platform.core]
        document.choose(["platform", "core"], "core", platform.core, self.cores)
        usable = [t for t in experiment.targets if t in self.cores[platform.core].targets]
        document.choose(["platform", "target"], "target", platform.target, usable)
        cores = [*self.cores, *self.core_faults]
        study = load_study(path, self.roots, document, experiment, cores, self._other_study)
        self.studies[name] = study
        if study.faults:
            raise next(iter(study.faults.values()))

    def study(self, name: str) -> Study:
        return self.studies[_choose("paper", name, self.studies, self.study_faults)]

    def core_name(self, name: str) -> str:
        return _choose("core", name, self.cores, self.core_faults)

    def _owners(self) -> dict[str, list[Study]]:
        """The experiments that give each scheme's name."""
        owners: dict[str, list[Study]] = {}
        for study in self.studies.values():
            for scheme in study.definition.schemes:
                owners.setdefault(scheme, []).append(study)
        return owners

    def clashes(self) -> list[str]:
        """A message for each pair of experiments that give one scheme's name for one target."""
        pairs: dict[tuple[str, str], str] = {}
        for scheme, studies in self._owners().items():
            for first, second in itertools.combinations(studies, 2):
                shared = {*first.experiment.targets} & {*second.experiment.targets}
                if shared and len(_contenders([first, second])) > 1:
                    pairs.setdefault((first.name, second.name), _clash(scheme, first, second))
        return list(pairs.values())

    def givers(self, name: str, paper: str | None = None) -> list[tuple[Study, Scheme]]:
        """The experiments that have a scheme of this name, or else just the paper's."""
        owners = self._owners()
        if paper:
            study = self.study(paper)
            owners = {scheme: [study] for scheme in study.definition.schemes}
        try:
            name = choose("scheme", name, owners)
        except InputError as error:
            raise self.explained(error) from None
        return [(study, study.definition.schemes[name]) for study in owners[name]]

    def scheme(
        self, name: str, target: str | None = None, paper: str | None = None, variant: str = ""
    ) -> tuple[Study, Scheme]:
        """Where two experiments have one scheme, the paper, the target or the variant chooses."""
        found = self.givers(name, paper)
        if target:
            found = [
                each for each in found if target.lower() in each[0].experiment.targets
            ] or found
        found = [each for each in found if variant.lower() in each[0].variants] or found
        study, *others = _contenders([each for each, _ in found])
        scheme = study.definition.schemes[found[0][1].name]
        if others:
            raise InputError(_clash(scheme.name, study, others[0]))
        return self.study(study.name), scheme

    def explained(self, error: InputError) -> InputError:
        """An unknown name may be one that a faulty file was to give."""
        return InputError("\n".join(map(str, [*self.study_faults.values(), error])))


def _contenders(givers: list[Study]) -> list[Study]:
    """A built-in standard yields a scheme's name to a paper's or a user's experiment.

    So a command that names neither a target nor a paper keeps its meaning when a standard is added.
    """
    home = ROOT / "experiments"
    others = [each for each in givers if each.paper or each.document.path.parents[1] != home]
    return others or givers


def _clash(scheme: str, first: Study, second: Study) -> str:
    shared = [target for target in first.experiment.targets if target in second.experiment.targets]
    where = f" for {', '.join(shared)}" if shared else ""
    remedy = "rename one, or tell `kat` which with --paper" if shared else "choose with --target"
    return (
        f"{shown(second.definition_file)}: the scheme {scheme!r} is also given{where} by "
        f"{first.name}, in {shown(first.definition_file)}; {remedy}"
    )
