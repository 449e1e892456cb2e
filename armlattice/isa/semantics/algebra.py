"""Exact arithmetic on formulas: products, remainders, quotients and comparisons.

Nothing here knows Barrett's, Montgomery's or Plantard's method. All three follow from writing a
quotient as (x - x mod 2^s) / 2^s, and from reducing a formula's coefficients modulo 2^s to see
whether that remainder is already known.
"""

from collections.abc import Callable, Hashable, Iterator

from armlattice.isa.semantics.bounds import Interval, aligned, bounds, is_linked
from armlattice.isa.semantics.formulas import (
    NO_POLYNOMIAL,
    Doubt,
    Formula,
    Name,
    Number,
    Opaque,
    Product,
    Remainder,
    Step,
    Variable,
    formula_of,
)

OVERFLOWS = "may overflow"
ROUNDS = "drops low bits that nothing makes up for"
COMPARES = "makes a comparison that changes the residue"
_HALVES = (1 << 16, 1 << 32)
_LONGEST = 24
"""A formula of more terms gets a name whatever it is, so that a failing proof ends soon too."""


def _key(formula: Formula) -> Hashable:
    return frozenset(formula.terms.items()), formula.constant, formula.shift


def congruent(formula: Formula, bits: int) -> Number:
    """The simplest formula that has the same value modulo 2^bits."""
    modulus = 1 << bits + formula.shift
    half, mask = modulus >> 1, modulus - 1
    terms: dict[Variable, int] = {}
    constant, waiting = formula.constant, list(formula.terms.items())
    for variable, coefficient in waiting:
        if isinstance(variable, Remainder) and not coefficient << variable.bits & mask:
            source = variable.source
            constant += coefficient * source.constant
            waiting += [(inner, coefficient * each) for inner, each in source.terms.items()]
        elif total := (terms.get(variable, 0) + coefficient + half & mask) - half:
            terms[variable] = total
        else:
            terms.pop(variable, None)
    constant = (constant + half & mask) - half
    if not terms:
        return constant >> formula.shift
    reduced = Formula(terms, constant, formula.shift)
    if is_linked(reduced):
        simpler = aligned(reduced)
        if isinstance(simpler, int):
            return simpler
        if len(simpler.terms) < len(terms):
            return congruent(simpler.in_lowest_terms(), bits)
    return reduced.in_lowest_terms()


class Algebra:
    """Makes variables, and only one for each distinct value, so that equal values cancel."""

    def __init__(self, modulus: int) -> None:
        self._twos = (modulus & -modulus).bit_length() - 1
        self._odd_part = modulus >> self._twos
        self.address = 0
        """That of the instruction that is being followed."""
        self.variables: list[Variable] = []
        """All but the inputs, each after those that it depends on."""
        self._names: dict[Hashable, Variable] = {}
        self._made: dict[Hashable, Variable] = {}

    def _added(self, variable: Variable) -> Variable:
        self.variables.append(variable)
        return variable

    def influences(self, formula: Formula) -> Iterator[Variable]:
        """The variables that can change the formula's residue."""
        odd = self._odd_part
        yield from (variable for variable, each in formula.terms.items() if each % odd)
        if self._twos and isinstance(low := congruent(formula, self._twos), Formula):
            yield from low.terms

    def degree(self, number: Number) -> int:
        """Modulo the modulus, it is a polynomial in the inputs of at most this degree."""
        if isinstance(number, int):
            return 0
        if not self._twos:
            odd = self._odd_part
            return max([0] + [each.degree for each, factor in number.terms.items() if factor % odd])
        # A power of two has an inverse modulo an odd number, but not modulo an even one.
        if isinstance(low := congruent(number, self._twos), Formula) and low.shift:
            return NO_POLYNOMIAL
        return max([variable.degree for variable in self.influences(number)], default=0)

    def _named(self, formula: Formula, degree: int) -> Formula:
        """The same value as one variable and a constant."""
        lowest = formula.in_lowest_terms()
        whole, fraction = divmod(lowest.constant, 1 << lowest.shift)
        definition = Formula(lowest.terms, fraction, lowest.shift)
        key = _key(definition)
        if key not in self._names:
            low, high = bounds(formula)
            self._names[key] = self._added(Name(definition, low - whole, high - whole, degree))
        return Formula({self._names[key]: 1}, whole)

    def settle(self, number: Number) -> None:
        """Gives a finished value a name, for every register and address that holds it.

        A quotient, or a multiple of the modulus that awaits its division, is not finished: its
        terms have still to cancel others.
        """
        if isinstance(number, int) or len(number.terms) == 1:
            return
        degree = self.degree(number)
        awaits_division = not number.shift and Remainder in map(type, number.terms)
        if (degree < NO_POLYNOMIAL and not awaits_division) or len(number.terms) > _LONGEST:
            named = self._named(number, degree)
            number.terms, number.constant, number.shift = named.terms, named.constant, 0

    def _scaled(self, number: Number, factor: int) -> Number:
        """Where only the low half of a product is used, compilers write -q as 2^16 - q.

        A quotient's terms are no whole numbers, so 2^16 times them would not be seen to vanish in
        that half. That part of the product therefore gets a name.
        """
        if isinstance(number, Formula) and number.shift and factor % self._odd_part:
            for wrap in _HALVES:
                if wrap // 2 <= factor < wrap and (factor - wrap) % self._odd_part == 0:
                    named = self._named(number, self.degree(number))
                    return number * (factor - wrap) + named * wrap
        return number * factor

    def multiply(self, first: Number, second: Number) -> Number:
        self.settle(first)
        self.settle(second)
        if isinstance(second, int):
            return self._scaled(first, second)
        if isinstance(first, int):
            return self._scaled(second, first)
        terms = {variable: each * second.constant for variable, each in first.terms.items()}
        for variable, each in second.terms.items():
            terms[variable] = terms.get(variable, 0) + each * first.constant
        for left, left_coefficient in first.terms.items():
            for right, right_coefficient in second.terms.items():
                key = frozenset((left, right))
                if key not in self._made:
                    self._made[key] = self._added(Product(left, right))
                product = self._made[key]
                terms[product] = terms.get(product, 0) + left_coefficient * right_coefficient
        terms = {variable: each for variable, each in terms.items() if each}
        constant, shift = first.constant * second.constant, first.shift + second.shift
        return Formula(terms, constant, shift) if terms else constant >> shift

    def at_least(self, number: Number, threshold: int, doubt: Doubt | None = None) -> Number:
        """1 if the number has reached the threshold, and otherwise 0."""
        low, high = bounds(number)
        if isinstance(number, int) or not low < threshold <= high:
            return int(low >= threshold)
        if high - low == 1:
            return number - low
        single = number if len(number.terms) == 1 else self._named(number, self.degree(number))
        ((subject, coefficient),) = single.terms.items()
        needed = (threshold << single.shift) - single.constant
        # With a negative coefficient, the number reaches the threshold while the subject is small.
        edge = -(-needed // coefficient) if coefficient > 0 else needed // coefficient + 1
        if (subject, edge) not in self._made:
            doubt = doubt or Doubt(self.address, COMPARES)
            self._made[subject, edge] = self._added(Step(subject, edge, doubt))
        step = formula_of(self._made[subject, edge])
        return step if coefficient > 0 else 1 - step

    def wrapped(self, number: Number, bits: int, low: int, reason: str = OVERFLOWS) -> Number:
        """The congruent number, modulo 2^bits, that lies from `low` to `low + 2^bits - 1`."""
        if isinstance(number, int):
            return (number - low & (1 << bits) - 1) + low
        least, most = bounds(number)
        if (first := least - low >> bits) == most - low >> bits:
            return number - (first << bits)
        simple = congruent(number, bits)
        least, most = bounds(simple)
        first, last = least - low >> bits, most - low >> bits
        if isinstance(simple, int) or first == last:
            return simple - (first << bits)

        doubt = Doubt(self.address, reason, simple, (low, low + (1 << bits) - 1))
        if last == first + 1:
            return simple - (first + self.at_least(simple, low + (last << bits), doubt)) * (
                1 << bits
            )
        middle, wide = low + (1 << bits - 1), bits + simple.shift
        source = Formula(simple.terms, simple.constant - (middle << simple.shift) & (1 << wide) - 1)
        key = _key(source), wide, simple.shift
        if key not in self._made:
            self._made[key] = self._added(Remainder(source, wide, 1 << simple.shift, doubt))
        return Formula({self._made[key]: 1}, middle << simple.shift, simple.shift)

    def floor(self, number: Number, bits: int) -> Number:
        """The number over 2^bits, rounded down."""
        if not bits:
            return number
        multiple = number - self.wrapped(number, bits, 0, ROUNDS)
        if isinstance(multiple, Formula) and is_linked(multiple):
            multiple = aligned(multiple)
        if isinstance(multiple, int):
            return multiple >> bits
        return Formula(multiple.terms, multiple.constant, multiple.shift + bits).in_lowest_terms()

    def opaque(
        self, function: Callable[..., int], operands: list[Number], span: Interval, reason: str
    ) -> Number:
        """The result of a function that has no formula. It must lie in `span`."""
        if operands and all(isinstance(operand, int) for operand in operands):
            return function(*operands)
        doubt = Doubt(self.address, reason)
        return formula_of(self._added(Opaque(function, operands, span, doubt)))

    def clamped(self, number: Number, low: int, high: int) -> Number:
        least, most = bounds(number)
        if isinstance(number, int):
            return min(max(number, low), high)
        if low <= least and most <= high:
            return number
        doubt = Doubt(self.address, "may saturate", number, (low, high))
        clamp = Opaque(lambda value: min(max(value, low), high), [number], (low, high), doubt)
        return formula_of(self._added(clamp))
