"""Runs the workflow's many short Python jobs in forks of one process that has imported their code.

Importing takes longer than many a check or measurement does. So `armlattice run` starts this
server. The command of such a job hands over its arguments, folder, environment and open files, and
then waits for the exit status; see armlattice/jobs/__init__.py. Snakemake still decides what runs
and when. Without the server, as under plain Snakemake, the same command does the job itself.
"""

import atexit
import gc
import importlib
import json
import multiprocessing
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

VARIABLE = "ARMLATTICE_JOB_SERVER"
"""It holds the address of the server's socket."""
_LONGEST_ADDRESS = 100  # Linux allows 107 bytes.
_GRACE_SECONDS = 0.5  # for a job that is already ending, perhaps after an interrupt
_YOUNG_OBJECTS = 100_000  # At the default, collecting takes a fifth of the time that imports take.
_STREAMS = 3  # standard input, output and error
_KILLED_BY_SIGNAL = 128  # As in a shell, the signal's number is added to this.


@contextmanager
def running(*, wanted: bool) -> Iterator[dict[str, str]]:
    """Starts a server, and gives the variables with which jobs find it. There may be none.

    Only its owner can enter the socket's folder. The server ends when its standard input closes,
    which also happens if this process is killed.
    """
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        address = Path(folder, "jobs")
        if not wanted or len(bytes(address)) > _LONGEST_ADDRESS:
            yield {}
            return
        listener.bind(str(address))
        listener.listen()
        command = [sys.executable, "-P", __file__, str(listener.fileno())]
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            listener.close()  # If the server dies, a job must be refused, and not left waiting.
            yield {VARIABLE: str(address)}


def _adopt(request: dict[str, Any]) -> None:
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    # A module that is already imported may have added a folder, and will not add it again.
    sys.path[:] = dict.fromkeys([*request["path"], *sys.path])


def _work(request: dict[str, Any], streams: list[int], inherited: list[socket.socket]) -> None:
    """The job itself, in the fork."""
    for each in inherited:
        each.close()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tempfile.tempdir = None  # Snakemake gives each job its own TMPDIR.
    sys.argv[1:] = request["arguments"]
    try:
        runpy.run_module(request["module"], run_name="__main__")
    finally:
        atexit._run_exitfuncs()  # A fork would skip them, and they remove temporary folders.


def _start(client: socket.socket, others: list[socket.socket]) -> BaseProcess:
    _, streams, _, _ = socket.recv_fds(client, 1, _STREAMS)
    try:
        with client.makefile("rb") as lines:
            request = json.loads(lines.readline())
        _adopt(request)
        with suppress(Exception):  # The fork meets the same error, and writes it to the job's log.
            importlib.import_module(request["module"])
            del sys.modules[request["module"]]  # The fork runs it again, as __main__.
        gc.freeze()
        arguments = (request, streams, [client, *others])
        job = multiprocessing.get_context("fork").Process(target=_work, args=arguments)
        job.start()
        return job
    finally:
        for stream in streams:
            os.close(stream)


def _finish(client: socket.socket, job: BaseProcess) -> None:
    """Reports a job's status. If it is the client that has gone, this ends the job."""
    job.join(_GRACE_SECONDS)
    job.kill()
    job.join()
    status = job.exitcode or 0
    with client, suppress(OSError):
        client.sendall(bytes([status if status >= 0 else _KILLED_BY_SIGNAL - status]))


def serve(listener: socket.socket) -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It must outlive the jobs that are interrupted.
    jobs: dict[socket.socket, BaseProcess] = {}
    ready: list[Any] = []
    while sys.stdin not in ready:
        ready = wait([sys.stdin, listener, *jobs, *(job.sentinel for job in jobs.values())])  # type: ignore[list-item]
        for client, job in list(jobs.items()):
            if client in ready or job.sentinel in ready or sys.stdin in ready:
                _finish(client, jobs.pop(client))
        if listener in ready and sys.stdin not in ready:
            client, _ = listener.accept()
            try:
                jobs[client] = _start(client, [listener, *jobs])
            except (
                OSError,
                ValueError,
            ):  # The client has gone, or will find that it got no status.
                client.close()


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
