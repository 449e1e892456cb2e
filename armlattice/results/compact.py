"""Format 2 of measurements.csv, in which a recorded run states its provenance once.

Each row keeps what it measured and its figure, and names a build and a method. The further counts
of the same call, such as its stack, follow in columns of their own. The file provenance.json beside
the table describes the builds, their toolchains, the methods and those columns.
"""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from armlattice.errors import InputError
from armlattice.files import read_text, shown
from armlattice.toolchain.programs import digest

FORMAT = 2
FILE = "provenance.json"
MAX_BYTES = 64 << 20
REFERENCES = ("build", "method")
"""The columns that name an entry of provenance.json."""

_FIGURE_COLUMNS = (
    *("paper", "operation", "parameters", "variant", "target", "core", "backend", "compiler"),
    *("level", "metric", "unit", "value"),
)
_CALL_COLUMNS = (*_FIGURE_COLUMNS[: _FIGURE_COLUMNS.index("metric")], *REFERENCES)
_OPTIONAL_COLUMNS = {"q1": math.nan, "q3": math.nan, "samples": "", "model_error": math.nan}
"""The columns that a table has only if a row fills them, each with the value of an empty cell."""
_COLUMN_NAME = re.compile(r"[a-z][a-z0-9_]*")
_LEADING_METRIC = "cycles"
_NAME_DIGITS = 5

Cells = Mapping[str, Any]


class _Entry(BaseModel):
    # Most commands read no record, so the validators are made only when they are first used.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class _Toolchain(_Entry):
    """What the builds of one setting have in common."""

    flags: tuple[str, ...]
    compiler_version: str
    backend_version: str
    core_sha256: str
    machine: str


class _Build(_Entry):
    of: str
    toolchain: str
    role: str
    options: str
    flags: tuple[str, ...]
    """They follow the toolchain's flags."""
    program_sha256: str
    sources_sha256: str


class _Method(_Entry):
    method: str
    conditions: str


class _Count(_Entry):
    """What a further column holds."""

    metric: str
    unit: str


_Kind = TypeVar("_Kind", bound=_Entry)
_SHARED_COLUMNS = tuple(name for name in _Toolchain.model_fields if name != "flags")


def _subject(row: Cells) -> str:
    return "{paper}/{variant} {target}.{core}.{compiler}.{level}".format_map(row)


class Provenance(_Entry):
    """The contents of provenance.json."""

    format: Literal[2]
    toolchains: dict[str, _Toolchain]
    builds: dict[str, _Build]
    methods: dict[str, _Method]
    counts: dict[str, _Count] = {}

    @classmethod
    def beside(cls, table: Path) -> Self:
        path = table.with_name(FILE)
        if not path.exists():
            raise InputError(
                f"{shown(table)}: a table of format {FORMAT} needs its {FILE} beside it; "
                "copy the whole folder"
            )
        try:
            loaded = cls.model_validate_json(read_text(path, MAX_BYTES))
        except ValidationError as errors:
            error = errors.errors()[0]
            place = ".".join(map(str, error["loc"]))
            raise InputError(": ".join(filter(None, [shown(path), place, error["msg"]]))) from None
        for name, build in loaded.builds.items():
            if build.toolchain not in loaded.toolchains:
                raise InputError(
                    f"{shown(path)}: builds.{name}: there is no toolchain {build.toolchain[:20]!r}"
                )
        return loaded

    def mismatch(self, row: Cells) -> str:
        """Why this file does not describe the row. It is empty if it does."""
        for column, entries in (("build", self.builds), ("method", self.methods)):
            if row[column] not in entries:
                return f"{FILE} has no {column} {row[column][:20]!r}"
        described = self.builds[row["build"]].of
        if described != _subject(row):
            return f"the build {row['build']} is of {described}, and this row of {_subject(row)}"
        return ""

    def cells(self, row: Cells) -> dict[str, str]:
        """The cells that the row would also have in format 1."""
        build, method = self.builds[row["build"]], self.methods[row["method"]]
        toolchain = self.toolchains[build.toolchain]
        return {
            **{column: getattr(toolchain, column) for column in _SHARED_COLUMNS},
            "role": build.role,
            "options": build.options,
            "flags": " ".join(toolchain.flags + build.flags),
            "program_sha256": build.program_sha256,
            "sources_sha256": build.sources_sha256,
            "method": method.method,
            "conditions": method.conditions,
        }

    def figures(self, row: Cells) -> Iterator[dict[str, Any]]:
        """A row for each figure that this row holds. Its numbers must have been read."""
        first = {column: cell for column, cell in row.items() if column not in self.counts}
        yield first
        for column, count in self.counts.items():
            if not math.isnan(value := row.get(column, math.nan)):
                figure = {"metric": count.metric, "unit": count.unit, "value": value}
                yield first | _OPTIONAL_COLUMNS | figure

    def text(self) -> str:
        """JSON with one entry to a line, so that a change to a record is easy to review."""
        sections = [f'"format": {self.format}']
        for title, entries in self.model_dump(exclude={"format"}).items():
            lines = (f'  "{name}": {json.dumps(entry)}' for name, entry in entries.items())
            sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
        return "{\n" + ",\n".join(sections) + "\n}\n"


def _enter(entries: dict[str, _Kind], entry: _Kind, *, prefix: str) -> str:
    """Adds an entry unless it is there already, and returns its name.

    The name comes from the contents. So it stays the same from one recording to the next, and a
    table cannot be read with the provenance of another run. The prefix keeps a spreadsheet from
    taking it for a number.
    """
    digits, length = digest(entry.model_dump()), _NAME_DIGITS
    while entries.setdefault(prefix + digits[:length], entry) != entry:
        length += 1
    return prefix + digits[:length]


def _setting(row: Cells) -> tuple[str, ...]:
    return tuple(row[name] for name in ("target", "core", "compiler", "level", *_SHARED_COLUMNS))


def _shared_flags(rows: Sequence[Cells]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """The flags with which all the rows of a setting start."""
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    for row in rows:
        flags = tuple(row["flags"].split(" "))
        start = shared.get(_setting(row), flags)
        while flags[: len(start)] != start:
            start = start[:-1]
        shared[_setting(row)] = start
    return shared


def _is_filled(cell: Any) -> bool:
    """An empty number is NaN, which differs from itself."""
    return bool(cell != "" and cell == cell)


def _column_for(row: Cells, counts: dict[str, _Count], taken: Collection[str]) -> str | None:
    """The further column that can hold this figure, which is added to `counts` if it is new."""
    column = row["metric"].replace("-", "_")
    is_plain = not any(_is_filled(row.get(name, "")) for name in _OPTIONAL_COLUMNS)
    is_count = is_plain and float(row["value"]).is_integer()
    if not is_count or column in taken or not _COLUMN_NAME.fullmatch(column):
        return None
    count = _Count(metric=row["metric"], unit=row["unit"])
    return column if counts.setdefault(column, count) == count else None


def _folded(
    rows: Sequence[dict[str, Any]], counts: dict[str, _Count], taken: Collection[str]
) -> list[dict[str, Any]]:
    """Moves each count into the row of its call's cycles, or else into its call's first row.

    `taken` are the names of the other columns.
    """
    call = itemgetter(*_CALL_COLUMNS)
    leading = {call(row): row for row in rows if row["metric"] == _LEADING_METRIC}
    kept = []
    for row in rows:
        leader = leading.setdefault(call(row), row)
        if leader is not row and (column := _column_for(row, counts, taken)):
            leader[column] = row["value"]
        else:
            kept.append(row)
    return kept


def split(rows: Sequence[Cells]) -> tuple[list[dict[str, Any]], Provenance]:
    """Turns rows of format 1 into rows of format 2 and their provenance. No figure is lost."""
    provenance = Provenance(format=2, toolchains={}, builds={}, methods={}, counts={})
    shared_flags = _shared_flags(rows)
    used = [column for column in _OPTIONAL_COLUMNS if any(_is_filled(row[column]) for row in rows)]
    short_rows = []
    for row in rows:
        flags = shared_flags[_setting(row)]
        toolchain = _Toolchain(flags=flags, **{column: row[column] for column in _SHARED_COLUMNS})
        build = _Build(
            of=_subject(row),
            toolchain=_enter(provenance.toolchains, toolchain, prefix="t"),
            role=row["role"],
            options=row["options"],
            flags=row["flags"].split(" ")[len(flags) :],
            program_sha256=row["program_sha256"],
            sources_sha256=row["sources_sha256"],
        )
        method = _Method(method=row["method"], conditions=row["conditions"])
        short_rows.append(
            {
                "format": FORMAT,
                **{column: row[column] for column in (*_FIGURE_COLUMNS, *used)},
                "build": _enter(provenance.builds, build, prefix="b"),
                "method": _enter(provenance.methods, method, prefix="m"),
            }
        )
    taken = {*REFERENCES, *(rows[0] if rows else ())}
    return _folded(short_rows, provenance.counts, taken), provenance
