"""The timing model against the chip and against sums done by hand."""

import pytest

from armlattice.backends.calibration import TOLERANCE
from armlattice.driver.plugin.building import plugin
from armlattice.jobs.calibrate import calibrate
from armlattice.results import tables
from armlattice.workflow import jobs
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from offenders import asm
from support import SAMPLE_RUN, add_core, add_variant, armlattice, copy_sample, slow

pytestmark = pytest.mark.xdist_group("model")


# Cycles for one pass, as measured on the chip by the source that the core file calls `pairs`.
PAIRS = {
    "add-then-load": ("add v0.8h, v1.8h, v1.8h; ldr x9, [x1]", 1),
    "vector-load-apart": ("add v0.8h, v1.8h, v1.8h; ldr d2, [x1]", 2),
    "half-width-pair": ("add v0.4h, v1.4h, v1.4h; ldr d2, [x1]", 1),
    "store-apart": ("add v0.8h, v1.8h, v1.8h; str q2, [x0]", 2),
    "load-to-use": ("ldr q2, [x1]; add v0.8h, v2.8h, v2.8h", 5),
    "straddling": ("ldur q2, [x1, #2]", 3),
}
REPEATS = 500
# Reads 64 KiB of stack a line at a time, in an order that the prefetcher cannot follow.
WALK = (
    "sub sp, sp, #16, lsl #12; mov x9, #0; mov x10, #1024; 2: add x9, x9, #37 * 64; "
    "and x9, x9, #0xffff; {hint}; ldr x11, [sp, x9]; add x12, x12, x11; .rept 40; nop; .endr; "
    "subs x10, x10, #1; b.ne 2b; add sp, sp, #16, lsl #12"
)
HINT = "mov x14, sp; add x13, x9, #37 * 64; and x13, x13, #0xffff; prfm pldl1keep, [x14, x13]"


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = copy_sample(tmp_path_factory.mktemp("model"))
    bodies = {name: f".rept {REPEATS}; {code}; .endr" for name, (code, _) in PAIRS.items()}
    bodies |= {"empty": "", "walk": WALK.format(hint="nop"), "hinted": WALK.format(hint=HINT)}
    for name, body in bodies.items():
        # Only the timed size runs the probe; the smaller checked ones have no room for it.
        lines = f"cmp x2, #256; b.ne 3f; {body}; 3:".replace("; ", "\n")
        add_variant(folder, name, asm(lines, "aarch64").source, ".S", targets="aarch64")
    add_core(
        folder, "slow-multiplier", "extends: cortex-a53\nclasses: {vector-multiply: {latency: 5}}"
    )
    armlattice(folder, *SAMPLE_RUN, "--target", "aarch64")
    table = tables.read(folder / "results" / "measurements.csv")
    return table.pivot_table("value", "variant", "metric"), folder


@pytest.mark.parametrize("name", PAIRS)
def test_what_issues_together(measured, name):
    table, _ = measured
    extra = table.loc[name] - table.loc["empty"]
    assert extra.cycles / REPEATS == pytest.approx(PAIRS[name][1], abs=0.02)
    assert extra.instructions == REPEATS * (PAIRS[name][0].count(";") + 1)


def test_stack_caches_and_prefetch_hints(measured):
    table, _ = measured
    assert table["stack"]["walk"] == 65536
    assert table["l1-misses"]["walk"] > 512  # at most half of the walk fits L1
    assert table["l2-misses"]["walk"] == 0  # the call is warm
    assert table["cache-cycles"]["walk"] > 10 * table["cache-cycles"]["hinted"]


def missed_chains(folder, model_name, chip):
    """The Cortex-A53's chains, which every core can run, on one core's model against a chip."""
    plan = Plan(Selection(paper="sample", target="aarch64", folder=folder))
    toolchain = next(iter(plan.calibrations.values()))
    out = folder / "results"
    core = plan.core(model_name).model_dump()
    rows = calibrate(
        program=str(out / jobs.chain_program(plan, toolchain).path),
        emulator=plan.builds[0].subject().emulator,
        name=chip,
        extensions=plan.extensions(toolchain),
        model={"backend": "qemu", "core": core, "tool": str(out / plugin("aarch64"))},
    )
    assert len(rows) > 100
    return [row for row in rows if abs(row["error"]) > TOLERANCE]


# The trust page gives the cause of each.
WIDE_STORES = {"stp.q (ofs = 0)", "st2.h (multi)"}
KNOWN_MISSES = {
    "cortex-a53": set(),
    "cortex-a72": {"ld1.h (multi; 2 reg)"},
    "neoverse-n1": {*WIDE_STORES, "stp (ofs = 0)", "str.q (imm; ofs = 0)", "addv.h"},
    "neoverse-v1": {
        *WIDE_STORES,
        *("nop", "movi.h (0x00)", "ldp (x; ofs = 0; 2nd elem)", "ld1.h (multi; 2 reg)"),
        *("mla.h (vec; acc. fwd.)", "fmla.d (vec)"),
    },
}


@pytest.mark.parametrize("core", KNOWN_MISSES)
def test_the_cores_match_the_chains_on_their_chips(measured, core):
    _, folder = measured
    assert {row["instruction"] for row in missed_chains(folder, core, core)} == KNOWN_MISSES[core]


@slow
def test_the_m1_matches_the_chains_of_its_extensions_too(sample):
    armlattice(sample, *SAMPLE_RUN, "--core", "apple-m1")
    chains = tables.read(sample / "results" / "calibration.csv")
    assert {"aes", "sha3"} <= set(chains["class"]) and chains.error.abs().max() <= TOLERANCE


def test_calibration_notices_a_wrong_core(measured):
    _, folder = measured
    missed = missed_chains(folder, "slow-multiplier", "cortex-a53")
    assert {(row["class"], row["quantity"]) for row in missed} == {("vector-multiply", "latency")}
