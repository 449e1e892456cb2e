"""What the loads and stores of both instruction sets have in common."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from armlattice.isa.semantics.machine import Effect, Machine, Reader, Writer
from armlattice.isa.semantics.words import Bits, join


class Addressing(NamedTuple):
    base: Reader
    offset: Reader
    """It is added to the base to give the address."""
    step: Reader | None = None
    """It is added to the base register, if that changes."""
    write_base: Writer | None = None

    def resolve(self, machine: Machine) -> tuple[int, int]:
        """The address, and the base register's next value."""
        base = machine.pointer(self.base(machine))
        offset = machine.pointer(self.offset(machine))
        step = machine.pointer(self.step(machine)) if self.step else 0
        return machine.pointer(base + offset), machine.pointer(base + step)


def load(addressing: Addressing, size: int, write: Writer) -> Effect:
    def effect(machine: Machine) -> None:
        address, moved = addressing.resolve(machine)
        value = machine.load(address, size)
        if addressing.write_base:
            addressing.write_base(machine, moved)
        write(machine, value)

    return effect


def store(addressing: Addressing, size: int, read: Reader) -> Effect:
    def effect(machine: Machine) -> None:
        address, moved = addressing.resolve(machine)
        value = read(machine)
        # A push moves the stack pointer first, so that what it stores lies above it.
        grows_down = addressing.write_base and moved <= address
        if addressing.write_base and grows_down:
            addressing.write_base(machine, moved)
        machine.store(address, value, size)
        if addressing.write_base and not grows_down:
            addressing.write_base(machine, moved)

    return effect


def gathered(readers: Sequence[Reader], bits: int, lane_bits: int = 0) -> Reader:
    """Registers of `bits` bits as they lie in memory: in turn, or else interleaved by lanes."""
    if not lane_bits:
        return lambda machine: join([read(machine) for read in readers], bits)

    def interleave(machine: Machine) -> Bits:
        rows = [machine.lanes(read(machine), lane_bits, bits // lane_bits) for read in readers]
        return join([lane for group in zip(*rows, strict=True) for lane in group], lane_bits)

    return interleave


def scattered(writers: Sequence[Writer], bits: int, lane_bits: int = 0) -> Writer:
    """The reverse of `gathered`."""
    count, unit = len(writers), lane_bits or bits

    def write_all(machine: Machine, value: Bits) -> None:
        lanes = machine.lanes(value, unit, count * bits // unit)
        for index, write in enumerate(writers):
            write(machine, join(lanes[index::count], unit))

    return write_all


def converting(write: Writer, convert: Callable[[Machine, Bits], Bits]) -> Writer:
    return lambda machine, value: write(machine, convert(machine, value))


def extending(write: Writer, bits: int, signed: bool, width: int) -> Writer:
    return converting(write, lambda machine, value: machine.extended(value, bits, signed, width))


def repeating(write: Writer, bits: int, width: int) -> Writer:
    return converting(write, lambda _, value: join([value] * (width // bits), bits))


def truncated(read: Reader, bits: int) -> Reader:
    return lambda machine: machine.field(read(machine), 0, bits)
