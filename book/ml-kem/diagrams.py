"""Drawings for the chapter on ML-KEM."""

from matplotlib.figure import Figure as Canvas

from armlattice.report.drawing import BLUE, GREEN, PALE, YELLOW, Sheet

Q = 3329


def compaction() -> Canvas:
    sheet, fields = Sheet(20, 6.4), [7, 4000, 12, 3500, 9, 2047, 3329, 1]
    kept = [lane for lane, field in enumerate(fields) if field < Q]
    spare = [""] * (len(fields) - len(kept))
    shades = [BLUE if lane in kept else PALE for lane in range(len(fields))]
    filled = [YELLOW] * len(kept) + ["white"] * len(spare)
    sheet.row(5.4, 0.2, fields, shades, width=1.8, name="fields")
    sheet.row(5.4, 1.5, [int(field < Q) for field in fields], shades, width=1.8, name="below q?")
    sheet.row(5.4, 3.4, [*kept, *spare], filled, width=1.8, name="row of the table")
    sheet.row(5.4, 4.7, [fields[k] for k in kept] + spare, filled, width=1.8, name="after tbl")
    return sheet.page


def batches() -> Canvas:
    sheet = Sheet(20, 5.8)
    for batch in range(9):
        sheet.text(6.2 + 1.6 * batch, 0, batch + 1, "center")
    sheet.text(5.15, 0, "batch", "right")
    for place in range(3):
        cells = [f"A{place}{batch // 3}" for batch in range(9)]
        sheet.row(5.4, 1.1 + 1.1 * place, cells, BLUE, width=1.6, name=f"place {place + 1}")
    sheet.row(5.4, 4.4, ["key"] * 9, GREEN, width=1.6, name="place 4")
    return sheet.page
