"""The integer instructions and the branches of AArch64."""

import re

from armlattice.isa.semantics import flags, scalar
from armlattice.isa.semantics.lanes import LOGIC
from armlattice.isa.semantics.machine import (
    A64,
    Effect,
    Machine,
    Reader,
    Writer,
    constant,
    immediate,
)
from armlattice.isa.semantics.words import Bits, ones, pack

_ALIASES = {"sp": "x31", "wsp": "w31", "fp": "x29", "lr": "x30"}
_ZERO = ("xzr", "wzr")
_INSTRUCTION_BYTES = 4


def is_register(name: str) -> bool:
    return bool(re.fullmatch(r"[xw](\d+|zr)", _ALIASES.get(name, name)))


def width(name: str) -> int:
    if not is_register(name):
        raise ValueError(f"{name!r} is no integer register")
    return 32 if name.startswith("w") else 64


def reader(name: str) -> Reader:
    if name.startswith("#"):
        return constant(immediate(name))
    bits = width(name)
    if name in _ZERO:
        return constant(0)
    index = int(_ALIASES.get(name, name)[1:])
    if bits == 64:
        return lambda machine: machine.registers[index]
    return lambda machine: machine.field(machine.registers[index], 0, bits)


def writer(name: str) -> Writer:
    bits = width(name)
    if name in _ZERO:
        return scalar.discard
    index, mask = int(_ALIASES.get(name, name)[1:]), ones(bits)

    def write(machine: Machine, value: Bits) -> None:
        if isinstance(value, int):
            value &= mask
        elif bits < 64:
            value = pack([(value, bits), (0, 64 - bits)])
        machine.registers[index] = value

    return write


def flexible(operands: list[str], bits: int) -> Reader:
    """A last operand, which may be shifted or extended."""
    read = reader(operands[0])
    if len(operands) == 1:
        return read
    kind, _, written = operands[1].partition(" ")
    amount = immediate(written) if written else 0
    if kind in scalar.SHIFTS:
        return lambda machine: machine.shifted(kind, read(machine), amount, bits)
    taken, signed = min(scalar.EXTENDED_BITS[kind[3:]], bits), kind.startswith("s")
    return lambda machine: machine.shifted(
        "lsl", machine.extended(read(machine), taken, signed, bits), amount, bits
    )


def _logic(name: str, operands: list[str], sets_flags: bool) -> Effect:
    bits, write = width(operands[1]), writer(operands[0])
    first, second = reader(operands[1]), flexible(operands[2:], bits)

    def effect(machine: Machine) -> None:
        b = machine.inverted(second(machine)) if name == "eon" else second(machine)
        result = LOGIC["eor" if name == "eon" else name](machine, 0, first(machine), b, bits)
        write(machine, result)
        if sets_flags:
            machine.flags = flags.of_result(machine, result, bits, lambda: 0, lambda: 0)

    return effect


def _multiplication(found: re.Match[str], operands: list[str]) -> Reader:
    first, second, *addend = map(reader, operands[1:])
    bits, signed = width(operands[1]), found["sign"] == "s"

    def read(machine: Machine) -> Bits:
        a, b = first(machine), second(machine)
        if found["sign"]:
            product = machine.multiply(
                machine.exact(a, bits, signed), machine.exact(b, bits, signed)
            )
        else:
            product = machine.times(a, b, bits)
        if found["part"] == "h":
            return machine.floor(product, bits)
        start = machine.number(addend[0](machine)) if addend else 0
        return start - product if found["kind"] in ("msub", "mneg") else start + product

    return read


def _selection(name: str, operands: list[str]) -> Reader:
    bits, condition = width(operands[0]), operands[3]
    first, second = reader(operands[1]), reader(operands[2])

    def read(machine: Machine) -> Bits:
        otherwise = second(machine)
        if name != "csel":
            number = machine.number(otherwise)
            otherwise = {"csinc": number + 1, "csinv": -1 - number, "csneg": -number}[name]
        return machine.choose(machine.holds(condition), first(machine), otherwise, bits)

    return read


def _opposite(condition: str) -> str:
    pairs = len(flags.CONDITIONS) // 2
    return flags.CONDITIONS[(flags.CONDITIONS.index(condition) + pairs) % (2 * pairs)]


def _without_alias(name: str, operands: list[str]) -> tuple[str, list[str]]:
    """The instruction that a shorter spelling stands for."""
    zero = "wzr" if operands[0].startswith("w") else "xzr"
    first, *rest = operands
    if name in ("cmp", "cmn", "tst"):
        return {"cmp": "subs", "cmn": "adds", "tst": "ands"}[name], [zero, *operands]
    if name in ("neg", "negs", "mvn"):
        return {"neg": "sub", "negs": "subs", "mvn": "orn"}[name], [first, zero, *rest]
    if name in ("cset", "csetm"):
        return "csinc" if name == "cset" else "csinv", [first, zero, zero, _opposite(rest[0])]
    if name in ("cinc", "cinv", "cneg"):
        return f"cs{name[1:]}", [first, rest[0], rest[0], _opposite(rest[1])]
    if name == "bfc":
        return "bfi", [first, zero, *rest]
    return name, operands


def _shift(kind: str, operands: list[str]) -> Reader:
    bits, value, amount = width(operands[0]), reader(operands[1]), reader(operands[2])
    return lambda machine: machine.shifted(
        kind, value(machine), machine.known(amount(machine), bits, "a shift") % bits, bits
    )


def _result(name: str, operands: list[str]) -> Reader:
    """For an instruction that only writes its first operand."""
    bits = width(operands[0])
    if name in ("mov", "movz", "adr", "adrp"):
        return flexible(operands[1:], bits)
    if name == "movn":
        inverse = flexible(operands[1:], bits)
        return lambda machine: machine.inverted(inverse(machine))
    if name == "movk":
        start = immediate(operands[2].split()[1]) if operands[2:] else 0
        return scalar.bit_field("bfi", reader(operands[0]), reader(operands[1]), start, 16, bits)
    if name in scalar.SHIFTS:
        return _shift(name, operands)
    if re.fullmatch(r"[su]xt[bhw]", name):
        return flexible([operands[1], name], bits)
    if name in ("ubfx", "sbfx", "ubfiz", "sbfiz", "bfi", "bfxil"):
        start, length = map(immediate, operands[2:])
        return scalar.bit_field(name, reader(operands[0]), reader(operands[1]), start, length, bits)
    if name == "extr":
        high, low, start = reader(operands[1]), reader(operands[2]), immediate(operands[3])
        return lambda machine: machine.field(
            pack([(low(machine), bits), (high(machine), bits)]), start, bits
        )
    if name in ("csel", "csinc", "csinv", "csneg"):
        return _selection(name, operands)
    if found := re.fullmatch(r"(?P<sign>[su]?)(?P<kind>mul|madd|msub|mneg)(?P<part>[lh]?)", name):
        return _multiplication(found, operands)
    if name in scalar.OTHERS:
        return scalar.other(name, list(map(reader, operands[1:])), bits)
    raise KeyError(name)


def _conditional_comparison(name: str, operands: list[str]) -> Effect:
    compare = decode(name[1:], operands[:2])
    otherwise = flags.constant_flags(immediate(operands[2]))

    def effect(machine: Machine) -> None:
        if machine.decides(machine.holds(operands[3])):
            compare(machine)
        else:
            machine.flags = otherwise

    return effect


def decode(name: str, operands: list[str]) -> Effect:
    name, operands = _without_alias(name, operands)
    base, sets_flags = name[:3], name[3:] == "s"
    if name[3:] in ("", "s") and base in ("add", "sub", "adc", "sbc"):
        bits = width(operands[1])
        first, second = reader(operands[1]), flexible(operands[2:], bits)
        return scalar.arithmetic(base, writer(operands[0]), first, second, bits, sets_flags)
    if name[3:] in ("", "s") and base in ("and", "orr", "eor", "bic", "orn", "eon"):
        return _logic(base, operands, sets_flags)
    if name in ("ccmp", "ccmn"):
        return _conditional_comparison(name, operands)
    return scalar.assign(writer(operands[0]), _result(name, operands))


def _is_taken(machine: Machine, name: str, tested: list[Reader], bits: int) -> bool:
    if name.startswith("b."):
        return machine.decides(machine.holds(name[2:]))
    if not tested:
        return True
    value = tested[0](machine)
    if name.startswith("tb"):
        value, bits = machine.field(value, machine.known(tested[1](machine), 8, "a bit"), 1), 1
    is_zero = machine.decides(machine.within(value, 0, 1, bits))
    return is_zero != name.endswith("nz")


def is_branch(name: str) -> bool:
    return bool(re.fullmatch(r"b|b\.\w\w|bl|blr|br|ret|[ct]bn?z", name))


def branch(name: str, operands: list[str]) -> Effect:
    *tested, target = map(reader, operands or ["lr"])
    bits = width(operands[0]) if tested else 0

    def effect(machine: Machine) -> None:
        if _is_taken(machine, name, tested, bits):
            machine.next = machine.pointer(target(machine))
            if name in ("bl", "blr"):
                machine.registers[A64.link_register] = machine.address + _INSTRUCTION_BYTES

    return effect
