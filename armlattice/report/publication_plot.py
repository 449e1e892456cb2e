"""A comparison as a plot for a publication: a panel of bars for each column of its table."""

import math
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import EngFormatter

from armlattice.report import plots, wording
from armlattice.report.publication import Publication, amount, has_gain

_BAR_INCHES, _PANEL_INCHES, _CAPTION_LINE_INCHES = 0.24, 0.85, 0.14
_CAPTION_LETTERS = 115
_BETWEEN_GROUPS = 0.5  # in bars


def _panel(axes: Axes, table: Publication, index: int) -> None:
    lines = [(line, cell) for line in table.comparison.lines if (cell := line.cells[index])]
    groups = list(dict.fromkeys(line.group for line, _ in lines))
    places = [
        row + _BETWEEN_GROUPS * groups.index(line.group) for row, (line, _) in enumerate(lines)
    ]
    for place, (line, cell) in zip(places, lines, strict=True):
        margin = None if math.isnan(cell.error) else cell.value * cell.error
        look: dict[str, Any] = plots.style(plots.ROLE_STYLES.get(line.role, 0))
        look |= {"xerr": margin, "error_kw": dict(plots.ERROR_BARS)}
        drawn = axes.barh(place, cell.value, height=0.7, **look)
        gain = f" ({wording.ratio(cell.gain)})" if has_gain(cell) else ""
        axes.bar_label(drawn, [amount(cell.value) + gain], padding=4, fontsize=8)
    names = [table.names(line) for line, _ in lines]
    axes.set_yticks(places, [", ".join(each if groups[1:] else each[-1:]) for each in names])
    axes.invert_yaxis()
    axes.margins(x=0.28)
    axes.xaxis.set_major_formatter(EngFormatter(sep=" "))
    axes.grid(axis="x")
    rows, (_, metric) = table.comparison.rows, table.comparison.columns[index]
    only_group = [] if groups[1:] else names[0][:-1]
    axes.set_title(", ".join([table.column_names[index], *only_group]), fontsize=10, loc="left")
    axes.set_xlabel(rows[rows.metric == metric].unit.iloc[0])


def plot(table: Publication) -> Canvas:
    lines, columns = table.comparison.lines, range(len(table.comparison.columns))
    bars = [sum(line.cells[index] is not None for line in lines) for index in columns]
    has_errors = table.comparison.rows.model_error.notna().any()
    words = f"{table.full_caption} {plots.ERROR_BARS_NOTE if has_errors else ''}"
    caption = textwrap.wrap(words, _CAPTION_LETTERS)
    height = _BAR_INCHES * sum(bars) + _PANEL_INCHES * len(bars)
    page = Canvas((plots.WIDTH, height + _CAPTION_LINE_INCHES * len(caption)), layout="constrained")
    for index, (axes,) in enumerate(page.subplots(len(bars), height_ratios=bars, squeeze=False)):
        _panel(axes, table, index)
    page.supxlabel("\n".join(caption), x=0.01, ha="left", fontsize=8)
    return page
