"""Ring-LWE: the oracle against check values, the proofs of ranges, and the built variants."""

import hashlib
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import mutation
from armlattice.catalog.index import Catalog
from armlattice.commands import export
from armlattice.commands.single import one_build, subject_in
from armlattice.results import tables
from armlattice.workflow.selection import Selection
from oracle import gaussian, lea, ringlwe
from oracle import ringlwe_ranges as ranges
from oracle.ringlwe import N, Q
from support import ROOT, armlattice
from tables import ringlwe as generator

pytestmark = pytest.mark.xdist_group("ringlwe")
PAPER = "azarderakhsh2015"
SEED, MESSAGE = bytes.fromhex("0f1e2d3c4b5a69788796a5b4c3d2e1f0"), bytes(range(32))
# The first 16 bytes of SHA-256, from an independent model of the scheme.
RUN = {
    "a": "d40d368eb181682460d2fcfe36ddb948",
    "p": "a9d1ebbc037d6dcb3f6f90712e79b074",
    "r2": "425dfd34647098439774af62c0c28e5d",
    "c1": "1e38b7304b4a8a7afffc256eaa5d7697",
    "c2": "b5f141ec572733bbcedd2a989d7bb95b",
}


def digest(data):
    return hashlib.sha256(data if isinstance(data, bytes) else data.astype("<u2")).hexdigest()[:32]


def digests(pk, sk, ct):
    return dict(zip(RUN, map(digest, [*pk, ringlwe.intt(sk), *ct]), strict=True))


@pytest.mark.parametrize(
    ("key", "plain", "cipher"),
    [
        # The standard's example, and one of Crypto++'s vectors.
        (SEED.hex(), "101112131415161718191a1b1c1d1e1f", "9fc84e3528c6c6185532c7a704648bfd"),
        (
            "56cec76dbd39f3eb7f7ad2a492c991a0",
            "2d8cce99726d59af50b0375da8c3edacae17fba6932fa60e61f7fa4e265610b1",
            "381d0bdbc808c408d1bd0c791fb08469f19f6319329f9ecd5cd6cfd0c3892bec",
        ),
    ],
)
def test_lea(key, plain, cipher):
    assert lea.encrypt_with(lea.expand(bytes.fromhex(key)), bytes.fromhex(plain)).hex() == cipher


def test_the_oracle_gives_the_check_values():
    assert digest(ringlwe.ntt(np.arange(N))) == "d8c98f5c0382388b84546bdb0faaf071"
    bits = lea.Bits(SEED)
    pk, sk = ringlwe.keygen(bits)
    assert bits.position == 8292
    ct = ringlwe.encrypt(pk, MESSAGE, bits)
    assert (bits.position, digests(pk, sk, ct)) == (15269, RUN)
    assert ringlwe.decrypt(sk, ct) == MESSAGE


def test_the_assembly_scans_every_threshold():
    scan = (ROOT / "impl/neon/ringlwe/scan_armv7.S").read_text()
    assert f"#define THRESHOLDS {len(generator.thresholds('11.31'))}\n" in scan


@pytest.mark.parametrize(
    ("s", "matrix", "second"),
    [
        ("11.31", "54cc1c21c865a8f8c13576a3a71b16fc", "8237a6c854e0674068b391867954c078"),
        ("11.32", "b09294abfe468a0b8cb06775ff47165c", "7b0d4f64b185a130940b6941d3304118"),
    ],
)
def test_the_samplers_tables(s, matrix, second):
    """With 11.32 they are de Clercq's."""
    rows = generator.probabilities(s)
    assert digest(b"".join(row.to_bytes(14) for row in rows)) == matrix
    assert tuple(rows) == gaussian.probabilities(s)
    tables = [digest(bytes(table)) for table in generator.shortcuts(s)]
    assert tables == ["cf17778f6371fe00c15dd2b476b376b2", second]


def test_both_samplers_are_close_to_the_gaussian():
    assert sum(gaussian.probabilities()) == 2**109 - 29
    assert 0 < gaussian.scan_distance() <= Fraction(1, 2**58)
    assert generator.thresholds("11.31") == gaussian.thresholds()
    assert min(gaussian.thresholds()) >= 2**32  # the vector scan takes 1 from the high half


def test_sams2_on_every_input():
    step, largest = 1 << 22, 9724 * (Q - 1)
    highest = 0
    for start in range(0, largest + 1, step):
        x = np.arange(start, min(start + step, largest + 1), dtype=np.int32)
        reduced = ranges.sams2(x)
        assert reduced.min() >= 0 and not ((x - reduced) % Q).any()
        highest = max(highest, reduced.max())
        barrett = x - Q * (x.astype(np.int64) * ((2**31 - 1) // Q) >> 31)  # as in `four-lanes`
        assert barrett.min() >= 0 and barrett.max() < 2 * Q
    assert (0, highest) == ranges.sams2_range(largest) == (0, 9213)
    assert [ranges.sams2_range(x)[1] < 2**13 for x in (261664, 261665)] == [True, False]
    assert [ranges.sams2_range(x)[1] < 2**14 for x in (1088421764, 1088421765)] == [True, False]


def test_the_papers_lazy_bound_is_an_invariant():
    assert ranges.lazy_butterfly(9724) == (0, 9724)
    assert ranges.lazy_butterfly(Q - 1)[1] > Q  # so canonical inputs alone would prove nothing


@pytest.mark.parametrize("inverse", [False, True])
def test_no_lane_overflows_and_the_one_reduction_is_needed(inverse):
    *layers, (low, high) = ranges.barrett_layers(inverse)
    assert low > -Q and high < Q
    assert layers[4][1] < 3.94 * Q and layers[8][1] < 4.07 * Q  # as the comments say
    with pytest.raises(OverflowError):
        ranges.barrett_layers(inverse, reduced=())


def test_the_pointwise_product_can_be_lifted():
    low, high = ranges.pointwise_range()
    assert low > -Q and high < Q


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ringlwe")
    armlattice(folder, "run", "--paper", PAPER, "--no-book")
    return folder / "results"


def start(out, variant):
    catalog = Catalog()
    _, build = one_build(catalog, catalog.study(PAPER), variant, "armv7", Selection())
    return subject_in(out, build).start()


def seeded(**values):
    return {"seed": np.frombuffer(SEED, np.uint8), "position": [0], "sampler": 0} | values


def round_trip(session):
    values = seeded(msg=np.frombuffer(MESSAGE, np.uint8))
    for name in ("keygen", "encrypt", "decrypt"):
        values |= session.call(name, values)
    assert values["msg"].tobytes() == MESSAGE and values["return"] == 0
    return values


@pytest.mark.parametrize("variant", ["baseline", "paper", "ours"])
def test_variants_give_the_check_values_and_the_schoolbook_product(out, variant):
    a, b = np.random.default_rng(5).integers(0, Q, (2, N))
    with start(out, variant) as session:
        values = round_trip(session)
        x, y = (session.call("ntt", {"in": poly})["out"] for poly in (a, b))
        product = session.call("pointwise", {"a": x, "b": y, "c": 0 * a})["out"]
        assert (session.call("intt", {"in": product})["out"] == ringlwe.schoolbook(a, b)).all()
    assert digests(values["pk"], values["sk"], values["ct"]) == RUN


def test_the_exhibit_is_the_printed_transform_and_is_caught(out):
    with start(out, "cyclic") as session:
        printed = session.call("ntt", {"in": np.arange(N)})["out"]
    assert digest(printed) == "759ce33508b62a37a5695edec5c199fc"
    assert tables.read(out / "variants.csv").set_index("variant").status["cyclic"] == "caught"


def chi_square(samples, s):
    """Over the 29 values from -14 to 14 and the two tails, so 30 degrees of freedom."""
    folded = np.array(gaussian.exact(s), float)
    side = np.append(folded[1:15], folded[15:].sum()) / 2
    expected = np.concatenate([side[::-1], folded[:1], side]) * len(samples)
    seen = np.bincount(np.clip((samples + Q // 2) % Q - Q // 2, -15, 15) + 15, minlength=31)
    return ((seen - expected) ** 2 / expected).sum()


@pytest.mark.parametrize("operation", ["sample", "scan"])
def test_samples_follow_the_gaussian(out, operation):
    rng, drawn, values = np.random.default_rng(7), [], seeded()
    with start(out, "ours") as session:
        for _ in range(800):
            values["random"] = rng.integers(0, 256, ringlwe.SCAN_BYTES)
            values |= session.call(operation, values)
            drawn.append(values["out"].astype(int))
    samples = np.concatenate(drawn)
    assert chi_square(samples, "11.31") < 60 < chi_square(samples, "11.6")  # 60 is p = 0.001


def test_the_failure_rate_is_the_convolutions(out):
    assert ringlwe.bit_failure() == pytest.approx(3.47e-5, rel=0.005)
    counts = pd.read_csv(out / f"{PAPER}-failures.csv").iloc[0]
    expected = counts.messages * N * ringlwe.bit_failure()
    assert expected > 80 and abs(counts.wrong_bits - expected) < 3.3 * expected**0.5


def test_a_coefficient_of_q_is_refused(out):
    with start(out, "ours") as session:
        values = round_trip(session)
        for operation, name, output in (
            ("encrypt", "pk", "ct"),
            ("decrypt", "ct", "msg"),
            ("decrypt", "sk", "msg"),
        ):
            spoiled = values[name].copy()
            spoiled.flat[-1] = Q
            refused = session.call(operation, values | {name: spoiled})
            assert refused["return"] == 1 and not refused[output].any()


def test_every_claim_has_a_verdict_and_constant_time_is_traced(out):
    claims = tables.read(out / "claims.csv").set_index("claim")
    assert set(claims.index) == set(Catalog().study(PAPER).paper.claims)
    assert claims.verdict["rsa-dec"] == "quoted" and claims.published["ntt"] == 25574
    variants = tables.read(out / "variants.csv").query("target == 'armv7' and status == 'passed'")
    assert (variants.traces > 0).all()


@pytest.mark.parametrize("scheme", ["ringlwe-256", "ringlwe-256-ct"])
def test_variants_agree_on_100_records(out, scheme):
    records = out.parent / f"{scheme}.rsp"
    records.write_text(armlattice(out.parent, "kat", scheme).stdout)
    assert records.read_text().count("count = ") == 100
    armlattice(out.parent, "kat", scheme, "--variant", "ours", "--check", records)


def test_the_aarch64_builds_pass_their_checks(tmp_path):
    run = ("run", "--paper", PAPER, "--core", "apple-m1", "--target", "aarch64", "--no-book")
    armlattice(tmp_path, *run, "--claim", "ntt", "--out", "m1")
    claims = tables.read(tmp_path / "m1" / "claims.csv").set_index("claim")
    assert claims.verdict["ntt"] == "inconclusive"  # a Cortex-A9's cycles say nothing of an M1's
    names = ("baseline", "paper", "ours")
    goals = [f"checks/aarch64.apple-m1.gcc.O3/{PAPER}/{name}/quick.json" for name in names]
    armlattice(tmp_path, *run, "--out", "m1", "--", "--", *goals)
    assert all((tmp_path / "m1" / goal).exists() for goal in goals)


def test_a_copy_of_a_file_with_several_kernels_links(out):
    armlattice(out.parent, "new", PAPER, "ntt", "interleaved", "--from", "paper")
    assert (out.parent / "experiments" / PAPER / "variants/interleaved/sams2.h").exists()
    armlattice(out.parent, "kat", "ringlwe-256", "--variant", "interleaved", "--count", 1)


def test_it_is_exported_for_a_target_that_its_own_core_lacks():
    selection = Selection(paper=PAPER, target="aarch64", book=False)
    offered = [export._candidates(plan) for plan in export._plans(selection, "aarch64")]
    assert [list(papers) for papers in offered] == [[], [PAPER]]


def test_no_wrong_mutant_is_proved(out):
    """A few of those that tests/mutation.py makes by the hundred."""
    outcomes = mutation.campaign(out, PAPER, "ours", "ntt", count=6)
    wrong = [each for each in outcomes if each["caught_by"] not in ("", "calling-convention")]
    assert len(wrong) > 2 and "proved" not in {each["proof"] for each in wrong}


def test_every_transform_is_proved(out):
    builds = tables.read(out / "variants.csv").query("status == 'passed' and target != 'host'")
    assert len(builds) > 8 and set(builds.proved) == {"ntt intt pointwise"}
