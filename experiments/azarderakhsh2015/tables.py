"""Prints impl/c/ringlwe/tables.c, which impl/tables/ringlwe.py generates."""

import runpy
from pathlib import Path

if __name__ == "__main__":
    generator = runpy.run_path(str(Path(__file__).parents[2] / "impl/tables/ringlwe.py"))
    print(generator["source"](), end="")
