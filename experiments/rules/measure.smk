CHECK = "checks/" + TOOLCHAIN + "/{experiment}/{variant}/{depth}.json"
# Where the variants take turns on a machine, one job times all of an experiment's.
WHO = "{experiment}" if PLAN.timed_by.takes_turns else "{experiment}/{variant}"
SAMPLE = "samples/{backend}/" + TOOLCHAIN + "/" + WHO + "/{operation}.{extent}.json"
CHAINS = "build/" + TOOLCHAIN + "/calibration/chains-{backend}/chains.S"
CALIBRATION = "calibration/{backend}/{target}.{core}.json"
ON_CHIP = "calibration/{backend}/{target}.{core}.chip.json"
ON_MODEL = "calibration/{backend}/{target}.{core}.model.json"


rule check:
    """One variant under one toolchain, against the oracle and every other check."""
    input:
        inputs_of(RECIPES.check),
    output:
        CHECK,
    log:
        "logs/" + CHECK + ".log",
    wildcard_constraints:
        **NAMES,
        depth="(?:audit|quick|full)(?:-claimed)?",
    # Checks are the longest jobs, so they go first. The short ones then keep every core busy.
    priority: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **params_of(RECIPES.check),
    shell:
        RUN_JOB


rule measure:
    """One operation, or a batch. The passed check is an input, so wrong code gets no number."""
    input:
        inputs_of(RECIPES.measurement),
    output:
        SAMPLE,
    log:
        "logs/" + SAMPLE + ".log",
    wildcard_constraints:
        **NAMES,
        backend=PLAN.backend,
        extent="(?:quick|full)(?:-whole)?(?:-claimed)?",
    # Real hardware is timed with nothing else running, here or on the board.
    threads: 1 if PLAN.timed_by.modelled else workflow.cores
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **params_of(RECIPES.measurement),
    shell:
        RUN_JOB


rule chains:
    """The source of the calibration chains."""
    input:
        inputs_of(RECIPES.chain_source),
    output:
        CHAINS,
    log:
        "logs/" + CHAINS + ".log",
    wildcard_constraints:
        **NAMES,
        backend=PLAN.backend,
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **params_of(RECIPES.chain_source),
    shell:
        RUN_JOB


rule calibrate:
    """A core's model against measurements of the chip."""
    input:
        inputs_of(RECIPES.calibration),
    output:
        CALIBRATION,
    log:
        "logs/" + CALIBRATION + ".log",
    wildcard_constraints:
        **NAMES,
        backend=PLAN.backend,
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **params_of(RECIPES.calibration),
    shell:
        RUN_JOB


rule chains_on_chip:
    """For `armlattice calibrate`: every chain on a real chip, with nothing else running."""
    input:
        inputs_of(RECIPES.chains_on_chip),
    output:
        ON_CHIP,
    log:
        "logs/" + ON_CHIP + ".log",
    wildcard_constraints:
        **NAMES,
        backend=PLAN.backend,
    threads: workflow.cores
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **params_of(RECIPES.chains_on_chip),
    shell:
        RUN_JOB


rule chains_on_model:
    """For `armlattice calibrate`: the same program on the default model."""
    input:
        inputs_of(RECIPES.chains_on_model),
    output:
        ON_MODEL,
    log:
        "logs/" + ON_MODEL + ".log",
    wildcard_constraints:
        **NAMES,
        backend=PLAN.backend,
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **params_of(RECIPES.chains_on_model),
    shell:
        RUN_JOB
