"""Checks that a variant runs where it says it does."""

import re
import struct
import subprocess
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from armlattice.errors import CheckError
from armlattice.isa.listing import Line, disassemble
from armlattice.toolchain.elf import Elf

# The layout of a 64-bit Mach-O file, as in Apple's <mach-o/loader.h> and <mach-o/nlist.h>.
_HEADER_BYTES = 32
_COMMAND_COUNT_AT = 16  # in the header
_LC_SEGMENT_64 = 0x19
_SEGMENT_BYTES = 72  # The headers of the segment's sections follow.
_SECTION_BYTES = 80
_ALIGNMENT_AT = 52  # in a section's header, as a power of two
_LC_SYMTAB = 0x2
_SYMBOL_TABLE_COMMAND = struct.Struct("<8xIII")  # the table's offset and count; its names' offset
_SYMBOL = struct.Struct("<IBBHQ")
_EXTERNAL = 1  # N_EXT, a bit of a symbol's kind

_INSTRUCTION_ALIGNMENT = 4
_DIT = re.compile(r"(msr|mrs) .*\bdit\b", re.IGNORECASE)


def declared_extensions(program: Elf, needs: Sequence[str], lines: Sequence[Line] = ()) -> None:
    """Refuses an instruction of an extension that the variant does not declare.

    Running the program would not show this, because every AArch64 core that QEMU emulates has AES.
    """
    for line in lines or disassemble(program):
        extension = "dit" if _DIT.match(line.text) else line.instruction.extension
        if extension and extension not in needs:
            raise CheckError(
                f"{line.text!r} at {program.source_line(line.address)} needs the extension "
                f"{extension}; declare it under `needs`",
                check="extensions",
            )


def _word(image: bytes, offset: int) -> int:
    return int(struct.unpack_from("<I", image, offset)[0])


def _external_symbols(image: bytes, command_at: int) -> Iterator[tuple[str, int, int]]:
    """The name, section and value of each external symbol that a symbol table defines."""
    table, count, names = _SYMBOL_TABLE_COMMAND.unpack_from(image, command_at)
    for index in range(count):
        name, kind, section, _, value = _SYMBOL.unpack_from(image, table + index * _SYMBOL.size)
        if kind & _EXTERNAL and section:
            start = names + name
            yield image[start : image.index(0, start)].decode(), section, value


def _mach_o_symbols(image: bytes) -> Iterator[tuple[str, int]]:
    """Each external symbol that the object defines, with the alignment that it is sure to get."""
    section_alignments = [0]  # Sections are numbered from 1.
    command_at = _HEADER_BYTES
    for _ in range(_word(image, _COMMAND_COUNT_AT)):
        command, length = struct.unpack_from("<II", image, command_at)
        if command == _LC_SEGMENT_64:
            for header in range(command_at + _SEGMENT_BYTES, command_at + length, _SECTION_BYTES):
                section_alignments.append(1 << _word(image, header + _ALIGNMENT_AT))
        elif command == _LC_SYMTAB:
            for name, section, value in _external_symbols(image, command_at):
                alignment = section_alignments[section]
                if value:
                    lowest_set_bit = value & -value
                    alignment = min(alignment, lowest_set_bit)
                yield name, alignment
        command_at += length


def mach_o(
    command: Sequence[str], elf_object: Path, output: Path, called: Collection[str] | None = None
) -> None:
    """Assembles a file for Apple silicon. It must give the functions that C calls on Linux.

    `called` names those. A symbol that only assembly uses needs no underscore, and may be data.
    """
    source = command[-1]
    full = [*command, "--target=arm64-apple-macos11", "-c", "-o", str(output)]
    done = subprocess.run(full, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CheckError(f"{source} does not assemble for Mach-O:\n{done.stderr}", check="mach-o")
    alignments = dict(_mach_o_symbols(output.read_bytes()))
    exported = Elf(elf_object).exported_code()
    for name in exported if called is None else (name for name in exported if name in called):
        if f"_{name}" not in alignments:
            raise CheckError(
                f"{source} defines no _{name} for Mach-O; use function_begin of asm.h",
                check="mach-o",
            )
        if alignments[f"_{name}"] < _INSTRUCTION_ALIGNMENT:
            raise CheckError(
                f"{source} does not align _{name} for Mach-O; use function_begin", check="mach-o"
            )
