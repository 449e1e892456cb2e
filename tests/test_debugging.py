"""armlattice debug and armlattice profile."""

import re
import shutil

import pytest

from armlattice.backends.qemu import bounds
from armlattice.catalog.index import Catalog
from armlattice.isa.listing import disassemble_bytes
from support import SAMPLE_RUN, add_variant, armlattice, copy_sample, edit

WRONG = r"""
#include "sample.h"
#ifdef DEBUG
#include <stdio.h>
#endif
void sample_fold(int16_t *out, const int16_t *in, size_t count)
{
#ifdef DEBUG
    printf("[%zu|%5d|%-4s|%04x|%lld|%c%%|%.1s]\n", count, -42, "ab", 255, -(1LL << 40), 'z', "no");
#endif
    for (size_t i = 0; i < count; i++)
        out[i] = (int16_t)(fold_one(in[i]) ^ (i == 5));
}
"""
PRINTED = "[6|  -42|ab  |00ff|-1099511627776|z%|n]"
CORES = {"aarch64": "cortex-a53", "armv7": "cortex-a53", "cortex-m4": "cortex-m4"}


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    """The user's folder, after a run in which the variant `wrong` failed on each Arm target."""
    folder = copy_sample(tmp_path_factory.mktemp("debugged"))
    edit(folder / "experiments/sample/experiment.yaml", "aarch64, host", "aarch64, cortex-m4")
    add_variant(folder, "wrong", WRONG)
    goals = [f"checks/{t}.{core}.gcc.O3/sample/wrong/quick.json" for t, core in CORES.items()]
    cores = ("--core", "cortex-a53", "--core", "cortex-m4")
    return folder, armlattice(folder, *SAMPLE_RUN, *cores, "--", "--", *goals, status=1).stderr


shares_a_run = pytest.mark.xdist_group("debugging")


@shares_a_run
def test_a_failure_names_the_element_and_the_command_that_replays_it(failed):
    got, due = re.search(r"out\[5\] is (\d+) but should be (\d+)", failed[1]).groups()
    assert int(got) == int(due) ^ 1 and "armlattice debug sample wrong\n" in failed[1]


@shares_a_run
@pytest.mark.parametrize("target", CORES)
def test_the_input_is_replayed_with_printf_and_under_gdb(failed, target):
    command = ("debug", "sample", "wrong", "--target", target)
    if shutil.which("gdb-multiarch"):
        command += ("--no-optimise", "--ex", "print count", "--ex", "continue")
    said = armlattice(failed[0], *command, status=1)
    assert PRINTED in said.stderr and re.search(r"out\[5\] is \d+ but should be", said.stderr)
    assert "1 of the 6 elements of out are wrong" in said.stdout
    if not shutil.which("gdb-multiarch"):
        pytest.skip("needs gdb-multiarch for its second half")
    assert (
        re.search(r"Breakpoint 1, sample_fold .*wrong\.c", said.stdout) and "$1 = 6" in said.stdout
    )


@shares_a_run
def test_a_replay_sees_the_mended_source(failed):
    source = failed[0] / "experiments/sample/variants/wrong.c"
    edit(source, "(i == 5)", "0")
    try:
        assert "right now" in armlattice(failed[0], "debug", "sample", "wrong").stdout
    finally:
        source.write_text(WRONG)
    said = armlattice(failed[0], "debug", "sample", "paper", status=2).stderr
    assert "no failing input of sample/paper" in said


@shares_a_run
def test_a_profile_looks_into_one_function_and_gives_its_floor(failed):
    command = ("profile", "sample", "fold", "baseline", "--function")
    said = " ".join(armlattice(failed[0], *command, "sample_fold").stdout.split())
    assert "sample_fold 1 " in said and "The critical chain takes" in said
    for floor, taken in re.findall(r"floor of [\w ]+ is ([\d,.]+\d).*? it takes ([\d,.]+\d)", said):
        assert 0 < float(floor.replace(",", "")) <= float(taken.replace(",", ""))
    assert said.count("floor of") == 2
    assert "'sample_fold'" in armlattice(failed[0], *command, "fold", status=2).stderr


def assembled(*words):
    code = b"".join(word.to_bytes(4, "little") for word in words)
    return disassemble_bytes("a64", 0, code, thumb=False)


SQUARE_V0, V1_FROM_V2, ADD_X3 = 0x4E609C00, 0x4E629C41, 0x91000463  # mul .8h twice, and add


def test_the_busiest_pipe_and_the_chains_follow_the_cores_file():
    """On this core a 128-bit product holds the one multiplier for 2 cycles, and takes 4."""
    core, lines = Catalog().cores["cortex-a72"], assembled(SQUARE_V0, V1_FROM_V2, SQUARE_V0, ADD_X3)
    busiest = bounds.pressures(core, lines, [10] * 4)[0]
    assert busiest.cycles == 60 and busiest.pipe.startswith("simd")
    within, carried = bounds.chains(core, lines)
    assert (within.cycles, within.lines) == (8, {0, 2}) == (carried.cycles, carried.lines)
    assert bounds.chains(core, lines[1::2])[1] == bounds.Chain(1, frozenset([1]))
