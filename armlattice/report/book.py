"""Builds the Jupyter Book from a run's tables.

The pages in book/ hold no measured number. They name substitutions, such as {{ park2018.gain }},
which the chapter's figures.py computes. A name that nothing computes fails the build.
"""

import importlib.util
import re
import runpy
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from armlattice.catalog.study import Study
from armlattice.errors import InputError
from armlattice.files import ROOT, shown
from armlattice.report import (
    chapters,
    leaks,
    notebooks,
    pages,
    parallel,
    proofs,
    results_table,
    trust,
)
from armlattice.report.dataset import Dataset
from armlattice.report.plots import Gallery
from armlattice.report.rendering import render
from armlattice.workflow import ownership

__all__ = ["render", "stage"]

_FONT = "STIXTwoMath-Regular.ttf"
_NOTEBOOK = re.compile(rf"(?m)^\{{download\}}`.*/{notebooks.FOLDER}/([\w-]+)\.ipynb>`")


def _of_the_manual(data: Dataset, gallery: Gallery) -> dict[str, Any]:
    """The substitutions of the pages on trust, checks and proofs."""
    return {
        "calibration_summary": trust.calibration_summary(data),
        "calibration_details": trust.calibration_details(data),
        "programs": trust.programs(data),
        "programs_plots": trust.programs_plots(data, gallery),
        "core_errors": trust.core_errors(data),
        "programs_summary": trust.programs_summary(data),
        "agreement": trust.agreement(data, gallery),
        "declassified": leaks.declassified(data),
        "variable_time": leaks.variable_time(data),
        "proofs": proofs.of_ours(data),
        "mutants": proofs.mutants(),
    }


def _across_papers(data: Dataset, gallery: Gallery) -> dict[str, Any]:
    results_table.write(data, gallery.sources)
    return dict(runpy.run_path(str(gallery.sources / "figures.py"))["build"](data, gallery))


def _of_experiment(data: Dataset, study: Study, gallery: Gallery) -> dict[str, Any]:
    """Writes its page of variants, and gives the substitutions of its chapter."""
    name, sources = study.name, gallery.sources
    page = pages.all_variants(data, study, gallery)
    (sources / "variants" / f"{name}.md").write_text(page, encoding="utf-8")
    computed = {}
    if (script := sources / name / "figures.py").exists():
        computed = runpy.run_path(str(script))["build"](data, study, gallery)
    added = chapters.substitutions(data, name, gallery)
    if taken := sorted(added.keys() & computed.keys()):
        own = shown(data.catalog.own_chapters[name] / "figures.py")
        raise InputError(f"{own}: the built-in chapter has the name {taken[0]!r}; rename it")
    return {name.replace("-", "_"): computed | added} if computed or added else {}


def _substitutions(data: Dataset, sources: Path) -> dict[str, Any]:
    gallery = Gallery(sources)
    (sources / "variants").mkdir()
    contents = (sources / "_toc.yml").read_text(encoding="utf-8")
    built_in = re.findall(r"file: (\S+)/index", contents)
    chapters.stage(data.catalog, sources)
    studies = [
        data.catalog.studies.get(name) or data.catalog.study(name)  # The second raises its fault.
        for name in dict.fromkeys([*built_in, *data.catalog.studies])
    ]
    data.load()
    tasks = [partial(_of_the_manual, data, gallery), partial(_across_papers, data, gallery)]
    tasks += [partial(_of_experiment, data, study, gallery) for study in studies]
    parts = parallel.results([partial(_plainly, task) for task in tasks])
    return {name: value for part in parts for name, value in part.items()}


def _plainly(task: Callable[[], Any]) -> Any:
    return _plain(task())


def _plain(value: Any) -> Any:
    """YAML takes no subclass of str, such as a formatted figure."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return str(value) if isinstance(value, str) else value


def stage(data: Dataset, pages_folder: Path, sources: Path) -> None:
    """Copies the pages, and puts beside them all that they refer to."""
    with ownership.rewriting(sources):
        _stage(data, pages_folder, sources)


def _stage(data: Dataset, pages_folder: Path, sources: Path) -> None:
    for origin, name in ((pages_folder, ""), (ROOT / "impl", "impl")):
        for path in (p for p in origin.rglob("*") if p.is_file() and "__pycache__" not in p.parts):
            copy = sources / name / path.relative_to(origin)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)  # not the modes: an installed package is read-only
    fonts = importlib.util.find_spec("ziamath")
    shutil.copyfile(
        Path(str(fonts and fonts.origin)).parent / "fonts" / _FONT, sources / "_static" / _FONT
    )
    config = yaml.safe_load((sources / "_config.yml").read_text(encoding="utf-8"))
    values = config["parse"]["myst_substitutions"] = _substitutions(data, sources)
    (sources / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    for page in (sources / path.relative_to(pages_folder) for path in pages_folder.rglob("*.md")):
        if offered := _NOTEBOOK.search(page.read_text(encoding="utf-8")):
            notebooks.write(page, offered[1], sources, values)
