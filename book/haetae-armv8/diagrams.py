"""Drawings for the HAETAE chapter."""

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Circle

from armlattice.report import plots
from armlattice.report.drawing import BLUE, GREEN, PALE, YELLOW, Sheet

INK, SHIFT = "#333333", 0.55


def balls() -> Canvas:
    """The signer's two tests, in two dimensions."""
    rng, inner = np.random.default_rng(3), np.sqrt(1 - SHIFT**2)
    y = np.sqrt(rng.random(2400)) * np.exp(2j * np.pi * rng.random(2400))
    z = y + SHIFT * rng.choice([-1, 1], len(y))
    short = abs(z) <= inner
    kept = short & ((abs(2 * z - y) >= 1) | (rng.random(len(z)) < 0.5))
    page = Canvas((plots.NARROW, 3.5), layout="constrained")
    panels = {
        "1. z = y ± cs": z,
        "2. Only the short ones": z[short],
        "3. Half of the overlap dropped": z[kept],
    }
    for axes, (title, points) in zip(
        page.subplot_mosaic("aabb;.cc.").values(), panels.items(), strict=True
    ):
        axes.scatter(points.real, points.imag, 2, plots.COLOURS[2], linewidths=0)
        for centre, radius, line in ((-SHIFT, 1, ":"), (SHIFT, 1, ":"), (0, inner, "-")):
            axes.add_patch(Circle((centre, 0), radius, fill=False, ec=INK, ls=line, lw=0.8))
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.1, 1.1), aspect="equal")
        axes.set_title(title, size=10)
        axes.axis("off")
    return page


def scan() -> Canvas:
    """Sixteen thresholds in place of 64, and the secret value 37."""
    sheet, value = Sheet(15, 5.6), 37
    rows = [[2, 5, 9, 14], [20, 27, 33, 40], [46, 51, 55, 58], [60, 61, 62, 63]]
    chosen = sum(row[-1] < value for row in rows[:-1])
    sheet.text(0.3, 0, "1. Choose a row", weight="bold")
    sheet.text(8, 0, "2. Count within it", weight="bold")
    for number, row in enumerate(rows):
        sheet.row(0.3, 1.2 + number, row, [PALE] * 3 + [BLUE if number < 3 else PALE], width=1.4)
    shades = [YELLOW if threshold < value else BLUE for threshold in rows[chosen]]
    sheet.row(8, 1.2 + chosen, rows[chosen], shades, width=1.4)
    sheet.arrow((6.1, 1.7 + chosen), (7.8, 1.7 + chosen))
    sheet.text(8, 3.6, f"{4 * chosen} + {shades.count(YELLOW)} lie below {value}")
    return sheet.page


def hybrid() -> Canvas:
    sheet = Sheet(17, 7.6)
    sheet.title(0, "Two states")
    sheet.row(5.4, 1.1, ["idle"], "white", width=11, name="integer pipes")
    sheet.row(5.4, 2.2, ["state 1", "state 2"], [BLUE, YELLOW], width=5.5, name="vector lanes")
    sheet.title(4, "Three states, in about the same time")
    sheet.row(5.4, 5.1, ["state 3"], GREEN, width=11, name="integer pipes")
    sheet.row(5.4, 6.2, ["state 1", "state 2"], [BLUE, YELLOW], width=5.5, name="vector lanes")
    return sheet.page
