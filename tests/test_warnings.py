"""All C and assembly compiles without a warning. Users' builds leave -Werror off, so that a new
compiler's warning cannot stop a reproduction. Nothing in impl/ may have a variable-length array."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from armlattice.driver.plugin.building import SOURCES
from armlattice.driver.standalone.emulator import OWN_SOURCES
from armlattice.toolchain import library, nist
from armlattice.toolchain.compilers import COMPILERS
from armlattice.toolchain.extensions import host_extensions
from armlattice.toolchain.programs import Unit
from armlattice.toolchain.targets import TARGETS
from armlattice.toolchain.targets.base import HARNESS, PEER_GLUE
from armlattice.workflow.builds import variant_program
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT


def complaints(unit):
    command = [*unit.command, "-Werror", "-Wa,--fatal-warnings", "-c", "-o", "/dev/null"]
    if not unit.source.is_relative_to(ROOT / "armlattice"):
        command.append("-Wvla")
    # Unlike GCC's, none of Clang's warnings comes from its optimiser.
    command += ["-fsyntax-only"] * (
        unit.toolchain.compiler == "clang" and unit.source.suffix == ".c"
    )
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""


def for_peers(toolchains):
    names = ("KEYGEN", "ENCAPS", "DECAPS", "SIGN", "VERIFY")
    usual = tuple(f"-DPEER_{name}={name.lower()}_of_theirs" for name in names)
    usual += tuple(f"-DPEER_{name}_COINS=32" for name in names)
    unusual = (*usual, "-DPEER_ATTACHED=99", "-DPEER_OWN_DRAWS", "-DPEER_WIDE_LENGTHS")
    for target in ("armv7", "aarch64", "cortex-m4"):
        for source in (HARNESS / "print.c", *PEER_GLUE.glob("*.c")):
            yield Unit(toolchains[target], source, usual)
        yield Unit(toolchains[target], PEER_GLUE / "sign.c", unusual)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_no_warnings(compiler, tmp_path):
    plan = Plan(Selection(folder=ROOT / "tests" / "sample"))
    toolchains = {
        target: plan.toolchain(
            target, target if target == "cortex-m4" else "cortex-a53", compiler, "O3"
        )
        for target in TARGETS
    }
    units = {
        unit
        for study in plan.studies
        for entry in study.variants.values()
        for target in entry.sources
        if target != "host" or set(entry.needs) <= host_extensions()
        for unit in variant_program(study, entry, toolchains[target]).units
    }
    units |= {
        Unit(toolchains[t], HARNESS / f"wrap_{t}.S", ("-DCALLEES=f", "-DENTERED=entered g"))
        for t in ("armv7", "aarch64", "cortex-m4")
    }
    units |= {
        Unit(toolchains["host"], path, ("-DINTERFACE_VERSION=1",))
        for path in (*SOURCES, *OWN_SOURCES)
        if path.suffix == ".c"
    }
    # An assembler takes seconds over the firmware's macros, and GCC over its optimiser, so they
    # get each file once for a target. Clang reads the C with every combination of options.
    costly = [u for u in units if u.source.suffix == ".S" or compiler == "gcc"]
    costly.sort(key=lambda u: u.command)
    units -= set(costly)
    units |= set({(u.source, u.toolchain.target): u for u in costly}.values())
    stubs = [library.SOURCES / name for name in ("declassify.c", "draws.c")]
    units |= {Unit(toolchain, stub) for toolchain in toolchains.values() for stub in stubs}
    units |= set(for_peers(toolchains))
    haetae, scheme = plan.catalog.scheme("haetae-v2-120")
    for name, offered in (
        (haetae.name, scheme),
        *((study.name, each) for study, each in plan.catalog.givers("ml-kem-768", "ml-kem")),
        *((study.name, each) for study, each in plan.catalog.givers("ml-dsa-65")),
        ("alkim2020", plan.catalog.study("alkim2020").definition.schemes["ml-kem-512"]),
    ):
        folder = tmp_path / offered.name
        nist.write_scheme(name, plan.catalog.study(name).definition, offered, folder)
        source = nist.SOURCES / ("sign/sign.c" if offered.signs else "kem/kem.c")
        units |= {Unit(toolchain, source, (f"-I{folder}",)) for toolchain in toolchains.values()}
    with ThreadPoolExecutor(2) as pool:
        assert "".join(pool.map(complaints, units)) == ""
    unused = set(ROOT.glob("impl/**/*.[cS]")) - {unit.source for unit in units}
    assert unused == {library.SOURCES / "example.c"}  # the test of the export compiles that

    (tmp_path / "planted.c").write_text("int f(int unused) { return 0; }\n")
    assert "unused" in complaints(Unit(toolchains["armv7"], tmp_path / "planted.c"))
    (tmp_path / "array.c").write_text("int f(int n) { char a[n]; return sizeof a; }\n")
    assert "vla" in complaints(Unit(toolchains["armv7"], tmp_path / "array.c"))
