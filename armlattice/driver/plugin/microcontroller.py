"""What the plugin's rules for the Cortex-M4 need to know of each instruction."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from armlattice.catalog.core import Rules
from armlattice.driver.plugin.operations import INDIRECT
from armlattice.isa.instruction import FLAGS, VECTOR, Instruction
from armlattice.toolchain.elf import Elf

# These flags of an instruction mirror source/table.h.
SINGLE = 256  # It loads or stores one integer register.
INDEXED = 512  # Its offset is a register.
COMPUTES = 1024  # It writes an integer register without touching memory.
FOLDS = 2048  # It is an IT instruction, which can share a cycle with the one before it.

_WORD_BYTES = 4

# Each of these metrics adds up the cycles of the functions whose names have its prefix. A run's
# figures follow each variant's own declaration instead; see backends/qemu/shares.py.
SHARES = {"hashing-cycles": "keccak_", "permutation-cycles": "keccak_permute"}


@cache
def cost(rules: Rules, text: str, i: Instruction) -> tuple[int, int]:
    """An instruction's flags, and the cycles that it takes unless a rule says otherwise."""
    if re.match(r"it[te]* ", text):
        return FOLDS, 1
    flags = 0
    if i.branch and (i.bytes or "#" not in text):
        flags |= INDIRECT

    if not i.bytes or i.kind == "prefetch":
        if not i.branch and any(register < FLAGS for register in i.writes):
            flags |= COMPUTES
        return flags, _cycles_without_memory(rules, i)
    if i.bytes > _WORD_BYTES or any(register >= VECTOR for register in i.reads + i.writes):
        return flags, 1 + i.bytes // _WORD_BYTES
    flags |= SINGLE
    if len(i.addresses) > 1:
        flags |= INDEXED
    return flags, 1


def _cycles_without_memory(rules: Rules, instruction: Instruction) -> int:
    if "divide" in instruction.kind:
        return rules.divide
    if instruction.kind in ("to-vector", "from-vector"):
        # Each integer register that goes to or from the floating-point unit takes a cycle.
        return sum(register < FLAGS for register in instruction.reads + instruction.writes)
    return 1


def tallies(program: Elf, profile: Iterable[list[int]]) -> dict[str, int]:
    """The metrics of SHARES, and how often the labels `count.METRIC.ANYTHING` were passed.

    A row of `profile` is an address, how often it was executed, and its cycles by cause.
    """
    labels = program.counted
    counts = Counter[str]()
    function_cycles = Counter[str]()
    for address, executed, *by_cause in profile:
        function_cycles[program.function_at(address)] += sum(by_cause)
        if address in labels:
            counts[labels[address]] += executed
    for metric, prefix in SHARES.items():
        counts[metric] = sum(
            cycles for function, cycles in function_cycles.items() if function.startswith(prefix)
        )
    return {metric: count for metric, count in counts.items() if count > 0}
