"""Finds NIST's functions among a peer's, under any prefix, and how they are to be called."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from armlattice.files import shown
from armlattice.operation import Scheme
from armlattice.peers.probing import RANDOM_SUFFIX, Piece, Prober, UnbuildableError
from armlattice.toolchain.prototypes import parameter_bits

_KEM = {"keygen": "keypair", "encaps": "enc", "decaps": "dec"}
_DETACHED = {"keygen": "keypair", "sign": "signature", "verify": "verify"}
_ATTACHED = (
    {"keygen": "keypair", "sign": "", "verify": "open"},
    {"keygen": "keypair", "sign": "sign", "verify": "open"},
)
_INNER_ENCRYPTION = re.compile(r"cpa|pke", re.IGNORECASE)
"""A KEM is built on an encryption scheme whose functions end in the same words."""
_WITHOUT_CONTEXT = 5
"""The number of parameters of a function that signs."""
_MESSAGE_LENGTH, _RANDOM_COUNT = 3, 1  # places among the parameters
_WIDE = 64
_LENGTH_MACROS = {
    "pk": ("PUBLICKEYBYTES", "public key"),
    "sk": ("SECRETKEYBYTES", "secret key"),
    "ct": ("CIPHERTEXTBYTES", "ciphertext"),
}


def _named(prefix: str, endings: Mapping[str, str]) -> dict[str, str]:
    return {
        step: prefix + ending if ending else prefix.rstrip("_") for step, ending in endings.items()
    }


def functions(pieces: Sequence[Piece], scheme: Scheme) -> dict[str, str]:
    """The function for each of the scheme's operations. It is empty if there are none."""
    defined = {name for piece in pieces for name in piece.defines}
    prefixes = sorted(name.removesuffix("keypair") for name in defined if name.endswith("keypair"))
    found = []
    for prefix in prefixes:
        forms = (
            _named(prefix, each) for each in ((_DETACHED, *_ATTACHED) if scheme.signs else [_KEM])
        )
        complete = next((form for form in forms if defined >= set(form.values())), None)
        if complete and not _INNER_ENCRYPTION.search(prefix):
            found.append(complete)
    homes = [
        f"{form['keygen']} in {shown(piece.source)}"
        for form in found
        for piece in pieces
        if form["keygen"] in piece.defines
    ]
    if len(homes) > 1:
        raise UnbuildableError(
            f"it holds several implementations; name the folder of one: {', '.join(homes)}"
        )
    return found[0] if found else {}


def _parameters(pieces: Sequence[Piece], function: str) -> list[int]:
    naming = (piece for piece in pieces if function in piece.defines | piece.needs)
    described = (parameter_bits(piece.object, [function]).get(function) for piece in naming)
    return next(filter(None, described), [])


def glue_options(
    pieces: Sequence[Piece], named: Mapping[str, str], scheme: Scheme, has_wide_registers: bool
) -> dict[str, str]:
    """The macros of impl/peers/glue. In wide registers, both types of a length travel alike."""
    assert scheme.api
    options = {f"PEER_{step.upper()}": name for step, name in named.items()}
    if scheme.api.own_draws:
        options["PEER_OWN_DRAWS"] = "1"
    else:
        *drawing, _ = scheme.api.draws.items()
        options |= {f"PEER_{step.upper()}_COINS": str(sum(draws)) for step, draws in drawing}

    random = sorted(
        {name for each in pieces for name in each.needs if name.endswith(RANDOM_SUFFIX)}
    )
    if len(random) > 1:
        raise UnbuildableError(f"it draws from both {random[0]} and {random[1]}")
    wide = {}
    for name in random:
        options["PEER_RANDOMBYTES"] = name
        wide["PEER_WIDE_RANDOM"] = _parameters(pieces, name)[_RANDOM_COUNT:][:1]
    if scheme.signs:
        widths = _parameters(pieces, named["sign"])
        wide["PEER_WIDE_LENGTHS"] = widths[_MESSAGE_LENGTH:][:1]
        if len(widths) > _WITHOUT_CONTEXT:
            options["PEER_CONTEXT"] = "1"
        if named["verify"].endswith("open"):
            options["PEER_ATTACHED"] = str(scheme.lengths["sm"])
    if not has_wide_registers:
        options |= {macro: "1" for macro, bits in wide.items() if bits == [_WIDE]}
    return options


def require_lengths(
    prober: Prober, includes: Sequence[Path], scheme: Scheme, scratch: Path
) -> None:
    """A folder of another parameter set would otherwise fail later, by overrunning a buffer."""
    headers = (folder / "api.h" for folder in includes)
    if not (header := next(filter(Path.is_file, headers), None)):
        return
    probe = scratch / "lengths.c"
    probe.write_text("")
    macros = prober.compiler(probe, "-include", header, "-E", "-dM").stdout
    for field, (ending, meaning) in _LENGTH_MACROS.items():
        found = re.search(rf"#define (\w*CRYPTO_{ending}) ", macros)
        if not (found and field in scheme.lengths):
            continue
        probe.write_text(f'_Static_assert({found[1]} == {scheme.lengths[field]}, "other length");')
        if "other length" in prober.compiler(probe, "-include", header, "-fsyntax-only").stderr:
            raise UnbuildableError(
                f"by {shown(header)}, its {meaning} does not have the {scheme.lengths[field]} "
                f"bytes of {scheme.name}. If a macro chooses the set, give it with --option"
            )
