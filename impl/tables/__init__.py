"""Generators of the C tables. `python -m tables`, run in impl/, rewrites every file, and a test
fails when one has drifted. They share nothing with the oracles."""
