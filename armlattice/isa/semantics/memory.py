"""The memory of a call that is being followed. Addresses are numbers; contents may be formulas."""

from collections.abc import Sequence
from typing import NamedTuple

from armlattice.isa.semantics.words import Bits, Packed, Words, pack

UNSET = "reads memory that the kernel has not written"


class StuckError(Exception):
    """The call cannot be followed further. The message completes "this instruction ..."."""


class Region(NamedTuple):
    start: int
    size: int
    writable: bool
    contents: bytes = b""
    """What a static region holds when the program starts. It is empty for any other region."""


class Cell(NamedTuple):
    value: Bits
    start: int
    stored_by: int
    """The address of the instruction that wrote it."""


class Memory:
    def __init__(self, words: Words, regions: Sequence[Region]) -> None:
        self._words, self._regions = words, regions
        self._cells: dict[int, Cell] = {}
        """By byte."""
        self._read_as_found: set[int] = set()
        """The bytes of writable static data whose first contents have been used."""

    def _region(self, address: int, size: int) -> Region:
        for region in self._regions:
            if region.start <= address <= region.start + region.size - size:
                return region
        raise StuckError("touches memory outside the operation's arrays, its stack and its tables")

    def _as_found(self, address: int, size: int) -> Bits:
        region = self._region(address, size)
        if not region.contents:
            value = self._words.unknown(8 * size, UNSET)
            self.put(address, value, size)
            return value
        if region.writable:
            self._read_as_found.update(range(address, address + size))
        offset = address - region.start
        return int.from_bytes(region.contents[offset : offset + size], "little")

    def load(self, address: int, size: int) -> Bits:
        cells, end = self._cells, address + size
        parts: list[tuple[Bits, int]] = []
        while address < end:
            cell, stop = cells.get(address), address + 1
            while stop < end and cells.get(stop) is cell:
                stop += 1
            bits = 8 * (stop - address)
            if cell:
                parts.append(
                    (self._words.field(cell.value, 8 * (address - cell.start), bits), bits)
                )
            else:
                parts.append((self._as_found(address, stop - address), bits))
            address = stop
        return parts[0][0] if len(parts) == 1 else pack(parts)

    def put(self, address: int, value: Bits, size: int) -> None:
        """Sets bytes whether or not the kernel may write to them."""
        pieces: Sequence[tuple[Bits, int]] = [(value, 8 * size)]
        if isinstance(value, Packed) and not any(bits % 8 for _, bits in value.pieces):
            pieces = value.pieces
        for piece, bits in pieces:
            cell, end = Cell(piece, address, self._words.address), address + bits // 8
            for byte in range(address, end):
                self._cells[byte] = cell
            address = end

    def store(self, address: int, value: Bits, size: int) -> None:
        region = self._region(address, size)
        if not region.writable:
            raise StuckError("writes to memory that is read-only")
        if region.contents and not self._read_as_found.isdisjoint(range(address, address + size)):
            raise StuckError("changes static data that it has read, so a later call may differ")
        self.put(address, value, size)

    def stored_by(self, address: int) -> int:
        return self._cells[address].stored_by
