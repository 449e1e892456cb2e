"""The parts of the book that every experiment gets without asking."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from armlattice.backends.registry import DEFAULT, DETAILED, MODEL_BACKENDS
from armlattice.catalog.study import Study
from armlattice.report import markup, plots, sweeps, wording
from armlattice.report.dataset import Dataset, Figure, figure_of, notes
from armlattice.report.marks import Marks
from armlattice.report.markup import code
from armlattice.results import accuracy, claims, evidence, statistics, tables
from armlattice.results.ranking import COSTS, Ranking

UNJUDGED = ("unpublished", "quoted")
# A variant is shown with the first of these statuses that any of its builds has.
_STATUSES = ("failed", "caught", "passed", "skipped")
_MOST_UNFOLDED = 8
_MOST_COLUMNS = 4  # of figures, so that a table fits the page
_FINDINGS_NOTE = (
    "Modelled. A replay is an experiment on the cause. It recreates the published figure if it "
    "lies within the verdict's tolerance of it, and it changes no verdict."
)


def _sentences(*parts: str) -> str:
    """Joins the parts that are not empty."""
    return " ".join(part for part in parts if part)


def _with_errors(columns: list[str], rows: list[list[Any]]) -> tuple[list[str], list[list[Any]]]:
    """Shows the errors of modelled figures. One that a whole column shares goes in its heading."""
    headings, body = list(columns), [list(row) for row in rows]
    for index in range(len(columns)):
        filled = [row for row in body if index < len(row) and row[index] not in ("", wording.NONE)]
        margins = {wording.margin(row[index]) for row in filled}
        if len(margins) == 1:
            headings[index] += margins.pop()
            continue
        for row in filled:
            if wording.margin(row[index]):
                row[index] = wording.with_margin(row[index])
    return headings, body


def table(columns: list[str], rows: list[list[Any]], note: str = "", *, names: int = 0) -> str:
    """A table whose note also explains the marks and the errors that occur in its cells.

    If its first `names` columns name the rows, a wide table is cut into several that repeat those.
    """
    # markup.verdict ends the badge of a verdict that could flip with these two characters.
    could_flip = any("*`" in str(cell) for row in rows for cell in row)
    flip_note = wording.FLIP_NOTE if could_flip else ""
    has_errors = any(wording.margin(cell) for row in rows for cell in row)
    error_note = wording.ERROR_NOTE if has_errors else ""
    note = _sentences(note, error_note, flip_note, notes(rows))
    columns, rows = _with_errors(columns, rows)
    if not (names and rows):
        return markup.table(columns, rows, note)
    parts = []
    for start in range(names, len(columns), _MOST_COLUMNS):
        chosen = slice(start, start + _MOST_COLUMNS)
        filled = [row[:names] + row[chosen] for row in rows if any(row[chosen])]
        is_last = chosen.stop >= len(columns)
        parts.append(markup.table(columns[:names] + columns[chosen], filled, note * is_last))
    return "\n\n".join(parts)


def measured_cell(claim: Any) -> str:
    """Our figure for a row of claims.csv, with its mark if it was recorded."""
    _, measured, _, _ = wording.claim_cells(claim)
    return wording.Modelled(measured + str(claim.mark), claim.model_error)


def further_cell(claim: Any, column: str) -> str:
    """The figure `today` or `replayed` of a row of the book's verdicts, with its mark."""
    figure = wording.claim_figure(claim, getattr(claim, column))
    mark, error = (getattr(claim, f"{column}_{part}") for part in ("mark", "error"))
    return wording.Modelled(figure + mark, error)


def gain_cell(claim: Any) -> str:
    """The cost of the paper's method over that of `ours`."""
    return f"{figure_of(claim.ours_gain, claim.ours_gain_mark, claim.ours_gain_error):ratio}"


def _unit_note(claim: Any, metric: str) -> str:
    """Says what the figures of one claim are."""
    if claim.unit != claims.SPEED_UP:
        unit = "bytes of stack" if metric == "stack" else claim.unit.removeprefix("modelled ")
        return f"A plain number is in {unit}, so less is better."
    if metric in COSTS:
        return "A ratio is a speed-up, so more is better."
    return f"A ratio is the baseline's {metric} over the method's, so more is better."


def _claims_table(metric: str, shown: pd.DataFrame, note: str, one_source: bool) -> str:
    """A row for each claim as the default model has it, with gem5's figure where there is one."""
    in_gem5 = {
        claim.claim: measured_cell(claim)
        for claim in shown[shown.backend == DETAILED.name].itertuples()
    }
    modelled = shown[shown.backend == DEFAULT.name]
    several_sets = modelled.parameters.nunique() > 1
    letters, conditions = wording.conditions(modelled)

    rows = []
    units: dict[str, None] = {}
    for claim, letter in zip(modelled.itertuples(), letters, strict=True):
        units[_unit_note(claim, metric)] = None
        published, _, verdict, _ = wording.claim_cells(claim)
        about = [code(str(claim.operation))]
        about += [code(str(claim.parameters))] * several_sets
        source = [] if one_source else [markup.text(claim.source)]
        aside = " ".join([*source, markup.text(letter)]).strip()
        cells: dict[str, Any] = {
            "Operation": markup.Markup("<br>".join(filter(None, [*about, aside]))),
            ">Published": published,
            ">Its conditions": measured_cell(claim),
        }
        if in_gem5:
            cells[">In gem5"] = in_gem5.get(claim.claim, "")
        cells["Verdict"] = markup.verdict(verdict)
        cells[">Today"] = further_cell(claim, "today")
        if metric in COSTS:
            cells[">Our speed-up"] = gain_cell(claim)
        elif not math.isnan(claim.ours):  # type: ignore[arg-type]
            cells[f">Ours, {metric}"] = wording.amount(claim.ours) + claim.ours_gain_mark  # type: ignore[arg-type,operator]
        rows.append(cells)
    columns = list(dict.fromkeys(column for cells in rows for column in cells))
    gain = "Our speed-up is over the paper's method." if ">Our speed-up" in columns else ""
    note = _sentences(*units, gain, note, conditions, wording.assumptions(shown))
    return table(columns, [[cells.get(name, "") for name in columns] for cells in rows], note)


def scoreboard(data: Dataset, study: Study, source: str = "") -> str:
    """The headline claims in their deciding setting or, with `source`, all those of that table."""
    verdicts = data.verdicts
    deciding = verdicts[
        (verdicts.paper == study.name)
        & (verdicts.deciding == "yes")
        & (verdicts.verdict != "quoted")
    ]
    if source:
        deciding = deciding[deciding.source == source]
        shown = deciding
    else:
        shown = claims.headlines(data.catalog, deciding)

    every = deciding[deciding.backend == DEFAULT.name]
    listed = shown[shown.backend == DEFAULT.name]
    note = ""
    if not listed.empty:
        first = next(listed.itertuples())
        home = study.experiment.platform
        note = (
            f"Modelled on {wording.place(first)}, {first.backend} backend; today under "
            f"{home.compiler} -{home.level}. {wording.error_behind(first, data.accuracy)}"
        )
    if len(every) > len(listed):
        note += f" {wording.tally(every)}"
    # Cycles and bytes in one column would be taken for each other.
    metrics = [study.claims[name].metric for name in shown.claim]
    parts = [
        _claims_table(metric, shown.loc[[each == metric for each in metrics]], note, bool(source))
        for metric in dict.fromkeys(metrics)
    ]
    return "\n\n".join(parts) or table([], [])


def _recreated(claim: Any) -> str:
    if math.isnan(claim.replayed):
        return ""
    return "yes" if claims.is_replayed(claim) else "no"


def findings(data: Dataset, study: Study) -> str:
    """The claims that are not reproduced: each cause, and below it the claims that it explains."""
    verdicts = data.verdicts
    failing = verdicts[
        (verdicts.paper == study.name) & (verdicts.backend == DEFAULT.name) & (verdicts.cause != "")
    ]
    parts = []
    for cause, group in failing.groupby("cause", sort=False):
        rows = []
        for claim in group.itertuples():
            published, _, verdict, _ = wording.claim_cells(claim)
            rows.append([code(str(claim.claim)), published, measured_cell(claim)])
            rows[-1].append(markup.verdict(verdict))
            if group.replayed.notna().any():
                rows[-1].append(further_cell(claim, "replayed"))
                rows[-1].append(_recreated(claim))
        columns = ["Claim", ">Published", ">Its conditions", "Verdict", ">Replayed", "Recreated"]
        listed = markup.table(*_with_errors(columns[: len(rows[0])], rows))
        if len(rows) > _MOST_UNFOLDED:
            listed = f":::{{dropdown}} These {len(rows)} claims\n{listed}\n:::"
        heading = "Unexplained" if cause == claims.UNEXPLAINED else "Cause"
        said = "" if cause == claims.UNEXPLAINED else markup.text(cause)
        parts += [f"**{heading}.** {said}", listed]
    if not parts:
        return "*No claim that this run or a recorded one judged needs a cause.*"
    could_flip = wording.FLIP_NOTE if (failing.could_flip == "yes").any() else ""
    marks = notes([*failing.mark, *failing.replayed_mark])
    note = _sentences(_FINDINGS_NOTE, could_flip, wording.assumptions(failing), marks)
    return "\n\n".join([*parts, "{.note-below}\n" + markup.text(note)])


def folded_claims(data: Dataset, study: Study) -> str:
    """For a paper whose scoreboard shows only the headlines: each of its tables, folded away."""
    listed = list(study.paper.claims.values()) if study.paper else []
    if all(claim.headline for claim in listed):
        return ""
    sources = dict.fromkeys(claim.source for claim in listed if not claim.quoted)
    boards = [f"**{markup.text(name)}**\n\n{scoreboard(data, study, name)}" for name in sources]
    return "\n\n".join(["::::{dropdown} Every claim", *boards, "::::"])


def _axis_label(claim: Any, axis: str) -> str:
    value = str(getattr(claim, axis))
    return f"-{value}" if axis == "level" else value


def _verdict_grid(verdicts: pd.DataFrame, axes: list[str], note: str) -> str:
    """A row for each published claim, and a column for each combination of values on `axes`."""
    judged = verdicts[~verdicts.verdict.isin(UNJUDGED)]
    columns: dict[str, dict[str, Any]] = {}
    for claim in judged.sort_values(axes, kind="stable").itertuples():
        heading = " ".join(_axis_label(claim, axis) for axis in axes)
        figure = markup.text(wording.with_margin(measured_cell(claim)))
        cell = f"{figure}<br>{markup.verdict(f'{claim.verdict} {wording.assumed(claim)}')}"
        columns.setdefault(heading, {})[str(claim.claim)] = markup.Markup(cell)
    rows = [
        [code(name), *(column.get(name, "") for column in columns.values())]
        for name in judged.claim.unique()
    ]
    error_note = wording.ERROR_NOTE if (judged.model_error > 0).any() else ""
    note = _sentences(note, error_note, wording.assumptions(judged))
    return table(["Claim", *columns], rows, note, names=1)


def by_compiler(data: Dataset, study: Study) -> str:
    """The verdicts on the paper's own core, for each compiler and level of optimisation."""
    home = study.experiment.platform
    verdicts = data.verdicts
    at_home = verdicts[
        (verdicts.paper == study.name)
        & (verdicts.core == home.core)
        & (verdicts.target == home.target)
        & (verdicts.backend == DEFAULT.name)
    ]
    distinct = at_home[~at_home.verdict.isin(UNJUDGED)].groupby("claim").verdict.nunique()
    note = (
        f"Modelled on {home.core}, {home.target}. "
        f"{(distinct == 1).sum()} of {len(distinct)} verdicts are the same in every column."
    )
    return _verdict_grid(at_home, ["compiler", "level"], note)


def by_backend(data: Dataset, study: Study) -> str:
    verdicts = claims.headline(data.catalog, data.verdicts[data.verdicts.paper == study.name])
    note = "Figures from qemu and gem5 are modelled. Those from hardware carry a 95% interval."
    return _verdict_grid(verdicts, ["core", "backend", "target"], note)


def _remarks(builds: pd.DataFrame, status: str) -> list[str]:
    remarks = [
        f"Caught: {note}" if status == "caught" else f"Skipped: it {note}."
        for note in builds.note.unique()
        if note
    ]
    if status == "failed":
        remarks.append("It failed in this run; the run's messages say why.")
    return remarks


def _evidence(builds: pd.DataFrame) -> list[Any]:
    """The cells under Builds, Inputs, Proved and Constant time."""
    passed = builds[builds.status == "passed"]
    if passed.empty:
        return ["", "", "", ""]
    timing = []
    if traces := passed.traces.sum():
        timing.append(f"{traces:,.0f} traces agree.")
    if reason := builds.variable_time.max():
        timing.append(f"Variable time by design: {reason}")
    proved = dict.fromkeys(name for cell in passed.proved for name in cell.split())
    doubted = {name for cell in passed.not_proved for name in evidence.notes_in(cell)}
    proofs = ", ".join(name for name in proved if name not in doubted) or wording.NONE
    return [len(passed), f"{passed.cases.sum():,.0f}", proofs, " ".join(timing) or wording.NONE]


def checks(data: Dataset, study: Study) -> str:
    """How each variant of the study fared in this run's checks."""
    all_builds = data.variants[data.variants.paper == study.name]
    rows = []
    for name, entry in study.variants.items():
        builds = all_builds[all_builds.variant == name]
        if builds.empty:
            continue
        status = next(status for status in _STATUSES if status in builds.status.array)
        summary = " ".join([entry.variant.summary, *_remarks(builds, status)])
        rows.append([code(name), summary, markup.verdict(status), *_evidence(builds)])
    if not rows:
        return "*Nothing of this experiment was run for this book. Its figures are recorded ones.*"
    columns = ["Variant", "What it is", "Status", ">Builds", ">Inputs", "Proved", "Constant time"]
    return markup.table(columns, rows)


def _cell(row: Any, baseline: Any, above: Any) -> str:
    """A cost and its speed-up. Only a figure from a real machine has samples, and so a spread.

    `above` is the same figure of the variant that is ranked just before this one.
    """
    cell = format(Figure(row.value, row.mark))
    if above is not None and accuracy.too_close(above.value, row.value, row.model_error):
        cell = f"{wording.CLOSE} {cell}"
    if row.samples:
        cell += f" ({wording.amount(row.q1)} to {wording.amount(row.q3)})"
    if baseline is not None and row.variant != "baseline":
        cell += f", {wording.ratio(baseline.value / row.value)}"
        if row.samples and baseline.samples:
            low, high = statistics.ratio_interval(
                statistics.unpack(baseline.samples), statistics.unpack(row.samples)
            )
            cell += wording.interval(low, high)
    return cell


def _ranking_plot(first: Any, ranked: list[Any], gallery: plots.Gallery) -> str:
    bars = [
        (str(row.variant), str(row.role), figure_of(row.value, row.mark, row.model_error))
        for row in ranked
    ]
    label = f"{first.unit}, {first.parameters} ({wording.setting(first)})"
    name = "-".join(str(getattr(first, axis)) for axis in (*tables.SETTING, "operation"))
    plot = plots.ranked_bars(bars, label, number="")
    return gallery.add(name, plot, caption=f"{first.operation}, fastest first.")


def _ranking_note(first: Any, methods: set[str]) -> str:
    spread = "Medians, with quartiles; speed-ups with a 95% interval." if first.samples else ""
    error = first.model_error
    cost = wording.margin(wording.Modelled("", error))
    gain = wording.margin(wording.Modelled("", accuracy.of_ratio(error, error)))
    return _sentences(
        f"In {first.unit}{cost}, with the speed-up over the baseline{gain}.",
        spread,
        f"On {wording.setting(first)}.",
        str(first.machine),
        str(first.conditions),
        f"Method: {'; '.join(sorted(methods))}.",
    )


def _ranking(
    data: Dataset, group: pd.DataFrame, gallery: plots.Gallery, *, plotted: bool
) -> Iterator[str]:
    """The variants of one operation in one setting. The plot shows the set that most have."""
    rows: list[Any] = list(group.itertuples())
    usual = group.groupby("parameters", sort=False).size().idxmax()
    ranked = [row for row in rows if row.parameters == usual]
    first = ranked[0]
    ranked.sort(key=lambda row: row.value)
    if plotted:
        yield _ranking_plot(first, ranked, gallery)

    sets = list(group.parameters.unique())
    found = {(row.variant, row.parameters): row for row in rows}
    names = list(dict.fromkeys([*(str(row.variant) for row in ranked), *group.variant]))
    before = {lower: upper for upper, lower in itertools.pairwise(names)}

    def cell(variant: str, parameters: str) -> str:
        if (variant, parameters) not in found:
            return ""
        return _cell(
            found[variant, parameters],
            baseline=found.get(("baseline", parameters)),
            above=found.get((before.get(variant), parameters)),
        )

    # This run's checks say nothing about a program that an earlier run recorded.
    checked = data.variants if first.mark == "" else data.variants.iloc[:0]
    marks = Marks.of(data.catalog.studies[first.paper], first, checked, data.measurements)
    body = [[code(name), *(cell(name, each) for each in sets)] for name in names]
    columns = ["Variant", *(f">{name}" for name in sets)]
    if any(map(marks.beside, names)):
        columns.insert(1, "Marks")
        for name, cells in zip(names, body, strict=True):
            cells.insert(1, marks.beside(name))
    close = any(text.startswith(wording.CLOSE) for cells in body for text in cells)
    note = _sentences(
        _ranking_note(first, methods=set(group.method)),
        wording.error_behind(first, data.accuracy),
        wording.CLOSE_NOTE if close else "",
        *Ranking(group).remarks(),
        *(remark for name in names for remark in marks.remarks(name)),
    )
    yield table(columns, body, note, names=len(columns) - len(sets))


def _costs_to_rank(data: Dataset, study: Study) -> pd.DataFrame:
    """All of this run's costs, and those recorded in the paper's own setting or on hardware."""
    home = study.experiment.platform
    measured = data.measurements
    costs = measured[(measured.paper == study.name) & measured.metric.isin(["cycles", "time"])]
    usual_compiler = (costs.compiler == home.compiler) & (costs.level == home.level)
    usual_place = (costs.core == home.core) & (costs.target == home.target)
    on_hardware = ~costs.backend.isin(list(MODEL_BACKENDS))
    from_this_run = costs.mark == ""
    return costs[usual_compiler & (usual_place | on_hardware) | from_this_run]


def all_variants(data: Dataset, study: Study, gallery: plots.Gallery) -> str:
    """A whole page: every variant's checks, ranks and plots."""
    parts = [
        f"# {markup.text(study.name)}: every variant",
        markup.text(study.experiment.title) + ". [The table of results](/results.md) has the "
        "figures on other cores and under other compilers too.",
        "## Checks in this run",
        checks(data, study),
    ]
    if study.paper:
        parts += ["## Claims that are not reproduced", findings(data, study)]
        parts += ["## Verdicts by compiler", by_compiler(data, study)]
        parts += ["## Verdicts by core and backend", by_backend(data, study)]
    for name in study.sweeps:
        parts += sweeps.section(study, name, data.measurements, gallery)
    for operation, costs in _costs_to_rank(data, study).groupby("operation", sort=False):
        parts.append(f"## {code(str(operation))}")
        for _, group in costs.groupby([*tables.SETTING, "metric"], sort=False):
            first = next(group.itertuples())
            from_this_run = bool((group.mark == "").any())
            on_hardware = first.backend not in MODEL_BACKENDS
            plotted = operation in study.kernels and (from_this_run or on_hardware)
            parts.append(f"### {markup.text(wording.setting(first))}")
            parts.extend(_ranking(data, group, gallery, plotted=plotted))
    return "\n\n".join(parts) + "\n"
