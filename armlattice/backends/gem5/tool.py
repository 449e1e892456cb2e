"""Finds the user's gem5. The project never builds one."""

import os
from pathlib import Path

from armlattice.errors import InputError
from armlattice.toolchain.tools import Tool

GEM5 = Tool("GEM5", ("gem5", "gem5.fast", "gem5.opt"), "", "runs --backend gem5")
INSTRUCTIONS = "https://www.gem5.org/documentation/general_docs/building"
# The makers built this tag from gem5 24.0 for their 2024 course. `latest` follows each release.
OFFICIAL_IMAGE = "docker://ghcr.io/gem5/devcontainer:bootcamp-2024"
HOW_TO_GET = (
    "name version 24.0 or later, built for Arm, in GEM5 or put it on the PATH "
    f"({INSTRUCTIONS}), or use its makers' image with --gem5-image {OFFICIAL_IMAGE}"
)
LACKS = ("sha3", "sha512", "dit", "crc")  # extensions that gem5 24.0 cannot run here

SCRIPT, RUNNER = (Path(__file__).with_name(name) for name in ("script.py", "run.sh"))


def command(image: str) -> str:
    """The program's path, or its name inside the image."""
    if image:
        if not Tool("", ("apptainer", "singularity"), "", "").find():
            raise InputError("--gem5-image needs Apptainer, and `apptainer` is not on the PATH")
        if "://" not in image and not Path(image).exists():
            raise InputError(f"{image}: there is no such image")
        return GEM5.names[0]
    if found := GEM5.find():
        return str(Path(found).absolute())
    named = os.environ.get(GEM5.variable)
    problem = f"GEM5 is {named!r}, which is not a program" if named else "gem5 was not found"
    raise InputError(f"{problem}: {HOW_TO_GET}")
