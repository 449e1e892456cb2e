"""Finds what stands between the formulas of a call and a proof."""

from collections.abc import Iterator
from typing import NamedTuple

from armlattice.checks.proofs import solver
from armlattice.checks.proofs.cones import Goal, cone, variables_in
from armlattice.checks.proofs.following import Followed, Output
from armlattice.checks.proofs.scope import MOST_DEGREE
from armlattice.isa.semantics.algebra import ROUNDS
from armlattice.isa.semantics.bounds import Interval, bounds
from armlattice.isa.semantics.formulas import (
    NO_POLYNOMIAL,
    Formula,
    Name,
    Number,
    Step,
    Variable,
    formula_of,
)
from armlattice.operation import Size

_MODEST_EXCESS = 4
_MOST_ROOTS = 32


class Gap(NamedTuple):
    address: int
    reason: str
    """It completes "this instruction ..."."""
    goals: list[Goal]
    excess: float = 0
    """How far a bound passes its limits, as a share of the distance between them."""


def _beyond(value: Number, limits: Interval) -> tuple[list[Goal], float]:
    """The goals of passing each limit that the value's bounds pass, and by how much they do."""
    (low, high), (least, most) = limits, bounds(value)
    excess = max(low - least, most - high) / (high - low + 1)
    if isinstance(value, int):
        return [], excess
    goals = Goal(value, high + 1, most), Goal(value, least, low - 1)
    return [goal for goal in goals if goal.low <= goal.high], excess


def _may_be(value: Number) -> str:
    least, most = bounds(value)
    return f"its bounds are {least:,} to {most:,}"


def _gap_of(variable: Variable) -> Gap:
    doubt = variable.doubt
    assert doubt
    if doubt.value and doubt.limits and doubt.reason != ROUNDS:
        room = f"there is room for {doubt.limits[0]:,} to {doubt.limits[1]:,}"
        reason = f"{doubt.reason}: {_may_be(doubt.value)}, and {room}"
        return Gap(doubt.address, reason, *_beyond(doubt.value, doubt.limits))
    goals = []
    if isinstance(variable, Step):
        subject, threshold = formula_of(variable.subject), variable.threshold
        goals = [Goal(subject, edge, edge) for edge in (threshold, threshold - 1)]
    return Gap(doubt.address, doubt.reason, goals)


def _terms_behind(formula: Formula) -> list[Variable]:
    """Its variables and those of its names, but not what a remainder is taken of. Oldest first."""
    found, waiting = set(formula.terms), list(formula.terms)
    while waiting:
        if isinstance(variable := waiting.pop(), Name):
            new = variable.definition.terms.keys() - found
            found |= new
            waiting += new
    return sorted(found, key=lambda variable: variable.serial)


def _root_of(culprit: Variable) -> Gap:
    """A value may pass its limits only because an earlier one did, which is then the one to name.

    Such an earlier value passes them by little. One that is meant to wrap passes them by far.
    """
    gap, doubt = _gap_of(culprit), culprit.doubt
    if not (doubt and doubt.value):
        return gap
    earlier = _terms_behind(doubt.value)
    if gap.excess > _MODEST_EXCESS:
        earlier += cone(doubt.value)
    suspects = (_gap_of(each) for each in earlier if each.doubt and each.doubt.limits)
    return next((each for each in suspects if 0 < each.excess <= _MODEST_EXCESS), gap)


def _culprits(followed: Followed) -> list[Variable]:
    """The variables that keep an output from being a polynomial, in the order of their making."""
    influences = followed.machine.influences
    formulas = (output.value for output in followed.outputs if isinstance(output.value, Formula))
    waiting = [variable for formula in formulas for variable in influences(formula)]
    seen: set[Variable] = set()
    while waiting:
        variable = waiting.pop()
        if variable.degree == NO_POLYNOMIAL and variable not in seen:
            seen.add(variable)
            if isinstance(variable, Name):
                waiting += influences(variable.definition)
            elif not variable.doubt:
                waiting += variables_in(variable.operands)
    return sorted((each for each in seen if each.doubt), key=lambda variable: variable.serial)


def _is_out_of_reach(goal: Goal) -> bool:
    try:
        return solver.solve(goal) is None
    except solver.UndecidedError:
        return False


def _range_gap(output: Output, size: Size, ask_solver: bool) -> Gap | None:
    low, high = output.array.result_span(size)
    goals, excess = _beyond(output.value, (low, high))
    if excess <= 0 or (ask_solver and goals and all(map(_is_out_of_reach, goals))):
        return None
    element = f"{output.array.name}[{output.position}]"
    reason = f"may put {element} outside its range of {low:,} to {high:,}: {_may_be(output.value)}"
    return Gap(output.stored_by, reason, goals, excess)


def gaps(followed: Followed, size: Size) -> Iterator[Gap]:
    """There are none if each output is in its range, and is a polynomial of low degree."""
    culprits = _culprits(followed)
    yield from map(_root_of, culprits[:_MOST_ROOTS])
    yield from map(_gap_of, culprits)
    closed = not culprits
    for output in followed.outputs:
        gap = _range_gap(output, size, ask_solver=closed)
        if not gap and followed.machine.degree(output.value) > MOST_DEGREE:
            gap = Gap(output.stored_by, "stores a value that is neither linear nor quadratic", [])
        if gap:
            closed = False
            yield gap
