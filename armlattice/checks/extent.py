"""How far the checks of one build go: which operations get which of them, and at which sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from armlattice.checks import answers, cases, sizes
from armlattice.checks.effort import EFFORTS, LIGHT
from armlattice.checks.proofs import scope
from armlattice.driver.subject import Subject
from armlattice.operation import Operation, Size, Workload
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.machine import LINUX


@dataclass(frozen=True)
class Checks:
    """What is to be checked in one build."""

    operations: list[str]
    own: list[str]
    """The kernels that no other build's check answers for. They get the most cases."""
    exhibit: bool
    """Whether the variant is faulty on purpose, so that a check must catch it."""
    variable_time: bool
    needs: list[str]
    known: dict[str, list[answers.Digests]]
    recipe: dict[str, Any] | None
    """An audit.Recipe as plain data. A host build has one only if no Arm build stands in for it."""
    mach_o: dict[str, list[str]]
    """Commands that assemble for Apple silicon, by the ELF object of the same source."""
    few_sizes: bool = False
    """To save time, operations that only call the variant's kernels are checked at one size."""
    files: dict[str, str] = field(default_factory=dict)
    """Digests of whole response files, by scheme."""
    caught_by: str = ""
    """For an exhibit, the check that must catch it."""
    effort: str = ""
    """The name of an Effort. A build that is never timed has none, and gets no volume or proof."""
    kernels: list[str] = field(default_factory=list)
    """All the operations that a variant of this experiment can replace."""
    timed: dict[str, list[str]] = field(default_factory=dict)
    """The parameter sets that will get a figure, by operation."""
    untraced: list[str] = field(default_factory=list)
    """The operations that the variant declares variable-time, and those that call them."""
    reference: dict[str, Any] | None = None
    """The baseline as a Subject, if it is another program and has not failed."""
    objects: list[str] = field(default_factory=list)
    """Those of the kernels, where an operation is checked only if one of them has its function."""
    watcher: str = ""
    """The plugin that follows the stack pointer."""
    awaited: bool = False
    """Whether the run has little else to do meanwhile, so that this may use every processor."""


_MOST_PROCESSES = 4


class Extent:
    def __init__(self, subject: Subject, checks: Checks) -> None:
        self._subject, self._checks = subject, checks
        self.effort = EFFORTS.get(checks.effort, LIGHT)
        self.operations = list(self._operations())

    def _operations(self) -> Iterator[Operation]:
        checks, defined = self._checks, self._subject.interface.operations
        for operation in map(defined.__getitem__, checks.operations):
            if operation.only_with and not self._defines(operation.only_with):
                continue
            if checks.few_sizes and operation.name not in checks.own and not self.effort.thorough:
                edges, leaks = operation.edge_sizes[:1], operation.leak_sizes[:1]
                operation = replace(operation, edge_sizes=edges, leak_sizes=leaks)
            yield operation

    def _defines(self, symbol: str) -> bool:
        """The objects are asked, since a linker may inline a function and drop its name."""
        objects = (Elf(Path(path)) for path in self._checks.objects)
        return not LINUX or any(symbol in each.addresses for each in objects)

    def _workloads(self, operation: Operation) -> list[Workload]:
        return sizes.timed(operation, self._checks.timed.get(operation.name, ()))

    def is_own_kernel(self, operation: Operation) -> bool:
        """A kernel that calls one of the variant's own is changed by it, and so counts too."""
        own = self._checks.own
        changed = operation.name in own or any(name in own for name in operation.uses)
        return changed and operation.name in self._checks.kernels

    @property
    def worth_a_process(self) -> list[Operation]:
        """The kernels whose proofs and many inputs take seconds."""
        own = filter(self.is_own_kernel, self.operations) if self.effort.thorough else ()
        return list(own)[:_MOST_PROCESSES]

    def judged_cases(self, operation: Operation) -> Iterator[cases.Case]:
        """Those that the oracle judges one by one."""
        subject = self._subject
        in_depth = operation.name in self._checks.own or subject.full or self.effort.thorough
        # An operation without edge sizes would otherwise get no case at all.
        if subject.depth != "audit" and (in_depth or not operation.edge_sizes):
            yield from cases.sweep(operation, subject.full)
        yield from cases.placements(operation)
        yield from cases.repeats(operation)
        if in_depth and not operation.examples_only:
            yield from cases.extremes(operation)

    def main_sizes(self, operation: Operation) -> list[Size]:
        """For state and volume: the edge sizes and the timed ones. A kernel gets at least one.

        In a light check, an operation that only calls the kernels gets just the first.
        """
        found = cases.distinct([*operation.edge_sizes, *sizes.as_run(self._workloads(operation))])
        if not found and self.is_own_kernel(operation):
            return list(operation.sizes(False))[-1:]
        in_depth = self.effort.thorough or operation.name in self._checks.kernels
        return found if in_depth else found[:1]

    def whole_sizes(self, operation: Operation) -> list[Size]:
        workloads = self._workloads(operation)
        if self.effort.thorough:
            return sizes.whole(workloads)
        # Only gem5 times the other workloads by their parts, and the default model runs them whole.
        never_whole = [each for each in workloads if each.slice or each.minor]
        return sizes.whole(never_whole) if operation.name in self._checks.kernels else []

    def traced_sizes(self, operation: Operation) -> list[Size] | None:
        """Besides the operation's own sizes for tracing. It gives nothing for one not traced."""
        excused = operation.variable_time or operation.name in self._checks.untraced
        if excused or not any(array.secret for array in operation.arrays):
            return None
        return sizes.traced(operation, self._workloads(operation))

    def proved_sizes(self, operation: Operation) -> list[Size]:
        found = scope.sizes(operation) if self.is_own_kernel(operation) else []
        inputs = sum(scope.input_count(operation, size) for size in found)
        limit = self.effort.proof_inputs
        return [] if limit and inputs > limit else found

    def altered_sizes(self, operation: Operation) -> list[Size]:
        """Arithmetic modulo q cannot hide an altered byte. Whoever supplies the rest answers."""
        defined, own = self._subject.interface.operations, self._checks.own
        concerned = [name for name in own if name == operation.name or name in operation.uses]
        has_none = operation.alterations is Operation.alterations
        if has_none or all(defined[name].modulus for name in concerned):
            return []
        if not self.effort.thorough:
            return self.main_sizes(operation)[:1]
        return cases.distinct([*self.main_sizes(operation), *operation.sizes(False)])

    def gets_volume(self, operation: Operation) -> bool:
        has_random_inputs = bool(operation.inputs) and not operation.examples_only
        return has_random_inputs and (self.is_own_kernel(operation) or self.effort.thorough)
