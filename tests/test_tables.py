"""The generated C tables are what their generators give."""

import runpy
import subprocess
import sys

import pytest

from support import ROOT
from tables.__main__ import FILES


@pytest.mark.parametrize("name", FILES)
def test_no_table_has_drifted(name):
    assert (ROOT / "impl" / name).read_text() == FILES[name]()


def test_ring_lwes_script_prints_its_table_and_offers_its_names():
    script = ROOT / "experiments/azarderakhsh2015/tables.py"
    printed = subprocess.check_output([sys.executable, script], text=True)
    assert printed == FILES["c/ringlwe/tables.c"]()
    names = runpy.run_path(str(script))
    assert names["source"]() == printed
    assert names["psi"](names["N"]) == names["Q"] - 1
