"""The numbers, tables and plots of Park's chapter."""

from operator import attrgetter

from armlattice import compat
from armlattice.driver.plugin.table import CAUSES
from armlattice.report import pages, plots, wording
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.pages import table
from oracle.lizard import CCA

FLOOR = 1 / 8  # one 8-lane multiplication a cycle
STRASSEN_FLOOR = FLOOR * 7 / 8
PUBLISHED_SETS = (536, 663, 816, 952)
PI_CYCLES_PER_MS = 1.2e6
VALUE = attrgetter("value")
WHERE = "Cortex-A53, armv7, qemu backend"
PER_PRODUCT = f"modelled cycles per multiply-add ({WHERE})"
STEPS = {
    "baseline": ["baseline-scalar", "designers", "baseline-unjammed", "baseline"],
    "paper": ["designers", "baseline", "paper-rolled", "paper"],
    "tile": ["baseline", "paper", "tile"],
    "scheduled": ["baseline", "paper", "tile", "tile-scheduled"],
    "split": ["baseline", "paper", "tile", "tile-scheduled", "tile-split"],
    "ours": ["baseline", "paper", "tile", "tile-scheduled", "tile-split", "ours"],
}


def products(n: int) -> int:
    return CCA[n].m * n * CCA[n].bits


class Park(Chapter):
    def at(self, variant: str, n: int = 536, operation: str = "matmul", **changes: str) -> Figure:
        return super().cost(operation, f"lizard-cca-n{n}", variant, **changes)

    def rate(self, variant: str, n: int = 536, **changes: str) -> Figure:
        return self.at(variant, n, **changes) / products(n)

    def on_the_pi(self, table: int, n: int) -> tuple[float, float]:
        """The baseline's and the proposal's cycles, from the paper's milliseconds."""
        figures = self.claim(f"table{table}-n{n}").published
        assert figures and figures.baseline and figures.variant
        return figures.baseline * PI_CYCLES_PER_MS, figures.variant * PI_CYCLES_PER_MS

    def step_chart(self, name: str) -> str:
        bars = [(v, self.study.variants[v].variant.role, self.rate(v)) for v in STEPS[name]]
        floor = round(STRASSEN_FLOOR, 3) if name == "ours" else FLOOR
        page = plots.ranked_bars(bars, PER_PRODUCT, ".3f", floor)
        return self.gallery.add(
            f"park2018-{name}", page, "The product for n = 536. Shorter is faster."
        )

    def overview(self, name: str) -> str:
        series = {v: [self.rate(v, n) for n in CCA] for v in ("baseline", "paper", "ours")}
        page = plots.grouped_bars([str(n) for n in CCA], series, PER_PRODUCT, ".2f", "Lizard's n")
        caption = (
            "Lizard's matrix product: the C baseline, Park et al.'s method and this project's. "
            "Shorter is faster."
        )
        return self.gallery.add(name, page, caption)

    def stalls(self) -> str:
        rows = [(v, n) for v in ("baseline", "paper", "ours") for n in CCA]
        parts = {c: [self.rate(v, n, metric=f"{c}-cycles").value for v, n in rows] for c in CAUSES}
        page = plots.stacked_bars(
            [f"{v}, n = {n}{self.at(v, n).mark}" for v, n in rows], parts, PER_PRODUCT
        )
        caption = "Cycles in which instructions issue, and cycles spent waiting, by cause."
        return self.gallery.add("park2018-stalls", page, caption)

    def against_the_pi(self) -> str:
        rows = []
        for n in PUBLISHED_SETS:
            old, new = (cycles / products(n) for cycles in self.on_the_pi(3, n))
            figures = [old, self.rate("designers", n), new, self.rate("paper", n)]
            rows.append([str(n), *(f"{figure:.2f}" for figure in figures)])
        columns = ["n", ">Baseline, published", ">Baseline, modelled"]
        columns += [">Method, published", ">Method, modelled"]
        return table(
            columns,
            rows,
            "Cycles per multiply-add. The paper's milliseconds are converted at 1.2 GHz.",
        )

    def baseline_gap(self) -> str:
        """How many fewer cycles the paper's baseline takes in the model than on the Pi."""
        shares = (self.at("designers", n) / self.on_the_pi(3, n)[0] for n in PUBLISHED_SETS)
        gaps = sorted((Figure(1 - share.value, share.mark) for share in shares), key=VALUE)
        return f"{gaps[0]:.0%} to {gaps[-1]:.0%}"

    def sets(self) -> str:
        rows = [
            [
                str(n),
                "yes" if n % 4 == 0 else "no",
                str(n % 8),
                f"{n * p.bits * 2 // 1024}",
                f"{self.rate('paper', n):.2f}",
                f"{self.rate('paper', n, metric='cache-cycles'):.2f}",
            ]
            for n, p in CCA.items()
        ]
        columns = [
            "n",
            "Rows aligned to 8 bytes",
            ">Scalar tail",
            ">Transposed S, KiB",
            ">Paper's method",
            ">of which cache",
        ]
        return table(columns, rows, "The last two columns are modelled cycles per multiply-add.")

    def transposes(self) -> str:
        rows = []
        for n in PUBLISHED_SETS:
            entries = n * CCA[n].bits
            old, new = (cycles / entries for cycles in self.on_the_pi(2, n))
            loops, cycles, zips = (
                self.at(v, n, "transpose") / entries
                for v in ("baseline", "baseline-cycles", "paper-wide")
            )
            rows.append(
                [
                    str(n),
                    f"{old:,.0f}",
                    f"{loops:.1f}",
                    f"{cycles:.0f}",
                    f"{new:.1f}",
                    f"{zips:.1f}",
                    f"{cycles / zips:ratio}",
                ]
            )
        columns = [
            "n",
            ">C, published",
            ">Two loops",
            ">Following cycles",
            ">NEON, published",
            ">NEON",
            ">Gain over following cycles",
        ]
        return table(columns, rows, "Cycles per entry, modelled unless marked as published.")

    def generators(self) -> str:
        rows = []
        for n in CCA:
            old, new = self.on_the_pi(4, n) if n in PUBLISHED_SETS else (0, 0)
            row = [str(n), f"{Figure(old) / new:ratio}"]
            for operation in ("keygen", "keygen-chacha"):
                base, paper, ours = (
                    self.at(v, n, operation) for v in ("baseline", "paper", "ours")
                )
                row += [
                    f"{self.at('baseline', n) / base:.0%}",
                    f"{base / paper:ratio}",
                    f"{base / ours:ratio}",
                ]
            rows.append(row)
        columns = ["n", ">Published"]
        columns += [
            f">{name}: {what}"
            for name in ("AES", "ChaCha")
            for what in ("product's share", "paper", "ours")
        ]
        return table(
            columns,
            rows,
            "Modelled speed-ups of key generation over today's baseline, with each generator.",
        )

    def ours(self) -> str:
        rows = []
        for n in CCA:
            row = [str(n)]
            for target in ("armv7", "aarch64"):
                rate = self.rate("ours", n, target=target)
                row += [
                    f"{rate:.3f}",
                    f"{Figure(STRASSEN_FLOOR) / rate:.0%}",
                    f"{self.rate('paper', n, target=target) / rate:ratio}",
                ]
            rows.append(row)
        columns = [
            f">{t}: {what}"
            for t in ("armv7", "aarch64")
            for what in ("cycles", "of the floor", "over the paper")
        ]
        return table(["n", *columns], rows, "Modelled cycles per multiply-add, packing included.")

    def in_gem5(self) -> str:
        rows = []
        for n in CCA:
            old, paper, ours = (
                self.rate(v, n, backend="gem5") for v in ("baseline", "paper", "ours")
            )
            rates = [f"{rate:.3f}" for rate in (old, paper, ours)]
            rows.append(
                [str(n), *rates, f"{Figure(STRASSEN_FLOOR) / ours:.0%}", f"{paper / ours:ratio}"]
            )
        columns = ["n", ">Baseline", ">Paper", ">Ours", ">Of the floor", ">Over the paper"]
        return table(columns, rows, "Cycles per multiply-add for armv7, modelled by gem5.")

    def gain_span(self, old: str, new: str) -> str:
        gains = sorted((self.at(old, n) / self.at(new, n) for n in PUBLISHED_SETS), key=VALUE)
        return f"{gains[0]:ratio} to {gains[-1]:ratio}"


def values(chapter: Park) -> dict[str, str]:
    drawn = chapter.diagrams(
        transpose="Three rounds of interleaving. Follow column 0, in yellow, into the first "
        "register.",
        dot="A dot product of 16 entries in two steps. Each step loads two registers for one "
        "multiplication.",
        slots="One phase on the Cortex-A53. M is a multiplication, V a vector load, I an integer "
        "load, and T a transfer from integer registers to a vector register.",
        quarters="The quarters of the result to which each of the seven products is added.",
        tile="The Armv7 tile fills all 16 vector registers. One of its 32 multiplications is lit.",
    )
    gains = sorted(old / new for old, new in (chapter.on_the_pi(3, n) for n in PUBLISHED_SETS))
    return {
        **{f"chart_{name}": chapter.step_chart(name) for name in STEPS},
        **{
            f"table{k}": pages.scoreboard(chapter.data, chapter.study, f"Table {k}")
            for k in (2, 3, 4)
        },
        **{name: getattr(chapter, name)() for name in ("stalls", "against_the_pi", "sets")},
        **{name: getattr(chapter, name)() for name in ("transposes", "generators", "ours")},
        "in_gem5": chapter.in_gem5(),
        "overview": chapter.overview("park2018-overview"),
        "published_gain": f"{wording.ratio(gains[0])} to {wording.ratio(gains[-1])}",
        "gain_then": chapter.gain_span("designers", "paper"),
        "baseline_gap": chapter.baseline_gap(),
        "fidelity": chapter.fidelity({"ms": PI_CYCLES_PER_MS}),
        "findings": chapter.findings(),
        "paper_gain": chapter.gain_span("baseline", "paper"),
        "ours_gain": chapter.gain_span("paper", "ours"),
        "vector_gain": f"{chapter.at('baseline-scalar') / chapter.at('baseline'):ratio}",
        "zip_diagram": drawn["transpose"],
        **{f"{name}_diagram": drawn[name] for name in ("dot", "tile", "slots", "quarters")},
        "strassen_gain": f"{chapter.at('tile-split') / chapter.at('ours'):ratio}",
    }


build = Park.builder(values)
compat.add_script_names("book/park2018/figures.py", globals())
