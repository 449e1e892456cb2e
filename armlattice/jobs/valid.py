"""Prints the kept results that are still valid, as a JSON list. It runs in the results folder."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from armlattice.errors import InputError
from armlattice.results import kept, provenance
from armlattice.results.freshness import Freshness, Origin
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection


@cache
def _judge(folder: str) -> Callable[[kept.Kept], bool]:
    """Nothing can be said for results whose sources are gone."""
    try:
        freshness = Freshness(Plan(Selection(folder=Path(folder), only_chains=True)), programs={})
    except InputError:
        return lambda _: False

    def is_valid(results: kept.Kept) -> bool:
        first = results.rows[0]
        origin = Origin(*(first.get(name, "") for name in Origin._fields))
        build = freshness.build(origin)
        described = build and provenance.description_digest(build) == results.description
        return bool(described) and not freshness.of_origin(origin)

    return is_valid


def valid() -> list[str]:
    every = kept.read_all(Path())
    return [str(path) for path, results in every.items() if _judge(results.folder)(results)]


if __name__ == "__main__":
    print(json.dumps(valid()))
