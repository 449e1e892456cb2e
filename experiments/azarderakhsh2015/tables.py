"""Prints impl/c/ringlwe/tables.c, and offers the names of its generator, impl/tables/ringlwe.py."""

import runpy
from pathlib import Path

_generator = runpy.run_path(str(Path(__file__).parents[2] / "impl/tables/ringlwe.py"))
globals().update({name: value for name, value in _generator.items() if name[0] != "_"})

if __name__ == "__main__":
    print(_generator["source"](), end="")
