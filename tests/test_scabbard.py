"""Scabbard: the oracle, the NTT's bounds, the slides' errata, and the built variants."""

import hashlib
import itertools
import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest

from armlattice.catalog.index import Catalog
from armlattice.catalog.schema import KnownAnswers
from armlattice.catalog.yamlfile import Document
from armlattice.checks import answers, records
from armlattice.errors import CheckError
from armlattice.kem import octets
from armlattice.results import tables
from armlattice.toolchain.compilers import binutil
from armlattice.toolchain.targets import TARGETS
from oracle import scabbard
from oracle.scabbard import SETS
from support import ROOT, armlattice, far_from_their_originals, running
from tables import scabbard as generator

pytestmark = pytest.mark.xdist_group("scabbard")
PAPER = "kwon2022"
STUDY = Catalog().study(PAPER)
SCHEMES = STUDY.definition.schemes
KNOWN = Document(STUDY.known_answers).parse(KnownAnswers)


def oracle_call(name, values):
    return STUDY.definition.operations[name].oracle(values)


@pytest.mark.parametrize("name", KNOWN.schemes)
def test_the_oracle_gives_the_first_record(name):
    known = [record.model_dump() for record in KNOWN.schemes[name]]
    assert answers.replay(oracle_call, SCHEMES[name], known) == 1


def test_only_espada_drops_bytes():
    random = np.random.default_rng(1).bytes(30_000)
    faulty, meant = (scabbard.sample(SETS[k], random).reshape(-1, 4) for k in (1, 3))
    assert not faulty[:, 3].any() and faulty[:, 2].mean() == pytest.approx(1, abs=0.05)
    assert (faulty[:, :2] == meant[:, :2]).all() and np.allclose(meant.var(axis=0), 1.5, atol=0.1)


@pytest.mark.parametrize(
    ("ring", "terms", "bits"), [*zip(generator.RINGS, (3, 12, 4), (11, 15, 11), strict=True)]
)
def test_no_lane_of_the_ntt_overflows(ring, terms, bits):
    assert ring.q // 2 - 4 > generator.LARGEST[ring.name]  # ntt32_centre is exact within that
    a = ring.forward_bound(2**bits)
    summed = ring.dot_bound(a, ring.times(ring.forward_bound(8)), terms)
    assert max(a, ring.inverse_bound(summed, ring.n == 64)) < 2**31
    assert ring.n != 64 or ring.inverse_bound(summed, False) > 2**31


def test_algorithm_2_needs_all_three_repairs():
    grid = runpy.run_path(str(STUDY.definition_file))["GRID"]
    a = np.random.default_rng(2).integers(1, 2**16, (4, 16))
    for offsets, line8, targets in itertools.product((False, True), repeat=3):
        w02, w20 = (a[2], a[1]) if offsets else (a[1], a[2])
        w01, w21 = a[3] + w02, w20 + a[0] * line8
        sums = [w01 + w21, w02 + a[0]][:: 1 if targets else -1]
        printed = [a[3], w01, w02, a[3] + w20, *sums, w20, w21, a[0]]
        assert np.array_equal(printed, grid @ a) == (offsets and line8 and targets)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scabbard")
    armlattice(folder, "run", "--paper", PAPER, "--no-book")
    return folder / "results"


@pytest.mark.parametrize("variant", ["paper", "ntt", "ours"])
def test_variants_give_the_files_of_100_records(out, variant):
    with running(out, PAPER, variant) as session:
        for name, digest in KNOWN.files.items():
            assert answers.replay_file(session.call, SCHEMES[name], digest) == 100


def test_a_fault_in_a_late_record_is_caught(out):
    calls = itertools.count()
    with running(out, PAPER, "baseline", sanitized=True) as session:

        def faulty(name, values):
            late = name == "keygen" and next(calls) == 99
            return session.call(name, values | ({"coins": values["coins"] ^ 1} if late else {}))

        assert answers.replay_file(session.call, SCHEMES["sable"], KNOWN.files["sable"])
        with pytest.raises(CheckError, match="100 known answers differs"):
            answers.replay_file(faulty, SCHEMES["sable"], KNOWN.files["sable"])


@pytest.mark.parametrize(("variant", "sanitized"), [("baseline", True), ("ours", False)])
def test_any_ciphertext_is_rejected_implicitly(out, variant, sanitized):
    """Under the sanitizers on the host, and against guard pages on Arm."""
    rng = np.random.default_rng(3)
    with running(out, PAPER, variant, sanitized=sanitized) as session:
        for k, scheme in enumerate(SCHEMES.values()):
            record = records.generate(session.call, scheme, next(records.requests(scheme)))
            sk, honest = record["sk"], octets(record["ct"])
            flipped = [
                honest ^ (np.arange(len(honest)) == at) for at in rng.choice(len(honest), 40)
            ]
            noise = [*rng.integers(0, 256, (40, len(honest))), honest * 0, honest | 255]
            for ct in (np.uint8(ct) for ct in flipped + noise):
                ss = session.call("decaps", {"set": k, "sk": octets(sk), "ct": ct})["ss"].tobytes()
                assert ss == hashlib.sha3_256(sk[-32:] + hashlib.sha3_256(ct).digest()).digest()


def test_a_wrong_length_is_named(tmp_path):
    (tmp_path / "short.rsp").write_text(f"count = 0\nsk = {'00' * 1152}\nct = {'00' * 1023}\n")
    said = armlattice(tmp_path, "kat", "sable", "--check", "short.rsp", status=2).stderr
    assert "short.rsp:3: ct has 1023 bytes, but sable has 1024" in said


def test_every_claim_and_reading_is_measured(out):
    assert set(tables.read(out / "claims.csv").claim) == set(STUDY.paper.claims)
    timed = tables.read(out / "measurements.csv").query("metric == 'cycles'")
    for variant in ("baseline-scalar", "baseline", "paper"):
        assert {"espada-one-product", "sable-one-operand"} < {
            *timed[timed.variant == variant].parameters
        }
    assert set(timed[timed.variant == "ntt"].operation) == {"matvec", "ring"}  # its `times`
    assert (tables.read(out / "variants.csv").query("target == 'aarch64'").traces > 0).all()


def test_the_baseline_is_the_size_of_the_designers(out):
    theirs = pd.read_csv(ROOT / "data" / "peers" / f"{PAPER}.csv")
    counts = tables.read(out / "measurements.csv").query("metric == 'instructions'")
    counts = counts[counts.variant == "baseline"].set_index(["operation", "parameters"]).value
    assert len(theirs) == 9
    for row in theirs.itertuples():
        assert counts[row.operation, row.parameters] == pytest.approx(row.instructions, rel=0.15)


def test_the_library_has_the_fastest_variant_and_only_its_own_names(out, tmp_path):
    said = armlattice(out.parent, "export", "aarch64", tmp_path / "lib", "--paper", PAPER).stdout
    assert "with kwon2022/ours." in said
    archive = tmp_path / "lib" / "lib" / "libarmlattice.a"
    listed = subprocess.check_output([binutil("aarch64", "nm"), "-gj", "--defined-only", archive])
    assert {name.partition(b"_")[0] for name in listed.split()} == {b"armlattice"}
    (tmp_path / "use.c").write_text(
        "#include <armlattice/scabbard/scabbard.h>\n#include <stdio.h>\n"
        "int main(void) { static uint8_t pk[896], sk[1152], coins[96];\n"
        "armlattice_scabbard_keygen(pk, sk, coins, &armlattice_scabbard_sets[ARMLATTICE_SABLE]);\n"
        "return !fwrite(pk, sizeof pk, 1, stdout); }\n"
    )
    link = [TARGETS["aarch64"].gcc.path, "-static", "-Ilib/include", "use.c", archive]
    subprocess.run(link, cwd=tmp_path, check=True)
    made = subprocess.check_output([*TARGETS["aarch64"].emulator(False), tmp_path / "a.out"])
    assert made == scabbard.keygen(SETS[2], bytes(96))[0]


def test_the_rebuild_is_near_the_designers_code(out):
    assert far_from_their_originals(out, PAPER) == set()
