"""Turns a variant with a `sweep` into one variant for each combination of its values."""

import itertools
import math
import re

from armlattice.catalog.schema import Variant, valid_name
from armlattice.catalog.yamlfile import Document, Place

MOST_POINTS = 256


def _in_a_name(value: str) -> str:
    """A name has only letters and digits between its separators."""
    signed = re.sub(r"^-(?=\d)", "minus", value.lower())
    return re.sub(r"[^a-z0-9]+", "_", signed).strip("_")


def points(name: str, variant: Variant, document: Document, place: Place) -> dict[str, Variant]:
    """By name. Each keeps the field `sweep`, and has its own values among its `options`."""
    place = [*place, "sweep"]
    for macro, values in variant.sweep.items():
        if macro in variant.options:
            raise document.error([*place, macro], f"{macro} is also under `options`")
        if not values:
            raise document.error([*place, macro], f"{macro} has no values")
    if (count := math.prod(map(len, variant.sweep.values()))) > MOST_POINTS:
        raise document.error(place, f"this makes {count:,} variants; the limit is {MOST_POINTS}")
    found: dict[str, Variant] = {}
    for values in itertools.product(*variant.sweep.values()):
        try:
            point = valid_name("-".join([name, *map(_in_a_name, values)]))
        except ValueError as error:
            raise document.error(
                place, f"a variant is named after its values, but {error}"
            ) from None
        if point in found:
            raise document.error(place, f"two combinations would both be named {point!r}")
        options = variant.options | dict(zip(variant.sweep, values, strict=True))
        # A swept value holds on every core.
        tuned = {
            core: {macro: value for macro, value in own.items() if macro not in variant.sweep}
            for core, own in variant.tuned.items()
        }
        found[point] = variant.model_copy(update={"options": options, "tuned": tuned})
    return found
