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
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES) if LINUX else 1


def _run(number: int) -> Any:
    return _tasks[number]()


def _in_forks(tasks: Sequence[Callable[[], Any]], forks: int) -> list[Any]:
    if not LINUX:  # macOS does not let a process fork once it has loaded NumPy.
        return [task() for task in tasks]
    _tasks[:] = tasks
    try:
        with ProcessPoolExecutor(forks, multiprocessing.get_context("fork")) as pool:
            return list(pool.map(_run, range(len(tasks))))
    finally:
        _tasks.clear()


def results(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """What each task returns. The first exception among them is raised here."""
    return _in_forks(tasks, processes())


def apart(task: Callable[[], None]) -> None:
    """Runs the task in a fork, so that all the memory which it takes is free again afterwards."""
    _in_forks([task], forks=1)
