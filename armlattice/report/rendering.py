"""Has Jupyter Book turn the staged pages into HTML."""

import json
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


def _add_notebook_scripts(book: Path) -> None:
    """book/_static/book.js says why a notebook needs a script to be downloaded."""
    for notebook in book.glob("_downloads/*/*.ipynb"):
        arguments = json.dumps([notebook.name, notebook.read_text(encoding="utf-8")])
        Path(f"{notebook}.js").write_text(f"saveNotebook(...{arguments});", encoding="utf-8")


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
    _add_notebook_scripts(sources / "_build" / "html")
    ownership.seal(sources / "_build" / "html")
    ownership.remove_own_folder(destination)
    (sources / "_build" / "html").rename(destination)
