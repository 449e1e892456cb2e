"""ML-KEM's members and the checks of its keys, which two built-in experiments share."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from armlattice import kem
from armlattice.operation import Array, Operation, Scalar, Size, Values, Workload
from oracle import mlwe, packing

Q = mlwe.RINGS[0].q
UNTRACEABLE = {"keygen": "It samples the matrix by rejection, from a seed that becomes public."}


def member(p: mlwe.Parameters) -> kem.Member:
    """For ML-KEM, and for the schemes of the same build that came before it."""
    fields = (p.rank * p.ring.n, p.u_width), (p.ring.n, p.v_width)
    made = kem.Member(p.title, p, p.lengths, (32, 32), (32,), name=p.name, ct_fields=fields)
    if p.standard:  # Its known answers follow PQClean's, which draws d and z together.
        return replace(made, key_draws=(64,), other_key_draws=[(32, 32)], bare=True)
    return made


def _public_fails(p: mlwe.Parameters, values: Values) -> bool:
    if values["bytes"] != p.lengths["pk"]:
        return True
    return bool(packing.unpack(values["pk"][:-32].tobytes(), 12).max() >= Q)


def _secret_fails(p: mlwe.Parameters, values: Values) -> bool:
    if (values["bytes"], values["ct_bytes"]) != (p.lengths["sk"], p.lengths["ct"]):
        return True
    sk = values["sk"].tobytes()
    return bool(hashlib.sha3_256(sk[p.secret_bytes : -64]).digest() != sk[-64:-32])


def _end_with_q(pk: Any) -> None:
    pk[-34:-32] = Q << 4 & 255, Q >> 4


def _flip_hash(sk: Any) -> None:
    sk[-33] ^= 1


def key_checks(sets: Sequence[mlwe.Parameters], uses: Sequence[str]) -> list[Operation]:
    """`check-public` and `check-secret`, for those of the sets that are the standard's."""

    def check(
        name: str,
        key: str,
        scalars: Sequence[str],
        fails: Callable[[mlwe.Parameters, Values], bool],
        spoil: Callable[[Any], None],
    ) -> Operation:
        def examples(size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
            made = mlwe.keygen(sets[size["set"]], rng.bytes(64))[key == "sk"]
            data = np.resize(kem.octets(made), size["bytes"])
            yield "an honest key", {key: data.copy()}
            spoil(data)
            yield "a spoiled one", {key: data}

        right = [
            {"set": k, "bytes": p.lengths[key], "ct_bytes": p.lengths["ct"]}
            for k, p in enumerate(sets)
            if p.standard
        ]
        wrong = [right[0] | {field: right[0][field] + by} for field in scalars for by in (-1, 1)]
        return Operation(
            name,
            f"entry_{name.replace('-', '_')}",
            [
                Array(key, "uint8", lambda size: size["bytes"], secret=key == "sk"),
                *map(Scalar, [*scalars, "set"]),
            ],
            lambda values: {"return": int(fails(sets[values["set"]], values))},
            sizes=lambda _: right + wrong,
            edge_sizes=right[:1],
            examples=examples,
            workloads=[Workload(sets[size["set"]].name, size) for size in right],
            uses=uses,
            returns=True,
        )

    return [
        check("check-public", "pk", ["bytes"], _public_fails, _end_with_q),
        check("check-secret", "sk", ["bytes", "ct_bytes"], _secret_fails, _flip_hash),
    ]
