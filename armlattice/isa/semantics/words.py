"""The contents of a register: fields of bits, each of which holds a number or a formula.

A field of w bits holds its number only modulo 2^w. Sums and products need no more than that, so
they may wrap on the way. An instruction that needs a true value asks for it with `exact`, and that
is where an overflow shows.
"""

import itertools
import operator
from collections.abc import Callable, Iterable, Sequence

from armlattice.isa.semantics.algebra import Algebra, congruent
from armlattice.isa.semantics.bounds import bounds
from armlattice.isa.semantics.formulas import Formula, Number

NO_FORMULA = "has no formula for these operands"
Logic = Callable[[int, int], int]


class Packed:
    """Numbers side by side, from the lowest bit up, each with its width."""

    __slots__ = ("pieces",)

    def __init__(self, pieces: list[tuple[Number, int]]) -> None:
        self.pieces = pieces


Bits = Number | Packed


def ones(bits: int) -> int:
    return (1 << bits) - 1


def lowest(bits: int, signed: bool) -> int:
    return -(1 << bits - 1) if signed else 0


def pack(parts: Iterable[tuple[Bits, int]]) -> Bits:
    """Puts values side by side, from the lowest bit up. Each comes with its width."""
    pieces: list[tuple[Number, int]] = []
    known, offset, symbolic = 0, 0, False
    for part, bits in parts:
        if not bits:
            continue
        if isinstance(part, int):
            known |= (part & (1 << bits) - 1) << offset
            pieces.append((part, bits))
        elif isinstance(part, Packed):
            pieces += part.pieces
            symbolic = True
        else:
            pieces.append((part, bits))
            symbolic = True
        offset += bits
    if not symbolic:
        return known
    return pieces[0][0] if len(pieces) == 1 else Packed(pieces)


def join(lanes: Iterable[Bits], bits: int) -> Bits:
    return pack([(lane, bits) for lane in lanes])


def _cuts(values: Sequence[Bits], bits: int) -> list[tuple[int, int]]:
    """The start and the width of each field in which none of the values has a seam."""
    seams = {0, bits}
    for value in values:
        if isinstance(value, Packed):
            seams.update(itertools.accumulate(width for _, width in value.pieces))
    return [(start, end - start) for start, end in itertools.pairwise(sorted(seams))]


class Words(Algebra):
    def field(self, value: Bits, start: int, bits: int) -> Bits:
        if isinstance(value, int):
            return value >> start & (1 << bits) - 1
        if isinstance(value, Formula):
            return self.floor(value, start) if start and bits else value
        found: list[tuple[Bits, int]] = []
        for piece, width in value.pieces:
            if not bits:
                break
            if start < width:
                taken = min(width - start, bits)
                part = self.field(piece, start, taken)
                if taken == bits and not found:
                    return part
                found.append((part, taken))
                bits -= taken
            start = max(start - width, 0)
        return pack(found)

    def inserted(self, value: Bits, width: int, part: Bits, start: int, bits: int) -> Bits:
        """A value of `width` bits, with `part` in place of one of its fields."""
        above = width - start - bits
        low, high = self.field(value, 0, start), self.field(value, start + bits, above)
        return pack([(low, start), (part, bits), (high, above)])

    def lanes(self, value: Bits, bits: int, count: int) -> list[Bits]:
        if isinstance(value, Packed):
            whole: list[Bits] = [piece for piece, width in value.pieces[:count] if width == bits]
            if len(whole) == count:
                return whole
        return [self.field(value, lane * bits, bits) for lane in range(count)]

    def number(self, value: Bits) -> Number:
        """A number that is right modulo 2 to the power of the value's width."""
        if not isinstance(value, Packed):
            return value
        total: Number = 0
        offset = 0
        for piece, width in value.pieces[:-1]:
            total += self.wrapped(piece, width, 0) * (1 << offset)
            offset += width
        return total + value.pieces[-1][0] * (1 << offset)

    def exact(self, value: Bits, bits: int, signed: bool) -> Number:
        """The true value of so many bits."""
        low = -(1 << bits - 1) if signed else 0
        if isinstance(value, int):
            return (value - low & (1 << bits) - 1) + low
        number = self.wrapped(self.number(value) if isinstance(value, Packed) else value, bits, low)
        self.settle(number)
        return number

    def extended(self, value: Bits, bits: int, signed: bool, width: int) -> Bits:
        """The low `bits` of a value, widened to `width`."""
        low = self.field(value, 0, bits)
        if bits == width:
            return low
        return self.exact(low, bits, True) if signed else pack([(low, bits), (0, width - bits)])

    def times(self, first: Bits, second: Bits, bits: int) -> Number:
        """The low half of a product. A constant counts as signed, which keeps it small."""
        factors = [
            self.exact(each, bits, True) if isinstance(each, int) else self.number(each)
            for each in (first, second)
        ]
        return self.multiply(*factors)

    def shifted(self, kind: str, value: Bits, amount: int, bits: int) -> Bits:
        """`kind` is lsl, lsr, asr or ror."""
        if kind == "ror":
            amount %= bits
        elif kind == "asr":
            amount = min(amount, bits - 1)
        if not amount:
            return value
        if amount >= bits:
            return 0
        kept = bits - amount
        if kind == "lsl":
            return pack([(0, amount), (self.field(value, 0, kept), kept)])
        if isinstance(value, Formula):
            self.settle(value)
        top = self.field(value, amount, kept)
        if kind == "asr":
            return self.exact(top, kept, True)
        return pack([(top, kept), (self.field(value, 0, amount) if kind == "ror" else 0, amount)])

    def inverted(self, value: Bits) -> Bits:
        if isinstance(value, Packed):
            return Packed([(-1 - piece, width) for piece, width in value.pieces])
        return -1 - value

    def _with_constant(self, logic: Logic, number: Number, constant: int, bits: int) -> Bits:
        low, high = bounds(number)
        if high - low <= 1:  # A mask has two values, and a line goes through any two points.
            start, end = logic(low, constant), logic(high, constant)
            slope = self.exact(end - start, bits, True)
            assert isinstance(slope, int)
            return (number - low) * slope + start
        runs: list[tuple[Bits, int]] = []
        start = 0
        for bit, run in itertools.groupby(constant >> place & 1 for place in range(bits)):
            width = len(list(run))
            from_zero, from_one = logic(0, bit) & 1, logic(1, bit) & 1
            if from_zero == from_one:
                runs.append((-from_zero, width))
            else:
                part = self.field(number, start, width)
                runs.append((part if from_one else self.inverted(part), width))
            start += width
        return pack(runs)

    def _logic_in_field(self, logic: Logic, first: Number, second: Number, bits: int) -> Bits:
        if isinstance(second, int):
            return self._with_constant(logic, first, second, bits)
        if isinstance(first, int):
            return self._with_constant(logic, second, first, bits)
        if first is second:
            return 0 if logic is operator.xor else first
        return self.applied(logic, [first, second], bits)

    def logic(self, logic: Logic, first: Bits, second: Bits, bits: int) -> Bits:
        """`logic` is the `and_`, `or_` or `xor` of the module `operator`."""
        if isinstance(first, int) and isinstance(second, int):
            return logic(first, second) & ones(bits)
        results = []
        for start, width in _cuts([first, second], bits):
            left, right = (self.number(self.field(each, start, width)) for each in (first, second))
            results.append((self._logic_in_field(logic, left, right, width), width))
        return pack(results)

    def applied(self, function: Callable[..., int], operands: list[Bits], bits: int) -> Number:
        """Any other function of unsigned operands. No proof can see through it."""
        exact = [self.exact(operand, bits, False) for operand in operands]
        mask = ones(bits)
        return self.opaque(lambda *values: function(*values) & mask, exact, (0, mask), NO_FORMULA)

    def unknown(self, bits: int, reason: str) -> Number:
        """Whatever a register or an address held before the call."""
        return self.opaque(lambda: 0, [], (0, ones(bits)), reason)

    def _distance(self, first: Number, second: Number, bits: int) -> int | None:
        """The difference modulo 2^bits, if it is the same for all inputs."""
        difference = first - second
        if isinstance(difference, Formula):
            difference = congruent(difference, bits)
        if isinstance(difference, Formula):
            return None
        return (difference - lowest(bits, True) & ones(bits)) + lowest(bits, True)

    def within(self, value: Bits, start: int, length: int, bits: int) -> Number:
        """1 if, modulo 2^bits, the value is one of `length` numbers from `start` on."""
        number = self.number(value)
        if isinstance(number, Formula) and bounds(number)[1] - bounds(number)[0] > ones(bits):
            number = congruent(number, bits)
        low, high = bounds(number)
        if high - low > ones(bits):
            number = self.wrapped(number, bits, start)
            low, high = bounds(number)
        self.settle(number)
        inside: Number = 0
        for turn in range(low - start >> bits, (high - start >> bits) + 1):
            first = start + (turn << bits)
            inside += self.at_least(number, first) - self.at_least(number, first + length)
        return inside

    def less(self, first: Bits, second: Bits, bits: int, signed: bool) -> Number:
        """1 if the first is less than the second, and otherwise 0."""
        left, right, low = self.number(first), self.number(second), lowest(bits, signed)
        if isinstance(right, int):
            return self.within(left, low, right - low & ones(bits), bits)
        if isinstance(left, int):
            return 1 - self.within(right, low, (left - low & ones(bits)) + 1, bits)
        distance = self._distance(right, left, bits)
        if distance is not None:  # Then the first is less unless adding that distance wraps.
            return self.within(left, low, -distance & ones(bits), bits)
        return self.at_least(self.exact(right, bits, signed) - self.exact(left, bits, signed), 1)

    def choose(self, condition: Number, yes: Bits, no: Bits, bits: int) -> Bits:
        """The condition is 0 or 1."""
        if isinstance(condition, int):
            return yes if condition else no
        first, second = self.number(yes), self.number(no)
        distance = self._distance(first, second, bits)
        if distance is not None:
            return second + condition * distance
        lows, highs = zip(bounds(first), bounds(second), strict=True)
        return self.opaque(
            lambda chosen, this, that: this if chosen else that,
            [condition, first, second],
            (min(lows), max(highs)),
            "chooses between values that do not differ by a constant",
        )

    def blend(self, mask: Bits, yes: Bits, no: Bits, bits: int) -> Bits:
        """Takes each bit from `yes` where the mask has a one, and from `no` elsewhere."""
        results = []
        for start, width in _cuts([mask, yes, no], bits):
            selector, this, that = (self.field(each, start, width) for each in (mask, yes, no))
            number = self.number(selector)
            if bounds(number) == (-1, 0):
                results.append((self.choose(-number, this, that, width), width))
                continue
            this = self.logic(operator.and_, this, selector, width)
            that = self.logic(operator.and_, that, self.inverted(selector), width)
            results.append((self.logic(operator.or_, this, that, width), width))
        return pack(results)
