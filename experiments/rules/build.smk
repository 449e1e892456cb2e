from armlattice.driver.plugin.building import (
    PLUGIN_FLAGS,
    WATCHER_SOURCES,
    SOURCES as PLUGIN_SOURCES,
)
from armlattice.toolchain.dependencies import files_read
from armlattice.toolchain.elf import BUILD_FOLDER
from armlattice.toolchain.targets import HOST

OBJECT = "build/" + TOOLCHAIN + "/objects/{source}-{options}.o"
PROGRAM = "build/" + TOOLCHAIN + "/{experiment}/{variant}/program"


rule compile:
    """One source. `options` is a digest of its place and its flags, so variants share objects."""
    input:
        inputs_of(RECIPES.unit, files_read),
    output:
        OBJECT,
    log:
        "logs/" + OBJECT + ".log",
    wildcard_constraints:
        **NAMES,
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        command=part_of(RECIPES.unit, lambda unit: unit.command),
        version=part_of(RECIPES.unit, lambda unit: unit.version),
        contents=contents_of(RECIPES.unit, files_read),
    shell:
        "PWD={BUILD_FOLDER} {params.command:q} -c -o {output:q} 2> {log:q}"


rule link:
    """One variant with the driver, as a program."""
    input:
        inputs_of(RECIPES.program),
    output:
        PROGRAM,
    log:
        "logs/" + PROGRAM + ".log",
    wildcard_constraints:
        **NAMES,
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        command=part_of(RECIPES.program, lambda program: program.link_command),
        contents=contents_of(RECIPES.program),
    shell:
        "PWD={BUILD_FOLDER} {params.command:q} -o {output:q} 2> {log:q}"


rule plugin:
    """The timing model and the trace comparison, for one version of QEMU's plugin interface."""
    input:
        sources=[sources.without_braces(path) for path in PLUGIN_SOURCES if path.suffix == ".c"],
        headers=[sources.without_braces(path) for path in PLUGIN_SOURCES if path.suffix == ".h"],
    output:
        "build/plugin-{interface}.so",
    log:
        "logs/build/plugin-{interface}.so.log",
    resources:
        mem_mb=500,
        runtime=5,
    params:
        compiler=lambda wildcards: HOST.gcc.path,
        version=lambda wildcards: HOST.gcc.version,
        flags=PLUGIN_FLAGS,
        contents=sources.contents(PLUGIN_SOURCES),
    shell:
        "{params.compiler:q} {params.flags} -DINTERFACE_VERSION={wildcards.interface}"
        " {input.sources:q} -o {output:q} 2> {log:q}"


use rule plugin as watcher with:
    input:
        sources=[sources.without_braces(WATCHER_SOURCES[0])],
        headers=[sources.without_braces(path) for path in WATCHER_SOURCES[1:]],
    output:
        "build/watcher-{interface}.so",
    log:
        "logs/build/watcher-{interface}.so.log",
    params:
        contents=sources.contents(WATCHER_SOURCES),
