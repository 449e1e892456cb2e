"""Calls operations in a running program."""

import os
import select
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from armlattice.driver.request import Request
from armlattice.errors import CheckError
from armlattice.operation import Array, Definition, Size, Values
from armlattice.toolchain.targets import target_of

# What a program prints when a sanitizer or a contract of impl/c/common/contract.h stops it.
_SANITIZER_MARKS = ("ERROR: AddressSanitizer", "runtime error:", ", outside the range ")
# How much of its standard error is read, and then quoted, when a program ends early.
_ERROR_BYTES = 1 << 16
_ERROR_LINES = 6
_LARGEST_READ = 1 << 20
# A stream's outputs come in small writes. Waking for each would cost more than the calls do.
_WORTH_READING = 1 << 14
_PAUSE_SECONDS = 0.0002
_RESULT = Array("return", "uint32", lambda _: (), "out")


def _record(arrays: Sequence[Array], size: Size) -> np.dtype[Any]:
    """The arrays of one call, one after another."""
    return np.dtype([(array.name, array.dtype, array.dimensions(size)) for array in arrays])


class Session:
    """A running driver. After a CheckError it is of no further use."""

    def __init__(
        self,
        command: Sequence[str],
        program: Path,
        definition: Definition,
        time_limit: float,
        folder: Path | None = None,
        slowdown: float = 1,
        attended: bool = False,
    ) -> None:
        """`command` starts the driver; `program` is its file, for naming source lines.

        What an `attended` program prints goes to the user, whose Ctrl-C is left to a debugger.
        """
        self.program = program
        self.definition = definition
        self._layout = target_of(program).layout
        self._time_limit = time_limit
        self._slowdown = slowdown
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if attended else self._errors,
            start_new_session=attended,
            cwd=folder,
            env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},
            bufsize=0,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()
        self._errors.close()

    def finish(self) -> None:
        """Ends the program's input, after which it exits by itself."""
        if self._process.stdin:
            self._process.stdin.close()
            self._process.stdin = None

    def stop(self) -> None:
        """Ends the program, and so any call that another thread is waiting for."""
        self._process.kill()

    def _ended(self) -> CheckError:
        """The error for a program that ended during a call, with what it printed."""
        status = self._process.wait()
        self._errors.seek(0)
        printed = self._errors.read(_ERROR_BYTES).decode(errors="replace").strip()
        # Blank lines and a sanitizer's rows of equals signs say nothing.
        lines = [line for line in printed.splitlines() if line.strip("= ")]
        # OpenOCD prints much else, so where there are lines that it marks, only those are quoted.
        marked = [line for line in lines if line.startswith("Error")]
        quoted = (marked or lines)[:_ERROR_LINES]
        message = "\n".join([f"ended with status {status}", *quoted])
        sanitized = any(mark in message for mark in _SANITIZER_MARKS)
        return CheckError(message, check="sanitizers" if sanitized else "")

    def _feed(self, data: bytes) -> None:
        sink = self._process.stdin
        assert sink
        unsent = memoryview(data)
        while unsent:
            written = os.write(sink.fileno(), unsent)
            unsent = unsent[written:]

    def _write(self, data: bytes) -> None:
        try:
            self._feed(data)
        except BrokenPipeError:
            raise self._ended() from None

    def _read(self, count: int, *, deadline: float, limit: float, pause: float = 0) -> bytes:
        """Reads exactly `count` bytes by the deadline, which is the end of `limit` seconds."""
        source = self._process.stdout
        assert source
        parts = []
        while count:
            remaining = max(deadline - time.monotonic(), 0)
            ready, _, _ = select.select([source], [], [], remaining)
            if not ready:
                raise CheckError(
                    f"did not return within its time limit of {limit:.0f} s", check="time-limit"
                )
            part = os.read(source.fileno(), min(count, _LARGEST_READ))
            if not part:
                raise self._ended()
            parts.append(part)
            count -= len(part)
            if pause and count > 0 and len(part) < _WORTH_READING:
                time.sleep(pause)
        return b"".join(parts)

    def send(self, request: Request) -> Values:
        """Makes one call, and returns its outputs."""
        request = replace(request, layout=self._layout)
        limit = request.seconds(self._time_limit) * self._slowdown
        read = partial(self._read, deadline=time.monotonic() + limit, limit=limit)
        self._write(request.encode(self.definition))
        return request.decode(read, self.program)

    def stream(self, request: Request, inputs: Values) -> Values:
        """Makes `request.streamed` calls. Each input and each output has a row for each call."""
        request = replace(request, layout=self._layout)
        operation, calls, size = request.operation, request.streamed, request.values
        sent = np.empty(calls, _record(operation.inputs, size))
        for array in operation.inputs:
            sent[array.name] = inputs[array.name]
        record = _record([*operation.outputs, *([_RESULT] if operation.returns else [])], size)
        limit = request.seconds(self._time_limit) * self._slowdown
        read = partial(self._read, deadline=time.monotonic() + limit, limit=limit)
        # The driver answers each call before it reads the next, so both pipes must flow at once.
        with ThreadPoolExecutor(1) as writer:
            writer.submit(self._feed, request.encode(self.definition) + sent.tobytes())
            try:
                received = read(calls * record.itemsize, pause=_PAUSE_SECONDS)
                request.decode(read, self.program)
            except BaseException:
                self._process.kill()  # which also ends the writing
                raise
        rows = np.frombuffer(received, record) if received else np.empty(calls, record)
        return {name: rows[name] for name in record.names or ()}

    def call(self, name: str, values: Values) -> Values:
        """Calls an operation by its name, which then opens the message of any error."""
        try:
            return self.send(Request(self.definition.operations[name], values))
        except CheckError as error:
            raise error.during(f"{name} ") from None
