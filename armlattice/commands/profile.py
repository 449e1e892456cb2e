"""armlattice profile: where a variant's modelled cycles go."""

from collections.abc import Sequence
from pathlib import Path

from armlattice.backends.qemu.profile import cycles_of
from armlattice.backends.qemu.profile import profile as take_profile
from armlattice.backends.qemu.timer import QemuTimer
from armlattice.catalog.index import Catalog
from armlattice.commands.single import one_build, subject_in
from armlattice.driver.plugin.building import plugin
from armlattice.errors import InputError, choose
from armlattice.operation import Operation, Workload
from armlattice.report import profiles, wording
from armlattice.workflow import runner
from armlattice.workflow.arguments import only_reports
from armlattice.workflow.builds import Build
from armlattice.workflow.selection import Selection


def _choose_workload(build: Build, name: str, parameters: str | None) -> tuple[Operation, Workload]:
    """The default is the operation's first parameter set."""
    timed = {
        key: value for key, value in build.subject().interface.operations.items() if value.workloads
    }
    operation = timed[choose("operation", name, timed)]
    sets = {workload.parameters: workload for workload in operation.workloads}
    return operation, sets[choose("parameter set", parameters or next(iter(sets)), sets)]


def profile(
    paper: str,
    operation: str,
    variant: str,
    parameters: str | None,
    target: str | None,
    selection: Selection,
    out: Path,
    arguments: Sequence[str] = (),
    function: str | None = None,
) -> None:
    catalog = Catalog(selection.folder, tolerant=True)
    study = catalog.study(paper)
    plan, build = one_build(catalog, study, variant, target, selection)
    chosen, workload = _choose_workload(build, operation, parameters)
    toolchain = build.toolchain
    if toolchain.hosted:
        raise InputError("the timing model covers only Arm targets; on the host, use perf")

    plugin_file = plugin(toolchain.target)
    runner.make(plan, out, [build.program.path, plugin_file], arguments)
    if only_reports(arguments):
        return
    subject = subject_in(out, build)
    timer = QemuTimer(
        program=Path(subject.program),
        core=plan.core(toolchain.core),
        plugin=out / plugin_file,
        emulator=subject.emulator,
        profile=True,
    )
    found = take_profile(timer, subject, chosen, workload, selection.whole, function)
    title = (
        f"{chosen.name}, {build.entry.name}, {workload.parameters}: "
        f"{wording.amount(cycles_of(found['functions']))} modelled cycles on {toolchain.core}, "
        f"{toolchain.target} ({found['method']})"
    )
    profiles.show(title, found, plan.core(toolchain.core), timer.model.program, function)
