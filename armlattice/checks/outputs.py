"""Compares what a program returns with the oracle and with the declared ranges."""

import itertools
import math
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from armlattice.checks.cases import Case
from armlattice.checks.failures import Call, blaming
from armlattice.driver.request import NO_POISON, POISONS, Poison, Request
from armlattice.driver.session import Session
from armlattice.errors import CheckError, InputError
from armlattice.files import shown
from armlattice.operation import Operation, Size, Values


def _first(name: str, wrong: Any) -> tuple[tuple[int, ...], str]:
    index = tuple(int(i) for i in np.argwhere(wrong)[0])
    return index, name + "".join(f"[{i}]" for i in index)


def _file_of(operation: Operation) -> str:
    """The operations file that lists this operation. Its oracle may be written elsewhere."""
    for module in reversed(list(sys.modules.values())):
        names = getattr(module, "__dict__", {})
        listed = names.get("OPERATIONS")
        if isinstance(listed, Iterable) and any(
            getattr(other, "oracle", None) is operation.oracle for other in listed
        ):
            return shown(Path(names["__file__"]))
    return "the operations file"


def _mistake(operation: Operation, cause: str) -> InputError:
    # Not a CheckError, which would blame the variant and would count as catching an exhibit.
    return InputError(f"{_file_of(operation)}: the oracle of {operation.name} {cause}")


def _oracle_output(operation: Operation, answer: Any, name: str, shape: tuple[int, ...]) -> Any:
    """One output from the oracle's answer, in the shape that the program's output has."""
    if not isinstance(answer, Mapping):
        kind = "None" if answer is None else f"a value of type {type(answer).__name__}"
        raise _mistake(operation, f"returns {kind}, not a mapping such as {{{name!r}: ...}}")
    if name not in answer:
        given = ", ".join(map(repr, answer)) or "nothing"
        raise _mistake(operation, f"omits the output {name!r}; it gives {given}")
    try:
        output = np.asarray(answer[name])
    except ValueError:
        raise _mistake(operation, f"gives rows of unequal length for {name!r}") from None
    # An operation with its own `matches` may compare an array with anything.
    needs_numbers = operation.matches is np.equal or name == "return"
    numeric = output.dtype.kind in "biuf" or all(isinstance(x, Number) for x in output.flat)
    if needs_numbers and not numeric:
        raise _mistake(operation, f"gives {repr(answer[name])[:40]} for {name!r}, not numbers")
    if output.size != math.prod(shape):
        right = f"the shape {shape}" if shape else "one number"
        raise _mistake(operation, f"gives the shape {output.shape} for {name!r}, not {right}")
    return output.reshape(shape)


def expected(operation: Operation, values: Values) -> Values:
    """All of the oracle's outputs, so that its mistakes are found before the variant's."""
    answer = operation.oracle(values)
    wanted = {
        array.name: _oracle_output(operation, answer, array.name, array.dimensions(values))
        for array in operation.outputs
    }
    if operation.returns:
        wanted["return"] = _oracle_output(operation, answer, "return", ()).item()
    return wanted


def compare(operation: Operation, values: Values, outputs: Values) -> None:
    """A wrong output is a CheckError, and an oracle's unusable answer is an InputError."""
    compare_with(operation, values, outputs, expected(operation, values))


def mismatches(operation: Operation, size: Size, got: Any, wanted: Any) -> Any:
    """Which elements of an output are wrong."""
    if operation.modulus:
        got, wanted = (each.astype(np.int64) % operation.modulus(size) for each in (got, wanted))
    return np.logical_not(operation.matches(got, wanted))


def due(operation: Operation, size: Size, wanted: Any) -> str:
    """What one element should be, in words."""
    if not operation.modulus:
        return str(wanted)
    return f"{int(wanted) % operation.modulus(size)} modulo {operation.modulus(size)}"


def compare_with(operation: Operation, size: Size, outputs: Values, expected: Values) -> None:
    for array in operation.outputs:
        got, wanted = outputs[array.name], expected[array.name]
        low, high = array.result_span(size)
        if (outside := (got < low) | (got > high)).any():
            index, element = _first(array.name, outside)
            raise CheckError(
                f"{element} is {got[index]}, outside its range of {low} to {high}; it should be "
                f"{due(operation, size, wanted[index])}",
                check="ranges",
            )
        if (wrong := mismatches(operation, size, got, wanted)).any():
            index, element = _first(array.name, wrong)
            raise CheckError(
                f"{element} is {got[index]} but should be {due(operation, size, wanted[index])} "
                f"({wrong.sum()} of {wrong.size} elements differ)",
                check="results",
            )
    if operation.returns and outputs["return"] != expected["return"] % 2**32:
        raise CheckError(
            f"returned {outputs['return']} but should return {expected['return']}", check="results"
        )


def send(session: Session, operation: Operation, case: Case, poison: Poison) -> Values:
    try:
        return session.send(Request(operation, case.values, case.placement, poison=poison))
    except CheckError as error:
        named = error.during(f"{case.describe(operation)}: ")
        raise blaming(named, Call(operation, case, poison)) from None


def judge(operation: Operation, case: Case, outputs: Values) -> None:
    """The same as `compare`, with the case named in any error."""
    try:
        compare(operation, case.values, outputs)
    except CheckError as error:
        named = error.during(f"{case.describe(operation)}: ")
        raise blaming(named, Call(operation, case)) from None


def verify(session: Session, operation: Operation, cases: Iterable[Case]) -> int:
    """Returns the number of cases, or raises at the first that fails."""
    count, before = 0, None
    # Filling the stack takes longer than most calls, so that is left to the check of state.
    poisons = itertools.cycle(poison._replace(stack=0) for poison in POISONS)
    for case, poison in zip(cases, poisons, strict=False):
        try:
            judge(operation, case, send(session, operation, case, poison))
        except CheckError as error:
            raise blaming(error, Call(operation, case, poison, before)) from None
        count, before = count + 1, Call(operation, case, poison)
    return count


def _is_blank(operation: Operation, outputs: Values) -> bool:
    written = (array for array in operation.outputs if array.use == "out")
    return all(len(set(outputs[array.name].tobytes())) <= 1 for array in written)


def verify_invalid(session: Session, operation: Operation, cases: Iterable[Case]) -> int:
    """The same for inputs that may be refused. An oracle refuses by raising ValueError."""
    count = 0
    for case in cases:
        outputs = send(session, operation, case, NO_POISON)
        if not _is_blank(operation, outputs):
            with suppress(ValueError):
                judge(operation, case, outputs)
        count += 1
    return count
