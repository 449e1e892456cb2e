"""A job that the server runs must behave as if its own command had run it."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from armlattice.checks.extent import Checks
from armlattice.toolchain.machine import LINUX
from armlattice.workflow import job_server
from support import ENVIRONMENT

pytestmark = pytest.mark.skipif(not LINUX, reason="the server runs only on Linux")
# A check loads its definition first, so this one can report on the process that runs it.
REPORT = """
import os, sys, time
assert any(folder.endswith("impl") for folder in sys.path)
open("report", "w").write(f"{os.getpid()} {os.environ['WORD']}")
print("printed")
time.sleep(float(os.environ.get("PAUSE", 0)))
sys.exit(7)
"""
CHECKS = Checks(
    operations=["any"],
    own=[],
    exhibit=False,
    variable_time=False,
    needs=[],
    known={},
    recipe=None,
    mach_o={},
)


def start(folder, variables):
    folder.mkdir()
    (folder / "operations.py").write_text(REPORT)
    subject = {"program": "p", "definition": "operations.py", "emulator": [], "time_limit": 1}
    arguments = {"subject": subject | {"depth": "quick"}, "checks": vars(CHECKS)}
    command = [sys.executable, "-P", "-m", "armlattice.jobs.check", "out", json.dumps(arguments)]
    variables = ENVIRONMENT | {"WORD": folder.name} | variables
    return subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)


def report(folder):
    while not ((path := folder / "report").exists() and path.read_text()):
        time.sleep(0.02)
    process, word = path.read_text().split()
    return int(process), word


def test_each_job_has_its_own_folder_variables_output_and_status(tmp_path):
    with job_server.running(wanted=True) as variables:
        for name in ("first", "second"):
            job = start(tmp_path / name, variables)
            assert (job.communicate()[0], job.returncode) == ("printed\n", 7)
            process, word = report(tmp_path / name)
            assert word == name and process != job.pid
    job = start(tmp_path / "alone", variables)  # The server has gone.
    assert (job.communicate()[0], job.returncode) == ("printed\n", 7)
    assert report(tmp_path / "alone") == (job.pid, "alone")


def test_a_job_ends_when_its_command_is_killed(tmp_path):
    with job_server.running(wanted=True) as variables:
        job = start(tmp_path / "slow", variables | {"PAUSE": "600"})
        process, _ = report(tmp_path / "slow")
        job.kill()
        job.communicate(timeout=60)  # The output closes only once the fork has ended too.
    assert not Path(f"/proc/{process}").exists()
