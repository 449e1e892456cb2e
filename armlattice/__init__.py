"""Rebuilds, verifies and measures published lattice cryptography on Arm."""

VERSION = "0.1.0"
