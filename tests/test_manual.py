"""Runs the commands of the manual's page on adding an optimisation."""

import re
import shlex
import shutil
import subprocess

import pytest

from armlattice.results import tables
from armlattice.toolchain.extensions import host_extensions
from support import COMMAND, ENVIRONMENT, ROOT, armlattice, slow


@pytest.mark.xdist_group("park2018")
@slow
def test_the_page_on_adding_an_optimisation(tmp_path, park_run):
    shutil.copytree(park_run[0], tmp_path / "results")  # as for a reader who has run the project
    page = (ROOT / "book" / "manual" / "adding.md").read_text()
    blocks = re.findall(r"```bash\n(.*?)```", page, re.DOTALL)
    script = "\n".join(["set -e", f'armlattice() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert re.search(r"^ +\d +two-rows +[\d.]+ M", done.stdout, re.MULTILINE)
    assert "Hottest loop" in done.stdout and "B / A" in done.stdout and "on big-l2" in done.stdout

    checked = tables.read(tmp_path / "results" / "variants.csv").query("variant == 'two-rows'")
    traced = checked[checked.traces > 0]
    assert len(traced.drop_duplicates(["target", "compiler", "level"])) == 2 * 2 * 3

    # The copy of the assembly variant works as it is.
    said = armlattice(tmp_path, "kat", "lizard-kem-n536", "--variant", "my-tile", "--count", 1)
    assert "ss = 40AF01E46A2B150E" in said.stdout


def test_avx2_is_skipped_with_a_reason_where_the_host_lacks_it(tmp_path):
    arguments = ("kat", "lizard-kem-n536", "--variant", "avx2", "--count", 1)
    said = armlattice(tmp_path, *arguments, status=2, ARMLATTICE_HOST_FEATURES="sse2")
    assert "avx2 needs avx2, which this machine lacks" in said.stderr
    if "avx2" in host_extensions():
        assert "ss = 40AF01E46A2B150E" in armlattice(tmp_path, *arguments).stdout
