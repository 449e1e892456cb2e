"""Drawings for the chapter on ML-DSA."""

from matplotlib.figure import Figure as Canvas

from armlattice.report.drawing import BLUE, GREEN, PALE, YELLOW, Sheet


def widths() -> Canvas:
    sheet = Sheet(20, 3)
    sheet.row(5.6, 0.3, ["32 bits"] * 4, BLUE, width=3.5, name="modulo 8380417")
    sheet.row(5.6, 1.7, ["16"] * 8, YELLOW, width=1.75, name="modulo 3329")
    return sheet.page


def early_masks() -> Canvas:
    sheet = Sheet(20, 8.6)
    sheet.title(0, "One attempt after another")
    sheet.row(4.4, 1.1, ["mask 1", "hash 1", "mask 2", "hash 2"], [BLUE, GREEN] * 2, width=3.8)
    sheet.row(4.4, 2.1, ["mask 1", "idle", "mask 2", "idle"], [BLUE, "white"] * 2, width=3.8)
    sheet.title(4.4, "With the next mask queued early")
    sheet.row(4.4, 5.5, ["mask 1", "hash 1", "hash 2"], [BLUE, GREEN, GREEN], width=3.8)
    sheet.row(4.4, 6.5, ["mask 1", "mask 2", "mask 3"], [BLUE, BLUE, PALE], width=3.8)
    for top in (1.1, 5.5):
        sheet.text(4.15, top, "one place", "right")
        sheet.text(4.15, top + 1, "the others", "right")
    return sheet.page
