"""The part of a call that one value depends on, and the values that are worth steering."""

from collections.abc import Iterable
from typing import NamedTuple

from armlattice.isa.semantics.formulas import Formula, Number, Variable


class Goal(NamedTuple):
    """An input that brings `value` between `low` and `high` may make the kernel fail."""

    value: Formula
    low: int
    high: int


def variables_in(numbers: Iterable[Number]) -> list[Variable]:
    return [variable for each in numbers if isinstance(each, Formula) for variable in each.terms]


def cone(formula: Formula) -> list[Variable]:
    """All the variables behind a formula, each after those that it depends on."""
    found, waiting = set(formula.terms), list(formula.terms)
    while waiting:
        new = set(variables_in(waiting.pop().operands)) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda variable: variable.serial)


def is_input(variable: Variable) -> bool:
    return type(variable) is Variable
