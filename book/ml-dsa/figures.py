"""The numbers, tables and plots of the chapter on ML-DSA."""

from statistics import mean

from armlattice.checks import cases
from armlattice.report import standards
from armlattice.report.chapter import Chapter
from armlattice.report.standards import Work
from oracle import mldsa

MIDDLE = mldsa.SETS[1]
CORES = ("cortex-a72", "cortex-a76", "apple-m1")
KERNELS = ("ntt", "intt", "dot", "small", "uniform", "bounded", "pack", "unpack")

TRANSFORM = 8 * 32 * 3
"""Eight layers, of 32 butterflies on vectors, with three multiplications each."""
PRODUCT = 128
"""Of two polynomials: two coefficients to an instruction."""
MATRIX, KEY_HASH, SECRETS, MASKS, COMMITMENT, SHORT_HASH = 30 * 5, 15, 11 * 2, 5 * 5, 7, 1


def attempts(c: Chapter) -> list[int]:
    """Those of each signature that is timed."""
    sign = c.study.definition.operations["sign"]
    workload = next(each for each in sign.workloads if each.parameters == MIDDLE.name)
    timed = (cases.typical(sign, part.workload.size).values for part in workload.thin or ())
    inputs = ([each[name].tobytes() for name in ("sk", "message", "coins")] for each in timed)
    return [mldsa.sign_and_count(MIDDLE, sk, message, coins)[1] for sk, message, coins in inputs]


def work(tries: float) -> dict[str, Work]:
    return {
        "keygen": Work(SHORT_HASH + MATRIX + SECRETS + KEY_HASH, 11 * TRANSFORM, 30 * PRODUCT),
        "sign": Work(
            MATRIX + 2 * SHORT_HASH + tries * (MASKS + COMMITMENT + SHORT_HASH),
            tries * 11 * TRANSFORM,
            tries * 30 * PRODUCT,
        ),
        "verify": Work(
            MATRIX + KEY_HASH + COMMITMENT + 2 * SHORT_HASH, 18 * TRANSFORM, 36 * PRODUCT
        ),
    }


def values(c: Chapter) -> dict[str, str]:
    counts = attempts(c)
    old, new = (c.cost("sign", MIDDLE.name, variant) for variant in ("baseline", "ours"))
    return {
        "baseline": f"{old}",
        "ours": f"{new}",
        "attempts": ", ".join(map(str, counts)),
        "mean_attempts": f"{mean(counts):.1f}",
        "memory": standards.memory(c, ("keygen", "sign", "verify"), MIDDLE.name),
        "in_both": standards.in_both_models(c, "verify", MIDDLE.name, ("cortex-a76", "cortex-a72")),
        "race_in_gem5": standards.race(c, "mldsa-native", [MIDDLE.name], "gem5"),
        **c.diagrams(
            widths="One 128-bit register under each modulus.",
            early_masks="The places of a batch of permutations, with time running to the right, "
            "not to scale. If the second attempt succeeds, the work on the third mask is wasted.",
        ),
        "steps": standards.steps(c, "sign", MIDDLE.name),
        "kernels": standards.kernels(c, KERNELS, MIDDLE.name),
        "floors": standards.floors(c, CORES, MIDDLE.name, work(mean(counts))),
        "race": standards.race(c, "mldsa-native", [MIDDLE.name]),
        "other_sets": standards.race(c, "mldsa-native", ["ml-dsa-44", "ml-dsa-87"]),
    }


build = Chapter.builder(values)
