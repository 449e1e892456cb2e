"""Runs every check on one build, and records what passed."""

from typing import Any

from armlattice.checks.extent import Checks
from armlattice.checks.suite import verify
from armlattice.driver.subject import Subject
from armlattice.jobs import serve


def check(subject: dict[str, Any], checks: dict[str, Any]) -> dict[str, Any]:
    return verify(Subject(**subject), Checks(**checks))


if __name__ == "__main__":
    serve(check)
