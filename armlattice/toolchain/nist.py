"""Writes, for the exported library, a folder with NIST's functions for each scheme."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from armlattice.files import ROOT, write_whole
from armlattice.operation import Definition, Operation, Scheme

SOURCES = ROOT / "impl" / "library" / "nist"
_KEY_CHECKS = ("check-public", "check-secret")


def offered(definition: Definition) -> list[Scheme]:
    return [scheme for scheme in definition.schemes.values() if scheme.api]


def _operations(definition: Definition, scheme: Scheme) -> Iterator[Operation]:
    """Its three, and the checks of its keys if its standard has any."""
    assert scheme.api
    yield from (definition.operations[step] for step in scheme.api.draws)
    for check in filter(None, map(definition.operations.get, _KEY_CHECKS)):
        if any(workload.parameters == scheme.name for workload in check.workloads):
            yield check


def public_names(paper: str, definition: Definition) -> dict[str, str]:
    """The library's name for each function of the experiment that these folders call."""
    prefix = f"armlattice_{paper.replace('-', '_')}_"
    used = (each for scheme in offered(definition) for each in _operations(definition, scheme))
    return {operation.symbol: prefix + operation.symbol for operation in used}


def _c_string(text: str) -> str:
    plain = (
        chr(b) if (chr(b).isalnum() and b < 128) or chr(b) in " -_" else f"\\{b:03o}"
        for b in text.encode()
    )
    return f'"{"".join(plain)}"'


def _macros(paper: str, definition: Definition, scheme: Scheme) -> dict[str, object]:
    api, names = scheme.api, public_names(paper, definition)
    assert api
    macros: dict[str, object] = {"title": _c_string(scheme.title or scheme.name), "set": api.member}
    macros |= {f"{field}_bytes": length for field, length in scheme.lengths.items() if length}
    macros |= {each.name: names[each.symbol] for each in _operations(definition, scheme)}
    if api.checks_keys:
        macros["checks_keys"] = 1
    if api.own_draws:
        return macros | {"own_draws": 1}
    macros["most_coins"] = max(1, *map(sum, api.draws.values()))
    for step, draws in api.draws.items():
        macros[f"{step}_draws"] = ", ".join(map(str, [*filter(None, draws), 0]))
    return macros


def write_scheme(paper: str, definition: Definition, scheme: Scheme, folder: Path) -> None:
    macros = _macros(paper, definition, scheme).items()
    lines = (f"#define SCHEME_{name.upper().replace('-', '_')} {value}\n" for name, value in macros)
    write_whole(folder / "scheme.h", "/* Written by armlattice export. */\n" + "".join(lines))
    for source in (
        *SOURCES.glob("*.h"),
        *(SOURCES / ("sign" if scheme.signs else "kem")).iterdir(),
    ):
        shutil.copyfile(source, folder / source.name)
