"""A processor whose registers and memory may hold formulas."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from armlattice.isa.semantics import flags
from armlattice.isa.semantics.bounds import bounds
from armlattice.isa.semantics.formulas import Number
from armlattice.isa.semantics.memory import Memory, Region, StuckError
from armlattice.isa.semantics.words import Bits, Words, ones

UNSET = "depends on what a register held before the call"
VECTOR_REGISTERS = 32


class BelowStackError(StuckError):
    pass


class Shape(NamedTuple):
    """The registers of an instruction set."""

    word_bits: int
    registers: int
    vector_bits: int
    stack_pointer: int
    link_register: int
    argument_registers: int


A64 = Shape(
    64, registers=32, vector_bits=128, stack_pointer=31, link_register=30, argument_registers=8
)
A32 = Shape(
    32, registers=15, vector_bits=64, stack_pointer=13, link_register=14, argument_registers=4
)


class Machine(Words):
    def __init__(
        self, shape: Shape, modulus: int, regions: Sequence[Region], stack: Region
    ) -> None:
        super().__init__(modulus)
        self.shape, self._stack = shape, stack
        self.memory = Memory(self, [*regions, stack])
        self.registers: list[Bits] = [
            self.unknown(shape.word_bits, UNSET) for _ in range(shape.registers)
        ]
        self.vectors: list[Bits] = [
            self.unknown(shape.vector_bits, UNSET) for _ in range(VECTOR_REGISTERS)
        ]
        unset = self.unknown_flag
        self.flags = flags.Flags(unset, unset, unset, unset)
        self.lane_flags: list[flags.Flag] = [unset] * 4
        """The flags GE of 32-bit Arm, which `sel` reads: one for each halfword or each byte."""
        self.next = 0
        """The address of the instruction that is to follow."""

    def unknown_flag(self) -> Number:
        return self.unknown(1, "depends on a flag whose value the proof does not know")

    def holds(self, condition: str) -> Number:
        return flags.holds(self, self.flags, condition)

    def known(self, value: Bits, bits: int, what: str) -> int:
        """A value that must be the same for all inputs, as an unsigned number."""
        if isinstance(value, int):
            return value & ones(bits)
        low, high = bounds(self.exact(value, bits, False))
        if low != high:
            raise StuckError(f"has {what} that depends on the data")
        return low

    def decides(self, condition: Number) -> bool:
        return bool(self.known(condition, 1, "a condition"))

    def pointer(self, value: Bits) -> int:
        return self.known(value, self.shape.word_bits, "an address")

    def _require_allocated(self, address: int) -> None:
        in_stack = 0 <= address - self._stack.start < self._stack.size
        if in_stack and address < self.pointer(self.registers[self.shape.stack_pointer]):
            raise BelowStackError("keeps data below the stack pointer")

    def load(self, address: int, size: int) -> Bits:
        self._require_allocated(address)
        return self.memory.load(address, size)

    def store(self, address: int, value: Bits, size: int) -> None:
        self._require_allocated(address)
        self.memory.store(address, value, size)


Effect = Callable[[Machine], None]
"""What one instruction does."""
Reader = Callable[[Machine], Bits]
Writer = Callable[[Machine, Bits], None]


def no_effect(_: Machine) -> None:
    pass


def constant(value: int) -> Reader:
    return lambda _: value


def split_operands(text: str) -> list[str]:
    """At the commas that are in no brackets."""
    return [each.strip() for each in re.findall(r"(?:\{[^}]*\}|\[[^\]]*\]|[^,])+", text)]


def immediate(text: str) -> int:
    """Raises ValueError for an operand of any other kind."""
    if not text.startswith("#"):
        raise ValueError(f"{text!r} is no immediate")
    digits = text[1:]
    return int(digits, 16 if "0x" in digits else 10)
