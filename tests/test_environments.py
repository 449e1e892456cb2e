"""Nix, containers, Slurm and pip. All but the flake's need ARMLATTICE_SLOW and a set-up."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from armlattice.results import tables
from armlattice.toolchain.compilers import CLANG
from armlattice.toolchain.targets import TARGETS
from support import ROOT, SAMPLE_RUN, armlattice, slow

FLAKE = (ROOT / "flake.nix").read_text()
IMAGE = os.environ.get("ARMLATTICE_TEST_IMAGE")


@pytest.mark.skipif(not shutil.which("nix-instantiate"), reason="needs Nix")
def test_the_flake_parses_and_names_no_unknown_variable():
    def parses(text):
        command = ["nix-instantiate", "--store", "dummy://", "--parse", "-"]
        return not subprocess.run(command, input=text, text=True, capture_output=True).returncode

    assert parses(FLAKE) and not parses(FLAKE.replace("tools pkgs;", "toools pkgs;"))


def test_the_flake_is_pinned_and_has_every_python_package():
    nodes = json.loads((ROOT / "flake.lock").read_text())["nodes"]
    inputs = re.findall(r'inputs\.([\w-]+)\.url = "github:NixOS/nixpkgs/(.*)"', FLAKE)
    assert inputs == [(name, nodes[name]["original"]["ref"]) for name in nodes["root"]["inputs"]]
    assert all(len(nodes[name]["locked"]["rev"]) == 40 for name, _ in inputs)
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    missing = {re.match(r"[\w.-]+", line)[0].replace(".", "-") for line in wanted} - {
        *re.findall(r"(?:ps|pkgs)\.([\w-]+)", FLAKE)
    }
    assert missing == {"snakemake-executor-plugin-slurm"}


@slow
def test_what_nixs_wrappers_add_is_refused_and_recorded(sample):
    said = armlattice(sample, "doctor", status=1, NIX_HARDENING_ENABLE="pic fortify").stdout
    assert "hardening would be timed" in said
    armlattice(sample, *SAMPLE_RUN, "--target", "armv7", NIX_CFLAGS_COMPILE="-O1")
    flags = tables.read(sample / "results" / "measurements.csv")["flags"]
    assert flags.str.endswith("NIX_CFLAGS_COMPILE='-O1'").all()


def test_a_missing_image_or_cluster_is_named(sample):
    said = armlattice(
        sample, *SAMPLE_RUN, "--container", "x.sif", status=2, ARMLATTICE_APPTAINER="sh"
    )
    assert "x.sif: there is no such image" in said.stderr
    assert "needs sbatch" in armlattice(sample, *SAMPLE_RUN, "--slurm", status=2, PATH="").stderr


def table(folder):
    return (folder / "measurements.csv").read_text()


@slow
@pytest.mark.skipif(not IMAGE, reason="name an image in ARMLATTICE_TEST_IMAGE")
def test_a_container_gives_the_hosts_figures_with_none_of_its_tools(sample):
    tools = [CLANG, *(tool for target in TARGETS.values() for tool in (target.gcc, target.qemu))]
    absent = {tool.variable: "absent" for tool in tools}
    inside = {f"APPTAINERENV_{name}": "" for name in absent}
    armlattice(sample, *SAMPLE_RUN, "--out", "host")
    armlattice(sample, *SAMPLE_RUN, "--container", IMAGE, **absent, **inside)
    assert table(sample / "results") == table(sample / "host")


@slow
@pytest.mark.skipif(
    not os.environ.get("ARMLATTICE_TEST_SLURM"), reason="set ARMLATTICE_TEST_SLURM=1 on a cluster"
)
def test_slurm_gives_the_same_figures(sample):
    run = (*SAMPLE_RUN, "--target", "armv7")
    armlattice(sample, *run, "--out", "here")
    armlattice(sample, *run, "--slurm")
    assert "SLURM jobid" in (sample / "results" / "snakemake.log").read_text()
    assert table(sample / "results") == table(sample / "here")


@slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_what_runs_from_an_empty_folder(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, package = [tmp_path / "venv" / "bin" / "pip", "--quiet"], f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "install", package], check=True)
    (empty := tmp_path / "empty").mkdir()
    command = [tmp_path / "venv" / "bin" / "armlattice", "run", "--paper", "kwon2022"]
    subprocess.run(command, cwd=empty, env=os.environ | {"PYTHONPATH": ""}, check=True)
    assert (empty / "results" / "book" / "index.html").exists()


def test_every_rule_declares_its_memory_and_time():
    texts = [path.read_text() for path in (ROOT / "experiments").rglob("*.smk")]
    rules = [rule for text in texts for rule in text.split("\nrule ")[1:]]
    assert len(rules) > 10 and all("mem_mb=" in rule and "runtime=" in rule for rule in rules)
