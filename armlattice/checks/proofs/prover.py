"""Proves one operation of one program, refutes it, or says what stood in the way."""

import gc
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from armlattice.checks import bulk, cases, outputs, state
from armlattice.checks.bulk import Batch, Program
from armlattice.checks.cases import Case
from armlattice.checks.proofs import scope, search, solver
from armlattice.checks.proofs.cones import Goal
from armlattice.checks.proofs.following import Call, Followed, Follower
from armlattice.checks.proofs.gaps import Gap, gaps
from armlattice.driver.request import Placement, Request
from armlattice.errors import CheckError
from armlattice.isa.listing import Line
from armlattice.isa.semantics.formulas import Variable
from armlattice.isa.semantics.machine import BelowStackError
from armlattice.isa.semantics.memory import StuckError
from armlattice.operation import Operation, Size, Values
from armlattice.toolchain.elf import Elf

QUADRATIC_POINTS = 320
"""Two quadratics that differ do so on about a quarter of all inputs, or more. So they agree on
this many random ones with a chance below 2^-128."""
PROVER_FAILED = "the prover itself failed, with"
_MOST_GOALS = 6


def _unit_steps(operation: Operation, size: Size) -> Iterator[Case]:
    """A linear map is fixed by one input, and by a step from there in each element."""
    origin: Values = dict(size)
    inputs = operation.inputs
    for array in inputs:
        origin |= cases.fill(array, size, "zero", cases.generator())
    yield Case("zeros", size, origin)
    for array in inputs:
        low, high = array.span(size)
        for position in range(origin[array.name].size if low < high else 0):
            stepped = origin[array.name].copy()
            now = int(stepped.flat[position])
            stepped.flat[position] = now + 1 if now < high else now - 1
            yield Case(
                f"a unit step in {array.name}[{position}]", size, origin | {array.name: stepped}
            )


def _written_out(operation: Operation, values: Values) -> str:
    inputs = (array.name for array in operation.inputs)
    return "\n".join(f"{name} = {np.ravel(values[name]).tolist()}" for name in inputs)


class Prover:
    def __init__(
        self, elf: Elf, lines: Sequence[Line], running: Program, aliased_too: bool
    ) -> None:
        """`running` is the same program as `elf`, in QEMU."""
        self._follower, self._running, self._aliased_too = (
            Follower(elf, lines),
            running,
            aliased_too,
        )

    def _blame(self, address: int, reason: str) -> str:
        if address not in self._follower.lines:
            return f"the kernel {reason}"
        place = self._follower.program.source_line(address)
        return f"{self._follower.lines[address].text!r} at {place} {reason}"

    def _reaching(
        self, goal: Goal, start: Mapping[Variable, int], rng: np.random.Generator
    ) -> Mapping[Variable, int] | None:
        try:
            return solver.solve(goal)
        except solver.UndecidedError:
            return search.steer(goal, start, rng)

    def _try_to_refute(
        self, operation: Operation, case: Case, followed: Followed, found: Sequence[Gap]
    ) -> None:
        """Only an input on which the real program fails counts against the kernel."""
        start, rng = followed.assignment(case.values), cases.generator(operation.name, "search")
        # The first gap may cause all the others. Of its kind, the widest is the easiest to pass.
        alike = (gap for gap in found if gap.address == found[0].address)
        widest = max(alike, key=lambda gap: gap.excess)
        others = (gap for gap in found if gap is not widest)
        aims = ((gap, goal) for gap in (widest, *others) for goal in gap.goals)
        for gap, goal in itertools.islice(aims, _MOST_GOALS):
            if not (steered := self._reaching(goal, start, rng)):
                continue
            values, chosen = dict(case.values), start | dict(steered)
            for name, variables in followed.inputs.items():
                numbers = np.array([chosen[each] for each in variables], values[name].dtype)
                values[name] = numbers.reshape(values[name].shape)
            witness = Case("the input below", case.size, values, case.placement)
            try:
                outputs.verify(self._running.session, operation, [witness])
            except CheckError as error:
                raise error.reworded(
                    f"{operation.name} is refuted: {self._blame(gap.address, gap.reason)}.\n"
                    f"{error}\n{_written_out(operation, values)}",
                    check="proof",
                ) from None

    def _agrees_with_program(self, operation: Operation, case: Case, followed: Followed) -> bool:
        """A guard against a fault in the prover: its formulas must give what QEMU gives."""
        results = self._running.session.send(Request(operation, case.values, case.placement))
        returned = (array.name for array in operation.outputs)
        real = [number for name in returned for number in results[name].ravel().tolist()]
        return followed.evaluated(case.values) == real

    def _identify(self, operation: Operation, case: Case, degree: int) -> None:
        """The kernel is a polynomial of this degree. Refutes it unless that is the oracle's."""
        points = _unit_steps(operation, case.size)
        if degree > 1:
            rng = cases.generator(operation.name, self._follower.program.digest)
            drawn = (
                cases.random_values(operation, case.size, rng) for _ in range(QUADRATIC_POINTS)
            )
            points = (Case("random inputs", case.size, values) for values in drawn)
        try:
            batch = Batch.of(
                operation, [replace(each, placement=case.placement) for each in points]
            )
            bulk.by_oracle(batch, self._running.run(batch))
        except CheckError as error:
            raise error.reworded(
                f"{operation.name} is refuted: it is not congruent to the oracle.\n{error}",
                check="proof",
            ) from None

    def _attempt(self, operation: Operation, size: Size, placement: Placement) -> str:
        modulus = scope.modulus_of(operation, size)
        assert modulus
        call = Call(self._follower, operation, size, modulus, placement)
        try:
            followed = call.follow()
        except BelowStackError:
            raise state.below_stack(
                operation, self._follower.program, call.machine.address
            ) from None
        except StuckError as error:
            return self._blame(call.machine.address, str(error))
        values = cases.random_values(
            operation, size, cases.generator(operation.name, size, "proof")
        )
        case = Case("random inputs", size, values, placement)
        if found := list(gaps(followed, size)):
            self._try_to_refute(operation, case, followed, found)
            return self._blame(found[0].address, found[0].reason)
        if not self._agrees_with_program(operation, case, followed):
            return "the prover's formulas do not give what the program gives"
        if not (wanted := scope.oracle_degree(operation, size, modulus)):
            return "the oracle is neither linear nor quadratic"
        degree = max(followed.machine.degree(output.value) for output in followed.outputs)
        self._identify(operation, case, max(degree, wanted))
        return ""

    def prove(self, operation: Operation, sizes: Sequence[Size]) -> str:
        """Gives why it is not proved, or an empty text if it is. Raises if it is refuted."""
        placements: list[Placement] = ["measured"]
        if self._aliased_too and any(array.may_alias for array in operation.arrays):
            placements.append("aliased")
        reasons = []
        for size, placement in itertools.product(sizes, placements):
            # Formulas hold almost no cycles, and looking for some would double the time.
            gc.disable()
            try:
                reason = self._attempt(operation, size, placement)
            except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError) as error:
                # A fault in the prover must neither prove a kernel nor refuse it.
                reason = f"{PROVER_FAILED} {error!r}"
            finally:
                gc.enable()
            if reason:
                where = ", ".join(f"{name}={value}" for name, value in size.items())
                reasons.append(f"with {where}, {reason}" if len(sizes) > 1 else reason)
        return reasons[0] if reasons else ""
