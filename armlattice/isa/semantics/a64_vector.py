"""NEON on AArch64."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from armlattice.isa.semantics import a64_integer, lanes
from armlattice.isa.semantics.lanes import LOGIC, OPERATIONS, LaneReader, LaneWriter
from armlattice.isa.semantics.machine import A64, Effect, Machine, immediate
from armlattice.isa.semantics.words import Bits, join, ones, pack

_LANE_BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}
_VECTOR = re.compile(r"v(?P<index>\d+)\.(?P<count>\d*)(?P<size>[bhsd])(\[(?P<lane>\w+)\])?")
_SCALAR = re.compile(r"(?P<size>[bhsdq])(?P<index>\d+)")
_HALF = A64.vector_bits // 2

_RENAMED = {
    **{f"cm{order}": f"sc{order}" for order in ("eq", "ge", "gt", "le", "lt")},
    **{"cmhi": "ucgt", "cmhs": "ucge", "cmtst": "tst", "addp": "padd"},
    **{"xtn": "movn", "sqxtn": "sqmovn", "uqxtn": "uqmovn", "sxtl": "smovl", "uxtl": "umovl"},
}
"""Each as its sign and its name in OPERATIONS."""


@dataclass(frozen=True)
class Vector:
    """An operand: the low lanes of a register, or one lane of it."""

    index: int
    bits: int
    count: int
    lane: int | None = None

    @property
    def width(self) -> int:
        return self.bits * self.count

    def read(self, machine: Machine) -> Bits:
        return machine.field(machine.vectors[self.index], (self.lane or 0) * self.bits, self.width)

    def write(self, machine: Machine, value: Bits) -> None:
        """A write to one lane keeps the others, and any other write clears what is above it."""
        if self.lane is None:
            value = pack([(value, self.width), (0, A64.vector_bits - self.width)])
        else:
            old, start = machine.vectors[self.index], self.lane * self.bits
            value = machine.inserted(old, A64.vector_bits, value, start, self.bits)
        machine.vectors[self.index] = value

    def lanes(self, machine: Machine) -> Sequence[Bits]:
        return machine.lanes(machine.vectors[self.index], self.bits, self.count)

    def write_lanes(self, machine: Machine, values: Sequence[Bits]) -> None:
        self.write(machine, join(values, self.bits))


def is_vector(text: str) -> bool:
    return bool(_VECTOR.fullmatch(text) or _SCALAR.fullmatch(text))


def vector(text: str) -> Vector:
    if found := _SCALAR.fullmatch(text):
        return Vector(int(found["index"]), _LANE_BITS[found["size"]], 1)
    if not (found := _VECTOR.fullmatch(text)):
        raise ValueError(f"{text!r} is no vector")
    index, bits = int(found["index"]), _LANE_BITS[found["size"]]
    if found["lane"]:
        return Vector(index, bits, 1, int(found["lane"], 0))
    return Vector(index, bits, int(found["count"]))


def vector_list(text: str) -> list[Vector]:
    listed, _, lane = text.removeprefix("{").partition("}")
    return [vector(each.strip() + lane) for each in listed.split(",")]


def _source(text: str, count: int, upper: bool) -> LaneReader:
    """`count` lanes. With `upper`, they are the top ones of a vector that has twice as many."""
    if text.startswith("#"):
        repeated = [immediate(text)] * count
        return lambda _: repeated
    operand = vector(text)
    if operand.lane is not None:
        return lambda machine: [operand.read(machine)] * count
    if upper and operand.count > count:
        return lambda machine: operand.lanes(machine)[count:]
    return operand.lanes


def _upper_half(destination: Vector) -> LaneWriter:
    half = Vector(destination.index, _HALF, 1, lane=1)
    return lambda machine, values: half.write(machine, join(values, destination.bits))


def _lanewise(name: str, operands: list[str]) -> Effect:
    upper = name.endswith("2")
    name = name.removesuffix("2")
    name = _RENAMED.get(name, name)
    operation = OPERATIONS[name if name in OPERATIONS or name[0] not in "su" else name[1:]]
    signed = name not in OPERATIONS and name.startswith("s")
    destination = vector(operands[0])
    count, write = destination.count, destination.write_lanes
    bits = destination.bits // 2 if operation.shape in ("long", "wide") else destination.bits
    writes: LaneWriter = write
    if operation.shape == "narrow":
        bits, count = 2 * destination.bits, vector(operands[1]).count
        writes = _upper_half(destination) if upper else write
    sources = [_source(text, count, upper) for text in operands[1:]]
    return lanes.lanewise(operation, bits, signed, sources, destination.lanes, writes)


def _repeated_immediate(operands: list[str]) -> Bits:
    destination, value = vector(operands[0]), immediate(operands[1])
    if operands[2:]:
        kind, amount = operands[2].split()
        value = value << immediate(amount) | (ones(immediate(amount)) if kind == "msl" else 0)
    return join([value] * destination.count, destination.bits)


def _logic(name: str, operands: list[str]) -> Effect:
    destination, logic = vector(operands[0]), LOGIC[name]
    if operands[1].startswith("#"):
        first, second, fixed = destination, None, _repeated_immediate(operands)
    else:
        first, second, fixed = vector(operands[1]), vector(operands[2]), 0

    def effect(machine: Machine) -> None:
        old, a = destination.read(machine), first.read(machine)
        b = second.read(machine) if second else fixed
        destination.write(machine, logic(machine, old, a, b, destination.width))

    return effect


def _move(name: str, operands: list[str]) -> Effect:
    """Between two vectors, or between a vector and an integer register."""
    to, source = operands
    if not is_vector(to):
        write, part, bits = a64_integer.writer(to), vector(source), a64_integer.width(to)
        return lambda machine: write(
            machine, machine.extended(part.read(machine), part.width, name == "smov", bits)
        )
    if source.startswith("#"):
        raise KeyError(name)  # a floating-point constant
    destination = vector(to)
    read = vector(source).read if is_vector(source) else a64_integer.reader(source)
    if name == "dup":
        return lambda machine: destination.write_lanes(
            machine, [machine.field(read(machine), 0, destination.bits)] * destination.count
        )
    return lambda machine: destination.write(
        machine, machine.field(read(machine), 0, destination.width)
    )


def _rearranged(machine: Machine, name: str, sources: list[Vector], start: int) -> Sequence[Bits]:
    first, last = sources[0], sources[-1]
    if name.startswith("rev"):
        return lanes.reversed_in_groups(first.lanes(machine), int(name[3:]) // first.bits)
    if name == "tbl":
        table = [byte for each in sources[:-1] for byte in each.lanes(machine)]
        return lanes.looked_up(machine, table, last.lanes(machine))
    both = lanes.permuted(name[:3], first.lanes(machine), last.lanes(machine))
    return both[start : start + first.count]


def _rearrangement(name: str, operands: list[str]) -> Effect:
    destination = vector(operands[0])
    if name == "ext":
        low, high, start = vector(operands[1]), vector(operands[2]), 8 * immediate(operands[3])

        def extract(machine: Machine) -> None:
            both = join([low.read(machine), high.read(machine)], destination.width)
            destination.write(machine, machine.field(both, start, destination.width))

        return extract
    sources = [each for text in operands[1:] for each in vector_list(text)]
    start = destination.count if name.endswith("2") else 0
    return lambda machine: destination.write_lanes(
        machine, _rearranged(machine, name, sources, start)
    )


def decode(name: str, operands: list[str]) -> Effect:
    if name in ("mov", "fmov", "umov", "smov", "ins", "dup"):
        return _move(name, operands)
    destination = vector(operands[0])
    if name in ("movi", "mvni"):
        value = _repeated_immediate(operands)
        return lambda machine: destination.write(
            machine, value if name == "movi" else machine.inverted(value)
        )
    if name in ("mvn", "not"):
        source = vector(operands[1])
        return lambda machine: destination.write(machine, machine.inverted(source.read(machine)))
    if name == "addv" or (name == "addp" and len(operands) == 2):
        terms = vector(operands[1]).lanes
        return lambda machine: destination.write(machine, sum(map(machine.number, terms(machine))))
    if name in LOGIC:
        return _logic(name, operands)
    if re.fullmatch(r"(zip|uzp|trn)[12]|rev(16|32|64)|ext|tbl", name):
        return _rearrangement(name, operands)
    return _lanewise(name, operands)
