"""The default backend: QEMU runs the program, and this project's plugin models the core."""

from collections.abc import Iterable
from pathlib import Path

from armlattice.backends.modelled import SHARED_SOURCES, ModelBackend, Tooling
from armlattice.backends.qemu.shares import Shares, SharingTimer
from armlattice.backends.qemu.timer import QemuTimer
from armlattice.backends.timer import Timer
from armlattice.catalog.core import AnyCore
from armlattice.driver.plugin.building import SOURCES, plugin, qemu_version
from armlattice.files import PACKAGE
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.targets import Target

_PLUGIN = PACKAGE / "driver" / "plugin"
# The modules that describe a core and a program to the plugin.
_DESCRIBING = ("hints", "microcontroller", "model", "operations", "splitting", "table", "units")


class Qemu(ModelBackend):
    name = "qemu"
    only_checks_the_rest = True
    sources = (
        *(path for path in SOURCES if path.stem not in ("trace", "qemu_api")),
        *(_PLUGIN / f"{name}.py" for name in _DESCRIBING),
        *SHARED_SOURCES,
        Path(__file__).with_name("timer.py"),
    )

    def can_time(self, target: Target) -> bool:
        return not target.hosted

    def version(self, toolchain: Toolchain) -> str:
        return qemu_version(toolchain.target)

    def tooling(self, toolchain: Toolchain, who: str, operations: Iterable[str]) -> Tooling:
        path = plugin(toolchain.target)
        return Tooling(path, inputs=(path,), version=self.version(toolchain))

    def timer(self, program: Path, core: AnyCore, tool: Path, emulator: list[str]) -> Timer:
        return QemuTimer(program, core, tool, emulator)

    def timer_with_shares(
        self, program: Path, core: AnyCore, tool: Path, emulator: list[str], shares: Shares
    ) -> Timer:
        return SharingTimer(program, core, tool, emulator, shares)
