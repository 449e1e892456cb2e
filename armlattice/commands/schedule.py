"""armlattice schedule: a new variant, in which a rule has SLOTHY reschedule the marked loops."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from armlattice.catalog.index import Catalog
from armlattice.catalog.paths import GENERATED
from armlattice.catalog.schema import FORMAT
from armlattice.catalog.study import Entry, Study
from armlattice.commands import starting
from armlattice.errors import InputError, choose
from armlattice.files import ROOT, shown, write_whole
from armlattice.scheduling import regions, solver
from armlattice.scheduling.solver import TARGET
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.programs import ASSEMBLY_SUFFIXES, Unit
from armlattice.workflow import runner
from armlattice.workflow.builds import own_flags
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

_RULE = """\
rule {rule}:
    \"""SLOTHY reschedules the marked loops of {source}, whenever that changes.\"""
    input:
        variant_files("{paper}", "{variant}"),
    output:
        "{output}",
    log:
        "logs/{output}.log",
    container:
        None
    threads: workflow.cores
    params:
        source={source!r},
    shell:
        "{{ARMLATTICE:q}} schedule {paper} {variant} --core {core} --folder {{FOLDER:q}}"
        " --source {{params.source:q}} --write {{output:q}} > {{log:q}} 2>&1"
"""


@dataclass(frozen=True, kw_only=True)
class Request:
    paper: str
    variant: str
    core: str
    name: str | None
    source: str | None


def _marked_sources(entry: Entry, wanted: str | None) -> tuple[Entry, list[Path]]:
    """The files with marked regions, and the variant that supplies them."""
    if TARGET not in entry.sources or entry.variant.scheme:
        raise InputError(f"{entry.name} has no kernel for {TARGET}, which is what SLOTHY gets here")
    suppliers = {
        path: supplier
        for kernel, supplier in entry.suppliers().items()
        for path in supplier.sources[TARGET][kernel]
        if path.suffix in ASSEMBLY_SUFFIXES and path.is_absolute()
    }
    marked = [path for path in suppliers if any(regions.marked(path))]
    if not marked:
        looked = f" in {', '.join(map(shown, suppliers))}" if suppliers else ", and no assembly"
        raise InputError(
            f"{entry.name} has no marked loop{looked}. Put the labels {regions.START}: and "
            f"{regions.END}: around a loop's body"
        )
    if wanted:
        name = choose("marked source", Path(wanted).name, (path.name for path in marked))
        marked = [path for path in marked if path.name == name]
    names = [path.name for path in marked]
    if len(set(names)) < len(names):
        raise InputError(f"two marked sources of {entry.name} have one name; rename one")
    if len({id(suppliers[path]) for path in marked}) > 1:
        raise InputError(f"several variants supply {', '.join(names)}; choose one with --source")
    return suppliers[marked[0]], marked


def _unit(study: Study, supplier: Entry, source: Path, core: str) -> Unit:
    home = study.experiment.platform
    toolchain = Toolchain(TARGET, core, home.compiler, home.level)
    return Unit(toolchain, source, own_flags(supplier, TARGET, toolchain.core))


def write_source(request: Request, destination: Path, folder: Path) -> None:
    """What the rule runs."""
    catalog = Catalog(folder, tolerant=True)
    study, core = catalog.study(request.paper), catalog.core_name(request.core)
    supplier, (source, *others) = _marked_sources(study.variant(request.variant), request.source)
    if others:
        raise InputError("--write makes one file; choose its source with --source")
    if destination.resolve() == source:
        raise InputError(f"{shown(source)} is the source itself; nothing was written")
    solver.require_slothy()
    slothy, bodies = solver.Solver(solver.stand_in(core, catalog.cores)), {}
    for region, lines in regions.instructions(_unit(study, supplier, source, core)).items():
        bodies[region] = list(slothy.rescheduled([line.text for line in lines]))
        print(f"Rescheduled the {len(lines)} instructions at {region.place}.")
    if slothy.unknown:
        print(
            f"SLOTHY cannot take some forms of {', '.join(sorted(slothy.unknown))}, so those stay."
        )
    heading = f"// Written from {source.name}, with {solver.model_note(core, catalog.cores)}.\n"
    write_whole(destination, heading + regions.rewritten(source, bodies))


def _description(
    entry: Entry, supplier: Entry, outputs: dict[Path, str], home: Path, summary: str
) -> dict[str, Any]:
    def written(path: Path) -> str:
        if path in outputs or not path.is_absolute():
            return outputs.get(path, str(path))
        if path.is_relative_to(ROOT / "impl"):
            return str(path.relative_to(ROOT))
        return os.path.relpath(path, home)

    variant, own = supplier.variant, supplier.sources[TARGET]
    kept = (kernel for kernel, each in entry.suppliers().items() if each is supplier)
    fields = {
        "format": FORMAT,
        "summary": summary,
        "base": entry.name,
        "targets": [TARGET],
        "kernels": {k: list(map(written, own[k])) for k in kept if outputs.keys() & set(own[k])},
        **starting.settings_of(supplier),
        "needs": list(variant.needs),
    }
    return {name: value for name, value in fields.items() if value}


def schedule(request: Request, folder: Path, out: Path) -> None:
    catalog = starting.catalog_of(folder)
    study, core = catalog.study(request.paper), catalog.core_name(request.core)
    entry, model = study.variant(request.variant), solver.model_note(core, catalog.cores)
    supplier, marked = _marked_sources(entry, request.source)
    name = starting.free_name(study, request.name or f"{entry.name}-{core}")
    found = [regions.instructions(_unit(study, supplier, path, core)) for path in marked]
    if not any(found):
        raise InputError(f"under the options of {supplier.name}, no marked region has any code")
    solver.require_slothy()

    home = starting.variants_folder(folder, study)
    stems = {path: f"-{index}" if marked[1:] else "" for index, path in enumerate(marked, 1)}
    outputs = {p: f"{GENERATED}/{study.name}/{name}{stems[p]}{p.suffix}" for p in marked}
    rules = [
        _RULE.format(
            rule=f"schedule-{study.name}-{name}{stems[path]}".replace("-", "_"),
            paper=study.name,
            variant=entry.name,
            core=core,
            source=path.name,
            output=output,
        )
        for path, output in outputs.items()
    ]
    summary = f"{entry.name}, rescheduled for {core} with {model}."
    fields = _description(entry, supplier, outputs, home, summary)
    described = yaml.safe_dump(fields, sort_keys=False, default_flow_style=None)
    starting.write_new_files(
        {home / f"{name}.yaml": described, home / f"{name}.smk": "\n\n".join(rules)}
    )

    print(f"Using {model}. This can take minutes.", flush=True)
    selection = Selection(
        folder=folder, paper=(study.name,), variant=(name,), core=(core,), book=False
    )
    runner.make(Plan(selection), out, list(outputs.values()))
    for output in outputs.values():
        print((out / "logs" / f"{output}.log").read_text(encoding="utf-8"), end="")
        print(f"Wrote {shown(out / output)}")
    options = ("--variant", entry.name, "--core", core, "--target", TARGET)
    print(f"Check and rank it with:\n  {starting.run_command(name, [TARGET], folder, *options)}")
