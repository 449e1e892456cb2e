"""The operations and schemes of a family of KEMs, for an experiment's operations.py.

The program provides these functions, where `set` is a member's position in the family:

    void entry_keygen(pk, sk, coins, set)
    void entry_encaps(ct, ss, pk, coins, set)
    void entry_decaps(ss, ct, sk, set)

Test vectors on the validity of keys are answered if the experiment also defines the operations
`check-public`, on `pk` and `bytes`, and `check-secret`, on `sk`, `bytes` and `ct_bytes`. Each
returns 0 for a valid key.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from armlattice.operation import (
    Array,
    Call,
    NistApi,
    Operation,
    Scalar,
    Scheme,
    Size,
    Values,
    Workload,
)
from oracle.generators import AesCtrDrbg

__all__ = ["Family", "Member", "flipped", "octets", "spread"]

_FULL_REPEATS = 3
"""How many random cases each member gets in the `full` profile. In `quick` it gets one."""
_HASH_BYTES = 32
_AT_EACH_END = 8
_CHECKED_KEYS = {"check-public": "pk", "check-secret": "sk"}
_Examples = Iterator[tuple[str, Values]]


def octets(data: bytes) -> Any:
    """The bytes as a read-only array, which is how an operation takes and gives them."""
    return np.frombuffer(data, np.uint8)


def spread(length: int, stride: int) -> list[int]:
    """Places in a string at most `stride` apart, and all near its ends, where loops go wrong."""
    ends = min(_AT_EACH_END, length)
    return sorted({*range(ends), *range(0, length, stride), *range(length - ends, length)})


def flipped(data: Any, place: int, bit: int = 0) -> Any:
    """A copy of an array of bytes, with one bit inverted."""
    altered = np.array(data)
    altered[place] ^= 1 << bit
    return altered


@dataclass(frozen=True)
class Member:
    """One parameter set of a KEM."""

    title: str
    """The name on the first line of its response file."""
    parameters: Any
    """The first argument of each of the family's oracles."""
    lengths: Mapping[str, int]
    """The bytes in `pk`, `sk`, `ct` and `ss`, in the order of a response file."""
    key_draws: Sequence[int]
    """The bytes in each request that key generation makes to NIST's generator. The answers, joined
    together, are its coins."""
    encaps_draws: Sequence[int]
    """The same for encapsulation."""
    quick: bool = True
    """Whether the `quick` profile times it, and checks its edge cases and known answers."""
    name: str = ""
    """The name of its scheme and its workloads. The default is the title in lower case."""
    ct_fields: Sequence[tuple[int, int]] = ()
    """The ciphertext's runs of little-endian fields, each as their count and their width in bits.
    With these, a byte is altered in its least significant bit, which decryption will not notice."""
    other_key_draws: Sequence[Sequence[int]] = ()
    """Other values of `key_draws`, with which response files in circulation were made."""
    bare: bool = False
    """Whether its response file has no title and no last blank line, as PQClean's has."""


def _name_of(member: Member) -> str:
    return member.name or member.title.lower()


def _slightest_bit(member: Member, place: int) -> int:
    """The bit of a ciphertext's byte that weighs least in its field.

    A change to a weighty bit changes the decrypted message, and then even a comparison that skips
    this byte finds a difference.
    """
    start = 8 * place
    for count, width in member.ct_fields:
        if start < count * width:
            return min(range(8), key=lambda bit: (start + bit) % width)
        start -= count * width
    return 0


def _with_public_part(secrets: bytes, sk: bytes, pk: bytes) -> bytes | None:
    """`secrets`, with the public key and the hash after it taken from `sk`, if that holds them.

    The result passes the check that FIPS 203 makes on a secret key, and hides the same matrix.
    """
    if (start := sk.find(pk)) < 0:
        return None
    end = start + len(pk) + _HASH_BYTES
    return secrets[:start] + sk[start:end] + secrets[end:]


@dataclass(frozen=True)
class Family:
    """KEMs that share their C functions and their oracles, and differ in their parameters."""

    members: Sequence[Member]
    keygen: Callable[[Any, bytes], tuple[bytes, bytes]]
    """The oracle that takes the parameters and the coins, and gives `pk` and `sk`."""
    encaps: Callable[[Any, bytes, bytes], tuple[bytes, bytes]]
    """The oracle that takes the parameters, `pk` and the coins, and gives `ct` and `ss`."""
    decaps: Callable[[Any, bytes, bytes], bytes]
    """The oracle that takes the parameters, `sk` and `ct`, and gives `ss`."""
    uses: Sequence[str]
    """The replaceable operations that the three functions call."""
    warm: bool = False
    """Whether a second call is timed, with the caches as the first left them."""
    conditions: str = ""
    """A note that is recorded with each measurement."""
    untraceable: Mapping[str, str] = field(default_factory=dict)
    """As in `NistApi`: the operations that cannot be traced in someone else's code, and why."""
    checks_keys: bool = False
    """entry_encaps and entry_decaps return 0, or 1 for a key that they refuse."""

    def operations(self) -> list[Operation]:
        """The operations `keygen`, `encaps` and `decaps`, in that order."""
        key_coins = self._coins(lambda member: member.key_draws)
        encaps_coins = self._coins(lambda member: member.encaps_draws)
        return [
            self._operation(
                "keygen",
                arrays=[self._field("pk", "out"), self._field("sk", "out"), key_coins],
                oracle=self._keygen_oracle,
            ),
            self._operation(
                "encaps",
                arrays=[
                    self._field("ct", "out"),
                    self._field("ss", "out"),
                    replace(self._field("pk", "in"), draw=partial(self._honest_key, "pk")),
                    encaps_coins,
                ],
                oracle=self._encaps_oracle,
                invalid=partial(self._random_keys, "pk"),
            ),
            self._operation(
                "decaps",
                arrays=[
                    self._field("ss", "out"),
                    self._field("ct", "in"),
                    replace(self._field("sk", "in"), draw=partial(self._honest_key, "sk")),
                ],
                oracle=self._decaps_oracle,
                examples=self._ciphertexts,
                alterations=self._altered_ciphertexts,
                invalid=partial(self._random_keys, "sk"),
            ),
        ]

    def schemes(self) -> list[Scheme]:
        """One scheme for each member, which writes and replays NIST's response files."""
        return [
            Scheme(
                name=_name_of(member),
                lengths=member.lengths,
                generate=partial(self._generate, position, member.key_draws),
                open=partial(self._open, position),
                quick=member.quick,
                title=member.title,
                bare=member.bare,
                other_ways=[
                    partial(self._generate, position, draws) for draws in member.other_key_draws
                ],
                answer=partial(self._answer, position),
                api=NistApi(
                    position,
                    draws={"keygen": member.key_draws, "encaps": member.encaps_draws, "decaps": ()},
                    untraceable=self.untraceable,
                    checks_keys=self.checks_keys,
                ),
            )
            for position, member in enumerate(self.members)
        ]

    def _member(self, size: Size) -> Member:
        return self.members[size["set"]]

    def _field(self, name: str, use: Literal["in", "out"]) -> Array:
        """A ciphertext counts as secret, so that the time cannot show whether it was valid."""

        def length(size: Size) -> int:
            return self._member(size).lengths[name]

        return Array(name, "uint8", length, use, secret=name != "pk")

    def _coins(self, draws: Callable[[Member], Sequence[int]]) -> Array:
        return Array("coins", "uint8", lambda size: sum(draws(self._member(size))), secret=True)

    def _operation(
        self, name: str, arrays: Sequence[Array], oracle: Callable[[Values], Values], **more: Any
    ) -> Operation:
        sizes = [{"set": position} for position in range(len(self.members))]
        return Operation(
            name=name,
            symbol=f"entry_{name}",
            arguments=[*arrays, Scalar("set")],
            oracle=oracle,
            sizes=lambda full: sizes * (_FULL_REPEATS if full else 1),
            edge_sizes=[size for size in sizes if self._member(size).quick],
            workloads=[
                Workload(_name_of(member), size, warm=self.warm, quick=member.quick)
                for member, size in zip(self.members, sizes, strict=True)
            ],
            uses=self.uses,
            conditions=self.conditions,
            **more,
        )

    def _keygen_oracle(self, values: Values) -> Values:
        pk, sk = self.keygen(self._member(values).parameters, values["coins"].tobytes())
        return {"pk": octets(pk), "sk": octets(sk)}

    def _encaps_oracle(self, values: Values) -> Values:
        parameters = self._member(values).parameters
        ct, ss = self.encaps(parameters, values["pk"].tobytes(), values["coins"].tobytes())
        return {"ct": octets(ct), "ss": octets(ss)}

    def _decaps_oracle(self, values: Values) -> Values:
        parameters = self._member(values).parameters
        ss = self.decaps(parameters, values["sk"].tobytes(), values["ct"].tobytes())
        return {"ss": octets(ss)}

    def _key_pair(self, size: Size, rng: np.random.Generator) -> tuple[bytes, bytes]:
        member = self._member(size)
        return self.keygen(member.parameters, rng.bytes(sum(member.key_draws)))

    def _honest_key(self, name: str, size: Size, rng: np.random.Generator) -> Any:
        pk, sk = self._key_pair(size, rng)
        return octets(pk if name == "pk" else sk)

    def _random_keys(self, name: str, size: Size, rng: np.random.Generator) -> _Examples:
        length = self._member(size).lengths[name]
        yield f"random bytes as {name}", {name: octets(rng.bytes(length))}
        yield f"{name} with every bit set", {name: octets(b"\xff" * length)}

    def _exchange(self, size: Size, rng: np.random.Generator) -> tuple[bytes, bytes, bytes]:
        """A public key, its secret key, and a valid ciphertext."""
        member, (pk, sk) = self._member(size), self._key_pair(size, rng)
        ct, _ = self.encaps(member.parameters, pk, rng.bytes(sum(member.encaps_draws)))
        return pk, sk, ct

    def _ciphertexts(self, size: Size, rng: np.random.Generator) -> _Examples:
        """A valid ciphertext, two that only the comparison can reject, and other secrets."""
        pk, sk, ct = self._exchange(size, rng)
        yield "a valid ciphertext", {"sk": octets(sk), "ct": octets(ct)}
        for place in (0, len(ct) - 1):
            altered = flipped(octets(ct), place, _slightest_bit(self._member(size), place))
            yield f"one with byte {place} altered", {"sk": octets(sk), "ct": altered}
        _, other = self._key_pair(size, rng)
        for label, secrets in (("another key's secrets", other), ("zeros", bytes(len(sk)))):
            if mixed := _with_public_part(secrets, sk, pk):
                yield f"{label} in the secret key", {"sk": octets(mixed), "ct": octets(ct)}
            elif secrets is other:
                yield "another secret key", {"sk": octets(other), "ct": octets(ct)}

    def _altered_ciphertexts(self, size: Size, rng: np.random.Generator, stride: int) -> _Examples:
        """Each must give the key of implicit rejection, which it does only if it is compared."""
        _, sk, ct = self._exchange(size, rng)
        for place in spread(len(ct), stride):
            altered = flipped(octets(ct), place, _slightest_bit(self._member(size), place))
            yield f"a ciphertext with byte {place} altered", {"sk": octets(sk), "ct": altered}

    def _generate(
        self,
        position: int,
        key_draws: Sequence[int],
        call: Call,
        record: Mapping[str, bytes],
        _earlier: int,
    ) -> dict[str, bytes]:
        """The fields of a response file's record, as the program makes them from its seed."""
        member = self.members[position]
        random = AesCtrDrbg.seeded(record["seed"])
        values: Values = {"set": position}
        for name, draws in (("keygen", key_draws), ("encaps", member.encaps_draws)):
            coins = b"".join(random.draw(count) for count in draws)
            values |= call(name, values | {"coins": octets(coins)})
        return {name: values[name].tobytes() for name in member.lengths}

    def _open(self, position: int, call: Call, record: Mapping[str, bytes]) -> dict[str, bytes]:
        """The shared secret that the program gets from a record's secret key and ciphertext."""
        values = {"set": position, "sk": octets(record["sk"]), "ct": octets(record["ct"])}
        return {"ss": call("decaps", values)["ss"].tobytes()}

    def _answer(
        self, position: int, call: Call, step: str, given: Mapping[str, Any]
    ) -> dict[str, bytes | bool] | None:
        """`given` names the coins as FIPS 203 does: `d` and `z` make a key, `m` a ciphertext."""
        inputs = {name: given[name] for name in ("pk", "sk", "ct") if name in given}
        if step == "keygen":
            inputs["coins"] = given["d"] + given["z"]
        elif step == "encaps":
            inputs["coins"] = given["m"]
        elif "sk" not in given and "d" in given:  # The secret key is given by its seeds.
            inputs |= self._answer(position, call, "keygen", given) or {}
        values: Values = {"set": position} | {name: octets(each) for name, each in inputs.items()}
        if key := _CHECKED_KEYS.get(step):
            ct_bytes = self.members[position].lengths["ct"]
            result = call(step, values | {"bytes": len(inputs[key]), "ct_bytes": ct_bytes})
            return {"valid": result["return"] == 0}
        return {name: each.tobytes() for name, each in call(step, values).items()}
