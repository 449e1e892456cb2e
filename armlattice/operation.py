"""What an experiment's operations.py is written with. It defines OPERATIONS and perhaps SCHEMES."""

import importlib.util
import math
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from armlattice.errors import InputError
from armlattice.files import ROOT, shown

__all__ = [
    "Array",
    "Call",
    "NistApi",
    "Operation",
    "Part",
    "Scalar",
    "Scheme",
    "Size",
    "Slice",
    "Values",
    "Workload",
]

sys.path.append(str(ROOT / "impl"))  # for the `oracle` package

MAX_ARGUMENTS = 8

Size = Mapping[str, int]
"""Named integers that fix the shapes of one call."""
Values = dict[str, Any]
"""A size together with arrays by name. A C function's result is named "return"."""
Call = Callable[[str, Values], Values]
"""Runs an operation, by name, in the program under test, and gives its outputs."""


@dataclass(frozen=True)
class Scalar:
    """An integer argument, taken from the size."""

    name: str


@dataclass(frozen=True)
class Array:
    """A pointer argument."""

    name: str
    dtype: str
    shape: Callable[[Size], int | tuple[int, ...]]
    use: Literal["in", "out", "inout", "scratch"] = "in"
    bounds: tuple[int, int] | None = None
    """Inclusive. The default is the whole type."""
    result_bounds: tuple[int, int] | None = None
    """For an `inout` array whose results have other bounds than its inputs."""
    secret: bool = False
    align: int = 0
    """The least alignment that callers give. The default is that of one element."""
    may_alias: str = ""
    """Another array that may start at the same address."""
    bounds_for: Callable[[Size], tuple[int, int]] | None = None
    result_bounds_for: Callable[[Size], tuple[int, int]] | None = None
    """For bounds that depend on the size."""
    draw: Callable[[Size, np.random.Generator], Any] | None = None
    """Gives random contents that are valid, for an input such as a key that a range cannot
    describe. The checks then put nothing else in it, except what the examples give."""

    @property
    def sent(self) -> bool:
        return self.use in ("in", "inout")

    @property
    def returned(self) -> bool:
        return self.use in ("out", "inout")

    @property
    def limits(self) -> tuple[int, int]:
        kind = np.iinfo(np.dtype(self.dtype))
        return self.bounds or (int(kind.min), int(kind.max))

    def span(self, size: Size) -> tuple[int, int]:
        return self.bounds_for(size) if self.bounds_for else self.limits

    def result_span(self, size: Size) -> tuple[int, int]:
        if self.result_bounds_for:
            return self.result_bounds_for(size)
        return self.result_bounds or self.span(size)

    def dimensions(self, size: Size) -> tuple[int, ...]:
        shape = self.shape(size)
        return tuple(map(int, shape)) if isinstance(shape, Sequence) else (int(shape),)

    def bytes(self, size: Size) -> int:
        return math.prod(self.dimensions(size)) * np.dtype(self.dtype).itemsize


@dataclass(frozen=True)
class Slice:
    """The cost is linear in `scalar`, so it is measured at two small values and extended."""

    scalar: str
    at: tuple[int, int]


@dataclass(frozen=True)
class Workload:
    parameters: str
    size: Size
    slice: Slice | None = None
    warm: bool = False
    """Time a second call, with the caches as the first left them."""
    quick: bool = True
    thin: "Sequence[Part] | None" = None
    """Cheaper parts that add up to it, for gem5, which is slow. With none, gem5 leaves it out."""
    minor: bool = False
    """The `quick` profile takes the thin parts on every model."""
    averaged: bool = False
    """Its cost is by definition the weighted sum of `thin`, in every profile. gem5 leaves
    it out, unless it is asked for whole workloads."""


@dataclass(frozen=True)
class Part:
    """`weight` times the cost of a workload of any operation."""

    operation: str
    workload: Workload
    weight: float = 1


def _none(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Operation:
    name: str
    symbol: str
    arguments: Sequence[Scalar | Array]
    oracle: Callable[[Values], Values]
    sizes: Callable[[bool], Iterable[Size]]
    """Each gets one random case. The argument is true in the `full` profile."""
    edge_sizes: Sequence[Size] = ()
    """Each gets the extremes of every range, in every placement in memory."""
    leak_sizes: Sequence[Size] = ()
    """For the constant-time check. The default is the edge sizes."""
    examples: Callable[[Size, np.random.Generator], Iterable[tuple[str, Values]]] = _none
    """Named inputs that ranges cannot describe, such as a valid ciphertext. The first is the one
    that is measured, and all must give one trace."""
    workloads: Sequence[Workload] = ()
    uses: Sequence[str] = ()
    """The replaceable operations that it calls."""
    matches: Callable[[Any, Any], Any] = np.equal
    """Compares an output with the oracle's, element by element."""
    returns: bool = False
    variable_time: str = ""
    conditions: str = ""
    """Recorded with each measurement."""
    examples_only: bool = False
    """Random or extreme inputs would not do, as for a signing key, so only examples are checked."""
    modulus: Callable[[Size], int] | None = None
    """Outputs need only be congruent to the oracle's."""
    reports: str = ""
    """The metric under which its result is recorded."""
    alterations: Callable[[Size, np.random.Generator, int], Iterable[tuple[str, Values]]] = _none
    """Many named changes to the first example, such as one for each byte of a ciphertext. They are
    checked but not traced. The last argument is how far apart the changed bytes may be."""
    invalid: Callable[[Size, np.random.Generator], Iterable[tuple[str, Values]]] = _none
    """Named inputs that it may refuse, by leaving each output untouched or filled with one byte."""
    only_with: str = ""
    """A function that not every variant has. The operation is checked in those that do."""

    @property
    def arrays(self) -> list[Array]:
        return [argument for argument in self.arguments if isinstance(argument, Array)]

    @property
    def inputs(self) -> list[Array]:
        return [array for array in self.arrays if array.sent]

    @property
    def outputs(self) -> list[Array]:
        return [array for array in self.arrays if array.returned]


@dataclass(frozen=True)
class NistApi:
    """How a scheme's operations relate to NIST's `crypto_kem_*` or `crypto_sign_*` functions.

    `armlattice import` and `armlattice export` need it. A `Family` fills it in.
    """

    member: int
    """The argument `set` of its operations."""
    draws: Mapping[str, Sequence[int]]
    """For each of its three operations, the bytes in each request to `randombytes`."""
    own_draws: bool = False
    """The operations take a generator's state in place of coins."""
    untraceable: Mapping[str, str] = field(default_factory=dict)
    """The operations that branch on values which the scheme makes public, each with a sentence on
    those. The constant-time check cannot follow them in code that does not mark the values."""
    checks_keys: bool = False
    """A KEM's functions check their keys themselves, and return 1 for an invalid one."""


@dataclass(frozen=True)
class Scheme:
    """A whole scheme, as NIST's response files see it."""

    name: str
    lengths: Mapping[str, int]
    """Bytes in each field of a record, in the file's order."""
    generate: Callable[[Call, Mapping[str, bytes], int], dict[str, bytes]]
    """The fields for a record's seed and message, after so many earlier records in one process."""
    open: Callable[[Call, Mapping[str, bytes]], dict[str, bytes]]
    """The shared secret or message for a record's keys and ciphertext."""
    message_draw: int = 0
    """Bytes of message that NIST's request generator draws after each seed."""
    keeps_state: bool = False
    sk_needs_pk: bool = False
    may_fail: bool = False
    """Some honest ciphertexts do not open, so that is no error."""
    quick: bool = False
    title: str = ""
    """For the first line of a response file, if that is not the name."""
    signs: bool = False
    """Each message is `message_draw` bytes longer than the last. The length of `sm` is that of the
    signature in it, and `open` gives nothing for a signature that it rejects."""
    bare: bool = False
    """Its response file has no title and no last blank line, as PQClean and liboqs print it."""
    other_ways: Sequence[Callable[[Call, Mapping[str, bytes], int], dict[str, bytes]]] = ()
    """Further forms of `generate`, with which other programs have made their files."""
    answer: Callable[[Call, str, Mapping[str, Any]], dict[str, bytes | bool] | None] | None = None
    """For test vectors that give one operation's inputs, as NIST's ACVP does. It takes the
    operation's name and the inputs by name, and gives nothing if the scheme has no such form."""
    api: NistApi | None = None


def _for_one_member(operation: Operation, member: int) -> Operation:
    def own(sizes: Iterable[Size]) -> list[Size]:
        return [size for size in sizes if size["set"] == member]

    workloads = [
        replace(
            workload, quick=True, thin=workload.thin if workload.averaged else None, minor=False
        )
        for workload in operation.workloads
        if workload.size["set"] == member
    ]
    return replace(
        operation,
        sizes=lambda full: own(operation.sizes(full)),
        edge_sizes=own(operation.edge_sizes) or own(operation.sizes(False))[:1],
        leak_sizes=own(operation.leak_sizes),
        workloads=workloads,
        uses=(),
        # NIST's functions do not say how many attempts they took.
        returns=operation.returns and not operation.outputs,
        reports="",
    )


@dataclass(frozen=True)
class Definition:
    operations: dict[str, Operation]
    schemes: dict[str, Scheme] = field(default_factory=dict)

    @property
    def symbols(self) -> list[str]:
        return sorted({operation.symbol for operation in self.operations.values()})

    def used_by(self, names: Iterable[str]) -> set[str]:
        """These operations, and all that they call, directly or not."""
        found: set[str] = set()
        waiting = set(names)
        while new := waiting & self.operations.keys() - found:
            found |= new
            waiting = {used for name in new for used in self.operations[name].uses}
        return found

    def of_peer(self, name: str) -> "Definition":
        """What someone else's code for one scheme can do: NIST's three functions, on that set."""
        scheme = self.schemes[name]
        assert scheme.api
        member = scheme.api.member
        steps = {step: _for_one_member(self.operations[step], member) for step in scheme.api.draws}
        return Definition(steps, {name: replace(scheme, quick=True)})


@cache
def definition_for(path: Path, peer_of: str) -> Definition:
    """An experiment's definition or, if a scheme is named, the part of it that a peer has."""
    return load_definition(path).of_peer(peer_of) if peer_of else load_definition(path)


@cache
def load_definition(path: Path) -> Definition:
    spec = importlib.util.spec_from_file_location(f"operations_{len(sys.modules)}", path)
    if not (spec and spec.loader):
        raise InputError(f"{shown(path)}: not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # Python's cache of compiled code goes by a file's date and size, and could hide an edit.
        exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
        operations = {operation.name: operation for operation in module.OPERATIONS}
        schemes = {scheme.name: scheme for scheme in getattr(module, "SCHEMES", ())}
    except Exception as error:
        raise InputError(blame(error, path)) from None
    for operation in operations.values():
        if len(operation.arguments) > MAX_ARGUMENTS:
            raise InputError(f"{shown(path)}: {operation.name} has over {MAX_ARGUMENTS} arguments")
        sets = [workload.parameters for workload in operation.workloads]
        if repeated := [name for name in sets if sets.count(name) > 1]:
            raise InputError(f"{shown(path)}: {operation.name} has two workloads {repeated[0]!r}")
    return Definition(operations, schemes)


def blame(error: Exception, path: Path) -> str:
    """An exception from a user's Python file, as file, line and cause."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line = frames[-1].lineno if frames else getattr(error, "lineno", 1)
    return f"{shown(path)}:{line}: {type(error).__name__}: {error}"
