"""One style for every plot: colours that colour-blind readers can tell apart, doubled by hatching
so that greyscale works too."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator, PercentFormatter

from armlattice.report import markup
from armlattice.report.dataset import Figure, notes

# Okabe and Ito's palette, ordered so that neighbours differ in lightness.
COLOURS = ("#bbbbbb", "#e69f00", "#0072b2", "#f0e442", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
HATCHES = ("", "///", "", "...", "\\\\\\", "xx", "--", "++")
MARKERS = "os^DvPX<"
ROLE_STYLES = {"baseline": 0, "paper": 1, "ours": 2, "peer": 4}
WIDTH = 7.2  # in inches, as are all heights
NARROW = 4.4
"""A figure of this width fits a phone, and its letters can still be read there."""
SMALL_PRINT = 8.5
"""In points. No letters in the book's figures are smaller."""

_INK = "#333333"  # for outlines and guide lines
_GROUP_WIDTH = 0.84  # The bars of a group fill this share of the distance to the next group.
_LEGEND_COLUMNS = 3
_LINE_LETTERS = 54  # as many as fit across a narrow figure
_LOG_MARGIN = 1.25  # A logarithmic axis reaches this factor beyond its outermost points.
_NARROW_RANGE = 100  # Below this ratio of its ends, powers of ten are too few ticks for an axis.
_DOTS_PER_INCH = 200
_BAND = "#eeeeee"
ERROR_BARS = {"ecolor": _INK, "elinewidth": 0.9, "capsize": 2}
ERROR_BARS_NOTE = "Error bars show the model's median error against the chip."

matplotlib.rcParams.update(
    {
        "font.size": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "hatch.linewidth": 0.5,
        "legend.frameon": False,
        "svg.hashsalt": "armlattice",  # the same figures give the same file
        "text.parse_math": False,
        "pdf.fonttype": 42,  # Publishers refuse the default, which is Type 3.
    }
)


def style(index: int) -> dict[str, object]:
    """The look of the bars of series number `index`."""
    index %= len(COLOURS)
    return {
        "color": COLOURS[index],
        "hatch": HATCHES[index],
        "edgecolor": _INK,
        "linewidth": 0.5,
    }


def _error_bars(along: str, figures: Sequence[Figure]) -> dict[str, Any]:
    """The arguments that give bars their figures' errors along "x" or "y", if they have any."""
    margins = np.nan_to_num([figure.margin for figure in figures])
    if not margins.any():
        return {}
    return {f"{along}err": margins, "error_kw": dict(ERROR_BARS)}


def canvas(height: float, width: float = WIDTH) -> tuple[Canvas, Axes]:
    page = Canvas((width, height), layout="constrained")
    return page, page.add_subplot()


def label_below(page: Canvas, label: str) -> None:
    """Says what the horizontal axis shows. It may use the whole width of a narrow figure."""
    page.supxlabel(textwrap.fill(label, _LINE_LETTERS), size=10)


def legend_above(page: Canvas, columns: int = _LEGEND_COLUMNS) -> None:
    page.legend(loc="outside upper center", ncols=columns, fontsize=9, columnspacing=1.2)


def ranked_bars(
    bars: Sequence[tuple[str, str, Figure]], label: str, number: str, floor: float = 0
) -> Canvas:
    """A bar for each (name, role, figure), from the top down.

    `number` is the format of the figures. A `floor` other than 0 is drawn as a dotted line.
    """
    rows = len(bars)
    if floor:
        rows += 1  # The line's legend needs a row too.
    page, axes = canvas(0.95 + 0.3 * rows, NARROW)
    for row, (_, role, figure) in enumerate(bars):
        length = 0 if math.isnan(figure.value) else figure.value
        look: dict[str, Any] = style(ROLE_STYLES[role]) | _error_bars("x", [figure])
        drawn = axes.barh(row, length, height=0.68, **look)
        axes.bar_label(drawn, [format(figure, number)], padding=4)
    if floor:
        axes.axvline(floor, color=_INK, linestyle=":", label=f"floor, {floor:g}")
        page.legend(loc="outside upper right")
    axes.set_yticks(range(len(bars)), [name for name, _, _ in bars])
    axes.invert_yaxis()
    axes.margins(x=0.34)
    axes.xaxis.set_major_formatter(_short_number)
    axes.locator_params(axis="x", nbins=4)
    label_below(page, label)
    axes.grid(axis="x")
    return page


def grouped_bars(
    groups: Sequence[str],
    series: Mapping[str, Sequence[Figure]],
    label: str,
    number: str,
    title: str,
) -> Canvas:
    """A bar from each series in each group, from the top down. `title` says what the groups are."""
    page, axes = canvas(1.3 + len(groups) * (0.17 * len(series) + 0.08), NARROW)
    thickness = _GROUP_WIDTH / len(series)
    for index, (name, figures) in enumerate(series.items()):
        places = np.arange(len(groups)) + (index + 0.5) * thickness - _GROUP_WIDTH / 2
        lengths = np.nan_to_num([figure.value for figure in figures])
        look: dict[str, Any] = style(index) | _error_bars("x", figures)
        drawn = axes.barh(places, lengths, thickness, label=name, **look)
        labels = [format(figure, number) for figure in figures]
        axes.bar_label(drawn, labels, padding=3, fontsize=SMALL_PRINT)
    axes.set_yticks(range(len(groups)), groups)
    axes.set_ylabel(title)
    axes.invert_yaxis()
    axes.margins(x=0.22, y=0.02)
    axes.grid(axis="x")
    label_below(page, label)
    legend_above(page, _LEGEND_COLUMNS if max(map(len, series)) < 16 else 2)
    return page


def stacked_bars(rows: Sequence[str], parts: Mapping[str, Sequence[float]], label: str) -> Canvas:
    """A bar for each row, in which the parts lie end to end."""
    page, axes = canvas(1.4 + 0.24 * len(rows), NARROW)
    left = np.zeros(len(rows))
    for index, (name, values) in enumerate(parts.items()):
        lengths = np.nan_to_num(values)
        axes.barh(rows, lengths, height=0.7, left=left, label=name, **style(index))  # type: ignore[arg-type]
        left += lengths
    axes.invert_yaxis()
    axes.margins(y=0.02)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="x")
    label_below(page, label)
    legend_above(page)
    return page


def scatter(
    points: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    across: str,
    up: str,
    band: float,
) -> Canvas:
    """Ratios on logarithmic axes, with a band around the line on which they are equal."""
    page, axes = canvas(4.6, NARROW)
    every = [value for pair in points.values() for values in pair for value in values]
    ends = np.array([min(every) / _LOG_MARGIN, max(every) * _LOG_MARGIN])
    axes.fill_between(ends, ends * (1 - band), ends * (1 + band), color=_BAND)
    axes.plot(ends, ends, color=_INK, linewidth=0.6)
    for index, (name, (x, y)) in enumerate(points.items()):
        colour = COLOURS[(index + 1) % len(COLOURS)]  # The first is grey, like the band.
        marker = MARKERS[index % len(MARKERS)]
        axes.scatter(x, y, color=colour, marker=marker, edgecolors=_INK, lw=0.5, label=name)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, xlabel=across, ylabel=up)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(base=2))
        axis.set_major_formatter("{x:g}\N{MULTIPLICATION SIGN}")
        axis.set_minor_locator(NullLocator())
    legend_above(page, columns=2)
    return page


class Points(NamedTuple):
    """One series of `against_chip`."""

    label: str
    chip: Sequence[float]
    model: Sequence[float]
    look: int
    """The number of its colour and its marker."""
    filled: bool


def _short_number(value: float, _position: float | None) -> str:
    """Such as 10k. A fraction keeps its digits, because 100m would be read as millions."""
    return f"{value:g}" if value < 1 else EngFormatter(sep="")(value)


def against_chip(series: Sequence[Points], band: float) -> Canvas:
    """Modelled figures against a chip's, and beside them their errors.

    The figures span many powers of ten, so only the second panel can show a few percent.
    """
    page = Canvas((WIDTH, 3.2), layout="constrained")
    figures, errors = page.subplots(ncols=2, sharex=True, width_ratios=(2, 3))
    every = [value for points in series for value in (*points.chip, *points.model)]
    ends = np.array([min(every) / 2, max(every) * 2])
    figures.plot(ends, ends, color=_INK, linewidth=0.6, zorder=0)
    errors.axhspan(-band, band, color=_BAND, zorder=0)
    errors.axhline(0, color=_INK, linewidth=0.6, zorder=0)
    for points in series:
        colour = COLOURS[points.look]
        look: dict[str, Any] = {"s": 18, "marker": MARKERS[points.look], "linewidths": 0.7}
        if points.filled:
            look |= {"facecolors": colour, "edgecolors": _INK, "linewidths": 0.4, "zorder": 2}
        else:
            look |= {"facecolors": "none", "edgecolors": colour}
        figures.scatter(points.chip, points.model, label=points.label, **look)
        errors.scatter(points.chip, np.divide(points.model, points.chip) - 1, **look)
    figures.set(xscale="log", yscale="log", xlim=ends, ylim=ends, xlabel="chip", ylabel="model")
    errors.set(xlabel="chip", ylabel="the model's error")
    errors.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    multiples = (1, 3) if ends[1] / ends[0] < _NARROW_RANGE else (1,)
    for axis in (figures.xaxis, figures.yaxis):
        axis.set_major_formatter(_short_number)
        axis.set_major_locator(LogLocator(subs=multiples, numticks=6))
        axis.set_minor_locator(NullLocator())
    page.legend(loc="outside upper center", ncols=len(series), fontsize=9)
    return page


def save(page: Canvas, path: Path, kind: str) -> None:
    """Without a date, the same figures give the same file. `kind` is svg, pdf or png."""
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
    page.savefig(path, format=kind, dpi=_DOTS_PER_INCH, metadata=undated.get(kind))


class Gallery:
    """Saves figures among the book's sources, and gives the Markdown that shows them."""

    def __init__(self, sources: Path) -> None:
        self.sources = sources
        self._folder = sources / "figures"
        self._folder.mkdir(exist_ok=True)

    def _claim(self, name: str) -> Path:
        """A new, empty file. A chart and a diagram may both be named after one variant, and
        several processes may be drawing at once."""
        path = self._folder / f"{name}.svg"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return self._claim(f"{name}-2")
        return path

    def add(self, name: str, page: Canvas, caption: str) -> str:
        path = self._claim(name)
        save(page, path, "svg")
        marks = notes(text.get_text() for axes in page.axes for text in axes.texts)
        drawn = (each for axes in page.axes for each in axes.containers)
        if any(isinstance(each, ErrorbarContainer) for each in drawn):
            marks = f"{ERROR_BARS_NOTE} {marks}"
        alt = " ".join(caption.replace('"', "").split())
        body = markup.text(f"{caption} {marks}")
        kind = "narrow" if page.get_figwidth() <= NARROW else "wide"
        options = f':alt: "{alt}"\n:figclass: {kind}'
        return f"```{{figure}} /figures/{path.name}\n{options}\n\n{body}\n```"
