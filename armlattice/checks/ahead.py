"""Starts pieces of a check early, each in a process of its own, so that they use all processors."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

T = TypeVar("T")


def _work(piece: Callable[[], object], results: Connection) -> None:
    for ending in (signal.SIGTERM, signal.SIGINT):  # An orderly exit also ends the piece's QEMU.
        signal.signal(ending, lambda *_: sys.exit())
    with suppress(Exception):
        results.send(piece())


class Ahead(Generic[T]):
    def __init__(self, pipes: Mapping[str, Connection]) -> None:
        self._pipes = pipes

    def result(self, name: str) -> T | None:
        """Nothing if the piece failed or never began. Then the caller does it and sees why."""
        with suppress(KeyError, EOFError):
            result: T = self._pipes[name].recv()
            return result
        return None


@contextmanager
def started(pieces: Mapping[str, Callable[[], T]]) -> Iterator[Ahead[T]]:
    """Call it before any program or thread has been started, since it forks."""
    context, pipes, workers = multiprocessing.get_context("fork"), {}, []
    try:
        for name, piece in pieces.items():
            pipes[name], sender = context.Pipe(duplex=False)
            workers.append(context.Process(target=_work, args=(piece, sender)))
            workers[-1].start()
            sender.close()
        yield Ahead(pipes)
    finally:
        for worker in workers:
            worker.terminate()
            worker.join()
