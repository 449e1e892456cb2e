"""Finds the options of a variant that none of its sources reads, which are most often misspelt."""

import difflib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from armlattice.catalog.schema import Variant
from armlattice.catalog.study import Entry
from armlattice.files import shown
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.targets import TARGETS

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DEFINED_BY_FLAG = re.compile(r"-D(\w+)")
_OF_THE_SYSTEM = re.compile(r"_.*|NDEBUG")
"""The compiler's and the C library's own headers read these."""


@cache
def _words(path: Path) -> frozenset[str]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return frozenset(re.findall(r"\w+", _COMMENT.sub(" ", text)))


def _sources(entry: Entry) -> set[tuple[str, Path]]:
    """Its own, each with its target."""
    by_target = entry.sources.items()
    return {(target, path) for target, own in by_target for paths in own.values() for path in paths}


def _words_of_sources(entry: Entry) -> set[str]:
    flags = entry.variant.flags
    own = tuple(entry.file.parent / flag[2:] for flag in flags if flag.startswith("-I"))
    files = {
        file
        for target, source in _sources(entry)
        for file in with_headers(source, own + TARGETS[target].includes)
    }
    return set().union(*map(_words, files))


def _settings(variant: Variant) -> list[tuple[str, str]]:
    """Each option with each value that it has on some core."""
    return [pair for each in (variant.options, *variant.tuned.values()) for pair in each.items()]


def unread_options(entry: Entry) -> Iterator[str]:
    """A message for each. One that is only repeated from the variant's base does no harm."""
    if not all(source.is_absolute() for _, source in _sources(entry)):
        return  # What a rule has yet to write cannot be read.
    variant = entry.variant
    repeated = _settings(entry.base.variant) if entry.base else []
    new = (name for name, value in _settings(variant) if (name, value) not in repeated)
    names = list(dict.fromkeys(new))
    names += [found[1] for flag in variant.flags if (found := _DEFINED_BY_FLAG.match(flag))]
    words = _words_of_sources(entry) if names else set()
    for name in names:
        if name not in words and not _OF_THE_SYSTEM.fullmatch(name):
            nearest = difflib.get_close_matches(name.upper(), sorted(words), n=1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            yield (
                f"{shown(entry.file)}: no source of {entry.sweep or entry.name} reads the option "
                f"{name}, so it changes nothing. Options do not reach inherited kernels.{hint}"
            )
