"""The loads and stores of 32-bit Arm."""

import re
from collections.abc import Sequence

from armlattice.isa.semantics import a32_integer, a32_vector, accesses
from armlattice.isa.semantics.a32_integer import BITS, Place
from armlattice.isa.semantics.a32_vector import listed, vector
from armlattice.isa.semantics.accesses import Addressing
from armlattice.isa.semantics.machine import (
    Effect,
    Machine,
    Reader,
    Writer,
    constant,
    split_operands,
)
from armlattice.isa.semantics.scalar import EXTENDED_BITS
from armlattice.isa.semantics.words import Bits

_SINGLE = (
    *("ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "ldrd", "vldr"),
    *("str", "strb", "strh", "strd", "vstr"),
)
_ON_THE_STACK = {"push": "stmdb", "pop": "ldm", "vpush": "vstmdb", "vpop": "vldmia"}
_MULTIPLE = (
    *(f"{name}{mode}" for name in ("ldm", "stm") for mode in ("", "ib", "da", "db")),
    *(f"{name}{mode}" for name in ("vldm", "vstm") for mode in ("ia", "db")),
)
_STRUCTURES = tuple(f"{name}{members}" for name in ("vld", "vst") for members in "1234")
_TABLE_BRANCHES = {"tbb": 1, "tbh": 2}
NAMES = (*_SINGLE, *_ON_THE_STACK, *_MULTIPLE, *_STRUCTURES, *_TABLE_BRANCHES)

_Part = tuple[int, Reader, Writer]
"""The bits that a register has in memory, and how they are read and written."""


def _offset(operands: list[str]) -> Reader:
    if not operands:
        return constant(0)
    read = a32_integer.flexible([operands[0].removeprefix("-"), *operands[1:]])
    if operands[0].startswith("-"):
        return lambda machine: -machine.number(read(machine))
    return read


def _addressing(operands: list[str], pc: int, size: int = 0) -> Addressing:
    """`size` is the step of a NEON access that moves its base with a bare `!`."""
    place, *after = operands
    base, *rest = split_operands(place.removesuffix("!")[1:-1])
    base = base.partition(":")[0]  # The rest is a promise of alignment.
    offset, step = _offset(rest), _offset(after) if after else None
    if place.endswith("!"):
        step = constant(size) if size else offset
    write_base = a32_integer.writer(base) if step else None
    return Addressing(a32_integer.reader(base, pc), offset, step, write_base)


def _register(name: str, bits: int = BITS, signed: bool = False) -> _Part:
    if name != "pc" and not a32_integer.is_register(name):
        operand = vector(name)
        return operand.width, operand.read, operand.write
    write = accesses.extending(a32_integer.writer(name), bits, signed, BITS)

    def read(machine: Machine) -> Bits:
        value = (
            machine.unknown(BITS, "stores the program counter") if name == "pc" else whole(machine)
        )
        return machine.field(value, 0, bits)

    whole = a32_integer.reader(name, pc=0)
    return bits, read, write


def _size(parts: Sequence[_Part]) -> int:
    return sum(bits for bits, _, _ in parts) // 8


def _combined(parts: Sequence[_Part], lane_bits: int = 0) -> _Part:
    bits = parts[0][0]
    read = accesses.gathered([read for _, read, _ in parts], bits, lane_bits)
    write = accesses.scattered([write for _, _, write in parts], bits, lane_bits)
    return bits * len(parts), read, write


def _access(name: str, addressing: Addressing, parts: Sequence[_Part]) -> Effect:
    bits, read, write = parts[0] if len(parts) == 1 else _combined(parts)
    if "ld" in name:
        return accesses.load(addressing, bits // 8, write)
    return accesses.store(addressing, bits // 8, read)


def _multiple(name: str, operands: list[str]) -> Effect:
    base, parts = operands[0].removesuffix("!"), list(map(_register, listed(operands[1])))
    size, word = _size(parts), BITS // 8
    first = {"ib": word, "da": word - size, "db": -size}.get(name[-2:], 0)
    addressing = Addressing(a32_integer.reader(base), constant(first))
    if operands[0].endswith("!"):
        step = constant(-size if name.endswith(("da", "db")) else size)
        addressing = addressing._replace(step=step, write_base=a32_integer.writer(base))
    return _access(name, addressing, parts)


def _structures(name: str, bits: int, registers: list[str]) -> list[_Part]:
    members = int(name[-1])
    if registers[0].endswith("[]"):
        whole = [vector(text.removesuffix("[]")) for text in registers]
        if members == 1 and len(whole) == 2:  # One element fills both.
            whole = [a32_vector.Vector(whole[0].start, 2 * whole[0].width)]
        return [(bits, v.read, accesses.repeating(v.write, bits, v.width)) for v in whole]
    vectors = [vector(text, bits) for text in registers]
    parts: list[_Part] = [(each.width, each.read, each.write) for each in vectors]
    if members == 1:
        return parts
    groups = len(parts) // members
    return [_combined(parts[group::groups], bits) for group in range(groups)]


def _table_branch(name: str, operands: list[str], place: Place) -> Effect:
    def jump(machine: Machine, halfwords: Bits) -> None:
        machine.next = place.pc + 2 * machine.known(
            halfwords, 8 * _TABLE_BRANCHES[name], "a target"
        )

    return accesses.load(_addressing(operands, place.pc), _TABLE_BRANCHES[name], jump)


def decode(name: str, kind: str, operands: list[str], place: Place) -> Effect:
    if name in _ON_THE_STACK:
        return _multiple(_ON_THE_STACK[name], ["sp!", *operands])
    if name in _MULTIPLE:
        return _multiple(name, operands)
    if name in _TABLE_BRANCHES:
        return _table_branch(name, operands, place)
    if name in _STRUCTURES:
        parts = _structures(name, int(kind), listed(operands[0]))
        return _access(name, _addressing(operands[1:], place.aligned_pc, _size(parts)), parts)
    count, size = 2 if name.endswith("rd") else 1, re.sub("^v?(ld|st)rs?d?", "", name)
    bits = EXTENDED_BITS[size] if size else BITS
    parts = [_register(text, bits, name.startswith("ldrs")) for text in operands[:count]]
    return _access(name, _addressing(operands[count:], place.aligned_pc), parts)
