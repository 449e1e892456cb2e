"""Which functions of a variant hash, so that their share of its cycles can be given."""

from armlattice.catalog.study import Entry, Study

HASHING, PERMUTATION = "hashing-cycles", "permutation-cycles"


def declared(study: Study, entry: Entry) -> dict[str, tuple[str, ...]]:
    """By metric, patterns for the functions' names. It is empty if they are unknown.

    Arithmetic modulo q does not hash, so a variant that replaces nothing else keeps its base's
    declaration. Any other kernel might bring hashing of its own, under any name.
    """
    variant, operations = entry.variant, study.definition.operations
    if variant.hashing is not None:
        return {HASHING: variant.hashing + variant.permutation, PERMUTATION: variant.permutation}
    if entry.base and all(operations[kernel].modulus for kernel in entry.replaced):
        return declared(study, entry.base)
    return {}
