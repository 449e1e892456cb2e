"""Runs every check on one build, and records what passed."""

from pathlib import Path
from typing import Any

from armlattice.checks import failures
from armlattice.checks.extent import Checks
from armlattice.checks.suite import verify
from armlattice.driver.subject import Subject
from armlattice.errors import CheckError
from armlattice.jobs import serve


def check(subject: dict[str, Any], checks: dict[str, Any], saved_input: str = "") -> dict[str, Any]:
    """The input of a call that fails is written to `saved_input`."""
    if saved_input:
        Path(saved_input).unlink(missing_ok=True)
    try:
        return verify(Subject(**subject), Checks(**checks))
    except CheckError as error:
        if saved_input:
            failures.save(Path(saved_input), error)
        raise


if __name__ == "__main__":
    serve(check)
