"""armlattice import, on small folders that are laid out as the well-known projects' are."""

import re

import pytest
import yaml

from armlattice.results import tables
from support import armlattice, edit
from toy_kem import SOURCE, write_experiment

INNER = SOURCE.replace("entry_", "inner_")
DECLARATIONS = """
#include <stddef.h>
#include <stdint.h>
void inner_keygen(uint8_t *, uint8_t *, const uint8_t *);
void inner_encaps(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *);
void inner_decaps(uint8_t *, const uint8_t *, const uint8_t *);
"""
# It draws in two requests, and leans on a heap and on SHAKE as real code does.
KEM = """
#include <assert.h>
#include <stdlib.h>
#include "api.h"
#include "fips202.h"
#include "RANDOM_HEADER"
int PREFIXkeypair(uint8_t *pk, uint8_t *sk)
{
    uint8_t *coins = malloc(96), digest[2];
    shake128incctx sponge;
    shake128_inc_init(&sponge);
    shake128_inc_finalize(&sponge);
    shake128_inc_squeeze(digest, 2, &sponge);
    assert(digest[0] == 0x7f && digest[1] == 0x9c);
    randombytes(coins, 90);
    randombytes(coins + 90, 6);
    inner_keygen(pk, sk, coins);
    free(coins);
    return 0;
}
int PREFIXenc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t coin;
    randombytes(&coin, 1);
    inner_encaps(ct, ss, pk, &coin);
    return 0;
}
int PREFIXdec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    inner_decaps(ss, ct, sk);
    return 0;
}
"""
API = DECLARATIONS + "#define CRYPTO_PUBLICKEYBYTES 64\n"


def kem(prefix, header="randombytes.h"):
    return KEM.replace("PREFIX", prefix).replace("RANDOM_HEADER", header)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


LAYOUTS = {
    "namespaced": (
        "crypto_kem/toy/clean",
        {
            "crypto_kem/toy/clean/kem.c": kem("PQCLEAN_TOY_CLEAN_crypto_kem_"),
            "crypto_kem/toy/clean/api.h": API,
            "common/inner.c": INNER,
            "common/randombytes.h": "#define randombytes PQCLEAN_randombytes\n"
            "int randombytes(uint8_t *, size_t);\n",
            "common/randombytes.c": "int PQCLEAN_randombytes(void) { return 0; }\n",
            "common/board.c": "#include <absent.h>\n",
        },
    ),
    "submission": (
        ".",
        {
            "kem.c": kem("crypto_kem_", "rng.h"),
            "api.h": API,
            "inner.c": INNER,
            "cpa.c": "void indcpa_keypair() {} void indcpa_enc() {} void indcpa_dec() {}\n",
            "rng.h": "int randombytes(unsigned char *, unsigned long long);\n",
            "rng.c": "#include <openssl/absent.h>\n",
            "PQCgenKAT_kem.c": "int main(void) { return 0; }\n",
        },
    ),
    "unity": (
        ".",
        {
            "mltoy/mltoy_native.c": '#include "src/inner.c"\n#include "src/kem.c"\n',
            "mltoy/mltoy_native_config.h": "/* MLT_CONFIG_PARAMETER_SET */\n",
            "mltoy/api.h": API + "#ifndef MLT_CONFIG_PARAMETER_SET\n#error no set\n#endif\n",
            "mltoy/src/kem.c": kem("PQCP_TOY_"),
            "mltoy/src/inner.c": INNER,
        },
    ),
}


@pytest.fixture
def folder(tmp_path):
    """With the toy for three targets, one of which passes a wide count in other registers."""
    home = tmp_path / "my folder"
    experiment = write_experiment(home) / "experiment.yaml"
    edit(experiment, "targets: aarch64", "targets: [aarch64, armv7, cortex-m4]")
    return home


def described(folder, name):
    return yaml.safe_load((folder / "experiments/toy/variants" / f"{name}.yaml").read_text())


def test_each_layout_is_imported_checked_and_ranked(folder):
    for name, (inner, files) in LAYOUTS.items():
        write(folder.parent / "their code" / name, files)
        given = folder.parent / "their code" / name / inner
        armlattice(folder, "import", name, given, "--scheme", "toy", "--target", "armv7")
    assert described(folder, "submission")["options"]["PEER_WIDE_RANDOM"] == "1"
    assert described(folder, "namespaced")["options"]["PEER_RANDOMBYTES"] == "PQCLEAN_randombytes"

    # This one compares only part of the ciphertext, and its sources lie in the user's own folder.
    write(folder / "wrong", {"kem.c": kem("crypto_kem_"), "headers/api.h": API})
    write(folder / "lib", {"inner.c": f"#define COMPARED(i) (i < 200)\n{INNER}"})
    more = ("--source", "lib/*.c", "--include", "headers", "--target", "armv7")
    armlattice(folder, "import", "wrong", "wrong", "--scheme", "TOY", *more)
    assert "../../../lib/inner.c" in described(folder, "wrong")["sources"]

    said = armlattice(folder, "run", "--paper", "toy", "--target", "armv7", "--no-book", status=1)
    assert re.search(r"toy/wrong .*failed:\n  decaps.* altered", said.stderr)
    ranked = tables.read(folder / "results" / "measurements.csv").query("role == 'peer'")
    assert set(ranked.variant) == set(LAYOUTS)
    assert set(ranked.operation) == {"keygen", "encaps", "decaps"}
    assert all(re.search(rf"\d +{name} +[\d,]+", said.stdout) for name in LAYOUTS)
    assert tables.read(folder / "results" / "variants.csv").query("status == 'passed'").traces.all()


@pytest.mark.parametrize(
    ("target", "core"), [("cortex-m4", "cortex-m4"), ("aarch64", "cortex-a53")]
)
def test_a_peer_gives_the_baselines_records(folder, target, core):
    edit(
        folder / "experiments/toy/experiment.yaml",
        "cortex-a53, target: aarch64",
        f"{core}, target: {target}",
    )
    write(folder / "code", LAYOUTS["submission"][1])
    armlattice(folder, "import", "theirs", "code", "--scheme", "toy", "--target", target)
    (folder / "toy.rsp").write_text(armlattice(folder, "kat", "toy", "--count", 2).stdout)
    said = armlattice(folder, "kat", "toy", "--variant", "theirs", "--check", "toy.rsp").stdout
    assert f"theirs on {target}: all records match" in said


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"api.h": API.replace(" 64", " 65")}, "public key does not have the 64 bytes of toy"),
        ({"inner.c": "void inner_keygen() { oops }"}, r"nothing defines .*inner\.c:1:\d+: error"),
        ({"kem.c": ""}, "no source defines crypto_kem_keypair"),
        ({"other.c": kem("other_", "rng.h")}, "several implementations"),
    ],
)
def test_a_folder_that_cannot_serve_is_refused_with_the_cause(folder, changes, says):
    write(folder / "code", LAYOUTS["submission"][1] | changes)
    command = ("import", "theirs", "code", "--scheme", "toy", "--target", "aarch64")
    assert re.search(says, armlattice(folder, *command, status=2).stderr)
    assert not list((folder / "experiments/toy/variants").iterdir())


SIGNER = """
#include <stddef.h>
#include <stdint.h>
#include <string.h>
int randombytes(uint8_t *, size_t);
static void tag(uint8_t *out, const uint8_t *key, const uint8_t *message, size_t bytes)
{
    out[1] = (uint8_t)(out[0] + key[0]);
    for (size_t i = 0; i < bytes; i++)
        out[1] = (uint8_t)(out[1] * 3 + message[i]);
}
static int wrong(const uint8_t *signature, const uint8_t *m, size_t bytes, const uint8_t *pk)
{
    uint8_t again[2] = {signature[0]};
    tag(again, pk, m, bytes);
    return again[1] != signature[1];
}
#if defined OURS
void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins) { *pk = *sk = *coins; }
void entry_sign(uint8_t *out, const uint8_t *m, size_t n, const uint8_t *sk, const uint8_t *coins)
{ out[0] = *coins; tag(out, sk, m, n); }
int entry_verify(const uint8_t *s, size_t length, const uint8_t *m, size_t n, const uint8_t *pk)
{ return length != 2 || wrong(s, m, n, pk); }
#else
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) { randombytes(sk, 1); *pk = *sk; return 0; }
#if defined ATTACHED
typedef unsigned long long wide;
int crypto_sign(uint8_t *sm, wide *total, const uint8_t *m, wide n, const uint8_t *sk)
{ randombytes(sm, 1); tag(sm, sk, m, n); memcpy(sm + 2, m, n); *total = n + 2; return 0; }
int crypto_sign_open(uint8_t *m, wide *n, const uint8_t *sm, wide total, const uint8_t *pk)
{ return -wrong(sm, sm + 2, *n = total - 2, pk); }
#else
int crypto_sign_signature(uint8_t *out, size_t *length, const uint8_t *m, size_t n,
                          const uint8_t *context, size_t context_bytes, const uint8_t *sk)
{ randombytes(out, 1); tag(out, sk, m, n); *length = 2; return context_bytes; }
int crypto_sign_verify(const uint8_t *s, size_t length, const uint8_t *m, size_t n,
                       const uint8_t *context, size_t context_bytes, const uint8_t *pk)
{ return length != 2 || context_bytes || wrong(s, m, n, pk) ? -1 : 0; }
#endif
#endif
"""
SIGNATURES = """
from functools import reduce
from armlattice.signature import Family, Member

def sign(_, sk, message, coins):
    return coins + bytes([reduce(lambda a, b: a * 3 + b, message, coins[0] + sk[0]) % 256])

FAMILY = Family(
    [Member("tag", None, {"pk": 1, "sk": 1, "signature": 2}, [1], [1])],
    keygen=lambda _, coins: (coins, coins),
    sign=sign,
    verify=lambda _, pk, m, given: len(given) == 2 and sign(_, pk, m, given[:1]) == given,
    uses=["keygen"],
)
OPERATIONS, SCHEMES = FAMILY.operations(), FAMILY.schemes()
"""


def test_signatures_are_imported_in_both_of_nists_forms(tmp_path):
    experiment = (
        "format: 1\ntitle: Tags\nplatform: {core: cortex-a9, target: armv7}\ntargets: armv7\n"
        "variants:\n  baseline: {kernels: {keygen: code/sign.c}, options: {OURS: 1}}\n"
    )
    files = {"experiment.yaml": experiment, "operations.py": SIGNATURES, "code/sign.c": SIGNER}
    write(tmp_path / "experiments" / "tags", files)
    code = ("experiments/tags/code", "--scheme", "tag")
    armlattice(tmp_path, "import", "detached", *code)
    armlattice(tmp_path, "import", "attached", *code, "--option", "ATTACHED")
    armlattice(tmp_path, "run", "--paper", "tags", "--no-book")
    ranked = tables.read(tmp_path / "results" / "measurements.csv").query("operation == 'sign'")
    assert set(ranked.variant) == {"baseline", "detached", "attached"}
