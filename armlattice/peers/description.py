"""Writes the fields of a peer's variant file."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armlattice.catalog.schema import FORMAT
from armlattice.files import ROOT
from armlattice.operation import Scheme
from armlattice.peers import entries
from armlattice.peers.layouts import Layout
from armlattice.peers.probing import Prober
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.extensions import extension_flags
from armlattice.toolchain.targets.base import PEER_GLUE, PEER_HEADERS

LENIENT = ("-w", "-fcommon")
"""Warnings are its authors' business, and older code defines one variable in several files."""
NOT_TRACED = "Not traced in someone else's code."


@dataclass(frozen=True)
class Found:
    """How a peer is built for one target."""

    functions: Mapping[str, str]
    sources: Sequence[Path]
    options: Mapping[str, str]


@dataclass(frozen=True)
class Peer:
    layout: Layout
    scheme: Scheme
    options: Mapping[str, str]
    needs: tuple[str, ...]

    def probe(self, toolchain: Toolchain) -> Found:
        """Raises UnbuildableError if it cannot be built with this toolchain."""
        layout, scheme, target = self.layout, self.scheme, toolchain.built_for
        flags = (
            *extension_flags(target.name, self.needs),
            *(f"-D{name}={value}" for name, value in self.options.items()),
            *LENIENT,
            *(f"-I{folder}" for folder in (*layout.includes, PEER_HEADERS)),
        )
        with tempfile.TemporaryDirectory() as scratch:
            prober, own = Prober(toolchain, flags, Path(scratch)), layout.own_tiers()
            candidates = (entries.functions(prober.pieces(tier), scheme) for tier in own)
            if not (named := next(filter(None, candidates), None)):
                kind = "sign" if scheme.signs else "kem"
                cause = f"no source defines crypto_{kind}_keypair and its fellows, under any prefix"
                raise prober.failure(cause, (source for tier in own for source in tier))
            entries.require_lengths(prober, layout.includes, scheme, Path(scratch))
            assert scheme.api
            for_glue = ["puts", *(["random_draw"] if scheme.api.own_draws else [])]
            tiers = [*own, *layout.surrounding_tiers(target)]
            pieces = prober.closure([*named.values(), *for_glue], tiers)
            is_wide = target.instruction_set != "a32"
            options = entries.glue_options(pieces, named, scheme, has_wide_registers=is_wide)
        glue = PEER_GLUE / ("sign.c" if scheme.signs else "kem.c")
        return Found(named, [*(piece.source for piece in pieces), glue], options)

    def fields(
        self, by_target: Mapping[str, Found], home: Path, own_folder: Path
    ) -> dict[str, Any]:
        """`home` is the folder of the variant's file, and `own_folder` the user's."""

        def written(path: Path) -> str:
            """What lies in the user's folder can move with it."""
            if path.is_relative_to(ROOT / "impl"):
                return str(path.relative_to(ROOT))
            return os.path.relpath(path, home) if path.is_relative_to(own_folder) else str(path)

        sources: list[Any] = []
        for path in dict.fromkeys(path for found in by_target.values() for path in found.sources):
            users = [target for target, found in by_target.items() if path in found.sources]
            for_all = len(users) == len(by_target)
            sources.append(written(path) if for_all else dict.fromkeys(users, written(path)))
        options = dict(self.options)
        for found in by_target.values():
            options |= found.options
        assert self.scheme.api
        reasons = self.scheme.api.untraceable.items()
        fields = {
            "format": FORMAT,
            "role": "peer",
            "summary": f"The code of {'/'.join(self.layout.folder.parts[-3:])}, unchanged.",
            "scheme": self.scheme.name,
            "targets": list(by_target),
            "needs": list(self.needs),
            "sources": sources,
            "flags": [*LENIENT, *(f"-I{written(folder)}" for folder in self.layout.includes)],
            "options": options,
            "variable_time": {step: f"{NOT_TRACED} {reason}" for step, reason in reasons},
        }
        return {name: value for name, value in fields.items() if value}
