"""The condition flags. Few are ever read, so each is worked out only when it is."""

from collections.abc import Callable
from typing import NamedTuple

from armlattice.isa.semantics.formulas import Number
from armlattice.isa.semantics.words import Bits, Words, lowest

Flag = Callable[[], Number]
"""Gives 0 or 1."""

_OPPOSITES = {"ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "ls": "hi", "ge": "lt", "le": "gt"}
CONDITIONS = (*_OPPOSITES, *_OPPOSITES.values())


class Flags(NamedTuple):
    negative: Flag
    zero: Flag
    carry: Flag
    overflow: Flag
    compared: tuple[Bits, Bits, int] | None = None
    """The operands of a subtraction and their width, from which an order is one comparison."""


def constant_flags(bits: int) -> Flags:
    """From four bits, with N as the highest."""
    return Flags(
        lambda: bits >> 3 & 1, lambda: bits >> 2 & 1, lambda: bits >> 1 & 1, lambda: bits & 1
    )


def of_result(words: Words, result: Bits, bits: int, carry: Flag, overflow: Flag) -> Flags:
    return Flags(
        negative=lambda: words.less(result, 0, bits, True),
        zero=lambda: words.within(result, 0, 1, bits),
        carry=carry,
        overflow=overflow,
    )


def of_sum(words: Words, first: Bits, second: Bits, carry: Number, bits: int) -> Flags:
    def total(signed: bool) -> Number:
        return words.exact(first, bits, signed) + words.exact(second, bits, signed) + carry

    def overflow() -> Number:
        low = lowest(bits, True)
        return 1 - words.at_least(total(True), low) + words.at_least(total(True), -low)

    result = words.number(first) + words.number(second) + carry
    flags = of_result(words, result, bits, lambda: words.floor(total(False), bits), overflow)
    # Adding any constant but these two sets the flags as subtracting its negative does.
    if (
        isinstance(second, int)
        and isinstance(carry, int)
        and not carry
        and second % (1 << bits - 1)
    ):
        return flags._replace(compared=(first, -second, bits))
    return flags


def of_difference(words: Words, first: Bits, second: Bits, bits: int) -> Flags:
    flags = of_sum(words, first, words.inverted(second), 1, bits)
    return flags._replace(compared=(first, second, bits))


def _from_comparison(words: Words, condition: str, first: Bits, second: Bits, bits: int) -> Number:
    if condition == "hs":
        return 1 - words.less(first, second, bits, False)
    if condition == "lt":
        return words.less(first, second, bits, True)
    return words.less(second, first, bits, signed=condition == "gt")


def holds(words: Words, flags: Flags, condition: str) -> Number:
    if condition in _OPPOSITES:
        return 1 - holds(words, flags, _OPPOSITES[condition])
    if flags.compared and condition in ("hs", "hi", "lt", "gt"):
        return _from_comparison(words, condition, *flags.compared)
    if condition == "hi":
        return words.multiply(flags.carry(), 1 - flags.zero())
    if condition == "gt":
        return words.multiply(holds(words, flags, "ge"), 1 - flags.zero())
    if condition == "lt":
        negative, overflow = flags.negative(), flags.overflow()
        return negative + overflow - words.multiply(negative, overflow) * 2
    return {"eq": flags.zero, "hs": flags.carry, "mi": flags.negative, "vs": flags.overflow}[
        condition
    ]()
