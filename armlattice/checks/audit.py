"""The instrumented copy of a program, and the constant-time check, which runs on it."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from armlattice.checks import cases, entrances
from armlattice.checks.cases import Case
from armlattice.checks.failures import Call, blaming
from armlattice.driver.plugin.model import Model, Watched
from armlattice.driver.request import NOTHING, Request
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError
from armlattice.isa.listing import Line, disassemble
from armlattice.operation import Operation, Size
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.targets import TARGETS

_UNDEFINED = 0xE7F000F0  # udf in 32-bit Arm, and no instruction in AArch64
_UNDEFINED_IN_THUMB = 0xA000F7F0  # udf.w


@dataclass(frozen=True)
class Recipe:
    """How to build and run the instrumented copy."""

    target: str
    link: list[str]
    """The program's link command, without its output."""
    stubs: list[str]
    """The flags and source of the wrapping stubs."""
    objects: list[str]
    """The objects of the variant's assembly files or, on the host, of all its sources."""
    plugin: str
    emulator: list[str]
    compiled: list[str] = field(default_factory=list)
    """The objects of the program's C files."""
    inline: list[str] = field(default_factory=list)
    """Those of the variant's own that hold inline assembly."""
    described_in: list[str] = field(default_factory=list)
    """Objects that may give the prototypes of its functions, where the target needs them."""

    def entered(self) -> list[str]:
        """The functions through which C enters assembly, or C that holds some."""
        written, compiled = _read([*self.objects, *self.inline]), _read(self.compiled)
        return entrances.entered(written, compiled) if written else []


@cache
def _elf(path: str) -> Elf:
    return Elf(Path(path))


def _read(paths: Sequence[str]) -> list[Elf]:
    return list(map(_elf, paths))


def link(recipe: Recipe, output: Path, stand_in: Path | None = None) -> list[str]:
    """Builds the instrumented program. Returns the functions that its assembly calls.

    A copy of `stand_in` serves instead, if the only stubs would be those where C enters assembly.
    """
    dividers = list(TARGETS[recipe.target].dividers)
    objects, entered = _read(recipe.objects), recipe.entered()
    called = {name for elf in objects for name in elf.outside_calls()}
    defined = {name for elf in objects for name in elf.addresses}
    callees = sorted(called - defined - set(dividers))
    entered = [name for name in entered if name not in callees]
    if stand_in and not (callees or dividers):
        shutil.copy(stand_in, output)
        return []
    wraps = [f"-Wl,--wrap={name}" for name in callees + entered + dividers]
    poisoning = entrances.stubs(entered, _read(recipe.described_in) if entered else [])
    stubs = [f"-DCALLEES={','.join(callees)}", f"-DENTERED={poisoning}", *recipe.stubs]
    compiler, *arguments = recipe.link
    command = [compiler, *stubs, *arguments, *wraps, "-o", str(output)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CheckError(f"cannot link the audit build:\n{done.stderr}")
    return callees


def _is_division(line: Line) -> bool:
    return line.instruction.kind == "divide"


def _is_unseen(line: Line) -> bool:
    return line.instruction.kind == "float-divide" or (_is_division(line) and line.thumb)


def _cannot_see(line: Line, where: str) -> CheckError:
    return CheckError(
        f"cannot see the operands of {line.text!r} {where}; "
        "avoid it, or declare it under `variable_time`",
        check="constant-time",
    )


def tracer(program: Elf, plugin: Path, emulator: list[str], some_untraced: bool = False) -> Model:
    """A model that traces the program, in which each integer division has become a trap.

    A division's time depends on its operands, so the harness's handler shows them to the trace.
    It has no handler for floating-point or Thumb divisions, and these are refused. If the variant
    has declared some operations variable-time, they are refused only when a traced call runs one.
    """
    model = Model(program, core=None, plugin=plugin, emulator=emulator)
    for line in model.lines:
        if _is_unseen(line) and not some_untraced:
            raise _cannot_see(line, f"at {program.source_line(line.address)}")
        if _is_unseen(line):
            program.patch(line.address, _UNDEFINED_IN_THUMB if line.thumb else _UNDEFINED)
            continue
        if _is_division(line):
            trap = program.word(line.address) | program.built_for.division_trap
            program.patch(line.address, trap)
    return model


def host_tracer(program: Elf, own: list[str], plugin: Path, emulator: list[str]) -> Model:
    """Host code is not instrumented, so a variant's own objects may not divide at all."""
    for path in own:
        for line in disassemble(Elf(Path(path))):
            if "divide" in line.instruction.kind:
                raise _cannot_see(line, "in host code")
    return Model(program, core=None, plugin=plugin, emulator=emulator)


def _describe_leak(model: Model, what: str, pc: int, caller: int) -> str:
    """The traces part at `pc`. If that is library code, `caller` is where it was called from."""
    program = model.program
    divides = any(line.address == caller and _is_division(line) for line in model.lines)
    if divides or program.function_at(pc) == "harness_reveal":
        return f"a division at {program.source_line(caller)} depends on a secret"
    subject = "a branch" if what == "branch" else "an address"
    if pc != caller:
        subject += f" in {program.function_at(pc)}, called"
    return f"{subject} at {program.source_line(caller)} depends on a secret"


def _traced(watched: Watched, operation: Operation, case: Case, replay: bool) -> dict[str, Any]:
    try:
        _, report = watched.send(Request(operation, case.values, replay=replay))
    except CheckError as error:
        if error.check != "extensions":
            raise
        # The same call has passed without the plugin, so this is one of the tracer's traps.
        place = str(error).partition(" at ")[2]
        raise CheckError(
            f"cannot see the operands of a division at {place}, which {operation.name} runs; "
            "avoid it, or declare that operation under `variable_time`",
            check="constant-time",
        ) from None
    return report


def _first_difference(
    watched: Watched, operation: Operation, variations: list[Case], warm_up: bool
) -> tuple[Case, dict[str, Any]] | None:
    first, *others = variations
    (watched.session.program.parent / "restart").touch()  # See source/trace.h.
    if warm_up:
        _traced(watched, operation, first, replay=False)
    else:
        watched.send(Request(NOTHING, {}))
    _traced(watched, operation, first, replay=False)
    reports = ((case, _traced(watched, operation, case, replay=True)) for case in others)
    return next((each for each in reports if "differs" in each[1]), None)


def _compare(model: Model, watched: Watched, operation: Operation, variations: list[Case]) -> int:
    # A first call may fill tables. That is rare, so it is allowed for only once traces differ.
    differs = _first_difference(watched, operation, variations, warm_up=False)
    if differs and (differs := _first_difference(watched, operation, variations, warm_up=True)):
        first, (case, report) = variations[0], differs
        leak = _describe_leak(model, report["differs"], report["pc"], report["caller"])
        size = ", ".join(f"{name}={value}" for name, value in first.size.items())
        error = CheckError(
            f"{operation.name} is not constant time: {leak}. "
            f"The trace for {case.label} differs from that for {first.label}"
            f"{f', with {size}' if size else ''}.",
            check="constant-time",
        )
        raise blaming(error, Call(operation, case))
    return len(variations) - 1


def constant_time(
    model: Model,
    subject: Subject,
    operation: Operation,
    timed: Sequence[Size] = (),
    briefly: bool = False,
) -> int:
    """Returns the number of traces that were compared with a first one.

    `timed` are further sizes. With `briefly`, these get only one other set of secrets each.
    """
    own = operation.leak_sizes or operation.edge_sizes
    groups = [list(cases.secret_variations(operation, size)) for size in own]
    vary = cases.other_secrets if briefly else cases.secret_variations
    groups += [list(vary(operation, size)) for size in timed]
    if not groups:
        return 0
    with model.start(subject.interface, subject.time_limit, "trace") as watched:
        return sum(_compare(model, watched, operation, variations) for variations in groups)
