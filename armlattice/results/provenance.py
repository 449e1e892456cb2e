"""What is recorded beside each measurement, so that it can be traced and found stale."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from armlattice.backends.imports import with_imports
from armlattice.backends.modelled import ModelBackend
from armlattice.catalog import shares
from armlattice.files import file_digest
from armlattice.results import models
from armlattice.results.models import core_digest as core_digest
from armlattice.toolchain import programs
from armlattice.toolchain.compilers import Toolchain, added_flags
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.machine import LINUX
from armlattice.workflow import builds
from armlattice.workflow.builds import Build
from armlattice.workflow.plan import Plan


def _without_folders(flags: Iterable[str]) -> list[str]:
    return [flag for flag in flags if not flag.startswith("-I")]


def _compiling(unit: programs.Unit) -> list[object]:
    """The suffix counts, because it chooses the language."""
    contents = sorted(map(file_digest, unit.inputs))
    return [unit.source.suffix, file_digest(unit.source), contents, _without_folders(unit.flags)]


def _linking(toolchain: Toolchain) -> list[object]:
    """A linker script counts by its contents, and not by the path that the flags give."""
    target = toolchain.built_for
    scripts = {str(path): file_digest(path) for path in target.linker_scripts}
    flags = [flag for flag in target.link_flags() if flag not in scripts]
    return [flags, list(scripts.values()), target.libraries]


def sources_digest(build: Build) -> str:
    """Of all that goes into the program, except the compiler and the places of the files.

    Computing it needs no compiler.
    """
    units = [_compiling(unit) for unit in build.program.units]
    return programs.digest(units, build.toolchain.flags, _linking(build.toolchain))


def description_digest(build: Build) -> str:
    """Of the workloads and the oracles, and of what the variant declares about itself."""
    study, entry = build.study, build.entry
    python = sorted(map(file_digest, with_imports(study.definition_file)))
    declared = [entry.variant.role, shares.declared(study, entry), study.variable_time(entry)]
    return programs.digest(python, declared)


def program_digest(path: Path) -> str:
    """Of a linked program's code and data, without its debugging information."""
    if not LINUX:  # Mach-O keeps its debugging information outside the program
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return Elf(path).digest


def describe(build: Build) -> dict[str, str]:
    """The columns that say how a program is built. This asks the compiler for its version."""
    toolchain = build.toolchain
    options = build.entry.variant.options_on(toolchain.core)
    own_flags = toolchain.accepted(builds.own_flags(build.entry, toolchain.target, toolchain.core))
    flags = _without_folders(toolchain.flags + own_flags)
    return {
        "options": " ".join(f"{name}={value}" for name, value in options.items()),
        "flags": " ".join([toolchain.compiler, *flags, added_flags()]).strip(),
        "compiler_version": toolchain.version,
        "sources_sha256": sources_digest(build),
    }


def backend_version(plan: Plan, toolchain: Toolchain) -> str:
    """The version of the backend's tool, then the name of its timing model if it has one.

    Call it from within the results folder.
    """
    backend = plan.timed_by
    version = backend.version(toolchain)
    if isinstance(backend, ModelBackend):
        return models.with_name(version, backend, plan.core(toolchain.core))
    return version
