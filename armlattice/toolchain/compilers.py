"""The compilers, and the flags with which one of them builds for one target and one core."""

import os
from dataclasses import dataclass
from functools import cached_property

from armlattice.toolchain import pinned, sanitizers
from armlattice.toolchain.machine import LINUX
from armlattice.toolchain.targets import HOST, TARGETS, Target
from armlattice.toolchain.tools import Tool, beside

COMPILERS = ("gcc", "clang")
"""The current compilers, which the `full` profile tries."""
LEVELS = ("O2", "O3", "Os")
SANITIZED = "sanitized"
"""Stands in place of a level, for the build that is checked on the host."""

CLANG = Tool(
    variable="ARMLATTICE_CLANG",
    names=("clang-19", "clang", *(f"clang-{number}" for number in range(22, 13, -1))),
    package="clang-19 or clang",
    purpose="is the second compiler, and assembles for Mach-O",
    pin=pinned.Pin(pinned.COMPILER_KIT, "clang-19", ("clang-19",)),
)

# Distributions differ in the hardening that they turn on, and it would be timed.
_EVERYWHERE = (
    "-std=gnu11",
    "-g",
    "-Wall",
    "-Wextra",
    "-Werror=implicit-function-declaration",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
)


_OLDER_PURPOSE = "is a compiler of a paper's time"


def _older_clang(major: str) -> dict[str, Tool]:
    name = f"clang-{major}"
    pin = pinned.Pin(pinned.clang_kit(major), name, (name,))
    tool = Tool(f"ARMLATTICE_CLANG_{major}", (name,), name, _OLDER_PURPOSE, pin)
    return dict.fromkeys(TARGETS, tool)


def _older_gcc(major: str) -> dict[str, Tool]:
    """Debian has one version alone of the compiler for firmware."""
    kit, tools = pinned.gcc_kit(major), {}
    for target in TARGETS.values():
        if target.has_system:
            triple = target.triple or pinned.HOST_TRIPLE
            name, package = f"{triple}-gcc-{major}", pinned.gcc_package(triple, major)
            pin = pinned.Pin(kit, name, (package, pinned.binutils_package(triple)))
            variable = f"ARMLATTICE_GCC_{major}_{target.name.upper()}"
            tools[target.name] = Tool(variable, (name,), package, _OLDER_PURPOSE, pin)
    return tools


COMPILER_TOOLS = {
    "gcc": {name: target.gcc for name, target in TARGETS.items()},
    "clang": dict.fromkeys(TARGETS, CLANG),
    "gcc-11": _older_gcc("11"),
    **{f"clang-{major}": _older_clang(major) for major in ("13", "14", "15", "16")},
}
"""Every compiler that can be asked for, by its name and then by target."""


def usual_tools() -> list[Tool]:
    """What a default run needs."""
    return [*(tool for target in TARGETS.values() for tool in (target.gcc, target.qemu)), CLANG]


def host_sanitizers() -> str:
    """The sanitizers that can run here, as -fsanitize lists them."""
    return sanitizers.usable([HOST.gcc.path, *HOST.link_flags()])


@dataclass(frozen=True)
class Toolchain:
    """One way to build. `tuning` is the flags that the core's file gives for the target."""

    target: str
    core: str
    compiler: str
    level: str
    tuning: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Its name in paths."""
        return f"{self.target}.{self.core}.{self.compiler}.{self.level}"

    @property
    def built_for(self) -> Target:
        return TARGETS[self.target]

    @property
    def hosted(self) -> bool:
        return self.built_for.hosted

    @property
    def sanitized(self) -> bool:
        return self.level == SANITIZED

    @property
    def is_clang(self) -> bool:
        return self.compiler.startswith("clang")

    @property
    def tool(self) -> Tool:
        return COMPILER_TOOLS[self.compiler][self.target]

    @property
    def _linking_tool(self) -> Tool:
        """GCC links Clang's Arm objects too, which spares installing a second linker."""
        return self.built_for.gcc if self.is_clang and not self.hosted else self.tool

    @cached_property
    def version(self) -> str:
        """The exact versions of all that compiles, assembles and links."""
        tools = dict.fromkeys([self.tool, self._linking_tool])
        return "; linked by ".join(tool.exact_version for tool in tools)

    @property
    def _sanitizers(self) -> tuple[str, ...]:
        return sanitizers.flags(host_sanitizers()) if self.sanitized else ()

    @property
    def flags(self) -> tuple[str, ...]:
        target = self.built_for
        if self.sanitized:
            return ("-O2", *target.flags, *self._sanitizers, "-DCHECK_CONTRACTS", *_EVERYWHERE)
        chosen = (f"-{self.level}", *target.flags, *self.tuning)
        if self.hosted:
            return (*chosen, *_EVERYWHERE)
        if self.is_clang:
            return (*target.clang_flags(), *chosen, "-fno-pie", *_EVERYWHERE)
        return (*chosen, "-fno-pie", "-fno-stack-clash-protection", *_EVERYWHERE)

    def accepted(self, flags: tuple[str, ...]) -> tuple[str, ...]:
        """A variant's flags, less those of link-time optimisation where they cannot be used.

        An object must hold machine code too, since the checks read it. Clang writes such objects
        only for ELF, and only since version 18.
        """
        older_clang = self.is_clang and self.compiler not in COMPILERS
        if "-ffat-lto-objects" in flags and (older_clang or (self.hosted and not LINUX)):
            return tuple(flag for flag in flags if not flag.startswith(("-flto", "-ffat-lto")))
        return flags

    @property
    def linker(self) -> tuple[str, ...]:
        """The command for linking, up to its objects."""
        return (self._linking_tool.path, *self._sanitizers, *self.built_for.link_flags())

    @property
    def libraries(self) -> tuple[str, ...]:
        return self.built_for.libraries


def binutil(target: str, name: str) -> str:
    """The program of binutils, such as `objcopy`, that belongs to the target's GCC."""
    return beside(TARGETS[target].gcc.find() or "", name)


def added_flags() -> str:
    """What Nix's wrappers would add to every compiler's command."""
    variables = ("NIX_HARDENING_ENABLE", "NIX_CFLAGS_COMPILE")
    return " ".join(f"{name}={os.environ[name]!r}" for name in variables if os.environ.get(name))
