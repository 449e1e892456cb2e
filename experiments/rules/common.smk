# Every job writes its messages to logs/OUTPUT.log, where `armlattice run` looks for them.

from armlattice import container as boxed

PYTHON = boxed.PYTHON if PLAN.selection.container else sys.executable
RUN_JOB = "{PYTHON:q} -m {params.module:q} {output[0]:q} {params.arguments:q} > {log:q} 2>&1"
RUN_HERE = RUN_JOB.replace("PYTHON", "sys.executable")  # outside any container


# On a cluster, these would take longer to schedule than to run.
localrules:
    compile,
    link,
    plugin,
    chains,
    tables,
    book,


def lookup_in(table, output, field):
    """A field of what `table` holds for this job's output."""
    return lambda wildcards: getattr(table[output.format(**wildcards)], field)


def job_inputs(output):
    return lookup_in(RECIPES.jobs, output, "inputs")


def job_params(output):
    fields = ("module", "arguments", "versions")
    return {field: lookup_in(RECIPES.jobs, output, field) for field in fields}
