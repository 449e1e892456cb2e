"""Each check catches a planted fault, and lets near misses pass."""

import re
import shutil

import pytest

from armlattice.results import tables
from offenders import FOLD, INNOCENTS, OFFENDERS, asm, c
from support import ROOT, SAMPLE_RUN, add_core, add_variant, armlattice, copy_sample, edit, slow

pytestmark = pytest.mark.xdist_group("checks")

EXHIBITS = {
    "ranges": c(FOLD + " out[0] = -1;", "aarch64"),
    "buffers": c(FOLD + " out[count] = 0;", "aarch64"),
    "constant-time": OFFENDERS["divides-64"],
    "extensions": OFFENDERS["hidden-aes"],
}


def plant(folder, name, planted):
    fields = {"targets": planted.target} | (planted.fields or {})
    add_variant(folder, name, planted.source, planted.suffix, **fields)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = copy_sample(tmp_path_factory.mktemp("checks"))
    for name, planted in (OFFENDERS | INNOCENTS).items():
        plant(folder, name, planted)
    for check, planted in EXHIBITS.items():
        fields = (planted.fields or {}) | {"role": "exhibit", "caught_by": check}
        plant(folder, f"shows-{check}", planted._replace(fields=fields))
    said = armlattice(folder, *SAMPLE_RUN, status=1).stderr
    messages = dict(re.findall(r"sample/([\w-]+) \(.*\) failed:\n((?:  .*\n)+)", said))
    found = (tables.read(folder / "results" / f"{n}.csv") for n in ("measurements", "variants"))
    return messages, *found


@pytest.mark.parametrize("name", OFFENDERS)
def test_offender_is_caught_and_gets_no_number(run, name):
    messages, measurements, variants = run
    assert re.search(OFFENDERS[name].says, messages.get(name, "it passed"))
    assert name not in set(measurements.variant)
    assert list(variants[variants.variant == name].status) == ["failed"]


@pytest.mark.parametrize("name", INNOCENTS)
def test_near_miss_passes(run, name):
    messages, measurements, variants = run
    assert messages.get(name) is None
    assert set(variants[variants.variant == name].status) == {"passed"}
    assert name in set(measurements.variant) or INNOCENTS[name].target == "host"


@pytest.mark.parametrize("check", EXHIBITS)
def test_an_exhibit_is_caught_by_the_check_that_it_names(run, check):
    assert list(run[2][run[2].variant == f"shows-{check}"].status) == ["caught"]


def test_variable_time_is_recorded(run):
    row = run[2].query("variant == 'owns-up'").iloc[0]
    assert (row.variable_time, row.traces) == ("By design.", 0)


def test_division_that_appears_only_at_os_is_caught_for_a_named_variant(sample):
    body = "for (size_t i = 0; i < count; i++) out[i] = (int16_t)((in[i] + Q) % Q);"
    plant(sample, "slash", c(body, "armv7"))
    armlattice(sample, *SAMPLE_RUN, "--target", "armv7")
    said = armlattice(sample, *SAMPLE_RUN, "--target", "armv7", "--variant", "slash", status=1)
    assert re.search(r"gcc\.Os\) failed:\n.*a division at .*slash.c:5", said.stderr)


@slow
def test_branch_that_only_clang_makes_is_caught(sample):
    body = '#ifdef __clang__\nif (in[0] & 1) __asm__ volatile("nop");\n#endif\n' + FOLD
    plant(sample, "over", c(body, "aarch64"))
    said = armlattice(sample, *SAMPLE_RUN, "--target", "aarch64", "--variant", "over", status=1)
    assert re.search(r"clang\.O.\) failed:\n.*a branch at .*over.c:6", said.stderr)


def test_extension_is_skipped_where_lacking_and_runs_where_present(sample):
    plant(sample, "with-aes", asm("aese v0.16b, v1.16b", "aarch64", needs="aes"))
    aes = "classes: {aes: {latency: 3, pipes: {simd: 1}, source: assumed}}"
    add_core(sample, "crypto", f"extends: cortex-a53\nextensions: aes\n{aes}\n")
    cores = ("--core", "cortex-a53", "--core", "crypto")
    said = armlattice(sample, *SAMPLE_RUN, "--target", "aarch64", *cores).stdout
    assert "Skipped sample/with-aes on aarch64: it needs aes, which cortex-a53 lacks." in said
    measured = tables.read(sample / "results" / "measurements.csv")
    assert set(measured[measured.variant == "with-aes"].core) == {"crypto"}


def test_memcmp_in_decapsulation_is_caught(tmp_path):
    planted = shutil.copytree(ROOT / "experiments" / "park2018", tmp_path / "experiments" / "leaky")
    shutil.copy(ROOT / "impl" / "c" / "lizard" / "kem.c", planted)
    edit(planted / "experiment.yaml", "impl/c/lizard/kem.c", "kem.c")
    edit(
        planted / "kem.c",
        "secret_same(ct, again, ct_bytes)",
        "0u - !__builtin_memcmp(ct, again, ct_bytes)",
    )
    goal = "checks/armv7.cortex-a53.gcc.O3/leaky/baseline/quick.json"
    said = armlattice(tmp_path, "run", "--paper", "leaky", "--", "--", goal, status=1).stderr
    assert re.search(
        r"decaps is not constant time: a branch in memcmp, called at .*kem.c:\d+", said
    )
    assert "its first byte altered differs from that for a valid ciphertext" in said
