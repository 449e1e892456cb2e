"""The Cortex-M4 chapter: the oracle, the faults of the authors' code, and ML-KEM."""

import hashlib
import itertools
import re
import shutil
import subprocess

import numpy as np
import pytest
from kyber_py import ml_kem

from armlattice.catalog.index import Catalog
from armlattice.catalog.schema import KnownAnswers
from armlattice.catalog.yamlfile import Document
from armlattice.checks import answers, records
from armlattice.kem import octets
from armlattice.results import tables
from armlattice.toolchain.programs import Unit
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from oracle import mlwe, packing
from oracle.mlwe import RINGS, SETS
from support import ROOT, armlattice, far_from_their_originals, proofs_of, running, slow

pytestmark = pytest.mark.xdist_group("cortex-m4")
PAPER = "alkim2020"
STUDY = Catalog().study(PAPER)
OPERATIONS, SCHEMES = STUDY.definition.operations, STUDY.definition.schemes
KNOWN = Document(STUDY.known_answers).parse(KnownAnswers)
MEMBERS = [workload.parameters for workload in OPERATIONS["keygen"].workloads]
SOURCES = ROOT / "impl" / "c" / "mlwe"


def oracle_call(name, values):
    return OPERATIONS[name].oracle(values)


def exchange(call, k, seed=0):
    coins = octets(np.random.default_rng(seed).bytes(96))
    values = {"set": k} | call("keygen", {"set": k, "coins": coins[:64]})
    return values | call("encaps", values | {"coins": coins[64:]})


@pytest.mark.parametrize("name", KNOWN.schemes)
def test_the_oracle_gives_the_first_record(name):
    assert answers.replay(oracle_call, SCHEMES[name], [KNOWN.schemes[name][0].model_dump()]) == 1


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (
            "layers.h",
            "        butterflies make_room\n        butterflies inverse",
            "butterflies inverse",
        ),
        ("plantard.S", ".set .Lbound, .Lq\n    set_end 512", ".set .Lbound, 2 * .Lq\nset_end 512"),
    ],
)
def test_the_assembler_refuses_a_schedule_that_can_overflow(tmp_path, file, old, new):
    copy = shutil.copytree(ROOT / "impl" / "m4" / "mlwe", tmp_path / "mlwe")
    text = (copy / file).read_text()
    assert old in text
    (copy / file).write_text(text.replace(old, new))
    toolchain = Plan(Selection(paper=PAPER)).toolchain("cortex-m4", "cortex-m4", "gcc", "O3")
    unit = Unit(toolchain, copy / file.replace("layers.h", "ntt.S"))
    done = subprocess.run(
        [*unit.command, "-c", "-o", "/dev/null"], capture_output=True, check=False
    )
    assert b"a halfword can overflow" in done.stderr


def symbols(source, folder):
    """What a source defines for others, and what it needs from them, when built for the host."""
    toolchain = Plan(Selection(paper=PAPER)).toolchain("host", "cortex-m4", "gcc", "O2")
    built = folder / f"{source.stem}.o"
    subprocess.run([*Unit(toolchain, source).command, "-O0", "-c", "-o", built], check=True)
    listed = subprocess.check_output(["nm", "-gP", built], text=True).splitlines()
    kinds = {line.split()[0].lstrip("_"): line.split()[1] for line in listed}
    needed = {name for name, kind in kinds.items() if kind == "U"}
    return kinds.keys() - needed, needed


def test_any_of_the_six_sources_can_be_a_copy_of_the_first_release(tmp_path):
    """A user's variant lists these files by name, so the functions between them must stay."""
    released = {
        "kem": "mlwe_keygen mlwe_encaps mlwe_decaps mlwe_check_public mlwe_check_secret",
        "kyber": "kyber_keygen kyber_encrypt kyber_decrypt",
        "newhope": "newhope_keygen newhope_encrypt newhope_decrypt",
        "secret": "mlwe_make_secret mlwe_load_secret",
        "sample": "mlwe_stream mlwe_accept mlwe_noise",
        "pack": "mlwe_put mlwe_emit mlwe_pack mlwe_unpack mlwe_decompress mlwe_add_message",
    }
    listed = STUDY.variants["baseline"].sources["host"]["keygen"]
    assert [source.stem for source in listed] == list(released)
    for source in listed:
        assert symbols(source, tmp_path)[0] == set(released[source.stem].split())


def test_ml_kem_needs_nothing_of_newhope(tmp_path):
    (tmp_path / "alone.c").write_text(
        '#include "mlwe/ml_kem.h"\n'
        "void all(uint8_t *x, const mlwe_params *p, mlwe_work *work) {"
        "  ml_kem_keygen(x, x, x, p, x);"
        "  ml_kem_encaps(x, x, x, x, p, work);"
        "  ml_kem_decaps(x, x, x, p, x, work); }"
    )
    shared = [SOURCES / f"{name}.c" for name in ("kyber", "secret", "sample", "pack")]
    needed = set().union(*(symbols(s, tmp_path)[1] for s in [tmp_path / "alone.c", *shared]))
    assert "kyber_encrypt" in needed
    assert not [name for name in needed if "newhope" in name]
    assert "newhope_encrypt" in symbols(SOURCES / "kem.c", tmp_path)[1]


@pytest.mark.parametrize(("macro", "field"), [("CIPHERTEXT", "ct"), ("PUBLIC_KEY", "pk")])
def test_each_length_has_a_frame_of_its_own(macro, field):
    """A set whose length was missing would take the next frame, and so too much stack."""
    line = re.search(rf"#define EACH_{macro}_LENGTH.*", (SOURCES / "kem.c").read_text())[0]
    listed = [int(length) for length in re.findall(r"\d+", line)]
    assert listed == sorted({p.lengths[field] for p in SETS})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("m4")
    armlattice(folder, "run", "--paper", PAPER, "--no-book")
    return folder / "results"


@pytest.mark.parametrize("variant", ["paper", "ours"])
def test_record_83_of_the_largest_compact_set(out, variant):
    """The authors' inverse transform overflows there."""
    scheme = SCHEMES["newhope-compact-1024"]
    request = next(itertools.islice(records.requests(scheme), 83, None))
    with running(out, PAPER, variant) as session:
        made = records.generate(session.call, scheme, request)
    assert made == records.generate(oracle_call, scheme, request)


def test_ours_gives_the_files_of_100_records(out):
    with running(out, PAPER, "ours") as session:
        for name in SCHEMES:
            assert answers.replay_file(session.call, SCHEMES[name], KNOWN.files[name]) == 100


@pytest.mark.parametrize("variant", ["paper", "ours"])
def test_every_halfword_is_packed_and_compressed_canonically(out, variant):
    """The authors' code packs q for some multiples of q."""
    widths = {0: (1, 3, 4, 5, 10, 11, 12), 2: (3, 14), 4: (4, 12)}
    with running(out, PAPER, variant) as session:
        for k, ring in ((k, RINGS[k]) for k in widths):
            for width in widths[k]:
                every = np.arange(-(2**15), 2**15) if width == ring.width else np.arange(ring.q)
                for a in np.resize(every, (-(-len(every) // ring.n), ring.n)):
                    packed = session.call("emit", {"ring": k, "width": width, "a": a})["out"]
                    wanted = a % ring.q if width == ring.width else mlwe.compress(ring.q, a, width)
                    assert (packing.unpack(packed.tobytes(), width) == wanted).all()


@pytest.mark.parametrize(("variant", "sanitized"), [("paper", True), ("ours", False)])
def test_any_ciphertext_is_rejected_implicitly(out, variant, sanitized):
    """The authors' code does not compare the last 32 bytes of NewHope's."""
    rng = np.random.default_rng(3)
    with running(out, PAPER, variant, sanitized=sanitized) as session:
        for k, p in enumerate(SETS):
            values = exchange(session.call, k)
            honest, z = values["ct"], values["sk"][-32:].tobytes()
            places = [0, len(honest) - 1, len(honest) - 32, *rng.choice(len(honest), 10)]
            flipped = [honest ^ (np.arange(len(honest)) == at) for at in places]
            noise = [*rng.integers(0, 256, (10, len(honest))), honest * 0, honest | 255]
            for ct in (np.uint8(ct) for ct in flipped + noise):
                hashed = (
                    hashlib.sha3_256(ct).digest() if p.module else hashlib.shake_256(ct).digest(32)
                )
                wanted = hashlib.shake_256(z + (ct.tobytes() if p.standard else hashed)).digest(32)
                assert session.call("decaps", values | {"ct": ct})["ss"].tobytes() == wanted


def test_other_forms_of_the_key_change_nothing_else(out):
    with running(out, PAPER, "paper-stack") as session:
        for k, name in list(enumerate(MEMBERS))[len(SETS) :]:
            usual = exchange(session.call, MEMBERS.index(name.rpartition("-")[0]), k)
            other = exchange(session.call, k, k)
            assert all((usual[field] == other[field]).all() for field in ("pk", "ct", "ss"))
            assert len(other["sk"]) < len(usual["sk"])
            assert (session.call("decaps", other)["ss"] == usual["ss"]).all()


@pytest.mark.parametrize("level", [512, 768, 1024])
def test_ml_kem_agrees_with_kyber_py(out, level):
    theirs, k = getattr(ml_kem, f"ML_KEM_{level}"), MEMBERS.index(f"ml-kem-{level}")

    def accepted(call, *arguments):
        try:
            return bool(call(*arguments))
        except ValueError:
            return False

    with running(out, PAPER, "ours") as session:
        for seed in range(3):
            ours = exchange(session.call, k, seed)
            pk, sk, ct, ss = (ours[field].tobytes() for field in ("pk", "sk", "ct", "ss"))
            assert theirs.key_derive(np.random.default_rng(seed).bytes(64)) == (pk, sk)
            assert theirs.decaps(sk, ct) == ss
            for sent in (theirs._encaps_internal(pk, ss)[1], ct[::-1]):
                got = session.call("decaps", ours | {"ct": octets(sent)})["ss"].tobytes()
                assert got == theirs.decaps(sk, sent)
        for key in (pk, b"\x00\x0d" + pk[2:], b"\x01\x0d" + pk[2:], pk[:-1], pk + b"\0"):
            refused = session.call("check-public", {"set": k, "pk": octets(key), "bytes": len(key)})
            assert accepted(theirs.encaps, key) == (refused["return"] == 0)
        for key, sent in ((sk, ct), (sk, ct[:-1]), (sk[:-1], ct), (sk[:-64] + bytes(64), ct)):
            given = {"set": k, "sk": octets(key), "bytes": len(key), "ct_bytes": len(sent)}
            assert accepted(theirs.decaps, key, sent) == (
                not session.call("check-secret", given)["return"]
            )


def test_every_claim_has_a_verdict_and_the_reductions_are_counted(out):
    claims = tables.read(out / "claims.csv").set_index("claim")
    assert set(claims.index) == set(STUDY.paper.claims)
    counted = tables.read(out / "measurements.csv").query("metric == 'reductions'")
    counted = counted[counted.operation == "multiply"].set_index(["variant", "parameters"]).value
    for ring in RINGS[3:]:
        d = ring.degree
        assert counted["paper", ring.name] == 128 * (2 * d - 1)
        assert counted["baseline", ring.name] == 128 * (d * d + d - 1)
    assert claims.measured["key-size-kyber-r2-512"] == 768 / 32


@slow
def test_decapsulation_is_constant_time_with_no_division_at_os(out):
    goal = f"checks/cortex-m4.cortex-m4.gcc.Os/{PAPER}/ours/quick.json"
    armlattice(out.parent, "run", "--paper", PAPER, "--level", "Os", "--", "--", goal)
    assert '"traces": 0' not in (out / goal).read_text()


NIST_PROGRAM = """
#include <stdio.h>
#include "api.h"
int randombytes(uint8_t *out, size_t bytes)
{
    static uint8_t next;
    while (bytes--)
        *out++ = next++;
    return 0;
}
int main(void)
{
    uint8_t pk[SCHEME_PK_BYTES], sk[SCHEME_SK_BYTES], ct[SCHEME_CT_BYTES], ss[65];
    NAMED(crypto_kem_keypair)(pk, sk);
    NAMED(crypto_kem_enc)(ct, ss, pk);
    NAMED(crypto_kem_dec)(ss + 32, ct, sk);
    pk[0] = pk[1] = 255;
    ss[64] = (uint8_t)-NAMED(crypto_kem_enc)(ct, sk, pk);
    fwrite(ss, 1, sizeof ss, stdout);
}
"""


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="needs pkg-config")
def test_the_exported_example_links_and_runs(tmp_path):
    said = armlattice(
        tmp_path, "export", "host", "my library", "--paper", PAPER, "--variant", "paper"
    )
    assert "Do not deploy" in said.stdout
    (tmp_path / "my library").rename(tmp_path / "moved")
    script = "cc -Wall -Wextra -Wvla -Werror example.c $(PKG_CONFIG_PATH=lib/pkgconfig pkg-config"
    script += " --cflags --libs armlattice) && ./a.out"
    assert b"same secret" in subprocess.check_output(script, shell=True, cwd=tmp_path / "moved")
    (tmp_path / "moved" / "nist.c").write_text(NIST_PROGRAM)
    for scheme, prefix in (("ml-kem-768", ""), ("kyber-r2-512", "-DPQCLEAN_NAMESPACE=THEIRS")):
        script = f"cc -Wall -Wextra -Wvla -Werror {prefix} -Inist/{scheme} nist.c nist/{scheme}/*.c"
        script += " -Llib -larmlattice -no-pie && ./a.out"
        printed = subprocess.check_output(script, shell=True, cwd=tmp_path / "moved")
        p = next(each for each in SETS if each.name == scheme)
        pk, _ = mlwe.keygen(p, bytes(range(64)))
        assert printed == mlwe.encaps(p, pk, bytes(range(64, 96)))[1] * 2 + bytes([p.standard])
    assert "nothing was written" in armlattice(tmp_path, "export", "host", "moved", status=2).stderr


def test_the_rebuilds_are_near_the_originals_but_for_some_of_newhopes_kernels(out):
    known = {
        ("ntt", "newhope-1024"),
        *(("intt", f"newhope-{ring}") for ring in (512, "compact-768")),
        *(("multiply", f"newhope-{ring}") for ring in (512, 1024, "compact-512", "compact-1024")),
    }
    assert far_from_their_originals(out, PAPER) <= known


def test_all_arithmetic_of_ours_is_proved(out):
    kernels = ("ntt", "ntt-noise", "intt", "multiply", "multiply-add", "reduce")
    assert proofs_of(out, PAPER, "ours") == dict.fromkeys(kernels, "")
