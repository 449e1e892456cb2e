"""Tables for the terminal."""

import shutil
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from armlattice.report import wording

STYLES = {
    "reproduced": "green",
    "exceeded": "green",
    "partial": "yellow",
    "not-reproduced": "red",
    "missing": "red",
    "faulty": "red",
}
_BETWEEN_COLUMNS = 3
_MARKS = f" *{wording.ASSUMED}"
_SIZE_WITHOUT_TERMINAL = (160, 24)  # wide, so that a table in a log is not folded


def _console() -> Console:
    return Console(width=shutil.get_terminal_size(_SIZE_WITHOUT_TERMINAL).columns)


def fits(columns: Mapping[str, Sequence[str]]) -> bool:
    """Whether `show` could print these cells, by their headings, without folding any."""
    widths = (max(map(len, [heading, *cells])) for heading, cells in columns.items())
    return sum(width + _BETWEEN_COLUMNS for width in widths) - _BETWEEN_COLUMNS <= _console().width


def say(line: str) -> None:
    """It is left to the terminal to fold the line, so that a log keeps it whole."""
    _console().print(Text(line), soft_wrap=True)


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], note: str = "") -> None:
    """Columns whose name starts with > are aligned right. Cells are never read as markup."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        table.add_column(
            Text(column.lstrip(">")),
            justify="right" if column.startswith(">") else "left",
            overflow="fold",
        )
    for row in rows:
        # A verdict keeps its colour when it is marked.
        table.add_row(*(Text(cell, style=STYLES.get(cell.rstrip(_MARKS), "")) for cell in row))
    console = _console()
    console.print(Text(title, style="bold"))
    console.print(table)
    console.print(Text(f"{note}\n" if note else "", style="dim"))
