"""armlattice debug: replays the input on which a variant failed, with printf or under gdb."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from armlattice.catalog.index import Catalog
from armlattice.catalog.study import Entry, Study
from armlattice.checks import failures, outputs
from armlattice.checks.failures import Call, Failure
from armlattice.commands.single import subject_in
from armlattice.driver import debugger
from armlattice.driver.session import Session
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError, InputError
from armlattice.files import shown
from armlattice.operation import Values
from armlattice.report import terminal
from armlattice.toolchain.elf import BUILD_FOLDER
from armlattice.toolchain.programs import Unit
from armlattice.toolchain.targets.base import HARNESS
from armlattice.workflow import runner
from armlattice.workflow.builds import FAILURES, Build, kernel_units
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

MOST_SHOWN = 8
_AXES = ("target", "core", "compiler", "level")
_SEEN_IN_ONE_CALL = ("results", "ranges", "buffers", "proof", "time-limit", "sanitizers", "")
"""The checks whose faults a replay shows again."""


@dataclass(frozen=True, kw_only=True)
class Request:
    paper: str
    variant: str
    gdb: bool
    gdb_commands: Sequence[str]
    optimise: bool


def _saved(study: Study, entry: Entry, selection: Selection, out: Path) -> Path:
    """Among the failures that fit the options, the one nearest to the paper's own toolchain."""
    home = study.experiment.platform

    def axes(path: Path) -> dict[str, str]:
        return dict(zip(_AXES, path.parents[1].name.split("."), strict=False))

    def fits(path: Path) -> bool:
        asked = ((getattr(selection, axis), value) for axis, value in axes(path).items())
        return all(not named or named[0].lstrip("-").lower() == v.lower() for named, v in asked)

    def nearness(path: Path) -> list[bool]:
        found = axes(path)
        return [found["target"] != "host", *(found[axis] == getattr(home, axis) for axis in _AXES)]

    saved = sorted(out.glob(f"{FAILURES}/*.*.*.*/{study.name}/{entry.name}.json"))
    if fitting := list(filter(fits, saved)):
        return max(fitting, key=nearness)
    if saved:
        known = ", ".join(path.parents[1].name for path in saved)
        raise InputError(f"{entry.name} has no failing input for these options, only for {known}")
    raise InputError(
        f"{shown(out)} holds no failing input of {study.name}/{entry.name}. "
        f"`armlattice run --variant {entry.name}` saves one when a call fails a check."
    )


def _tool(command: Sequence[str], out: Path) -> None:
    environment = os.environ | {"PWD": BUILD_FOLDER}
    if subprocess.run(command, cwd=out, env=environment, check=False).returncode:
        raise CheckError("the program for debugging did not build")


def _program(plan: Plan, build: Build, out: Path, *, optimise: bool) -> Path:
    """The build's program with printf, and with DEBUG defined in the variant's own sources."""
    toolchain, entry = build.toolchain, build.entry
    own = kernel_units(entry, toolchain, entry.replaced)
    printing = HARNESS / "print.c"
    shared = [unit for unit in build.program.units if unit not in own]
    generated = [str(unit.source) for unit in own if unit.generated]
    runner.make(plan, out, [*(unit.object for unit in shared), *generated])

    flags = ("-DDEBUG",) if optimise else ("-DDEBUG", "-O0", "-fno-lto")
    units = [replace(unit, flags=unit.flags + flags) for unit in own]
    if not toolchain.hosted and all(unit.source != printing for unit in own):
        units.append(Unit(toolchain, printing))
    folder = f"debug/{toolchain.key}/{build.key}"
    (out / folder).mkdir(parents=True, exist_ok=True)
    objects = [unit.object for unit in shared]
    for unit in units:
        objects.append(f"{folder}/{Path(unit.object).name}")
        _tool([*unit.command, "-c", "-o", objects[-1]], out)
    _tool([*toolchain.linker, *objects, *toolchain.libraries, "-o", f"{folder}/program"], out)
    return out / folder / "program"


def _send(calls: Sequence[Call], session: Session) -> Values:
    """The outputs of the last call."""
    return [outputs.send(session, call.operation, call.case, call.poison) for call in calls][-1]


def _fails(subject: Subject, calls: Sequence[Call]) -> bool:
    with subject.start() as session, suppress(CheckError):
        outputs.judge(calls[-1].operation, calls[-1].case, _send(calls, session))
        return False
    return True


def _calls(subject: Subject, failure: Failure) -> list[Call]:
    """The call before is made too, if the fault shows only after it."""
    call = failure.call
    needs_both = call.before and failure.check != "time-limit" and not _fails(subject, [call])
    if call.before and needs_both and _fails(subject, [call.before, call]):
        print("The fault shows only after another call, so that is replayed first.")
        return [call.before, call]
    return [call]


def _show_wrong_elements(call: Call, got: Values) -> None:
    operation, values = call.operation, call.case.values
    expected = outputs.expected(operation, values)
    for array in operation.outputs:
        ours, wanted, (low, high) = got[array.name], expected[array.name], array.result_span(values)
        wrong = outputs.mismatches(operation, values, ours, wanted) | (ours < low) | (ours > high)
        places = [tuple(map(int, index)) for index in np.argwhere(wrong)]
        rows = [
            [
                array.name + "".join(f"[{each}]" for each in index),
                str(ours[index]),
                outputs.due(operation, values, wanted[index]),
            ]
            for index in places[:MOST_SHOWN]
        ]
        if rows:
            title = f"{len(places)} of the {wrong.size} elements of {array.name} are wrong"
            terminal.show(title, ["element", ">is", ">should be"], rows)


def _replay(request: Request, subject: Subject, calls: list[Call], out: Path) -> Values | None:
    sys.stdout.flush()
    if request.gdb or request.gdb_commands:
        if not subject.emulator:
            raise InputError("--gdb is for the Arm targets; choose one with --target")
        start = [f"break {calls[-1].operation.symbol}", *["continue"] * len(calls)]
        commands = [*start, *request.gdb_commands]
        return debugger.under_gdb(subject, partial(_send, calls), commands, out)
    program = Path(subject.program)
    command = [*subject.emulator, str(program)]
    with Session(command, program, subject.interface, subject.time_limit, attended=True) as session:
        return _send(calls, session)


def debug(request: Request, selection: Selection, out: Path) -> None:
    catalog = Catalog(selection.folder, tolerant=True)
    study = catalog.study(request.paper)
    entry = study.variant(request.variant)
    path = _saved(study, entry, selection, out)
    failure = failures.load(path, study.definition_of(entry))
    if request.gdb or request.gdb_commands:
        _ = debugger.GDB.path  # It is better to learn now than after the build that it is missing.

    target, core, compiler, level = path.parents[1].name.split(".")
    narrowed = {"paper": (study.name,), "variant": (entry.name,), "target": (target,)}
    plan = Plan(
        Selection.model_validate(narrowed | {"folder": selection.folder, "book": False}), catalog
    )
    build = Build(study, entry, plan.toolchain(target, core, compiler, level), depth="quick")
    program = _program(plan, build, out, optimise=request.optimise)
    subject = replace(subject_in(out, build), program=str(program))

    call = failure.call
    print(f"Replaying {call.case.describe(call.operation)}, as built for {build.toolchain.key}.")
    with subject.blaming_definition():
        got = _replay(request, subject, _calls(subject, failure), out)
        if got is None:
            print("gdb ended before the call did, so there is no result to judge.")
            return
        _show_wrong_elements(call, got)
        outputs.judge(call.operation, call.case, got)
    if failure.check in _SEEN_IN_ONE_CALL:
        print(f"The result is right now. `armlattice run --variant {entry.name}` checks the rest.")
    else:
        print(f"The result is right, but one call cannot repeat the check `{failure.check}`:")
        print(failure.message)
