"""Static programs for 32-bit and 64-bit Arm Linux, with no C library."""

from armlattice.toolchain.targets.base import Target, gcc_for, qemu_for

EM_ARM, EM_AARCH64 = 40, 183
_SAVED_VECTORS = tuple(f"d{number}" for number in range(8, 16))
SAVED_IN_32_BIT_CODE = (*_SAVED_VECTORS, *(f"r{number}" for number in range(4, 12)), "sp")

ARMV7 = Target(
    name="armv7",
    triple="arm-linux-gnueabihf",
    gcc=gcc_for(
        "armv7",
        "arm-linux-gnueabihf",
        names=("arm-linux-gnueabihf-gcc", "armv7l-unknown-linux-gnueabihf-gcc"),
        package="gcc-arm-linux-gnueabihf",
    ),
    flags=("-marm", "-march=armv7ve", "-mfpu=neon-vfpv4", "-mfloat-abi=hard"),
    qemu=qemu_for("armv7", "qemu-arm", package="qemu-user", purpose="runs armv7 code"),
    plain_cpu="cortex-a15",
    instruction_set="a32",
    elf_machine=EM_ARM,
    saved_registers=SAVED_IN_32_BIT_CODE,
    dividers=tuple(
        f"__aeabi_{name}"
        for name in ("uidiv", "idiv", "uidivmod", "idivmod", "uldivmod", "ldivmod")
    ),
    division_trap=0xE0,
)

AARCH64 = Target(
    name="aarch64",
    triple="aarch64-linux-gnu",
    gcc=gcc_for(
        "aarch64",
        "aarch64-linux-gnu",
        names=("aarch64-linux-gnu-gcc", "aarch64-unknown-linux-gnu-gcc"),
        package="gcc-aarch64-linux-gnu",
    ),
    flags=("-march=armv8-a", "-ffixed-x18", "-mbranch-protection=none"),
    qemu=qemu_for("aarch64", "qemu-aarch64", package="qemu-user", purpose="runs aarch64 code"),
    plain_cpu="cortex-a53",
    instruction_set="a64",
    elf_machine=EM_AARCH64,
    saved_registers=(*_SAVED_VECTORS, *(f"x{number}" for number in range(18, 30)), "sp"),
    dividers=("__udivti3", "__divti3", "__umodti3", "__modti3"),
    division_trap=1 << 29,
    also_on_mach_o=True,
    narrow_arguments_have_junk=True,
)
