"""The inputs and the arguments of each kind of job, for one build, one sample or one plan."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from armlattice.backends import calibration
from armlattice.backends.base import Job, Task, Timed, job
from armlattice.backends.imports import with_imports
from armlattice.backends.modelled import CHAINS_OWNER, Chains
from armlattice.backends.registry import MODEL_BACKENDS
from armlattice.catalog import shares
from armlattice.catalog.schema import KnownAnswers
from armlattice.catalog.study import Study
from armlattice.catalog.yamlfile import Document
from armlattice.checks.audit import Recipe
from armlattice.checks.extent import Checks
from armlattice.driver.plugin.building import plugin, qemu_version
from armlattice.files import PACKAGE, ROOT, file_digest
from armlattice.toolchain.compilers import CLANG, Toolchain
from armlattice.toolchain.extensions import extension_flags
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.programs import (
    ASSEMBLY_HEADER,
    ASSEMBLY_SUFFIXES,
    Program,
    Unit,
    digest,
    harness,
)
from armlattice.toolchain.targets.base import HARNESS, INCLUDES
from armlattice.workflow.builds import Build, Sample, kernel_units
from armlattice.workflow.examination import Examination
from armlattice.workflow.plan import Plan
from armlattice.workflow.profiles import FULL, QUICK

TABLES = ("measurements.csv", "claims.csv", "verdicts.csv", "variants.csv", "calibration.csv")
BOOK = "book/index.html"
PROGRAM_MEMO = "build/recorded-programs.json"
"""The hashes of the programs that `armlattice record --check` has built. The book reads them."""
_ASM = re.compile(rb"\b(asm|__asm|__asm__)\b")


@cache
def _known_answers(path: Path) -> KnownAnswers:
    return Document(path).parse(KnownAnswers)


def _known_records(build: Build) -> dict[str, Any]:
    """The `quick` depth replays the first record of each quick scheme, and `full` all of them."""
    if not build.study.known_answers or build.depth == "audit":
        return {}
    schemes, full = build.definition.schemes, build.depth == "full"
    return {
        name: [record.model_dump() for record in (records if full else records[:1])]
        for name, records in _known_answers(build.study.known_answers).schemes.items()
        if name in schemes and (full or schemes[name].quick)
    }


def _known_files(build: Build) -> dict[str, str]:
    if build.study.known_answers and build.depth == "full":
        files = _known_answers(build.study.known_answers).files
        return {name: each for name, each in files.items() if name in build.definition.schemes}
    return {}


def _is_audited(build: Build) -> bool:
    """Host code is traced only where no Arm build stands in for it."""
    if build.toolchain.hosted:
        return LINUX and build.entry.host_only and not build.toolchain.sanitized
    return True


def _is_assembly(unit: Unit) -> bool:
    return unit.source.suffix in ASSEMBLY_SUFFIXES


def _has_inline_assembly(unit: Unit) -> bool:
    """With link-time optimisation, a function has no boundary at which a stub could stand."""
    optimised_later = any(flag.startswith("-flto") for flag in unit.flags)
    if _is_assembly(unit) or optimised_later or unit.generated:
        return False
    return bool(_ASM.search(unit.source.read_bytes()))


def _audit(examination: Examination, kernels: list[Unit]) -> tuple[Recipe, list[Path | str]]:
    """How to make the instrumented copy of the program, and the files that this reads."""
    build, reference = examination.build, examination.reference
    target, study = build.toolchain.built_for, build.study
    stubs = HARNESS / f"wrap_{target.name}.S"
    compiled = [unit for unit in build.program.units if not _is_assembly(unit)]
    described = [unit.object for unit in compiled if not unit.source.is_relative_to(HARNESS)]
    if reference and not build.entry.variant.scheme:
        # If no C calls a function, the baseline's own definition gives its prototype.
        theirs = kernel_units(reference.entry, reference.toolchain, study.kernels)
        described += [unit.object for unit in theirs if not _is_assembly(unit)]
    watched = list(filter(_is_assembly, kernels))
    if target.hosted:
        traced = [name for name in build.kernels if name not in study.variable_time(build.entry)]
        watched = kernel_units(build.entry, build.toolchain, traced)
    recipe = Recipe(
        target.name,
        link=build.program.link_command,
        stubs=[*target.flags, f"-I{ASSEMBLY_HEADER.parent}", str(stubs)],
        objects=[unit.object for unit in watched],
        plugin=plugin(target.name),
        emulator=target.emulator(extended=bool(build.entry.needs)),
        compiled=[unit.object for unit in compiled],
        inline=[unit.object for unit in kernels if _has_inline_assembly(unit)],
        described_in=described if target.narrow_arguments_have_junk else [],
    )
    included = () if target.hosted else with_headers(stubs, INCLUDES)
    return recipe, [recipe.plugin, *build.program.objects, *recipe.described_in, *included]


def _mach_o_commands(build: Build, kernels: list[Unit]) -> dict[str, list[str]]:
    is_peer = build.entry.variant.scheme  # Someone else's code makes no promise about macOS.
    if not build.toolchain.built_for.also_on_mach_o or build.depth == "audit" or is_peer:
        return {}
    # Without the preprocessor, a file that ends in .s cannot adapt itself to Mach-O.
    assembly = (unit for unit in kernels if unit.source.suffix == ".S")
    return {unit.object: [CLANG.path, *unit.options, str(unit.source)] for unit in assembly}


def check(build: Build, plan: Plan | None = None) -> Job:
    examination, entry, study = Examination(plan, build), build.entry, build.study
    effort, reference, target = examination.effort, examination.reference, build.toolchain.built_for
    kernels = kernel_units(entry, build.toolchain, build.kernels)
    recipe, inputs = _audit(examination, kernels) if _is_audited(build) else (None, [])
    watcher = "" if target.hosted or not effort else plugin(target.name, "watcher")
    inputs += [each.check for each in examination.vouchers.values()]
    inputs += filter(None, [watcher, reference.program.path if reference else ""])
    has_optional = any(each.only_with for each in build.definition.operations.values())
    checks = Checks(
        operations=examination.operations,
        own=examination.operations if entry.name == "baseline" else examination.kernels,
        exhibit=entry.variant.role == "exhibit",
        caught_by=entry.variant.caught_by or "",
        variable_time=bool(entry.wholly_variable_time),
        few_sizes=bool(entry.variant.sets) and build.depth == "quick",
        needs=list(entry.needs),
        known=_known_records(build),
        files=_known_files(build),
        recipe=asdict(recipe) if recipe else None,
        mach_o=_mach_o_commands(build, kernels),
        effort=effort.name if effort else "",
        kernels=build.kernels,
        timed=build.timed_sets(),
        untraced=list(study.variable_time(entry)),
        reference=asdict(reference.subject()) if reference else None,
        objects=[unit.object for unit in kernels] if has_optional else [],
        watcher=watcher,
        awaited=examination.is_awaited,
    )
    return job(
        "check",
        [
            *dict.fromkeys([*inputs, *checks.objects]),
            build.program.path,
            *with_imports(build.study.definition_file),
        ],
        qemu_version(build.toolchain.target) if recipe else "",
        subject=asdict(build.subject()),
        checks=asdict(checks),
        saved_input=build.saved_input,
    )


def _timed(build: Build, operations: list[str], whole: bool) -> Timed:
    sets = build.timed_sets()
    return Timed(
        experiment=build.study.name,
        variant=build.entry.name,
        subject=build.subject(),
        needs=build.entry.needs,
        sets={name: sets[name] for name in operations},
        thin={name: build.thin_sets(name, whole) for name in operations},
        inputs=[build.check, build.program.path, *with_imports(build.study.definition_file)],
        shares=shares.declared(build.study, build.entry),
    )


def task(plan: Plan, sample: Sample, *, whole: bool) -> Task:
    """A sample as its backend sees it."""
    first = sample.builds[0]
    return Task(
        programs=[_timed(build, sample.operations, whole) for build in sample.builds],
        toolchain=first.toolchain,
        core=None if first.toolchain.hosted else plan.core(first.toolchain.core),
        whole=whole,
        rounds=(FULL if first.every_set else QUICK).rounds,
        options=plan.selection.backend_options,
    )


def measure(plan: Plan, sample: Sample) -> Job:
    return plan.timed_by.measurement(task(plan, sample, whole=plan.selection.whole))


def chain_program(plan: Plan, toolchain: Toolchain) -> Program:
    """Each backend has its own, because backends differ in the extensions that they can run."""
    folder = f"build/{toolchain.key}/{CHAINS_OWNER}-{plan.backend}"
    flags = extension_flags(toolchain.target, plan.extensions(toolchain))
    source = Unit(toolchain, Path(folder, "chains.S"), flags)
    units = (*harness(toolchain, [calibration.OPERATION.symbol]), source)
    return Program(f"{folder}/program", toolchain, units)


def chain_source(plan: Plan, toolchain: Toolchain) -> Job:
    inputs = [calibration.CHAINS, calibration.TIMINGS]
    return job("chains", inputs, target=toolchain.target, extensions=plan.extensions(toolchain))


def chains(plan: Plan, toolchain: Toolchain) -> Chains:
    return Chains(
        program=chain_program(plan, toolchain).path,
        toolchain=toolchain,
        core=plan.core(toolchain.core),
        extensions=plan.extensions(toolchain),
    )


def chains_on_chip(plan: Plan, toolchain: Toolchain) -> Job:
    found, options = chains(plan, toolchain), plan.selection.backend_options
    return job(
        "chains_on_chip",
        found.inputs,
        program=found.program,
        extensions=found.extensions,
        machine={"host": options.host, "prefix": options.prefix.split()},
        turns=plan.profile.rounds,
    )


def replay_outputs(plan: Plan) -> list[str]:
    """The files in which experiments' own rules replay the run's claims."""
    return [
        output
        for study in plan.studies
        for output, claims in study.replay_outputs.items()
        if set(claims) & set(plan.claims_of(study))
    ]


def own_outputs(plan: Plan) -> list[str]:
    """What the run wants of the experiments' own rules."""
    if plan.named_claims and not plan.selection.book:
        return replay_outputs(plan)
    return [output for study in plan.studies for output in study.experiment.outputs]


def sweeps(plan: Plan) -> list[tuple[Study, str]]:
    """Those of which the run times any point."""
    timed = (build for build in plan.builds if build.timed and build.entry.sweep)
    found = {(build.study.name, build.entry.sweep): build.study for build in timed}
    return [(study, name) for (_, name), study in found.items()]


def sweep_files(experiment: str, name: str) -> list[str]:
    return [f"sweeps/{experiment}/{name}.{suffix}" for suffix in ("csv", "svg")]


def sweep(plan: Plan, study: Study, name: str) -> Job:
    table, plot = sweep_files(study.name, name)
    described = {"folder": str(plan.catalog.roots[-1]), "experiment": study.name, "name": name}
    return job(
        "sweep", [TABLES[0], study.sweeps[name][0].file], table=table, plot=plot, **described
    )


def _selection(plan: Plan) -> dict[str, Any]:
    """Without the options that change neither the tables nor the book."""
    return plan.selection.model_dump(mode="json", exclude={"book", "slurm"})


def tables(plan: Plan) -> Job:
    results = [*(build.check for build in plan.builds), *plan.samples, *plan.calibrations]
    results += replay_outputs(plan)
    described = [path for study in plan.catalog.studies.values() for path in study.files]
    described += [path for study in plan.studies for path in with_imports(study.definition_file)]
    # Each modelled figure carries its core's error, which comes from these.
    described += [
        path for root in plan.catalog.roots for path in sorted(root.glob("data/*/programs.csv"))
    ]
    cores = digest({name: core.model_dump() for name, core in plan.catalog.cores.items()})
    context = [cores, sorted(plan.skipped.items())]
    # Each modelled figure names its timing model by a hash of this code.
    model = MODEL_BACKENDS[plan.backend].sources if plan.timed_by.modelled else ()
    return job("tables", [*results, *described, *model], context, selection=_selection(plan))


def _files_in(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if "__pycache__" not in path.parts)


def book(plan: Plan, added_outputs: Sequence[str] = ()) -> Job:
    """`added_outputs` are those of the rules that users have added, for their chapters."""
    # The book's pages include sources, and its figures run the chapters' own code.
    pages = [*_files_in(ROOT / "book"), *_files_in(ROOT / "impl"), *_files_in(PACKAGE / "report")]
    pages += [path for home in plan.catalog.own_chapters.values() for path in _files_in(home)]
    recorded = (path for root in plan.catalog.roots for path in sorted(root.glob("data/*/*")))
    pages += [path for path in recorded if path.suffix in (".csv", ".json")]
    # The models' code and the memo decide which recorded figures are marked as stale. No rule makes
    # the memo and it may be absent, so it counts by its digest and not as an input.
    models = [path for backend in MODEL_BACKENDS.values() for path in backend.sources]
    inputs: list[Path | str] = [*TABLES, *own_outputs(plan), *added_outputs, *pages, *models]
    return job("book", inputs, file_digest(PROGRAM_MEMO), selection=_selection(plan))
