"""Which plugin a QEMU needs, and how it is compiled."""

import re
from pathlib import Path

from armlattice.toolchain.targets import TARGETS

SOURCES = sorted((Path(__file__).parent / "source").glob("*.[ch]"))
WATCHER_SOURCES = [SOURCES[0].parent / name for name in ("watcher/watcher.c", "qemu_api.h")]
PLUGIN_FLAGS = (
    "-std=gnu11",  # a newer standard would call on a newer C library than the pinned QEMU has
    *("-O2", "-flto", "-Wall", "-Wextra", "-shared", "-fPIC", "-fvisibility=hidden"),
)
# The releases of QEMU that dropped older plugin interfaces, each with the oldest that it accepts.
_INTERFACES = {(0, 0): 1, (9, 0): 2, (11, 1): 7}
_FIRST_CANDIDATE = 50  # what will become release 11.1 calls itself 11.0.50 or more


def interface_version(qemu_version: str) -> int:
    """The version of the plugin interface to build for, from the first line of QEMU's --version."""
    found = re.search(r"version (\d+)\.(\d+)(?:\.(\d+))?", qemu_version)
    major, minor, patch = map(int, found.groups("0")) if found else (0, 0, 0)
    if patch >= _FIRST_CANDIDATE:
        minor += 1
    return max(version for since, version in _INTERFACES.items() if since <= (major, minor))


def qemu_version(target: str) -> str:
    return TARGETS[target].qemu.exact_version


def plugin(target: str, kind: str = "plugin") -> str:
    """The file in the results folder that the target's QEMU can load. `kind` may be "watcher"."""
    TARGETS[target].qemu.require_plugins()
    return f"build/{kind}-{interface_version(qemu_version(target))}.so"
