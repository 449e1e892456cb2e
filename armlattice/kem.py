"""The operations and schemes of a family of KEMs, for an experiment's operations.py.

The program provides entry_keygen(pk, sk, coins, set), entry_encaps(ct, ss, pk, coins, set) and
entry_decaps(ss, ct, sk, set), where `set` counts the family's members.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from armlattice.operation import Array, Call, Operation, Scalar, Scheme, Size, Values, Workload
from oracle.generators import AesCtrDrbg


def octets(data: bytes) -> Any:
    return np.frombuffer(data, np.uint8)


@dataclass(frozen=True)
class Member:
    title: str
    parameters: Any
    """The first argument of each oracle."""
    lengths: Mapping[str, int]
    key_draws: Sequence[int]
    """The bytes in each request to NIST's generator. Together they are the coins."""
    encaps_draws: Sequence[int]
    quick: bool = True
    name: str = ""
    """If that is not the title in lower case."""


@dataclass(frozen=True)
class Family:
    members: Sequence[Member]
    keygen: Callable[[Any, bytes], tuple[bytes, bytes]]
    encaps: Callable[[Any, bytes, bytes], tuple[bytes, bytes]]
    decaps: Callable[[Any, bytes, bytes], bytes]
    uses: Sequence[str]
    warm: bool = False
    conditions: str = ""

    def _field(self, name: str, use: Any = "in") -> Array:
        def length(size: Size) -> int:
            return self.members[size["set"]].lengths[name]

        return Array(name, "uint8", length, use, secret=name != "pk")

    def _coins(self, draws: str) -> Array:
        return Array(
            "coins", "uint8", lambda s: sum(getattr(self.members[s["set"]], draws)), secret=True
        )

    def _oracle(self, function: Any, inputs: str, outputs: str, values: Values) -> Values:
        given = (values[name].tobytes() for name in inputs.split())
        made = function(self.members[values["set"]].parameters, *given)
        fields = made if isinstance(made, tuple) else (made,)
        return dict(zip(outputs.split(), map(octets, fields), strict=True))

    def _ciphertexts(self, size: Size, rng: np.random.Generator) -> Iterator[tuple[str, Values]]:
        member = self.members[size["set"]]
        pk, sk = self.keygen(member.parameters, rng.bytes(sum(member.key_draws)))
        ct, _ = self.encaps(member.parameters, pk, rng.bytes(sum(member.encaps_draws)))
        yield "a valid ciphertext", {"sk": octets(sk), "ct": octets(ct)}
        for place in (0, len(ct) - 1):  # the lowest bit leaves the message as it was
            altered = octets(ct).copy()
            altered[place] ^= 1
            yield f"one with byte {place} altered", {"sk": octets(sk), "ct": altered}

    def _operation(self, name: str, arguments: Sequence[Array], **more: Any) -> Operation:
        sizes = [{"set": k} for k in range(len(self.members))]
        inputs, outputs = (
            " ".join(a.name for a in arguments if a.sent == sent) for sent in (True, False)
        )
        return Operation(
            name,
            f"entry_{name}",
            [*arguments, Scalar("set")],
            partial(self._oracle, getattr(self, name), more.pop("order", inputs), outputs),
            sizes=lambda full: sizes * (3 if full else 1),
            edge_sizes=[size for size in sizes if self.members[size["set"]].quick],
            workloads=[
                Workload(
                    member.name or member.title.lower(), size, warm=self.warm, quick=member.quick
                )
                for member, size in zip(self.members, sizes, strict=True)
            ],
            uses=self.uses,
            conditions=self.conditions,
            **more,
        )

    def operations(self) -> list[Operation]:
        field, coins = self._field, self._coins
        return [
            self._operation("keygen", [field("pk", "out"), field("sk", "out"), coins("key_draws")]),
            self._operation(
                "encaps",
                [field("ct", "out"), field("ss", "out"), field("pk"), coins("encaps_draws")],
            ),
            self._operation(
                "decaps",
                [field("ss", "out"), field("ct"), field("sk")],
                order="sk ct",
                examples=self._ciphertexts,
            ),
        ]

    def _generate(
        self, k: int, call: Call, record: Mapping[str, bytes], _: int
    ) -> dict[str, bytes]:
        member, random = self.members[k], AesCtrDrbg.seeded(record["seed"])
        values: Values = {"set": k}
        for name, draws in (("keygen", member.key_draws), ("encaps", member.encaps_draws)):
            values |= call(name, values | {"coins": octets(b"".join(map(random.draw, draws)))})
        return {name: values[name].tobytes() for name in member.lengths}

    def _open(self, k: int, call: Call, record: Mapping[str, bytes]) -> dict[str, bytes]:
        values = {name: octets(record[name]) for name in ("sk", "ct")}
        return {"ss": call("decaps", values | {"set": k})["ss"].tobytes()}

    def schemes(self) -> list[Scheme]:
        return [
            Scheme(
                member.name or member.title.lower(),
                member.lengths,
                partial(self._generate, k),
                partial(self._open, k),
                quick=member.quick,
                title=member.title,
            )
            for k, member in enumerate(self.members)
        ]
