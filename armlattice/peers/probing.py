"""Compiles a peer's sources to learn what each defines and needs, and picks those to link."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from armlattice.files import shown
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.programs import Unit

RANDOM_SUFFIX = "randombytes"
_IN_EVERY_PROGRAM = re.compile(
    r"memcpy|memmove|memset|memcmp|bcmp|raise|secret_declassify|harness_\w+|_GLOBAL_OFFSET_TABLE_"
    r"|__aeabi_\w+|__\w+[sdt][if][234]?"  # These are libgcc's.
)
_MOST_NAMED = 4


class UnbuildableError(Exception):
    """Why a peer cannot be built for one target."""


@dataclass(frozen=True)
class Piece:
    """A source that has been compiled."""

    source: Path
    object: Path
    defines: frozenset[str]
    needs: frozenset[str]

    @property
    def is_usable(self) -> bool:
        """A test program is not, and neither is a generator, since the checks supply the coins."""
        return not any(name == "main" or name.endswith(RANDOM_SUFFIX) for name in self.defines)


class Prober:
    def __init__(self, toolchain: Toolchain, flags: tuple[str, ...], scratch: Path) -> None:
        self.toolchain, self._flags, self._scratch = toolchain, flags, scratch
        self._pieces: dict[Path, Piece | None] = {}
        self._errors: dict[Path, str] = {}

    def compiler(self, source: Path, *options: str | Path) -> subprocess.CompletedProcess[str]:
        command = [*Unit(self.toolchain, source, self._flags).command, *options]
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )

    def _compile(self, source: Path) -> Piece | None:
        output = self._scratch / Unit(self.toolchain, source, self._flags).object
        output.parent.mkdir(parents=True, exist_ok=True)
        done = self.compiler(source, "-c", "-o", output)
        if done.returncode:
            lines = done.stderr.splitlines() or [f"{shown(source)} does not compile"]
            self._errors[source] = next((line for line in lines if "rror" in line), lines[0])
            return None
        elf = Elf(output)
        return Piece(source, output, frozenset(elf.defined()), frozenset(elf.undefined()))

    def pieces(self, sources: Sequence[Path]) -> list[Piece]:
        """Those of the sources that compile and can be linked."""
        new = [source for source in dict.fromkeys(sources) if source not in self._pieces]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self._pieces |= zip(new, pool.map(self._compile, new), strict=True)
        found = (self._pieces[source] for source in dict.fromkeys(sources))
        return [piece for piece in found if piece and piece.is_usable]

    def failure(self, cause: str, suspects: Iterable[Path]) -> UnbuildableError:
        """Most often a source that should have helped did not compile."""
        errors = (self._errors[source] for source in suspects if source in self._errors)
        first = next(errors, "")
        return UnbuildableError(f"{cause}. A source did not compile: {first}" if first else cause)

    def _candidates(self, tiers: Sequence[Sequence[Path]]) -> Iterator[Piece]:
        for tier in tiers:
            yield from self.pieces(tier)

    def closure(self, roots: Iterable[str], tiers: Sequence[Sequence[Path]]) -> list[Piece]:
        """What a linker would take from these groups as libraries, to define the `roots`."""
        chosen: list[Piece] = []
        waiting, settled, missing = sorted(roots), set(), []
        while waiting:
            name = waiting.pop(0)
            if name in settled or name.endswith(RANDOM_SUFFIX) or _IN_EVERY_PROGRAM.fullmatch(name):
                continue
            settled.add(name)
            piece = next((each for each in self._candidates(tiers) if name in each.defines), None)
            if piece:
                chosen.append(piece)
                settled |= piece.defines
                waiting += sorted(piece.needs)
            elif not self.toolchain.hosted:  # There the C library may have it.
                missing.append(name)
        if missing:
            names = ", ".join(missing[:_MOST_NAMED])
            if len(missing) > _MOST_NAMED:
                names += f" and {len(missing) - _MOST_NAMED} more"
            suspects = (
                source
                for tier in tiers
                for source in tier
                if any(name.encode() in source.read_bytes() for name in missing)
            )
            raise self.failure(f"nothing defines {names}", [*suspects, *tiers[0]])
        order = [source for tier in tiers for source in tier]
        return sorted(chosen, key=lambda piece: order.index(piece.source))
