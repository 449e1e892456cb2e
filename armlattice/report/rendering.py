"""Has Jupyter Book turn the staged pages into HTML."""

import os
import re
import subprocess
import sys
from pathlib import Path

from armlattice.errors import CheckError
from armlattice.report import chapters, parallel
from armlattice.workflow import ownership

# Jupyter Book's command has no option for the number of processes, though its builder takes one.
_JUPYTER_BOOK = """
import functools, gc, jupyter_book.sphinx as builder
from jupyter_book.cli.main import main
gc.set_threshold(20_000)
builder.build_sphinx = functools.partial(builder.build_sphinx, jobs={})
main()
"""


def render(sources: Path, destination: Path) -> None:
    command = [sys.executable, "-c", _JUPYTER_BOOK.format(parallel.processes()), "build"]
    command += [str(sources), "--warningiserror", "--nitpick", "--keep-going", "--quiet"]
    search = [str(sources.resolve() / "impl"), *filter(None, [os.environ.get("PYTHONPATH")])]
    # The pages' cells must run in this Python, whatever kernels the user has installed.
    environment = {
        "PYTHONPATH": os.pathsep.join(search),
        "JUPYTER_DATA_DIR": str(sources.resolve() / "_build"),
    }
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, check=False
    )
    if done.returncode:
        said = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).replace(str(sources.resolve()), "book")
        said = said.replace(f"book/{chapters.STAGED}/", "book/")  # where the user has the page
        lines = re.findall(r"(?m)^(?!\[IPKernelApp).*(?:WARNING|ERROR|CRITICAL|Error).*", said)
        raise CheckError("\n".join(["the book did not build:", *(lines or said.splitlines())]))
    ownership.seal(sources / "_build" / "html")
    ownership.remove_own_folder(destination)
    (sources / "_build" / "html").rename(destination)
