# Build, verify, measure, compare, write the book. `armlattice run` calls this; so can you:
#   snakemake --cores all --config paper=park2018 full=true out=results
#   snakemake --cores all build/aarch64.cortex-a72.clang.O2/park2018/ours/program

import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

# A checkout works without being installed, here and in the jobs.
if (Path(workflow.basedir) / "armlattice").is_dir():
    sys.path.insert(0, str(workflow.basedir))
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(workflow.basedir), os.environ.get("PYTHONPATH")])
    )

# Each job is small, and would spend longer on starting a pool of threads than on using it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from armlattice import compat
from armlattice.errors import ArmlatticeError
from armlattice.toolchain import pinned
from armlattice.workflow import sources, validation
from armlattice.workflow.plan import Plan
from armlattice.workflow.recipes import Recipes
from armlattice.workflow.selection import Selection

try:
    FOLDER = Path(config.get("folder") or ".").resolve()
    selection = Selection.from_config(config | {"folder": FOLDER})
    pinned.select(selection.toolchain)
    PLAN = Plan(selection)
    validation.require_known(PLAN, config)
    # The commands of armlattice have looked at these already, and some of them make only programs.
    if not config.get("validated"):
        if PLAN.faults:
            raise PLAN.faults[0]
        validation.require_work(PLAN)
        validation.require_own_results(PLAN, Path(config.get("out", "results")))
    RECIPES = Recipes(PLAN)
except ArmlatticeError as error:
    raise WorkflowError(str(error)) from None


workdir: config.get("out", "results")


container: PLAN.selection.container or None


rule all:
    input:
        lambda wildcards: RECIPES.everything(),


include: "experiments/rules/common.smk"
include: "experiments/rules/build.smk"
include: "experiments/rules/measure.smk"
include: "experiments/rules/report.smk"


if PLAN.timed_by.rules:

    include: str(PLAN.timed_by.rules)


compat.add_script_names("Snakefile", globals())
BUILT_IN_RULES = {rule.name for rule in workflow.rules}

for study in PLAN.studies:
    if study.rules:
        # An experiment's rules name their scripts by way of `study.rules`.
        rules_file, study.rules = study.rules, Path(sources.without_braces(study.rules))

        include: str(rules_file)


DECLARED_RULES = {rule.name for rule in workflow.rules}

for study in PLAN.studies:
    for rules_file in study.added_rules:

        include: str(rules_file)


for added in workflow.rules:
    if added.name not in BUILT_IN_RULES:
        follow_contents(added)
    if added.name not in DECLARED_RULES:
        RECIPES.want(map(str, added.output))
