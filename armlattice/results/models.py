"""Names the timing model behind a modelled figure: a backend's code, and a core's description."""

import re
from functools import cache
from pathlib import Path

from armlattice.backends.modelled import ModelBackend
from armlattice.catalog.core import AnyCore
from armlattice.results.normalise import essence
from armlattice.toolchain.programs import digest

NAME_DIGITS = 16
_SUFFIX = re.compile(r"\bmodel ([0-9a-f]+)$")
_NOT_TIMING = {"title", "sources", "ratio_error"}
_MODES = {"dit"}
"""The extensions that bring no class of instruction, and so change no timing in a model."""


def core_digest(core: AnyCore) -> str:
    """Defaults are left out, so that the digest outlasts the addition of an optional field."""
    fields = core.model_dump(exclude=_NOT_TIMING, exclude_defaults=True)
    if "extensions" in fields:
        fields["extensions"] = [name for name in fields["extensions"] if name not in _MODES]
    return digest(fields)


@cache
def code_digest(sources: tuple[Path, ...]) -> str:
    """The names and the order of the files do not count."""
    return digest(sorted(digest(code) for code in map(essence, sources) if code))


def name(backend: ModelBackend, core: AnyCore) -> str:
    """The hash of today's model of this core in this backend."""
    return digest(code_digest(backend.sources), core_digest(core))[:NAME_DIGITS]


def with_name(version: str, backend: ModelBackend, core: AnyCore) -> str:
    """A `backend_version` that ends by naming today's model."""
    return f"{version}; model {name(backend, core)}"


def name_in(backend_version: str) -> str:
    """The model that a `backend_version` names. It is empty if it names none."""
    found = _SUFFIX.search(backend_version)
    return found[1] if found else ""
