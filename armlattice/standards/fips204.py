"""ML-DSA beyond NIST's three functions: contexts, pre-hashing and an external mu.

`sign-as` and `verify-as` take a `text`, which is the context and then the message, and a `form`
from mldsa/mldsa.h.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from armlattice.kem import flipped, octets
from armlattice.operation import Array, Call, Operation, Scalar, Size, Values
from oracle import mldsa
from oracle.mldsa import EXTERNAL_MU, HASHES, INTERNAL, PURE, SETS

_SEED_BYTES = 32
_SHA2_256, _SHAKE_256 = 1, len(HASHES)
_VALID = [
    (PURE, 255, 7),
    (_SHA2_256, 3, 32),
    (_SHAKE_256, 0, 64),
    (INTERNAL, 0, 9),
    (EXTERNAL_MU, 0, 64),
]
_INVALID = [(PURE, 256, 7), (_SHA2_256, 0, 33), (INTERNAL, 1, 9), (EXTERNAL_MU, 0, 63), (15, 0, 1)]
"""Each is a form, with the bytes of a context and of a message."""
_SIZES = [
    {
        "set": 0,
        "form": form,
        "context_bytes": context,
        "bytes": message,
        "length": SETS[0].lengths["signature"],
    }
    for form, context, message in _VALID + _INVALID
]

_Examples = Iterator[tuple[str, Values]]


def _split(values: Values) -> tuple[bytes, bytes]:
    """The context and the message."""
    text = values["text"].tobytes()
    return text[: values["context_bytes"]], text[values["context_bytes"] :]


def _sign_oracle(values: Values) -> Values:
    p, (context, message) = SETS[values["set"]], _split(values)
    sk, coins = values["sk"].tobytes(), values["coins"].tobytes()
    try:
        made = mldsa.sign(p, sk, message, coins, context, values["form"])
    except ValueError:
        return {"signature": octets(bytes(p.lengths["signature"])), "return": 1}
    return {"signature": octets(made), "return": 0}


def _verify_oracle(values: Values) -> Values:
    p, (context, message) = SETS[values["set"]], _split(values)
    pk, signature = values["pk"].tobytes(), values["signature"].tobytes()
    return {"return": int(not mldsa.verify(p, pk, message, signature, context, values["form"]))}


def _requests(size: Size, rng: np.random.Generator) -> _Examples:
    pk, sk = mldsa.keygen(SETS[size["set"]], rng.bytes(_SEED_BYTES))
    text, coins = rng.bytes(size["context_bytes"] + size["bytes"]), rng.bytes(_SEED_BYTES)
    given = {"pk": pk, "sk": sk, "text": text, "coins": coins}
    yield "a random key and text", {name: octets(each) for name, each in given.items()}


def _signatures(size: Size, rng: np.random.Generator) -> _Examples:
    _, values = next(_requests(size, rng))
    values["signature"] = _sign_oracle({**size, **values})["signature"]
    yield "its signature", values
    yield "an altered text", values | {"text": flipped(values["text"], 0)}


def operations(uses: Sequence[str]) -> list[Operation]:
    """`sign-as` and `verify-as`. They are checked, and not timed."""

    def field(name: str, **more: Any) -> Array:
        return Array(name, "uint8", lambda size: SETS[size["set"]].lengths[name], **more)

    text: list[Array | Scalar] = [
        Array("text", "uint8", lambda size: size["context_bytes"] + size["bytes"]),
        *map(Scalar, ("context_bytes", "bytes", "form")),
    ]
    coins = Array("coins", "uint8", lambda _: _SEED_BYTES, secret=True)
    signature = Array("signature", "uint8", lambda size: size["length"])
    both: dict[str, Any] = {
        "sizes": lambda _: _SIZES,
        "uses": uses,
        "returns": True,
        "examples_only": True,
    }
    return [
        Operation(
            "sign-as",
            "entry_sign_as",
            [field("signature", use="out"), *text, field("sk", secret=True), coins, Scalar("set")],
            _sign_oracle,
            examples=_requests,
            **both,
        ),
        Operation(
            "verify-as",
            "entry_verify_as",
            [signature, Scalar("length"), *text, field("pk"), Scalar("set")],
            _verify_oracle,
            examples=_signatures,
            **both,
        ),
    ]


def _form_and_message(given: Mapping[str, Any]) -> tuple[int, bytes] | None:
    """It gives nothing for a hash that FIPS 204 does not allow."""
    if "mu" in given:
        return EXTERNAL_MU, given["mu"]
    # The first revision of ACVP tested only the internal functions, and did not say so.
    if given.get("signatureInterface", "internal") == "internal":
        return INTERNAL, given["message"]
    if given.get("preHash") != "preHash":
        return PURE, given["message"]
    if given.get("hashAlg") not in HASHES:
        return None
    form = HASHES.index(given["hashAlg"]) + 1
    return form, mldsa.digest(form, given["message"])


def answer(
    position: int, call: Call, step: str, given: Mapping[str, Any]
) -> dict[str, bytes | bool] | None:
    """For `signature.Family`. `given` has the fields of one of ACVP's tests."""
    values: Values = {"set": position}
    if "seed" in given:
        values |= call("keygen", values | {"coins": octets(given["seed"])})
    if step == "keygen":
        return {name: values[name].tobytes() for name in ("pk", "sk")}
    if not (found := _form_and_message(given)):
        return None
    (form, message), context = found, given.get("context", b"")
    values |= {name: octets(given[name]) for name in ("pk", "sk", "signature") if name in given}
    values |= {"form": form, "context_bytes": len(context), "bytes": len(message)}
    values["text"] = octets(context + message)
    if step == "verify":
        return {
            "valid": call("verify-as", values | {"length": len(given["signature"])})["return"] == 0
        }
    coins = octets(given.get("rnd") or bytes(_SEED_BYTES))
    return {"signature": call("sign-as", values | {"coins": coins})["signature"].tobytes()}
