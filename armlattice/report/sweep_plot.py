"""A sweep's plot: its first option along the axis, and a line for each value of the others."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from armlattice.catalog.study import Study
from armlattice.report import plots, sweeps
from armlattice.results.ranking import Ranking

_PANEL_HEIGHT = 3
_TITLE_LETTERS = 70
_LINE_STYLES = ("-", "--", ":", "-.")
_MOST_IN_A_LEGEND = 12


def _panel(axes: Axes, study: Study, name: str, ranking: Ranking) -> None:
    entries = study.sweeps[name]
    (across, values), *others = entries[0].variant.sweep.items()
    lines: dict[str, list[float]] = {}
    for entry in entries:
        label = ", ".join(f"{macro}={entry.variant.options[macro]}" for macro, _ in others)
        lines.setdefault(label, []).append(ranking.speed_ups.get(entry.name, float("nan")))
    for index, (label, heights) in enumerate(lines.items()):
        axes.plot(
            range(len(values)),
            heights,
            label=f" {label}",  # Matplotlib hides a label that starts with an underscore.
            color=plots.LINE_COLOURS[index % len(plots.LINE_COLOURS)],
            marker=plots.MARKERS[index % len(plots.MARKERS)],
            linestyle=_LINE_STYLES[index % len(_LINE_STYLES)],
        )
    axes.set_xticks(range(len(values)), values)
    axes.set(xlabel=across, ylabel=f"speed-up over {ranking.reference}")
    axes.set_title(textwrap.fill(sweeps.heading(ranking), _TITLE_LETTERS), fontsize=9)
    axes.grid(axis="y")
    if others and len(lines) <= _MOST_IN_A_LEGEND:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)


def plot(study: Study, name: str, rankings: Sequence[Ranking]) -> Canvas:
    page = Canvas((plots.WIDTH, _PANEL_HEIGHT * max(len(rankings), 1)), layout="constrained")
    if not rankings:
        page.text(0.5, 0.5, f"No point of the sweep {name} was timed.", ha="center")
    for index, ranking in enumerate(rankings, 1):
        _panel(page.add_subplot(len(rankings), 1, index), study, name, ranking)
    return page
