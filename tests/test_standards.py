"""ML-KEM and ML-DSA on AArch64, against other implementations and NIST's vectors."""

import hashlib
import json
import subprocess
from functools import partial

import numpy as np
import pytest
from dilithium_py import ml_dsa
from kyber_py import ml_kem

from armlattice.catalog.index import Catalog
from armlattice.checks import acvp, vectors
from armlattice.errors import InputError
from armlattice.kem import octets
from armlattice.toolchain.programs import Unit
from armlattice.workflow.builds import kernel_units
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from oracle import mldsa, mlwe, packing
from support import ROOT, add_variant, armlattice, running

pytestmark = pytest.mark.xdist_group("standards")
PLAN = Plan(Selection(paper=("ml-kem", "ml-dsa")))
NISTS = sorted((ROOT.parent / "shared" / "vectors" / "acvp").glob("*.json"))
OURS = {build.study.name: build for build in PLAN.builds if build.entry.name == "ours"}
RNG = np.random.default_rng(0)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """`ours` of both, checked. The steps before it have the same kernels."""
    folder, goals = tmp_path_factory.mktemp("standards"), [each.check for each in OURS.values()]
    armlattice(folder, "run", "--paper", "ml-kem", "--paper", "ml-dsa", "--", "--", *goals)
    return folder / "results"


@pytest.mark.parametrize("paper", OURS)
def test_the_transforms_are_proved(out, paper):
    proofs = json.loads((out / OURS[paper].check).read_text())["proofs"]
    assert (proofs["ntt"], proofs["intt"]) == ("", "")


@pytest.mark.parametrize(("position", "level"), list(enumerate([512, 768, 1024])))
def test_ml_kem_agrees_with_kyber_py(out, position, level):
    theirs, coins, m = getattr(ml_kem, f"ML_KEM_{level}"), RNG.bytes(64), RNG.bytes(32)
    pk, sk = theirs.key_derive(coins)
    ss, ct = theirs._encaps_internal(pk, m)
    with running(out, "ml-kem", "ours") as session:

        def call(name, **given):
            values = {"set": position} | {key: octets(each) for key, each in given.items()}
            return {key: each.tobytes() for key, each in session.call(name, values).items()}

        assert call("keygen", coins=coins) == {"pk": pk, "sk": sk}
        assert call("encaps", pk=pk, coins=m) == {"ct": ct, "ss": ss}
        for sent in (ct, ct[::-1]):
            assert call("decaps", sk=sk, ct=sent) == {"ss": theirs.decaps(sk, sent)}
        assert not any(call("encaps", pk=b"\x01\x0d" + pk[2:], coins=m)["ss"])
        assert not any(call("decaps", sk=sk[:-64] + bytes(64), ct=ct)["ss"])


@pytest.mark.parametrize("level", [44, 65, 87])
def test_ml_dsa_agrees_with_dilithium_py(out, level):
    theirs, seed, message = getattr(ml_dsa, f"ML_DSA_{level}"), RNG.bytes(32), RNG.bytes(200)
    pk, sk = theirs.key_derive(seed)
    scheme = OURS["ml-dsa"].definition.schemes[f"ml-dsa-{level}"]
    given = {"pk": pk, "sk": sk, "message": message, "context": b"a context"}
    given["signatureInterface"] = "external"
    with running(out, "ml-dsa", "ours") as session:
        answer = partial(scheme.answer, session.call)
        assert answer("keygen", {"seed": seed}) == {"pk": pk, "sk": sk}
        signature = theirs.sign(sk, message, b"a context", deterministic=True)
        assert answer("sign", given) == {"signature": signature}
        hedged = answer("sign", given | {"rnd": seed})
        assert hedged["signature"] != signature
        assert theirs.verify(pk, message, hedged["signature"], b"a context")
        assert answer("verify", given | hedged)["valid"]
        assert not answer("verify", given | hedged | {"context": b"another"})["valid"]


@pytest.mark.skipif(not NISTS, reason="NIST's ACVP files are not at hand")
@pytest.mark.parametrize("paper", OURS)
def test_nists_own_vectors(out, paper):
    files = [path for path in NISTS if path.name.lower().startswith(paper)]
    with running(out, paper, "ours") as session:
        for scheme in OURS[paper].definition.schemes.values():
            selected = acvp.read(files, scheme)
            assert set(selected.skipped) == {acvp.OTHER_SETS}
            assert all(vectors.run(session.call, scheme, each) for each in selected.vectors)


def kem_secrets(coins):
    p = next(each for each in mlwe.SETS if each.name == "ml-kem-768")
    pk, sk = mlwe.keygen(p, coins[:64])
    sigma = hashlib.sha3_512(coins[:32] + bytes([p.rank])).digest()[32:]
    key_and_noise = hashlib.sha3_512(coins[64:] + hashlib.sha3_256(pk).digest()).digest()
    noise = hashlib.shake_256(key_and_noise[32:] + b"\0").digest(128)
    s = packing.unpack(sk[:384], 12).astype("<i2").tobytes()
    return [coins, sigma, key_and_noise, noise, s]


def dsa_secrets(coins):
    _, sk = mldsa.keygen(mldsa.SETS[1], coins[:32])
    seeds = hashlib.shake_256(coins[:32] + bytes([6, 5])).digest(128)[32:]
    mu = hashlib.shake_256(sk[64:128] + bytes(2)).digest(64)
    mask_seed = hashlib.shake_256(sk[32:64] + coins[64:] + mu).digest(64)
    masks = (hashlib.shake_256(mask_seed + bytes([n, 0])).digest(640) for n in range(60))
    return [coins, seeds, mask_seed, *masks]


def words_left(out, folder, paper, planted):
    """How many of the secrets' 64-bit words can be found on the stack afterwards."""
    build, coins = OURS[paper], np.random.default_rng(1).bytes(96)
    toolchain = build.toolchain
    units = [Unit(toolchain, source) for source in build.study.sources]
    units += kernel_units(build.entry, toolchain, build.kernels)
    unwiped = ("-DCOMMON_WIPE_H", "-Dsecret_wipe(a,b)=", "-Dsecret_wipe_stack()=")
    own = [Unit(toolchain, ROOT / "tests" / "wiping.c", ("-DSIGNS",) * (paper == "ml-dsa"))]
    if planted:
        wiping = [unit for unit in units if "wipe.h" in unit.source.read_text()]
        own += [Unit(toolchain, unit.source, unwiped) for unit in wiping]
        units = [unit for unit in units if unit not in wiping]
    objects = [out / unit.object for unit in units]
    for unit in own:
        objects.append(folder / f"{unit.source.stem}.o")
        subprocess.run([*unit.command, "-c", "-o", objects[-1]], check=True)
    program = folder / "wiping"
    subprocess.run([toolchain.tool.path, "-static", *objects, "-o", program], check=True)
    left = subprocess.check_output([*build.subject().emulator, program], input=coins)
    secrets = (dsa_secrets if paper == "ml-dsa" else kem_secrets)(coins)
    return sum(each[at : at + 8] in left for each in secrets for at in range(0, len(each), 32))


@pytest.mark.parametrize("paper", OURS)
def test_no_secret_is_left_on_the_stack(out, tmp_path, paper):
    assert words_left(out, tmp_path, paper, planted=False) == 0
    assert words_left(out, tmp_path, paper, planted=True) > 0


def test_signing_is_timed_as_a_mean_in_every_profile():
    assert OURS["ml-dsa"].thin_sets("sign", whole=True) == [p.name for p in mldsa.SETS]
    for definition in (OURS["ml-dsa"].definition, OURS["ml-dsa"].definition.of_peer("ml-dsa-65")):
        parts = definition.operations["sign"].workloads[-1].thin
        assert sum(part.weight for part in parts) == pytest.approx(1)
        assert len({part.workload.size["count"] for part in parts}) == 12


def test_the_target_chooses_between_the_two_ml_kems():
    chosen = [PLAN.catalog.scheme("ml-kem-768", t)[0].name for t in (None, "host", "aarch64")]
    assert chosen == ["alkim2020", "alkim2020", "ml-kem"]


def test_tuned_options_reach_only_their_core(sample):
    add_variant(sample, "mine", "int x = N;", options="{N: 1}", tuned="{Cortex-A72: {N: 2}}")
    plan = Plan(Selection(folder=sample, paper="sample"))
    entry = plan.catalog.study("sample").variants["mine"]
    for core, flag in (("cortex-a53", "-DN=1"), ("cortex-a72", "-DN=2")):
        (unit,) = kernel_units(entry, plan.toolchain("aarch64", core, "gcc", "O3"), ["fold"])
        assert [each for each in unit.flags if each.startswith("-D")] == [flag]
    add_variant(sample, "mine", "int x = N;", tuned="{cortex-a27: {N: 2}}")
    with pytest.raises(InputError, match=r"mine\.yaml:\d.*unknown core 'cortex-a27'"):
        Catalog(sample)


def test_the_full_profile_times_every_set_on_each_core_and_gem5_no_mean_of_signatures():
    def timed(core, **options):
        builds = Plan(Selection(paper="ml-dsa", **options)).builds
        ours = (b for b in builds if b.entry.name == "ours" and b.toolchain.core == core)
        return next(ours).timed_sets()

    assert timed("cortex-a76")["sign"] == ["ml-dsa-65"]
    assert timed("cortex-a72", full=True)["sign"] == ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"]
    in_gem5 = timed("cortex-a76", backend="gem5")
    assert "verify" in in_gem5 and "sign" not in in_gem5
