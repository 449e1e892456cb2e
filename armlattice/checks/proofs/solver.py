"""Settles a question about one lane exactly, with z3.

A reduction of 32 bits can be wrong for a single input, which no search by steps would find. It can
also be right by a margin that bounds are too coarse to show.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from armlattice.checks.proofs.cones import Goal, cone, is_input
from armlattice.isa.semantics.formulas import Name, Number, Remainder, Step, Variable

_MOST_VARIABLES = 40
_EFFORT = 2_000_000
"""In z3's own units, so that the answer does not depend on the speed of the machine."""


class UndecidedError(Exception):
    """The question is too large or not linear, or z3 gave up."""


_Sum = tuple[tuple[tuple[int, int], ...], int, int]
"""A formula as plain data: its terms by position, its constant and its shift."""


class _Unknown(NamedTuple):
    """A variable as plain data. All lanes then ask one question, which is solved once."""

    kind: type
    low: int
    high: int
    operand: _Sum | None
    parameter: int
    """The bits of a remainder, or the threshold of a step."""


def _plain(number: Number, positions: Mapping[Variable, int]) -> _Sum:
    if isinstance(number, int):
        return (), number, 0
    terms = tuple((positions[variable], each) for variable, each in number.terms.items())
    return terms, number.constant, number.shift


def _unknown(variable: Variable, positions: Mapping[Variable, int]) -> _Unknown:
    if is_input(variable):
        return _Unknown(Variable, variable.low, variable.high, None, 0)
    if isinstance(variable, Remainder):
        parameter = variable.bits
    elif isinstance(variable, Step):
        parameter = variable.threshold
    elif isinstance(variable, Name):
        parameter = 0
    else:
        raise UndecidedError
    operand = _plain(variable.operands[0], positions)
    return _Unknown(type(variable), variable.low, variable.high, operand, parameter)


@cache
def _solution(unknowns: tuple[_Unknown, ...], value: _Sum, low: int, high: int) -> list[int] | bool:
    """A number for each unknown, or else whether z3 has shown that there are none."""
    import z3  # It takes a tenth of a second to load, and a sound kernel seldom needs it.

    solver = z3.Solver(ctx=z3.Context())
    solver.set(rlimit=_EFFORT)
    integers = [z3.FreshInt(ctx=solver.ctx) for _ in unknowns]

    def expression(formula: _Sum) -> Any:
        terms, constant, shift = formula
        quotient = z3.FreshInt(ctx=solver.ctx)
        total = constant + sum(each * integers[position] for position, each in terms)
        solver.add(quotient * (1 << shift) == total)
        return quotient

    for unknown, integer in zip(unknowns, integers, strict=True):
        solver.add(unknown.low <= integer, integer <= unknown.high)
        if not unknown.operand:
            continue
        operand = expression(unknown.operand)
        if unknown.kind is Remainder:
            solver.add(operand == integer + z3.FreshInt(ctx=solver.ctx) * (1 << unknown.parameter))
        elif unknown.kind is Step:
            solver.add((integer == 1) == (operand >= unknown.parameter))
        else:
            solver.add(integer == operand)
    wanted = expression(value)
    solver.add(low <= wanted, wanted <= high)
    answer = solver.check()
    if answer != z3.sat:
        return bool(answer == z3.unsat)
    model = solver.model()
    return [model.eval(integer, model_completion=True).as_long() for integer in integers]


def solve(goal: Goal) -> dict[Variable, int] | None:
    """Values for the inputs behind the goal that reach it. It gives nothing if none exist."""
    variables = cone(goal.value)
    if len(variables) > _MOST_VARIABLES:
        raise UndecidedError
    positions = {variable: position for position, variable in enumerate(variables)}
    unknowns = tuple(_unknown(variable, positions) for variable in variables)
    solution = _solution(unknowns, _plain(goal.value, positions), goal.low, goal.high)
    if isinstance(solution, list):
        return {each: solution[positions[each]] for each in variables if is_input(each)}
    if not solution:
        raise UndecidedError
    return None
