"""Firmware for the Cortex-M4 of an STM32F4, with no operating system."""

from pathlib import Path

from armlattice.files import ROOT
from armlattice.toolchain import pinned
from armlattice.toolchain.targets.base import (
    FREESTANDING,
    HARNESS,
    INCLUDES,
    Layout,
    Target,
    qemu_for,
)
from armlattice.toolchain.targets.linux import EM_ARM, SAVED_IN_32_BIT_CODE
from armlattice.toolchain.tools import Tool

LINKER_SCRIPT = HARNESS / "m4" / "stm32f4.ld"
FIRMWARE_INCLUDES = (ROOT / "impl" / "m4", ROOT / "impl" / "m4" / "include")
FIRMWARE_TOLERANCE = 0.05
ON_BARE_METAL = Layout(page=1024, slot=8192, stack="48 KiB", stagger=0, buffers=6)

_ENTRY_POINT = slice(24, 28)  # of a 32-bit ELF file's header
_FLASH = range(0x0800_0000, 0x0900_0000)


class Firmware(Target):
    has_system = False
    timed_by_rules = True
    has_extensions = False
    tolerance = FIRMWARE_TOLERANCE
    layout = ON_BARE_METAL
    includes = INCLUDES + FIRMWARE_INCLUDES
    linker_scripts = (LINKER_SCRIPT,)

    def harness(self) -> dict[str, tuple[str, ...]]:
        return {
            "m4/start.S": (),
            "m4/platform.c": (),
            "string.c": ("-fno-builtin",),
            "call_arm.c": (),
            f"call_{self.name}.S": (),
        }

    def clang_flags(self) -> tuple[str, ...]:
        return (*super().clang_flags(), "-meabi", "gnu")  # so that it calls plain memcpy

    def link_flags(self) -> tuple[str, ...]:
        return (*self.flags, "-T", str(LINKER_SCRIPT), *FREESTANDING)

    def emulator(self, extended: bool) -> list[str]:
        """This board of QEMU's has an STM32F405."""
        board = ["-machine", "netduinoplus2", "-nodefaults", "-display", "none"]
        return [self.qemu.path, *board, "-semihosting-config", "enable=on,target=native", "-kernel"]

    def awaiting_gdb(self, socket: Path) -> list[str]:
        return ["-S", "-gdb", f"unix:{socket},server=on,wait=off"]

    def made(self, header: bytes) -> bool:
        return super().made(header) and int.from_bytes(header[_ENTRY_POINT], "little") in _FLASH


CORTEX_M4 = Firmware(
    name="cortex-m4",
    triple="arm-none-eabi",
    gcc=Tool(
        variable="ARMLATTICE_GCC_CORTEX_M4",
        names=("arm-none-eabi-gcc",),
        package="gcc-arm-none-eabi",
        purpose="compiles for cortex-m4",
        pin=pinned.Pin(
            pinned.COMPILER_KIT,
            program="arm-none-eabi-gcc",
            packages=("gcc-arm-none-eabi", "binutils-arm-none-eabi"),
        ),
    ),
    flags=(
        *("-mthumb", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
        *("-ffreestanding", "-fbuiltin", "-fshort-enums", "-fdata-sections"),
    ),
    qemu=qemu_for(
        "cortex-m4", "qemu-system-arm", package="qemu-system-arm", purpose="runs firmware"
    ),
    plain_cpu="cortex-m4",
    instruction_set="a32",
    elf_machine=EM_ARM,
    saved_registers=SAVED_IN_32_BIT_CODE,
    dividers=(),  # libgcc's hold divisions, which the constant-time check refuses in Thumb code
)
