"""Formulas for integers, and the variables that they are made of.

A formula is a sum of multiples of variables, divided by a power of two. Its value is always a whole
number, and it is exact: whatever an instruction rounds off or lets wrap becomes a variable.
"""

import copy
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

NO_POLYNOMIAL = 1 << 20
"""The degree of a value that is not known to be a polynomial in the inputs, modulo the modulus."""

_serial_numbers = itertools.count()


class Doubt(NamedTuple):
    """Why a variable is no polynomial. It matters only if the variable reaches an output."""

    address: int
    """That of the instruction that made the variable."""
    reason: str
    value: "Formula | None" = None
    limits: tuple[int, int] | None = None
    """The variable would have been harmless if `value` had kept within these."""


class Variable:
    """An integer from `low` to `high`. One of this class itself is an input."""

    __slots__ = ("degree", "doubt", "high", "link", "low", "serial")

    def __init__(self, low: int, high: int, degree: int, doubt: Doubt | None = None) -> None:
        self.low, self.high, self.degree, self.doubt = low, high, degree, doubt
        self.serial = next(_serial_numbers)
        """A variable depends only on those with lower numbers."""
        self.link: Variable | None = None
        """If a formula holds this variable too, its terms are not independent of each other."""

    @property
    def operands(self) -> "tuple[Number, ...]":
        return ()

    def compute(self, *operands: Any) -> Any:
        """Its value, from those of its operands. They are numbers, or arrays of numbers."""
        raise NotImplementedError("an input has no operands")


class Formula:
    """(constant + the sum of each term's coefficient times its variable) / 2^shift."""

    __slots__ = ("bounds", "constant", "shift", "terms")

    def __init__(self, terms: dict[Variable, int], constant: int = 0, shift: int = 0) -> None:
        self.terms, self.constant, self.shift = terms, constant, shift
        self.bounds: tuple[int, int] | None = None
        """Kept here once they have been worked out."""

    def plus(self, other: "Formula", factor: int = 1, shift: int = 0) -> "Number":
        """This formula plus `other` times factor / 2^shift."""
        shift += other.shift
        if shift > self.shift:
            up = shift - self.shift
            terms = {variable: each << up for variable, each in self.terms.items()}
            constant = self.constant << up
        else:
            terms, constant = self.terms.copy(), self.constant
            factor <<= self.shift - shift
            shift = self.shift
        for variable, each in other.terms.items():
            if total := terms.get(variable, 0) + each * factor:
                terms[variable] = total
            else:
                terms.pop(variable, None)
        constant += other.constant * factor
        return Formula(terms, constant, shift) if terms else constant >> shift

    def __add__(self, other: "Number") -> "Number":
        if isinstance(other, Formula):
            return self.plus(other)
        if not other:
            return self
        return Formula(self.terms, self.constant + (other << self.shift), self.shift)

    __radd__ = __add__

    def __sub__(self, other: "Number") -> "Number":
        return self.plus(other, -1) if isinstance(other, Formula) else self + -other

    def __rsub__(self, other: int) -> "Number":
        return -self + other

    def __mul__(self, factor: int) -> "Number":
        if factor in (0, 1):
            return self if factor else 0
        terms = {variable: each * factor for variable, each in self.terms.items()}
        return Formula(terms, self.constant * factor, self.shift)

    def __neg__(self) -> "Number":
        return self * -1

    def in_lowest_terms(self) -> "Formula":
        """The same value with the least shift, so that equal formulas look the same."""
        if not self.shift:
            return self
        bits = self.constant | 1 << self.shift
        for each in self.terms.values():
            bits |= each
        twos = (bits & -bits).bit_length() - 1
        if not twos:
            return self
        terms = {variable: each >> twos for variable, each in self.terms.items()}
        return Formula(terms, self.constant >> twos, self.shift - twos)


Number = int | Formula


def formula_of(variable: Variable) -> Formula:
    return Formula({variable: 1})


def value_of(number: Number, values: Mapping[Variable, Any]) -> Any:
    """`values` holds a number, or an array of numbers, for each variable."""
    if isinstance(number, int):
        return number
    total = number.constant
    for variable, coefficient in number.terms.items():
        total = total + coefficient * values[variable]
    return total >> number.shift


class Name(Variable):
    """Stands for a whole formula, so that formulas stay short from one layer to the next."""

    __slots__ = ("definition",)

    def __init__(self, definition: Formula, low: int, high: int, degree: int) -> None:
        super().__init__(low, high, degree)
        self.definition = definition
        self.link = max(definition.terms, key=lambda variable: variable.serial)

    @property
    def operands(self) -> tuple[Number, ...]:
        return (self.definition,)

    def compute(self, *operands: Any) -> Any:
        return operands[0]


class Remainder(Variable):
    """The number nearest zero that is congruent to `source` modulo 2^bits."""

    __slots__ = ("bits", "source")

    def __init__(self, source: Formula, bits: int, step: int, doubt: Doubt) -> None:
        """`source` has no shift, and is known to be a multiple of `step`."""
        half = 1 << bits - 1
        super().__init__(-half, half - step, NO_POLYNOMIAL, doubt)
        self.source, self.bits = source, bits

    @property
    def operands(self) -> tuple[Number, ...]:
        return (self.source,)

    def compute(self, *operands: Any) -> Any:
        return (operands[0] - self.low) % (1 << self.bits) + self.low


class Step(Variable):
    """1 if `subject` has reached `threshold`, and otherwise 0."""

    __slots__ = ("subject", "threshold")

    def __init__(self, subject: Variable, threshold: int, doubt: Doubt) -> None:
        super().__init__(0, 1, NO_POLYNOMIAL, doubt)
        self.subject, self.threshold = subject, threshold
        self.link = self

    @property
    def operands(self) -> tuple[Number, ...]:
        return (formula_of(self.subject),)

    def compute(self, *operands: Any) -> Any:
        return (operands[0] >= self.threshold) * 1


class Product(Variable):
    __slots__ = ("factors",)

    def __init__(self, first: Variable, second: Variable) -> None:
        corners = [x * y for x in (first.low, first.high) for y in (second.low, second.high)]
        degree = min(first.degree + second.degree, NO_POLYNOMIAL)
        super().__init__(min(corners), max(corners), degree)
        self.factors = first, second

    @property
    def operands(self) -> tuple[Number, ...]:
        return tuple(map(formula_of, self.factors))

    def compute(self, *operands: Any) -> Any:
        return operands[0] * operands[1]


class Opaque(Variable):
    """A result of which the proofs know only the bounds. `function` takes plain numbers."""

    __slots__ = ("_operands", "function")

    def __init__(
        self,
        function: Callable[..., int],
        operands: list[Number],
        bounds: tuple[int, int],
        doubt: Doubt,
    ) -> None:
        super().__init__(*bounds, NO_POLYNOMIAL, doubt)
        # The operands are copied, because a formula that gets a name later on changes in place.
        self.function, self._operands = function, tuple(map(copy.copy, operands))

    @property
    def operands(self) -> tuple[Number, ...]:
        return self._operands

    def compute(self, *operands: Any) -> Any:
        return self.function(*operands)
