"""Runs calls in QEMU while gdb is attached to it."""

import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from armlattice.driver.session import Session
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError
from armlattice.files import ROOT
from armlattice.toolchain.targets import target_of
from armlattice.toolchain.tools import Tool

GDB = Tool("ARMLATTICE_GDB", ("gdb-multiarch", "gdb"), "gdb-multiarch", "debugs Arm code")
_A_WEEK = 7 * 24 * 3600  # A call may take as long as its user thinks.
_SECONDS_TO_START, _SECONDS_TO_FINISH, _PAUSE_SECONDS = 30, 3, 0.02
T = TypeVar("T")


def _wait_for(socket: Path) -> None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while not socket.exists():
        if time.monotonic() > deadline:
            raise CheckError("QEMU did not open its socket for gdb")
        time.sleep(_PAUSE_SECONDS)


def _run_gdb(program: Path, socket: Path, commands: Sequence[str], folder: Path) -> None:
    command = [GDB.path, "--quiet", "--directory", str(ROOT), str(program)]
    for line in ("set confirm off", f"target remote {socket}", *commands):
        command += ["--eval-command", line]
    # Ctrl-C is meant for gdb. A handler, unlike an ignored signal, is not passed on to it.
    earlier = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(command, cwd=folder, check=False)
    finally:
        signal.signal(signal.SIGINT, earlier)


def under_gdb(
    subject: Subject, calls: Callable[[Session], T], commands: Sequence[str], folder: Path
) -> T | None:
    """Gives what `calls` gives, or nothing if the user left gdb before they had finished.

    gdb runs in `folder`, and starts with these `commands`.
    """
    program = Path(subject.program)
    with tempfile.TemporaryDirectory() as scratch:
        socket, (qemu, *options) = Path(scratch, "gdb"), subject.emulator
        command = [qemu, *target_of(program).awaiting_gdb(socket), *options, str(program)]
        session = Session(command, program, subject.interface, _A_WEEK, attended=True)
        with session, ThreadPoolExecutor(1) as caller:
            try:
                outcome = caller.submit(calls, session)
                caller.submit(session.finish)  # or gdb's `continue` would never return
                _wait_for(socket)
                _run_gdb(program, socket, commands, folder)
                return outcome.result(_SECONDS_TO_FINISH)
            except TimeoutError:
                return None
            except CheckError as error:
                if error.check or error.call is None:
                    raise
                return None  # gdb has ended the program.
            finally:
                session.stop()
