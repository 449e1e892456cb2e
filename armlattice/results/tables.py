"""The CSV tables that a run writes and that data/ keeps."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from armlattice.files import read_text, write_whole
from armlattice.results import compact
from armlattice.results.csvfile import Row, Sheet
from armlattice.results.numerals import Cell, CellError, read_all

FORMAT = 1
"""Of the tables of a run, and of every table once it has been read."""
MAX_BYTES = 256 << 20

SETTING = ["paper", "target", "core", "backend", "compiler", "level"]
"""Within one setting, costs can be divided by each other."""
KEY = [*SETTING, "operation", "parameters", "variant", "metric"]

COLUMNS = {
    "measurements.csv": "format paper operation parameters variant role target core backend "
    "compiler level metric unit value q1 q3 method conditions machine options flags "
    "compiler_version backend_version program_sha256 core_sha256 sources_sha256 samples "
    "model_error",
    "claims.csv": "format paper claim source operation parameters target core backend compiler "
    "level deciding unit published measured low high verdict could_flip ours ours_gain note "
    "model_error assumption today cause replayed baseline variant conditions",
    "variants.csv": "format paper variant role target core compiler level status cases "
    "known_answers traces mach_o variable_time note proved not_proved tried first_call",
    "calibration.csv": "format core target backend class instruction quantity chip model error",
    "programs.csv": "format core backend program code chip model source compiler_version "
    "backend_version core_sha256 target kernel workload unit split repository commit note "
    "model_sha256",
}
COLUMNS["verdicts.csv"] = COLUMNS["claims.csv"]
NUMBERS = {"value", "published", "measured", "ours", "ours_gain", "chip", "model", "error"}
NUMBERS |= {"q1", "q3", "low", "high", "cases", "known_answers", "traces", "mach_o", "model_error"}
NUMBERS |= {"today", "replayed"}

# Models and tools count in whole numbers. Only a figure timed on hardware can have a fraction.
_COUNTED_UNITS = {"bytes", "instructions", "reductions"}
_COUNTS = {"cases", "known_answers", "traces", "mach_o"}
_COUNTS |= {"cycles", "instructions", "messages", "wrong_messages", "wrong_bits", "rounds"}

IDENTITIES = {
    "measurements.csv": [*KEY, "unit", "machine"],
    "claims.csv": [*SETTING, "claim"],
    "verdicts.csv": [*SETTING, "claim"],
    "calibration.csv": ["core", "target", "backend", "class", "instruction", "quantity"],
    "programs.csv": [
        *("core", "backend", "target", "kernel", "program", "workload", "unit", "code"),
        *("repository", "commit", "source", "note", "compiler_version"),
    ],
}
"""The columns that say what a row is about. Two rows about one thing must not differ."""
_NEEDED = {
    "measurements.csv": ["format", *KEY, "unit", "value"],
    "programs.csv": ["core", "backend", "chip", "model"],
}
"""The columns that a file must have, if that is not just `format`."""

# A spreadsheet may save the format 1 as 1.0 or as 1,00E+00.
_FORMAT_SPELLING = re.compile(r"(?P<number>[0-9])([.,]0*)?(E\+0+)?", re.IGNORECASE)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def _cell(value: Any) -> str:
    if isinstance(value, str):  # a spreadsheet would run text that starts like a formula
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    if pd.isna(value):
        return ""
    return f"{value:.12g}"


def frame(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A table with the columns of the file of this name. A cell that a row lacks is empty."""
    return _frame(COLUMNS[name].split(), rows)


def _frame(columns: list[str], rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    blank = {column: math.nan if column in NUMBERS else "" for column in columns}
    table = pd.DataFrame([{**blank, **row, "format": str(FORMAT)} for row in rows], columns=columns)
    return table.astype({column: float for column in columns if column in NUMBERS})


def as_text(table: pd.DataFrame) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, table.columns))
    writer.writerows(map(_cell, row) for row in table.itertuples(index=False))
    return text.getvalue()


def write(path: Path, table: pd.DataFrame) -> None:
    write_whole(path, as_text(table))


def write_compact(path: Path, measurements: pd.DataFrame) -> None:
    """Writes measurements in format 2, with their provenance in a file beside them."""
    rows, provenance = compact.split(as_rows(measurements))
    write_whole(path.with_name(compact.FILE), provenance.text())
    write(path, pd.DataFrame(rows))


def as_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row by the names of its columns."""
    return [dict(zip(table.columns, row, strict=True)) for row in table.to_numpy()]


def _format_of(row: Row) -> int | None:
    """Nothing if the cell spells no format. The tables of data/peers have no such column."""
    spelt = _FORMAT_SPELLING.fullmatch(row.cells.get("format", str(FORMAT)))
    return int(spelt["number"]) if spelt else None


def _is_compact(sheet: Sheet) -> bool:
    if not set(compact.REFERENCES) <= set(sheet.header):
        return False
    first = next(sheet.rows(NUMBERS), None)
    return first is not None and _format_of(first) == compact.FORMAT


def _check_format(sheet: Sheet, row: Row, expected: int) -> None:
    found = _format_of(row)
    if found == expected:
        return
    written = row.cells["format"][:20]
    if expected == compact.FORMAT:
        cause = f"the table starts in format {expected}, but this row has the format {written!r}"
    elif found == compact.FORMAT:
        cause = (
            f"this release reads format {FORMAT}, and format {found} only in a table of "
            f"measurements whose rows all name a {' and a '.join(compact.REFERENCES)}"
        )
    else:
        cause = f"this release reads format {FORMAT} and format {compact.FORMAT}, not {written!r}"
    raise sheet.error(row.line, cause)


def _is_count(column: str, row: Row) -> bool:
    if column == "value":
        unit = row.cells.get("unit", "").lower()
        return unit.startswith("modelled") or unit in _COUNTED_UNITS
    return column in _COUNTS


def _without_repeats(
    sheet: Sheet, records: Iterable[tuple[int, dict[str, Any]]], key: Sequence[str]
) -> list[dict[str, Any]]:
    """Each record comes with its line. Rows that agree in the `key` columns must agree in all."""
    firsts: dict[tuple[Any, ...], tuple[int, dict[str, Any]]] = {}
    for line, record in records:
        identity = tuple(map(record.get, key))
        if record.get("core") == "remote":  # timed once for each core that it was tuned for
            identity += (record.get("flags", ""),)
        first_line, first = firsts.setdefault(identity, (line, record))
        if first is record:
            continue
        for column, value in record.items():
            here, there = _cell(value), _cell(first.get(column, ""))
            if here != there:
                raise sheet.error(
                    line,
                    f"this row is also on line {first_line}, where {column} is {there[:20]!r} "
                    f"and not {here[:20]!r}; remove one of the two",
                )
    return [record for _, record in firsts.values()]


def _records(
    sheet: Sheet,
    *,
    numbers: Collection[str],
    key: Sequence[str],
    filled: Collection[str] = (),
    provenance: compact.Provenance | None = None,
) -> list[dict[str, Any]]:
    """The rows with their numbers read.

    The columns in `filled` need a number in every row. A table of format 2 has a `provenance`,
    from which its rows are completed.
    """
    records: dict[int, dict[str, Any]] = {}
    cells: list[Cell] = []
    counts = provenance.counts if provenance else {}
    numbers = {*numbers, *counts}
    numeric = [column for column in dict.fromkeys(sheet.header) if column in numbers]
    for row in sheet.rows(numbers):
        _check_format(sheet, row, expected=compact.FORMAT if provenance else FORMAT)
        record = records[row.line] = {**row.cells, "format": str(FORMAT)}
        if "'" in "".join(row.cells.values()):  # rare, and slow to look for cell by cell
            record.update((column, text.removeprefix("'")) for column, text in record.items())
        if provenance:
            if cause := provenance.mismatch(record):
                raise sheet.error(row.line, cause)
            record.update(provenance.cells(record))
        for column in numeric:
            if (text := record[column]) or column in filled:
                whole = column in counts or _is_count(column, row)
                cells.append(Cell(row.line, column, text, whole, required=column in filled))
            record[column] = math.nan
    try:
        values = read_all(cells, comma_separated=sheet.delimiter == ",")
    except CellError as error:
        raise sheet.error(*error.args) from None
    for cell, value in zip(cells, values, strict=True):
        records[cell.line][cell.column] = value
    if provenance:
        figures = (
            (line, figure) for line, row in records.items() for figure in provenance.figures(row)
        )
        return _without_repeats(sheet, figures, key)
    return _without_repeats(sheet, records.items(), key) if key else list(records.values())


def read(path: Path, name: str | None = None, *, extra: Sequence[str] = ()) -> pd.DataFrame:
    """A table as it was written, or as a spreadsheet saved it again.

    `name` says which table it is, where the file is named otherwise. The result has that table's
    columns of format 1, and then the `extra` ones, which are empty if the file lacks them.
    """
    name = name or path.name
    is_measurements = name == "measurements.csv"
    sheet = Sheet(path, read_text(path, MAX_BYTES), _NEEDED.get(name, ["format"]))
    provenance = compact.Provenance.beside(path) if is_measurements and _is_compact(sheet) else None
    key = IDENTITIES.get(name) or COLUMNS[name].split()
    records = _records(sheet, numbers=NUMBERS, key=key, filled=["value"], provenance=provenance)
    return _frame([*COLUMNS[name].split(), *extra], records)


def read_columns(
    path: Path, *, texts: Sequence[str] = (), numbers: Sequence[str], key: Sequence[str] = ()
) -> pd.DataFrame:
    """Some columns of a table that is not in COLUMNS, such as those of data/peers.

    The `key` columns, where the file has them, say what a row is about. Without a key, every row
    is an observation of its own and may equal another.
    """
    columns = [*texts, *numbers]
    sheet = Sheet(path, read_text(path, MAX_BYTES), columns)
    return pd.DataFrame(_records(sheet, numbers=numbers, key=key), columns=columns)
