"""Reads a YAML file into a validated model. Every error names the file, the line and the cause."""

import gc
import pickle
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from armlattice.catalog import yamlnodes
from armlattice.catalog.yamlnodes import LineError
from armlattice.errors import InputError, unknown
from armlattice.files import read_text, shown

MAX_BYTES = 1 << 20
MAX_DEPTH, MAX_VALUES, TOO_DEEP = yamlnodes.MAX_DEPTH, yamlnodes.MAX_VALUES, yamlnodes.TOO_DEEP
_REMEMBERED_FILES = 256
_MERGE = "<<"

Place = Sequence[str | int]
_Keys = tuple[str, ...]
"""A place, with each key in the one spelling that stands for all of its spellings."""


def _spelling(key: object) -> str:
    return str(key).lower().replace("-", "_")


def _holds_macros(place: _Keys) -> bool:
    """Whether this is a variant's `options` or `sweep`, in its own file or in an experiment's."""
    if _MERGE in place:
        place = place[: place.index(_MERGE)]
    match place:
        case ("options" | "sweep",) | ("variants", _, "options" | "sweep"):
            return True
    return False


def _inside(place: _Keys, key: str | int) -> _Keys:
    """Letter case tells C macros apart, but neither fields nor names."""
    is_macro = ("options" in place or "sweep" in place) and _holds_macros(place)
    return (*place, str(key) if is_macro else _spelling(key))


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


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
        known, given = cls.model_fields, {}
        for key, value in data.items():
            if (field := _spelling(key)) not in known:
                raise _FieldError(key, unknown("field", str(key), known))
            if value is not None:
                given[field] = value
        return given


M = TypeVar("M", bound=Model)


class _Contents:
    """Turns the nodes of one file into data, and notes the line of every place."""

    def __init__(self) -> None:
        self.lines: dict[_Keys, int] = {}
        self._values = 0
        self._unfinished: set[Node] = set()
        # An alias is its anchor's node once more. For each anchor: its data, and how many values.
        self._anchored: dict[Node, tuple[Any, int]] = {}

    def data(self, node: Node, place: _Keys) -> Any:
        """A node as text, lists and dictionaries."""
        line, before = self.lines.setdefault(place, _line(node)), self._values
        data: Any
        if isinstance(node, ScalarNode):
            data = None if node.ctag is yamlnodes.NULL else node.value
        elif node in self._anchored:
            data, count = self._anchored[node]
            self._values += count
        elif node in self._unfinished:
            raise LineError(line, f"the anchor {node.anchor!r} is used inside itself")
        else:
            self._unfinished.add(node)
            if isinstance(node, MappingNode):
                data = self._mapping(node, place)
            else:
                data = [self.data(item, (*place, str(k))) for k, item in enumerate(node.value)]
            self._unfinished.remove(node)
            if node.anchor:
                self._anchored[node] = data, self._values - before
        self._values += 1
        if self._values > MAX_VALUES:
            raise LineError(line, yamlnodes.TOO_MANY)
        return data

    def _mapping(self, node: MappingNode, place: _Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            line = _line(key)
            if not isinstance(key, ScalarNode):
                raise LineError(line, "a key must be plain text")
            inner = _inside(place, key.value)
            if inner in self.lines:
                raise LineError(line, f"{key.value!r} is also on line {self.lines[inner]}")
            self.lines[inner] = line
            mapping[key.value] = self.data(value, inner)
        merged = mapping.pop(_MERGE, None)
        for other in merged if isinstance(merged, list) else [merged]:
            if isinstance(other, dict):
                mapping = other | mapping
        return mapping


@lru_cache(maxsize=_REMEMBERED_FILES)  # a run reads some files several times
def _pickled_contents(text: str) -> bytes:
    """The data and the lines. They are pickled so that each reader gets a copy of its own."""
    contents, collecting = _Contents(), gc.isenabled()
    gc.disable()  # the short-lived nodes would set off collections that cost more than parsing
    try:
        documents = [contents.data(root, ()) for root in yamlnodes.compose(text)]
    finally:
        if collecting:
            gc.enable()
    documents = [document for document in documents if document is not None]
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise LineError(1, "expected one mapping of `field: value` lines")
    return pickle.dumps((documents[0], contents.lines))


class Document:
    """A parsed file. Scalars stay text until a model says what they are, so `no` is no boolean."""

    data: Any
    _lines: dict[_Keys, int]

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.data, self._lines = pickle.loads(_pickled_contents(read_text(path, MAX_BYTES)))
        except LineError as error:
            raise self._at(*error.args) from None

    def _at(self, line: int, cause: str) -> InputError:
        return InputError(f"{shown(self.path)}:{line}: {cause}")

    def error(self, place: Place, cause: str) -> InputError:
        """An error on the line of the innermost part of `place` that the file has."""
        found: _Keys = ()
        for part in place:
            if (inner := _inside(found, part)) in self._lines:
                found = inner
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
            raise self.error(place, f"{field}: {cause}" if place else str(cause))
        message = re.sub(r" or instance of \w+|, unable to parse.*", "", error["msg"])
        message = message.replace("Input should", "should").replace("dictionary", "mapping")
        raise self.error(place, f"{field}: {message}, not {str(error['input'])[:60]!r}")
