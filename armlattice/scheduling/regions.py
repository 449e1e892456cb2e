"""Finds the marked regions of an assembly file, and puts new instructions in their place.

A region lies between the labels `slothy_start` and `slothy_end`, which may share a suffix. The
assembler expands its macros and register names, so SLOTHY only ever sees plain instructions.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from armlattice.errors import InputError
from armlattice.files import read_text, shown
from armlattice.isa.listing import Line, disassemble_bytes
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.programs import Unit

START, END = "slothy_start", "slothy_end"
_LABEL = re.compile(rf"^[ \t]*(?:\w+:[ \t]*)*?({START}|{END})(\w*):", re.MULTILINE)
_QUOTED_INCLUDE = re.compile(r'^([ \t]*(?:#[ \t]*include|\.include)[ \t]*)"([^"]+)"', re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if|el|endif)", re.MULTILINE)
_NEEDS_THE_LINKER = re.compile(r"adrp? |ldr\w* \w+, #")
_MAX_BYTES = 16 << 20


@dataclass(frozen=True)
class Region:
    suffix: str
    start: int
    end: int
    """The places in the text between which its instructions are written."""
    place: str
    """Its file and line."""


def _place(path: Path, text: str, index: int) -> str:
    return f"{shown(path)}:{text.count(chr(10), 0, index) + 1}"


def _has_half_a_conditional(text: str) -> bool:
    depth = 0
    for directive in _DIRECTIVE.findall(text):
        if directive != "if" and not depth:
            return True
        depth += {"if": 1, "endif": -1}.get(directive, 0)
    return depth != 0


def marked(path: Path) -> Iterator[Region]:
    text = read_text(path, _MAX_BYTES)
    labels = _LABEL.finditer(text)
    for first in labels:
        place, last = _place(path, text, first.start(1)), next(labels, None)
        if first[1] != START or not last or (last[1], last[2]) != (END, first[2]):
            raise InputError(f"{place}: expected {START}{first[2]}: and then {END}{first[2]}:")
        if _has_half_a_conditional(text[first.end() : last.start(1)]):
            raise InputError(f"{place}: an #if starts or ends in this region, but not both")
        yield Region(first[2], first.end(), last.start(1), place)


def instructions(unit: Unit) -> dict[Region, list[Line]]:
    """Those of each region. One that the variant's options leave out has none, and is omitted."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "marked.o")
        command = [*unit.command, "-c", "-o", str(output)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"{shown(unit.source)} does not assemble:\n{done.stderr}")
        elf = Elf(output)
    found = {}
    for region in marked(unit.source):
        labels = START + region.suffix, END + region.suffix
        code = elf.between(*labels) if elf.addresses.keys() >= set(labels) else b""
        if code is None:
            raise InputError(f"{region.place}: this region ends in another section")
        inside = disassemble_bytes("a64", 0, code, thumb=False)
        for line in inside:
            if (
                line.instruction.branch
                or not line.instruction.kind
                or _NEEDS_THE_LINKER.match(line.text)
            ):
                raise InputError(
                    f"{region.place}: this region holds {line.text!r}. Mark a loop's body, "
                    "without branches, data or the addresses of symbols"
                )
        if inside:
            found[region] = inside
    return found


def rewritten(path: Path, bodies: Mapping[Region, Sequence[str]]) -> str:
    """The file's text with new regions. It still finds the headers that lie beside the original."""
    text = read_text(path, _MAX_BYTES)
    for region in sorted(bodies, key=lambda region: -region.start):
        body = "".join(f"\n    {line}" for line in bodies[region])
        text = f"{text[: region.start]}{body}\n{text[region.end :]}"

    def anchored(include: re.Match[str]) -> str:
        beside = path.parent / include[2]
        return f'{include[1]}"{beside}"' if beside.is_file() else include[0]

    return _QUOTED_INCLUDE.sub(anchored, text)
