"""The loads and stores of AArch64."""

import re

from armlattice.isa.semantics import a64_integer, a64_vector, accesses
from armlattice.isa.semantics.accesses import Addressing
from armlattice.isa.semantics.machine import Effect, Reader, Writer, constant, split_operands
from armlattice.isa.semantics.scalar import EXTENDED_BITS

_PLAIN = re.compile(r"(ld|st)(?:u?r|n?p)(?P<signed>s?)(?P<size>[bhw]?)")
_STRUCTURES = re.compile(r"(ld|st)(?P<members>[1-4])(?P<repeats>r?)")


def _addressing(operands: list[str]) -> Addressing:
    place, *after = operands
    if place.startswith("#"):  # Capstone has worked out the address of a literal.
        return Addressing(a64_integer.reader(place), constant(0))
    base, *rest = split_operands(place.removesuffix("!")[1:-1])
    offset = a64_integer.flexible(rest, 64) if rest else constant(0)
    step = a64_integer.reader(after[0]) if after else offset if place.endswith("!") else None
    write_base = a64_integer.writer(base) if step else None
    return Addressing(a64_integer.reader(base), offset, step, write_base)


def _register(name: str, size: str, signed: bool) -> tuple[int, Reader, Writer]:
    """The bits that a register has in memory, and how they are read and written."""
    if a64_vector.is_vector(name):
        vector = a64_vector.vector(name)
        return vector.width, vector.read, vector.write
    width = a64_integer.width(name)
    bits = EXTENDED_BITS[size] if size else width
    write = accesses.extending(a64_integer.writer(name), bits, signed, width)
    return bits, accesses.truncated(a64_integer.reader(name), bits), write


def decode(name: str, operands: list[str]) -> Effect:
    lane_bits = 0
    if found := _PLAIN.fullmatch(name):
        count = 2 if "p" in name else 1
        parts = [_register(each, found["size"], bool(found["signed"])) for each in operands[:count]]
    elif found := _STRUCTURES.fullmatch(name):
        count, vectors = 1, a64_vector.vector_list(operands[0])
        if found["repeats"]:
            parts = [
                (v.bits, v.read, accesses.repeating(v.write, v.bits, v.width)) for v in vectors
            ]
        else:
            parts = [(each.width, each.read, each.write) for each in vectors]
        if found["members"] != "1":
            lane_bits = vectors[0].bits
    else:
        raise KeyError(name)
    addressing, bits = _addressing(operands[count:]), parts[0][0]
    size = len(parts) * bits // 8
    if name.startswith("ld"):
        writers = [write for _, _, write in parts]
        return accesses.load(addressing, size, accesses.scattered(writers, bits, lane_bits))
    readers = [read for _, read, _ in parts]
    return accesses.store(addressing, size, accesses.gathered(readers, bits, lane_bits))
