"""The failures that users see as a message and an exit status, never as a traceback."""

import difflib
from collections.abc import Iterable

__all__ = ["ArmlatticeError", "CheckError", "InputError"]

CHECKS = (
    *("results", "known-answers", "ranges", "buffers", "calling-convention", "sanitizers"),
    *("extensions", "mach-o", "constant-time", "time-limit", "state", "proof"),
)
"""The names by which an exhibit says what must catch it."""
BASELINE_AT_FAULT = "As the reference of another variant's check, the baseline failed in "
"""With an operation's name and a colon, it opens the message of a job that fails through no fault
of the variant that it checks."""
_MOST_LISTED = 100


class ArmlatticeError(Exception):
    status = 1


class CheckError(ArmlatticeError):
    """Code under test did something wrong, or a job could not finish."""

    def __init__(self, *message: object, check: str = "") -> None:
        """`check` is the one of CHECKS that found the fault. It is empty if none did."""
        super().__init__(*message)
        self.check = check
        self.call: object = None
        """Internal: the call that failed, if one did, for `armlattice debug`."""

    def during(self, activity: str) -> "CheckError":
        """The same failure, with a word before it on what was being done."""
        return self.reworded(f"{activity}{self}", self.check)

    def reworded(self, message: str, check: str) -> "CheckError":
        """The same failing call, seen by another check."""
        error = CheckError(message, check=check)
        error.call = self.call
        return error


class InputError(ArmlatticeError):
    """Bad usage, a bad file or a missing tool."""

    status = 2


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    names = list(valid)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listed = ", ".join(names[:_MOST_LISTED]) or "none"
    if len(names) > _MOST_LISTED:
        listed += f" and {len(names) - _MOST_LISTED} more"
    return f"unknown {kind} {name[:80]!r}.{hint} Valid: {listed}"


def choose(kind: str, name: str, valid: Iterable[str]) -> str:
    """The valid name that `name` spells, in any letter case."""
    names = {known.lower(): known for known in valid}
    if name.lower() not in names:
        raise InputError(unknown(kind, name, names.values()))
    return names[name.lower()]
