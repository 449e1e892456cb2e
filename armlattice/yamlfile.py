"""Reads a YAML file into a validated model. Every error names the file, the line and the cause."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from armlattice.errors import InputError, unknown
from armlattice.files import read_text, shown

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_VALUES = 50_000  # after aliases are expanded
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"

Place = Sequence[str | int]


def _spelling(key: object) -> str:
    return str(key).lower().replace("-", "_")


class _FieldError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Model(BaseModel):
    """A mapping in a file. Field names may have any letter case, and - for _."""

    # Each job is a process of its own, and most use few of the models.
    model_config = ConfigDict(defer_build=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if _spelling(key) not in cls.model_fields:
                raise _FieldError(key, unknown("field", str(key), cls.model_fields))
        return {_spelling(key): value for key, value in data.items() if value is not None}


M = TypeVar("M", bound=Model)


class Document:
    """A parsed file. Scalars stay text until a model says what they are, so `no` is no boolean."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[tuple[str, ...], int] = {}
        self._values = 0
        self._anchors: dict[str, tuple[Any, int]] = {}
        # YAML forbids tabs only in indentation, but PyYAML trips on the others too.
        written = read_text(path, MAX_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # from web pages
        lines = [line.rstrip() for line in written.split("\n")]
        text = "\n".join(re.sub(r"(?<=\S)[ \t]*\t|^\s+(?=#)", " ", line) for line in lines)
        try:
            self.data = self._read(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        except yaml.MarkedYAMLError as error:
            number = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
            tabbed = re.match(r" *\t", lines[number])
            cause = "indent with spaces, not tabs" if tabbed else f"not YAML: {error.problem}"
            raise self._at(number + 1, TOO_DEEP if "nesting" in cause else cause) from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise self._at(line, f"not YAML: {error.reason}") from None

    def _at(self, line: int, cause: str) -> InputError:
        return InputError(f"{shown(self.path)}:{line}: {cause}")

    def _read(self, events: Iterator[Any]) -> Any:
        documents = [
            self._value(next(events), events, ())
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [document for document in documents if document is not None]
        if len(documents) != 1 or not isinstance(documents[0], dict):
            raise self._at(1, "expected one mapping of `field: value` lines")
        return documents[0]

    def _value(self, event: Any, events: Iterator[Any], place: tuple[str, ...]) -> Any:
        line, before = event.start_mark.line + 1, self._values
        self._lines.setdefault(place, line)
        if len(place) > MAX_DEPTH:
            raise self._at(line, TOO_DEEP)
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._at(line, unknown("anchor", str(event.anchor), self._anchors))
            value, count = self._anchors[event.anchor]
            self._values += count
        elif isinstance(event, yaml.ScalarEvent):
            value = None if event.implicit[0] and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                value.append(self._value(item, events, (*place, str(len(value)))))
        else:
            value = self._mapping(events, place)
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._at(line, f"holds more than the limit of {MAX_VALUES} values")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, events: Iterator[Any], place: tuple[str, ...]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarEvent):
                raise self._at(line, "a key must be plain text")
            inner = (*place, _spelling(key.value))
            if inner in self._lines:
                raise self._at(line, f"{key.value!r} is also on line {self._lines[inner]}")
            self._lines[inner] = line
            mapping[key.value] = self._value(next(events), events, inner)
        merged = mapping.pop("<<", None)
        for other in merged if isinstance(merged, list) else [merged]:
            mapping = (other if isinstance(other, dict) else {}) | mapping
        return mapping

    def error(self, place: Place, cause: str) -> InputError:
        """An error on the line of the innermost part of `place` that the file has."""
        found: tuple[str, ...] = ()
        for part in map(_spelling, place):
            if (*found, part) in self._lines:
                found = (*found, part)
        return self._at(self._lines[found], cause)

    def choose(self, place: Place, kind: str, name: str, valid: Any) -> None:
        if name not in valid:
            raise self.error(place, unknown(kind, name, valid))

    def parse(self, model: type[M], data: Any = None) -> M:
        """Validates the file's contents, or `data` made from them."""
        try:
            return model.model_validate(data or self.data)
        except ValidationError as errors:
            # Of a union's complaints, the deepest is about the form that the writer meant.
            first = errors.errors()[0]
            error = max(
                (e for e in errors.errors() if e["loc"][:2] == first["loc"][:2]),
                key=lambda e: len(e["loc"]),
            )
        place, cause = list(error["loc"]), error.get("ctx", {}).get("error")
        field = next((part for part in reversed(place) if str(part).isidentifier()), "the file")
        if isinstance(cause, _FieldError):
            raise self.error([*place, cause.key], str(cause))
        if error["type"] == "missing":
            raise self.error(place, f"the field {field!r} is missing")
        if cause:
            raise self.error(place, f"{field}: {cause}")
        message = re.sub(r" or instance of \w+|, unable to parse.*", "", error["msg"])
        message = message.replace("Input should", "should").replace("dictionary", "mapping")
        raise self.error(place, f"{field}: {message}, not {str(error['input'])[:60]!r}")
