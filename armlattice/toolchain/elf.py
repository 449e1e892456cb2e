"""What the checks and backends need from a linked program or an object file."""

import bisect
import hashlib
import io
import re
import struct
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from armlattice.files import ROOT
from armlattice.toolchain.compilers import binutil
from armlattice.toolchain.targets import Target, target_of

BUILD_FOLDER = "/proc/self/cwd"
"""The name under which the compilers know the results folder, so that no program holds its path."""

# Flags of a section.
_WRITABLE = 1
_ALLOCATED = 2
_EXECUTABLE = 4

# The relocations that a call or a tail call leaves in an object file.
_CALLS = {
    10,  # R_ARM_THM_CALL
    28,  # R_ARM_CALL
    29,  # R_ARM_JUMP24
    30,  # R_ARM_THM_JUMP24
    282,  # R_AARCH64_JUMP26
    283,  # R_AARCH64_CALL26
}

# An entry of the symbol table. The two classes of file put its fields in different orders.
_SYMBOL_64 = struct.Struct("<IBxHQQ")
_SYMBOL_32 = struct.Struct("<IIIBxH")
# The byte `info` of an entry holds the binding above the kind.
_KIND_BITS = 4
_KIND_MASK = 0xF
_LOCAL, _GLOBAL = 0, 1  # STB_LOCAL and STB_GLOBAL, bindings
_NO_TYPE = 0  # STT_NOTYPE, the kind of a plain label
_FUNCTION = 2  # STT_FUNC, a kind
_UNDEFINED = 0  # SHN_UNDEF, the section of a symbol that another file defines
_SPECIAL = 0xFF00  # SHN_LORESERVE: from here on, a section's number names no real section.
_THUMB_BIT = 1  # It is set in the value of a Thumb function, and is no part of the address.

# The mapping symbols $d, $t, $a and $x mark where data or an instruction set starts.
_DATA_MARK = "d"
_THUMB_MARK = "t"
_CODE_MARK = "x"

_WORD_BYTES = 4


class Symbol(NamedTuple):
    name: str
    value: int
    size: int
    binding: int
    kind: int
    section: int


class Elf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.image = bytearray(path.read_bytes())
        self._file: Any = ELFFile(io.BytesIO(self.image))

    @cached_property
    def built_for(self) -> Target:
        return target_of(self.path)

    @property
    def target(self) -> str:
        return self.built_for.name

    @cached_property
    def _symbols(self) -> list[Symbol]:
        """Unpacked here, because pyelftools takes seconds over an unrolled program's labels."""
        table = self._file.get_section_by_name(".symtab")
        names = table.stringtable.data()
        is_64_bit = self._file.elfclass == 64
        layout = _SYMBOL_64 if is_64_bit else _SYMBOL_32
        symbols = []
        for entry in layout.iter_unpack(table.data()):
            if is_64_bit:
                name_start, info, section, value, size = entry
            else:
                name_start, value, size, info, section = entry
            name = names[name_start : names.index(0, name_start)].decode(errors="replace")
            binding = info >> _KIND_BITS
            kind = info & _KIND_MASK
            symbols.append(Symbol(name, value, size, binding, kind, section))
        return symbols

    @cached_property
    def _loaded(self) -> list[Any]:
        sections = self._file.iter_sections("SHT_PROGBITS")
        return [section for section in sections if section["sh_flags"] & _ALLOCATED]

    @cached_property
    def addresses(self) -> dict[str, int]:
        """The value of each symbol that this file defines."""
        return {
            symbol.name: symbol.value for symbol in self._symbols if symbol.section != _UNDEFINED
        }

    @cached_property
    def counted(self) -> dict[int, str]:
        """The metric of each label `count.METRIC.ANYTHING`, by address."""
        return {
            symbol.value & ~_THUMB_BIT: symbol.name.split(".")[1]
            for symbol in self._symbols
            if symbol.name.startswith("count.") and symbol.name.count(".") > 1
        }

    def between(self, first: str, last: str) -> bytes | None:
        """The bytes from one label of an object file to another, if one section has both."""
        labels = {symbol.name: symbol for symbol in self._symbols}
        start, end = labels[first], labels[last]
        if start.section != end.section:
            return None
        return bytes(self._file.get_section(start.section).data()[start.value : end.value])

    def size_of(self, name: str) -> int:
        return next(symbol.size for symbol in self._symbols if symbol.name == name)

    @cached_property
    def _functions(self) -> list[tuple[int, str]]:
        """Addresses and names, in order. Assembly may give a function only a global label."""
        return sorted(
            (symbol.value & ~_THUMB_BIT, symbol.name)
            for symbol in self._symbols
            if symbol.kind == _FUNCTION or (symbol.kind == _NO_TYPE and symbol.binding == _GLOBAL)
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self._functions]

    def function_at(self, address: int) -> str:
        """The name of the last function that starts at or before the address."""
        index = bisect.bisect_right(self._starts, address)
        if index == 0:
            return "?"
        _, name = self._functions[index - 1]
        return name

    def code(self) -> Iterator[tuple[int, bytes, bool]]:
        """Runs of instructions as (address, bytes, is Thumb), without the data between them."""
        marks = {
            symbol.value: symbol.name[1] for symbol in self._symbols if symbol.name.startswith("$")
        }
        for section in self._loaded:
            if not section["sh_flags"] & _EXECUTABLE:
                continue
            data = section.data()
            start = section["sh_addr"]
            end = start + len(data)
            marks.setdefault(start, _CODE_MARK)  # x86-64 has no mapping symbols.
            edges = sorted(address for address in marks if start <= address < end)
            for low, high in zip(edges, [*edges[1:], end], strict=True):
                if marks[low] != _DATA_MARK:
                    yield low, data[low - start : high - start], marks[low] == _THUMB_MARK

    def memory(self) -> Iterator[tuple[int, bytes, bool]]:
        """Each section of the running program as (address, first contents, is writable)."""
        for section in self._file.iter_sections():
            if section["sh_flags"] & _ALLOCATED:
                yield section["sh_addr"], section.data(), bool(section["sh_flags"] & _WRITABLE)

    def _offset(self, address: int) -> int:
        for section in self._loaded:
            if 0 <= address - section["sh_addr"] < section["sh_size"]:
                return int(section["sh_offset"] + address - section["sh_addr"])
        raise KeyError(hex(address))

    def word(self, address: int) -> int:
        offset = self._offset(address)
        return int.from_bytes(self.image[offset : offset + _WORD_BYTES], "little")

    def patch(self, address: int, word: int) -> None:
        """Changes `image`, which `word` reads and `save` writes. The rest reads the original."""
        offset = self._offset(address)
        self.image[offset : offset + _WORD_BYTES] = word.to_bytes(_WORD_BYTES, "little")

    def save(self, path: Path) -> None:
        path.write_bytes(self.image)
        path.chmod(0o755)

    @property
    def digest(self) -> str:
        """Covers only code and data, because debugging information names the build's folder."""
        return hashlib.sha256(b"".join(section.data() for section in self._loaded)).hexdigest()

    @property
    def code_bytes(self) -> int:
        """The size of the code and the initialised data, without the tables for unwinding."""
        return sum(
            section["sh_size"]
            for section in self._loaded
            if not section.name.startswith(".eh_frame")
        )

    def exported_code(self) -> list[str]:
        """The names of the global symbols that lie in executable sections."""
        return [
            symbol.name
            for symbol in self._symbols
            if symbol.binding == _GLOBAL
            and _UNDEFINED < symbol.section < _SPECIAL
            and self._file.get_section(symbol.section)["sh_flags"] & _EXECUTABLE
        ]

    def defined(self) -> set[str]:
        """The names that an object file offers to others."""
        offered = (symbol for symbol in self._symbols if symbol.binding != _LOCAL)
        return {symbol.name for symbol in offered if symbol.section != _UNDEFINED}

    def undefined(self) -> set[str]:
        """The names that an object file uses but does not define."""
        return {symbol.name for symbol in self._symbols if symbol.section == _UNDEFINED} - {""}

    def outside_calls(self) -> set[str]:
        """The functions that an object file calls but does not define."""
        called = (
            self._symbols[relocation["r_info_sym"]]
            for section in self._file.iter_sections()
            if section["sh_type"] in ("SHT_REL", "SHT_RELA")
            for relocation in section.iter_relocations()
            if relocation["r_info_type"] in _CALLS
        )
        return {symbol.name for symbol in called if symbol.section == _UNDEFINED}

    def source_line(self, address: int) -> str:
        """The line of source behind an address, then the lines that it was inlined into."""
        addr2line = binutil(self.target, "addr2line")
        command = [addr2line, "--inlines", "-e", str(self.path), hex(address)]
        printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        places = []
        for line in printed.splitlines():
            if "?" in line or "arm_neon.h" in line:
                continue  # An unknown line, or one inside an intrinsic, does not help the reader.
            place = re.sub(r" \(discriminator \d+\)$", "", line)
            places.append(re.sub(rf"^({re.escape(str(ROOT))}|{BUILD_FOLDER})/", "", place))
        where = ", inlined at ".join(places) or hex(address)
        return f"{where} ({self.function_at(address)})"
