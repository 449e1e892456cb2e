"""The program that a job checks or measures."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from armlattice.driver.session import Session
from armlattice.errors import ArmlatticeError, CheckError
from armlattice.operation import Definition, blame, definition_for

Depth = Literal["audit", "quick", "full"]
"""How thoroughly a program is checked. `audit` is only a few cases and the constant-time check."""


@dataclass(frozen=True)
class Subject:
    program: str
    definition: str
    """The path of the experiment's operations.py."""
    emulator: list[str]
    """The command that runs the program. It is empty if the program runs on this machine."""
    time_limit: float
    depth: Depth
    peer_of: str = ""
    """If the program is someone else's code for one scheme, the name of that scheme."""

    @property
    def full(self) -> bool:
        return self.depth == "full"

    @property
    def interface(self) -> Definition:
        return definition_for(Path(self.definition), self.peer_of)

    def start(self, program: Path | None = None) -> Session:
        """Starts the subject's program, or another build of it in the same way."""
        path = (program or Path(self.program)).resolve()
        return Session([*self.emulator, str(path)], path, self.interface, self.time_limit)

    @contextmanager
    def blaming_definition(self) -> Iterator[None]:
        """Turns an exception in a user's operations.py into a CheckError that names its line."""
        try:
            yield
        except (ArmlatticeError, OSError):
            raise
        except Exception as error:
            raise CheckError(blame(error, Path(self.definition))) from None
