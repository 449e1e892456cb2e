"""What the rest of the package may ask of a target."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import ClassVar, Literal

from armlattice.files import ROOT
from armlattice.operation import MAX_ARGUMENTS
from armlattice.toolchain import pinned
from armlattice.toolchain.machine import HOST_ARM, LINUX
from armlattice.toolchain.tools import Emulator, Tool

HARNESS = ROOT / "impl" / "harness"
INCLUDES = (ROOT / "impl" / "c", ROOT / "impl" / "neon")
PEER_SUPPORT = ROOT / "impl" / "peers"
"""What others' code expects to find around it."""
PEER_HEADERS, PEER_GLUE = PEER_SUPPORT / "include", PEER_SUPPORT / "glue"
ABSOLUTE_TOLERANCE = 0.2

FREESTANDING = ("-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none,-z,noexecstack")
# Binutils aligns 32-bit programs for pages of 4 KiB, but a Raspberry Pi 5 has pages of 16 KiB.
_ANY_PAGE_SIZE = "-Wl,-z,max-page-size=65536"
_ELF_MACHINE = slice(18, 20)  # of the file's header


@dataclass(frozen=True)
class Layout:
    """The driver's memory, as impl/harness/platform.h and call.h have it."""

    page: int
    slot: int
    stack: str
    stagger: int
    """The bytes by which measured buffers are set apart, as an allocator would leave them."""
    buffers: int = MAX_ARGUMENTS


PAGE, SLOT = 65536, 32 << 20
ON_A_SYSTEM = Layout(page=PAGE, slot=SLOT, stack="1 MiB", stagger=64 * 37)


@dataclass(frozen=True)
class Target:
    """What a program is compiled for. This class is Arm Linux, and others derive from it."""

    triple: str
    gcc: Tool
    flags: tuple[str, ...]
    qemu: Emulator
    plain_cpu: str
    """The model of QEMU's that has the fewest extensions."""
    _: KW_ONLY
    name: str = ""
    instruction_set: Literal["a32", "a64", "x86-64"] = "a64"
    elf_machine: int = 0
    saved_registers: tuple[str, ...] = ()
    """Those that a callee must preserve, in the order in which the harness reports them."""
    dividers: tuple[str, ...] = ()
    """The division routines of libgcc, which impl/harness/wrap_TARGET.S wraps."""
    division_trap: int = 0
    """Bits that turn a division into the undefined instruction that the harness handles."""
    also_on_mach_o: bool = False
    """Whether its assembly must assemble for Apple silicon too."""
    narrow_arguments_have_junk: bool = False
    """Whether a caller may leave anything in the bits of a register above its argument."""

    hosted: ClassVar[bool] = False
    """Whether its programs use this machine's C library, and run without an emulator."""
    has_system: ClassVar[bool] = True
    """Whether its programs run under an operating system."""
    timed_by_rules: ClassVar[bool] = False
    """Whether its cores are described by a few rules, and count a program's `count.` labels."""
    has_extensions: ClassVar[bool] = True
    tolerance: ClassVar[float] = ABSOLUTE_TOLERANCE
    """The share by which a cost may differ from the published one, and count as reproduced."""
    layout: ClassVar[Layout] = ON_A_SYSTEM
    includes: ClassVar[tuple[Path, ...]] = INCLUDES
    linker_scripts: ClassVar[tuple[Path, ...]] = ()
    libraries: ClassVar[tuple[str, ...]] = ("-lgcc",)

    def harness(self) -> dict[str, tuple[str, ...]]:
        """Its own sources in impl/harness, each with its flags."""
        return {
            "linux.c": (),
            "string.c": ("-ffreestanding",),
            "call_arm.c": (),
            f"call_{self.name}.S": (),
        }

    def clang_flags(self) -> tuple[str, ...]:
        """One Clang serves every target, and is told which."""
        return (f"--target={self.triple}",)

    def link_flags(self) -> tuple[str, ...]:
        return (*FREESTANDING, _ANY_PAGE_SIZE)

    def emulator(self, extended: bool) -> list[str]:
        """The command that runs a program in QEMU. Further options go after its first word."""
        return [self.qemu.path, "-cpu", "max" if extended else self.plain_cpu]

    def awaiting_gdb(self, socket: Path) -> list[str]:
        """The options with which its emulator waits for a debugger on this Unix socket."""
        return ["-g", str(socket)]

    def made(self, header: bytes) -> bool:
        """Whether a file that starts with these bytes holds this target's code."""
        machine = int.from_bytes(header[_ELF_MACHINE], "little")
        return header.startswith(b"\x7fELF") and machine == self.elf_machine


def gcc_for(target: str, triple: str, *, names: tuple[str, ...], package: str) -> Tool:
    packages = pinned.gcc_package(triple, "12"), pinned.binutils_package(triple)
    pin = pinned.Pin(pinned.COMPILER_KIT, f"{triple}-gcc-12", packages)
    if LINUX and target == HOST_ARM:
        names += ("gcc",)  # Nix and most distributions give a machine's own compiler no prefix
    return Tool(f"ARMLATTICE_GCC_{target.upper()}", names, package, f"compiles for {target}", pin)


def qemu_for(target: str, name: str, *, package: str, purpose: str) -> Emulator:
    variable = f"ARMLATTICE_QEMU_{target.upper().replace('-', '_')}"
    pin = pinned.Pin(pinned.QEMU_KIT, name, (package,))
    return Emulator(variable, (name,), package, purpose, pin)
