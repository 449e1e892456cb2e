"""armlattice doctor: what is installed, what is missing and how to get it."""

import os
import platform
import subprocess
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

from armlattice.backends.gem5.tool import GEM5, HOW_TO_GET
from armlattice.errors import CheckError
from armlattice.report import terminal
from armlattice.toolchain import CLANG, OPENOCD, TARGETS, Tool

C_LIBRARIES = {
    "armv7": "libc6-dev-armhf-cross",
    "aarch64": "libc6-dev-arm64-cross",
    "host": "libc6-dev",
}


class Finding(NamedTuple):
    name: str
    present: bool
    detail: str
    """Its version, or how to get it."""


def _succeeds(*command: str, text: str = "") -> tuple[bool, str]:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def _tool(tool: Tool) -> Finding:
    if tool.find():
        return Finding(tool.names[0], True, tool.version)
    return Finding(
        tool.names[0], False, f"{tool.purpose}: install {tool.package}, or set {tool.variable}"
    )


def _findings() -> Iterator[Finding]:
    yield Finding("python", True, platform.python_version())
    for package in ("snakemake", "jupyter-book", "capstone"):
        try:
            yield Finding(package, True, version(package))
        except PackageNotFoundError:
            yield Finding(package, False, "run ./reproduce, or pip install this project")
    for name, target in TARGETS.items():
        yield _tool(target.gcc)
        header = "#include <signal.h>\n"
        wanted = name in C_LIBRARIES and target.gcc.find()
        if wanted and not _succeeds(target.gcc.path, "-E", "-xc", "-", text=header)[0]:
            yield Finding(f"C headers for {name}", False, f"install {C_LIBRARIES[name]}")
        yield _tool(target.qemu)
        if target.qemu.find() and "-plugin" not in _succeeds(target.qemu.path, "-h")[1]:
            yield Finding(
                f"plugins in {target.qemu.names[0]}",
                False,
                "install qemu-user; static builds have none",
            )
    yield _tool(CLANG)
    if os.environ.get("NIX_HARDENING_ENABLE"):
        yield Finding(
            "plain compilers", False, "hardening would be timed: empty NIX_HARDENING_ENABLE"
        )


def doctor() -> None:
    findings, gem5 = list(_findings()), GEM5.find()
    optional = ["gem5", "ok", gem5] if gem5 else ["gem5", "optional", HOW_TO_GET]
    openocd = OPENOCD.find()
    probe = (
        ["openocd", "ok", openocd] if openocd else ["openocd", "optional", "for the board backend"]
    )
    terminal.show(
        "Tools",
        ["tool", "status", "version, or how to get it"],
        [
            *([f.name, "ok" if f.present else "missing", f.detail] for f in findings),
            optional,
            probe,
        ],
    )
    if missing := [finding.name for finding in findings if not finding.present]:
        raise CheckError(f"missing: {', '.join(missing)}")
