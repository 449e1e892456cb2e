"""The cards of the book's front page: one for each paper, with the answer at a glance."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from armlattice.backends.registry import DEFAULT
from armlattice.catalog.study import Study
from armlattice.report import markup, pages, wording
from armlattice.report.dataset import RECORDED, STALE, Dataset
from armlattice.results import claims

_MARKS = {
    RECORDED: "marks a figure from a recorded run, and not from the run that built this book.",
    STALE: "marks a recorded figure that is stale, since the code or the model has changed.",
    wording.PLUS_MINUS: "gives the timing model's median error against the real chip.",
    "*": "marks a verdict that could change within the model's error.",
    wording.ASSUMED: "marks a verdict that rests on an assumption which no chip has confirmed.",
}


class Deck:
    """Cards in reading order. Each mark is explained on the first card that has it."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._unexplained = dict(_MARKS)

    def _legend(self, shown: Iterable[str]) -> str:
        text = "".join(shown)
        new = [mark for mark in self._unexplained if mark in text]
        return " ".join(f"{mark} {self._unexplained.pop(mark)}" for mark in new)

    def card(
        self, study: Study, link: str, lead: str, answers: Sequence[tuple[str, str, str]], foot: str
    ) -> str:
        """Each answer is a question, a figure and a remark. The remark may be Markup."""
        shown = [text for _, figure, remark in answers for text in (figure, remark)]
        legend = self._legend(shown)
        parts = [
            f"::::{{card}}\n:class-card: answer\n:shadow: none\n\n"
            f"**[{markup.text(study.experiment.title)}]({link}.md)**",
            markup.text(lead),
        ]
        lines = [
            f"<span>{markup.text(question)}</span> <b>{markup.text(figure)}</b> "
            f"<span>{markup.text(remark)}</span>"
            for question, figure, remark in answers
        ]
        if lines:  # Sphinx refuses an empty container.
            parts += [":::{container} answers", *lines, ":::"]
        parts += ["{.note-below}\n" + markup.text(note) for note in (foot, legend) if note]
        return "\n\n".join([*parts, "::::"])

    def of_paper(self, study: Study, link: str, name: str = "", subject: str = "") -> str:
        """The card for one claim, by default the first headline. `subject` is what it measures."""
        assert study.paper
        rows = self._data.verdicts
        rows = rows[(rows.paper == study.name) & (rows.deciding == "yes")]
        rows = rows[(rows.backend == DEFAULT.name) & ~rows.verdict.isin(pages.UNJUDGED)]
        leading = rows[rows.claim == name] if name else claims.headlines(self._data.catalog, rows)
        if leading.empty:
            return self.card(study, link, "None of its claims has been measured.", [], "")
        claim: Any = next(leading.itertuples())
        published, _, verdict, _ = wording.claim_cells(claim)
        unit = "as fast" if claim.unit == claims.SPEED_UP else claim.unit.removeprefix("modelled ")
        measured = pages.measured_cell(claim)
        judged = f"{markup.text(wording.margin(measured))} {markup.verdict(verdict)}"
        gain = pages.gain_cell(claim)
        answers = [
            ("The claim", published, unit),
            ("Under its conditions", measured, markup.Markup(judged)),
            ("Today", pages.further_cell(claim, "today"), _today(claim, unit)),
            ("Our own code", gain, "as fast as its method" * (gain != wording.NONE)),
        ]
        who = [f"{author.split()[-1]} et al." for author in study.paper.authors[:1]]
        subject = subject or f"The operation {claim.operation} on {wording.place(claim)}."
        lead = f"{', '.join([*(who or ['Unsigned']), str(study.paper.year)])}. {subject}"
        return self.card(study, link, lead, answers, _others(rows.verdict.tolist()))


def _others(verdicts: list[str]) -> str:
    counts = (f"{verdicts.count(word)} {word}" for word in wording.VERDICTS if word in verdicts)
    return f"The verdicts on all its published figures: {', '.join(counts)}."


def _today(claim: Any, unit: str) -> str:
    if math.isnan(claim.today):
        return ""
    if claim.unit != claims.SPEED_UP:
        return unit
    margin = 0 if math.isnan(claim.today_error) else claim.today_error
    if claim.today > 1 + margin:
        return "still a gain"
    return "now a loss" if claim.today < 1 - margin else "no gain is left"
