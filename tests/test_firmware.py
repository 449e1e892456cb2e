"""The Cortex-M4 platform: its checks, its timing rules, and the board backend without a board."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from armlattice.results import tables
from armlattice.toolchain.targets import TARGETS
from offenders import CALL_32, FOLD, SURVIVE, asm, c
from support import ROOT, SAMPLE_RUN, add_variant, armlattice, copy_sample, edit

pytestmark = pytest.mark.xdist_group("firmware")
M4, REPEATS = "cortex-m4", 100

OFFENDERS = {
    "loses-r7-d8": asm("mov r7, #0; vmov s16, r7", M4, "does not preserve d8, r7"),
    "trusts-s2": asm(CALL_32.format(keep="vmov s2, r2", restore="vmov r2, s2"), M4, SURVIVE),
    "reads-past": c(
        FOLD + " (void)*(volatile int16_t *)&in[count];", M4, r"past the end of in.*reads-past.c:5"
    ),
    "reads-before": c(
        FOLD + " (void)*(volatile int16_t *)&in[-1];", M4, "2 bytes before the start"
    ),
    "writes-input": c(FOLD + " *(volatile int16_t *)in = in[0];", M4, "in, which is read-only"),
    "wants-alignment": asm(
        "cmp r2, #8; blo 2f; ldrd r3, r12, [r1]; 2:", M4, "needs more alignment"
    ),
    "undefined": asm("udf #0", M4, "an instruction that this core lacks.*undefined.S:3"),
    "wild": c("*(volatile int *)0x70000000 = 1;" + FOLD, M4, "outside every buffer at .*wild.c:5"),
    "deep": asm("2: push {r0-r7}; b 2b", M4, "overflowed its stack of 48 KiB"),
    "endless": asm("b .", M4, "did not return within its time limit"),
    "branches": c(
        FOLD + '\nif (in[0] < 0) __asm__ volatile("nop;nop;nop;nop;nop");',
        M4,
        r"a branch at .*branches.c:6",
    ),
    "looks-up": c(
        "static volatile char table[256]; (void)table[in[0] & 255];" + FOLD,
        M4,
        "an address at .*looks-up.c:5",
    ),
    "divides": asm("ldrsh r3, [r1]; sdiv r3, r3, r2", M4, "the operands of 'sdiv.*divides.S:3"),
    "divides-undeclared": asm(
        "sdiv r3, r2, r2",
        M4,
        "the operands of a division at .*undeclared.S:3.* which fold runs",
        variable_time="{total: By design.}",
    ),
    "below-sp": asm("stmdb sp, {r4, r5}; ldmdb sp, {r4, r5}", M4, "below the stack pointer.*S:3"),
    "trusts-s7": asm("vmov r3, s7; and r3, r3, #1; sub r2, r2, r3", M4, "what a register holds"),
}
# Cycles for one pass, by the manual and with the two fitted rules. r1 is aligned, and r3 is 0.
RULES = {
    "multiplies": ("smlabb r12, r2, r2, r12; umull r12, lr, r2, r2", 2, 2),
    "loads-overlap": ("ldr.w r12, [r1]; ldr.w lr, [r1, #4]; nop.w", 4, 4),
    "store-after-load": ("ldr.w r12, [r1]; str.w lr, [r0]", 3, 2),
    "indexed-store": ("str.w lr, [r0, r3]", 2, 2),
    "pair": ("ldrd r12, lr, [r1]; ldm.w r1, {r12, lr}", 6, 6),
    "fresh-address": ("add.w r12, r1, #4; ldr.w lr, [r12]", 4, 4),
    "unaligned": ("ldr.w r12, [r1, #2]; nop.w; ldr.w r12, [r1, #1]; nop.w", 9, 9),
    "misplaced": ("nop.n; ldr.w r12, [r1]; nop.n", 4, 5),
    "taken": ("b.w 4f; nop.w; 4:", 2, 2),
    "skipped": ("cmp.n r3, #0; it ne; ldrne.w r12, [r1]", 2, 2),
    "crossing": ("vmov s0, r2; vmov r12, lr, s0, s1", 3, 3),
}


def firmware_sample(parent):
    folder = copy_sample(parent)
    experiment = folder / "experiments" / "sample" / "experiment.yaml"
    edit(experiment, "core: cortex-a53, target: aarch64", f"core: {M4}, target: {M4}")
    edit(experiment, "[armv7, aarch64, host]", f"[{M4}]")
    return folder


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    folder = firmware_sample(tmp_path_factory.mktemp("offenders"))
    for name, planted in OFFENDERS.items():
        add_variant(folder, name, planted.source, planted.suffix, **planted.fields)
    add_variant(folder, "declared", OFFENDERS["divides"].source, ".S", variable_time="[fold]")
    said = armlattice(folder, *SAMPLE_RUN, status=1).stderr
    return dict(re.findall(r"sample/([\w-]+) \(.*\) failed:\n((?:  .*\n)+)", said))


@pytest.mark.parametrize("name", OFFENDERS)
def test_offender_is_caught_with_its_cause(messages, name):
    assert re.search(OFFENDERS[name].says, messages.get(name, "it passed"))
    assert not {"baseline", "paper", "declared"} & messages.keys()


def test_the_timing_rules(tmp_path):
    """One probe runs each sequence, in a function whose cycles the profile gives apart."""
    folder = firmware_sample(tmp_path)
    calls = "".join(f"bl probe_{k}; " for k in range(len(RULES) + 1))
    probes = "".join(
        f"function_begin probe_{k}\npush.w {{r4, lr}}\n"
        f".rept {REPEATS}\n{code}\n.endr\npop.w {{r4, pc}}\n"
        for k, code in enumerate(["", *(rule[0] for rule in RULES.values())])
    )
    body = f"cmp r2, #256; bne 3f; push {{r4, lr}}; mov r3, #0; {calls}pop {{r4, lr}}; 3:"
    add_variant(folder, "probes", asm(body, M4).source + probes.replace("; ", "\n"), ".S")
    for column, core in ((1, "cortex-m4-manual"), (2, M4)):
        said = armlattice(folder, "profile", "sample", "fold", "probes", "--core", core).stdout
        cycles = {
            int(k): int(n.replace(",", ""))
            for k, n in re.findall(r"probe_(\d+) +\S+ +\S+ +([\d,]+)", said)
        }
        found = {
            name: round((cycles[k] - cycles[0]) / REPEATS, 1) for k, name in enumerate(RULES, 1)
        }
        assert found == {name: rule[column] for name, rule in RULES.items()}


def stand_in(folder, *options):
    script = folder / "-".join(["openocd", *options])
    words = [
        sys.executable,
        str(Path(__file__).with_name("openocd_stand_in.py")),
        ",".join(options),
    ]
    script.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    script.chmod(0o755)
    return str(script)


def test_the_board_backend_with_qemu_standing_in(tmp_path):
    folder, run = firmware_sample(tmp_path), (*SAMPLE_RUN, "--backend", "board")
    said = armlattice(folder, *run, status=1, ARMLATTICE_OPENOCD=stand_in(folder)).stderr
    assert "did not reach 24 MHz" in said  # so an emulator's ticks are never called cycles
    armlattice(folder, *run, ARMLATTICE_OPENOCD=stand_in(folder, "counter"))
    rows = tables.read(folder / "results" / "measurements.csv").set_index("variant")
    assert set(rows.index) == {"baseline", "paper"} and set(rows.unit) == {"cycles"}
    assert (rows.value > 256).all() and set(rows.machine) == {"STM32F4 at 24 MHz"}
    said = armlattice(folder, *run, status=2, ARMLATTICE_OPENOCD="absent").stderr
    assert "Install the package openocd" in said


@pytest.mark.skipif(not shutil.which("openocd"), reason="needs OpenOCD")
def test_openocd_accepts_the_commands_and_names_a_missing_probe(tmp_path):
    folder = firmware_sample(tmp_path)
    # No probe has this serial number, so a board that is plugged in is left alone.
    (folder / "none.cfg").write_text(
        "source [find board/stm32f4discovery.cfg]\nadapter serial none\n"
    )
    run = (*SAMPLE_RUN, "--backend", "board")
    said = armlattice(
        folder, *run, status=1, ARMLATTICE_OPENOCD_CONFIG=str(folder / "none.cfg")
    ).stderr
    assert "is it plugged in?" in said and "Error: open failed" in said


def test_a_backend_that_cannot_time_firmware_says_so(tmp_path):
    said = armlattice(tmp_path, "run", "--paper", "alkim2020", "--backend", "gem5", status=2).stderr
    assert "the gem5 backend can time no target of alkim2020" in said


def test_the_clock_is_set_to_24_mhz(tmp_path):
    """On registers in memory, whose ready bits are set beforehand."""
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "clock.h"\nint main(void) {\n'
        "harness_rcc ready = {1 << 17 | 1 << 25, 0x24003010, 0}, dead = {0, 0x24003010, 0};\n"
        "harness_start_clock(&ready); int started = harness_start_clock(&dead);\n"
        'printf("%u %u %d %u", ready.pll, ready.configuration, started, dead.configuration); }\n'
    )
    include = f"-I{ROOT / 'impl' / 'harness' / 'm4'}"
    subprocess.run(
        [TARGETS["host"].gcc.path, include, "main.c", "-o", "main"], cwd=tmp_path, check=True
    )
    pll, source, started, untouched = map(int, subprocess.check_output(tmp_path / "main").split())
    m, n, p = pll & 63, pll >> 6 & 511, 2 * (pll >> 16 & 3) + 2
    assert 8 / m * n / p == 24 and 1 <= 8 / m <= 2 and 100 <= 8 / m * n <= 432 and pll >> 22 & 1
    assert (source, started, untouched) == (2, 0, 0)
