"""HAETAE: the oracle, rare paths, hostile signatures, and the chapter's experiments."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from armlattice.catalog.index import Catalog
from armlattice.catalog.schema import KnownAnswers
from armlattice.catalog.yamlfile import Document
from armlattice.checks import answers, records
from armlattice.kem import octets
from armlattice.results import claims, tables
from oracle.generators import AesCtrDrbg
from oracle.haetae import coding
from oracle.haetae.parameters import SETS
from support import ROOT, armlattice, far_from_their_originals, proofs_of, running, slow
from tables.haetae import RING

pytestmark = pytest.mark.xdist_group("haetae")
PAPER = "haetae-armv8"
STUDY = Catalog().study(PAPER)
OPERATIONS, SCHEMES = STUDY.definition.operations, STUDY.definition.schemes
KNOWN = Document(STUDY.known_answers).parse(KnownAnswers)
FIRST = octets(AesCtrDrbg.seeded(next(records.requests(SCHEMES[SETS[0].name]))["seed"]).state)
# With record 0's key, and its seed again: set, message, rounds and the signature's SHA-256.
RARE = {
    "v2 too long": (0, "31000000", 6, "3e58049c5e85db0597c78f130d2c9527"),
    "v2 outside the ball": (0, "48020000", 5, "27a6b64240c4e78bbfed4d33c735a579"),
    "v1 stale sum": (1, "95000000", 10, "8108112d0bee4e34aa1e8dbf1fbb599a"),
    "v1 outside the ball": (1, "f0010000", 18, "156d8b30454bf8771311f8c4a6cc2bd4"),
    "v1 too long": (1, "09070000", 4, "79835bb293fee9f58a79a639219ac499"),
}


def oracle_call(name, values):
    return OPERATIONS[name].oracle(values)


def signed(call, k, message):
    values = {
        "set": k,
        "kind": 0,
        "state": FIRST,
        "message": octets(message),
        "bytes": len(message),
    }
    values |= call("keygen", values) | {"state": FIRST, "length": SETS[k].signature_bytes}
    return values | call("sign", values)


def rejects(session, values, signature):
    changed = {"signature": np.uint8(signature), "length": len(signature)}
    return session.call("verify", values | changed)["return"] == 1


def takes_the_rare_paths(call):
    for k, message, rounds, digest in RARE.values():
        values = signed(call, k, bytes.fromhex(message))
        assert hashlib.sha256(values["signature"]).hexdigest().startswith(digest)
        assert values["return"] == rounds


def test_the_oracle_gives_the_first_records_and_takes_the_rare_paths():
    for name, known in KNOWN.schemes.items():
        assert answers.replay(oracle_call, SCHEMES[name], [known[0].model_dump()]) == 1
    takes_the_rare_paths(oracle_call)


def test_the_ntt_keeps_to_its_ranges():
    q = RING.q
    assert RING.forward_bound(2**19) <= 2**20 and RING.dot_bound(2**20, 2**20, 7) <= 4 * q
    assert RING.times(RING.inverse_bound(4 * q, False)) <= 3 * q // 4


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("haetae")
    armlattice(folder, "run", "--paper", PAPER, "--no-book")
    return folder / "results"


@pytest.mark.parametrize("variant", ["baseline", "paper", "ours", "ours-sha3"])
def test_variants_take_the_rare_paths(out, variant):
    with running(out, PAPER, variant) as session:
        takes_the_rare_paths(session.call)


# A full run replays these files too, except for the intermediate steps.
STEPS = [name for name, entry in STUDY.variants.items() if entry.variant.brief]


@pytest.mark.parametrize("variant", ["ours", *(pytest.param(name, marks=slow) for name in STEPS)])
def test_variants_give_the_files_of_100_records(out, variant):
    with running(out, PAPER, variant) as session:
        for name in SCHEMES:
            assert answers.replay_file(session.call, SCHEMES[name], KNOWN.files[name]) == 100


def test_the_timed_seeds_take_the_stated_attempts(out):
    wanted = {"keygen": [10] * 5 + [12], "sign": [6, 6, 5, 5, 6, 6, 1, 1], "verify": [0] * 6}
    with running(out, PAPER, "ours") as session:
        for name, counts in wanted.items():
            for workload, count in zip(OPERATIONS[name].workloads, counts, strict=True):
                _, values = next(iter(OPERATIONS[name].examples(workload.size, None)))
                assert session.call(name, values | workload.size)["return"] == count


@pytest.mark.parametrize("variant", ["baseline", "decoder"])
@pytest.mark.parametrize("k", range(len(SETS)))
def test_hostile_signatures_are_rejected_under_the_sanitizers(out, variant, k):
    rng, tail = np.random.default_rng(k), coding.tail_bytes(SETS[k])
    with running(out, PAPER, variant, sanitized=True) as session:
        values = signed(session.call, k, b"message")
        good = values["signature"]
        size, start = len(good), len(good) - tail
        assert not rejects(session, values, good)
        hostile = [good[:cut] for cut in (0, 1, start, size - 1)] + [np.append(good, 0), good | 255]
        for at in [start, start + 1, *range(size - 4, size), *rng.integers(start, size, 40)]:
            hostile += [good ^ (np.arange(size) == at) * flip for flip in (1, 128, 255)]
        for lengths in ((0, 0), (255, 255), (255, 0), (0, 255), (3, 0), good[start:][:2]):
            for fill in (rng.integers(0, 256, tail), np.zeros(tail), np.full(tail, 127)):
                hostile.append(np.concatenate([good[:start], lengths, [0, 0, 128, 0], fill[6:]]))
        assert all(rejects(session, values, signature) for signature in hostile)


@pytest.mark.parametrize("length", [0, 1 << 20])
def test_empty_and_long_messages(out, length):
    message = np.random.default_rng(1).bytes(length)
    for k in (0, 1):
        with running(out, PAPER, "ours") as session:
            values = signed(session.call, k, message)
            assert not rejects(session, values, values["signature"])
        assert oracle_call("verify", values) == {"return": 0}


def test_a_damaged_key_ends_with_no_signature(out):
    with running(out, PAPER, "baseline", sanitized=True) as session:
        values = signed(session.call, 0, b"")
        failed = session.call("sign", values | {"sk": values["sk"] | 255})
    assert failed["return"] == 0 and not failed["signature"].any()


def test_the_exhibits_are_caught_and_mislead(out):
    notes = tables.read(out / "variants.csv").query("status == 'caught'").set_index("variant").note
    assert "freeze" in notes["as-printed"] and "does not preserve d8" in notes["unsaved"]
    shown = pd.read_csv(out / f"{PAPER}-exhibits.csv").set_index(
        ["variant", "parameters", "quantity"]
    )
    shown = shown.sort_index()
    for name in ("haetae-v1-120", "haetae-v2-120"):
        sound, faulty = (shown.value[variant, name] for variant in ("baseline", "as-printed"))
        assert (sound.rejected, faulty.rejected) == (0, 1)
        assert faulty.instructions < sound.instructions
    printed = shown.value[:, "timer", "printed"]
    assert printed["paper"] == pytest.approx(40_000, abs=256) and printed["unsaved"] > 10**12


def test_rounds_are_counted_over_200_keys(out):
    rounds = pd.read_csv(out / f"{PAPER}-attempts.csv").groupby(["experiment", "version"]).rounds
    assert (rounds.count() == 200).all() and 5 < rounds.mean()["many keys", 2] < 7
    assert rounds.mean()["benchmark key", 1] == pytest.approx(9, abs=1)


def test_the_sweep_finds_the_printed_listings_wrong(out):
    for variant, wrong in (("reductions", False), ("as-printed", True)):
        with running(out, PAPER, variant) as session:
            assert (session.call("sweep", {"block": 127})["return"] > 0) == wrong


@slow
@pytest.mark.parametrize("variant", ["reductions", "ours"])
def test_the_reductions_on_every_input(out, variant):
    with running(out, PAPER, variant) as session:
        assert not any(session.call("sweep", {"block": k})["return"] for k in range(256))


def test_response_files(out):
    kat, path = ("kat", "haetae-v1-120", "--variant", "ours"), out.parent / "signed.rsp"
    text = armlattice(out.parent, *kat, "--count", 2).stdout
    assert text.startswith("# HAETAE2\n") and "mlen = 66\n" in text and "smlen = 1529\n" in text
    unseeded = "".join(line for line in text.splitlines(True) if not line.startswith("seed"))
    path.write_text(text + unseeded)
    assert "2 regenerated, 2 opened" in armlattice(out.parent, *kat, "--check", path).stdout
    path.write_text(unseeded[:-3] + ("1" if unseeded[-3] == "0" else "0"))
    said = armlattice(out.parent, *kat, "--check", path, status=1).stderr
    assert "signed.rsp:17: count 1: the signature is invalid" in said
    path.write_text(unseeded[:-4].replace("smlen = 1529\n", ""))
    said = armlattice(out.parent, *kat, "--check", path, status=2).stderr
    assert "sm has 1528 bytes, but haetae-v1-120 has 1529" in said


def test_the_baseline_does_no_more_work_than_the_designers(out):
    theirs = (
        pd.read_csv(ROOT / "data" / "peers" / f"{PAPER}.csv").set_index("operation").instructions
    )
    ours = tables.read(out / "measurements.csv").query(
        "metric == 'instructions' and variant == 'baseline' and parameters == 'haetae-v2-120'"
    )
    assert (ours.set_index("operation").value[theirs.index] < theirs).all()


def test_the_rebuild_is_near_the_designers_code(out):
    known = {("draw", "haetae-v2-120"), ("verify", "haetae-v1-120")}
    assert far_from_their_originals(out, PAPER) <= known


def test_an_unlucky_key_replays_signing_and_early_rejection_part_of_verification(out):
    rows = {row.claim: row for row in tables.read(out / "claims.csv").itertuples()}
    sign, verify = rows["main-sign"], rows["main-verify"]
    assert sign.verdict != "reproduced" and claims.is_replayed(sign)
    assert verify.measured < 1.02 and 1.1 < verify.replayed < verify.published


def test_every_transform_and_reduction_of_ours_is_proved(out):
    builds = tables.read(out / "variants.csv").query("status == 'passed' and target == 'aarch64'")
    assert set(builds.not_proved) == {""}
    kernels = ("freeze", "centre", "ntt", "dot", "intt")
    assert proofs_of(out, PAPER, "ours") == dict.fromkeys(kernels, "")
