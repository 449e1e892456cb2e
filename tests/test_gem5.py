"""The gem5 backend. Tests that simulate need a gem5 in GEM5 or on the PATH."""

import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armlattice.backends.gem5 import in_order, stats
from armlattice.backends.gem5.backend import GEM5_VERSION
from armlattice.backends.gem5.tool import GEM5, INSTRUCTIONS
from armlattice.errors import CheckError
from armlattice.results import tables
from offenders import asm
from support import SAMPLE_RUN, add_core, add_variant, armlattice, copy_sample

pytestmark = pytest.mark.xdist_group("gem5")
needs_gem5 = pytest.mark.skipif(not GEM5.find(), reason="there is no gem5 in GEM5 or on the PATH")

RUN = (*SAMPLE_RUN, "--backend", "gem5")
# What gem5 24.0.0.1 wrote for the sample's baseline, and part of it for a variant with `bti`.
OUTPUT = Path(__file__).parent / "gem5-output"


def test_counters_are_read_from_real_output():
    cold, warm, _, empty = stats.regions((OUTPUT / "counters.txt").read_text())
    assert cold["instructions"] == warm["instructions"] > 256
    assert cold["cycles"] > warm["cycles"] > 10 * empty["cycles"] > 0
    assert cold["l1-misses"] >= 2 * 512 / 64 and warm["l1-misses"] == warm["l2-misses"] == 0
    assert warm["branch-misses"] >= 1  # the loop's exit


@pytest.mark.parametrize("damage", [lambda t: t[:-2], lambda t: t.replace("numCycles", "ticks")])
def test_damaged_counters_are_refused(damage):
    with pytest.raises(CheckError, match=r"line \d of gem5's counters"):
        stats.regions(damage((OUTPUT / "counters.txt").read_text()))


def test_only_hints_may_be_skipped():
    messages = (OUTPUT / "messages").read_text()
    assert "'bti' unimplemented" in messages
    stats.check_warnings(messages)
    with pytest.raises(CheckError, match="skipped the instruction 'dc zva'"):
        stats.check_warnings(messages.replace("bti", "dc zva"))


@given(st.dictionaries(st.integers(0, 2**32 - 1), st.integers(0, 3), min_size=1))
def test_patterns_give_each_encoding_its_own_label(labels):
    rules = list(in_order.patterns(labels))
    for word, label in labels.items():
        assert {found for mask, match, found in rules if word & mask == match} == {label}


def test_the_mix_is_counted_in_the_measured_calls_without_gem5(sample):
    """Staging needs only QEMU. The variant's loop multiplies, and the harness does not."""
    loop = (
        "cmp x2, #256; b.ne 3f; mov x9, #1000; 2: umulh x10, x9, x9; subs x9, x9, #1; b.ne 2b; 3:"
    )
    add_variant(sample, "looping", asm(loop, "aarch64").source, ".S", targets="aarch64")
    staged = "simulations/aarch64.my-cortex-a72.gcc.O3/sample/looping/fold/staged"
    run = (*RUN, "--core", "my-cortex-a72", "--target", "aarch64", "--", staged)
    armlattice(mine(sample), *run, GEM5=shutil.which("false"))
    described = json.loads((sample / "results" / staged / "system.json").read_text())
    (multiplier,) = (
        (unit["count"], entry["opLat"], entry["pipelined"])
        for unit in described["cpu"]["fuPool"]["FUList"]
        for entry in unit["opList"]
        if entry["opClass"] == "IntMult"
    )
    assert multiplier == (1, 4, False)  # umulh holds the Cortex-A72's multiplier for four cycles.


def test_a_missing_gem5_is_explained(sample):
    said = armlattice(sample, *RUN, status=2, GEM5="/no/gem5").stderr
    assert "'/no/gem5', which is not a program" in said and INSTRUCTIONS in said
    said = armlattice(sample, *SAMPLE_RUN, "--gem5-image", "x.sif", status=2).stderr
    assert "needs --backend gem5" in said


def mine(folder):
    """Copies of the cores, because a core of the user's own has no chains to simulate."""
    for core in ("cortex-a53", "cortex-a9", "cortex-a72", "apple-m1"):
        add_core(
            folder, f"my-{core}", f"extends: {core}\nl1: {{kib: 16}}\nl2: {{kib: 192, ways: 12}}"
        )
    return folder


def table(folder, backend):
    rows = tables.read(folder / "results" / "measurements.csv")
    assert set(rows.backend) == {backend}
    return rows.pivot_table("value", ["core", "target", "variant"], "metric")


# Dependent loads, in an order that no prefetcher follows, over 2**{bits} lines of the stack.
CHASE = (
    "sub sp, sp, #240, lsl #12; mov x9, #0; mov x10, #(1 << {bits}); 2: add x9, x9, x9, lsl #2; "
    "add x9, x9, #64; and x9, x9, #(64 << {bits}) - 1; ldr x11, [sp, x9]; add x9, x9, x11; "
    "subs x10, x10, #1; b.ne 2b; add sp, sp, #240, lsl #12"
)
# Branches on bits of a sequence that goes on from call to call.
GUESS = (
    ".data; .p2align 3; state: .quad 0; .text; ldr x12, =state; "
    "ldr x9, [x12]; mov x10, #4000; movz x11, #0x7f2d; movk x11, #0x4c95, lsl #16; "
    "2: madd x9, x9, x11, x11; tbz x9, #40, 4f; nop; 4: subs x10, x10, #1; b.ne 2b; "
    "str x9, [x12]"
)


@needs_gem5
def test_both_models_follow_the_core_files(tmp_path):
    folder = mine(copy_sample(tmp_path))
    probes = {"in-l2": CHASE.format(bits=11), "in-memory": CHASE.format(bits=13), "guess": GUESS}
    for name, body in probes.items():
        source = asm(f"cmp x2, #256; b.ne 3f; {body}; 3:".replace("; ", "\n"), "aarch64").source
        add_variant(folder, name, source, ".S", targets="aarch64", variable_time="A probe.")
    cores = [f"--core=my-{c}" for c in ("cortex-a53", "cortex-a9", "cortex-a72", "apple-m1")]
    armlattice(folder, *SAMPLE_RUN, *cores)
    quick = table(folder, "qemu")
    armlattice(folder, *RUN, *cores)
    detailed = table(folder, "gem5")

    assert len(detailed) == 6 * 2 + 3 * len(probes)
    assert detailed.instructions.equals(quick.instructions)
    ratios = (detailed.cycles / quick.cycles).unstack("variant")[list(probes)].dropna()
    # Minor learns of a miss only at commit, so it runs the few additions of a step under the miss.
    assert 0.8 < ratios["in-l2"]["my-cortex-a53"].item() < 1
    others = ratios.stack().drop(("my-cortex-a53", "aarch64", "in-l2"))
    assert others.between(0.85, 1.15).all(), ratios.to_string()
    versions = tables.read(folder / "results" / "measurements.csv").backend_version
    assert versions.str.match(r"gem5 \S+").all()


@needs_gem5
def test_gem5s_own_faults_give_no_number(sample):
    # The product should be 16384, and then nothing is added to the count.
    wrong = (
        "movi v0.8h, #0x80, lsl #8; movi v1.8h, #0xc0, lsl #8; sqrdmulh v0.8h, v0.8h, v1.8h; "
        "umov w9, v0.h[0]; cmp w9, #16384; cset x9, ne; sub x2, x2, x9"
    )
    add_variant(sample, "doubling", asm(wrong, "aarch64").source, ".S", targets="aarch64")
    eor3 = asm("eor3 v0.16b, v1.16b, v2.16b, v3.16b", "aarch64").source
    add_variant(sample, "hashing", eor3, ".S", targets="aarch64", needs="sha3")
    aes = asm("aese v0.16b, v1.16b", "aarch64").source
    add_variant(sample, "ciphering", aes, ".S", targets="aarch64", needs="aes")
    add_core(sample, "crypto", "extends: cortex-a53\nextensions: [aes, sha3]")

    run = (*RUN, "--core", "crypto", "--target", "aarch64")
    armlattice(sample, *run, "--", GEM5_VERSION)
    if "24.0" not in (sample / "results" / GEM5_VERSION).read_text():
        pytest.skip("these are faults of gem5 24.0")
    done = armlattice(sample, *run, status=1)
    assert "sample/doubling" in done.stderr and "out[255] is 0 but should be" in done.stderr
    assert "it needs sha3, which crypto in gem5 lacks" in done.stdout
    timed = table(sample, "gem5").index.get_level_values("variant")
    assert set(timed) == {"baseline", "paper", "ciphering"}


@needs_gem5
def test_a_simulation_has_a_time_limit(sample):
    spin = "cmp x2, #256; b.ne 3f; mov x9, #0x4000000; 2: subs x9, x9, #1; b.ne 2b; 3:"
    add_variant(sample, "slow", asm(spin, "aarch64").source, ".S", targets="aarch64")
    run = (*RUN, "--core", "my-cortex-a53", "--target", "aarch64")
    staged = "simulations/aarch64.my-cortex-a53.gcc.O3/sample/slow/fold/staged"
    armlattice(mine(sample), *run, "--", staged)
    (limit,) = (sample / "results" / staged).glob("*.limit")
    assert int(limit.read_text()) >= 3
    limit.write_text("5")
    said = armlattice(sample, *run, status=1).stderr
    assert "sample/slow" in said and "passed its time limit of 5 s" in said


@pytest.mark.skipif(
    not (os.environ.get("ARMLATTICE_TEST_GEM5_IMAGE") and shutil.which("apptainer")),
    reason="it needs Apptainer, and an image with gem5 in ARMLATTICE_TEST_GEM5_IMAGE",
)
def test_gem5_from_an_image(sample):
    image = ("--gem5-image", os.environ["ARMLATTICE_TEST_GEM5_IMAGE"])
    extra = ("--", "--apptainer-args=--no-privs") * (os.geteuid() == 0)
    armlattice(mine(sample), *RUN, "--core", "my-cortex-a53", *image, *extra, GEM5="/no/gem5")
    assert (table(sample, "gem5").cycles > 0).all()
