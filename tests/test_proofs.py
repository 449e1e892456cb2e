"""The prover proves sound kernels, refutes faulty ones, and says when it can do neither."""

import re
from contextlib import ExitStack

import numpy as np
import pytest

import kernels
from armlattice.checks import cases, mixtures
from armlattice.checks.bulk import Batch, Program, by_oracle
from armlattice.checks.proofs import scope
from armlattice.checks.proofs.prover import Prover
from armlattice.errors import CheckError
from armlattice.isa.listing import disassemble
from armlattice.operation import Array, Operation
from armlattice.report.proofs import read_mutants
from armlattice.toolchain.elf import Elf

Q, TERMS = 3329, 20
TARGETS = ("aarch64", "armv7", "cortex-m4")
WEIGHTS = [pow(17, 2 * k + 1, Q) for k in range(TERMS)]
HEAD = f"""#include <stdint.h>
#define Q {Q}
#define EACH(count) for (unsigned i = 0; i < (count); i++)
static const int32_t weights[] = {{{", ".join(map(str, WEIGHTS))}}};
static inline int16_t montgomery(int32_t x)
{{ return (int16_t)((x - (int16_t)((uint32_t)x * 62209) * Q) >> 16); }}
static inline int16_t times(int16_t x, int32_t w) {{ return montgomery(x * (w * 2285 % Q)); }}
static inline int16_t barrett(int16_t x)
{{ return (int16_t)(x - ((x * 20159 + (1 << 25)) >> 26) * Q); }}
"""


def operation(dtype, inputs, oracle, outputs=1, bounds=None, result=(-Q, Q)):
    out = Array("out", dtype, lambda _: outputs, "out", result)
    given = Array("in", dtype, lambda _: inputs, bounds=bounds)
    return Operation(
        "kernel",
        "kernel",
        [out, given],
        lambda values: {"out": oracle(values["in"].astype(np.int64))},
        lambda _: (),
        edge_sizes=[{}],
        modulus=lambda _: Q,
    )


WEIGHTED = operation("int16", TERMS, lambda x: x @ WEIGHTS, bounds=(-Q, Q))
RESIDUE = operation("int32", 1, lambda x: x, result=(0, Q - 1))
PRODUCT = operation("int16", 2, lambda x: x[0] * x[1] * pow(2, -16, Q), bounds=(-Q, Q))
LAZY_SUM = (
    "int16_t sum = 0; EACH({terms}) {{ sum = (int16_t)(sum + times(in[i], weights[i]));"
    "if (i == {reduce_after}) sum = barrett(sum); }} *out = barrett(sum);"
)
SOUND_SUM = LAZY_SUM.format(terms=TERMS, reduce_after=9)
# The quotient is right, or one too small, for every input.
REDUCTION = (
    "int32_t r = (int32_t)(*in - ((*in * INT64_C(2642262848) - (INT64_C(1) << 41)) >> 43) * Q);"
    "r -= ~((r - Q) >> 31) & Q; *out = r;"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("proofs")


@pytest.fixture
def built(folder):
    """Gives a prover and the running program for a function's body."""
    with ExitStack() as stack:

        def build(called, body, target="aarch64", compiler="gcc"):
            kind = f"{called.arrays[0].dtype}_t"
            source = folder / "kernel.c"
            source.write_text(f"{HEAD}void kernel({kind} *out, const {kind} *in)\n{{\n{body}\n}}\n")
            path = kernels.build(folder, target, source, [called], compiler=compiler)
            program, elf = Program(kernels.Loose(path, target, [called]), path, stack), Elf(path)
            return Prover(elf, disassemble(elf), program, aliased_too=True), program

        yield build


def outcome(built, called, body, *where):
    prover, _ = built(called, body, *where)
    return prover.prove(called, scope.sizes(called))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("called", "body"),
    [(WEIGHTED, SOUND_SUM), (RESIDUE, REDUCTION), (PRODUCT, "*out = montgomery(in[0] * in[1]);")],
    ids=["lazy sum", "reduction", "product"],
)
def test_a_sound_kernel_is_proved(built, called, body, target, compiler):
    assert scope.sizes(called) == [{}]
    assert outcome(built, called, body, target, compiler) == ""


@pytest.mark.parametrize("target", TARGETS)
def test_an_overflow_that_chance_never_reaches_is_refuted(built, target):
    prover, program = built(WEIGHTED, LAZY_SUM.format(terms=TERMS, reduce_after=99), target)
    inputs = mixtures.batch(WEIGHTED, {}, 20_000, cases.generator())
    batch = Batch(WEIGHTED, {}, 20_000, inputs, str)
    by_oracle(batch, program.run(batch))

    with pytest.raises(CheckError, match=r"refuted: .*kernel.c:\d+.* may overflow") as caught:
        prover.prove(WEIGHTED, [{}])
    assert caught.value.check == "proof"
    witness = np.array(re.search(r"^in = \[(.*)\]$", str(caught.value), re.M)[1].split(","), int)
    (got,) = program.session.call("kernel", {"in": witness})["out"]
    assert abs(witness).max() <= Q and (got - witness @ WEIGHTS) % Q


def test_a_reduction_that_is_wrong_for_one_input_in_2_to_the_32_is_refuted(built):
    body = f"{REDUCTION} *out += *in == 123456789;"
    with pytest.raises(CheckError, match=r"(?s)refuted.*in = \[123456789\]"):
        outcome(built, RESIDUE, body)


def test_an_output_that_can_just_leave_its_range_is_refuted(built):
    body = REDUCTION.replace("(r - Q) >> 31", "(r - Q - 1) >> 31")
    with pytest.raises(CheckError, match=r"(?s)may put out\[0\] outside.*out\[0\] is 3329"):
        outcome(built, RESIDUE, body)


@pytest.mark.parametrize(
    ("called", "body"),
    [
        (WEIGHTED, SOUND_SUM.replace("weights[i]", "weights[i] + (i == 13)")),
        (WEIGHTED, SOUND_SUM.replace("sum = 0", "sum = 1")),
        (WEIGHTED, SOUND_SUM.replace("sum = 0", "sum = montgomery(in[0] * in[1])")),
        (PRODUCT, "*out = montgomery(in[0] * in[0]);"),
    ],
    ids=["twiddle", "offset", "a product that unit steps do not show", "wrong factor"],
)
def test_another_polynomial_is_refuted(built, called, body):
    with pytest.raises(CheckError, match="refuted: it is not congruent to the oracle"):
        outcome(built, called, body)


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        (
            '__asm__ volatile("fsqrt s7, s7" ::: "v7");',
            r"'fsqrt s7, s7' at .*kernel.c:12.* no semantics",
        ),
        (
            'if (in[0] > 0) __asm__ volatile("nop");',
            "kernel.c:12.* a condition that depends on the data",
        ),
        ("static volatile int calls; calls++;", "changes static data that it has read"),
        (
            "static volatile char table[8]; (void)table[in[0] & 7];",
            "an address that depends on the data",
        ),
    ],
)
def test_a_right_kernel_that_cannot_be_followed_is_not_proved(built, before, reason):
    assert re.search(reason, outcome(built, WEIGHTED, before + SOUND_SUM))


def test_a_bound_that_fails_but_cannot_be_reached_is_not_proved(built):
    """The two terms cancel, but the proof knows of each only its bounds."""
    cancelling = (
        "volatile int16_t a = montgomery(in[0] * 99) * 11, b = montgomery(in[0] * -99) * 11;"
    )
    body = cancelling + SOUND_SUM.replace("sum = 0", "sum = barrett((int16_t)(a + b))")
    reason = outcome(built, WEIGHTED, body)
    assert re.search(r"kernel.c:\d+.* may overflow: its bounds are -3\d,\d+ to 3\d,\d+", reason)


@pytest.mark.parametrize("oracle", [abs, lambda x: x**3, lambda x: x >> 1])
def test_no_proof_is_tried_unless_the_oracle_is_linear_or_quadratic(oracle):
    assert scope.sizes(operation("int16", 8, oracle, outputs=8)) == []


def test_no_recorded_mutant_is_both_wrong_and_proved():
    mutants = read_mutants()
    wrong = mutants[~mutants.caught_by.isin(["", "calling-convention"])]
    assert len(wrong) > 200 and "proved" not in set(wrong.proof)
