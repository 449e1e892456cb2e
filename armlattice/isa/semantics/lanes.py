"""What NEON does to each lane, which is the same in both instruction sets.

Operations have their 32-bit names without the `v`. Each instruction set supplies the operands.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from armlattice.isa.semantics.formulas import Number
from armlattice.isa.semantics.machine import Effect, Machine
from armlattice.isa.semantics.words import Bits, lowest, ones

LaneReader = Callable[[Machine], Sequence[Bits]]
LaneWriter = Callable[[Machine, Sequence[Bits]], None]


class Lane(NamedTuple):
    """The operations on lanes of one type."""

    machine: Machine
    bits: int
    signed: bool

    def exact(self, value: Bits) -> Number:
        return self.machine.exact(value, self.bits, self.signed)

    def saturated(self, number: Number) -> Number:
        low = lowest(self.bits, self.signed)
        return self.machine.clamped(number, low, low + ones(self.bits))

    def move(self, a: Bits) -> Bits:
        return a

    def add(self, a: Bits, b: Bits) -> Bits:
        return self.machine.number(a) + self.machine.number(b)

    def subtract(self, a: Bits, b: Bits) -> Bits:
        return self.machine.number(a) - self.machine.number(b)

    def negate(self, a: Bits) -> Bits:
        return self.subtract(0, a)

    def absolute(self, a: Bits) -> Bits:
        return self.machine.choose(
            self.machine.less(a, 0, self.bits, True), self.negate(a), a, self.bits
        )

    def multiply(self, a: Bits, b: Bits) -> Bits:
        return self.machine.times(a, b, self.bits)

    def add_saturating(self, a: Bits, b: Bits) -> Bits:
        return self.saturated(self.exact(a) + self.exact(b))

    def subtract_saturating(self, a: Bits, b: Bits) -> Bits:
        return self.saturated(self.exact(a) - self.exact(b))

    def add_halving(self, a: Bits, b: Bits) -> Bits:
        return self.machine.floor(self.exact(a) + self.exact(b), 1)

    def add_halving_rounded(self, a: Bits, b: Bits) -> Bits:
        return self.machine.floor(self.exact(a) + self.exact(b) + 1, 1)

    def subtract_halving(self, a: Bits, b: Bits) -> Bits:
        return self.machine.floor(self.exact(a) - self.exact(b), 1)

    def _doubled(self, a: Bits, b: Bits) -> Number:
        return self.machine.multiply(self.exact(a), self.exact(b)) * 2

    def _high(self, number: Number) -> Bits:
        return self.saturated(self.machine.floor(number, self.bits))

    def multiply_high(self, a: Bits, b: Bits) -> Bits:
        return self._high(self._doubled(a, b))

    def multiply_high_rounded(self, a: Bits, b: Bits) -> Bits:
        return self._high(self._doubled(a, b) + (1 << self.bits - 1))

    def add_high_rounded(self, old: Bits, a: Bits, b: Bits) -> Bits:
        return self._high((self.exact(old) * 2 + 1) * (1 << self.bits - 1) + self._doubled(a, b))

    def subtract_high_rounded(self, old: Bits, a: Bits, b: Bits) -> Bits:
        return self._high((self.exact(old) * 2 + 1) * (1 << self.bits - 1) - self._doubled(a, b))

    def _less(self, a: Bits, b: Bits) -> Number:
        return self.machine.less(a, b, self.bits, self.signed)

    def minimum(self, a: Bits, b: Bits) -> Bits:
        return self.machine.choose(self._less(a, b), a, b, self.bits)

    def maximum(self, a: Bits, b: Bits) -> Bits:
        return self.machine.choose(self._less(a, b), b, a, self.bits)

    def is_less(self, a: Bits, b: Bits) -> Bits:
        return -self._less(a, b)

    def is_greater(self, a: Bits, b: Bits) -> Bits:
        return -self._less(b, a)

    def is_at_least(self, a: Bits, b: Bits) -> Bits:
        return self._less(a, b) - 1

    def is_at_most(self, a: Bits, b: Bits) -> Bits:
        return self._less(b, a) - 1

    def is_equal(self, a: Bits, b: Bits) -> Bits:
        return -self.machine.within(self.subtract(a, b), 0, 1, self.bits)

    def shares_bits(self, a: Bits, b: Bits) -> Bits:
        shared = self.machine.logic(operator.and_, a, b, self.bits)
        return self.machine.within(shared, 0, 1, self.bits) - 1

    def _amount(self, value: Bits) -> int:
        """A shift by a register takes the lane's low byte, as a signed number."""
        byte = self.machine.known(self.machine.field(value, 0, 8), 8, "a shift")
        return byte - 2 * (byte & 0x80)

    def shift_right(self, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        return self.machine.shifted("asr" if self.signed else "lsr", a, b, self.bits)

    def shift_right_rounded(self, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        return self.machine.floor(self.exact(a) + (1 << b >> 1), b)

    def shift_left(self, a: Bits, b: Bits) -> Bits:
        amount = self._amount(b)
        if amount < 0:
            return self.shift_right(a, -amount)
        return self.machine.shifted("lsl", a, amount, self.bits)

    def shift_left_rounded(self, a: Bits, b: Bits) -> Bits:
        amount = self._amount(b)
        return self.shift_right_rounded(a, -amount) if amount < 0 else self.shift_left(a, b)

    def insert_left(self, old: Bits, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        kept = self.bits - b
        return self.machine.inserted(old, self.bits, self.machine.field(a, 0, kept), b, kept)

    def insert_right(self, old: Bits, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        kept = self.bits - b
        return self.machine.inserted(old, self.bits, self.machine.field(a, b, kept), 0, kept)

    def _top_half(self, value: Bits, rounding: int = 0) -> Bits:
        half = self.bits // 2
        return self.machine.field(self.add(value, rounding << half - 1), half, half)

    def add_top(self, a: Bits, b: Bits) -> Bits:
        return self._top_half(self.add(a, b))

    def add_top_rounded(self, a: Bits, b: Bits) -> Bits:
        return self._top_half(self.add(a, b), rounding=1)

    def subtract_top(self, a: Bits, b: Bits) -> Bits:
        return self._top_half(self.subtract(a, b))

    def low_half(self, a: Bits) -> Bits:
        return self.machine.field(a, 0, self.bits // 2)

    def narrow_saturating(self, a: Bits) -> Bits:
        return self._replace(bits=self.bits // 2).saturated(self.exact(a))

    def narrow_shifted(self, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        return self.machine.field(a, b, self.bits // 2)

    def narrow_shifted_rounded(self, a: Bits, b: Bits) -> Bits:
        assert isinstance(b, int)
        return self.narrow_shifted(self.add(a, 1 << b >> 1), b)


class LaneOperation(NamedTuple):
    function: Callable[..., Bits]
    shape: Literal["same", "long", "wide", "narrow", "pairwise"] = "same"
    """A long operation widens its operands first, and a wide one only its second operand."""
    accumulate: Callable[[Lane, Bits, Bits], Bits] | None = None
    """Combines the destination's old value with the function's result."""
    reads_destination: bool = False
    """Whether the function takes the destination's old value as its first operand."""


OPERATIONS = {
    "add": LaneOperation(Lane.add),
    "sub": LaneOperation(Lane.subtract),
    "neg": LaneOperation(Lane.negate),
    "abs": LaneOperation(Lane.absolute),
    "mul": LaneOperation(Lane.multiply),
    "mla": LaneOperation(Lane.multiply, accumulate=Lane.add),
    "mls": LaneOperation(Lane.multiply, accumulate=Lane.subtract),
    "qadd": LaneOperation(Lane.add_saturating),
    "qsub": LaneOperation(Lane.subtract_saturating),
    "hadd": LaneOperation(Lane.add_halving),
    "rhadd": LaneOperation(Lane.add_halving_rounded),
    "hsub": LaneOperation(Lane.subtract_halving),
    "qdmulh": LaneOperation(Lane.multiply_high),
    "qrdmulh": LaneOperation(Lane.multiply_high_rounded),
    "qrdmlah": LaneOperation(Lane.add_high_rounded, reads_destination=True),
    "qrdmlsh": LaneOperation(Lane.subtract_high_rounded, reads_destination=True),
    "min": LaneOperation(Lane.minimum),
    "max": LaneOperation(Lane.maximum),
    "clt": LaneOperation(Lane.is_less),
    "cgt": LaneOperation(Lane.is_greater),
    "cge": LaneOperation(Lane.is_at_least),
    "cle": LaneOperation(Lane.is_at_most),
    "ceq": LaneOperation(Lane.is_equal),
    "tst": LaneOperation(Lane.shares_bits),
    "shl": LaneOperation(Lane.shift_left),
    "rshl": LaneOperation(Lane.shift_left_rounded),
    "shr": LaneOperation(Lane.shift_right),
    "rshr": LaneOperation(Lane.shift_right_rounded),
    "sra": LaneOperation(Lane.shift_right, accumulate=Lane.add),
    "rsra": LaneOperation(Lane.shift_right_rounded, accumulate=Lane.add),
    "sli": LaneOperation(Lane.insert_left, reads_destination=True),
    "sri": LaneOperation(Lane.insert_right, reads_destination=True),
    "padd": LaneOperation(Lane.add, "pairwise"),
    "movl": LaneOperation(Lane.move, "long"),
    "shll": LaneOperation(Lane.shift_left, "long"),
    "addl": LaneOperation(Lane.add, "long"),
    "subl": LaneOperation(Lane.subtract, "long"),
    "mull": LaneOperation(Lane.multiply, "long"),
    "mlal": LaneOperation(Lane.multiply, "long", accumulate=Lane.add),
    "mlsl": LaneOperation(Lane.multiply, "long", accumulate=Lane.subtract),
    "addw": LaneOperation(Lane.add, "wide"),
    "subw": LaneOperation(Lane.subtract, "wide"),
    "movn": LaneOperation(Lane.low_half, "narrow"),
    "qmovn": LaneOperation(Lane.narrow_saturating, "narrow"),
    "shrn": LaneOperation(Lane.narrow_shifted, "narrow"),
    "rshrn": LaneOperation(Lane.narrow_shifted_rounded, "narrow"),
    "addhn": LaneOperation(Lane.add_top, "narrow"),
    "raddhn": LaneOperation(Lane.add_top_rounded, "narrow"),
    "subhn": LaneOperation(Lane.subtract_top, "narrow"),
}


def lanewise(
    operation: LaneOperation,
    bits: int,
    signed: bool,
    sources: Sequence[LaneReader],
    old: LaneReader,
    write: LaneWriter,
) -> Effect:
    """`bits` is the width of the last source's lanes, and `old` reads the destination."""
    widened = {"long": 0, "wide": 1}.get(operation.shape, len(sources))  # the first that is

    def effect(machine: Machine) -> None:
        narrow = Lane(machine, bits, signed)
        lane = Lane(machine, 2 * bits, signed) if operation.shape in ("long", "wide") else narrow
        operands = [read(machine) for read in sources]
        operands[widened:] = [list(map(narrow.exact, each)) for each in operands[widened:]]
        if operation.shape == "pairwise":
            both = [*operands[0], *operands[1]]
            operands = [both[::2], both[1::2]]
        if operation.reads_destination:
            operands.insert(0, old(machine))
        results = [operation.function(lane, *each) for each in zip(*operands, strict=True)]
        if accumulate := operation.accumulate:
            results = [accumulate(lane, *each) for each in zip(old(machine), results, strict=True)]
            # This often ends a reduction. A name rounds its bounds inwards to whole numbers.
            for result in results:
                machine.settle(machine.number(result))
        write(machine, results)

    return effect


def permuted(kind: str, first: Sequence[Bits], second: Sequence[Bits]) -> list[Bits]:
    """Both results of a `zip`, `uzp` or `trn`, one after the other."""
    if kind == "uzp":
        return [*first[::2], *second[::2], *first[1::2], *second[1::2]]
    pairs = list(zip(first, second, strict=True))
    if kind == "trn":
        pairs = pairs[::2] + pairs[1::2]
    return [lane for pair in pairs for lane in pair]


def reversed_in_groups(lanes: Sequence[Bits], group: int) -> list[Bits]:
    return [lanes[index ^ group - 1] for index in range(len(lanes))]


def looked_up(machine: Machine, table: Sequence[Bits], indices: Sequence[Bits]) -> list[Bits]:
    """Bytes of a table. An index beyond it gives 0."""
    places = (machine.known(index, 8, "an index") for index in indices)
    return [table[place] if place < len(table) else 0 for place in places]


def _and_not(machine: Machine, _: Bits, a: Bits, b: Bits, bits: int) -> Bits:
    return machine.logic(operator.and_, a, machine.inverted(b), bits)


def _or_not(machine: Machine, _: Bits, a: Bits, b: Bits, bits: int) -> Bits:
    return machine.logic(operator.or_, a, machine.inverted(b), bits)


LOGIC: dict[str, Callable[[Machine, Bits, Bits, Bits, int], Bits]] = {
    "and": lambda machine, _, a, b, bits: machine.logic(operator.and_, a, b, bits),
    "orr": lambda machine, _, a, b, bits: machine.logic(operator.or_, a, b, bits),
    "eor": lambda machine, _, a, b, bits: machine.logic(operator.xor, a, b, bits),
    "bic": _and_not,
    "orn": _or_not,
    "bsl": lambda machine, old, a, b, bits: machine.blend(old, a, b, bits),
    "bit": lambda machine, old, a, b, bits: machine.blend(b, a, old, bits),
    "bif": lambda machine, old, a, b, bits: machine.blend(b, old, a, bits),
}
"""Operations on whole registers, from the destination's old value and two operands."""
