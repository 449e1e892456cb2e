"""What the integer instructions of both instruction sets have in common."""

from collections.abc import Callable

from armlattice.isa.semantics import flags
from armlattice.isa.semantics.machine import Effect, Machine, Reader, Writer
from armlattice.isa.semantics.words import Bits, join, pack

SHIFTS = ("lsl", "lsr", "asr", "ror")
EXTENDED_BITS = {"b": 8, "h": 16, "w": 32, "x": 64}


def assign(write: Writer, read: Reader) -> Effect:
    return lambda machine: write(machine, read(machine))


def discard(_: Machine, __: Bits) -> None:
    """The destination of a comparison."""


def arithmetic(
    name: str, write: Writer, first: Reader, second: Reader, bits: int, sets_flags: bool
) -> Effect:
    """`name` is add, sub, adc or sbc."""

    def effect(machine: Machine) -> None:
        a, b = first(machine), second(machine)
        if name == "sub":
            write(machine, machine.number(a) - machine.number(b))
            if sets_flags:
                machine.flags = flags.of_difference(machine, a, b, bits)
            return
        carry = 0 if name == "add" else machine.holds("hs")
        if name == "sbc":
            b = machine.inverted(b)
        write(machine, machine.number(a) + machine.number(b) + carry)
        if sets_flags:
            machine.flags = flags.of_sum(machine, a, b, carry, bits)

    return effect


def bit_field(name: str, old: Reader, source: Reader, start: int, length: int, bits: int) -> Reader:
    """`name` is ubfx, sbfx, ubfiz, sbfiz, bfi or bfxil."""
    extracts = name in ("ubfx", "sbfx", "bfxil")
    taken_from, put_at = (start, 0) if extracts else (0, start)

    def read(machine: Machine) -> Bits:
        part = machine.field(source(machine), taken_from, length)
        if name.startswith("bf"):
            return machine.inserted(old(machine), bits, part, put_at, length)
        widened = machine.extended(part, length, name.startswith("s"), bits - put_at)
        return pack([(0, put_at), (widened, bits - put_at)])

    return read


def _signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def _quotient(dividend: int, divisor: int) -> int:
    """Rounded towards zero. Arm gives 0 for a division by 0."""
    size = abs(dividend) // abs(divisor) if divisor else 0
    return size if (dividend < 0) == (divisor < 0) else -size


_WITHOUT_FORMULA: dict[str, Callable[..., int]] = {
    "udiv": lambda _, a, b: _quotient(a, b),
    "sdiv": lambda bits, a, b: _quotient(_signed(a, bits), _signed(b, bits)),
    "clz": lambda bits, a: bits - a.bit_length(),
    "rbit": lambda bits, a: int(f"{a:0{bits}b}"[::-1], 2),
}
OTHERS = (*_WITHOUT_FORMULA, "rev")


def other(name: str, sources: list[Reader], bits: int) -> Reader:
    """One of OTHERS. Kernels use them on indices, which are plain numbers."""
    if name == "rev":
        return lambda machine: join(machine.lanes(sources[0](machine), 8, bits // 8)[::-1], 8)
    function = _WITHOUT_FORMULA[name]
    return lambda machine: machine.applied(
        lambda *operands: function(bits, *operands), [read(machine) for read in sources], bits
    )
