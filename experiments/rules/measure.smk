from armlattice.plan import HARDWARE

CHECK = "checks/{name}.json"
SAMPLE = "samples/{name}.json"
CHAINS = "build/{name}/chains.S"
CALIBRATION = "calibration/{name}.json"


rule check:
    """One variant under one toolchain, against the oracle and every other check."""
    input:
        job_inputs(CHECK),
    output:
        CHECK,
    log:
        f"logs/{CHECK}.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **job_params(CHECK),
    shell:
        RUN_JOB


rule measure:
    """One operation, or a batch. The passed check is an input, so wrong code gets no number."""
    input:
        job_inputs(SAMPLE),
    output:
        SAMPLE,
    log:
        f"logs/{SAMPLE}.log",
    # Real hardware is timed with nothing else running, here or on the board.
    threads: workflow.cores if PLAN.backend in HARDWARE else 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **job_params(SAMPLE),
    shell:
        RUN_JOB


rule chains:
    """The source of the calibration chains."""
    input:
        job_inputs(CHAINS),
    output:
        CHAINS,
    log:
        f"logs/{CHAINS}.log",
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **job_params(CHAINS),
    shell:
        RUN_JOB


rule calibrate:
    """A core model against measurements of the chip."""
    input:
        job_inputs(CALIBRATION),
    output:
        CALIBRATION,
    log:
        f"logs/{CALIBRATION}.log",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **job_params(CALIBRATION),
    shell:
        RUN_JOB
