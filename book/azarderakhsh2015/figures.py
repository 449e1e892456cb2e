"""The numbers, tables and plots of the Ring-LWE chapter."""

import math

from armlattice import compat
from armlattice.report import markup, pages, plots, wording
from armlattice.report.chapter import Chapter
from armlattice.report.dataset import Figure
from armlattice.report.pages import table
from armlattice.results import tables
from oracle import gaussian, ringlwe, ringlwe_ranges

FLOOR = 8 * 16 * 3 * 2  # layers, registers, multiplications, and the cycles that each one takes
WHERE = "Cortex-A9, armv7, qemu backend"
PRINCIPALS = ("baseline", "paper", "ours")
OPERATIONS = {
    "ntt": "NTT",
    "sample": "Sampling",
    "keygen": "Gen",
    "encrypt": "Enc",
    "decrypt": "Dec",
}
STEPS = {
    "baseline": ["baseline-scalar", "baseline", "stored-twiddles"],
    "paper": ["baseline", "stored-twiddles", "four-lanes", "sams2", "lazy"],
    "ours": ["baseline", "four-lanes", "paper", "eight-lanes", "ours"],
}
DIAGRAMS = {
    "network": "The example as butterflies. A blue input is multiplied by the twiddle beside it, "
    "then added above and subtracted below.",
    "four_lanes": "The first layer of the example in registers of four lanes, modulo 17. One "
    "multiplication, one addition and one subtraction do four butterflies.",
    "lanes": "The 256 coefficients as a square. Two registers that meet in a butterfly are lit, "
    "and one class is shaded.",
    "sams2": "What SAMS2 can return, over every input up to a limit.",
    "walk": "The matrix's top left corner. The bits 1, 0, 0, 0 end the walk in the orange cell.",
    "noise": "The exact distribution of the noise that decryption must round away. In the "
    "orange tails, beyond a quarter of q, the bit comes out wrong.",
}


class RingLwe(Chapter):
    def at(self, variant: str, operation: str = "ntt", **changes: str) -> Figure:
        return super().cost(operation, "ringlwe-256", variant, **changes)

    def step_chart(self, name: str) -> str:
        bars = [(v, self.study.variants[v].variant.role, self.at(v)) for v in STEPS[name]]
        page = plots.ranked_bars(bars, f"modelled cycles ({WHERE})", "", FLOOR)
        return self.gallery.add(f"ringlwe-{name}", page, "One transform. Shorter is faster.")

    def lea(self) -> str:
        bars = [(v, v, self.at(v, "lea") / 1024) for v in PRINCIPALS]
        page = plots.ranked_bars(bars, f"modelled cycles a byte ({WHERE})", ".2f")
        return self.gallery.add("ringlwe-lea", page, "LEA on one, four and eight blocks at once.")

    def whole(self) -> str:
        rows = [
            [
                name,
                *(f"{self.at(v, operation)}" for v in PRINCIPALS),
                f"{self.at('paper', operation) / self.at('ours', operation):ratio}",
                f"{self.at('ours', operation, backend='gem5')}",
            ]
            for operation, name in (OPERATIONS | {"encrypt-ct": "Enc, constant time"}).items()
        ]
        columns = ["Operation", ">Baseline", ">Paper", ">Ours", ">Over the paper", ">Ours in gem5"]
        return table(columns, rows, "Modelled cycles on the Cortex-A9.")

    def cores(self) -> str:
        rows = []
        for core, described in self.data.catalog.cores.items():
            for target in described.targets:
                old, paper, ours = (self.at(v, core=core, target=target) for v in PRINCIPALS)
                cells = [f"{old}", f"{paper}", f"{ours}", f"{paper / ours:ratio}"]
                rows += [[markup.code(core), target, *cells]] * (not math.isnan(ours.value))
        columns = ["Core", "Code", ">Baseline", ">Paper", ">Ours", ">Over the paper"]
        return table(columns, rows, "Modelled cycles for one transform.")

    def quoted(self) -> str:
        assert self.study.paper
        cells: dict[str, dict[str, str]] = {}
        for name, claim in self.study.paper.claims.items():
            if claim.quoted:
                cells.setdefault(claim.source, {})[claim.operation] = f"{self.published(name)}"
        rows = [[work, *(row.get(o, "") for o in OPERATIONS)] for work, row in cells.items()]
        columns = ["Work", *(f">{name}" for name in OPERATIONS.values())]
        return table(columns, rows, "Cycles, quoted from the paper's Tables I to III.")

    def ratios(self) -> str:
        rows = []
        for what, other, claim, operation in (
            ("Decryption against ECC-255", "ecc", "dec", "decrypt"),
            ("Encryption against ECC-255", "ecc", "enc", "encrypt"),
            ("Decryption against RSA-2048", "rsa", "dec", "decrypt"),
            ("Encryption against RSA-2048", "rsa", "enc", "encrypt"),
            *(
                (
                    f"{OPERATIONS[operation]} against the Cortex-M4F",
                    "de-clercq-m4",
                    claim,
                    operation,
                )
                for claim, operation in (
                    ("ntt", "ntt"),
                    ("gen", "keygen"),
                    ("enc", "encrypt"),
                    ("dec", "decrypt"),
                )
            ),
        ):
            costs = [self.published(claim), *(self.at(v, operation) for v in ("paper", "ours"))]
            rows.append([what, *(f"{self.published(f'{other}-{claim}') / c:ratio}" for c in costs)])
        columns = ["Ratio", ">Published figures", ">The paper, rebuilt", ">Ours"]
        return table(columns, rows, "A quoted figure over a published or a modelled one.")

    def earlier(self) -> str:
        """De Clercq's own code, on the two operations that need no random source."""
        rows = []
        for operation, claim in (("ntt", "de-clercq-m4-ntt"), ("decrypt", "de-clercq-m4-dec")):
            quoted, modelled = self.published(claim), self.peer(operation, "cortex-m4")
            apart = modelled / quoted - Figure(1)
            rows.append([OPERATIONS[operation], f"{quoted}", f"{modelled}", f"{apart:+.0%}"])
        note = (
            "Cycles of ruandc/Ring-LWE-Encryption, commit 4e202ce2, on a Cortex-M4. The model "
            "gives every division its longest time, so it errs on the slow side."
        )
        return table(["Operation", ">Quoted", ">Modelled", ">Apart"], rows, note)

    def failures(self) -> str:
        bit = ringlwe.bit_failure()
        rows = [["Exact convolution", f"{bit:.2e}", f"{1 - (1 - bit) ** ringlwe.N:.2%}"]]
        if found := self.data.output(self.study, "azarderakhsh2015-failures.csv"):
            columns = ["messages", "wrong_messages", "wrong_bits"]
            counts, mark = tables.read_columns(found[0], numbers=columns).iloc[0], found[1]
            sent, wrong = counts.messages, counts.wrong_messages
            if sent:
                rate = f"{wrong / sent:.2%} ± {1.96 * math.sqrt(wrong) / sent:.2%}{mark}"
                bits = f"{counts.wrong_bits / sent / ringlwe.N:.2e}{mark}"
                rows.append([f"Measured: {wrong:,.0f} of {sent:,.0f} messages", bits, rate])
        note = "Each message has a fresh key, and the interval is 95%. The exact rate for messages "
        note += "takes the bits as independent."
        return table(["", ">Wrong bits", ">Wrong messages"], rows, note)


def bounds() -> str:
    rows = [
        [name, *(f"{max(-low, high) / ringlwe.Q:.2f}" for low, high in intervals)]
        for name, inverse in (("NTT", False), ("Inverse", True))
        for intervals in [ringlwe_ranges.barrett_layers(inverse)]
    ]
    columns = ["After", ">input", *(f">{layer}" for layer in range(1, 9)), ">last product"]
    return table(
        columns, rows, "The largest size after each layer, in multiples of q. A lane holds 4.27."
    )


def values(chapter: RingLwe) -> dict[str, str]:
    cost = chapter.at
    tables = ("lea", "whole", "cores", "quoted", "ratios", "earlier", "failures", "findings")
    return {
        **{f"chart_{name}": chapter.step_chart(name) for name in STEPS},
        **{name: getattr(chapter, name)() for name in tables},
        **chapter.diagrams(**DIAGRAMS),
        "bounds": bounds(),
        "verdicts": pages.scoreboard(chapter.data, chapter.study),
        "published_ntt": wording.amount(chapter.published("ntt").value),
        "paper_ntt": f"{cost('paper')}",
        "ours_ntt": f"{cost('ours')}",
        "of_floor": f"{Figure(FLOOR) / cost('ours'):.0%}",
        "over_scalar": f"{cost('baseline') / cost('paper'):ratio}",
        "constant_time": f"{cost('ours', 'encrypt-ct')}",
        "thresholds": str(len(gaussian.thresholds())),
        "distance": f"2<sup>\N{MINUS SIGN}{-math.log2(gaussian.scan_distance()):.1f}</sup>",
    }


build = RingLwe.builder(values)
compat.add_script_names("book/azarderakhsh2015/figures.py", globals())
