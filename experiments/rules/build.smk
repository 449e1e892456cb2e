from armlattice.backends.qemu.model import SOURCES as PLUGIN_SOURCES
from armlattice.toolchain import TARGETS

OBJECT = "build/{name}.o"
PROGRAM = "build/{name}/program"


rule compile:
    input:
        lookup_in(RECIPES.units, OBJECT, "inputs"),
    output:
        OBJECT,
    log:
        f"logs/{OBJECT}.log",
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        command=lookup_in(RECIPES.units, OBJECT, "command"),
        version=lookup_in(RECIPES.units, OBJECT, "version"),
    shell:
        "{params.command:q} -c -o {output:q} 2> {log:q}"


rule link:
    input:
        lookup_in(RECIPES.programs, PROGRAM, "inputs"),
    output:
        PROGRAM,
    log:
        f"logs/{PROGRAM}.log",
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        command=lookup_in(RECIPES.programs, PROGRAM, "link_command"),
    shell:
        "{params.command:q} -o {output:q} 2> {log:q}"


rule plugin:
    """The timing model and the trace comparison, for one version of QEMU's plugin interface."""
    input:
        sources=[path for path in PLUGIN_SOURCES if path.suffix == ".c"],
        headers=[path for path in PLUGIN_SOURCES if path.suffix == ".h"],
    output:
        "build/plugin-{interface}.so",
    log:
        "logs/build/plugin-{interface}.so.log",
    resources:
        mem_mb=500,
        runtime=5,
    params:
        compiler=lambda wildcards: TARGETS["host"].gcc.path,
        flags="-O3 -flto -Wall -Wextra -shared -fPIC -fvisibility=hidden",
    shell:
        "{params.compiler:q} {params.flags} -DINTERFACE_VERSION={wildcards.interface}"
        " {input.sources:q} -o {output:q} 2> {log:q}"
