"""Runs every check on one build."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from armlattice.checks import answers, audit, cases, outputs, portability, sizes, state
from armlattice.checks.bulk import Program
from armlattice.checks.effort import EFFORTS, LIGHT
from armlattice.checks.proofs import scope
from armlattice.checks.volume import Cost, Volume
from armlattice.driver.plugin import watcher
from armlattice.driver.subject import Subject
from armlattice.errors import BASELINE_AT_FAULT, CheckError
from armlattice.isa.listing import Line, disassemble
from armlattice.operation import Operation, Size, Workload
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.targets import TARGETS, target_of

# No plugin counts the instructions of host code. Its cost is guessed from the size of its arrays.
_HOST_INSTRUCTIONS_PER_BYTE, _HOST_INSTRUCTIONS_OF_A_CALLER = 10, 500_000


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


class _Suite:
    def __init__(self, subject: Subject, checks: Checks, stack: ExitStack) -> None:
        self._subject, self._checks, self._stack = subject, checks, stack
        self._path = Path(subject.program)
        self._program = Program(subject, self._path, stack)
        self._effort = EFFORTS.get(checks.effort, LIGHT)
        self._operations = list(self._wanted())
        self._tried: Counter[str] = Counter()
        self._costs: dict[str, list[Cost]] = {}
        self._first_calls: dict[str, str] = {}
        self._proofs: dict[str, str] = {}
        """By operation: why it is not proved, or an empty text if it is."""

    @cached_property
    def _elf(self) -> Elf:
        return Elf(self._path)

    @cached_property
    def _lines(self) -> list[Line]:
        return disassemble(self._elf)

    def _wanted(self) -> Iterator[Operation]:
        """The operations to check, each with the sizes at which to check it."""
        checks, defined = self._checks, self._subject.interface.operations
        for operation in map(defined.__getitem__, checks.operations):
            if operation.only_with and not self._defines(operation.only_with):
                continue
            if checks.few_sizes and operation.name not in checks.own and not self._effort.thorough:
                edges, leaks = operation.edge_sizes[:1], operation.leak_sizes[:1]
                operation = replace(operation, edge_sizes=edges, leak_sizes=leaks)
            yield operation

    def _defines(self, symbol: str) -> bool:
        """The objects are asked, since a linker may inline a function and drop its name."""
        return not LINUX or any(
            symbol in Elf(Path(path)).addresses for path in self._checks.objects
        )

    def _workloads(self, operation: Operation) -> list[Workload]:
        return sizes.timed(operation, self._checks.timed.get(operation.name, ()))

    def _sizes(self, operation: Operation) -> list[Size]:
        return cases.distinct([*operation.edge_sizes, *sizes.as_run(self._workloads(operation))])

    def _in_depth(self, operation: Operation) -> bool:
        """Whether it gets more than the few cases that a mere caller of the kernels gets."""
        return operation.name in self._checks.own or self._subject.full or self._effort.thorough

    def _cases(self, operation: Operation) -> Iterator[cases.Case]:
        in_depth, subject = self._in_depth(operation), self._subject
        # An operation without edge sizes would otherwise get no case at all.
        if subject.depth != "audit" and (in_depth or not operation.edge_sizes):
            yield from cases.sweep(operation, subject.full)
        yield from cases.placements(operation)
        yield from cases.repeats(operation)
        if in_depth and not operation.examples_only:
            yield from cases.extremes(operation)

    def _outputs(self) -> None:
        session = self._program.session
        for operation in self._operations:
            count = outputs.verify(session, operation, self._cases(operation))
            count += outputs.verify_invalid(session, operation, cases.invalid(operation))
            self._tried[operation.name] += count

    def _whole_sizes(self) -> None:
        for operation in self._operations:
            if operation.name in self._checks.kernels or self._effort.thorough:
                whole = (
                    cases.typical(operation, s) for s in sizes.whole(self._workloads(operation))
                )
                self._tried[operation.name] += outputs.verify(
                    self._program.session, operation, whole
                )

    def _known_answers(self) -> int:
        call, schemes = self._program.session.call, self._subject.interface.schemes
        known, files = self._checks.known.items(), self._checks.files.items()
        count = sum(answers.replay(call, schemes[name], records) for name, records in known)
        return count + sum(answers.replay_file(call, schemes[name], each) for name, each in files)

    def _watch(self) -> None:
        plugin = Path(self._checks.watcher)
        with watcher.watch(self._subject, self._elf, self._lines, plugin) as watched:
            for operation in self._operations:
                if wanted := self._sizes(operation):
                    costs, remark = state.watched_calls(watched, self._elf, operation, wanted)
                    self._costs[operation.name] = costs
                    if remark:
                        self._first_calls[operation.name] = remark

    def _guessed_costs(self, operation: Operation) -> list[Cost]:
        least = _HOST_INSTRUCTIONS_OF_A_CALLER if operation.uses else 1
        moved = {
            i: sum(a.bytes(s) for a in operation.arrays)
            for i, s in enumerate(self._sizes(operation))
        }
        return [
            Cost(size, max(least, _HOST_INSTRUCTIONS_PER_BYTE * moved[index]))
            for index, size in enumerate(self._sizes(operation))
        ]

    def _is_own_kernel(self, operation: Operation) -> bool:
        """A kernel that calls one of the variant's own is changed by it, and so counts too."""
        own = self._checks.own
        changed = operation.name in own or any(name in own for name in operation.uses)
        return changed and operation.name in self._checks.kernels

    def _prove(self) -> None:
        limit, wanted = self._effort.proof_inputs, []
        for operation in filter(self._is_own_kernel, self._operations):
            at = scope.sizes(operation)
            if at and not (
                limit and sum(scope.input_count(operation, size) for size in at) > limit
            ):
                wanted.append((operation, at))
        if not wanted:
            return
        # Loading the prover takes longer than most builds' other checks of one operation.
        from armlattice.checks.proofs.prover import Prover

        prover = Prover(self._elf, self._lines, self._program, aliased_too=self._effort.thorough)
        self._proofs = {operation.name: prover.prove(operation, at) for operation, at in wanted}

    def _altered_sizes(self, operation: Operation) -> list[Size]:
        """Arithmetic modulo q cannot hide an altered byte. Whoever supplies the rest answers."""
        defined, own = self._subject.interface.operations, self._checks.own
        concerned = [name for name in own if name == operation.name or name in operation.uses]
        if all(defined[name].modulus for name in concerned):
            return []
        if not self._effort.thorough:
            return self._sizes(operation)[:1]
        return cases.distinct([*self._sizes(operation), *operation.sizes(False)])

    def _volume(self) -> None:
        reference = None
        if self._checks.reference:
            baseline = Subject(**self._checks.reference)
            reference = Program(baseline, Path(baseline.program), self._stack)
        volume = Volume(self._program, reference, self._effort)
        for operation in self._operations:
            name, kernel = operation.name, self._is_own_kernel(operation)
            if operation.alterations is not Operation.alterations:
                self._tried[name] += sum(
                    volume.altered(operation, s) for s in self._altered_sizes(operation)
                )
            if (
                operation.examples_only
                or not operation.inputs
                or not (kernel or self._effort.thorough)
            ):
                continue
            costs = self._costs.get(name) or self._guessed_costs(operation)
            # Where a proof was tried in vain, only volume is left, so no size has to share.
            counts = volume.counts(operation, costs, kernel, each=bool(self._proofs.get(name)))
            for cost, count in zip(costs, counts, strict=True):
                volume.mixed(operation, cost, count)
            self._tried[name] += sum(counts)

    def _state(self, program: Path) -> None:
        wanted = [(each, size) for each in self._operations for size in self._sizes(each)]
        state.poisoned(self._subject, program, wanted)

    def _distrust_callees(self, program: Path, callees: list[str]) -> None:
        """Checks the outputs of `program`, whose callees destroy every caller-saved register."""
        try:
            with self._subject.start(program) as session:
                for operation in self._operations:
                    outputs.verify(session, operation, cases.placements(operation))
        except CheckError as error:
            raise CheckError(
                f"its assembly expects a caller-saved register to survive a call to "
                f"{' or '.join(callees)}. When the callee destroys them all, {error}",
                check="calling-convention",
            ) from None

    def _constant_time(self, recipe: audit.Recipe, instrumented: Path) -> int:
        """Returns the number of traces that were compared."""
        checks, plugin = self._checks, Path(recipe.plugin)
        if checks.variable_time:
            return 0
        if TARGETS[recipe.target].hosted:
            model = audit.host_tracer(self._elf, recipe.objects, plugin, recipe.emulator)
        else:
            model = audit.tracer(Elf(instrumented), plugin, recipe.emulator, bool(checks.untraced))
        count = 0
        for operation in self._operations:
            excused = operation.variable_time or operation.name in checks.untraced
            if not excused and any(array.secret for array in operation.arrays):
                timed = sizes.traced(operation, self._workloads(operation))
                briefly = not (self._effort.thorough and self._is_own_kernel(operation))
                count += audit.constant_time(model, self._subject, operation, timed, briefly)
        return count

    def run(self) -> dict[str, Any]:
        checks = self._checks
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        recipe = audit.Recipe(**checks.recipe) if checks.recipe else None
        emulated = bool(self._subject.emulator)
        if emulated and target_of(self._path).has_extensions:
            portability.declared_extensions(self._elf, checks.needs, self._lines)

        # This comes first, since a function that depends on junk would also give wrong results.
        instrumented, callees = self._path, []
        if recipe and emulated:
            instrumented = folder / "audit"
            callees = audit.link(recipe, instrumented)
        self._state(self._path if callees else instrumented)
        self._outputs()
        known_answers = self._known_answers()
        if callees:
            self._distrust_callees(instrumented, callees)
            self._state(instrumented)
        if checks.watcher:
            self._watch()
        called = recipe.entered() if recipe and checks.mach_o else None
        for elf_object, command in checks.mach_o.items():
            portability.mach_o(command, Path(elf_object), folder / "mach-o.o", called)
        traces = self._constant_time(recipe, instrumented) if recipe else 0
        if checks.effort:
            self._whole_sizes()
            if emulated:
                self._prove()
            self._volume()
        return {
            "cases": self._tried.total(),
            "known_answers": known_answers,
            "traces": traces,
            "mach_o": len(checks.mach_o),
            "tried": dict(self._tried),
            "proofs": self._proofs,
            "first_calls": self._first_calls,
        }


def _run(subject: Subject, checks: Checks) -> dict[str, Any]:
    with ExitStack() as stack:
        return _Suite(subject, checks, stack).run()


def _caught(error: CheckError, wanted: str) -> dict[str, str]:
    """The result for an exhibit that failed, provided that the right check caught it."""
    if str(error).startswith(BASELINE_AT_FAULT):
        raise error
    if wanted:
        as_intended = error.check == wanted
        expected = f"the check `{wanted}`"
    else:
        # Any check will do, but a time-out shows nothing about the exhibit.
        as_intended = error.check not in ("", "time-limit")
        expected = "a check"
    if as_intended:
        return {"caught": str(error)}
    instead = f"failed the check `{error.check}`" if error.check else "failed in another way"
    raise CheckError(f"it is an exhibit, which {expected} must catch, but it {instead}:\n{error}")


def verify(program: Subject, wanted: Checks) -> dict[str, Any]:
    """Returns how many checks of each kind passed or, for an exhibit, how it was caught."""
    with program.blaming_definition():
        if not wanted.exhibit:
            return _run(program, wanted)
        try:
            _run(program, wanted)
        except CheckError as error:
            return _caught(error, wanted.caught_by)
    raise CheckError("it is an exhibit, which must fail a check, but it passed them all")
