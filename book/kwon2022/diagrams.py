"""Drawings for the Scabbard chapter."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from armlattice.report import plots

INK, LOADED, ADDED, SPARE = "#333333", "#cfe6f5", "#fbe3b0", "#eeeeee"
GRID = (("a3", "a2+a3", "a2"), ("a1+a3", "all four", "a0+a2"), ("a1", "a0+a1", "a0"))


def _box(axes: Axes, x: float, y: float, width: float, text: str, colour: str) -> None:
    axes.add_patch(Rectangle((x, y), width, 0.8, facecolor=colour, edgecolor=INK, lw=0.6))
    axes.text(x + width / 2, y + 0.4, text, ha="center", va="center", size=8.5)


def _arrow(axes: Axes, start: float, end: float, text: str) -> None:
    axes.annotate("", (end, 1.4), (start, 1.4), arrowprops={"arrowstyle": "->", "color": INK})
    axes.text((start + end) / 2, 1.25, text, ha="center", va="bottom", size=8)


def direct() -> Canvas:
    page = Canvas((plots.WIDTH, 3.3), layout="constrained")
    for axes, title in zip(page.subplots(2), ("The C code", "Direct Mapping"), strict=True):
        for k in range(4):
            _box(axes, 0.7 * k, 1, 0.7, f"a{k}", LOADED)
        for u, row in enumerate(GRID):
            for v, name in enumerate(row):
                _box(axes, 9 + 1.2 * v, u, 1.2, name, LOADED if len(name) == 2 else ADDED)
            if title == "The C code":
                _box(axes, 4.7, u, 1.2, row[2], SPARE)
                _box(axes, 5.9, u, 1.2, row[0], SPARE)
        if title == "The C code":
            _arrow(axes, 2.9, 4.6, "add, store")
            _arrow(axes, 7.2, 8.9, "load, add")
        else:
            _arrow(axes, 2.9, 8.9, "four loads, five additions in registers")
        axes.text(0, 0.4, title, va="center", weight="bold")
        axes.set(xlim=(-0.1, 12.7), ylim=(3.1, -0.2))
        axes.axis("off")
    return page


def window() -> Canvas:
    page, axes = plots.canvas(2.3)
    for place in range(31):
        _box(axes, place, 0, 1, str(place), "white")
    for row, step in enumerate((0, 1, 2, 15), 1):
        y = row + 0.3 + (step == 15) * 0.5
        _box(axes, step, y, 8, f"+ a[{step}] × b[0…7]", ADDED)
        _box(axes, step + 8, y, 8, f"+ a[{step}] × b[8…15]", LOADED)
        axes.text(-0.4, y + 0.4, f"step {step}", ha="right", va="center", size=8.5)
    axes.text(-0.4, 0.4, "sum", ha="right", va="center", size=8.5)
    axes.text(-1.5, 4.45, "⋮", ha="center", va="center")
    axes.set(xlim=(-3, 31.2), ylim=(5.8, -0.2))
    axes.axis("off")
    return page
