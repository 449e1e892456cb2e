"""The generated C tables are what their generators give."""

import subprocess
import sys

import pytest

from support import ROOT
from tables.__main__ import FILES


@pytest.mark.parametrize("name", FILES)
def test_no_table_has_drifted(name):
    assert (ROOT / "impl" / name).read_text() == FILES[name]()


def test_ring_lwes_script_prints_its_table():
    script = ROOT / "experiments/azarderakhsh2015/tables.py"
    printed = subprocess.check_output([sys.executable, script], text=True)
    assert printed == FILES["c/ringlwe/tables.c"]()
