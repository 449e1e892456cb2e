"""The registry of backends. A new one is a module, and a line in `_ALL`."""

from pathlib import Path
from typing import Any

from armlattice.backends.base import Backend
from armlattice.backends.gem5.backend import Gem5
from armlattice.backends.hardware.board import Board
from armlattice.backends.hardware.computers import Native, Ssh
from armlattice.backends.modelled import ModelBackend
from armlattice.backends.qemu.backend import Qemu
from armlattice.backends.timer import Timer
from armlattice.catalog.core import kind_of

DEFAULT = Qemu()
"""The model whose figures decide the verdicts."""
DETAILED = Gem5()
"""The model that the book sets beside the default one."""
_ALL = (
    DEFAULT,
    DETAILED,
    Native(),
    Ssh(),
    Board(),
)
BACKENDS: dict[str, Backend] = {backend.name: backend for backend in _ALL}
MODEL_BACKENDS = {backend.name: backend for backend in _ALL if isinstance(backend, ModelBackend)}


def open_timer(model: dict[str, Any], program: str, emulator: list[str]) -> Timer:
    """`model` holds the name of a modelling backend, its tool and the fields of the core."""
    core = kind_of(model["core"]).model_validate(model["core"])
    backend = MODEL_BACKENDS[model["backend"]]
    arguments = Path(program), core, Path(model["tool"]), emulator
    if "shares" in model:
        return backend.timer_with_shares(*arguments, model["shares"])
    return backend.timer(*arguments)
