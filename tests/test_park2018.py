"""The default run of Park's paper, end to end."""

import re
from functools import partial

import pytest

from armlattice.backends import calibration, workloads
from armlattice.backends.qemu.profile import profile
from armlattice.backends.qemu.timer import QemuTimer
from armlattice.backends.timer import time_case
from armlattice.catalog.index import Catalog
from armlattice.commands.single import one_build, subject_in
from armlattice.driver.plugin.building import plugin
from armlattice.operation import Part
from armlattice.results import tables
from armlattice.workflow.selection import Selection
from support import armlattice, far_from_their_originals, slow

pytestmark = pytest.mark.xdist_group("park2018")
SETS = (536, 663, 816, 952, 1088, 1300)


def timer_for(out, variant, target="armv7", **options):
    catalog = Catalog()
    _, build = one_build(catalog, catalog.study("park2018"), variant, target, Selection())
    subject, core = subject_in(out, build), catalog.cores["cortex-a53"]
    timer = QemuTimer(
        out / build.program.path, core, out / plugin(target), subject.emulator, **options
    )
    return timer, subject


def test_every_row_of_the_three_tables_has_a_verdict(park_run):
    out, printed = park_run
    claims = tables.read(out / "claims.csv").set_index("claim")
    assert list(claims.index) == [f"table{t}-n{n}" for t in (2, 3, 4) for n in SETS]
    assert (claims.measured > 0).all() and (claims.deciding == "yes").all()
    assert set(claims[claims.published.isna()].verdict) == {"unpublished"}
    assert claims.published["table3-n536"] == pytest.approx(1 / (1 - 0.3693), rel=1e-3)
    assert all(name in printed for name in claims.index)


def test_the_exhibit_is_caught_for_its_own_fault_and_is_not_ranked(park_run):
    row = tables.read(park_run[0] / "variants.csv").query("variant == 'unsigned-secret'").iloc[0]
    assert row.status == "caught" and re.search(r"b\[0\]\[\d\] is \d+ but should be", row.note)
    assert "unsigned-secret" not in set(tables.read(park_run[0] / "measurements.csv").variant)


def test_stall_causes_add_up_to_the_cycles(park_run):
    table = tables.read(park_run[0] / "measurements.csv").query("method == 'whole'")
    key = ["target", "operation", "parameters", "variant"]
    causes = table[table.metric.str.endswith("-cycles")].groupby(key).value.sum()
    assert len(causes) and causes.equals(table[table.metric == "cycles"].groupby(key).value.sum())


@pytest.mark.parametrize("variant", ["baseline", "paper", "ours"])
@pytest.mark.parametrize("operation", ["matmul", "keygen"])
def test_slices_predict_the_whole_within_3_percent(park_run, operation, variant):
    timer, subject = timer_for(park_run[0], variant)
    chosen = subject.interface.operations[operation]
    (workload, *_), operations = chosen.workloads, subject.interface.operations

    def estimate(part, whole=False):
        timed = partial(time_case, timer, subject, operations[part.operation])
        return workloads.estimate(part.workload, whole, partial(timed, warm=part.workload.warm))

    whole, sliced = (estimate(Part(operation, workload), whole)[0] for whole in (True, False))
    assert sliced["cycles"] == pytest.approx(whole["cycles"], rel=0.03)
    assert sliced["instructions"] == pytest.approx(whole["instructions"], rel=0.005)
    thin, _ = workloads.summed(workload.thin, estimate)
    assert thin["cycles"] == pytest.approx(whole["cycles"], rel=0.03)


@pytest.mark.parametrize("target", ["armv7", pytest.param("aarch64", marks=slow)])
def test_every_class_that_the_kernels_use_is_calibrated(request, tmp_path, target):
    if target == "armv7":
        out, _ = request.getfixturevalue("park_run")
    else:
        armlattice(tmp_path, "run", "--paper", "park2018", "--target", target, "--no-book")
        out = tmp_path / "results"
    used = set()
    for variant in ("baseline", "paper", "ours"):
        timer, subject = timer_for(out, variant, target, profile=True)
        kinds = {line.address: line.instruction.kind for line in timer.model.lines}
        for operation in map(subject.interface.operations.get, ("matmul", "transpose")):
            executed = time_case(timer, subject, operation, {"m": 9, "n": 203, "l": 41}, False)
            used |= {kinds[int(key.split()[0])] for key in executed}
    table = tables.read(out / "calibration.csv").query("target == @target")
    assert table.error.abs().max() <= 0.1
    # The chips' table has no row for prefetches, nor for Armv7's two-register vzip.
    unmeasured = {"prefetch", "vector-interleave"} if target == "armv7" else {"prefetch"}
    assert used - {name for kinds in table["class"] for name in kinds.split()} == unmeasured
    assert set(table.instruction) <= set(calibration.chains())


@pytest.mark.parametrize("variant", ["tile", "tile-scheduled", "tile-split"])
def test_the_steps_that_a_quick_run_leaves_out_work_on_aarch64(park_run, variant):
    arguments = ("lizard-kem-n536", "--variant", variant, "--target", "aarch64", "--count", 1)
    assert "ss = 40AF01E46A2B150E" in armlattice(park_run[0].parent, "kat", *arguments).stdout


def test_the_profile_finds_the_tile_loop(park_run):
    timer, subject = timer_for(park_run[0], "ours", profile=True)
    matmul = subject.interface.operations["matmul"]
    found = profile(timer, subject, matmul, matmul.workloads[0], False)
    assert found["functions"][0]["function"] == "lizard_tile"
    assert sum(row["text"].startswith("vmls") for row in found["loop"]) == 32


def test_the_rebuilds_are_near_the_originals_but_for_the_transpose(park_run):
    far = far_from_their_originals(park_run[0], "park2018")
    assert {operation for operation, _ in far} == {"transpose"}


def test_slices_are_whole_steps_of_a_variant_that_has_steps():
    catalog = Catalog()

    def slices(variant):
        _, build = one_build(catalog, catalog.study("park2018"), variant, "armv7", Selection())
        workload, *_ = build.subject().interface.operations["matmul"].workloads
        return workload.slice.at, workload.thin[0].workload.slice.at

    assert slices("tile-split") == ((24, 48), (8, 16))
    assert slices("ours") == ((32, 48), (16, 32))
