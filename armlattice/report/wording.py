"""How figures are written, in the terminal and in the book alike."""

import math
from typing import Any

TIMES = "\N{MULTIPLICATION SIGN}"
NONE = "\N{EN DASH}"


def ratio(value: float) -> str:
    if math.isnan(value):
        return NONE
    return f"{value:,.0f}{TIMES}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}{TIMES}"


def amount(value: float) -> str:
    if math.isnan(value):
        return NONE
    return f"{value / 1e6:,.2f} M" if abs(value) >= 1e6 else f"{value:,.0f}"


def interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f" ({ratio(low)[:-1]} to {ratio(high)[:-1]})"


def claim_cells(claim: Any) -> list[str]:
    """Published, measured, verdict and ours over the paper's, for a row of claims.csv."""
    figure = ratio if claim.unit == "speed-up" else amount
    verdict = claim.verdict + " *" * (claim.could_flip == "yes")
    measured = figure(claim.measured) + interval(claim.low, claim.high)
    return [figure(claim.published), measured, verdict, ratio(claim.ours_gain)]


def tally(claims: Any) -> str:
    """For when a table shows only some of these rows of claims.csv."""
    counts = ", ".join(f"{n} {word}" for word, n in claims.verdict.value_counts().items())
    return f"Of all {len(claims)} claims: {counts}."


def setting(row: Any) -> str:
    named = dict.fromkeys([row.core, row.target])  # the Cortex-M4 is both
    place = "this host" if row.target == "host" else ", ".join(named)
    return f"{place}, {row.compiler} -{row.level}, {row.backend} backend"


FLIP_NOTE = "* The model's error, or the noise of a real machine, could change this verdict."
