"""Changes single instructions and constants of the built-in kernels, and sees what the checks say.

    armlattice run --no-book
    python tests/mutation.py results data/mutants/mutants.csv

Each mutant meets the tests and the prover apart, so that each can be held against the other.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pandas as pd

from armlattice.checks import cases, outputs, state
from armlattice.checks.bulk import Program
from armlattice.checks.effort import THOROUGH
from armlattice.checks.proofs import following, scope
from armlattice.checks.proofs.prover import PROVER_FAILED, Prover
from armlattice.checks.volume import Cost, Volume
from armlattice.commands.single import subject_in
from armlattice.errors import CheckError
from armlattice.isa.listing import disassemble, disassemble_bytes
from armlattice.isa.semantics.memory import Memory
from armlattice.results import tables
from armlattice.toolchain.elf import Elf
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection

KERNELS = [
    *(("azarderakhsh2015", "ours", name) for name in ("ntt", "intt", "pointwise")),
    *(("haetae-armv8", "ours", name) for name in ("ntt", "intt", "dot", "freeze")),
    *(("alkim2020", "ours", name) for name in ("ntt", "intt", "multiply", "reduce")),
    *(("alkim2020", "paper", name) for name in ("ntt", "intt")),
]
MUTANTS_OF_EACH = 30
TIME_LIMIT = 1
MOST_INSTRUCTIONS = 100_000  # Many mutants never end, and no original runs a fifth of this.
NOP = {
    ("a64", 4): "1f2003d5",
    ("a32", 4): "00f020e3",
    ("thumb", 4): "aff30080",
    ("thumb", 2): "00bf",
}
STEPS = (1, -1, 2, -2, 64)


class Mutant(NamedTuple):
    address: int
    contents: bytes
    kind: str
    change: str


class Kernel:
    """One operation of one program, at its first size."""

    def __init__(self, out, paper, variant, name):
        builds = Plan(Selection(paper=paper)).builds
        build = next(each for each in builds if each.entry.name == variant and each.timed)
        self.subject = replace(subject_in(out, build), time_limit=TIME_LIMIT)
        defined = self.subject.interface.operations[name]
        self.size = scope.sizes(defined)[0]
        self.operation = replace(defined, edge_sizes=[self.size])
        self.elf = Elf(Path(self.subject.program))
        self.lines = {line.address: line for line in disassemble(self.elf)}
        self.instruction_set = self.elf.built_for.instruction_set

    def _used(self):
        """The instructions that it runs, and the constants that it reads."""
        follower, constants = following.Follower(self.elf, list(self.lines.values())), set()
        modulus, as_found = scope.modulus_of(self.operation, self.size), Memory._as_found
        unit = min(self.operation.inputs[0].bytes(self.size) // 256, 4)

        def noting(memory, address, size):
            constants.update(range(address, address + size, unit))
            return as_found(memory, address, size)

        with mock.patch.object(Memory, "_as_found", noting):
            following.Call(follower, self.operation, self.size, modulus, "measured").follow()
        static = [range(start, start + len(data)) for start, data, _ in self.elf.memory()]
        return sorted(follower._steps), sorted(c for c in constants if any(c in r for r in static))

    def _decoded(self, line, contents):
        found = disassemble_bytes(self.instruction_set, line.address, contents, thumb=line.thumb)
        return found[0] if len(found) == 1 and not found[0].text.startswith(".") else None

    def mutants(self, count):
        rng = cases.generator(self.subject.program.rpartition("build")[2], self.operation.name)
        (instructions, constants), found = self._used(), {}
        while len(found) < count:
            kind = rng.choice(
                ["removed", "altered", "constant"] if constants else ["removed", "altered"]
            )
            if kind == "constant":
                address, step = int(rng.choice(constants)), int(rng.choice(STEPS))
                contents = ((self.elf.word(address) + step) % 2**32).to_bytes(4, "little")
                change = f"{step:+} at {address:#x}"
            else:
                line = self.lines[int(rng.choice(instructions))]
                word = self.elf.word(line.address) % 256**line.size ^ 1 << int(
                    rng.integers(8 * line.size)
                )
                address, contents = line.address, word.to_bytes(line.size, "little")
                if kind == "removed":
                    contents = bytes.fromhex(
                        NOP["thumb" if line.thumb else self.instruction_set, line.size]
                    )
                if not (new := self._decoded(line, contents)) or new.text == line.text:
                    continue
                change = f"{line.text} to {new.text} at {address:#x}"
            found[change] = Mutant(address, contents, str(kind), change)
        return list(found.values())

    def _applied(self, mutant, path):
        elf, rest = Elf(self.elf.path), len(mutant.contents)
        word = elf.word(mutant.address).to_bytes(4, "little")
        elf.patch(mutant.address, int.from_bytes(mutant.contents + word[rest:], "little"))
        elf.save(path)
        lines = dict(self.lines)
        if line := lines.get(mutant.address):
            # An instruction may set the condition of those after it, or take its own from one.
            start, code, _ = next(
                r for r in Elf(path).code() if 0 <= line.address - r[0] < len(r[1])
            )
            again = disassemble_bytes(self.instruction_set, start, code, thumb=line.thumb)
            lines |= {each.address: each for each in again}
        return list(lines.values())

    def _tested(self, path):
        """The check that catches it, if any. The original program is the reference."""
        operation, subject = self.operation, self.subject
        with ExitStack() as stack:
            program, original = (Program(subject, each, stack) for each in (path, self.elf.path))
            try:
                state.poisoned(subject, path, [(operation, self.size)])
                for chosen in (cases.placements, cases.extremes):
                    outputs.verify(program.session, operation, chosen(operation))
                volume = Volume(program, original, THOROUGH)
                volume.mixed(operation, Cost(self.size, MOST_INSTRUCTIONS), THOROUGH.inputs)
            except CheckError as error:
                return error.check or "crash"
        return ""

    def _proved(self, path, lines):
        with (
            ExitStack() as stack,
            mock.patch.object(following, "MOST_INSTRUCTIONS", MOST_INSTRUCTIONS),
        ):
            prover = Prover(Elf(path), lines, Program(self.subject, path, stack), aliased_too=True)
            try:
                reason = prover.prove(self.operation, [self.size])
            except CheckError:
                return "refuted"
        if PROVER_FAILED in reason or "formulas do not give" in reason:
            print(f"{self.operation.name} of {self.subject.program}: {reason}", file=sys.stderr)
        return "not proved" if reason else "proved"

    def outcome(self, mutant):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mutant")
            lines = self._applied(mutant, path)
            verdicts = {"caught_by": self._tested(path), "proof": self._proved(path, lines)}
        return {"kind": mutant.kind, "change": mutant.change, **verdicts}


def campaign(out, paper, variant, name, count=MUTANTS_OF_EACH):
    kernel = Kernel(out, paper, variant, name)
    which = {"paper": paper, "variant": variant, "target": kernel.elf.target, "operation": name}
    return [which | kernel.outcome(mutant) for mutant in kernel.mutants(count)]


if __name__ == "__main__":
    results, destination = map(Path, sys.argv[1:])
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(campaign, results.resolve(), *kernel) for kernel in KERNELS]
    destination.parent.mkdir(parents=True, exist_ok=True)
    tables.write(destination, pd.DataFrame([row for job in jobs for row in job.result()]))
