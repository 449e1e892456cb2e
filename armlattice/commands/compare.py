"""armlattice compare: ratios between two runs."""

import pandas as pd

from armlattice.errors import CheckError, InputError, choose
from armlattice.report import terminal, wording
from armlattice.results import records, tables

_WORK = ["paper", "operation", "parameters", "variant"]
_MUST_AGREE = {
    "core": "cores",
    "backend": "backends",
    "target": "targets",
    "unit": "units",
    "machine": "machines",
}
_TOOLCHAIN = ["compiler", "level"]


def _load(given: str) -> pd.DataFrame:
    """A results folder, its measurements.csv, or the name of a recorded run."""
    path = records.locate(given)
    return tables.read(path / records.MEASUREMENTS if path.is_dir() else path, records.MEASUREMENTS)


def _pairs(a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
    keys = [*_WORK, "metric"]
    must_agree = dict(_MUST_AGREE)
    # A run over ssh with several --core options has figures that only their flags tell apart.
    if any(run.duplicated([*tables.KEY, "unit", "machine"]).any() for run in (a, b)):
        must_agree["flags"] = "flags"
    for column, plural in must_agree.items():
        keys.append(column)
        if a.merge(b, on=keys).empty:
            first, second = (", ".join(sorted(set(run[column]))) for run in (a, b))
            raise InputError(f"not comparable: the {plural} differ ({first} against {second})")
    pairs = a.merge(b, on=keys, suffixes=("_a", "_b"))
    alike = (pairs.compiler_a == pairs.compiler_b) & (pairs.level_a == pairs.level_b)
    # Two runs with no toolchain in common are a comparison of toolchains.
    pairs = pairs[alike] if alike.any() else pairs
    if (changed := pairs[pairs.core_sha256_a != pairs.core_sha256_b]).size:
        core = changed.core.iloc[0]
        raise InputError(f"not comparable: the two runs describe the core {core} differently")
    return pairs


def compare(first: str, second: str, metric: str | None, threshold: float | None) -> None:
    a, b = _load(first), _load(second)
    wanted = (
        [choose("metric", metric, sorted({*a.metric, *b.metric}))] if metric else ["cycles", "time"]
    )
    a, b = (run[run.metric.isin(wanted)].reset_index(names="row") for run in (a, b))
    if a.merge(b, on=_WORK).empty:
        raise InputError("not comparable: the runs have no variant and workload in common")
    if a.merge(b, on=[*_WORK, "metric"]).empty:
        raise InputError(
            f"not comparable: the units differ ({a.unit.iloc[0]} against {b.unit.iloc[0]})"
        )
    pairs = _pairs(a, b)
    pairs = pairs.assign(change=(pairs.value_b / pairs.value_a).fillna(1))
    axes = [
        "paper",
        "core",
        "target",
        "backend",
        "unit",
        *(f"{c}_{s}" for s in "ab" for c in _TOOLCHAIN),
    ]
    for values, group in pairs.groupby(axes, sort=False):
        paper, core, target, backend, unit, *tools = values
        terminal.show(
            f"{paper}: {unit} on {core}, {target}, {backend} backend",
            [
                "operation",
                "parameters",
                "variant",
                ">A, {} -{}".format(*tools[:2]),
                ">B, {} -{}".format(*tools[2:]),
                ">B / A",
            ],
            (
                [
                    operation,
                    parameters,
                    variant,
                    wording.amount(x),
                    wording.amount(y),
                    f"{change:.3f}",
                ]
                for operation, parameters, variant, x, y, change in group[
                    [*_WORK[1:], "value_a", "value_b", "change"]
                ].to_numpy()
            ),
        )
    only_a, only_b = len(a) - pairs.row_a.nunique(), len(b) - pairs.row_b.nunique()
    if only_a or only_b:
        print(f"Without a counterpart: {only_a} figures of A and {only_b} of B.")
    if threshold is not None and len(worse := pairs[pairs.change > 1 + threshold / 100]):
        worst = worse.sort_values("change").iloc[-1]
        raise CheckError(
            f"{len(worse)} figures grew by over {threshold:g}%; the worst is {worst.operation} "
            f"of {worst.variant} on {worst.parameters}, by {worst.change - 1:.1%}"
        )
