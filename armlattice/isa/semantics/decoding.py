"""Finds the effect of an instruction from the text that Capstone gives for it."""

import re
from functools import cache

from armlattice.isa.listing import Line
from armlattice.isa.semantics import (
    a32_dsp,
    a32_integer,
    a32_memory,
    a32_vector,
    a64_integer,
    a64_memory,
    a64_vector,
)
from armlattice.isa.semantics.a32_integer import Place
from armlattice.isa.semantics.flags import CONDITIONS
from armlattice.isa.semantics.machine import A32, Effect, Machine, no_effect, split_operands
from armlattice.isa.semantics.memory import StuckError

# Signing the return address changes it, but checking the signature changes it back.
_A64_WITHOUT_EFFECT = re.compile(r"(nop|bti|csdb|yield|prfu?m|(pac|aut)i[ab]sp|[di]sb|msr dit,).*")
_A32_WITHOUT_EFFECT = ("nop", "pld", "pldw")
_A32_NAMES = {
    *(*a32_integer.NAMES, *a32_integer.BRANCHES, *a32_dsp.NAMES),
    *(*a32_memory.NAMES, *a32_vector.NAMES, *_A32_WITHOUT_EFFECT),
}
_IF_THEN = re.compile(r"it[te]{0,3}")  # Capstone adds its condition to each instruction after it.


@cache
def _a64(text: str) -> Effect:
    name, _, rest = text.partition(" ")
    operands = split_operands(rest)
    if _A64_WITHOUT_EFFECT.fullmatch(text):
        return no_effect
    if a64_integer.is_branch(name):
        return a64_integer.branch(name, operands)
    if name.startswith(("ld", "st")):
        return a64_memory.decode(name, operands)
    if any(map(a64_vector.is_vector, operands[:2])):
        return a64_vector.decode(name, operands)
    return a64_integer.decode(name, operands)


def _parts_of(mnemonic: str) -> tuple[str, bool, str]:
    """Its name, whether it sets the flags, and its condition."""
    readings = [(mnemonic, "")]
    if mnemonic[-2:] in CONDITIONS:
        readings.append((mnemonic[:-2], mnemonic[-2:]))
    for name, condition in readings:
        if name in _A32_NAMES:
            return name, False, condition
        if name.endswith("s") and name[:-1] in a32_integer.MAY_SET_FLAGS:
            return name[:-1], True, condition
    raise KeyError(mnemonic)


def _conditional(effect: Effect, condition: str, only_writes_registers: bool) -> Effect:
    def run(machine: Machine) -> None:
        holds = machine.holds(condition)
        if isinstance(holds, int) or not only_writes_registers:
            if machine.decides(holds):
                effect(machine)
            return
        before = machine.registers.copy()
        effect(machine)
        for index, (old, new) in enumerate(zip(before, machine.registers, strict=True)):
            if new is not old:
                machine.registers[index] = machine.choose(holds, new, old, A32.word_bits)

    return run


def _a32(text: str, place: Place) -> Effect:
    written, _, rest = text.partition(" ")
    mnemonic, _, kind = written.partition(".")
    if _IF_THEN.fullmatch(mnemonic):
        return no_effect
    name, sets_flags, condition = _parts_of(mnemonic)
    operands, only_writes_registers = split_operands(rest), False
    if name in _A32_WITHOUT_EFFECT:
        return no_effect
    if name in a32_integer.BRANCHES:
        effect = a32_integer.branch(name, operands, place)
    elif name in a32_memory.NAMES:
        effect = a32_memory.decode(name, kind, operands, place)
    elif name in a32_vector.NAMES:
        effect = a32_vector.decode(name, kind, operands)
    elif name in a32_dsp.NAMES:
        effect, only_writes_registers = a32_dsp.decode(name, operands), name not in a32_dsp.PARALLEL
    else:
        effect = a32_integer.decode(name, sets_flags, operands, place)
        is_test = name in ("cmp", "cmn", "tst", "teq")
        only_writes_registers = not (sets_flags or is_test or operands[0] == "pc")
    return _conditional(effect, condition, only_writes_registers) if condition else effect


@cache
def _a32_anywhere(text: str) -> Effect:
    return _a32(text, Place(0, 0, thumb=False))


def effect_of(line: Line, instruction_set: str) -> Effect:
    """Raises StuckError for an instruction, or a form of one, that has no semantics here."""
    try:
        if instruction_set == "a64":
            return _a64(line.text)
        if re.search(r"\bpc\b|^(b|adr)", line.text):
            return _a32(line.text, Place(line.address, line.size, line.thumb))
        return _a32_anywhere(line.text)
    except (KeyError, ValueError, IndexError):
        raise StuckError("has no semantics in the prover") from None
