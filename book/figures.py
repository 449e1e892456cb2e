"""The tables and plots of the pages that span the papers."""

import runpy
from typing import Any

from armlattice.report import markup, pages, plots, standards, wording
from armlattice.report.cards import Deck
from armlattice.report.chapter import Chapter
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
# For each paper: the claim on its card, and what that claim is about.
LEADS = {
    "park2018": ("table3-n536", "The matrix product in Lizard's key generation, on a Cortex-A53."),
    "azarderakhsh2015": ("ntt", "One transform of 256 coefficients, on a Cortex-A9."),
    "kwon2022": ("espada-decaps", "Decapsulation in the scheme Espada, on an Apple M1."),
    "haetae-armv8": ("main-sign", "Making one signature, on an Apple M1."),
    "alkim2020": ("gain-kyber-r2-768-decaps", "Decapsulation in Kyber-768, on a microcontroller."),
}
RACES = {
    "ml-kem": (
        *("mlkem-native", "ml-kem-768", "cortex-a76"),
        {"keygen": "Key generation", "encaps": "Encapsulation", "decaps": "Decapsulation"},
    ),
    "ml-dsa": (
        *("mldsa-native", "ml-dsa-65", "cortex-a76"),
        {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"},
    ),
}
DIAGRAMS = {
    "lattice": "One lattice with two bases. The ring marks the point that rounding finds for the "
    "cross.",
    "lanes": "One addition on eight lanes. No carry passes from a lane to its neighbour.",
    "registers": "The names of one 128-bit register, and the ways to cut it into lanes.",
    "chains": "Three sums A, B and C, each of three multiply-adds with a latency of three cycles. "
    "A letter marks the cycle in which an instruction is issued.",
}
REBUILT = {"verify": "reductions"}  # all of HAETAE's `paper` that verification runs
SCHEMES = {
    "lizard-cca-n536": ("keygen", "encrypt", "decrypt"),
    "ringlwe-256": ("keygen", "encrypt", "decrypt"),
    **dict.fromkeys(("florete", "espada", "sable"), ("keygen", "encaps", "decaps")),
    "haetae-v2-120": ("keygen", "sign", "verify"),
    **dict.fromkeys(
        ("newhope-1024", "newhope-compact-768", "ml-kem-768"), ("keygen", "encaps", "decaps")
    ),
}
MINUTES = {"park2018": 2, "azarderakhsh2015": 1, "kwon2022": 1, "haetae-armv8": 1.5, "alkim2020": 2}


def gain(data: Dataset, paper: str, operation: str, parameters: str, **axes: str) -> Figure:
    study = data.catalog.studies[paper]
    variants = (REBUILT.get(operation, "paper"), "ours")
    old, new = (data.figure(study, operation, parameters, v, **axes) for v in variants)
    return old / new


def beyond(data: Dataset, gallery: plots.Gallery) -> str:
    bars = [
        (label, "ours", gain(data, paper, *what))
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
            name = markup.Markup(f"{code(paper)}<br>{label}")
            rows.append([name, *(int(count) or "" for count in counts)])
    shown = data.verdicts[data.verdicts.paper.isin(list(SHOWN))]
    note = (
        "Modelled, on the qemu backend, under each paper's conditions. A tie is a published ratio "
        f"of at most {wording.ratio(verdict.SMALLEST_GAIN)}. Replayed and unexplained claims "
        f"count among those that are not reproduced. {wording.assumptions(shown)}"
    )
    columns = (*words, "replayed", UNEXPLAINED)
    return table(["Claims", *(f">{word}" for word in columns)], rows, note, names=1)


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
        costs = []
        for operation in operations:
            # An operation that calls no kernel is the same in every variant, and is timed once.
            variant = "ours" if study.definition.operations[operation].uses else "baseline"
            costs.append(f"{data.figure(study, operation, name, variant)}")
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


def _race_card(deck: Deck, chapter: Chapter) -> str:
    peer, parameters, core, operations = RACES[chapter.study.name]
    answers = []
    for operation, title in operations.items():
        ours, theirs = standards.rivals(chapter, core, operation, parameters)
        gain = f"{theirs / ours:ratio}"
        answers.append((title, gain, f"{wording.margin(gain)} {standards.outcome(ours, theirs)}"))
    lead = f"How fast our {parameters.upper()} is against {peer}, on the {core.title()}."
    return deck.card(chapter.study, f"{chapter.study.name}/index", lead, answers, "")


def front(data: Dataset, gallery: plots.Gallery) -> dict[str, str]:
    """The cards of the five papers and of any that a user has added, and then the standards'."""
    deck, studies = Deck(data), data.catalog.studies
    papers = [deck.of_paper(studies[name], f"{name}/index", *LEADS[name]) for name in LEADS]
    papers += [
        deck.of_paper(study, f"variants/{name}")
        for name, study in studies.items()
        if study.paper and name not in LEADS
    ]
    races = [_race_card(deck, Chapter(data, studies[name], gallery)) for name in RACES]
    return {"paper_cards": "\n\n".join(papers), "standard_cards": "\n\n".join(races)}


def every_claim(data: Dataset) -> str:
    parts = []
    for name in dict.fromkeys([*LEADS, *data.catalog.studies]):
        study = data.catalog.studies[name]
        if study.paper:
            link = f"{name}/index" if name in LEADS else f"variants/{name}"
            parts.append(f"**[{markup.text(study.experiment.title)}]({link}.md)**")
            parts += [pages.scoreboard(data, study), pages.folded_claims(data, study)]
    return "\n\n".join(parts)


def build(data: Dataset, gallery: plots.Gallery) -> dict[str, str]:
    drawings = runpy.run_path(str(gallery.sources / "diagrams.py"))
    parts = (tallies, portability, schemes, appendix, every_claim)
    return {
        **{part.__name__: part(data) for part in parts},
        **{name: gallery.add(name, drawings[name](), text) for name, text in DIAGRAMS.items()},
        **front(data, gallery),
        "beyond": beyond(data, gallery),
    }
