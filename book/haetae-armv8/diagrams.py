"""Drawings for the HAETAE chapter."""

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Circle

from armlattice.report import plots

INK, SHIFT = "#333333", 0.55


def balls() -> Canvas:
    """The signer's two tests, in two dimensions."""
    rng, inner = np.random.default_rng(3), np.sqrt(1 - SHIFT**2)
    y = np.sqrt(rng.random(2400)) * np.exp(2j * np.pi * rng.random(2400))
    z = y + SHIFT * rng.choice([-1, 1], len(y))
    short = abs(z) <= inner
    kept = short & ((abs(2 * z - y) >= 1) | (rng.random(len(z)) < 0.5))
    page = Canvas((plots.WIDTH, 2.2), layout="constrained")
    panels = {
        "z = y ± cs": z,
        "Only the short ones": z[short],
        "Half of the overlap dropped": z[kept],
    }
    for axes, (title, points) in zip(page.subplots(1, 3), panels.items(), strict=True):
        axes.scatter(points.real, points.imag, 2, plots.COLOURS[2], linewidths=0)
        for centre, radius, line in ((-SHIFT, 1, ":"), (SHIFT, 1, ":"), (0, inner, "-")):
            axes.add_patch(Circle((centre, 0), radius, fill=False, ec=INK, ls=line, lw=0.8))
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.1, 1.1), aspect="equal")
        axes.set_title(title, size=10)
        axes.axis("off")
    return page
