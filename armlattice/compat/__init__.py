"""Internal: keeps each public name of the first release working from its old place, and warns.

`OLD_PLACES` is the one table. A module that is gone is made up when it is imported, and a module
that has lost some names is given them back. Nothing else in the package knows of old names.
"""

import importlib
import runpy
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple

PREFIX = "armlattice."
Namespace = dict[str, Any]


def _new(place: str) -> Any:
    """A module of the package, or a name in one, as in `workflow.plan:Plan`."""
    module, _, name = place.partition(":")
    found = importlib.import_module(PREFIX + module)
    return getattr(found, name) if name else found


def _warn(old: str, advice: str, depth: int = 3) -> None:
    message = f"{old} is kept for programs written against the first release; {advice}"
    warnings.warn(message, DeprecationWarning, stacklevel=depth)


# Each function from here to the table makes something that the package no longer has.


def _backend_names(modelled: bool | None = None) -> tuple[str, ...]:
    backends = _new("backends.registry:BACKENDS").values()
    return tuple(backend.name for backend in backends if modelled in (None, backend.modelled))


def _of_each_target(field: str, convert: Callable[[Any], Any], names: str) -> dict[str, Any]:
    targets = _new("toolchain.targets:TARGETS")
    return {name: convert(getattr(targets[name], field)) for name in names.split()}


def _emulator(target: str, extended: bool) -> Any:
    return _new("toolchain.targets:TARGETS")[target].emulator(extended)


def _is_firmware(path: Any) -> bool:
    return not _new("toolchain.targets:target_of")(path).has_system


def _write_library(chosen: Sequence[Any], out: Any, folder: Any, version: str) -> None:
    members = list(map(_new("commands.export:as_member"), chosen))
    _new("toolchain.library:write_library")(members, out, folder, version)


def _measure(
    subject: Any, operation: str, sets: list[str], whole: bool, thin: list[str], model: Any
) -> Any:
    measure_batch = _new("jobs.measure:measure_batch")
    return measure_batch(subject, {operation: sets}, whole, {operation: thin}, model)


def _sample_class() -> type:
    current = _new("workflow.builds:Sample")

    def init(self: Any, operation: str, builds: list[Any], batched: Sequence[str] = ()) -> None:
        current.__init__(self, [operation, *batched], builds)

    return type("Sample", (current,), {"__init__": init})


class _Modelled(NamedTuple):
    inputs: list[str]
    version: str
    argument: dict[str, Any]


def _chapter_class(script: Namespace, current: str, **renamed: str) -> type:
    """A chapter's class, in which each keyword is once more the name of a method."""
    base = script[current]

    def init(self: Any, data: Any, study: Any, gallery: Any) -> None:
        _warn(f"Chapter in {script['__file__']}", f"use {current}")
        base.__init__(self, data, study, gallery)

    methods = {old: getattr(base, new) for old, new in renamed.items()}
    return type("Chapter", (base,), methods | {"__init__": init})


def _ring_lwe_tables(script: Namespace) -> Namespace:
    _warn(script["__file__"], "use impl/tables/ringlwe.py", depth=4)
    names = runpy.run_path(str(_new("files:ROOT") / "impl" / "tables" / "ringlwe.py"))
    return {name: value for name, value in names.items() if not name.startswith("_")}


def _rule_helpers(snakefile: Namespace) -> Namespace:
    """What the rules of an experiment could use of the built-in ones."""
    recipes = snakefile["RECIPES"]

    def lookup_in(table: Mapping[str, Any], output: str, field: str) -> Callable[[Any], Any]:
        _warn("lookup_in", "see experiments/rules/common.smk")
        return lambda wildcards: getattr(table[output.format(**wildcards)], field)

    def job_params(output: str) -> Namespace:
        fields = ("module", "arguments", "versions")
        return {name: lookup_in(recipes.jobs, output, name) for name in fields}

    return {
        "lookup_in": lookup_in,
        "job_inputs": lambda output: lookup_in(recipes.jobs, output, "inputs"),
        "job_params": job_params,
        "recipes": importlib.import_module(PREFIX + "recipes"),
        "TARGETS": _new("toolchain.targets:TARGETS"),
        "HARDWARE": _backend_names(modelled=False),
    }


class Place(NamedTuple):
    """What became of the names of one module or script."""

    homes: str = ""
    """The modules that have them now, separated by spaces. The first that has a name gives it."""
    made: Mapping[str, Callable[[], Any]] = {}
    """How to make each name that no module has in its old form."""
    members: Mapping[str, Callable[[Any], Any]] = {}
    """Attributes that a class of the module has lost, as CLASS.NAME."""
    script: Callable[[Namespace], Namespace] | None = None
    """For a file that is run and not imported: its old names, given its present ones."""


OLD_PLACES = {
    "backends.machines": Place("backends.hardware.machines"),
    "backends.qemu.hints": Place("driver.plugin.hints"),
    "backends.qemu.microcontroller": Place("driver.plugin.microcontroller"),
    "backends.qemu.model": Place("driver.plugin.model driver.plugin.building"),
    "backends.qemu.table": Place(
        "driver.plugin.table driver.plugin.operations", made={"PIPE_STEPS": lambda: 4}
    ),
    "backends.timer": Place("backends.registry"),
    "builds": Place(
        "toolchain.programs workflow.builds toolchain.targets.base toolchain.targets.firmware"
    ),
    "calibration": Place("backends.calibration"),
    "catalog": Place("catalog.index catalog.study catalog.paths"),
    "checks.audit": Place(
        made={
            "DIVIDERS": lambda: _of_each_target("dividers", list, "armv7 aarch64 cortex-m4"),
            "UNDEFINED": lambda: _of_each_target("division_trap", int, "armv7 aarch64"),
        }
    ),
    "claims": Place("results.claims"),
    "commands.profile": Place("report.profiles"),
    "container": Place("toolchain.container"),
    "core": Place("catalog.core"),
    "dependencies": Place("toolchain.headers backends.imports"),
    "elf": Place("toolchain.elf", made={"is_firmware": lambda: _is_firmware}),
    "jobs.measure": Place(made={"measure": lambda: _measure}),
    "jobs.subject": Place("driver.subject"),
    "library": Place("toolchain.library", made={"write": lambda: _write_library}),
    "plan": Place(
        "workflow.plan workflow.selection workflow.builds",
        made={
            "BACKENDS": _backend_names,
            "MODELS": lambda: _backend_names(modelled=True),
            "HARDWARE": lambda: _backend_names(modelled=False),
            "Sample": _sample_class,
        },
    ),
    "provenance": Place("results.provenance"),
    "recipes": Place(
        "workflow.jobs workflow.recipes backends.base backends.gem5.backend results.provenance",
        made={
            "Modelled": lambda: _Modelled,
            "ROUNDS": lambda: {
                False: _new("workflow.profiles:QUICK").rounds,
                True: _new("workflow.profiles:FULL").rounds,
            },
        },
    ),
    "records": Place("checks.records"),
    "request": Place("driver.request toolchain.targets.base toolchain.targets.firmware"),
    "responses": Place("checks.responses"),
    "results": Place("results.tables"),
    "scheduler": Place("workflow.scheduler"),
    "schema": Place("catalog.schema"),
    "session": Place("driver.session"),
    "statistics": Place("results.statistics"),
    "toolchain": Place(
        "toolchain.compilers toolchain.tools toolchain.targets toolchain.machine "
        "toolchain.extensions toolchain.targets.firmware backends.hardware.board",
        made={"FIRMWARE": lambda: "cortex-m4", "emulator": lambda: _emulator},
    ),
    "verdict": Place("results.verdict toolchain.targets.firmware"),
    "workflow": Place("workflow.runner workflow.arguments"),
    "workflow.builds": Place(
        members={
            "Sample.operation": lambda sample: sample.operations[0],
            "Sample.batched": lambda sample: tuple(sample.operations[1:]),
        }
    ),
    "workloads": Place("backends.workloads"),
    "yamlfile": Place("catalog.yamlfile"),
    "Snakefile": Place(script=_rule_helpers),
    "book/azarderakhsh2015/figures.py": Place(
        script=lambda names: {"Chapter": _chapter_class(names, "RingLwe", cost="at")}
    ),
    "book/park2018/figures.py": Place(
        script=lambda names: {
            "Chapter": _chapter_class(names, "Park", cost="at", published="on_the_pi")
        }
    ),
    "experiments/azarderakhsh2015/tables.py": Place(script=_ring_lwe_tables),
}


def _old_name(module: ModuleType, place: Place, name: str) -> Any:
    old = f"{module.__name__}.{name}"
    homes = (_new(home) for home in place.homes.split())
    if name == "__all__":  # for `from MODULE import *`
        names = [*place.made, *(key for each in (module, *homes) for key in vars(each))]
        return sorted({key for key in names if not key.startswith("_")})
    if name in place.made:
        _warn(old, "it is no longer used", depth=4)
        value = place.made[name]()
        setattr(module, name, value)  # a class must be the same one each time
        return value
    # Python asks a package for a name before it looks for a module of that name.
    folders = vars(module).get("__path__")
    is_submodule = folders and PathFinder.find_spec(name, folders)
    if not name.startswith("_") and not is_submodule:
        for home in homes:
            if name in vars(home):
                _warn(old, f"it is now in {home.__name__}, which is internal", depth=4)
                return getattr(home, name)
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _old_member(old: str, value: Callable[[Any], Any]) -> property:
    def get(instance: Any) -> Any:
        _warn(old, "it is no longer used")
        return value(instance)

    return property(get)


def _restore(module: ModuleType) -> None:
    place = OLD_PLACES[module.__name__.removeprefix(PREFIX)]
    vars(module)["__getattr__"] = lambda name: _old_name(module, place, name)
    for old, value in place.members.items():
        owner, _, name = old.partition(".")
        setattr(getattr(module, owner), name, _old_member(old, value))


class _KeptModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _restore(module)


class _Finder:
    """Finds the modules of the table. It is also the loader of those that are gone."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX) or name.removeprefix(PREFIX) not in OLD_PLACES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _KeptModule(name, spec.origin)
            return spec
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _restore(module)


def install() -> None:
    sys.meta_path.insert(0, _Finder())


def add_script_names(script: str, names: Namespace) -> None:
    """A script is not imported, so it must ask for its old names. `names` is its `globals()`."""
    make = OLD_PLACES[script].script
    assert make
    names.update(make(names))
