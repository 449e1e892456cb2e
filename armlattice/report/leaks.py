"""The tables of the manual's page on checks."""

import re
from pathlib import Path

from armlattice.files import ROOT
from armlattice.report import markup
from armlattice.report.dataset import Dataset
from armlattice.report.markup import code
from armlattice.results import evidence
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.targets.base import INCLUDES

# A use of the macro. Its reason may be split over several string literals.
_DECLASSIFY = re.compile(
    r'^ +DECLASSIFY\((?P<value>[^,]+),[^"]*(?P<reason>(?:"[^"]*"\s*)+)\)', re.MULTILINE
)
_STRING_LITERAL = re.compile(r'"([^"]*)"')


def _all_sources(data: Dataset) -> set[Path]:
    sources: set[Path] = set()
    for study in data.catalog.studies.values():
        sources.update(study.sources)
        for entry in study.variants.values():
            for by_kernel in entry.sources.values():
                for paths in by_kernel.values():
                    sources.update(paths)
    return {file for source in sources for file in with_headers(source, INCLUDES)}


def declassified(data: Dataset) -> str:
    """Every value that is declared public, read from the sources so that the list stays true."""
    rows = []
    for source in sorted(_all_sources(data)):
        program = source.read_text(encoding="utf-8", errors="replace")
        for use in _DECLASSIFY.finditer(program):
            line = program.count("\n", 0, use.start()) + 1
            name = source.relative_to(ROOT) if source.is_relative_to(ROOT) else source.name
            reason = "".join(_STRING_LITERAL.findall(use["reason"]))
            rows.append([f"{name}:{line}", use["value"].lstrip("&"), reason])
    return markup.table(["Place", "Value", "Why it may be public"], rows)


def variable_time(data: Dataset) -> str:
    """The operations and variants that are excused from the constant-time check."""
    rows = []
    for study in data.catalog.studies.values():
        for name, operation in study.definition.operations.items():
            if operation.variable_time:
                rows.append([code(study.name), code(name), operation.variable_time])
        for name, entry in study.variants.items():
            if reasons := entry.variant.variable_time:
                reason = reasons if isinstance(reasons, str) else evidence.notes_cell(reasons)
                rows.append([code(study.name), code(name), reason])
    return markup.table(["Paper", "Operation or variant", "Reason"], rows)
