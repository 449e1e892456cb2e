"""Drawings for the primer."""

import numpy as np
from matplotlib.figure import Figure as Canvas

from armlattice.report import plots
from armlattice.report.drawing import BLUE, GREEN, YELLOW, Sheet


def lattice() -> Canvas:
    page = Canvas((plots.NARROW, 2.1), layout="constrained")
    bases = {"A short basis": [[2, -1], [1, 2]], "A long one": [[7, 12], [6, 11]]}
    points = np.array(bases["A short basis"]) @ (np.indices((21, 21)).reshape(2, -1) - 10)
    for axes, (title, basis) in zip(page.subplots(1, 2), bases.items(), strict=True):
        target = np.array([5.4, 3.8])
        found = basis @ np.rint(np.linalg.solve(basis, target))
        axes.scatter(*points, 8, "#777777")
        for end in np.transpose(basis):
            arrow = {"arrowstyle": "->", "color": plots.COLOURS[2]}
            axes.annotate("", end, (0, 0), arrowprops=arrow)
        axes.scatter(*target, 50, plots.COLOURS[7], marker="x")
        axes.scatter(*found, 110, "none", edgecolors=plots.COLOURS[7])
        axes.set(xlim=(-2.5, 13.5), ylim=(-1.5, 11.5), aspect="equal", xticks=[], yticks=[])
        axes.set_title(title, size=10)
        axes.spines[:].set(visible=True, color="#999999")
    return page


def lanes() -> Canvas:
    sheet = Sheet(19, 4.9)
    x = np.array([1, 2, 3, 4, 5, 6, 7, 65535], np.uint16)
    y = np.array([10, 10, 10, 10, 20, 20, 20, 3], np.uint16)
    for lane in range(8):
        sheet.text(3.5 + 2 * lane, 0, f"lane {lane}", "center", size=plots.SMALL_PRINT)
    sheet.row(2.5, 1, list(x), width=2, name="x")
    sheet.row(2.5, 2.2, list(y), width=2, name="y")
    sheet.row(2.5, 3.7, list(x + y), YELLOW, width=2, name="x + y")
    return sheet.page


def registers() -> Canvas:
    sheet = Sheet(19, 9.2)
    sheet.title(0, "Armv7 names the whole and its halves")
    sheet.row(2.5, 1.1, ["q1"], width=16)
    sheet.row(2.5, 2.3, ["d2", "d3"], GREEN, width=8)
    sheet.title(4, "AArch64 names the lanes")
    for row, (name, count) in enumerate((("v1.2d", 2), ("v1.4s", 4), ("v1.8h", 8))):
        cells = [f"{128 // count} bits"] * count
        sheet.row(2.5, 5.1 + 1.3 * row, cells, width=16 / count, name=name)
    return sheet.page


def chains() -> Canvas:
    sheet, colours = Sheet(22, 8), {"A": BLUE, "B": YELLOW, "C": GREEN}
    sheet.title(0, "One sum after another: the last instruction starts late")
    sheet.text(0.1, 4.3, "Taking turns: nothing waits", weight="bold")
    sheet.timeline(0.5, 1, {"": "A..A..AB..B..BC..C..C"}, colours)
    sheet.timeline(0.5, 5.3, {"": "ABCABCABC"}, colours)
    return sheet.page
