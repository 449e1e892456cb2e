"""Hosts other than this one, as far as they can be imitated here."""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from armlattice.catalog import index
from armlattice.catalog import variants as loading
from armlattice.checks import trials
from armlattice.driver.plugin.building import interface_version
from armlattice.results import tables
from armlattice.toolchain import compilers, pinned
from armlattice.toolchain.compilers import CLANG, Toolchain
from armlattice.toolchain.elf import Elf
from armlattice.toolchain.programs import Unit
from armlattice.toolchain.targets import TARGETS
from armlattice.toolchain.targets.base import HARNESS
from armlattice.workflow.builds import kernel_units
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import COMMAND, ENVIRONMENT, ROOT, SAMPLE_RUN, armlattice

PLAIN_QEMU = "#!/bin/sh\necho 'qemu-arm version 10.0.2, built without them'\n"


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return str(path)


@pytest.mark.skipif(bool(pinned.obstacle()), reason=pinned.obstacle())
def test_a_qemu_without_plugins_gives_way_to_the_pinned_one(tmp_path, monkeypatch):
    script(tmp_path / "qemu-arm", PLAIN_QEMU)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv(pinned.CHOICE_VARIABLE, "host")
    assert "version 7.2" in TARGETS["armv7"].qemu.version


def test_a_named_qemu_without_plugins_is_refused_with_a_remedy(sample, tmp_path):
    named = {"ARMLATTICE_QEMU_ARMV7": script(tmp_path / "qemu", PLAIN_QEMU)}
    said = armlattice(sample, *SAMPLE_RUN, status=2, **named).stderr
    assert "cannot load plugins: unset ARMLATTICE_QEMU_ARMV7" in said


def test_doctor_tries_the_tools_and_not_just_their_names(tmp_path):
    refusing = '#!/bin/sh\ncase $1 in -h) echo -plugin ;; *) echo "error: no" >&2; exit 1 ;; esac\n'
    gcc = TARGETS["cortex-m4"].gcc.path
    no_linker = (
        f'#!/bin/sh\ncase "$*" in *-T*) echo "ld: no" >&2; exit 1 ;; esac\nexec "{gcc}" "$@"\n'
    )
    variables = {
        "ARMLATTICE_QEMU_ARMV7": script(tmp_path / "plain", PLAIN_QEMU),
        "ARMLATTICE_QEMU_AARCH64": script(tmp_path / "refusing", refusing),
        "ARMLATTICE_GCC_CORTEX_M4": script(tmp_path / "gcc", no_linker),
    }
    said = armlattice(tmp_path, "doctor", status=1, COLUMNS="400", **variables)
    assert "faulty: qemu-arm, qemu-aarch64, arm-none-eabi-gcc\n" in said.stderr
    for finding in ("it has no plugins: unset", "cannot run the plugin", "cannot link: ld: no"):
        assert finding in said.stdout


def test_the_firmware_branches_to_no_global_without_a_type(tmp_path):
    """Binutils 2.44 refuses to link such a branch."""
    program = trials.compile_driver("cortex-m4", "gcc", tmp_path)
    with (tmp_path / next(name for name in program.objects if "call_cortex" in name)).open(
        "rb"
    ) as f:
        elf = ELFFile(f)
        symbols = elf.get_section_by_name(".symtab")
        moved = elf.get_section_by_name(".rel.text").iter_relocations()
        names = {symbols.get_symbol(relocation["r_info_sym"]).name for relocation in moved}
    assert "harness_before" in names and not names & {"harness_begin", "harness_end"}


def test_the_firmware_needs_no_stdint_h_from_its_compiler(tmp_path):
    toolchain = Toolchain("cortex-m4", "cortex-m4", "gcc", "O2")
    no_headers = ["-nostdinc", "-idirafter", tmp_path]
    command = [*Unit(toolchain, Path("-")).command[:-1], *no_headers, "-fsyntax-only", "-xc", "-"]
    text = "#include <stdint.h>\n_Static_assert((int16_t)INT16_MIN < 0 && sizeof(uint64_t) == 8);"
    assert subprocess.run(command, input=text, text=True).returncode == 0


@pytest.mark.parametrize("target", ["armv7", "aarch64"])
def test_programs_can_be_mapped_with_large_pages(tmp_path, target):
    program = trials.link(trials.compile_driver(target, "gcc", tmp_path), tmp_path)
    with program.open("rb") as file:
        segments = list(ELFFile(file).iter_segments("PT_LOAD"))
    assert Elf(program).target == target and len(segments) > 1
    assert all(
        s["p_align"] == 65536 and (s["p_vaddr"] - s["p_offset"]) % 65536 == 0 for s in segments
    )


def test_an_arm_host_runs_neon_code_but_no_exhibit(monkeypatch):
    monkeypatch.setattr(loading, "HOST_ARM", "aarch64")
    variants = index.Catalog().study("haetae-armv8").variants
    assert "host" in variants["paper"].sources and set(variants["unsaved"].sources) == {"aarch64"}


def test_an_arm_host_takes_its_own_gcc_for_the_cross_compiler(tmp_path):
    gcc = script(tmp_path / "gcc", "#!/bin/sh\n")
    code = "import platform; platform.machine = lambda: 'aarch64'\n"
    code += "from armlattice.toolchain.targets import TARGETS\n"
    code += "print(*(TARGETS[name].gcc.find() for name in ('aarch64', 'armv7')))"
    variables = ENVIRONMENT | {"PATH": str(tmp_path), pinned.CHOICE_VARIABLE: "host"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert printed == f"{gcc} None\n"


def test_a_mac_can_build_the_variants_that_use_link_time_optimisation(monkeypatch):
    plan = Plan(Selection(paper="alkim2020"))
    entry, toolchain = plan.studies[0].variants["paper"], plan.toolchain("host", "", "clang", "O3")

    def accepted():
        flags = kernel_units(entry, toolchain, ["keygen"])[0].flags
        command = [CLANG.path, "--target=arm64-apple-macos11", *flags, "-c", "-xc", os.devnull]
        return not subprocess.run([*command, "-o", os.devnull], capture_output=True).returncode

    assert not accepted()
    monkeypatch.setattr(compilers, "LINUX", False)
    assert accepted()


def test_a_limit_on_memory_costs_addresssanitizer_and_no_variant(sample):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    command = [*COMMAND, *SAMPLE_RUN, "--target", "host"]
    variables = {k: v for k, v in ENVIRONMENT.items() if k != "ARMLATTICE_SANITIZERS"}
    done = subprocess.run(
        command, cwd=sample, env=variables, preexec_fn=limit, capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stderr.count("without AddressSanitizer") == 1, done.stderr
    checked = tables.read(sample / "results" / "variants.csv")
    assert set(checked.status) == {"passed"} and checked.note.str.contains("without Address").all()


@pytest.mark.parametrize(
    ("version", "interface"),
    [("7.2.22", 1), ("8.2.2", 1), ("10.0.1", 2), ("11.0.3", 2), ("11.0.91", 7), ("11.1.0", 7)],
)
def test_each_qemu_gets_its_plugin_interface(version, interface):
    assert interface_version(f"qemu-arm version {version} (Debian)") == interface


def test_the_counter_is_opened_on_the_pinned_processor(tmp_path):
    processor = max(os.sched_getaffinity(0))
    (tmp_path / "probe.c").write_text(
        "#define _GNU_SOURCE\n#include <stdio.h>\n#include <unistd.h>\n"
        '#define syscall(call, event, process, processor, ...) (printf("%d", (int)processor), -1)\n'
        f'#define main unused\n#include "{HARNESS}/hosted.c"\n#undef main\n'
        f"int main(void) {{ harness_open_clock({processor}); }}\n"
    )
    build = [TARGETS["host"].gcc.path, "probe.c", "-ffunction-sections", "-Wl,--gc-sections"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(subprocess.check_output([tmp_path / "a.out"])) == processor


def test_reproduce_leaves_a_users_own_environment_alone(tmp_path):
    for name in ("reproduce", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "mine").write_text("precious")
    done = subprocess.run([tmp_path / "reproduce", "book"], capture_output=True, text=True)
    assert done.returncode == 2 and ".venv: this script did not make that folder" in done.stderr
    assert [path.read_text() for path in (tmp_path / ".venv").iterdir()] == ["precious"]
