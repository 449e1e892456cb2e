"""The integer instructions and the branches of 32-bit Arm, in its Arm and Thumb encodings."""

import re
from typing import NamedTuple

from armlattice.isa.semantics import flags, scalar
from armlattice.isa.semantics.lanes import LOGIC
from armlattice.isa.semantics.machine import (
    A32,
    Effect,
    Machine,
    Reader,
    Writer,
    constant,
    immediate,
)
from armlattice.isa.semantics.words import Bits, join, ones

BITS = A32.word_bits
_MASK = ones(BITS)
_NUMBERS = {f"r{number}": number for number in range(13)}
_NUMBERS |= {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14}
_THUMB_BIT = 1
_LARGEST_PLAIN_IMMEDIATE = 255  # A larger one is rotated, and the rotation may set the carry flag.

_ARITHMETIC = ("add", "sub", "adc", "sbc", "rsb", "rsc")
_LOGICAL = ("and", "orr", "eor", "bic", "orn")
MAY_SET_FLAGS = (*_ARITHMETIC, *_LOGICAL, *scalar.SHIFTS, "mov", "mvn", "mul")
_TESTS = {"cmp": "sub", "cmn": "add", "tst": "and", "teq": "eor"}
_EXTENSIONS = tuple(f"{sign}xt{add}{size}" for sign in "su" for add in ("", "a") for size in "bh")
BRANCHES = ("b", "bl", "bx", "blx", "cbz", "cbnz")
NAMES = (
    *(*MAY_SET_FLAGS, *_TESTS, *_EXTENSIONS, *scalar.OTHERS),
    *("movw", "movt", "addw", "subw", "adr", "ubfx", "sbfx", "bfi", "bfc", "pkhbt", "pkhtb"),
)


class Place(NamedTuple):
    """Where an instruction lies."""

    address: int
    size: int
    thumb: bool

    @property
    def pc(self) -> int:
        """What the instruction reads in the program counter."""
        return self.address + (4 if self.thumb else 8)

    @property
    def aligned_pc(self) -> int:
        """The same for the address of a literal."""
        return self.pc & ~3


def is_register(name: str) -> bool:
    return name in _NUMBERS


def reader(name: str, pc: int | None = None) -> Reader:
    if name.startswith("#"):
        return constant(immediate(name) & _MASK)
    if name == "pc" and pc is not None:
        return constant(pc)
    index = _NUMBERS[name]
    return lambda machine: machine.registers[index]


def _jump(machine: Machine, value: Bits) -> None:
    machine.next = machine.pointer(value) & ~_THUMB_BIT


def writer(name: str) -> Writer:
    if name == "pc":
        return _jump
    index = _NUMBERS[name]

    def write(machine: Machine, value: Bits) -> None:
        machine.registers[index] = value & _MASK if isinstance(value, int) else value

    return write


def _amount(machine: Machine, read: Reader) -> int:
    return machine.known(machine.field(read(machine), 0, 8), 8, "a shift")


def flexible(operands: list[str], pc: int | None = None) -> Reader:
    """A last operand, which may be shifted."""
    read = reader(operands[0], pc)
    if len(operands) == 1:
        return read
    kind, written = operands[1].split()
    if kind not in scalar.SHIFTS:
        raise KeyError(kind)
    amount = reader(written)
    return lambda machine: machine.shifted(kind, read(machine), _amount(machine, amount), BITS)


def _shifter_carry(machine: Machine, operand: list[str]) -> flags.Flag:
    """What a logical instruction with this last operand leaves in the carry flag."""
    if len(operand) == 1:
        rotated = (
            operand[0].startswith("#")
            and not 0 <= immediate(operand[0]) <= _LARGEST_PLAIN_IMMEDIATE
        )
        return machine.unknown_flag if rotated else machine.flags.carry
    kind, written = operand[1].split()
    if not written.startswith("#"):
        return machine.unknown_flag
    value, amount = reader(operand[0])(machine), immediate(written)
    last_out = BITS - amount if kind == "lsl" else amount - 1
    return lambda: machine.exact(machine.field(value, last_out, 1), 1, False)


def _setting_flags(write: Writer, result: Reader, operand: list[str]) -> Effect:
    def effect(machine: Machine) -> None:
        value, carry = result(machine), _shifter_carry(machine, operand)
        write(machine, value)
        machine.flags = flags.of_result(machine, value, BITS, carry, machine.flags.overflow)

    return effect


def _logical_result(name: str, operands: list[str], pc: int) -> Reader:
    if name in ("mov", "mvn"):
        read = flexible(operands, pc)
        return read if name == "mov" else lambda machine: machine.inverted(read(machine))
    first, second = reader(operands[0]), flexible(operands[1:])
    if name == "mul":
        return lambda machine: machine.times(first(machine), second(machine), BITS)
    return lambda machine: LOGIC[name](machine, 0, first(machine), second(machine), BITS)


def _processing(name: str, sets_flags: bool, operands: list[str], place: Place) -> Effect:
    """An instruction of MAY_SET_FLAGS, or a test."""
    write: Writer = scalar.discard
    if name in _TESTS:
        name, sets_flags, sources = _TESTS[name], True, operands
    else:
        # Thumb has forms whose destination is their first operand too.
        short = len(operands) == 2 and name not in ("mov", "mvn")
        write, sources = writer(operands[0]), operands if short else operands[1:]
    if name in scalar.SHIFTS:
        name, sources = "mov", [sources[0], f"{name} {sources[1]}"]
    if name in _ARITHMETIC:
        pc = place.aligned_pc if sources[1].startswith("#") else place.pc
        first, second = reader(sources[0], pc), flexible(sources[1:], pc)
        if name in ("rsb", "rsc"):
            name, first, second = "sub" if name == "rsb" else "sbc", second, first
        return scalar.arithmetic(name, write, first, second, BITS, sets_flags)
    result = _logical_result(name, sources, place.pc)
    if not sets_flags:
        return scalar.assign(write, result)
    return _setting_flags(write, result, sources if name in ("mov", "mvn") else sources[1:])


def _extension(name: str, operands: list[str]) -> Reader:
    adds, bits = name[3] == "a", scalar.EXTENDED_BITS[name[-1]]
    source = flexible(operands[2:] if adds else operands[1:])

    def extended(machine: Machine) -> Bits:
        return machine.extended(source(machine), bits, name.startswith("s"), BITS)

    if not adds:
        return extended
    addend = reader(operands[1])
    return lambda machine: machine.number(addend(machine)) + machine.number(extended(machine))


def _packing(name: str, operands: list[str]) -> Reader:
    half, first, second = BITS // 2, reader(operands[1]), flexible(operands[2:])
    if operands[3:] == [f"asr #{half:#x}"]:  # Only the half that is kept is needed, not its sign.
        second = flexible([operands[2], f"lsr #{half}"])
    low, high = (first, second) if name == "pkhbt" else (second, first)
    return lambda machine: join(
        [machine.field(low(machine), 0, half), machine.field(high(machine), half, half)], half
    )


def _result(name: str, operands: list[str], place: Place) -> Reader:
    old = reader(operands[0])
    if name == "movw":
        return reader(operands[1])
    if name == "movt":
        return scalar.bit_field("bfi", old, reader(operands[1]), 16, 16, BITS)
    if name == "adr":
        return constant(place.aligned_pc + immediate(operands[1]))
    if name in ("ubfx", "sbfx", "bfi", "bfc"):
        source = constant(0) if name == "bfc" else reader(operands[1])
        start, length = map(immediate, operands[-2:])
        return scalar.bit_field(name.replace("bfc", "bfi"), old, source, start, length, BITS)
    if name in _EXTENSIONS:
        return _extension(name, operands)
    if name in scalar.OTHERS:
        return scalar.other(name, list(map(reader, operands[1:])), BITS)
    return _packing(name, operands)


def decode(name: str, sets_flags: bool, operands: list[str], place: Place) -> Effect:
    name = re.sub(r"^(add|sub)w$", r"\1", name)
    if name in MAY_SET_FLAGS or name in _TESTS:
        return _processing(name, sets_flags, operands, place)
    return scalar.assign(writer(operands[0]), _result(name, operands, place))


def branch(name: str, operands: list[str], place: Place) -> Effect:
    *tested, target = (reader(operand, place.pc) for operand in operands)

    def effect(machine: Machine) -> None:
        if tested and machine.decides(machine.within(tested[0](machine), 0, 1, BITS)) != (
            name == "cbz"
        ):
            return
        _jump(machine, target(machine))
        if name in ("bl", "blx"):
            machine.registers[A32.link_register] = place.address + place.size | place.thumb

    return effect
