"""The multiplications of 32-bit Arm, and its instructions on packed halfwords."""

import itertools
from functools import partial

from armlattice.isa.semantics import scalar
from armlattice.isa.semantics.a32_integer import BITS, reader, writer
from armlattice.isa.semantics.formulas import Number
from armlattice.isa.semantics.machine import Effect, Machine, Reader
from armlattice.isa.semantics.words import Bits, join

_HALF = BITS // 2
_PAIRS = ["".join(pair) for pair in itertools.product("bt", repeat=2)]

# How each multiplication takes its operands: as whole words (w), signed ones (s) or unsigned ones
# (u), or by their bottom (b) or top (t) halves. A dual one adds or subtracts a second product.
_FACTORS = {
    **dict.fromkeys(("mla", "mls"), "ww"),
    **dict.fromkeys(
        ("smull", "smlal", "smmul", "smmulr", "smmla", "smmlar", "smmls", "smmlsr"), "ss"
    ),
    **dict.fromkeys(("umull", "umlal", "umaal"), "uu"),
    **{f"{name}{pair}": pair for name in ("smul", "smla", "smlal") for pair in _PAIRS},
    **{f"{name}{half}": f"s{half}" for name in ("smulw", "smlaw") for half in "bt"},
    **dict.fromkeys(("smuad", "smlad", "smlald"), "bb+tt"),
    **dict.fromkeys(("smuadx", "smladx", "smlaldx"), "bt+tb"),
    **dict.fromkeys(("smusd", "smlsd", "smlsld"), "bb-tt"),
    **dict.fromkeys(("smusdx", "smlsdx", "smlsldx"), "bt-tb"),
}
_LONG = ("smull", "umull", "umlal", "umaal", "smlal", "smlsld")
# Whether each subtracts in the bottom half and in the top one. An x exchanges the second's halves.
_SUBTRACTS = {
    "add16": (False, False),
    "sub16": (True, True),
    "asx": (True, False),
    "sax": (False, True),
}
PARALLEL = {f"{kind}{name}": (kind, name) for kind in ("s", "u", "sh") for name in _SUBTRACTS}
NAMES = (*_FACTORS, *PARALLEL, "sel")


def _factor(machine: Machine, value: Bits, kind: str) -> Number:
    if kind in "su":
        return machine.exact(value, BITS, kind == "s")
    return machine.exact(machine.field(value, _HALF if kind == "t" else 0, _HALF), _HALF, True)


def _product(machine: Machine, factors: str, first: Reader, second: Reader) -> Number:
    a, b = first(machine), second(machine)
    if factors == "ww":
        return machine.times(a, b, BITS)
    product = machine.multiply(_factor(machine, a, factors[0]), _factor(machine, b, factors[1]))
    if len(factors) == 2:
        return product
    other = machine.multiply(_factor(machine, a, factors[3]), _factor(machine, b, factors[4]))
    return product + other if factors[2] == "+" else product - other


def _long_multiplication(name: str, operands: list[str]) -> Effect:
    low, high, first, second = map(reader, operands)
    write_low, write_high = map(writer, operands[:2])

    def effect(machine: Machine) -> None:
        total = _product(machine, _FACTORS[name], first, second)
        if name == "umaal":
            total += _factor(machine, low(machine), "u") + _factor(machine, high(machine), "u")
        elif not name.endswith("mull"):
            total += machine.number(join([low(machine), high(machine)], BITS))
        write_low(machine, total)
        write_high(machine, machine.floor(total, BITS))

    return effect


def _multiplication(name: str, operands: list[str]) -> Reader:
    first, second, *addend = map(reader, operands[1:])
    factors, keeps_top = _FACTORS[name], name.startswith("smm")
    subtracts = name == "mls" or name.startswith("smmls")
    dropped = BITS if keeps_top else _HALF if factors in ("sb", "st") else 0
    rounding = 1 << BITS - 1 if keeps_top and name.endswith("r") else 0

    def read(machine: Machine) -> Bits:
        product = _product(machine, factors, first, second)
        if subtracts:
            product = -product
        product = machine.floor(product + rounding, dropped)
        return machine.number(addend[0](machine)) + product if addend else product

    return read


def _lane_flag(machine: Machine, signed: bool, a: Bits, b: Bits, subtracts: bool) -> Number:
    """Whether the true result is not negative or, for an unsigned sum, whether it carries."""
    if subtracts:
        return 1 - machine.less(a, b, _HALF, signed)
    if not signed:
        return machine.less(machine.number(a) + machine.number(b), a, _HALF, False)
    return machine.at_least(machine.exact(a, _HALF, True) + machine.exact(b, _HALF, True), 0)


def _parallel(kind: str, name: str, operands: list[str]) -> Effect:
    """`kind` is s for signed, u for unsigned, or sh for signed and halved."""
    write, first, second = writer(operands[0]), reader(operands[1]), reader(operands[2])
    order = -1 if name.endswith("x") else 1

    def effect(machine: Machine) -> None:
        lefts, rights = (
            machine.lanes(first(machine), _HALF, 2),
            machine.lanes(second(machine), _HALF, 2),
        )
        lanes = list(zip(lefts, rights[::order], _SUBTRACTS[name], strict=True))
        take = partial(machine.exact, bits=_HALF, signed=True) if kind == "sh" else machine.number
        results = [take(a) - take(b) if minus else take(a) + take(b) for a, b, minus in lanes]
        if kind == "sh":
            results = [machine.floor(result, 1) for result in results]
        else:
            machine.lane_flags = [
                partial(_lane_flag, machine, kind == "s", *each) for each in lanes
            ]
        write(machine, join(results, _HALF))

    return effect


def _selection(operands: list[str]) -> Reader:
    first, second = reader(operands[1]), reader(operands[2])

    def read(machine: Machine) -> Bits:
        count = len(machine.lane_flags)
        bits = BITS // count
        lanes = (machine.lanes(each(machine), bits, count) for each in (first, second))
        choices = zip(machine.lane_flags, *lanes, strict=True)
        return join([machine.choose(flag(), a, b, bits) for flag, a, b in choices], bits)

    return read


def decode(name: str, operands: list[str]) -> Effect:
    if name in PARALLEL:
        return _parallel(*PARALLEL[name], operands)
    if name.startswith(_LONG):
        return _long_multiplication(name, operands)
    result = _selection(operands) if name == "sel" else _multiplication(name, operands)
    return scalar.assign(writer(operands[0]), result)
