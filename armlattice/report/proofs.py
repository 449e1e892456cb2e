"""The tables of the manual's page on proofs."""

import pandas as pd

from armlattice.files import ROOT
from armlattice.report import markup, wording
from armlattice.report.dataset import Dataset
from armlattice.report.markup import code
from armlattice.results import evidence, tables

MUTANTS = ROOT / "data" / "mutants" / "mutants.csv"
_OUTCOMES = ("refuted", evidence.NOT_PROVED, evidence.PROVED)
_CONVENTION = "calling-convention"


def of_ours(data: Dataset) -> str:
    """What this run has proved of each variant named `ours`."""
    builds = data.variants.query("variant == 'ours' and (proved != '' or not_proved != '')")
    rows = [
        [
            code(str(row.paper)),
            f"{row.target}, {row.compiler} -{row.level}",
            ", ".join(str(row.proved).split()) or wording.NONE,
            ", ".join(evidence.notes_in(str(row.not_proved))) or wording.NONE,
        ]
        for row in builds.drop_duplicates(["paper", "target", "compiler", "level"]).itertuples()
    ]
    if not rows:
        return "This book was built without a run that proves any of `ours`."
    note = "The kernels of ours in this run. Each paper's page of variants has the others."
    return markup.table(["Paper", "Build", "Proved", "Not proved"], rows, note)


def read_mutants() -> pd.DataFrame:
    return tables.read_columns(MUTANTS, texts=["target", "caught_by", "proof"], numbers=[])


def mutants() -> str:
    """How the tests and the prover judged each recorded mutant."""
    table = read_mutants()
    only_convention, passed = table.caught_by == _CONVENTION, table.caught_by == ""
    groups = {
        "Give a wrong result, or crash": table[~only_convention & ~passed],
        "Break the calling convention": table[only_convention],
        "Pass every test": table[passed],
    }
    rows = [
        [name, *(int((group.proof == each).sum()) for each in _OUTCOMES), len(group)]
        for name, group in groups.items()
    ]
    caught = int((~passed | (table.proof == "refuted")).sum())
    note = f"{caught} of {len(table)} mutants are refused, on {', '.join(table.target.unique())}."
    columns = ["Mutants that", *(f">{name.capitalize()}" for name in _OUTCOMES), ">All"]
    return markup.table(columns, rows, note)
