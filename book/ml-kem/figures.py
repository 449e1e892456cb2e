"""The numbers, tables and plots of the chapter on ML-KEM."""

from armlattice.report import standards
from armlattice.report.chapter import Chapter
from armlattice.report.standards import Work

MIDDLE = "ml-kem-768"
CORES = ("cortex-a53", "cortex-a72", "cortex-a76", "apple-m1")
KERNELS = ("ntt", "intt", "prepare", "dot", "uniform", "noise", "encode", "decode")

TRANSFORM = 7 * 16 * 3
"""Seven layers, of 16 butterflies on vectors, with three multiplications each."""
PRODUCT = 16 * 8
"""Of two polynomials: 16 groups of eight pairs, each with four products in two halves."""
MATRIX, KEY_HASH, CIPHERTEXT_HASH, SEEDS = 9 * 3, 9, 9, 1  # permutations
WORK = {
    "keygen": Work(SEEDS + MATRIX + 6 + KEY_HASH, 6 * TRANSFORM, 9 * PRODUCT),
    "encaps": Work(KEY_HASH + SEEDS + MATRIX + 7, 7 * TRANSFORM, 12 * PRODUCT),
    "decaps": Work(KEY_HASH + CIPHERTEXT_HASH + SEEDS + MATRIX + 7, 11 * TRANSFORM, 15 * PRODUCT),
}


def values(c: Chapter) -> dict[str, str]:
    old, new = (c.cost("encaps", MIDDLE, variant) for variant in ("baseline", "ours"))
    before_keccak = [
        c.cost("encaps", MIDDLE, "neon-bytes", metric=metric)
        for metric in ("permutation-cycles", "cycles")
    ]
    return {
        "baseline": f"{old}",
        "ours": f"{new}",
        "keccak_share": f"{before_keccak[0] / before_keccak[1]:.0%}",
        "permutations": f"{WORK['encaps'].permutations}",
        "memory": standards.memory(c, list(WORK), MIDDLE),
        "in_both": standards.in_both_models(c, "encaps", MIDDLE, ("cortex-a76", "cortex-a72")),
        "race_in_gem5": standards.race(c, "mlkem-native", [MIDDLE], "gem5"),
        **c.diagrams(
            compaction="Eight fields, of which five are below q. The pattern of the second row "
            "chooses the third.",
            batches="Nine batches of four permutations. Each entry of the matrix A needs three "
            "permutations, and the hash of the key needs nine in a row.",
        ),
        "steps": standards.steps(c, "encaps", MIDDLE),
        "kernels": standards.kernels(c, KERNELS, MIDDLE),
        "keccak": standards.keccak(c, CORES),
        "floors": standards.floors(c, CORES, MIDDLE, WORK),
        "race": standards.race(c, "mlkem-native", [MIDDLE]),
        "other_sets": standards.race(c, "mlkem-native", ["ml-kem-512", "ml-kem-1024"]),
    }


build = Chapter.builder(values)
