"""armlattice list."""

import sys

from armlattice.backends.registry import BACKENDS
from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.report import terminal


def list_all(catalog: Catalog) -> None:
    studies = catalog.studies.values()
    terminal.show(
        "Papers",
        ["paper", "title", "platform", "replaceable operations", ">claims"],
        (
            [
                study.name,
                study.experiment.title,
                f"{study.experiment.platform.core}, {study.experiment.platform.target}",
                ", ".join(study.kernels),
                str(len(study.paper.claims) if study.paper else 0),
            ]
            for study in studies
        ),
    )
    terminal.show(
        "Schemes",
        ["scheme", "paper", "bytes"],
        (
            [name, study.name, ", ".join(f"{k} {v}" for k, v in scheme.lengths.items())]
            for study in studies
            for name, scheme in study.definition.schemes.items()
        ),
    )
    terminal.show(
        "Variants",
        ["variant", "paper", "role", "replaces", "targets", "summary"],
        (
            [
                name,
                study.name,
                e.variant.role,
                e.variant.scheme or ", ".join(e.replaced),
                ", ".join(e.sources),
                e.variant.summary,
            ]
            for study in studies
            for name, e in study.variants.items()
        ),
    )
    terminal.show(
        "Cores",
        ["core", "title", "targets", "extensions"],
        (
            [name, core.title, ", ".join(core.targets), ", ".join(core.extensions) or "none"]
            for name, core in catalog.cores.items()
        ),
        f"Backends: {', '.join(BACKENDS)}",
    )
    for clash in catalog.clashes():
        print(f"warning: {clash}", file=sys.stderr)
    if catalog.faults:
        raise InputError("\n".join(map(str, catalog.faults)))
