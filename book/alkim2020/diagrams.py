"""Drawings for the Cortex-M4 chapter."""

from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from armlattice.report import plots

INK, RESULT, PLAIN, UNUSED = "#333333", "#fbe3b0", "#cfe6f5", "#eeeeee"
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


def registers() -> Canvas:
    page = Canvas((plots.WIDTH, 2.3), layout="constrained")
    for axes, (title, steps) in zip(page.subplots(1, 3), METHODS.items(), strict=True):
        for row, (instruction, *halves) in enumerate(steps):
            axes.text(
                -0.06, row + 0.4, instruction, ha="right", va="center", family="monospace", size=9
            )
            width = 2 / len(halves)
            for k, text in enumerate(halves):
                colour = RESULT if text == "result" else PLAIN if text else UNUSED
                axes.add_patch(Rectangle((k * width, row), width, 0.8, fc=colour, ec=INK, lw=0.6))
                axes.text((k + 0.5) * width, row + 0.4, text, ha="center", va="center", size=9)
        for place, half in ((0.5, "top"), (1.5, "bottom")):
            axes.text(place, -0.1, half, ha="center", size=8, color=INK)
        axes.set(xlim=(-0.95, 2.05), ylim=(3.9, -0.5))
        axes.set_title(title, size=10)
        axes.axis("off")
    return page


def passes() -> Canvas:
    """The first and the last pass of NewHope-Compact's 3 + 4."""
    page = Canvas((plots.WIDTH, 2.6), layout="constrained")
    panels = {"Three layers: words far apart": 16, "Four layers: neighbouring words": 2}
    for axes, (title, step) in zip(page.subplots(2), panels.items(), strict=True):
        for k in range(16):
            left, label = k + 0.25 * (k // 2), f"a[{k // 2 * step + k % 2}]"
            axes.add_patch(Rectangle((left, 0), 1, 0.8, fc=PLAIN, ec=INK, lw=0.6))
            axes.text(left + 0.5, 0.4, label, ha="center", va="center", size=7.5)
        ends = [(1, 1 + 2.25 * apart) for apart in (4, 2, 1)] + [(0.5, 1.5)] * (step == 2)
        for layer, (start, end) in enumerate(ends):
            height = 2 - 0.3 * layer
            colour = plots.COLOURS[7] if layer == 3 else INK
            axes.plot([start, start, end, end], [0.8, height, height, 0.8], color=colour, lw=0.9)
        axes.text(17.75, 1.6, title, ha="right", va="center")
        axes.set(xlim=(-0.1, 17.85), ylim=(-0.1, 2.1))
        axes.axis("off")
    return page
