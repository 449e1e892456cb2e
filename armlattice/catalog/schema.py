"""The YAML files of papers and experiments. book/manual/files.md describes each field."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from armlattice.catalog.yamlfile import Model
from armlattice.errors import CHECKS, unknown
from armlattice.toolchain.compilers import COMPILER_TOOLS, LEVELS
from armlattice.toolchain.extensions import EXTENSIONS
from armlattice.toolchain.targets import TARGETS

FORMAT = 1
ROLES = ("baseline", "paper", "ours", "peer", "exhibit")
METRICS = (
    *("cycles", "time", "instructions", "stack", "code", "l1-misses", "l2-misses", "branch-misses"),
    *("issue-cycles", "dependence-cycles", "cache-cycles", "pipe-cycles", "fetch-cycles"),
    *("hashing-cycles", "permutation-cycles", "reductions", "first-call-cycles"),
)
"""What the backends measure. An experiment can add metrics of its own."""
NO_REASON = "No reason is given."
_YES_OR_NO = TypeAdapter(bool)


def valid_name(name: str) -> str:
    """Names become parts of paths, so they are kept plain."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name.lower()) or len(name) > 48:
        raise ValueError(
            f"{name[:60]!r} is not a name: use up to 48 letters and digits, starting with a "
            "letter, with single - or _ between them"
        )
    return name.lower()


def _one_of(kind: str, valid: Iterable[str]) -> Callable[[str], str]:
    def check(name: str) -> str:
        for known in valid:
            if known.lower() == name.lower().lstrip("-"):
                return known
        raise ValueError(unknown(kind, name, valid))

    return check


def _format(number: int) -> int:
    if number != FORMAT:
        raise ValueError(f"this release reads format {FORMAT}, not {number}")
    return number


def _macro(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError(f"{name!r} is not a C macro name")
    return name


def _base(written: str) -> str:
    """A variant's name, perhaps after its experiment's and a slash."""
    return "/".join(map(valid_name, written.split("/", maxsplit=1)))


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _split(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


def _reason(value: Any) -> Any:
    """A field that asks for a reason may be given a plain yes or no instead."""
    if isinstance(value, list):
        return dict.fromkeys(map(str, value), NO_REASON)
    try:
        return NO_REASON if _YES_OR_NO.validate_python(value) else ""
    except ValidationError:
        return "" if isinstance(value, str) and value.strip().lower() == "none" else value


Reason = Annotated[str, BeforeValidator(_reason)]
OneOrMany = BeforeValidator(_listed)
Format = Annotated[int, AfterValidator(_format)]
Name = Annotated[str, AfterValidator(valid_name)]
Role = Annotated[str, AfterValidator(_one_of("role", ROLES))]
TargetName = Annotated[str, AfterValidator(_one_of("target", TARGETS))]
Compiler = Annotated[str, AfterValidator(_one_of("compiler", COMPILER_TOOLS))]
Level = Annotated[str, AfterValidator(_one_of("level", LEVELS))]
Extensions = Annotated[
    tuple[Annotated[str, AfterValidator(_one_of("extension", EXTENSIONS))], ...], OneOrMany
]
Targets = Annotated[tuple[TargetName, ...], OneOrMany, Field(min_length=1)]
Flags = Annotated[tuple[str, ...], BeforeValidator(_split)]
# A source is one path, or a path for each target.
Sources = Annotated[tuple[dict[TargetName, str] | str, ...], OneOrMany, Field(min_length=1)]
Macro = Annotated[str, AfterValidator(_macro)]
Patterns = Annotated[tuple[str, ...], OneOrMany]


class Variant(Model):
    format: Format = FORMAT
    role: Role = "ours"
    summary: str = ""
    kernels: dict[Name, Sources] = Field(default_factory=dict)
    base: Annotated[str, AfterValidator(_base)] = "baseline"
    targets: Targets | None = None
    options: dict[Macro, str] = Field(default_factory=dict)
    flags: Flags = ()
    needs: Extensions = ()
    variable_time: Annotated[str | dict[Name, Reason], BeforeValidator(_reason)] = ""
    """The reason for the whole variant, or a reason for each of some operations."""
    brief: bool = False
    times: Annotated[tuple[Name, ...], OneOrMany] = ()
    sets: Annotated[tuple[Name, ...], OneOrMany] = ()
    caught_by: Annotated[str, AfterValidator(_one_of("check", CHECKS))] | None = None
    sweep: dict[Macro, Annotated[tuple[str, ...], OneOrMany]] = Field(default_factory=dict)
    hashing: Patterns | None = None
    """The names of the functions that hash, in which * stands for anything."""
    permutation: Patterns = ()
    """Those of them that are the permutation itself."""
    scheme: Name | None = None
    sources: Sources | None = None
    """With `scheme`, in place of `kernels`: all the code of that one scheme."""
    tuned: dict[Name, dict[Macro, str]] = Field(default_factory=dict)
    """By core, the options that differ there."""
    slice_step: PositiveInt = 1
    """Its cost is linear only in whole steps of this size, so slices are rounded up to them."""

    def options_on(self, core: str) -> dict[str, str]:
        return self.options | self.tuned.get(core, {})

    @property
    def borrows(self) -> bool:
        """Whether its base belongs to another experiment."""
        return "/" in self.base

    @model_validator(mode="after")
    def _has_code(self) -> Self:
        if bool(self.scheme) != bool(self.sources):
            raise ValueError("`scheme` and `sources` go together")
        if self.scheme and (self.kernels or self.base != "baseline"):
            raise ValueError("a whole `scheme` has neither `kernels` nor a `base`")
        if not (self.kernels or self.scheme or self.borrows):
            raise ValueError("the field 'kernels' is missing or empty")
        if self.permutation and self.hashing is None:
            raise ValueError("`permutation` names some of the functions of `hashing`; give both")
        return self


class Platform(Model):
    core: Name
    target: TargetName
    compiler: Compiler = "gcc"
    level: Level = "O3"


class Library(Model):
    headers: Annotated[tuple[str, ...], OneOrMany, Field(min_length=1)]
    prefixes: Annotated[tuple[str, ...], OneOrMany]
    rank_by: Name


class Experiment(Model):
    format: Format
    title: str
    platform: Platform
    targets: Targets
    definition: str = "operations.py"
    sources: Annotated[tuple[str, ...], OneOrMany] = ()
    variants: dict[Name, Variant]
    time_limit: PositiveFloat = 10
    batched: bool = False
    thorough: Annotated[tuple[Name, ...], OneOrMany] | None = None
    """The variants of this file that the `quick` profile checks thoroughly. The default is all."""
    library: Library | None = None
    rules: str | None = None
    outputs: Annotated[tuple[str, ...], OneOrMany] = ()


class Published(Model):
    """A pair of costs, a bare speed-up, or one absolute cost."""

    baseline: PositiveFloat | None = None
    variant: PositiveFloat | None = None
    speedup: PositiveFloat | None = None
    unit: str = ""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.speedup is None) == (self.variant is None) or (self.baseline and self.speedup):
            raise ValueError("give `baseline` and `variant`, or `variant` alone, or `speedup`")
        return self

    @property
    def absolute(self) -> bool:
        return self.speedup is None and self.baseline is None

    @property
    def value(self) -> float:
        if self.baseline and self.variant:
            return self.baseline / self.variant
        return self.speedup or self.variant or 0


class Today(Model):
    """The variants that answer whether a technique is still worth using."""

    baseline: Name | None = None
    variant: Name | None = None


class Replay(Model):
    """An experiment on a claim's cause: the claim with some fields changed, or a rule's output."""

    baseline: Name | None = None
    variant: Name | None = None
    parameters: Name | None = None
    baseline_parameters: Name | None = None
    compiler: Compiler | None = None
    level: Level | None = None
    output: str | None = None
    variants: Annotated[tuple[Name, ...], OneOrMany] = ()
    """Those that the rule runs."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        changes = self.model_dump(exclude_defaults=True, exclude={"output", "variants"})
        if bool(changes) == bool(self.output) or (self.variants and not self.output):
            raise ValueError("give either the fields that differ, or `output` and its `variants`")
        return self


class Claim(Model):
    source: str
    operation: Name
    parameters: Name
    baseline: Name = "baseline"
    variant: Name = "paper"
    metric: Name = "cycles"
    published: Published | None = None
    quoted: Annotated[bool | str, Field(union_mode="left_to_right")] = False
    """True, or the reason in words."""
    baseline_parameters: Name | None = None
    headline: bool = True
    inconclusive: Reason = ""
    assumes: Reason = ""
    """What a model takes on trust that could decide this claim. A chip assumes nothing."""
    compiler: Compiler | None = None
    level: Level | None = None
    conditions: str = ""
    """The paper's conditions in words, and what was assumed where its code is lost."""
    today: Today = Today()
    cause: str = ""
    replay: Replay | None = None

    @model_validator(mode="after")
    def _replays_a_cause(self) -> Self:
        if self.replay and not self.cause:
            raise ValueError("a `replay` is an experiment on a cause, so give the `cause` too")
        return self

    @property
    def absolute(self) -> bool:
        """Whether it is about one cost, and not about a ratio of two."""
        return bool(self.published and self.published.absolute)

    @property
    def note(self) -> str:
        """The reason that the claim's file gives for not judging it."""
        return self.quoted if self.quoted and isinstance(self.quoted, str) else self.inconclusive


class Paper(Model):
    format: Format
    title: str
    authors: Annotated[tuple[str, ...], OneOrMany]
    venue: str
    year: int
    link: str = ""
    platform: str
    same_chip: Annotated[tuple[Name, ...], OneOrMany] = ()
    """Further cores that describe the chip on which its costs were published."""
    claims: dict[Name, Claim]


def _digest(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("expected a SHA-256 digest of 64 hexadecimal digits")
    return text.lower()


Digest = Annotated[str, AfterValidator(_digest)]
Digests = dict[Name, Digest]


class KnownRecord(Model):
    """SHA-256 digests of one record's fields. `chained` holds those that differ when one process
    prints all records of a scheme that keeps state."""

    fresh: Digests
    chained: Digests = Field(default_factory=dict)


class KnownAnswers(Model):
    format: Format
    provenance: str
    schemes: dict[Name, tuple[KnownRecord, ...]]
    files: Digests = Field(default_factory=dict)
    """SHA-256 of each scheme's response file of 100 records."""
