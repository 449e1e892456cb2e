"""The tables and plots of the pages that span the papers."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from armlattice.report import markup, plots, wording
from armlattice.report.dataset import Dataset, Figure
from armlattice.report.markup import code
from armlattice.report.pages import further_cell, measured_cell, table
from armlattice.results import verdict
from armlattice.results.claims import UNEXPLAINED, by_kind, is_replayed
from armlattice.toolchain.targets import TARGETS

# For each paper: its central kernel, and a whole operation, as (label, operation, parameters).
SHOWN = {
    "park2018": (
        ("Lizard's product", "matmul", "lizard-cca-n536"),
        ("Lizard, key generation", "keygen", "lizard-cca-n536"),
    ),
    "azarderakhsh2015": (
        ("Ring-LWE's NTT", "ntt", "ringlwe-256"),
        ("Ring-LWE, encryption", "encrypt", "ringlwe-256"),
    ),
    "kwon2022": (
        ("Sable's product", "matvec", "sable"),
        ("Sable, decapsulation", "decaps", "sable"),
    ),
    "haetae-armv8": (
        ("HAETAE, verification", "verify", "haetae-v2-120"),
        ("HAETAE, signing", "sign", "haetae-v2-120"),
    ),
    "alkim2020": (
        ("Kyber's NTT", "ntt", "kyber"),
        ("Kyber-768, decapsulation", "decaps", "kyber-r2-768"),
    ),
}
REBUILT = {"verify": "reductions"}  # all of HAETAE's `paper` that verification runs
SCHEMES = {
    "lizard-cca-n536": ("keygen", "", ""),
    "ringlwe-256": ("keygen", "encrypt", "decrypt"),
    **dict.fromkeys(("florete", "espada", "sable"), ("keygen", "encaps", "decaps")),
    "haetae-v2-120": ("keygen", "sign", "verify"),
    **dict.fromkeys(
        ("newhope-1024", "newhope-compact-768", "ml-kem-768"), ("keygen", "encaps", "decaps")
    ),
}
MINUTES = {"park2018": 1, "azarderakhsh2015": 1, "kwon2022": 1, "haetae-armv8": 1.5, "alkim2020": 2}


def gain(data: Dataset, paper: str, operation: str, parameters: str, **axes: str) -> Figure:
    study = data.catalog.studies[paper]
    variants = (REBUILT.get(operation, "paper"), "ours")
    old, new = (data.figure(study, operation, parameters, v, **axes) for v in variants)
    return old / new


def beyond(data: Dataset, gallery: plots.Gallery) -> str:
    bars = [
        (
            f"{label} ({data.catalog.studies[paper].experiment.platform.core})",
            "ours",
            gain(data, paper, *what),
        )
        for paper, rows in SHOWN.items()
        for label, *what in rows
    ]
    page = plots.ranked_bars(
        bars, "modelled speed-up over the paper's method (qemu backend)", "ratio"
    )
    page.axes[0].axvline(1, color="#333333", linestyle=":")
    caption = "How far this project's variants go beyond the papers', each on the paper's own core."
    return gallery.add("beyond", page, caption)


def _deciding(data: Dataset, paper: str) -> Any:
    rows = data.verdicts
    rows = rows[(rows.paper == paper) & (rows.deciding == "yes") & (rows.backend == "qemu")]
    return rows[~rows.verdict.isin(["quoted", "unpublished"])]


def tallies(data: Dataset) -> str:
    words = ("reproduced", "exceeded", "partial", "not-reproduced", "inconclusive")
    rows = []
    for paper in SHOWN:
        for kind, listed in by_kind(_deciding(data, paper)).items():
            counts = [(listed.verdict == word).sum() for word in words]
            counts.append(sum(map(is_replayed, listed.itertuples())))
            counts.append((listed.cause == UNEXPLAINED).sum())
            label = f"{kind.capitalize()}s"
            if resting := (listed.assumption != "").sum():
                label += f", {resting} {wording.ASSUMED}"
            rows.append([code(paper), label, *(int(count) or "" for count in counts)])
    shown = data.verdicts[data.verdicts.paper.isin(list(SHOWN))]
    note = (
        "Modelled, on the qemu backend, under each paper's conditions. A tie is a published ratio "
        f"of at most {wording.ratio(verdict.SMALLEST_GAIN)}. The last two columns count among the "
        f"claims that are not reproduced. {wording.assumptions(shown)}"
    )
    columns = (*words, "replayed", UNEXPLAINED)
    return table(["Paper", "Claims", *(f">{word}" for word in columns)], rows, note)


def portability(data: Dataset) -> str:
    """A row for each core on which any of the central kernels was timed."""
    rows = []
    for core, described in data.catalog.cores.items():
        cells = []
        for paper, ((_, operation, name), _) in SHOWN.items():
            home = data.catalog.studies[paper].experiment.platform.target
            target = home if home in described.targets else next(iter(described.targets))
            cells.append(f"{gain(data, paper, operation, name, core=core, target=target):ratio}")
        if set(cells) != {wording.NONE}:
            rows.append([code(core), *cells])
    note = "Ours over the paper's method. Modelled, on the qemu backend."
    return table(["Core", *(f">{label}" for (label, _, _), _ in SHOWN.values())], rows, note)


def schemes(data: Dataset) -> str:
    rows = []
    for name, operations in SCHEMES.items():
        study, scheme = data.catalog.scheme(name)
        sent = next(scheme.lengths[field] for field in ("ct", "c", "sm") if field in scheme.lengths)
        costs = (f"{data.figure(study, operation, name, 'ours')}" for operation in operations)
        rows.append(
            [
                code(name),
                code(study.experiment.platform.core),
                f"{scheme.lengths['pk']:,}",
                f"{sent:,}",
                *costs,
            ]
        )
    columns = ["Scheme", "Core", ">Key", ">Sent", ">Generate", ">Send", ">Receive"]
    note = "Bytes in the public key and in a ciphertext or signature, and our modelled cycles."
    return table(columns, rows, note)


def tolerance(claim: Any) -> str:
    if claim.verdict == "inconclusive":
        return wording.NONE
    if claim.unit == "speed-up":
        return " to ".join(map(wording.ratio, verdict.reproducing(claim.published)))
    return f"±{TARGETS[claim.target].tolerance:.0%}"


def appendix(data: Dataset) -> str:
    parts = []
    for paper, minutes in MINUTES.items():
        rows = []
        for claim in _deciding(data, paper).itertuples():
            published, _, word, _ = wording.claim_cells(claim)
            rows.append(
                [
                    claim.claim,
                    published,
                    tolerance(claim),
                    measured_cell(claim),
                    markup.verdict(word),
                    further_cell(claim, "today"),
                ]
            )
        columns = ["Claim", ">Published", ">Tolerance", ">Its conditions", "Verdict", ">Today"]
        claims = table(columns, rows, wording.assumptions(_deciding(data, paper)))
        title = data.catalog.studies[paper].experiment.title
        parts += [
            f"**[{markup.text(title)}]({paper}/index.md)**",
            f"```sh\n./reproduce --paper {paper} --no-book   # about {minutes:g} min\n```",
            f":::{{dropdown}} Its {len(rows)} claims\n{claims}\n:::",
        ]
    return "\n\n".join(parts)


def works(data: Dataset) -> str:
    lines = []
    for paper in filter(None, (data.catalog.studies[name].paper for name in SHOWN)):
        title = f"*{markup.text(paper.title)}*"
        title = f"[{title}]({paper.link})" if paper.link else title
        named = [markup.text(", ".join(paper.authors))] * bool(paper.authors)
        dated = paper.venue if str(paper.year) in paper.venue else f"{paper.venue}, {paper.year}"
        lines.append("- " + ". ".join([*named, title, markup.text(f"{dated}.")]))
    return "\n".join(lines)


def lattice() -> Canvas:
    page = Canvas((plots.WIDTH, 3), layout="constrained")
    bases = {"A short basis": [[2, -1], [1, 2]], "A long one": [[7, 12], [6, 11]]}
    points = np.array(bases["A short basis"]) @ (np.indices((21, 21)).reshape(2, -1) - 10)
    for axes, (title, basis) in zip(page.subplots(1, 2), bases.items(), strict=True):
        target = np.array([5.4, 3.8])
        found = basis @ np.rint(np.linalg.solve(basis, target))
        axes.scatter(*points, 8, "#777777")
        for end in np.transpose(basis):
            axes.annotate(
                "", end, (0, 0), arrowprops={"arrowstyle": "->", "color": plots.COLOURS[2]}
            )
        axes.scatter(*target, 50, plots.COLOURS[7], marker="x")
        axes.scatter(*found, 110, "none", edgecolors=plots.COLOURS[7])
        axes.set(xlim=(-2.5, 13.5), ylim=(-1.5, 11.5), aspect="equal")
        axes.set_title(title, size=10)
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#999999")
    return page


def lanes() -> Canvas:
    page, axes = plots.canvas(1.9)
    for row, (name, count, bits) in enumerate(
        (
            ("NEON, 16-bit lanes", 8, 16),
            ("NEON, 32-bit lanes", 4, 32),
            ("NEON, 64-bit lanes", 2, 64),
            ("Cortex-M4", 2, 16),
        )
    ):
        axes.text(-2, row + 0.4, name, ha="right", va="center")
        for k in range(count):
            axes.add_patch(
                Rectangle((k * bits, row), bits, 0.8, fc="#cfe6f5", ec="#333333", lw=0.6)
            )
            axes.text((k + 0.5) * bits, row + 0.4, str(k), ha="center", va="center")
    axes.set(xlim=(-38, 129), ylim=(3.9, -0.1))
    axes.axis("off")
    return page


def build(data: Dataset, gallery: plots.Gallery) -> dict[str, str]:
    return {
        **{part.__name__: part(data) for part in (tallies, portability, schemes, appendix, works)},
        "beyond": beyond(data, gallery),
        "lattice": gallery.add(
            "lattice", lattice(), "One lattice, and the point that rounding finds for the cross."
        ),
        "lanes": gallery.add("lanes", lanes(), "One register, cut into lanes."),
    }
