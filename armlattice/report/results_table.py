"""The book's table of every result, which the reader can sort, filter and download."""

from pathlib import Path
from typing import Any

import pandas as pd
from itables import JavascriptFunction, options, to_html_datatable
from itables.javascript import generate_init_offline_itables_html

from armlattice.backends.registry import DEFAULT, MODEL_BACKENDS
from armlattice.files import read_text
from armlattice.report.dataset import RECORDED, STALE, Dataset
from armlattice.results import tables
from armlattice.results.csvfile import Sheet

CSV, HTML = "results.csv", "results-table.html"
"""Their names among the book's sources."""
METRICS = ["cycles", "stack", "code"]
_NAMES = ["variant", "operation", "parameters", "core"]
_CONDITIONS = ["compiler", "backend", "target", "paper", "role", "origin"]
_ORIGINS = {"": "this run", RECORDED: "recorded", STALE: "recorded, stale"}
_PEER_TEXTS = ["source", "core", "backend", "toolchain", "operation", "parameters"]
_ORIGINALS = "-originals"
_NUMBER = JavascriptFunction(
    """function (value, use) {
        if (value === null || Number.isNaN(value)) return use === "display" ? "\N{EN DASH}" : "";
        return use === "display" ? value.toLocaleString("en") : value;
    }"""
)
# DataTables takes its dark colours from a class, and the book's theme sets an attribute.
_FOLLOW_THEME = """<script type="module">
const root = document.documentElement;
const follow = () => root.classList.toggle("dark", root.dataset.theme === "dark");
new MutationObserver(follow).observe(root, {attributeFilter: ["data-theme"]});
follow();
</script>"""


def _own(data: Dataset) -> pd.DataFrame:
    """A row for each variant, workload and setting. Hardware may give a time and no cycles."""
    figures = data.measurements[data.measurements.metric.isin([*METRICS, "time"])]
    figures = figures.assign(compiler=figures.compiler + " -" + figures.level)
    key = [name for name in (*_NAMES, *_CONDITIONS) if name != "origin"]
    values = figures.pivot(index=key, columns="metric", values="value")
    origins = figures.groupby(key, sort=False).mark.max().map(_ORIGINS).rename("origin")
    return origins.to_frame().join(values).reset_index()


def _peer_file(path: Path) -> pd.DataFrame:
    """Such a file has only the columns for what was measured."""
    present = Sheet(path, read_text(path, tables.MAX_BYTES), ["operation", "cycles"]).header
    texts = [name for name in _PEER_TEXTS if name in present]
    found = tables.read_columns(path, texts=texts, numbers=[n for n in METRICS if n in present])
    found = found.assign(**{name: "" for name in _PEER_TEXTS if name not in present})
    # A peer is named after its repository, which is the first word of its source.
    return found.assign(
        variant=found.source.str.extract(r"^(?:\S+/)?(\S+)", expand=False),
        paper=path.stem.removesuffix(_ORIGINALS),
        role="original" if path.stem.endswith(_ORIGINALS) else "peer",
        compiler=found.toolchain,
        origin="recorded from " + found.source,
    )


def _is_at_home(data: Dataset, row: Any) -> bool:
    """Whether a row is in its experiment's own setting. Such rows are shown first."""
    study = data.catalog.studies.get(row.paper)
    home = study.experiment.platform if study else None
    place = (row.core, row.compiler, row.backend)
    return bool(home and place == (home.core, f"{home.compiler} -{home.level}", DEFAULT.name))


def table(data: Dataset) -> pd.DataFrame:
    files = (path for root in data.catalog.roots for path in sorted(root.glob("data/peers/*.csv")))
    paths = (path for path in files if path.stem.removesuffix(_ORIGINALS) in data.catalog.studies)
    joined = pd.concat([_own(data), *map(_peer_file, paths)], ignore_index=True)
    timed = ["time"] if "time" in joined else []
    joined = joined.reindex(columns=[*_NAMES, *METRICS, *_CONDITIONS, *timed])
    joined[METRICS + timed] = joined[METRICS + timed].round()
    joined["elsewhere"] = [not _is_at_home(data, row) for row in joined.itertuples()]
    modelled = joined.backend.isin(list(MODEL_BACKENDS))
    joined["backend"] = joined.backend.mask(modelled, joined.backend + " (modelled)")
    joined = joined.fillna(dict.fromkeys(_CONDITIONS, ""))
    # Operations stay in their experiment's order, which starts with its central kernel.
    joined["place"] = joined.groupby(["paper", "operation"], sort=False).ngroup()
    order = ["elsewhere", "paper", "core", "backend", "place", "parameters", "cycles"]
    ordered = joined.sort_values(order, kind="stable", ignore_index=True)
    return ordered.drop(columns=["elsewhere", "place"])


def write(data: Dataset, sources: Path) -> None:
    """The page carries the whole library, since a browser loads no module from a local file."""
    results = table(data)
    tables.write(sources / CSV, results)
    numbers = [place for place, name in enumerate(results) if name in (*METRICS, "time")]
    texts = [place for place in range(len(results.columns)) if place not in numbers]
    headings = {"time": "nanoseconds", "paper": "experiment", "parameters": "set"}
    shown = to_html_datatable(
        results.rename(columns=headings).rename(columns=str.capitalize),
        table_id="results",
        connected=False,
        display_logo_when_loading=False,
        maxBytes=0,
        format_floats_in_python=False,
        pageLength=25,
        text_in_header_can_be_selected=False,  # A click on it then sorts.
        scrollX=True,
        fixedColumns={"start": 1},
        style="width:100%",
        layout={"topStart": "search", "topEnd": "buttons"},
        buttons=[
            {
                "extend": "csvHtml5",
                "text": "Download these rows as CSV",
                "filename": "armlattice-results",
                "exportOptions": {"orthogonal": "export", "escapeExcelFormula": True},
            }
        ],
        columnDefs=[
            {"targets": numbers, "render": _NUMBER, "type": "num", "searchable": False},
            {"targets": texts, "columnControl": [["searchList"]]},
        ],
    )
    library = generate_init_offline_itables_html(options.dt_bundle)
    (sources / HTML).write_text(library + shown + _FOLLOW_THEME, encoding="utf-8")
