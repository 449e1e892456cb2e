"""NEON on 32-bit Arm, and the moves to and from its registers, which the Cortex-M4 has too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from armlattice.isa.semantics import a32_integer, accesses, lanes, scalar
from armlattice.isa.semantics.lanes import LOGIC, OPERATIONS, LaneReader
from armlattice.isa.semantics.machine import A32, Effect, Machine, Reader, Writer, immediate
from armlattice.isa.semantics.words import Bits, join

_WIDTHS = {"s": 32, "d": 64, "q": 128}
_REGISTER = re.compile(r"(?P<kind>[sdq])(?P<index>\d+)(\[(?P<lane>\d)\])?")
_UNIT = A32.vector_bits

_EXCHANGES = ("zip", "uzp", "trn", "swp")
_OTHERS = ("mov", "mvn", "dup", "ext", "tbl", "rev16", "rev32", "rev64")
NAMES = tuple(f"v{name}" for name in (*OPERATIONS, *LOGIC, *_EXCHANGES, *_OTHERS))


@dataclass(frozen=True)
class Vector:
    """An operand. The registers s, d and q overlap, so each is a run of bits in one row."""

    start: int
    width: int

    def read(self, machine: Machine) -> Bits:
        index, offset = divmod(self.start, _UNIT)
        if self.width > _UNIT:
            return join(machine.vectors[index : index + 2], _UNIT)
        return machine.field(machine.vectors[index], offset, self.width)

    def write(self, machine: Machine, value: Bits) -> None:
        index, offset = divmod(self.start, _UNIT)
        if self.width > _UNIT:
            machine.vectors[index : index + 2] = machine.lanes(value, _UNIT, 2)
        else:
            old = machine.vectors[index]
            machine.vectors[index] = machine.inserted(old, _UNIT, value, offset, self.width)

    def lanes(self, machine: Machine, bits: int) -> Sequence[Bits]:
        return machine.lanes(self.read(machine), bits, self.width // bits)

    def write_lanes(self, machine: Machine, values: Sequence[Bits]) -> None:
        self.write(machine, join(values, self.width // len(values)))


def vector(text: str, lane_bits: int = 0) -> Vector:
    if not (found := _REGISTER.fullmatch(text)):
        raise ValueError(f"{text!r} is no vector")
    width = _WIDTHS[found["kind"]]
    start = int(found["index"]) * width
    if found["lane"]:
        return Vector(start + int(found["lane"]) * lane_bits, lane_bits)
    return Vector(start, width)


def listed(text: str) -> list[str]:
    return [each.strip() for each in text.strip("{}").split(",")]


def _source(text: str, bits: int, count: int) -> LaneReader:
    if text.startswith("#"):
        repeated = [immediate(text)] * count
        return lambda _: repeated
    operand = vector(text, bits)
    if "[" in text:
        return lambda machine: [operand.read(machine)] * count
    return partial(operand.lanes, bits=operand.width // count)


def _lanewise(name: str, signed: bool, bits: int, operands: list[str]) -> Effect:
    operation, destination = OPERATIONS[name], vector(operands[0])
    result_bits = {"long": 2 * bits, "wide": 2 * bits, "narrow": bits // 2}.get(
        operation.shape, bits
    )
    sources = [_source(text, bits, destination.width // result_bits) for text in operands[1:]]
    old = partial(destination.lanes, bits=result_bits)
    return lanes.lanewise(operation, bits, signed, sources, old, destination.write_lanes)


def _whole(text: str, bits: int, width: int) -> Reader:
    """A register, or an immediate in each lane of one."""
    if not text.startswith("#"):
        return vector(text).read
    value = join([immediate(text)] * (width // bits), bits)
    return lambda _: value


def _logic(name: str, bits: int, operands: list[str]) -> Effect:
    destination, logic = vector(operands[0]), LOGIC[name]
    first, second = (_whole(text, bits, destination.width) for text in operands[-2:])

    def effect(machine: Machine) -> None:
        old, a, b = destination.read(machine), first(machine), second(machine)
        destination.write(machine, logic(machine, old, a, b, destination.width))

    return effect


def _part(text: str, signed: bool, bits: int) -> tuple[int, Reader, Writer]:
    """The width of one operand of a move, and how it is read and written."""
    if not a32_integer.is_register(text):
        operand = vector(text, bits)
        return operand.width, operand.read, operand.write
    write = accesses.extending(a32_integer.writer(text), bits, signed, A32.word_bits)
    return bits, accesses.truncated(a32_integer.reader(text), bits), write


def _move(signed: bool, bits: int, operands: list[str]) -> Effect:
    """Either side may be two registers."""
    if operands[1].startswith("#"):
        destination = vector(operands[0])
        return scalar.assign(destination.write, _whole(operands[1], bits, destination.width))
    if not any("[" in text for text in operands):
        bits = A32.word_bits
    parts = [_part(text, signed, bits) for text in operands]
    half = sum(width for width, _, _ in parts) // 2
    to, sources = parts[: half // parts[0][0]], parts[half // parts[0][0] :]
    write = accesses.scattered([write for _, _, write in to], to[0][0])
    return scalar.assign(write, accesses.gathered([read for _, read, _ in sources], sources[0][0]))


def _exchange(name: str, bits: int, operands: list[str]) -> Effect:
    first, second = map(vector, operands)

    def effect(machine: Machine) -> None:
        if name == "swp":
            both = [second.read(machine), first.read(machine)]
        else:
            both = lanes.permuted(name, first.lanes(machine, bits), second.lanes(machine, bits))
        first.write_lanes(machine, both[: len(both) // 2])
        second.write_lanes(machine, both[len(both) // 2 :])

    return effect


def _rearranged(name: str, bits: int, width: int, operands: list[str]) -> Reader:
    if name == "dup":
        _, element, _ = _part(operands[0], False, bits)
        return lambda machine: join([element(machine)] * (width // bits), bits)
    if name == "mvn":
        source = _whole(operands[0], bits, width)
        return lambda machine: machine.inverted(source(machine))
    if name == "ext":
        both = accesses.gathered([vector(text).read for text in operands[:2]], width)
        return lambda machine: machine.field(both(machine), bits * immediate(operands[2]), width)
    last = vector(operands[-1])
    if name == "tbl":
        table = [vector(text) for text in listed(operands[0])]

        def look_up(machine: Machine) -> Bits:
            entries = [byte for each in table for byte in each.lanes(machine, 8)]
            return join(lanes.looked_up(machine, entries, last.lanes(machine, 8)), 8)

        return look_up
    group = int(name.removeprefix("rev")) // bits
    return lambda machine: join(lanes.reversed_in_groups(last.lanes(machine, bits), group), bits)


def decode(name: str, kind: str, operands: list[str]) -> Effect:
    """`kind` is what follows the dot, such as `s16`."""
    name, signed = name.removeprefix("v"), kind.startswith("s")
    copies = name == "mov" and not operands[1].startswith("#")
    # This fails for floating-point and polynomial lanes, unless they are only copied.
    bits = int(kind.lstrip("suif" if copies else "sui") or A32.word_bits)
    if name == "mov":
        return _move(signed, bits, operands)
    if name in LOGIC:
        return _logic(name, bits, operands)
    if name in _EXCHANGES:
        return _exchange(name, bits, operands)
    if name in _OTHERS:
        destination = vector(operands[0])
        result = _rearranged(name, bits, destination.width, operands[1:])
        return scalar.assign(destination.write, result)
    return _lanewise(name, signed, bits, operands)
