"""Optional instructions: how each target enables them, and which of them a machine has."""

import os
from functools import cache
from pathlib import Path

from armlattice.toolchain.machine import HOST_ARM, LINUX
from armlattice.toolchain.targets import HOST

_LATER_ARCHITECTURE = "-march=armv8.4-a"
_ARMV7_CRYPTO = ("-march=armv8-a", "-mfpu=crypto-neon-fp-armv8")
EXTENSIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "aes": {"armv7": _ARMV7_CRYPTO, "aarch64": ("+aes",)},
    "sha2": {"armv7": _ARMV7_CRYPTO, "aarch64": ("+sha2",)},
    "sha3": {"aarch64": ("+sha3",)},
    "sha512": {"aarch64": ("+sha3",)},  # The compilers have one flag for both.
    "crc": {"aarch64": ("+crc",)},
    "dotprod": {"aarch64": ("+dotprod",)},
    "dit": {"aarch64": (_LATER_ARCHITECTURE,)},  # The assembler has no flag for it alone.
    "rdm": {"aarch64": ("+rdma",)},
    "avx2": {"host": ("-mavx2",)},
}
"""The flags that enable each extension, by target. One that starts with + extends -march."""
_EXTENDED_ARCHITECTURE = "-march=armv8.2-a"
_LINUX_NAMES = {"asimdrdm": "rdm", "asimddp": "dotprod", "crc32": "crc"}
"""The extensions that /proc/cpuinfo lists under another name."""


def extension_flags(target: str, needs: tuple[str, ...]) -> tuple[str, ...]:
    if target == HOST.name and HOST_ARM:
        target = HOST_ARM
    flags = tuple(flag for need in needs for flag in EXTENSIONS[need].get(target, ()))
    added = "".join(flag for flag in dict.fromkeys(flags) if flag.startswith("+"))
    if _LATER_ARCHITECTURE in flags:  # It includes the dot products, which were not asked for.
        return (_LATER_ARCHITECTURE + added + ("" if "dotprod" in needs else "+nodotprod"),)
    if added:
        return (_EXTENDED_ARCHITECTURE + added,)
    return flags


def extensions_in(cpuinfo: str, target: str) -> frozenset[str]:
    """The extensions that Linux lists for a processor, of those that `target` can use."""
    words = {_LINUX_NAMES.get(word, word) for word in cpuinfo.split()}
    return frozenset(name for name in words if target in EXTENSIONS.get(name, ()))


def _host_features() -> str:
    if "ARMLATTICE_HOST_FEATURES" in os.environ:
        return os.environ["ARMLATTICE_HOST_FEATURES"]
    if LINUX:
        return Path("/proc/cpuinfo").read_text()
    return " ".join(EXTENSIONS) if HOST_ARM else ""  # every Mac with Apple silicon has them all


@cache
def host_extensions() -> frozenset[str]:
    return extensions_in(_host_features(), HOST_ARM or HOST.name)
