"""Where the sources and headers of a scheme lie, in the layouts that are in use.

PQClean and pqm4 keep a folder for each implementation, and shared code in `common` some levels
above it. A NIST submission has everything in one folder. mlkem-native and mldsa-native have two
files at the top that include all the others.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from armlattice.catalog.paths import matching_sources
from armlattice.files import ROOT, read_text
from armlattice.toolchain.programs import ASSEMBLY_SUFFIXES
from armlattice.toolchain.targets import Target
from armlattice.toolchain.targets.base import HARNESS, PEER_GLUE

_SHARED_FOLDERS = ("common", "mupq/common")
_LEVELS_ABOVE = 4
_UNITY_SOURCE = "ml*_native.c"
_CONFIGURATION = "ml*_native_config.h"
_PARAMETER_SET = re.compile(r"\b(\w+_CONFIG)_PARAMETER_SET\b")
_NATIVE_PARTS = ("ARITH", "FIPS202")
_MAX_BYTES = 16 << 20

_PORTABLE = ROOT / "impl" / "c"
_OUR_KECCAK = {
    "aarch64": ("neon/keccak/permute_aarch64.S", "c/keccak/sponge.c"),
    "cortex-m4": ("m4/keccak/permute.S", "m4/keccak/sponge.c"),
}
_PORTABLE_KECCAK = ("c/keccak/permute.c", "c/keccak/sponge.c")
_IN_PLACE_OF_A_LIBRARY = (HARNESS / "print.c", PEER_GLUE / "libc.c", PEER_GLUE / "heap.c")


def _assembly_first(paths: Sequence[Path]) -> list[Path]:
    """Where a project has one function in both languages, it wants the assembly on Arm."""
    return sorted(paths, key=lambda path: path.suffix not in ASSEMBLY_SUFFIXES)


@dataclass(frozen=True)
class Layout:
    folder: Path
    further_sources: Sequence[Path] = ()
    further_includes: Sequence[Path] = ()

    @property
    def home(self) -> Path:
        """The folder itself, unless it is a whole repository with the library one level down."""
        return next((path.parent for path in self.folder.glob(f"*/{_UNITY_SOURCE}")), self.folder)

    @property
    def _shared(self) -> list[Path]:
        for above in itertools.islice(self.folder.parents, _LEVELS_ABOVE):
            if found := [above / name for name in _SHARED_FOLDERS if (above / name).is_dir()]:
                return found
        return []

    @property
    def includes(self) -> list[Path]:
        own = [self.home, *filter(Path.is_dir, [self.home / "include"])]
        return list(dict.fromkeys([*self.further_includes, *own, *self._shared]))

    def own_tiers(self) -> list[list[Path]]:
        """The peer's sources in groups. A later group is only asked for what the earlier lack."""
        top = matching_sources(self.home, "*")
        below = [path for path in matching_sources(self.home, "**/*") if path not in top]
        return [[*self.further_sources, *_assembly_first(top)], _assembly_first(below)]

    def surrounding_tiers(self, target: Target) -> list[list[Path]]:
        """The same for its project's shared code, and then for what this project supplies."""
        shared = [
            _assembly_first(
                [path for each in self._shared for path in matching_sources(each, glob)]
            )
            for glob in ("*", "*/*")
        ]
        keccak = _OUR_KECCAK.get(target.name, _PORTABLE_KECCAK)
        ours = [ROOT / "impl" / name for name in keccak]
        ours += sorted((_PORTABLE / "random").glob("*.c"))
        if not target.hosted:
            ours += _IN_PLACE_OF_A_LIBRARY
        return [*shared, ours]

    def options(self, scheme: str) -> dict[str, str]:
        """mlkem-native and its sibling choose the set and their assembly by macros."""
        for header in self.home.glob(_CONFIGURATION):
            if found := _PARAMETER_SET.search(read_text(header, _MAX_BYTES)):
                native = (f"{found[1]}_USE_NATIVE_BACKEND_{part}" for part in _NATIVE_PARTS)
                return {found[0]: scheme.rpartition("-")[2]} | dict.fromkeys(native, "1")
        return {}
