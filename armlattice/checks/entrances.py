"""Finds the functions through which compiled C enters a variant's own assembly."""

from collections.abc import Sequence
from pathlib import Path

from armlattice.toolchain.elf import Elf
from armlattice.toolchain.prototypes import parameter_bits

_ARGUMENT_REGISTERS = 8


def entered(written: Sequence[Elf], compiled: Sequence[Elf]) -> list[str]:
    """The functions that the `written` objects define, and that other, `compiled` ones name."""
    wanted = {name for elf in compiled for name in elf.undefined()}
    return sorted({name for elf in written for name in elf.exported_code()} & wanted)


def _prototypes(functions: Sequence[str], objects: Sequence[Elf]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for elf in objects:
        named = {*elf.undefined(), *elf.exported_code()}
        if missing := [name for name in functions if name in named and name not in found]:
            found |= parameter_bits(Path(elf.path), missing)
    return found


def stubs(functions: Sequence[str], described_in: Sequence[Elf]) -> str:
    """The lines that make a stub for each function, as impl/harness/wrap_TARGET.S takes them.

    Only AArch64 leaves the top bits of a narrow argument undefined, and so needs the prototypes.
    """
    prototypes = _prototypes(functions, described_in)
    lines = []
    for name in functions:
        widths = prototypes.get(name, [])[:_ARGUMENT_REGISTERS]
        unused = [0] * (_ARGUMENT_REGISTERS - len(widths))
        known = [1, *widths, *unused] if widths else []
        lines.append(", ".join([f"entered {name}", *map(str, known)]))
    return "; ".join(lines)
