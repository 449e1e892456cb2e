"""Internal: what the Snakemake rules run, each as `python -m armlattice.jobs.NAME OUTPUT JSON`."""

import gc
import json
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from armlattice.errors import ArmlatticeError
from armlattice.files import write_whole

_YOUNG_OBJECTS = 100_000  # At the default, collecting takes a fifth of the time that imports take.
_SERVER_VARIABLE = "ARMLATTICE_JOB_SERVER"  # Importing it from job_server.py would take too long.
_FREQUENT_JOBS = [f"{__name__}.{name}" for name in ("check", "measure", "stage")]


def _hand_over(module: str, address: str) -> None:
    """Has armlattice/workflow/job_server.py do this job, and ends with the job's status.

    It returns only if no server listens, and the job then runs in this process.
    """
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(address):
            return
        request = {
            "module": module,
            "arguments": sys.argv[1:],
            "folder": str(Path.cwd()),
            "environment": dict(os.environ),
            "path": sys.path,
        }
        try:
            socket.send_fds(server, [b"!"], [0, 1, 2])
            server.sendall(json.dumps(request).encode() + b"\n")
            status = server.recv(1)
        except KeyboardInterrupt:
            sys.exit(130)
        sys.exit(status[0] if status else "the server that ran this job has ended")


if sys.argv[0] == "-m":  # Python is about to run one of these modules.
    gc.set_threshold(_YOUNG_OBJECTS)
    _module = sys.orig_argv[-len(sys.argv)]
    if _module in _FREQUENT_JOBS and _SERVER_VARIABLE in os.environ:
        _hand_over(_module, os.environ[_SERVER_VARIABLE])


def serve(job: Callable[..., Any]) -> None:
    """Calls `job` with the JSON object's fields, and writes its result as the output."""
    output, arguments = sys.argv[1:]
    gc.freeze()  # the imported modules stay, and scanning them is much of a short job
    try:
        result = job(**json.loads(arguments))
        if result is not None:
            write_whole(Path(output), result if isinstance(result, str) else json.dumps(result))
    except (ArmlatticeError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
