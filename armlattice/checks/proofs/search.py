"""Looks for an input that drives one value of a call to an extreme, one element at a time.

In a transform, each term of a lazy sum hangs on inputs of its own. So the terms can be pushed to
their ends one after another, although chance would never bring them there together.
"""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

import numpy as np

from armlattice.checks.proofs.cones import Goal, cone, is_input, variables_in
from armlattice.isa.semantics.formulas import Formula, Opaque, Variable, value_of

_CANDIDATES = 2048
"""The values that are tried at once for one input."""
_SWEEPS = 3
_MOST_EVALUATIONS = 60_000
"""Of one variable for all candidates. This ends a search after about a second."""
_LARGEST_NATIVE = 1 << 62


def _fits_native(number: object) -> bool:
    if not isinstance(number, Formula):
        return True
    sizes = (abs(each) * max(-v.low, v.high, 1) for v, each in number.terms.items())
    return abs(number.constant) + sum(sizes) < _LARGEST_NATIVE


def _computed(variable: Variable, values: Mapping[Variable, Any]) -> Any:
    operands = [value_of(operand, values) for operand in variable.operands]
    if isinstance(variable, Opaque) and any(isinstance(each, np.ndarray) for each in operands):
        return np.frompyfunc(variable.function, len(operands), 1)(*operands)
    return variable.compute(*operands)


def _candidates(variable: Variable, now: int, rng: np.random.Generator) -> list[int]:
    low, high = variable.low, variable.high
    if high - low < _CANDIDATES:
        return [now, *range(low, high + 1)]
    offsets = rng.integers(0, high - low, _CANDIDATES, np.uint64, endpoint=True).tolist()
    near = [min(max(now + step, low), high) for step in (-2, -1, 1, 2)]
    return [now, low, high, *near, *(low + offset for offset in offsets)]


def _descendants(start: Variable, users: Mapping[Variable, list[Variable]]) -> list[Variable]:
    found: set[Variable] = set()
    waiting = [start]
    while waiting:
        new = set(users[waiting.pop()]) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda variable: variable.serial)


def steer(
    goal: Goal, start: Mapping[Variable, int], rng: np.random.Generator
) -> dict[Variable, int] | None:
    """Values for the inputs behind the goal that reach it, if it finds any."""
    variables = cone(goal.value)
    users: dict[Variable, list[Variable]] = {variable: [] for variable in variables}
    values: dict[Variable, Any] = {}
    for variable in variables:
        values[variable] = start[variable] if is_input(variable) else _computed(variable, values)
        for operand in variables_in(variable.operands):
            users[operand].append(variable)
    formulas = [goal.value, *(operand for each in variables for operand in each.operands)]
    sizes_fit = all(max(-each.low, each.high) < _LARGEST_NATIVE for each in variables)
    native = sizes_fit and all(map(_fits_native, formulas))

    inputs, evaluations = list(filter(is_input, variables)), 0
    for chosen in inputs * _SWEEPS:
        tried = np.array(_candidates(chosen, values[chosen], rng), np.int64 if native else object)
        changed: dict[Variable, Any] = {chosen: tried}
        both = ChainMap(changed, values)
        for variable in _descendants(chosen, users):
            changed[variable] = _computed(variable, both).astype(tried.dtype)
        reached = value_of(goal.value, both)
        distances = np.maximum(np.maximum(goal.low - reached, reached - goal.high), 0)
        best = int(np.argmin(distances))
        values |= {variable: int(column[best]) for variable, column in changed.items()}
        if not distances[best]:
            return {variable: values[variable] for variable in inputs}
        evaluations += len(changed)
        if evaluations > _MOST_EVALUATIONS:
            break
    return None
