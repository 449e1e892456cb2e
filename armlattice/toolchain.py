"""Targets, compilers and the commands that build and run a program."""

import json
import os
import platform
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from armlattice.errors import InputError
from armlattice.files import ROOT

COMPILERS = ("gcc", "clang")
LEVELS = ("O2", "O3", "Os")
SANITIZED = "sanitized"  # in place of a level, for the host's checking build
FIRMWARE = "cortex-m4"  # the one target without an operating system
LINKER_SCRIPT = ROOT / "impl" / "harness" / "m4" / "stm32f4.ld"

TOOLBOX = "ARMLATTICE_TOOLBOX"  # a container's tools, as armlattice/container.py finds them
LINUX = platform.system() == "Linux"
HOST_ARM = {"aarch64": "aarch64", "arm64": "aarch64", "armv7l": "armv7"}.get(platform.machine())
"""On an Arm machine, the target whose sources the host builds."""

# The flags that enable each extension, by target.
EXTENSIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "aes": {"armv7": ("-march=armv8-a", "-mfpu=crypto-neon-fp-armv8"), "aarch64": ("+aes",)},
    "sha2": {"armv7": ("-march=armv8-a", "-mfpu=crypto-neon-fp-armv8"), "aarch64": ("+sha2",)},
    "sha3": {"aarch64": ("+sha3",)},
    "rdm": {"aarch64": ("+rdma",)},
    "avx2": {"host": ("-mavx2",)},
}


@dataclass(frozen=True)
class Tool:
    """A program, found by an environment variable or on the PATH."""

    variable: str
    names: tuple[str, ...]
    package: str
    purpose: str

    @property
    def boxed(self) -> bool:
        """With --container, it is the image's."""
        return any(kind in self.variable for kind in ("GCC", "CLANG", "QEMU"))

    def find(self) -> str | None:
        if TOOLBOX in os.environ and self.boxed:
            return _toolbox(os.environ[TOOLBOX]).get(self.variable, [""])[0] or None
        names = (os.environ[self.variable],) if os.environ.get(self.variable) else self.names
        return next(filter(None, map(shutil.which, names)), None)

    @property
    def path(self) -> str:
        if found := self.find():
            return found
        raise InputError(
            f"{os.environ.get(self.variable) or self.names[0]} is missing; it {self.purpose}. "
            f"Install the package {self.package}, or name the program in {self.variable}."
        )

    @property
    def version(self) -> str:
        path = self.path
        if TOOLBOX in os.environ and self.boxed:
            return _toolbox(os.environ[TOOLBOX])[self.variable][1]
        return _version(path)


@cache
def _toolbox(text: str) -> dict[str, list[str]]:
    return dict(json.loads(text))


@cache
def _version(path: str) -> str:
    done = subprocess.run([path, "--version"], capture_output=True, text=True, check=False)
    return done.stdout.partition("\n")[0].strip()


@dataclass(frozen=True)
class Target:
    triple: str
    gcc: Tool
    flags: tuple[str, ...]
    qemu: Tool
    plain_cpu: str  # the QEMU model with the fewest extensions


CLANG = Tool(
    "ARMLATTICE_CLANG",
    ("clang-19", "clang", *(f"clang-{number}" for number in range(22, 13, -1))),
    "clang-19 or clang",
    "is the second compiler, and assembles for Mach-O",
)
OPENOCD = Tool("ARMLATTICE_OPENOCD", ("openocd",), "openocd", "drives the board")
TARGETS = {
    "armv7": Target(
        "arm-linux-gnueabihf",
        Tool(
            "ARMLATTICE_GCC_ARMV7",
            ("arm-linux-gnueabihf-gcc", "armv7l-unknown-linux-gnueabihf-gcc"),
            "gcc-arm-linux-gnueabihf",
            "compiles for armv7",
        ),
        ("-marm", "-march=armv7ve", "-mfpu=neon-vfpv4", "-mfloat-abi=hard"),
        Tool("ARMLATTICE_QEMU_ARMV7", ("qemu-arm",), "qemu-user", "runs armv7 code"),
        "cortex-a15",
    ),
    "aarch64": Target(
        "aarch64-linux-gnu",
        Tool(
            "ARMLATTICE_GCC_AARCH64",
            ("aarch64-linux-gnu-gcc", "aarch64-unknown-linux-gnu-gcc"),
            "gcc-aarch64-linux-gnu",
            "compiles for aarch64",
        ),
        ("-march=armv8-a", "-ffixed-x18", "-mbranch-protection=none"),
        Tool("ARMLATTICE_QEMU_AARCH64", ("qemu-aarch64",), "qemu-user", "runs aarch64 code"),
        "cortex-a53",
    ),
    FIRMWARE: Target(
        "arm-none-eabi",
        Tool(
            "ARMLATTICE_GCC_CORTEX_M4",
            ("arm-none-eabi-gcc",),
            "gcc-arm-none-eabi",
            "compiles for cortex-m4",
        ),
        (
            *("-mthumb", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
            *("-ffreestanding", "-fbuiltin", "-fshort-enums", "-fdata-sections"),
        ),
        Tool("ARMLATTICE_QEMU_CORTEX_M4", ("qemu-system-arm",), "qemu-system-arm", "runs firmware"),
        "cortex-m4",
    ),
    "host": Target(
        "",
        Tool("ARMLATTICE_GCC_HOST", ("gcc", "cc"), "gcc", "compiles for the host"),
        ("-mfpu=neon",) if HOST_ARM == "armv7" else (),
        Tool(
            "ARMLATTICE_QEMU_HOST", (f"qemu-{platform.machine()}",), "qemu-user", "traces host code"
        ),
        "max",
    ),
}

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
_SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Toolchain:
    target: str
    core: str
    compiler: str
    level: str
    tuning: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.target}.{self.core}.{self.compiler}.{self.level}"

    @property
    def hosted(self) -> bool:
        return self.target == "host"

    @property
    def tool(self) -> Tool:
        return CLANG if self.compiler == "clang" else TARGETS[self.target].gcc

    @property
    def flags(self) -> tuple[str, ...]:
        target = TARGETS[self.target]
        if self.level == SANITIZED:
            return ("-O2", *target.flags, *_SANITIZERS, "-DCHECK_CONTRACTS", *_EVERYWHERE)
        if self.hosted:
            return (f"-{self.level}", *target.flags, *_EVERYWHERE)
        cross: tuple[str, ...] = (f"--target={target.triple}",) if self.compiler == "clang" else ()
        cross += ("-meabi", "gnu") * bool(cross and self.target == FIRMWARE)  # plain memcpy
        plain = ("-fno-pie", "-fno-stack-clash-protection") if not cross else ("-fno-pie",)
        return (*cross, f"-{self.level}", *target.flags, *self.tuning, *plain, *_EVERYWHERE)

    @property
    def linker(self) -> tuple[str, ...]:
        """GCC links Clang's Arm objects too, which spares installing a second linker."""
        if self.hosted:
            # The plugin needs fixed addresses, and older sanitizers crash at random without them.
            sanitizers = _SANITIZERS if self.level == SANITIZED else ()
            return (self.tool.path, *sanitizers, *(("-no-pie",) if LINUX else ()))
        gcc = TARGETS[self.target].gcc.path
        bare = (*TARGETS[FIRMWARE].flags, "-T", str(LINKER_SCRIPT)) * (self.target == FIRMWARE)
        return (gcc, *bare, "-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none,-z,noexecstack")

    @property
    def libraries(self) -> tuple[str, ...]:
        return () if self.hosted else ("-lgcc",)


def binutil(target: str, name: str) -> str:
    """The one beside the target's GCC."""
    gcc = TARGETS[target].gcc.find() or ""
    return name.join(gcc.rsplit("gcc", 1)) if gcc.endswith("gcc") else name


def added_flags() -> str:
    """What Nix's wrappers would add to every compiler's command."""
    variables = ("NIX_HARDENING_ENABLE", "NIX_CFLAGS_COMPILE")
    return " ".join(f"{name}={os.environ[name]!r}" for name in variables if os.environ.get(name))


def extension_flags(target: str, needs: tuple[str, ...]) -> tuple[str, ...]:
    target = HOST_ARM if target == "host" and HOST_ARM else target
    flags = tuple(flag for need in needs for flag in EXTENSIONS[need].get(target, ()))
    if target == "aarch64" and flags:
        return ("-march=armv8.2-a" + "".join(flags),)
    return flags


def extensions_in(cpuinfo: str, target: str) -> frozenset[str]:
    """The extensions that Linux lists for a processor, of those that `target` can use."""
    words = {word.replace("asimdrdm", "rdm") for word in cpuinfo.split()}
    return frozenset(name for name in words if target in EXTENSIONS.get(name, ()))


@cache
def host_extensions() -> frozenset[str]:
    listed = os.environ.get("ARMLATTICE_HOST_FEATURES")
    if listed is None:  # every Mac with Apple silicon has them all
        listed = (
            Path("/proc/cpuinfo").read_text() if LINUX else " ".join(EXTENSIONS) * bool(HOST_ARM)
        )
    return extensions_in(listed, HOST_ARM or "host")


def emulator(target: str, extended: bool) -> list[str]:
    """The command that runs a program in QEMU. Further options go after its first word."""
    chosen = TARGETS[target]
    if target == FIRMWARE:  # this board has an STM32F405
        machine = ["-machine", "netduinoplus2", "-nodefaults", "-display", "none"]
        return [
            chosen.qemu.path,
            *machine,
            "-semihosting-config",
            "enable=on,target=native",
            "-kernel",
        ]
    return [chosen.qemu.path, "-cpu", "max" if extended else chosen.plain_cpu]
