"""Spreads the work of the book over a few processes."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from armlattice.toolchain.machine import LINUX

_MOST_PROCESSES = 2  # Each takes a few hundred megabytes, and a whole run is to fit in a gigabyte.
_tasks: list[Callable[[], Any]] = []
"""A fork finds them here, so they need not be pickled."""


def processes() -> int:
    """macOS does not let a process fork once it has loaded NumPy."""
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES) if LINUX else 1


def _run(number: int) -> Any:
    return _tasks[number]()


def results(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """What each task returns. The first exception among them is raised here."""
    if processes() == 1:
        return [task() for task in tasks]
    _tasks[:] = tasks
    try:
        with ProcessPoolExecutor(processes(), multiprocessing.get_context("fork")) as pool:
            return list(pool.map(_run, range(len(tasks))))
    finally:
        _tasks.clear()
