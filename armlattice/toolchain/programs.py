"""How sources become a program. Paths that are not absolute lie in the results folder."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from armlattice.files import ROOT
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.targets.base import HARNESS

ASSEMBLY_HEADER = ROOT / "impl" / "neon" / "asm.h"
ASSEMBLY_SUFFIXES = (".S", ".s")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Unit:
    """One source compiled one way. Variants that agree on both share the object file."""

    toolchain: Toolchain
    source: Path
    flags: tuple[str, ...] = ()

    @cached_property
    def object(self) -> str:
        stem = "".join(letter if letter.isalnum() else "_" for letter in self.source.stem)
        # The linker copies an object's name into the program, so it must not tell where ROOT is.
        source = str(self.source).removeprefix(f"{ROOT}/")
        return f"build/{self.toolchain.key}/objects/{stem}-{digest(source, self.flags)[:10]}.o"

    @property
    def generated(self) -> bool:
        """Whether a rule writes its source, which may then not exist yet."""
        return not self.source.is_absolute()

    @property
    def folders(self) -> tuple[Path, ...]:
        """Where its headers are looked for."""
        own = tuple(Path(flag.removeprefix("-I")) for flag in self.flags if flag.startswith("-I"))
        return own + self.toolchain.built_for.includes

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Its source, and the headers that it may include. Finding them needs no compiler."""
        if self.generated:
            return (self.source, ASSEMBLY_HEADER)
        return with_headers(self.source, self.folders)

    @property
    def options(self) -> list[str]:
        return [*self.flags, *(f"-I{folder}" for folder in self.toolchain.built_for.includes)]

    @property
    def command(self) -> list[str]:
        """The command for compiling, without its output."""
        compiler = [self.toolchain.tool.path, *self.toolchain.flags]
        if not self.toolchain.hosted:
            # Without the project's place in it, an Arm program is the same on every machine.
            # Some compilers hand only the second of these flags on to their assembler.
            compiler += [f"-ffile-prefix-map={ROOT}/=", f"-fdebug-prefix-map={ROOT}/="]
            if self.toolchain.compiler == "clang-14":  # In DWARF 5, its assembler ignores both.
                compiler.append("-gdwarf-4")
        return [*compiler, *self.options, str(self.source)]

    @property
    def version(self) -> str:
        return self.toolchain.version


@dataclass(frozen=True)
class Program:
    path: str
    toolchain: Toolchain
    units: tuple[Unit, ...]

    @property
    def objects(self) -> list[str]:
        return [unit.object for unit in self.units]

    @property
    def inputs(self) -> list[str]:
        return [*self.objects, *map(str, self.toolchain.built_for.linker_scripts)]

    @property
    def link_command(self) -> list[str]:
        """The command for linking, without its output."""
        return [*self.toolchain.linker, *self.objects, *self.toolchain.libraries]


def harness(toolchain: Toolchain, symbols: Sequence[str]) -> list[Unit]:
    """The driver, through which a request can call any of `symbols`."""
    entries = "".join(f"X({symbol})" for symbol in symbols)
    shared = {"driver.c": (), "audit.c": (), "entries.c": (f"-DENTRIES={entries}",)}
    sources = shared | toolchain.built_for.harness()
    return [Unit(toolchain, HARNESS / name, flags) for name, flags in sources.items()]
