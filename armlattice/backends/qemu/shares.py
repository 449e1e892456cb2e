"""Adds up the modelled cycles of the functions that a variant declares to be its hashing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from armlattice.backends.qemu.timer import QemuTimer
from armlattice.catalog.core import AnyCore
from armlattice.driver.plugin.microcontroller import SHARES
from armlattice.driver.request import Request
from armlattice.operation import Definition, Values

Shares = Mapping[str, Sequence[str]]
"""By metric, patterns for the names of functions."""


def _is_among(function: str, patterns: Sequence[str]) -> bool:
    """Compilers name the copies and the parts of a function such as `NAME.constprop.0`."""
    return any(fnmatchcase(function.partition(".")[0], pattern) for pattern in patterns)


class SharingTimer(QemuTimer):
    def __init__(
        self, program: Path, core: AnyCore, plugin: Path, emulator: list[str], shares: Shares
    ) -> None:
        super().__init__(program, core, plugin, emulator)
        self._shares = shares

    def _counters(self, report: dict[str, Any]) -> dict[str, float]:
        by_function = Counter[str]()
        for address, _, *by_cause in report["profile"] if self._shares else ():
            by_function[self.model.program.function_at(address)] += sum(by_cause)
        counters = super()._counters(report)
        for guessed in SHARES:  # A guess from the usual names gives way to the declaration.
            counters.pop(guessed, None)
        for metric, patterns in self._shares.items():
            spent = (cycles for name, cycles in by_function.items() if _is_among(name, patterns))
            if total := sum(spent):
                counters[metric] = total
        return counters

    def time(
        self, definition: Definition, requests: Sequence[Request], time_limit: float, warm: bool
    ) -> list[tuple[Values, dict[str, float]]]:
        if self._stateless or not self._shares:
            return super().time(definition, requests, time_limit, warm)
        options = ["warm", "profile"] if warm else ["profile"]
        with self.model.start(definition, time_limit, *options) as watched:
            calls = [watched.send(request) for request in requests]
        return [(outputs, self._counters(report)) for outputs, report in calls]
