"""Wrong variants that a few random inputs would pass, and right ones that look suspicious."""

import re

import pytest

from armlattice.catalog.schema import Claim, Variant
from armlattice.checks import sizes
from armlattice.driver.plugin.watcher import Kind, Row, stack_effect
from armlattice.operation import Array, Operation, Workload
from armlattice.results import evidence, tables
from armlattice.workflow.examination import Examination
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from offenders import FOLD, asm, c, raw
from support import SAMPLE_RUN, THOROUGHLY, add_core, add_variant, armlattice, copy_sample, edit

pytestmark = pytest.mark.xdist_group("hard checks")

TOTAL = "*total = 0; for (size_t i = 0; i < count; i++) *total += in[i];"
STACK, REGISTER = "depends on what the stack holds", "depends on what a register holds"
BELOW = r"keeps data below the stack pointer.*\.[Sc]:[35]"
HELPER = """#include "asm.h"
function_begin helper
    {}
    add x0, x0, x0, lsr #32
    ret
function_end helper
"""
CALLS_HELPER = "uint32_t helper(uint32_t);" + FOLD + "out[0] = (int16_t)helper((uint16_t)out[0]);"

REFUSED = {
    # Volume. The first is wrong for one input in 13,000, and is no kernel that can be proved.
    "rarely-wrong": c(
        TOTAL + "*total += (count == 64) & (in[0] == 1234) & (in[count - 1] > 0);",
        "armv7",
        "mixed ones",
        kernel="total",
    ),
    "wrong-every-5000th-call": c(
        FOLD + "static unsigned calls; out[0] ^= ++calls % 5000 == 0;", "aarch64", "mixed ones"
    ),
    "wrong-on-runs-of-extremes": c(
        TOTAL + "int all = count == 64;"
        "for (size_t i = 0; i < count; i++) all &= in[i] == (i & 4 ? Q : -Q);"
        "*total += all;",
        "aarch64",
        "mixed ones",
        kernel="total",
    ),
    "crashes-rarely": c(
        "static unsigned calls; if (++calls > 3000) *(volatile int *)64 = 1;" + FOLD,
        "aarch64",
        r"outside every buffer at .*crashes-rarely.c:5",
    ),
    # Sizes that get a figure.
    "wrong-beyond-its-slices": c(
        FOLD + "if (count > 1024) out[count - 1] ^= 1;", "armv7", r"count=1500.*out\[1499\]"
    ),
    "leaks-at-the-timed-size": c(
        FOLD + 'if (count == 256 && in[0] < 0) __asm__ volatile("nop");',
        "armv7",
        "not constant time.*with count=256",
    ),
    # State.
    "remembers-pointers": c(
        "static const int16_t *last; static size_t n; static int16_t kept[1500];"
        "if (in != last || n != count)"
        "for (size_t i = 0; i < count; i++) kept[i] = fold_one(in[i]);"
        "last = in, n = count; for (size_t i = 0; i < count; i++) out[i] = kept[i];",
        "aarch64",
        "new contents at the addresses of the call before",
    ),
    "trusts-v31": asm("umov w3, v31.b[0]; and w3, w3, #1; sub x2, x2, x3", "aarch64", REGISTER),
    "trusts-top-of-v9": asm(
        "umov w3, v9.b[15]; and w3, w3, #1; sub x2, x2, x3", "aarch64", REGISTER
    ),
    "trusts-x7": asm("and x7, x7, #1; sub x2, x2, x7", "aarch64", REGISTER),
    "trusts-carry": asm("cset x3, hs; sub x2, x2, x3", "aarch64", REGISTER),
    "trusts-d30": asm("vmov.u8 r3, d30[0]; and r3, r3, #2; sub r2, r2, r3", "armv7", REGISTER),
    "trusts-its-stack": asm(
        "sub sp, sp, #2048; ldr r3, [sp]; add sp, sp, #2048; and r3, r3, #1; sub r2, r2, r3",
        "armv7",
        STACK,
    ),
    "red-zone": asm("str x19, [sp, #-16]; ldr x19, [sp, #-16]", "aarch64", BELOW),
    "red-zone-by-pointer": asm("sub r3, sp, #64; str r2, [r3]; ldr r2, [r3]", "armv7", BELOW),
    "reads-what-it-popped": asm(
        "push {r2}; mov r3, sp; add sp, sp, #4; ldr r2, [r3]", "armv7", BELOW
    ),
    "below-a-moved-sp": asm(
        "mov x9, sp; sub x10, sp, #32; mov sp, x10; str x2, [x10, #-8]; mov sp, x9",
        "aarch64",
        BELOW,
    ),
    # Declarations.
    "says-false": c(
        FOLD + 'if (in[0] < 0) __asm__ volatile("nop");',
        "aarch64",
        "not constant time",
        variable_time="false",
    ),
    "excuses-another-operation": c(
        FOLD + 'if (in[0] < 0) __asm__ volatile("nop");',
        "aarch64",
        "fold is not constant time",
        variable_time="{total: By design.}",
    ),
    "undeclared-dit": asm(".inst 0xd503415f", "aarch64", "needs the extension dit"),
    "wrong-parent": c(TOTAL + "*total += 1;", "armv7", r"total\[0\] is", kernel="total"),
    "child-of-wrong-parent": c(FOLD, "armv7", r"total\[0\] is", base="wrong-parent"),
    "grandchild": c(FOLD, "armv7", r"total\[0\] is", base="child-of-wrong-parent"),
}
RANKED = {
    "mends-its-parent": c(TOTAL, "armv7", kernel="total", base="wrong-parent"),
    "inherits-a-proof": c(TOTAL, "aarch64", kernel="total", base="both-spellings"),
    "sets-itself-up": c(
        "static int ready; for (volatile int i = 0; !ready && i < 9000; i++) {} ready = 1;" + FOLD,
        "aarch64",
    ),
    "excuses-itself": c(
        FOLD + 'if (in[0] < 0) __asm__ volatile("nop");',
        "aarch64",
        variable_time="{fold: It looks.}",
    ),
    "misspells-an-option": c(FOLD + "\n#if UNROLLED\n#endif", "armv7", options="{UNROLED: 1}"),
    "both-spellings": raw(
        ".balign 4\n.globl sample_fold, _sample_fold, table\n"
        "table: .long 0\n_sample_fold:\nsample_fold:",
        "",
    ),
    "aligns-its-frame": asm(
        "mov r12, sp; sub r3, sp, #64; bic r3, r3, #31; mov sp, r3;"
        "str r2, [r3]; ldr r2, [sp]; mov sp, r12",
        "armv7",
    ),
    "declares-dit": asm("msr dit, #1", "aarch64", needs="dit"),
}


def plant(folder, name, planted):
    fields = {"targets": planted.target} | (planted.fields or {})
    add_variant(folder, name, planted.source, planted.suffix, **fields)


def plant_helper(folder, name, first_line):
    plant(folder, name, c(CALLS_HELPER, "aarch64"))
    variants = folder / "experiments" / "sample" / "variants"
    (variants / f"{name}-helper.S").write_text(HELPER.format(first_line))
    edit(variants / f"{name}.yaml", f"{name}.c", f"[{name}.c, {name}-helper.S]")


def messages_in(said):
    return dict(re.findall(r"sample/([\w-]+) \(.*\) failed:\n((?:  .*\n)+)", said))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = copy_sample(tmp_path_factory.mktemp("hard"))
    experiment = folder / "experiments" / "sample"
    sliced = 'warm=True), Workload("n1500", {"count": 1500}, Slice("count", (32, 48)))]'
    edit(experiment / "operations.py", "warm=True)]", sliced)
    edit(experiment / "operations.py", "Scalar, Workload", "Scalar, Slice, Workload")
    edit(experiment / "experiment.yaml", "cortex-a53", "with-dit")
    edit(experiment / "experiment.yaml", "time_limit:", "thorough: []\ntime_limit:")
    add_core(folder, "with-dit", "extends: cortex-a53\nextensions: dit\n")
    for name, planted in (REFUSED | RANKED).items():
        plant(folder, name, planted)
    plant_helper(folder, "trusts-top-bits", "")
    plant_helper(folder, "clears-top-bits", "mov w0, w0")
    done = armlattice(
        folder, *SAMPLE_RUN, "--target", "armv7", "--target", "aarch64", status=1, **THOROUGHLY
    )
    found = (tables.read(folder / "results" / f"{n}.csv") for n in ("measurements", "variants"))
    return done, *found


def row_of(run, name):
    return run[2][run[2].variant == name].iloc[0]


@pytest.mark.parametrize("name", [*REFUSED, "trusts-top-bits"])
def test_wrong_variant_is_refused(run, name):
    done, measurements, _ = run
    says = REFUSED[name].says if name in REFUSED else "top bits of a narrow argument"
    assert re.search(says, messages_in(done.stderr).get(name, "it passed"))
    assert name not in set(measurements.variant) and row_of(run, name).status == "failed"


@pytest.mark.parametrize("name", [*RANKED, "clears-top-bits"])
def test_right_variant_passes(run, name):
    done, measurements, _ = run
    assert messages_in(done.stderr).get(name) is None
    assert row_of(run, name).status == "passed"
    assert name in set(measurements.variant) or RANKED[name].fields["kernel"] == "total"


def test_the_inputs_are_counted_and_the_proof_is_recorded(run):
    row = row_of(run, "both-spellings")
    assert evidence.tried_in(row.tried)["fold"] > 100_000 and row.cases > 100_000
    assert (row.proved, row.not_proved) == ("fold", "")


def test_a_kernel_that_is_not_proved_keeps_its_rank_and_gets_more_inputs(run):
    row = row_of(run, "sets-itself-up")
    assert row.proved == "" and re.match(
        r"fold: .*sets-itself-up.c:5.* changes static", row.not_proved
    )
    assert evidence.tried_in(row.tried)["fold"] > 300_000  # for each of three sizes


def test_an_inherited_kernel_has_its_suppliers_proof(run):
    assert row_of(run, "inherits-a-proof").proved == "fold"


def test_a_first_call_that_does_more_gets_a_figure(run):
    costs = run[1].query("parameters == 'n256'").pivot_table("value", "variant", "metric")
    first = costs["first-call-cycles"].dropna()
    assert list(first.index) == ["sets-itself-up"]
    assert first.iloc[0] > costs.cycles["sets-itself-up"] + 9000


def test_an_unread_option_is_named(run):
    warnings = re.findall(r"warning: .*", run[0].stderr)
    assert len(warnings) == 1
    assert re.search("misspells-an-option.yaml: .* UNROLED, .* Did you mean UNROLLED", warnings[0])


def test_a_declared_operation_excuses_its_callers_and_no_other(run):
    row = row_of(run, "excuses-itself")
    assert evidence.notes_in(row.variable_time) == {
        "fold": "It looks.",
        "folded-total": "It calls fold. It looks.",
    }


def test_marks_stand_beside_the_ranks(sample):
    (sample / "papers" / "sample" / "paper.yaml").unlink()  # so that the run prints every ranking
    for name in ("sets-itself-up", "excuses-itself"):
        plant(sample, name, RANKED[name])
    said = armlattice(sample, *SAMPLE_RUN, "--target", "aarch64").stdout
    assert re.search(r"paper .* 2,0\d\d +proved", said)
    assert re.search(r"excuses-itself .* not proved, variable time", said)
    assert re.search(r"sets-itself-up .* not proved, first call differs", said)
    assert "excuses-itself declares variable time: It looks." in said
    assert re.search(r"its first call runs [\d,]+ instructions.* first takes [\d,]+ modelled", said)


def test_a_baseline_that_is_rarely_wrong_is_refused_in_place_of_the_variant(sample):
    experiment = sample / "experiments" / "sample"
    plant(sample, "right", c(TOTAL, "aarch64", kernel="total"))
    rare = "*total = (count == 64) & (in[0] == 1234) & (in[count - 1] > 0);"
    edit(experiment / "total.c", "*total = 0;", rare)
    edit(experiment / "experiment.yaml", "time_limit:", "thorough: []\ntime_limit:")
    said = armlattice(sample, *SAMPLE_RUN, "--target", "aarch64", status=1, **THOROUGHLY).stderr
    assert re.search("sample/baseline, sample/paper .* failed:\n.* baseline failed in total", said)
    statuses = tables.read(sample / "results" / "variants.csv").set_index("variant").status
    assert statuses.to_dict() == {"right": "passed", "baseline": "failed", "paper": "failed"}


def test_a_wrong_inherited_kernel_is_not_exported(tmp_path):
    variants = tmp_path / "experiments" / "azarderakhsh2015" / "variants"
    variants.mkdir(parents=True)
    (variants / "silent.c").write_text(
        '#include "ringlwe/kernels.h"\nvoid rlwe_scan(uint16_t out[RLWE_N], '
        "const uint8_t random[RLWE_SCAN_BYTES])\n{ (void)random; memset(out, 0, 2 * RLWE_N); }\n"
    )
    (variants / "parent.yaml").write_text("kernels: {scan: silent.c}\n")
    (variants / "child.yaml").write_text(
        "base: parent\nkernels: {sample: impl/c/ringlwe/sample_signed.c}\ntimes: encrypt\n"
    )
    command = ("export", "host", "library", "--paper", "azarderakhsh2015", "--variant", "child")
    assert re.search(
        r"child .*failed:\n  scan\(\)", armlattice(tmp_path, *command, status=1).stderr
    )
    assert not (tmp_path / "library").exists()


def test_who_is_checked_thoroughly(sample, monkeypatch):
    def efforts(**selection):
        plan = Plan(Selection(folder=sample, **selection))
        timed = (build for build in plan.builds if build.timed)
        return {b.key for b in timed if Examination(plan, b).effort.thorough}

    monkeypatch.delenv("ARMLATTICE_CHECKS", raising=False)
    assert efforts(paper="sample") == {"sample/baseline", "sample/paper"}
    assert efforts(paper="kwon2022") == {"kwon2022/ours"}
    assert efforts(paper="kwon2022", variant="padded") == {"kwon2022/ours", "kwon2022/padded"}
    monkeypatch.setenv("ARMLATTICE_CHECKS", "light")
    assert efforts(paper="sample") == set()


@pytest.mark.parametrize("word", ["false", "False", "no", "off", "NO", "none"])
def test_no_means_no(word):
    assert Variant(kernels={"a": "a.c"}, variable_time=word).variable_time == ""
    claim = Claim(source="", operation="a", parameters="b", inconclusive=word, assumes=word)
    assert (claim.inconclusive, claim.assumes, claim.note) == ("", "", "")


def test_a_timed_size_is_traced_with_the_generator_that_the_operation_names():
    data = Array("data", "uint8", lambda size: size["count"], secret=True)
    leak_sizes = [{"count": 8, "kind": 1}]
    operation = Operation("a", "a", [data], dict, lambda _: (), leak_sizes=leak_sizes)
    timed = [Workload("big", {"count": 99, "kind": 0})]
    assert sizes.traced(operation, timed) == [{"count": 99, "kind": 1}]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("sub sp, sp, #2, lsl #12", Row(Kind.MOVES, change=-8192)),
        ("add sp, #0x10", Row(Kind.MOVES, change=16)),
        ("stp x29, x30, [sp, #-0x20]!", Row(Kind.ACCESSES, -32, -32)),
        ("ldp x29, x30, [sp], #0x20", Row(Kind.ACCESSES, 0, 32)),
        ("str r1, [sp, #8]", Row(Kind.ACCESSES, 8, 0)),
        ("vpush {d8, d9}", Row(Kind.ACCESSES, -16, -16)),
        ("popeq {r4, pc}", Row(Kind.ACCESSES, 0, 8)),
        *((text, Row(Kind.LOSES)) for text in ("mov sp, r6", "subeq sp, sp, #8", "sub sp, sp, x3")),
        *(
            (text, Row(Kind.LOSES))
            for text in ("vst1.8 {d0}, [sp]!", "ldm sp!, {r0}", "ldr sp, [lr]")
        ),
        *(
            (text, None)
            for text in ("mov r6, sp", "stm sp, {r0, r1}", "ldr x0, [sp, x1]", "cmp sp, r0")
        ),
    ],
)
def test_effect_on_the_stack_pointer(text, row):
    assert stack_effect(text) == row
