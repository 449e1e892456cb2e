"""Compares what a program returns with the oracle and with the declared ranges."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from armlattice.checks.cases import Case
from armlattice.errors import CheckError
from armlattice.operation import Operation, Values
from armlattice.request import Request
from armlattice.session import Session


def _first(name: str, wrong: Any) -> tuple[tuple[int, ...], str]:
    index = tuple(int(i) for i in np.argwhere(wrong)[0])
    return index, name + "".join(f"[{i}]" for i in index)


def compare(operation: Operation, values: Values, outputs: Values) -> None:
    expected = operation.oracle(values)
    for array in operation.arrays:
        if not array.returned:
            continue
        got = outputs[array.name]
        low, high = array.result_span(values)
        if (outside := (got < low) | (got > high)).any():
            index, element = _first(array.name, outside)
            raise CheckError(f"{element} is {got[index]}, outside its range of {low} to {high}")
        wanted = np.asarray(expected[array.name]).reshape(got.shape)
        if operation.modulus:
            got, wanted = (x.astype(np.int64) % operation.modulus(values) for x in (got, wanted))
        if (wrong := np.logical_not(operation.matches(got, wanted))).any():
            index, element = _first(array.name, wrong)
            raise CheckError(
                f"{element} is {got[index]} but should be {wanted[index]} "
                f"({wrong.sum()} of {wrong.size} elements differ)"
            )
    if operation.returns and outputs["return"] != expected["return"] % 2**32:
        raise CheckError(f"returned {outputs['return']} but should return {expected['return']}")


def verify(session: Session, operation: Operation, cases: Iterable[Case]) -> int:
    """Returns the number of cases, or raises at the first that fails."""
    count = 0
    for case in cases:
        try:
            outputs = session.send(Request(operation, case.values, case.placement))
            compare(operation, case.values, outputs)
        except CheckError as error:
            raise CheckError(f"{case.describe(operation)}: {error}") from None
        count += 1
    return count
