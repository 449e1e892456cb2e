"""Lizard's known answers, in the oracle, in C and through `armlattice kat`."""

import hashlib
import json
import math

import numpy as np
import pytest

from armlattice.catalog.index import Catalog
from armlattice.catalog.schema import KnownAnswers
from armlattice.catalog.yamlfile import Document
from armlattice.checks import answers, records, sizes
from armlattice.commands.single import one_build, subject_in
from armlattice.errors import CheckError
from armlattice.toolchain.headers import with_headers
from armlattice.workflow import runner
from armlattice.workflow.selection import Selection
from oracle import lizard
from oracle.generators import AesCtrDrbg
from support import ROOT, armlattice

pytestmark = pytest.mark.xdist_group("lizard")
CATALOG = Catalog()
STUDY = CATALOG.study("park2018")
SCHEMES = STUDY.definition.schemes
KNOWN = Document(STUDY.known_answers).parse(KnownAnswers).model_dump()["schemes"]
KEM, CCA = "lizard-kem-n536", "lizard-cca-n536"


def oracle(name, values):
    return STUDY.definition.operations[name].oracle(values)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lizard")


@pytest.mark.parametrize("name", SCHEMES)
def test_the_oracle_gives_the_known_answers(name):
    assert answers.replay(oracle, SCHEMES[name], KNOWN[name]) == 5


@pytest.mark.parametrize(
    ("variant", "target", "count"),
    [("baseline", "host", 2), ("ours", "armv7", 1), ("ours", "aarch64", 1), ("paper", "armv7", 1)],
)
def test_c_gives_the_known_answers_of_all_twelve_schemes(folder, variant, target, count):
    plan, build = one_build(CATALOG, STUDY, variant, target, Selection())
    runner.make(plan, folder / "results", [build.program.path])
    with subject_in(folder / "results", build).start() as session:
        made = sum(answers.replay(session.call, SCHEMES[n], KNOWN[n][:count]) for n in SCHEMES)
    assert made == 12 * (2 * count - 1)


def test_a_wrong_digest_is_noticed():
    wrong = [{"fresh": KNOWN[KEM][0]["fresh"] | {"ct": "0" * 64}, "chained": {}}]
    with pytest.raises(CheckError, match="ct of known answer 0 differs"):
        answers.replay(oracle, SCHEMES[KEM], wrong)


def test_implicit_rejection_matches_the_reference():
    vectors = ROOT.parent / "shared" / "vectors" / "lizard" / "lizard-kat.json"
    if not vectors.exists():
        pytest.skip("the reference's own vectors are not beside this checkout")
    for entry in json.loads(vectors.read_text())["kem"].values():
        p, vector = lizard.KEM[entry["n"]], entry["vectors"][0]
        random = AesCtrDrbg.seeded(bytes.fromhex(vector["seed"]))
        pk, sk = lizard.keygen(p, random)
        ct = lizard.encaps(p, pk, random)[0]
        for where, at in (("first", 0), ("last", -1)):
            altered = bytearray(ct)
            altered[at] ^= 1
            assert (
                lizard.decaps(p, sk, pk, bytes(altered)).hex()
                == vector["fresh"][f"ss_{where}_byte_flipped"]
            )


@pytest.mark.parametrize("p", [*lizard.CCA.values(), *lizard.KEM.values()])
def test_the_sparse_samplers_budget_almost_never_runs_out(p):
    """A Chernoff bound on the collisions, for the reason that sparse.c gives for declassifying."""
    allowed = p.rows * p.weight * 5 // 4 + 200 - p.rows * p.weight
    collide, growth = np.arange(p.weight) / p.m, 2.5
    log_moment = p.rows * np.log2((1 - collide) / (1 - collide * growth)).sum()
    assert log_moment - allowed * math.log2(growth) < -128


def fields(text):
    return [tuple(line.split(" = ")) for line in text.splitlines() if " = " in line]


@pytest.fixture(scope="module")
def printed(folder):
    return armlattice(folder, "kat", KEM, "--count", 2, "--variant", "ours").stdout


def check(folder, text, scheme=KEM, status=0):
    (folder / "given.rsp").write_bytes(text.encode())
    done = armlattice(
        folder, "kat", scheme, "--variant", "ours", "--check", "given.rsp", status=status
    )
    return done.stdout + done.stderr


def test_kat_prints_nists_format(printed):
    lines = fields(printed)
    assert [name for name, _ in lines] == ["count", "seed", "pk", "sk", "ct", "ss"] * 2
    assert lines[1][1].startswith("061550234D158C5E")
    assert hashlib.sha256(bytes.fromhex(lines[8][1])).hexdigest() == KNOWN[KEM][1]["fresh"]["pk"]


def test_check_takes_files_as_they_are_saved(folder, printed):
    saved = "\ufeff" + printed.lower().replace(" = ", "\t=\t").replace("\n", " \r\n\r\n")
    assert "2 regenerated" in check(folder, saved.replace("count\t=\t1", "COUNT=77"))


def test_check_accepts_chained_records_of_the_encryption_scheme(folder):
    text = armlattice(folder, "kat", CCA, "--count", 2, "--chained", "--variant", "ours").stdout
    assert [name for name, _ in fields(text)[:8]] == [
        "count",
        "seed",
        "mlen",
        "msg",
        "pk",
        "sk",
        "clen",
        "c",
    ]
    assert "1 regenerated, 1 regenerated as chained" in check(folder, text, CCA)


def test_check_opens_records_without_a_seed(folder, printed):
    first = dict(fields(printed)[:6])
    text = f"sk = {first['sk']}{first['pk']}\nct = {first['ct']}\nss = {first['ss']}\n"
    assert "1 opened" in check(folder, text)
    assert "given.rsp:1: this record lacks pk" in check(
        folder, text.replace(first["pk"], ""), status=2
    )


def test_check_names_the_first_difference(folder, printed):
    ss = fields(printed)[-1][1]
    said = check(
        folder, printed.replace(ss, f"{ss[:4]}{int(ss[4:6], 16) ^ 1:02X}{ss[6:]}"), status=1
    )
    assert "given.rsp:15: count 1: ss differs at byte 2" in said


def test_a_scheme_that_cannot_open_its_own_ciphertext_is_noticed():
    def broken(name, values):
        outputs = oracle(name, values)
        return {"ss": outputs["ss"] ^ 1} if name == "decaps" else outputs

    with pytest.raises(CheckError, match="does not give back ss"):
        records.generate(broken, SCHEMES[KEM], next(records.requests(SCHEMES[KEM])))


def test_the_sparse_sampler_needs_nothing_of_its_caller():
    folder = ROOT / "impl" / "c"
    sampler, caller = (
        {path.name for path in with_headers(folder / "lizard" / name, (folder,))}
        for name in ("sparse.c", "core.c")
    )
    assert "sparse.h" in caller and "core.h" not in sampler


@pytest.mark.parametrize("name", ["encaps", "encrypt"])
def test_every_set_that_the_full_profile_times_is_traced_with_chacha(name):
    operation = STUDY.definition.operations[name]
    traced = [*operation.leak_sizes, *sizes.traced(operation, operation.workloads)]
    timed = [workload.size for workload in operation.workloads]
    assert traced == [size | {"kind": operation.edge_sizes[0]["kind"]} for size in timed]
    assert traced != timed


def test_the_full_profile_alters_every_byte_of_the_smallest_set_and_fewer_of_the_next():
    operation, rng = STUDY.definition.operations["decrypt"], np.random.default_rng(1)
    smallest, larger = (
        sum(1 for _ in operation.alterations(workload.size, rng, 1))
        for workload in operation.workloads[:2]
    )
    assert smallest == lizard.CCA[536].ct_bytes and 16 < larger < smallest / 10
