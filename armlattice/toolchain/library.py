"""Turns checked builds into one C library, in which every public name starts with `armlattice_`."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from armlattice.errors import CheckError
from armlattice.files import ROOT, write_whole
from armlattice.operation import Definition
from armlattice.toolchain import nist, programs
from armlattice.toolchain.compilers import binutil
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.headers import with_headers
from armlattice.toolchain.programs import Program
from armlattice.toolchain.targets import TARGETS
from armlattice.toolchain.targets.base import HARNESS, INCLUDES

SOURCES = ROOT / "impl" / "library"
WARNING = (
    "Research code, never audited. Do not deploy Lizard, Ring-LWE, Scabbard, these versions of "
    "HAETAE, round-2 Kyber or either NewHope. ML-KEM and ML-DSA are standards, but this code of "
    "them is not validated."
)
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*|#include[^\n]*|\"[^\"\n]*\"", re.DOTALL)


class Member(NamedTuple):
    """The checked program of one paper, and what the library offers of it."""

    key: str
    """PAPER/VARIANT."""
    program: Program
    headers: Sequence[str]
    prefixes: tuple[str, ...]
    """Of its public names."""
    definition: Definition = Definition({})
    """Those of its schemes that can have NIST's functions get them."""


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CheckError(f"{Path(command[0]).name} failed:\n{done.stderr}")


def _headers(member: Member, include: Path) -> dict[str, str]:
    """Writes the public headers and all that they include. Gives each public name's new form."""
    home = INCLUDES[0]
    paths = {path for name in member.headers for path in with_headers(home / name, (home,))}
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    words = set(re.findall(r"\b[A-Za-z]\w+", _COMMENT.sub("", "".join(texts.values()))))
    names = {word: f"armlattice_{word}" for word in words if word.startswith(member.prefixes)}
    names |= {word: f"ARMLATTICE_{word}" for word in words if word.isupper()}
    for path, text in texts.items():
        text = re.sub(r'#include "(.*)"', r"#include <armlattice/\1>", text)
        renamed = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
        write_whole(include / "armlattice" / path.relative_to(home), renamed)
    return names


def _object(chosen: Member, out: Path, names: dict[str, str], scratch: Path) -> Path:
    """One object for a paper. Its other symbols become local, since papers share their names."""
    toolchain, paper = chosen.program.toolchain, chosen.key.partition("/")[0]
    member = scratch / f"{paper}.o"
    entries = nist.public_names(paper, chosen.definition)
    objects = [
        out / unit.object
        for unit in chosen.program.units
        if HARNESS not in unit.source.parents and (entries or unit.source.name != "entries.c")
    ]
    target = TARGETS[toolchain.target]
    link = [target.gcc.path, *target.flags, "-r", "-nostdlib", "-flinker-output=nolto-rel"]
    stubs = ["declassify"]
    if any(scheme.api and scheme.api.own_draws for scheme in nist.offered(chosen.definition)):
        stubs.append("draws")
        link.append("-Wl,--wrap=random_draw")
    for stub in stubs:
        objects.append(scratch / f"{stub}.o")
        _run(*programs.Unit(toolchain, SOURCES / f"{stub}.c").command, "-c", "-o", objects[-1])
    _run(*link, *dict.fromkeys(objects), "-o", member)
    defined = Elf(member).addresses
    public = {old: new for old, new in (names | entries).items() if old in defined}
    options = [f"--redefine-sym={old}={new}" for old, new in public.items()]
    options += [f"--keep-global-symbol={new}" for new in public.values()]
    _run(binutil(toolchain.target, "objcopy"), "--strip-debug", *options, member)
    # Two papers may export one generator.
    _run(binutil(toolchain.target, "objcopy"), *(f"-W{new}" for new in public.values()), member)
    return member


def write_library(chosen: Sequence[Member], out: Path, folder: Path, version: str) -> None:
    """`folder` is empty."""
    target, scratch = chosen[0].program.toolchain.target, folder / "objects"
    scratch.mkdir()
    members = []
    for member in chosen:
        names = _headers(member, folder / "include")
        members.append(_object(member, out, names, scratch))
        for scheme in nist.offered(member.definition):
            paper = member.key.partition("/")[0]
            nist.write_scheme(paper, member.definition, scheme, folder / "nist" / scheme.name)
    fields = {
        "Name": "armlattice",
        "Description": f"Lattice cryptography for {target}. Research code.",
        "Version": version,
        "Cflags": "-I${prefix}/include",
        "Libs": "-L${prefix}/lib -larmlattice -no-pie",  # the code is as it was checked: not PIC
    }
    description = "".join(f"{name}: {value}\n" for name, value in fields.items())
    write_whole(
        folder / "lib/pkgconfig/armlattice.pc", "prefix=${pcfiledir}/../..\n\n" + description
    )
    _run(binutil(target, "ar"), "rcsD", folder / "lib" / "libarmlattice.a", *members)
    shutil.rmtree(scratch)
    contents = "".join(f"{each.key}, built as {each.program.toolchain.key}\n" for each in chosen)
    write_whole(folder / "README", f"{WARNING}\n\n{contents}")
    if (folder / "include" / "armlattice" / "mlwe").exists():
        shutil.copyfile(SOURCES / "example.c", folder / "example.c")
