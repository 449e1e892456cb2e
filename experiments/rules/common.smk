# Each rule asks RECIPES what to read and what to run for its wildcards. See
# armlattice/workflow/recipes.py. Every job writes its messages to logs/OUTPUT.log, where
# `armlattice run` looks for them.

from functools import cache, partial

from armlattice.toolchain import container as boxed

PYTHON = boxed.PYTHON if PLAN.selection.container else sys.executable
RUN_JOB = "{PYTHON:q} -P -m {params.module:q} {output[0]:q} {params.arguments:q} > {log:q} 2>&1"
RUN_HERE = RUN_JOB.replace("PYTHON", "sys.executable")  # outside any container

ARMLATTICE = [sys.executable, "-P", "-m", "armlattice"]

TOOLCHAIN = "{target}.{core}.{compiler}.{level}"
NAME = r"[^/.]+"
# Each rule states these for itself, so that they do not bind the rules of an experiment.
NAMES = dict.fromkeys(("target", "core", "compiler", "level", "experiment", "variant"), NAME)


# On a cluster, these would take longer to schedule than to run.
localrules:
    compile,
    link,
    plugin,
    watcher,
    chains,
    tables,
    sweep,
    book,


@cache
def answer(recipe, wildcards):
    try:
        return recipe(**dict(wildcards))
    except ArmlatticeError as error:
        raise WorkflowError(str(error)) from None


def part_of(recipe, part):
    """A function of a rule's wildcards. `part` picks what it gives from the recipe's answer."""
    return lambda wildcards: part(answer(recipe, tuple(wildcards.items())))


def inputs_of(recipe, files=lambda answered: answered.inputs):
    return part_of(recipe, lambda answered: list(map(sources.without_braces, files(answered))))


def contents_of(recipe, files=lambda answered: answered.inputs):
    """With this as a parameter, a changed source reruns the job whatever its date."""
    return part_of(recipe, lambda answered: sources.contents(files(answered)))


def params_of(recipe):
    """For a rule whose command is RUN_JOB."""
    return {
        "module": part_of(recipe, lambda job: job.module),
        "arguments": part_of(recipe, lambda job: job.arguments),
        "versions": part_of(recipe, lambda job: job.versions),
        "contents": contents_of(recipe),
    }


def variant_files(experiment, variant):
    """For a user's rule: as its input, a variant's files, its sources and their headers."""
    recipe = partial(RECIPES.variant_files, experiment, variant)
    return lambda wildcards: list(map(sources.without_braces, answer(recipe, ())))


def follow_contents(added):
    """Gives a rule of an experiment's own what `contents_of` gives to these."""

    def contents(wildcards):
        inputs, *_ = added.expand_input(dict(wildcards.items()))
        return sources.contents(inputs)

    added.set_params(source_contents=contents)
