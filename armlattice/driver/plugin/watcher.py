"""Runs a program under the plugin that follows the stack pointer and counts instructions."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from armlattice.driver.plugin.model import SLOWDOWN, Watched
from armlattice.driver.session import Session
from armlattice.driver.subject import Subject
from armlattice.isa.listing import Line
from armlattice.toolchain.elf import Elf

_STACK_HEADROOM = 16  # The harness starts the callee's stack this far below the end of its space.
_NUMBER = r"#(-?(?:0x[0-9a-f]+|\d+))"
_SHIFTED_BY = 12
_MOVE = re.compile(rf"(add|sub)(?:w|\.w)? sp, (?:sp, )?{_NUMBER}(, lsl #{_SHIFTED_BY})?")
_ACCESS = re.compile(rf"[^\[]*\[sp(?:, {_NUMBER})?\](?:(!)|, {_NUMBER})?")
_PUSH_OR_POP = re.compile(r"v?(push|pop)\S* \{(.*)\}")
# Any other instruction that writes to it: as its result, or as a base that moves.
_WRITE = re.compile(r"(?!v?st|v?ldm|cmp)\S+ w?sp\b|.*\bsp!|.*\[sp\b[^\]]*\][!,]")


class Kind(IntEnum):
    """This mirrors source/watcher/watcher.c."""

    MOVES = 0
    LOSES = 1
    ACCESSES = 2


class Row(NamedTuple):
    kind: Kind
    offset: int = 0
    """That of its first access, from the stack pointer before it."""
    change: int = 0


def stack_effect(text: str) -> Row | None:
    """What an instruction does with the stack pointer. One that is not understood loses it."""
    if found := _MOVE.fullmatch(text):
        amount = int(found[2], 0) << (_SHIFTED_BY if found[3] else 0)
        return Row(Kind.MOVES, change=amount if found[1] == "add" else -amount)
    if found := _PUSH_OR_POP.fullmatch(text):
        size = sum(8 if name.startswith("d") else 4 for name in found[2].split(", "))
        return (
            Row(Kind.ACCESSES, -size, -size) if found[1] == "push" else Row(Kind.ACCESSES, 0, size)
        )
    # With no offset, a `!` moves the base of a NEON access by the size of its registers.
    if (found := _ACCESS.fullmatch(text)) and (found[1] or not found[2]) and " sp," not in text:
        offset, step = (int(found[group] or "0", 0) for group in (1, 3))
        return Row(Kind.ACCESSES, offset, offset if found[2] else step)
    return Row(Kind.LOSES) if _WRITE.match(text) else None


def _table(program: Elf, lines: Sequence[Line]) -> str:
    concerned = (line for line in sorted(lines) if re.search("sp|push|pop", line.text))
    rows = [(line.address, *row) for line in concerned if (row := stack_effect(line.text))]
    addresses = program.addresses
    low = addresses["harness_stack"]
    top = low + program.size_of("harness_stack") - _STACK_HEADROOM
    head = addresses["harness_begin"], addresses["harness_end"], low, top, len(rows)
    return "".join(" ".join(f"{number:d}" for number in row) + "\n" for row in (head, *rows))


@contextmanager
def watch(subject: Subject, program: Elf, lines: Sequence[Line], plugin: Path) -> Iterator[Watched]:
    """Each report has the call's `instructions`, and in `below` the address of any offender."""
    # QEMU's option syntax cannot quote a path, so all that it needs goes in a folder.
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), program.path.resolve()
        (folder / "table").write_text(_table(program, lines))
        (folder / "report").touch()
        (folder / "plugin.so").symlink_to(plugin.resolve())
        qemu, *options = subject.emulator
        command = [qemu, "-plugin", "./plugin.so", *options, str(path)]
        session = Session(command, path, subject.interface, subject.time_limit, folder, SLOWDOWN)
        with session, (folder / "report").open() as reports:
            yield Watched(session, reports)
