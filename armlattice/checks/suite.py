"""Runs every check on one build."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from armlattice.checks import ahead, answers, audit, cases, outputs, portability, state
from armlattice.checks.bulk import Program
from armlattice.checks.effort import LIGHT
from armlattice.checks.extent import Checks, Extent
from armlattice.checks.volume import Cost, Volume, guessed_cost
from armlattice.driver.plugin import watcher
from armlattice.driver.subject import Subject
from armlattice.errors import BASELINE_AT_FAULT, CheckError
from armlattice.isa.listing import Line, disassemble
from armlattice.operation import Operation
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.targets import TARGETS, target_of

if TYPE_CHECKING:
    from armlattice.checks.proofs.prover import Prover


class _Depth(NamedTuple):
    proof: str | None
    """Why the operation is not proved, an empty text if it is, or nothing if none was tried."""
    tried: int


class _Suite:
    def __init__(self, subject: Subject, checks: Checks, stack: ExitStack) -> None:
        self._subject, self._checks, self._stack = subject, checks, stack
        self._path = Path(subject.program)
        self._program = Program(subject, self._path, stack)
        self._extent = Extent(subject, checks)
        self._operations = self._extent.operations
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

    def _state(self, program: Path) -> None:
        sizes = self._extent.main_sizes
        wanted = [(operation, size) for operation in self._operations for size in sizes(operation)]
        state.poisoned(self._subject, program, wanted)

    def _outputs(self) -> None:
        session = self._program.session
        for operation in self._operations:
            count = outputs.verify(session, operation, self._extent.judged_cases(operation))
            count += outputs.verify_invalid(session, operation, cases.invalid(operation))
            self._tried[operation.name] += count

    def _known_answers(self) -> int:
        call, schemes = self._program.session.call, self._subject.interface.schemes
        known, files = self._checks.known.items(), self._checks.files.items()
        count = sum(answers.replay(call, schemes[name], records) for name, records in known)
        return count + sum(answers.replay_file(call, schemes[name], each) for name, each in files)

    def _distrust_callees(self, program: Path, callees: list[str]) -> None:
        """Checks the outputs of `program`, whose callees destroy every caller-saved register."""
        try:
            with self._subject.start(program) as session:
                for operation in self._operations:
                    outputs.verify(session, operation, cases.placements(operation))
        except CheckError as error:
            raise error.reworded(
                f"its assembly expects a caller-saved register to survive a call to "
                f"{' or '.join(callees)}. When the callee destroys them all, {error}",
                check="calling-convention",
            ) from None

    def _watch(self, operations: Sequence[Operation]) -> None:
        plugin = Path(self._checks.watcher)
        with watcher.watch(self._subject, self._elf, self._lines, plugin) as watched:
            for operation in operations:
                if sizes := self._extent.main_sizes(operation):
                    costs, remark = state.watched_calls(watched, self._elf, operation, sizes)
                    self._costs[operation.name] = costs
                    if remark:
                        self._first_calls[operation.name] = remark

    def _constant_time(self, recipe: audit.Recipe, instrumented: Path) -> int:
        """Returns the number of traces that were compared."""
        checks, plugin = self._checks, Path(recipe.plugin)
        if checks.variable_time:
            return 0
        if TARGETS[recipe.target].hosted:
            model = audit.host_tracer(self._elf, recipe.objects, plugin, recipe.emulator)
        else:
            model = audit.tracer(Elf(instrumented), plugin, recipe.emulator, bool(checks.untraced))
        count, extent = 0, self._extent
        for operation in self._operations:
            if (timed := extent.traced_sizes(operation)) is not None:
                briefly = not (extent.effort.thorough and extent.is_own_kernel(operation))
                count += audit.constant_time(model, self._subject, operation, timed, briefly)
        return count

    def _whole_sizes(self) -> None:
        for operation in self._operations:
            whole = (cases.typical(operation, size) for size in self._extent.whole_sizes(operation))
            self._tried[operation.name] += outputs.verify(self._program.session, operation, whole)

    @cached_property
    def _prover(self) -> "Prover":
        # Most builds have nothing to prove, and are spared the time that loading the prover takes.
        from armlattice.checks.proofs.prover import Prover

        return Prover(self._elf, self._lines, self._program, self._extent.effort.thorough)

    @cached_property
    def _volume(self) -> Volume:
        reference = None
        if self._checks.reference:
            baseline = Subject(**self._checks.reference)
            reference = Program(baseline, Path(baseline.program), self._stack)
        return Volume(self._program, reference, self._extent.effort)

    def _in_depth(self, operation: Operation) -> _Depth:
        """The proof and the many inputs, which take most of a check's time."""
        extent, volume, proof = self._extent, self._volume, None
        if self._subject.emulator and (sizes := extent.proved_sizes(operation)):
            proof = self._prover.prove(operation, sizes)
        tried = sum(volume.altered(operation, size) for size in extent.altered_sizes(operation))
        if extent.gets_volume(operation):
            guessed = (guessed_cost(operation, size) for size in extent.main_sizes(operation))
            costs = self._costs.get(operation.name) or list(guessed)
            # Where a proof was tried in vain, only volume is left, so no size has to share.
            counts = volume.counts(operation, costs, extent.is_own_kernel(operation), bool(proof))
            for cost, count in zip(costs, counts, strict=True):
                volume.mixed(operation, cost, count)
            tried += sum(counts)
        return _Depth(proof, tried)

    def alone_in_depth(self, operation: Operation) -> _Depth:
        """The same, for a process that does nothing else."""
        if self._checks.watcher:
            self._watch([operation])
        return self._in_depth(operation)

    def run(self, early: ahead.Ahead[_Depth]) -> dict[str, Any]:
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
            # Linking firmware again takes long, since it may be optimised at link time.
            stand_in = self._path if checks.effort == LIGHT.name else None
            callees = audit.link(recipe, instrumented, stand_in)
        self._state(self._path if callees else instrumented)
        self._outputs()
        known_answers = self._known_answers()
        if callees:
            self._distrust_callees(instrumented, callees)
            self._state(instrumented)
        if checks.watcher:
            self._watch(self._operations)
        called = recipe.entered() if recipe and checks.mach_o else None
        for elf_object, command in checks.mach_o.items():
            portability.mach_o(command, Path(elf_object), folder / "mach-o.o", called)
        traces = self._constant_time(recipe, instrumented) if recipe else 0
        if checks.effort:
            self._whole_sizes()
            for operation in self._operations:
                proof, tried = early.result(operation.name) or self._in_depth(operation)
                self._tried[operation.name] += tried
                if proof is not None:
                    self._proofs[operation.name] = proof
        return {
            "cases": self._tried.total(),
            "known_answers": known_answers,
            "traces": traces,
            "mach_o": len(checks.mach_o),
            "tried": dict(self._tried),
            "proofs": self._proofs,
            "first_calls": self._first_calls,
        }


def _alone_in_depth(subject: Subject, checks: Checks, operation: Operation) -> _Depth:
    with ExitStack() as stack:
        return _Suite(subject, checks, stack).alone_in_depth(operation)


def _run(subject: Subject, checks: Checks) -> dict[str, Any]:
    early = Extent(subject, checks).worth_a_process if checks.awaited else []
    pieces = {each.name: partial(_alone_in_depth, subject, checks, each) for each in early}
    with ahead.started(pieces) as started, ExitStack() as stack:
        return _Suite(subject, checks, stack).run(started)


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
