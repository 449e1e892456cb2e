"""Refuses a run that would pass over a mistake in its options, or replace a user's file."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from armlattice.errors import InputError, unknown
from armlattice.files import shown
from armlattice.workflow import ownership
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import WORKFLOW_KEYS, Selection

_INTERNAL_KEYS = ("failed", "only_chains", "validated")


def require_known(plan: Plan, keys: Iterable[str]) -> None:
    """Refuses a key of --config that neither the workflow nor an experiment's rules read."""
    valid = [*Selection.model_fields, *WORKFLOW_KEYS]
    files = filter(None, (f for study in plan.studies for f in (study.rules, *study.added_rules)))
    rules = "".join(file.read_text(encoding="utf-8") for file in files)
    for key in keys:
        if key not in valid and not re.search(rf"""["']{re.escape(key)}["']""", rules):
            offered = (name for name in valid if name not in _INTERNAL_KEYS)
            raise InputError(f"--config: {unknown('key', key, offered)}")


def require_work(plan: Plan, *others: Plan) -> None:
    """Refuses options under which a named variant or paper, or every paper, has no build.

    `others` are further plans for the same request. A variant that is skipped with a reason counts
    as having a build.
    """
    plans = (plan, *others)
    keys = {build.key for each in plans for build in each.builds}
    keys |= {key for each in plans for key, _, _ in each.skipped}
    papers = {key.partition("/")[0] for key in keys}
    unbuilt = sorted(plan.named_variants - {key.partition("/")[2] for key in keys})

    asked = [f"--target {name}" for name in plan.named_targets]
    asked += [f"--core {name}" for name in plan.named_cores]
    options = " ".join([*asked, f"--backend {plan.backend}"])
    for study, name in itertools.product(plan.studies, unbuilt):
        if entry := study.variants.get(name):
            raise InputError(
                f"{shown(entry.file)}: the variant {name!r} has no build for {options}; "
                f"its targets are {', '.join(entry.sources)}"
            )
    if unbuilt:
        raise InputError(f"the {plan.backend} backend can time no target of {unbuilt[0]!r}")
    for study in plan.studies:
        if study.name not in papers and (plan.selection.paper or plan.named_claims or not keys):
            raise InputError(
                f"{shown(study.document.path)}: {study.name} has no build for {options}; "
                f"its targets are {', '.join(study.experiment.targets)}"
            )


def require_own_results(plan: Plan, out: Path) -> None:
    """Refuses a whole run that would replace something that armlattice did not write."""
    ownership.require_own_tables(out)
    for study in plan.studies:
        ownership.require_own_outputs(out, study.experiment.outputs)
    if plan.selection.book:
        ownership.require_own_book(out)
