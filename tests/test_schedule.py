"""armlattice schedule. SLOTHY is an optional extra, so the test that calls it may skip."""

import importlib.util
import re

import pytest

from armlattice.catalog.index import Catalog
from armlattice.errors import InputError
from armlattice.results import tables
from armlattice.scheduling import regions, solver
from armlattice.toolchain.compilers import Toolchain
from armlattice.toolchain.programs import Unit
from support import SAMPLE_RUN, add_core, add_variant, armlattice, edit

# Each step waits for the one before, although the loop has two vectors to work on.
STALLING = r"""
#include "asm.h"
modulus .req v7
.macro step x, t
    sshr    \t\().8h, \x\().8h, #15
    and     \t\().16b, \t\().16b, modulus.16b
    add     \x\().8h, \x\().8h, \t\().8h
.endm
function_begin sample_fold
    mov     w3, #3329
    dup     modulus.8h, w3
1:  cmp     x2, #16
    b.lo    2f
slothy_start:
    .irp    x, v0, v2
    ld1     {\x\().8h}, [x1], #16
    step    \x, v1
    sub     \x\().8h, \x\().8h, modulus.8h
    step    \x, v1
    st1     {\x\().8h}, [x0], #16
    .endr
slothy_end:
    sub     x2, x2, #16
    b       1b
2:  cbz     x2, 3f
    ldr     h0, [x1], #2
    step    v0, v1
    sub     v0.8h, v0.8h, modulus.8h
    step    v0, v1
    str     h0, [x0], #2
    sub     x2, x2, #1
    b       2b
3:  ret
function_end sample_fold
"""


def instructions(path, text):
    path.write_text(text)
    return regions.instructions(Unit(Toolchain("aarch64", "any", "gcc", "O2"), path))


def test_a_region_is_expanded_and_can_be_put_back(tmp_path):
    ((region, lines),) = instructions(tmp_path / "a.S", STALLING).items()
    assert len(lines) == 18 and lines[2].text == "and v1.16b, v1.16b, v7.16b"
    backwards = [line.text for line in reversed(lines)]
    text = regions.rewritten(tmp_path / "a.S", {region: backwards})
    (again,) = instructions(tmp_path / "b.S", text).values()
    assert [line.text for line in again] == backwards


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("slothy_end:", "", "expected slothy_start: and then slothy_end:"),
        ("slothy_end:", "b 1b\nslothy_end:", "this region holds 'b "),
        ("slothy_end:", "#if 1\nslothy_end:\n#endif", "an #if starts or ends in this region"),
    ],
)
def test_a_faulty_region_is_named(tmp_path, old, new, says):
    with pytest.raises(InputError, match=rf"a\.S:14: {says}"):
        instructions(tmp_path / "a.S", STALLING.replace(old, new))


def test_a_core_that_slothy_lacks_gets_the_nearest(tmp_path):
    add_core(tmp_path, "mine", "extends: cortex-a72\n")
    cores = Catalog(tmp_path).cores
    assert solver.model_note("cortex-a53", cores).endswith("a55, since it has none of cortex-a53")
    assert solver.stand_in("mine", cores) == "cortex-a72"
    with pytest.raises(InputError, match="is for aarch64 code"):
        solver.stand_in("cortex-a9", cores)


def test_a_variant_without_marks_is_told_how_to_make_them(sample):
    said = armlattice(sample, "schedule", "sample", "paper", "--core", "cortex-a53", status=2)
    assert "no marked loop" in said.stderr and not (sample / "experiments/sample/variants").exists()


@pytest.mark.skipif(not importlib.util.find_spec("slothy"), reason="needs the extra `schedule`")
def test_the_new_variant_is_checked_is_faster_and_follows_its_source(sample):
    add_variant(sample, "stalls", STALLING, suffix=".S", targets="aarch64")
    said = armlattice(
        sample, "schedule", "sample", "stalls", "--core", "cortex-a53", "--name", "quick"
    )
    assert "cortex_a55" in said.stdout and "Rescheduled the 18 instructions" in said.stdout
    armlattice(sample, *SAMPLE_RUN, "--target", "aarch64")
    cycles = tables.read(sample / "results" / "measurements.csv").query("metric == 'cycles'")
    cycles = cycles.set_index("variant").value
    assert cycles["quick"] < 0.9 * cycles["stalls"]

    edit(sample / "experiments/sample/variants/stalls.S", "#3329", "#3328")
    said = armlattice(sample, *SAMPLE_RUN, "--target", "aarch64", status=1).stderr
    assert re.search(r"sample/quick .*failed", said)
