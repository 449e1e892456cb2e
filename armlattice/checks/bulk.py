"""Runs many calls in one go, and judges them by a reference program or by the oracle."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from armlattice.checks import outputs
from armlattice.checks.cases import Case
from armlattice.driver.request import POISONS, Placement, Request
from armlattice.driver.session import Session
from armlattice.driver.subject import Subject
from armlattice.errors import BASELINE_AT_FAULT, CheckError
from armlattice.operation import Operation, Size, Values

_CHUNK_BYTES = 2 << 20


@dataclass(frozen=True)
class Batch:
    """The inputs of many calls of one size. Each array has a row for each call."""

    operation: Operation
    size: Size
    count: int
    inputs: Values
    label: Callable[[int], str]
    placement: Placement = "measured"

    @classmethod
    def of(cls, operation: Operation, cases: Sequence[Case]) -> Self:
        """The cases must have one size and one placement."""
        first = cases[0]
        inputs = {
            array.name: np.array(
                [np.ravel(case.values[array.name]) for case in cases], array.dtype
            ).reshape(len(cases), *array.dimensions(first.size))
            for array in operation.inputs
        }
        return cls(
            operation, first.size, len(cases), inputs, lambda row: cases[row].label, first.placement
        )

    def case(self, row: int) -> Case:
        return Case(
            self.label(row), self.size, {**self.size, **_row(self.inputs, row)}, self.placement
        )


def rows_at_once(operation: Operation, size: Size) -> int:
    moved = sum(array.bytes(size) for array in (*operation.inputs, *operation.outputs))
    return max(_CHUNK_BYTES // max(moved, 1), 1)


def _row(arrays: Values, row: int) -> Values:
    return {
        name: int(each[row]) if name == "return" else each[row] for name, each in arrays.items()
    }


def _by_row(differs: Any) -> Any:
    return differs.reshape(len(differs), -1).any(axis=1)


def _suspects(batch: Batch, got: Values, wanted: Values) -> list[int]:
    """The rows that are out of range, or that are not plainly the same as those wanted."""
    operation, suspect = batch.operation, np.zeros(batch.count, bool)
    for array in operation.outputs:
        ours, theirs = got[array.name], wanted[array.name]
        low, high = array.result_span(batch.size)
        if ours.size and not low <= ours.min() <= ours.max() <= high:
            suspect |= _by_row((ours < low) | (ours > high))
        if np.array_equal(ours, theirs):
            continue
        if operation.modulus:
            wide = np.int32 if ours.itemsize < np.dtype(np.int32).itemsize else np.int64
            difference, modulus = (
                np.subtract(ours, theirs, dtype=wide),
                operation.modulus(batch.size),
            )
            # NumPy divides by one number far faster than it takes a remainder.
            suspect |= _by_row(difference // modulus * modulus != difference)
        else:
            suspect |= _by_row(ours != theirs)
    if operation.returns:
        suspect |= got["return"] != wanted["return"]
    return list(map(int, np.flatnonzero(suspect)))


class Program:
    """A program that serves many batches. It is started when it is first needed."""

    def __init__(self, subject: Subject, path: Path, stack: ExitStack) -> None:
        self._subject, self._path, self._stack = subject, path, stack
        self._session: Session | None = None
        self._batches = 0

    @property
    def session(self) -> Session:
        if not self._session:
            self._session = self._stack.enter_context(self._subject.start(self._path))
        return self._session

    def run(self, batch: Batch) -> Values:
        poison = POISONS[self._batches % len(POISONS)]
        self._batches += 1
        request = Request(
            batch.operation, dict(batch.size), batch.placement, poison=poison, streamed=batch.count
        )
        try:
            return self.session.stream(request, batch.inputs)
        except CheckError as error:
            # A stream says neither which call failed nor why, so the calls are made again singly.
            with self._subject.start(self._path) as session:
                for row in range(batch.count):
                    outputs.send(session, batch.operation, batch.case(row), poison)
            raise error.during(f"{batch.operation.name}, called {batch.count:,} times: ") from None


def by_oracle(batch: Batch, got: Values, rows: range | None = None) -> None:
    for row in range(batch.count) if rows is None else rows:
        outputs.judge(batch.operation, batch.case(row), _row(got, row))


def _blaming_baseline(batch: Batch, error: CheckError) -> CheckError:
    return CheckError(f"{BASELINE_AT_FAULT}{batch.operation.name}:\n{error}")


def by_reference(batch: Batch, got: Values, reference: Program) -> None:
    """Where the two differ, the oracle says which is wrong."""
    try:
        wanted = reference.run(batch)
    except CheckError as error:
        raise _blaming_baseline(batch, error) from None
    for row in _suspects(batch, got, wanted):
        ours, theirs = _row(got, row), _row(wanted, row)
        try:
            outputs.compare_with(batch.operation, batch.size, ours, theirs)
        except CheckError:
            outputs.judge(batch.operation, batch.case(row), ours)
            try:
                outputs.judge(batch.operation, batch.case(row), theirs)
            except CheckError as error:
                raise _blaming_baseline(batch, error) from None
