"""The operations and schemes of a family of signature schemes, for an experiment's operations.py.

The program provides these functions, where `set` is a member's position in the family, `bytes` is
the length of the message and `length` is that of the signature:

    void entry_keygen(pk, sk, coins, set)
    void entry_sign(signature, message, bytes, sk, coins, set)
    int entry_verify(signature, length, message, bytes, pk, set)

entry_verify returns 0 for a valid signature and 1 for any other. Random bytes are seldom a key or a
signature, so every case that is checked or timed starts from a record of NIST's request generator.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from armlattice.kem import flipped, octets, spread
from armlattice.operation import (
    Array,
    Call,
    NistApi,
    Operation,
    Part,
    Scalar,
    Scheme,
    Size,
    Values,
    Workload,
)
from oracle.generators import KINDS, AesCtrDrbg, ChaCha, nist_requests

__all__ = ["Family", "Member"]

_FIELDS = ("pk", "sk", "signature")
_ALTERABLE = ("message", "pk", "signature")
_MESSAGE_STEP = 33
"""Each of NIST's messages is this many bytes longer than the one before."""
_OTHER_MESSAGE_BYTES = (0, 1, 1000)
"""Lengths that are checked besides NIST's: none, the least, and several blocks of any hash."""
_FULL_RECORDS = 3
"""How many records each member is checked on in the `full` profile. In `quick` it is one."""
_OTHER_INPUTS = 120
"""Of key generation and of signing, in the `full` profile. A wider stride gets fewer."""
_STATE_BYTES = 48
_NIST_KIND, _CONSTANT_TIME_KIND = KINDS.index(AesCtrDrbg), KINDS.index(ChaCha)

_Arguments = list[Array | Scalar]
_Examples = Iterator[tuple[str, Values]]


@dataclass(frozen=True)
class Member:
    """One parameter set of a signature scheme."""

    title: str
    """The name on the first line of its response file."""
    parameters: Any
    """The first argument of each of the family's oracles."""
    lengths: Mapping[str, int]
    """The bytes in `pk`, `sk` and `signature`."""
    key_draws: Sequence[int] = ()
    """The bytes in each request that key generation makes to NIST's generator. The answers, joined
    together, are its coins."""
    sign_draws: Sequence[int] = ()
    """The same for signing. A deterministic scheme makes no requests."""
    quick: bool = True
    """Whether the `quick` profile times it, and checks its edge cases and known answers."""
    name: str = ""
    """The name of its scheme and its workloads. The default is the title in lower case."""
    timed_records: Mapping[str, int] = field(default_factory=dict)
    """By operation, the number of the record that is timed. The default is 0. A scheme with a
    rejection loop should name a record that takes the usual number of attempts."""
    averaged_records: int = 0
    """If it is set, the cost of signing is the mean over so many records, each cut to the length of
    the first one's message."""
    bare: bool = False
    """Whether its response file has no title and no last blank line, as PQClean's has."""

    def __post_init__(self) -> None:
        if missing := [name for name in _FIELDS if name not in self.lengths]:
            raise ValueError(f"the lengths of {self.title} lack {', '.join(missing)}")
        for name in self.timed_records:
            if name not in ("keygen", "sign", "verify"):
                raise ValueError(
                    f"the timed_records of {self.title} name {name!r}, not keygen, sign or verify"
                )


def _name_of(member: Member) -> str:
    return member.name or member.title.lower()


@dataclass(frozen=True)
class Family:
    """Signature schemes that share their C functions and their oracles, and differ in their
    parameters."""

    members: Sequence[Member]
    keygen: Callable[[Any, Any], Any]
    """The oracle that takes the parameters and the coins, and gives `pk` and `sk`."""
    sign: Callable[[Any, bytes, bytes, Any], Any]
    """The oracle that takes the parameters, `sk`, the message and the coins, and gives the
    signature."""
    verify: Callable[[Any, bytes, bytes, bytes], bool]
    """The oracle that takes the parameters, `pk`, the message and a signature of any length, and
    says whether the signature is valid."""
    uses: Sequence[str]
    """The replaceable operations that the three functions call."""
    warm: bool = False
    """Whether a second call is timed, with the caches as the first left them."""
    conditions: str = ""
    """A note that is recorded with each measurement."""
    altered: Sequence[tuple[str, int]] = (
        ("message", 0),
        ("pk", 0),
        ("signature", 0),
        ("signature", -1),
    )
    """Inputs of `verify`, each with the index of a byte. With the lowest bit of any one of these
    bytes flipped, a valid signature must be rejected."""
    own_draws: bool = False
    """For a scheme that does not know beforehand how many random bytes it needs. In place of
    `coins`, the C functions take the `state` and the `kind` of a generator of random/random.h, and
    update the state. The oracles take a function that draws a given number of bytes."""
    counts_attempts: bool = False
    """entry_keygen and entry_sign return how many attempts they took. Their oracles give that
    number after their other results."""
    untraceable: Mapping[str, str] = field(default_factory=dict)
    """As in `NistApi`: the operations that cannot be traced in someone else's code, and why."""
    answer: Callable[[int, Call, str, Mapping[str, Any]], dict[str, bytes | bool] | None] | None = (
        None
    )
    """As in `Scheme`, with a member's position before the other arguments."""
    _answers: dict[tuple[Any, ...], Values] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if not self.members:
            raise ValueError("a family needs at least one member")
        for name, _ in self.altered:
            if name not in _ALTERABLE:
                raise ValueError(f"`altered` names {name!r}, not one of {', '.join(_ALTERABLE)}")

    def size(self, position: int, record: int = 0, **changes: int) -> Size:
        """The size at which a member runs on one of NIST's records, which count from 0.

        `bytes=` and `length=` cut or repeat the record's message and its signature. With
        `own_draws`, `kind=` chooses another generator.
        """
        size = {"set": position, "count": record}
        if self.own_draws:
            size["kind"] = _NIST_KIND
        size["bytes"] = _MESSAGE_STEP * (record + 1)
        size["length"] = self.members[position].lengths["signature"]
        return size | changes

    def operations(self) -> list[Operation]:
        """The operations `keygen`, `sign` and `verify`, in that order."""
        message: _Arguments = [
            Array("message", "uint8", lambda size: size["bytes"]),
            Scalar("bytes"),
        ]
        signature: _Arguments = [
            Array("signature", "uint8", lambda size: size["length"]),
            Scalar("length"),
        ]
        other_messages = [self.size(0, bytes=count) for count in _OTHER_MESSAGE_BYTES]
        length = self.members[0].lengths["signature"]
        wrong_lengths = [self.size(0, length=wrong) for wrong in (0, length - 1, length + 1)]
        return [
            self._operation(
                "keygen",
                arguments=[
                    self._field("pk", "out"),
                    self._field("sk", "out"),
                    *self._random_arguments(lambda member: member.key_draws),
                ],
                oracle=self._keygen_oracle,
                examples=self._seeds,
                alterations=self._other_seeds,
                returns=self.counts_attempts,
            ),
            self._operation(
                "sign",
                arguments=[
                    self._field("signature", "out"),
                    *message,
                    self._field("sk", "in"),
                    *self._random_arguments(lambda member: member.sign_draws),
                ],
                other_sizes=other_messages,
                oracle=self._sign_oracle,
                examples=self._keys,
                alterations=self._other_keys,
                returns=self.counts_attempts,
            ),
            self._operation(
                "verify",
                arguments=[*signature, *message, self._field("pk", "in")],
                other_sizes=other_messages + wrong_lengths,
                oracle=self._verify_oracle,
                examples=self._signatures,
                alterations=self._altered_signatures,
                returns=True,
            ),
        ]

    def schemes(self) -> list[Scheme]:
        """One scheme for each member, which writes and replays NIST's response files. Their field
        `sm` is the signature followed by the message."""
        return [self._scheme(position) for position in range(len(self.members))]

    # The C interfaces.

    def _member(self, size: Size) -> Member:
        return self.members[size["set"]]

    def _field(self, name: str, use: Literal["in", "out"]) -> Array:
        def length(size: Size) -> int:
            return self._member(size).lengths[name]

        return Array(name, "uint8", length, use, secret=name == "sk")

    def _random_arguments(self, draws: Callable[[Member], Sequence[int]]) -> _Arguments:
        if self.own_draws:
            state = Array("state", "uint8", lambda _: _STATE_BYTES, "inout", secret=True)
            return [state, Scalar("kind")]
        return [Array("coins", "uint8", lambda size: sum(draws(self._member(size))), secret=True)]

    def _workload(self, name: str, position: int) -> Workload:
        member = self.members[position]
        size = self.size(position, member.timed_records.get(name, 0))
        one = Workload(_name_of(member), size, warm=self.warm, quick=member.quick)
        if name != "sign" or not (count := member.averaged_records):
            return one
        sizes = (self.size(position, record, bytes=_MESSAGE_STEP) for record in range(count))
        parts = [Part(name, replace(one, size=each), 1 / count) for each in sizes]
        return replace(one, thin=parts, averaged=True)

    def _operation(
        self,
        name: str,
        arguments: Sequence[Array | Scalar],
        other_sizes: Sequence[Size] = (),
        **more: Any,
    ) -> Operation:
        positions = range(len(self.members))

        def sizes(full: bool) -> list[Size]:
            checked = itertools.product(positions, range(_FULL_RECORDS if full else 1))
            return [*(self.size(position, record) for position, record in checked), *other_sizes]

        edge_sizes = [self.size(position) for position in positions if self.members[position].quick]
        leak_sizes = edge_sizes
        if self.own_draws:  # NIST's generator need not be constant time, so another is traced
            leak_sizes = [{**size, "kind": _CONSTANT_TIME_KIND} for size in edge_sizes]
        return Operation(
            name=name,
            symbol=f"entry_{name}",
            arguments=[*arguments, Scalar("set")],
            sizes=sizes,
            edge_sizes=edge_sizes,
            leak_sizes=leak_sizes,
            workloads=[self._workload(name, position) for position in positions],
            uses=self.uses,
            conditions=self.conditions,
            examples_only=True,
            **more,
        )

    # The oracles. Each step's examples repeat the steps before it, so the answers are kept.

    def _randomised(
        self, oracle: Callable[..., Any], values: Values, inputs: list[str], outputs: list[str]
    ) -> Values:
        """What the oracle of key generation or of signing gives, under the names in `outputs`."""
        given = [values[name].tobytes() for name in inputs]
        randomness = values["state" if self.own_draws else "coins"].tobytes()
        kind = values["kind"] if self.own_draws else None
        question = (outputs[0], values["set"], kind, randomness, *given)
        if question not in self._answers:
            parameters = self._member(values).parameters
            answer: Values = {}
            if kind is None:
                results = oracle(parameters, *given, randomness)
            else:
                random = KINDS[kind](randomness)
                results = oracle(parameters, *given, random.draw)
                answer["state"] = octets(random.state)
            if not isinstance(results, tuple):
                results = (results,)
            if self.counts_attempts:
                *results, answer["return"] = results
            answer |= dict(zip(outputs, map(octets, results), strict=True))
            self._answers[question] = answer
        return dict(self._answers[question])

    def _keygen_oracle(self, values: Values) -> Values:
        return self._randomised(self.keygen, values, inputs=[], outputs=["pk", "sk"])

    def _sign_oracle(self, values: Values) -> Values:
        return self._randomised(self.sign, values, inputs=["sk", "message"], outputs=["signature"])

    def _verify_oracle(self, values: Values) -> Values:
        given = [values[name].tobytes() for name in ("pk", "message", "signature")]
        question = ("return", values["set"], *given)
        if question not in self._answers:
            valid = self.verify(self._member(values).parameters, *given)
            self._answers[question] = {"return": 0 if valid else 1}
        return dict(self._answers[question])

    # The examples.

    def _random_inputs(self, position: int, seed: bytes) -> tuple[Values, Values]:
        """What key generation and then signing get from a record's seed."""
        random = AesCtrDrbg.seeded(seed)
        if self.own_draws:  # signing goes on from the state that key generation leaves
            return {"state": octets(random.state)}, {}
        member = self.members[position]
        key_coins = b"".join(random.draw(count) for count in member.key_draws)
        sign_coins = b"".join(random.draw(count) for count in member.sign_draws)
        return {"coins": octets(key_coins)}, {"coins": octets(sign_coins)}

    def _request(self, size: Size) -> Mapping[str, bytes]:
        requests = nist_requests(lambda number: _MESSAGE_STEP * number)
        seed, message = next(itertools.islice(requests, size["count"], None))
        return {"seed": seed, "msg": message}

    def _seeds(self, size: Size, _rng: object) -> _Examples:
        request = self._request(size)
        for_keygen, _ = self._random_inputs(size["set"], request["seed"])
        message = np.resize(octets(request["msg"]), size["bytes"])
        yield f"record {size['count']}", for_keygen | {"message": message}

    def _keys(self, size: Size, _rng: object) -> _Examples:
        label, values = next(self._seeds(size, None))
        _, for_signing = self._random_inputs(size["set"], self._request(size)["seed"])
        yield label, values | self._keygen_oracle({**size, **values}) | for_signing

    def _signatures(self, size: Size, _rng: object) -> _Examples:
        """A record's signature, and then each of the alterations that must be rejected."""
        label, values = next(self._keys(size, None))
        values |= self._sign_oracle({**size, **values})
        whole = size["length"] == len(values["signature"])
        values["signature"] = np.resize(values["signature"], size["length"])
        yield label, values
        self._require_verdict(size, label, values, valid=whole)
        if not whole:
            return
        for name, place in self.altered:
            if name == "message" and not -size["bytes"] <= place < size["bytes"]:
                continue  # this message is too short to have that byte
            altered = values | {name: values[name].copy()}
            altered[name][place] ^= 1
            altered_label = f"{label} with its {name} altered"
            self._require_verdict(size, altered_label, altered, valid=False)
            yield altered_label, altered

    def _other_seeds(self, size: Size, rng: np.random.Generator, stride: int) -> _Examples:
        for number in range(_OTHER_INPUTS // stride):
            for_keygen, _ = self._random_inputs(size["set"], rng.bytes(_STATE_BYTES))
            yield f"random seed {number}", for_keygen

    def _other_keys(self, size: Size, rng: np.random.Generator, stride: int) -> _Examples:
        """The next record's key, at the address of the last one, with messages of its own."""
        _, values = next(self._keys({**size, "count": size["count"] + 1}, None))
        for number in range(_OTHER_INPUTS // stride):
            message = octets(rng.bytes(size["bytes"]))
            yield f"random message {number} under another key", values | {"message": message}

    def _altered_signatures(self, size: Size, _rng: object, stride: int) -> _Examples:
        _, values = next(self._signatures(size, None))
        for place in spread(size["length"], stride):
            altered = flipped(values["signature"], place, bit=place // stride % 8)
            yield f"a signature with byte {place} altered", {"signature": altered}

    def _require_verdict(self, size: Size, label: str, values: Values, valid: bool) -> None:
        """A program is only compared with the oracle, so a fault that they share would pass."""
        accepted = self._verify_oracle({**size, **values})["return"] == 0
        if accepted != valid:
            raise ValueError(
                f"the oracle of verify {'accepts' if accepted else 'rejects'} {label} of "
                f"{_name_of(self._member(size))}, with a signature of {size['length']} bytes"
            )

    # The response files.

    def _scheme(self, position: int) -> Scheme:
        member = self.members[position]
        pk_bytes, sk_bytes, signature_bytes = (member.lengths[name] for name in _FIELDS)
        return Scheme(
            name=_name_of(member),
            lengths={"msg": 0, "pk": pk_bytes, "sk": sk_bytes, "sm": signature_bytes},
            generate=partial(self._generate, position),
            open=partial(self._open, position),
            message_draw=_MESSAGE_STEP,
            quick=member.quick,
            title=member.title,
            signs=True,
            bare=member.bare,
            answer=partial(self.answer, position) if self.answer else None,
            api=NistApi(
                position,
                draws={"keygen": member.key_draws, "sign": member.sign_draws, "verify": ()},
                own_draws=self.own_draws,
                untraceable=self.untraceable,
            ),
        )

    def _generate(
        self, position: int, call: Call, request: Mapping[str, bytes], _earlier: int
    ) -> dict[str, bytes]:
        """The fields of a record, as the program makes them from its seed and its message."""
        message = request["msg"]
        for_keygen, for_signing = self._random_inputs(position, request["seed"])
        values: Values = {**self.size(position, bytes=len(message)), "message": octets(message)}
        values |= call("keygen", values | for_keygen)
        signature = call("sign", values | for_signing)["signature"].tobytes()
        return {
            "pk": values["pk"].tobytes(),
            "sk": values["sk"].tobytes(),
            "sm": signature + message,
        }

    def _open(self, position: int, call: Call, record: Mapping[str, bytes]) -> dict[str, bytes]:
        """The message of a record, or nothing if the program rejects its signature."""
        length = self.members[position].lengths["signature"]
        signature, message = record["sm"][:length], record["sm"][length:]
        values = {
            **self.size(position, bytes=len(message), length=len(signature)),
            "pk": octets(record["pk"]),
            "signature": octets(signature),
            "message": octets(message),
        }
        if call("verify", values)["return"]:
            return {}
        return {"msg": message}
