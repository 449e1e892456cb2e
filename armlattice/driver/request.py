"""One call to an operation, as bytes. impl/harness/driver.c is the other end."""

import signal
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from armlattice.errors import CheckError
from armlattice.operation import MAX_ARGUMENTS, Array, Definition, Operation, Values
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.targets import target_of
from armlattice.toolchain.targets.base import ON_A_SYSTEM, Layout

SECONDS_PER_BYTE = 1e-5  # added to the time limit, so that large calls get longer

# The flags of an argument, as in driver.c.
_POINTER = 1  # It is a buffer, and not a scalar.
_SENT = 2  # Its contents follow the request.
_RETURNED = 4  # Its contents follow the reply.
_WRITABLE = 8  # The callee may write to it.
_ALIASED = 16  # It starts at the address of an earlier argument.
_DIRTIED = 32  # It is filled with junk, so that a callee cannot rely on zeros.

# A reply has two bits for each argument, which say whether the canaries around it were overwritten.
_CANARY_BITS = 2
_CANARY_BEFORE = 0b01
_CANARY_AFTER = 0b10

_GUARD_PAGES = 2  # A slot has an inaccessible page at each end.

Placement = Literal["end", "start", "misaligned", "aliased", "measured"]
PLACEMENTS: tuple[Placement, ...] = ("end", "start", "misaligned")

NOTHING = Operation("nothing", "harness_nothing", [], oracle=lambda _: {}, sizes=lambda _: ())
"""Every program has this empty function, after its own."""


class Poison(NamedTuple):
    """The bytes that fill what a callee may not rely on. With 0, the stack is left as it is."""

    registers: int = 0
    stack: int = 0


NO_POISON = Poison()
POISONS = (Poison(0xA5, 0xA5), Poison(0x5A, 0x5A))
"""Between them, every bit is once set and once clear."""
_IN_EACH_BYTE = 0x01010101


class _Argument(NamedTuple):
    """The struct `argument` of driver.c."""

    flags: int = 0
    value: int = 0
    """A scalar's value, or a buffer's length."""
    offset: int = 0
    """Where a buffer starts in its open pages or, if it is aliased, the index of its partner."""
    open_bytes: int = 0
    """How much of the slot is made accessible."""


class _Reply(NamedTuple):
    """The struct `reply` of driver.c."""

    kind: bytes
    result: int
    """What the function returned or, after a fault, the number of the signal."""
    clobbered: int
    """A bit for each of the target's saved registers that the callee changed."""
    trampled: int
    clock: int
    overflow: int
    elapsed: int
    place: int
    """The address that faulted, counted from the start of the first slot."""
    pc: int


_REPLY = struct.Struct("<4sIIIIIQQQ")


def _round_up(number: int, multiple: int) -> int:
    return (number + multiple - 1) // multiple * multiple


@dataclass(frozen=True)
class Request:
    """One call, laid out in the driver's slots."""

    operation: Operation
    values: Values
    placement: Placement = "end"
    replay: bool = False
    repeats: int = 0
    """If not 0, the driver times this many calls, and the outputs gain "elapsed" and "clock"."""
    processor: int = 0
    again: bool = False
    """Use the buffers as the last call left them, and return none."""
    layout: Layout = ON_A_SYSTEM
    poison: Poison = NO_POISON
    streamed: int = 0
    """If not 0, this many calls are made. Their arrays travel apart, in `Session.stream`."""

    def _sharing(self) -> dict[str, str]:
        """Each aliased array's partner, which comes earlier and so owns the slot."""
        order = [argument.name for argument in self.operation.arguments]
        pairs = [
            sorted((array.name, array.may_alias), key=order.index)
            for array in self.operation.arrays
            if array.may_alias and self.placement == "aliased"
        ]
        return {second: first for first, second in pairs}

    def _length(self, array: Array) -> int:
        return array.bytes(self.values)

    def offset(self, index: int, array: Array) -> int:
        """Where the array, which is argument number `index`, starts in its slot's open pages."""
        align = array.align or np.dtype(array.dtype).itemsize
        if self.placement == "end":
            # The array ends as near to the guard page as its alignment allows.
            length = self._length(array)
            spare = _round_up(length, self.layout.page) - length
            return spare // align * align
        if self.placement == "measured":
            return self.layout.stagger * index
        if self.placement == "misaligned":
            return align
        return 0

    def _flags(self, array: Array, sharing: dict[str, str]) -> int:
        flags = _POINTER
        if not self.again:
            if array.sent:
                flags |= _SENT
            elif self.placement != "measured":
                flags |= _DIRTIED
            if array.returned:
                flags |= _RETURNED
        if array.use != "in" or array.name in sharing.values() or self.streamed:
            flags |= _WRITABLE
        if array.name in sharing:
            flags |= _ALIASED
        return flags

    def _buffer(self, index: int, array: Array, sharing: dict[str, str]) -> _Argument:
        length = self._length(array)
        offset = self.offset(index, array)
        room = length
        for partner in self.operation.arrays:
            if sharing.get(partner.name) == array.name:
                room = max(room, self._length(partner))

        limit = self.layout.slot - _GUARD_PAGES * self.layout.page
        if offset + room > limit:
            raise CheckError(f"{array.name} needs {room} bytes; the limit is {limit}")
        if index >= self.layout.buffers:
            raise CheckError(f"only the first {self.layout.buffers} arguments can be arrays")

        if array.name in sharing:
            names = [argument.name for argument in self.operation.arguments]
            offset = names.index(sharing[array.name])
        return _Argument(
            flags=self._flags(array, sharing),
            value=length,
            offset=offset,
            open_bytes=_round_up(offset + room, self.layout.page),
        )

    def _contents(self, array: Array, length: int) -> bytes:
        contents = np.asarray(self.values[array.name], array.dtype).tobytes()
        if len(contents) != length:
            raise CheckError(f"{array.name} has {len(contents)} bytes, not {length}")
        return contents

    def encode(self, definition: Definition) -> bytes:
        """The struct `request` of driver.c, followed by the contents of each array that is sent."""
        sharing = self._sharing()
        entry = [*definition.symbols, NOTHING.symbol].index(self.operation.symbol)
        fields = [entry, self.replay, self.repeats, self.processor, *self.poison]
        fields += [self.streamed, self.operation.returns]
        contents = []
        for index, argument in enumerate(self.operation.arguments):
            if isinstance(argument, Array):
                described = self._buffer(index, argument, sharing)
                if described.flags & _SENT and not self.streamed:
                    contents.append(self._contents(argument, length=described.value))
            else:
                described = _Argument(value=self.values[argument.name])
            fields.extend(described)
        unused = MAX_ARGUMENTS - len(self.operation.arguments)
        fields.extend(_Argument(value=self.poison.registers * _IN_EACH_BYTE) * unused)
        return b"".join([struct.pack(f"<{len(fields)}I", *fields), *contents])

    def decode(self, read: Callable[[int], bytes], program: Path) -> Values:
        """Returns the outputs, or raises a CheckError that says what the callee did wrong."""
        reply = _Reply._make(_REPLY.unpack(read(_REPLY.size)))
        if reply.kind == b"FULT":
            where = f" at {Elf(program).source_line(reply.pc)}" if reply.pc else ""
            check = "extensions" if reply.result == signal.SIGILL else "buffers"
            raise CheckError(self._fault(reply) + where, check=check)
        if reply.kind != b"DONE":
            raise CheckError("wrote to standard output, which belongs to the driver")

        outputs: Values = {}
        for array in self.operation.arrays:
            if array.returned and not (self.again or self.streamed):
                flat = np.frombuffer(read(self._length(array)), array.dtype)
                outputs[array.name] = flat.reshape(array.shape(self.values))
        if reply.clobbered:
            saved = target_of(program).saved_registers
            lost = ", ".join(name for bit, name in enumerate(saved) if reply.clobbered & (1 << bit))
            raise CheckError(
                f"breaks the calling convention: it does not preserve {lost}",
                check="calling-convention",
            )
        if reply.trampled:
            self._check_canaries(reply.trampled)
        if self.repeats:
            outputs["elapsed"] = reply.elapsed
            outputs["clock"] = reply.clock
        if self.operation.returns:
            outputs["return"] = reply.result
        return outputs

    def _check_canaries(self, trampled: int) -> None:
        shared = self._sharing().values()
        for index, argument in enumerate(self.operation.arguments):
            if argument.name in shared:
                continue  # The slot holds a longer partner too, which covers the canary.
            canaries = trampled >> (_CANARY_BITS * index)
            if canaries & _CANARY_BEFORE:
                raise CheckError(f"wrote before the start of {argument.name}", check="buffers")
            if canaries & _CANARY_AFTER:
                raise CheckError(f"wrote past the end of {argument.name}", check="buffers")

    def _fault(self, reply: _Reply) -> str:
        """Says what the callee did to raise the signal."""
        number = reply.result
        if number == signal.SIGILL:
            return "ran an instruction that this core lacks; declare extensions under `needs`"
        if number == signal.SIGBUS:
            return "made an access that needs more alignment than the interface promises"
        if number != signal.SIGSEGV:
            return f"stopped with {signal.Signals(number).name}"
        if reply.overflow:
            return f"overflowed its stack of {self.layout.stack}"

        arguments = self.operation.arguments
        index, within_slot = divmod(reply.place, self.layout.slot)
        array = arguments[index] if index < len(arguments) else None
        if not isinstance(array, Array):
            return "crashed on an address outside every buffer"
        byte = within_slot - self.layout.page - self.offset(index, array)
        if byte < 0:
            return f"touched memory {-byte} bytes before the start of {array.name}"
        if byte >= self._length(array):
            return f"touched memory past the end of {array.name}, at byte {byte}"
        return f"wrote to byte {byte} of {array.name}, which is read-only"

    def seconds(self, base: float) -> float:
        """The time limit of this call, given that of a call with no arrays."""
        moved = sum(map(self._length, self.operation.arrays)) * (self.streamed or 1)
        return base + SECONDS_PER_BYTE * moved
