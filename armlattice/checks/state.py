"""Checks that a call depends on nothing but its arguments, and keeps nothing below its stack."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from armlattice.checks import cases, outputs
from armlattice.checks.cases import Case
from armlattice.checks.failures import Call, blaming
from armlattice.checks.volume import Cost
from armlattice.driver.plugin.model import Watched
from armlattice.driver.request import NO_POISON, POISONS, Poison, Request
from armlattice.driver.session import Session
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError
from armlattice.operation import Operation, Size, Values
from armlattice.toolchain.elf import Elf

_REGISTERS = (
    "what a register holds before the call: one that carries no argument, a condition flag, "
    "or the top bits of a narrow argument"
)
_STACK = "what the stack holds before the call"


def _difference(
    session: Session, operation: Operation, case: Case, poison: Poison, clean: Values
) -> str:
    """How a call with this poison differs from one without. It is empty if it does not."""
    try:
        dirty = session.send(Request(operation, case.values, case.placement, poison=poison))
    except CheckError as error:
        return f"it {error}"
    for name, wanted in clean.items():
        if (differs := np.ravel(dirty[name] != wanted)).any():
            index = int(np.argmax(differs))
            element = "its result" if name == "return" else f"{name}[{index}]"
            return f"{element} is {np.ravel(dirty[name])[index]}, and not {np.ravel(wanted)[index]}"
    return ""


def _cause(
    subject: Subject, program: Path, operation: Operation, case: Case, poison: Poison
) -> str:
    with subject.start(program) as session:
        clean = outputs.send(session, operation, case, NO_POISON)
        if _difference(session, operation, case, poison._replace(registers=0), clean):
            return _STACK
    return _REGISTERS


def poisoned(subject: Subject, program: Path, wanted: Sequence[tuple[Operation, Size]]) -> None:
    """Makes each call with no poison and with both."""
    with subject.start(program) as session:
        for operation, size in wanted:
            # In this placement the outputs start alike each time, whatever the last call left.
            case = replace(cases.typical(operation, size), placement="end")
            clean = outputs.send(session, operation, case, NO_POISON)
            for poison in POISONS:
                if difference := _difference(session, operation, case, poison, clean):
                    cause = _cause(subject, program, operation, case, poison)
                    error = CheckError(
                        f"{case.describe(operation)}: it depends on {cause}. "
                        f"With {poison.registers:#x} in every such byte, {difference}",
                        check="state",
                    )
                    raise blaming(error, Call(operation, case, poison))


def below_stack(operation: Operation, program: Elf, address: int) -> CheckError:
    return CheckError(
        f"{operation.name} keeps data below the stack pointer, where an interrupt or a signal "
        f"would overwrite it, at {program.source_line(address)}",
        check="state",
    )


def _instructions(watched: Watched, program: Elf, operation: Operation, case: Case) -> int:
    try:
        _, report = watched.send(Request(operation, case.values, case.placement))
    except CheckError as error:
        raise error.during(f"{case.describe(operation)}: ") from None
    if report["below"]:
        raise below_stack(operation, program, report["below"])
    return int(report["instructions"])


def watched_calls(
    watched: Watched, program: Elf, operation: Operation, sizes: Sequence[Size]
) -> tuple[list[Cost], str]:
    """The cost at each size, and a remark if the first call does more than a second one."""
    typical = [cases.typical(operation, size) for size in sizes]
    first, *later = (
        _instructions(watched, program, operation, case) for case in typical[:1] + typical
    )
    remark = ""
    if first != later[0]:
        remark = f"its first call runs {first:,} instructions, and the next {later[0]:,}"
    return list(map(Cost, sizes, later)), remark
