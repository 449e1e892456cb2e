"""Diagrams of registers, lanes and pipelines, drawn as boxes on a grid."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from armlattice.report.plots import NARROW, SMALL_PRINT

INK, PALE, BLUE, YELLOW, GREEN = "#333333", "#f2f2f2", "#cfe6f5", "#fbe3b0", "#c8e9d8"


class Sheet:
    """A narrow figure with its own square units. The origin is at the top left."""

    def __init__(self, width: float, height: float) -> None:
        self.page = Canvas((NARROW, NARROW * height / width))
        self.axes = self.page.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.axis("off")

    def text(self, x: float, y: float, words: object, align: str = "left", **look: Any) -> None:
        """`y` is the top of a row of boxes, beside which the words are to stand."""
        self.axes.text(x, y + 0.53, str(words), ha=align, va="center", **{"size": 9, **look})

    def title(self, y: float, words: str) -> None:
        self.text(0.1, y, words, weight="bold")

    def box(self, x: float, y: float, width: float, words: object, colour: str) -> None:
        self.axes.add_patch(Rectangle((x, y), width, 1, fc=colour, ec=INK, lw=0.5))
        self.text(x + width / 2, y, words, "center", size=SMALL_PRINT)

    def row(
        self,
        x: float,
        y: float,
        cells: Sequence[object],
        colours: str | Sequence[str] = BLUE,
        *,
        width: float = 1,
        name: str = "",
    ) -> None:
        """Boxes side by side, each `width` wide, with a name to their left."""
        for place, cell in enumerate(cells):
            colour = colours if isinstance(colours, str) else colours[place]
            self.box(x + place * width, y, width, cell, colour)
        if name:
            self.text(x - 0.25, y, name, "right")

    def arrow(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        look = {"arrowstyle": "->", "color": INK, "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
        self.axes.annotate("", end, start, arrowprops=look)

    def timeline(
        self, x: float, y: float, lines: Mapping[str, str], colours: Mapping[str, str]
    ) -> None:
        """A named row for each line, whose letters say what happens in each cycle.

        A full stop is a cycle in which nothing does. The cycles are numbered above.
        """
        for cycle in range(max(map(len, lines.values()))):
            self.text(x + cycle + 0.5, y, cycle + 1, "center", size=SMALL_PRINT)
        if any(lines):
            self.text(x - 0.25, y, "cycle", "right", size=SMALL_PRINT)
        for below, (name, letters) in enumerate(lines.items(), 1):
            cells = [letter.strip(".") for letter in letters]
            shades = [colours.get(letter, "white") for letter in letters]
            self.row(x, y + below, cells, shades, name=name)
