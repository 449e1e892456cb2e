"""Builds a few functions with the driver, without the workflow, and calls them in QEMU."""

import subprocess

from armlattice.driver.session import Session
from armlattice.operation import Definition
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.extensions import extension_flags
from armlattice.toolchain.programs import Program, Unit, harness
from armlattice.toolchain.targets import TARGETS


def build(folder, target, source, operations, needs=(), compiler="gcc"):
    """Returns the program's path. The driver is compiled once for each folder and interface."""
    toolchain = Toolchain(target, "any", compiler, "O2")
    symbols = sorted({operation.symbol for operation in operations})
    own = Unit(toolchain, source, extension_flags(target, needs))
    program = Program(str(source.with_suffix("")), toolchain, (*harness(toolchain, symbols), own))
    for unit in program.units:
        (folder / unit.object).parent.mkdir(parents=True, exist_ok=True)
        if unit is own or not (folder / unit.object).exists():
            subprocess.run([*unit.command, "-c", "-o", unit.object], cwd=folder, check=True)
    subprocess.run([*program.link_command, "-o", program.path], cwd=folder, check=True)
    return source.with_suffix("")


class Loose:
    """Stands in for a Subject, whose operations would come from a file."""

    def __init__(self, path, target, operations, time_limit=10):
        self._path, self._target, self._time_limit = path, target, time_limit
        self.interface = Definition({operation.name: operation for operation in operations})

    def start(self, path=None):
        path = path or self._path
        command = [*TARGETS[self._target].emulator(extended=True), str(path)]
        return Session(command, path, self.interface, self._time_limit)
