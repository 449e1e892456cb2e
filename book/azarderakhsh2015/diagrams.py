"""Drawings for the Ring-LWE chapter. They are computed from the definitions, not measured."""

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from armlattice.report import drawing, plots
from oracle import gaussian, ringlwe, ringlwe_ranges
from oracle.ringlwe import Q

INK, ORANGE, BLUE = "#333333", plots.COLOURS[1], plots.COLOURS[2]


def network() -> Canvas:
    """The example's transform: n = 8, q = 17, psi = 3."""
    page, axes = plots.canvas(3.5, plots.NARROW)
    values, classes = list(range(1, 9)), [0] * 8
    for layer in range(4):
        for row, value in enumerate(values):
            box = {"boxstyle": "circle,pad=0.25", "fc": "white", "ec": INK, "lw": 0.6}
            axes.text(
                layer, row, f"{value:2d}", ha="center", va="center", bbox=box, family="monospace"
            )
        half = 4 >> layer
        for top in (row for row in range(8) if half and not row & half):
            bottom, t = top + half, pow(3, (2 * classes[top] + 1) * half, 17)
            for start, end in ((top, top), (top, bottom), (bottom, top), (bottom, bottom)):
                colour = BLUE if start == bottom else "#999999"
                axes.plot([layer, layer + 1], [start, end], color=colour, linewidth=0.8)
            axes.text(
                layer + 0.5, bottom - 0.08, f"×{t}", color=BLUE, ha="center", va="bottom", size=9
            )
            u, v = values[top], t * values[bottom]
            values[top], values[bottom] = (u + v) % 17, (u - v) % 17
            classes[bottom] += 1 << layer
    for row, k in enumerate(classes):
        axes.text(-0.22, row, f"a[{row}]", ha="right", va="center")
        axes.text(3.22, row, f"a({pow(3, 2 * k + 1, 17)})", va="center")
    axes.set(xlim=(-0.6, 3.7), ylim=(7.5, -0.5))
    axes.axis("off")
    return page


def four_lanes() -> Canvas:
    """The first layer of the example, whose four butterflies share the twiddle 13."""
    sheet = drawing.Sheet(14, 7.2)
    u, v = np.arange(1, 5), np.arange(5, 9)
    product = 13 * v % 17
    steps = {"u": u, "v": v, "13 v": product, "u + 13 v": u + product, "u − 13 v": u - product}
    colours = [drawing.BLUE] * 2 + [drawing.PALE] + [drawing.YELLOW] * 2
    for row, (name, values) in enumerate(steps.items()):
        y = 0.2 + 1.2 * row + 0.4 * (row > 1) + 0.4 * (row > 2)
        sheet.row(4, y, list(values % 17), colours[row], width=2, name=name)
    return sheet.page


def lanes() -> Canvas:
    page = Canvas((plots.NARROW, 6.2), layout="constrained")
    titles = ("Layers 1 to 4: partners are rows apart", "Layers 5 to 8, after transposing")
    across = ("coefficient j mod 16", "class")
    for axes, title, label, down in zip(page.subplots(2), titles, across, (0, 1), strict=True):
        for row in range(16):
            for column in range(16):
                lit = {2: ORANGE, 10: BLUE}.get(row) if column < 8 else None
                shade = "#dddddd" if (column if down else row) == 5 else "white"
                cell = Rectangle((column, row), 1, 1, fc=lit or shade, ec="#bbbbbb", lw=0.4)
                axes.add_patch(cell)
        for row, name in ((2, "u"), (10, "v")):
            axes.add_patch(Rectangle((0, row), 8, 1, fill=False, ec=INK, lw=1.4))
            axes.text(8.3, row + 0.55, f"register {name}", va="center")
        axes.set(xlim=(0, 16), ylim=(16, 0), xticks=[], yticks=[], xlabel=label, aspect=1)
        axes.set_ylabel(
            "coefficient within its class" if down else "j div 16, and in the end the class"
        )
        axes.set_title(title, size=10)
    return page


def sams2() -> Canvas:
    page, axes = plots.canvas(3.1, plots.NARROW)
    limits = np.unique(np.geomspace(2**13, 2**31, 150).astype(int))
    largest = [ringlwe_ranges.sams2_range(int(limit))[1] for limit in limits]
    axes.step(np.log2(limits), largest, where="post", color=BLUE)
    for level in (2**13, 2**14):
        axes.axhline(level, color=INK, linestyle=":")
    axes.text(31, 2**13 - 200, "2¹³, the paper's bound", ha="right", va="top")
    axes.text(13, 2**14 + 250, "2¹⁴")
    product = np.log2(9724 * (Q - 1))
    axes.plot([product] * 2, [9213, max(largest)], color=ORANGE, linestyle="--")
    axes.text(product - 0.2, 13000, "largest product\nin the transform", ha="right")
    axes.set_xticks(range(13, 32, 3))
    axes.set(xlabel="bits in the input", ylabel="largest output of SAMS2", ylim=(6000, None))
    return page


def walk() -> Canvas:
    """The first columns of the real matrix, and the walk for the bits 1, 0, 0, 0."""
    page, axes = plots.canvas(3.6, plots.NARROW)
    rows, columns, bits = 11, 5, (1, 0, 0, 0)
    matrix = [
        [p >> gaussian.COLUMNS - 1 - column & 1 for column in range(columns)]
        for p in gaussian.probabilities()[:rows]
    ]
    for row, line in enumerate(matrix):
        for column, bit in enumerate(line):
            axes.text(
                column, row, str(bit), ha="center", va="center", color=INK if bit else "#aaaaaa"
            )
    distance = 0
    for column, bit in enumerate(bits):
        distance = 2 * distance + bit
        axes.text(
            column, rows + 0.1, f"bit {bit}\nd = {distance}", ha="center", va="center", color=BLUE
        )
        for row in reversed(range(rows)):
            if matrix[row][column] and distance >= 0:
                distance -= 1
                colour = ORANGE if distance < 0 else "#cfe3f3"
                axes.add_patch(Rectangle((column - 0.2, row - 0.45), 0.4, 0.9, fc=colour, zorder=0))
                axes.text(column + 0.24, row, f"d = {distance}", va="center", size=8.5, color=BLUE)
    axes.set_xticks(range(columns), [f"1/{2 << column}" for column in range(columns)])
    axes.set_yticks(range(rows))
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows + 1, -0.6), ylabel="magnitude")
    axes.set_xlabel("bits of its probability")
    return page


def noise() -> Canvas:
    page, axes = plots.canvas(2.9, plots.NARROW)
    values, chances = ringlwe.noise_distribution()
    shown = np.abs(values) < 2700
    axes.semilogy(values[shown], chances[shown], color=BLUE)
    for side in (-1, 1):
        wrong = shown & (side * values > Q // 4)
        axes.fill_between(values[wrong], chances[wrong], color=ORANGE, hatch="///", linewidth=0)
        axes.axvline(side * (Q // 4), color=INK, linestyle=":")
    axes.set(xlabel="noise in one coefficient", ylabel="probability")
    axes.yaxis.set_major_formatter("{x:.0e}")
    axes.set_ylim(chances[shown].min(), None)
    return page
