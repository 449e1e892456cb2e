"""The records of a NIST response file, made by a program under test."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from armlattice.errors import CheckError
from armlattice.operation import Call, Scheme
from oracle.generators import AesCtrDrbg

SEED_BYTES = 48


def requests(scheme: Scheme) -> Iterator[dict[str, bytes]]:
    """The seeds and messages of NIST's request generator, without end."""
    random = AesCtrDrbg.seeded(bytes(range(SEED_BYTES)))
    for count in itertools.count(1):
        request = {"seed": random.draw(SEED_BYTES)}
        if scheme.signs:
            request["msg"] = random.draw(scheme.message_draw * count)
        elif scheme.message_draw:
            request["msg"] = random.draw(scheme.message_draw).ljust(scheme.lengths["msg"], b"\0")
        yield request


def forms(scheme: Scheme) -> list[Scheme]:
    """The scheme itself, and then as each of the other programs that have made its files."""
    return [scheme, *(replace(scheme, generate=way) for way in scheme.other_ways)]


def generate(
    call: Call, scheme: Scheme, request: Mapping[str, bytes], earlier: int = 0
) -> dict[str, bytes]:
    """Makes a whole record, and checks that its ciphertext or signature opens again.

    `earlier` is the number of records that are taken to have come before it in one process.
    """
    record = {**request, **scheme.generate(call, request, earlier)}
    opened = scheme.open(call, record)
    if not opened:
        raise CheckError(f"{scheme.name}: its own signature is rejected", check="known-answers")
    for field, value in opened.items():
        if value != record[field] and not scheme.may_fail:
            raise CheckError(
                f"{scheme.name}: its own ciphertext does not give back {field}",
                check="known-answers",
            )
    return record
