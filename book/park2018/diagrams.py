"""Lane diagrams. They are drawn by running the steps that they show."""

import numpy as np
from matplotlib.figure import Figure

from armlattice.report.drawing import BLUE, GREEN, PALE, YELLOW, Sheet


def dot() -> Figure:
    sheet, sums = Sheet(19, 10.4), np.zeros(8, int)
    row = np.array([[3, 1, 4, 1, 5, 9, 2, 6], [5, 3, 5, 8, 9, 7, 9, 3]])
    column = np.array([[1, 0, -1, 1, 0, 0, 1, -1], [0, 1, 1, 0, -1, 1, 0, 0]])
    for step in range(2):
        top = 0.2 + 4.4 * step
        sums += row[step] * column[step]
        sheet.row(6, top, list(row[step]), width=1.5, name="load from A's row")
        sheet.row(6, top + 1.1, list(column[step]), width=1.5, name="load from S's column")
        sheet.row(6, top + 2.5, list(sums), YELLOW, width=1.5, name="multiply and add")
    sheet.row(6, 9, [sums.sum()], GREEN, width=12, name="add up the lanes")
    return sheet.page


def transpose() -> Figure:
    sheet, colours = Sheet(19.6, 19.6), {0: YELLOW, 1: BLUE}
    rows = [[f"{letter}{column}" for column in range(8)] for letter in "abcdefgh"]
    titles = ("Loaded: rows", "After round 1", "After round 2", "After round 3: columns")
    for step, title in enumerate(titles):
        x, y = 1.3 + 9.8 * (step % 2), 1.2 + 9.8 * (step // 2)
        sheet.text(x, y - 1.1, title, weight="bold")
        for number, row in enumerate(rows):
            shades = [colours.get(int(cell[1]), PALE) for cell in row]
            sheet.row(x, y + number, row, shades, name=f"q{number}")
        zipped = [
            [cell for pair in zip(rows[r], rows[r + 4], strict=True) for cell in pair]
            for r in range(4)
        ]
        rows = [half for row in zipped for half in (row[:8], row[8:])]
    return sheet.page


def tile() -> Figure:
    sheet, width = Sheet(19.6, 16.4), 1.3
    sheet.text(7.4, 0, "S: four rows of eight columns", weight="bold")
    for k in range(4):
        cells = [f"s{k}{j}" for j in range(8)]
        sheet.row(7.4, 1.1 + k, cells, BLUE if k == 1 else PALE, width=width)
        sheet.text(18, 1.1 + k, f"q{4 + k}")
    sheet.text(1.4, 4.6, "A: eight rows", weight="bold")
    for i in range(8):
        shades = [YELLOW if (i, k) == (2, 1) else PALE for k in range(4)]
        sheet.row(1.4, 5.7 + i, [f"a{i}{k}" for k in range(4)], shades, width=width, name=f"d{i}")
        cells = [f"b{i}{j}" for j in range(8)]
        sheet.row(7.4, 5.7 + i, cells, GREEN if i == 2 else PALE, width=width)
        sheet.text(18, 5.7 + i, f"q{8 + i}")
    sheet.text(7.4, 13.8, "B: the tile, which stays in registers", weight="bold")
    sheet.text(9.8, 15.1, "vmls.i16 q10, q5, d2[1]", "center", family="monospace", size=10)
    return sheet.page


def slots() -> Figure:
    sheet, colours = Sheet(17, 10), {"M": YELLOW, "V": BLUE, "I": GREEN, "T": GREEN}
    sheet.title(0, "With vector loads alone: 12 cycles")
    sheet.timeline(4, 1, {"first slot": "MMMMVVVVMMMM", "second slot": "." * 12}, colours)
    sheet.title(5.2, "With half of the data on the detour: 10 cycles")
    sheet.timeline(4, 6.2, {"first slot": "MMMMVMVMMM", "second slot": "IIIIT.T..."}, colours)
    return sheet.page


def quarters() -> Figure:
    sheet = Sheet(17, 7.2)
    feeds = ["1234", "234", "34", "24", "1", "2", "3"]
    for product, quarters in enumerate(feeds):
        x, y = (0.6 + 4.1 * product, 1.2) if product < 4 else (0.6 + 4.1 * (product - 4), 4.9)
        for place, name in enumerate(("11", "12", "21", "22")):
            colour = (BLUE if product < 4 else YELLOW) if str(place + 1) in quarters else "white"
            sheet.box(x + 1.2 + place % 2, y + place // 2, 1, name, colour)
        sheet.text(x, y + 0.5, f"P{product + 1}")
    sheet.title(0, "First pass: products that several quarters share")
    sheet.title(3.7, "Second pass: products for one quarter each")
    return sheet.page
