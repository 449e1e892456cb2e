"""Drawings for the Scabbard chapter."""

from matplotlib.figure import Figure as Canvas

from armlattice.report.drawing import BLUE, GREEN, PALE, YELLOW, Sheet

GRID = (("a3", "a2+a3", "a2"), ("a1+a3", "all four", "a0+a2"), ("a1", "a0+a1", "a0"))


def direct() -> Canvas:
    sheet = Sheet(21, 10.6)
    for top, title in ((0, "The C code: two passes"), (5.6, "Direct Mapping: one pass")):
        sheet.title(top, title)
        sheet.row(0.2, top + 2.3, [f"a{k}" for k in range(4)], width=1.1)
        for u, row in enumerate(GRID):
            colours = [BLUE if len(name) == 2 else YELLOW for name in row]
            sheet.row(13.4, top + 1.3 + u, row, colours, width=2.45)
    for u, row in enumerate(GRID):
        sheet.row(6.6, 1.3 + u, [row[2], row[0]], PALE, width=2.4)
    sheet.text(9, 4.3, "stored, and loaded again", "center")
    sheet.arrow((4.8, 2.8), (6.4, 2.8))
    sheet.arrow((11.6, 2.8), (13.2, 2.8))
    sheet.arrow((4.8, 8.4), (13.2, 8.4))
    sheet.text(9, 7.2, "five additions in registers", "center")
    return sheet.page


def window() -> Canvas:
    """With four lanes to a register in place of eight."""
    sheet = Sheet(19.4, 7.4)
    sheet.row(2.6, 0.2, list(range(11)), "white", width=1.5, name="sum")
    for step in range(4):
        cells = [f"+ a{step} × (b0 … b3)", f"+ a{step} × (b4 … b7)"]
        sheet.row(2.6 + 1.5 * step, 1.7 + 1.4 * step, cells, [YELLOW, BLUE], width=6)
        sheet.text(2.35, 1.7 + 1.4 * step, f"step {step}", "right")
    return sheet.page


def toeplitz() -> Canvas:
    sheet, entries = Sheet(17, 6.6), [-2, -3, -4, 1, 2, 3, 4]
    sheet.title(0, "The matrix")
    for i in range(4):
        cells = [entries[3 + i - j] for j in range(4)]
        sheet.row(0.3, 1.2 + i, cells, [BLUE, YELLOW, PALE, PALE], width=1.2)
    sheet.text(8, 0, "One array in memory", weight="bold")
    sheet.row(8, 1.2, entries, "white", width=1.2)
    for j, colour in enumerate((BLUE, YELLOW, PALE, PALE)):
        sheet.row(8 + 1.2 * (3 - j), 2.4 + j, entries[3 - j : 7 - j], colour, width=1.2)
        sheet.text(7.8 + 1.2 * (3 - j), 2.4 + j, f"column {j}", "right", size=8.5)
    return sheet.page


def overlap() -> Canvas:
    sheet, colours = Sheet(17, 7.4), {"K": GREEN, "P": YELLOW}
    for top, title, integer, vector in (
        (0, "One after the other", "KKK..KKK..KK", "...PP...PP.."),
        (3.8, "Side by side", "KKKKKKKKKKKK", "...PP.PP.PP."),
    ):
        sheet.title(top, title)
        for y, name, letters in ((1.1, "integer pipes", integer), (2.1, "vector pipes", vector)):
            shades = [colours.get(letter, "white") for letter in letters]
            sheet.row(4.5, top + y, [letter.strip(".") for letter in letters], shades, name=name)
    return sheet.page
