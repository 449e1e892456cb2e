"""kem.Family on a toy KEM, and on Kyber with a planted fault."""

import re
import shutil

import pytest

from armlattice import kem
from armlattice.results import tables
from support import ROOT, THOROUGHLY, armlattice, edit
from toy_kem import SOURCE, write_experiment

SKIPPED = {"a-block": (128, 136), "a-tail": (297, 299)}


def test_a_conformant_kem_passes_and_one_that_skips_bytes_does_not(tmp_path):
    folder = write_experiment(tmp_path)
    sources = {
        name: f"#define COMPARED(i) (i < {start} || i >= {end})\n{SOURCE}"
        for name, (start, end) in SKIPPED.items()
    }
    sources["half-refuses"] = SOURCE.replace("pk[i] >= 200)\n", "pk[i] >= 200 && (ct[0] = 1))\n")
    for name, source in sources.items():
        (folder / "variants" / f"{name}.c").write_text(source)
        (folder / "variants" / f"{name}.yaml").write_text(f"kernels: {{keygen: {name}.c}}\n")

    said = armlattice(tmp_path, "run", "--paper", "toy", "--no-book", status=1, **THOROUGHLY).stderr
    for name, (start, end) in SKIPPED.items():
        place = re.search(rf"{name} .*failed:\n  decaps.* with byte (\d+) altered", said)[1]
        assert start <= int(place) < end
    assert re.search("half-refuses .*failed:\n  encaps.* on random bytes as pk", said)
    baseline = tables.read(tmp_path / "results" / "variants.csv").iloc[0]
    assert (baseline.variant, baseline.status) == ("baseline", "passed") and baseline.traces


@pytest.mark.parametrize("stride", [1, 7, 15])
def test_no_block_as_long_as_the_stride_is_passed_over(stride):
    places = set(kem.spread(1568, stride))
    assert all(places & set(range(start, start + stride)) for start in range(1568 - stride + 1))


def test_a_byte_is_altered_where_it_weighs_least():
    member = kem.Member("any", None, {}, (), (), ct_fields=[(8, 11), (8, 5)])
    bits = [kem._slightest_bit(member, place) for place in (0, 1, 2, 3, 11, 12)]
    assert bits == [0, 3, 6, 0, 0, 2]


def test_a_fault_in_decompression_that_the_noise_hides_is_caught(tmp_path):
    variants = tmp_path / "experiments" / "alkim2020" / "variants"
    variants.mkdir(parents=True)
    shutil.copy(ROOT / "impl" / "c" / "mlwe" / "pack.c", variants)
    # It rounds down where it should round a half up, for a single value of a single width.
    rounding = "(1 << (width - 1)) - (width == 11 && out[i] == 1024))"
    edit(variants / "pack.c", "(1 << (width - 1)))", rounding)
    others = ", ".join(
        f"impl/c/mlwe/{name}.c" for name in ("kem", "kyber", "newhope", "secret", "sample")
    )
    (variants / "rounds.yaml").write_text(f"kernels: {{keygen: [{others}, pack.c]}}\n")
    goal = "checks/host.host.gcc.sanitized/alkim2020/rounds/quick.json"
    said = armlattice(tmp_path, "run", "--paper", "alkim2020", "--", "--", goal, status=1).stderr
    assert re.search(r"expand\(ring=0, width=11\).* is 1664 but should be 1665", said)
