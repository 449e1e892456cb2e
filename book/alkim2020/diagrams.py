"""Drawings for the Cortex-M4 chapter."""

from matplotlib.figure import Figure as Canvas

from armlattice.report import plots
from armlattice.report.drawing import BLUE, INK, PALE, YELLOW, Sheet

# Each step: its instruction, then the register's top and bottom halves. One text fills the word.
METHODS: dict[str, list[tuple[str, ...]]] = {
    "Montgomery, before": [
        ("smulbb", "p = a·w"),
        ("smulbb", "", "m = p/q"),
        ("smulbt", "m·q"),
        ("usub16", "result", "0"),
    ],
    "Montgomery, the paper's": [
        ("smulbb", "p = a·w"),
        ("smulbb", "", "m = −p/q"),
        ("smlabt", "result", "0"),
    ],
    "Plantard": [("smulwb", "", "m"), ("smlabb", "result", "")],
}


def packed() -> Canvas:
    """Two butterflies modulo 17, with the twiddle 4."""
    sheet = Sheet(17, 7.8)
    for x, half in ((10.5, "top half"), (14.5, "bottom half")):
        sheet.text(x, 0, half, "center")
    steps = {
        "u": ([3, 5], BLUE),
        "v": ([2, 6], BLUE),
        "temp = 4v, reduced": ([8, 7], PALE),
        "uadd16: u + temp": ([11, 12], YELLOW),
        "usub16: u − temp": ([-5, -2], YELLOW),
    }
    for row, (name, (halves, colour)) in enumerate(steps.items()):
        sheet.row(8.5, 1.1 + 1.3 * row, halves, colour, width=4, name=name)
    return sheet.page


def registers() -> Canvas:
    sheet, y = Sheet(17, 14.4), 0.0
    for title, steps in METHODS.items():
        sheet.title(y, title)
        for instruction, *halves in steps:
            y += 1.1
            colours = [YELLOW if text == "result" else BLUE if text else PALE for text in halves]
            sheet.row(6, y, halves, colours, width=9 / len(halves), name=instruction)
        y += 1.5
    return sheet.page


def passes() -> Canvas:
    """The first and the last pass of NewHope-Compact's 3 + 4."""
    sheet = Sheet(21.6, 9.4)
    panels = {"Three layers: words far apart": 16, "Four layers: neighbouring words": 2}
    for top, (title, step) in zip((0, 4.8), panels.items(), strict=True):
        sheet.title(top, title)
        for word in range(8):
            sheet.row(0.2 + 2.68 * word, top + 3.2, [word * step, word * step + 1], width=1.22)
        ends = [(1.42, 1.42 + 2.68 * apart) for apart in (4, 2, 1)] + [(0.8, 2.0)] * (step == 2)
        for layer, (start, end) in enumerate(ends):
            high, low = top + 1.3 + 0.45 * layer, top + 3.2
            colour = plots.COLOURS[7] if layer == 3 else INK
            sheet.axes.plot([start, start, end, end], [low, high, high, low], color=colour, lw=0.9)
    return sheet.page
