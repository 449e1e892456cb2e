"""Test vectors in the forms that people have them. kyber-py makes them, and the oracle answers."""

import hashlib
import json

import pytest
from kyber_py.ml_kem import ML_KEM_768

from armlattice.catalog.index import Catalog
from armlattice.checks import acvp, records, replaying, responses, vectors
from armlattice.errors import CheckError, InputError
from oracle.generators import AesCtrDrbg
from support import ROOT, armlattice

DEFINITION = Catalog().study("alkim2020").definition
SCHEME = DEFINITION.schemes["ml-kem-768"]
D, Z, M = (bytes([byte]) * 32 for byte in (1, 2, 3))
EK, DK = ML_KEM_768.key_derive(D + Z)
K, C = ML_KEM_768._encaps_internal(EK, M)
WRONG_C = C[::-1]
REJECTED = ML_KEM_768.decaps(DK, WRONG_C)


def call(name, values):
    return DEFINITION.operations[name].oracle(values)


def replay(path, text):
    path.write_text(text)
    given = responses.parse(path, SCHEME)
    for record in given:
        replaying.require_complete(SCHEME, record)
    return replaying.replay(call, SCHEME, given)


def lines(**fields):
    return "".join(f"{name} = {value.hex()}\n" for name, value in fields.items()) + "\n"


ANSWERS = {"pk": EK, "sk": DK, "ct": C, "ss": K}
FORMS = {
    "coins": {"d": D, "z": Z, "m": M},
    "random": {"random": D + Z + M},
    "negative": {"z": Z, "d": D, "msg": M, "seed": bytes(48), "ct_n": WRONG_C, "ss_n": REJECTED},
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_matches_and_every_field_of_it_counts(tmp_path, form):
    fields = form | ANSWERS
    assert replay(tmp_path / "a.rsp", lines(**fields) * 2) == "2 regenerated from their coins"
    for name in fields.keys() - {"seed"}:
        spoiled = fields | {name: fields[name][:-1] + bytes([fields[name][-1] ^ 1])}
        with pytest.raises(CheckError, match=r"a\.rsp:\d+: count 0: \w+ differs at byte"):
            replay(tmp_path / "a.rsp", lines(**spoiled))


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"d": D, **ANSWERS}, "lacks z"),
        ({"ct_n": WRONG_C, **ANSWERS}, "lacks ss_n"),
        ({"d": D, "z": Z}, "no answers"),
        ({"random": D, **ANSWERS}, "random has 32 bytes, but ml-kem-768 has 96"),
    ],
)
def test_a_record_that_cannot_be_checked_is_refused(tmp_path, fields, says):
    with pytest.raises(InputError, match=says):
        replay(tmp_path / "a.rsp", lines(**fields))


def test_the_written_file_has_the_digest_that_pqclean_publishes():
    text = "".join(responses.whole_file(call, SCHEME, 1))
    digest = "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3"
    assert hashlib.sha256(text.encode()).hexdigest() == digest


def test_the_file_of_the_first_release_still_passes(tmp_path):
    """It had a title, and drew d and z in two requests."""
    seed = next(records.requests(SCHEME))["seed"]
    random = AesCtrDrbg.seeded(seed)
    pk, sk = ML_KEM_768.key_derive(random.draw(32) + random.draw(32))
    ss, ct = ML_KEM_768._encaps_internal(pk, random.draw(32))
    assert hashlib.sha256(sk).hexdigest().startswith("8757e8aee5e441ae")  # as that release lists it
    text = "# ML-KEM-768\n\ncount = 0\n" + lines(seed=seed, pk=pk, sk=sk, ct=ct, ss=ss)
    assert replay(tmp_path / "old.rsp", text) == "1 regenerated"
    with pytest.raises(CheckError, match=r"old\.rsp:8: count 0: ss differs at byte 0"):
        replay(tmp_path / "old.rsp", text.replace(ss.hex(), bytes(32).hex()))


GROUPS = [
    ("encapsulation", {"ek": EK, "m": M}, {"c": C, "k": K}),
    ("decapsulation", {"dk": DK, "c": WRONG_C}, {"k": REJECTED}),
    ("decapsulation", {"d": D, "z": Z, "c": C}, {"k": K}),
    ("encapsulationKeyCheck", {"ek": b"\xff" * len(EK)}, {"testPassed": False}),
    ("encapsulationKeyCheck", {"ek": EK + b"\0"}, {"testPassed": False}),
    ("decapsulationKeyCheck", {"dk": DK}, {"testPassed": True}),
    ("somethingNew", {}, {}),
]


def vector_set(prompts=True, results=True, parameter_set="ML-KEM-768"):
    groups = []
    for number, (function, given, wanted) in enumerate(GROUPS, 1):
        fields = (given if prompts else {}) | (wanted if results else {})
        test = {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in fields.items()}
        about = {"parameterSet": parameter_set, "function": function} if prompts else {}
        groups.append({"tgId": number, **about, "tests": [{"tcId": number, **test}]})
    return {"vsId": 1, "algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": groups}


def passed(*paths):
    selected = acvp.read(paths, SCHEME)
    return sum(vectors.run(call, SCHEME, each) for each in selected.vectors), selected.skipped


def test_a_vector_set_is_one_file_or_a_pair(tmp_path):
    files = {
        "whole.json": [{"acvVersion": "1.0"}, vector_set()],
        "pair/prompt.json": vector_set(results=False),
        "pair/expectedResults.json": vector_set(prompts=False),
    }
    (tmp_path / "pair").mkdir()
    for name, contents in files.items():
        (tmp_path / name).write_text(json.dumps(contents, indent=1), "utf-8-sig", newline="\r\n")
    whole, prompt, results = map(tmp_path.joinpath, files)
    for paths in ([whole], [results, prompt], [prompt], [results], [prompt.parent]):
        assert passed(*paths) == (6, {acvp.UNKNOWN_KIND: 1})
    with pytest.raises(InputError, match="tcId 1: this test has no expected c"):
        passed(prompt.rename(tmp_path / "questions.json"))
    with pytest.raises(InputError, match="only expected results"):
        passed(results)


@pytest.mark.parametrize(
    ("old", "new", "error", "says"),
    [
        (REJECTED.hex().upper(), K.hex(), CheckError, "tcId 2: k differs at byte 0"),
        ('"testPassed": true', '"testPassed": false', CheckError, "tcId 6: the program accepts"),
        (M.hex(), "03", InputError, "tcId 1: m has 1 bytes"),
        (M.hex(), "xy", InputError, "tcId 1: m is not hexadecimal"),
        ('"m":', '"n":', InputError, "tcId 1: this test lacks m"),
        ("testGroups", "groups", InputError, "no ACVP file"),
        ('"vsId": 1,', '"vsId": 1', InputError, r"a\.json:1: not JSON"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_wrong_vector_fails_and_a_malformed_one_is_named(tmp_path, old, new, error, says):
    (tmp_path / "a.json").write_text(json.dumps(vector_set()).replace(old, new))
    with pytest.raises(error, match=says):
        passed(tmp_path / "a.json")


def test_the_command_counts_its_tests_and_fails_if_it_runs_none(tmp_path):
    (tmp_path / "ours.json").write_text(json.dumps(vector_set()))
    (tmp_path / "other.json").write_text(json.dumps(vector_set(parameter_set="ML-KEM-512")))
    command = ("kat", "ml-kem-768", "--paper", "alkim2020", "--check", "other.json")
    said = armlattice(tmp_path, *command, status=2).stderr
    assert "no test of ml-kem-768 ran; 7 skipped" in said and "ML-KEM-512" in said
    said = armlattice(tmp_path, *command, "ours.json").stdout
    assert "6 tests ran and passed; 8 skipped (7 of other parameter sets, 1 of a kind" in said


NISTS = sorted((ROOT.parent / "shared" / "vectors" / "acvp").glob("ML-KEM-*.json"))


@pytest.mark.skipif(not NISTS, reason="NIST's ACVP files are not at hand")
def test_nists_own_vectors():
    assert passed(*NISTS) == (80, {acvp.OTHER_SETS: 160})
