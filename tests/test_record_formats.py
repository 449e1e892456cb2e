"""Both formats of a recorded run. tests/released/record holds rows of the first release's data/."""

import csv
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armlattice import load_results
from armlattice.commands.compare import compare
from armlattice.errors import InputError
from armlattice.report.dataset import STALE, Dataset
from armlattice.results import tables
from armlattice.workflow.plan import Plan
from armlattice.workflow.selection import Selection
from support import ROOT, edit

RELEASED = ROOT / "tests" / "released" / "record"
TABLE, PROVENANCE = "measurements.csv", "provenance.json"


@pytest.fixture
def compact(tmp_path):
    """The released rows in format 2."""
    tables.write_compact(tmp_path / TABLE, load_results(RELEASED))
    return tmp_path


def as_released(path):
    """A table's bytes, without the one column that has been added since, which must be empty."""
    return path.read_bytes().replace(b",model_error\n", b"\n").replace(b",\n", b"\n")


def test_format_1_opens_whole(tmp_path):
    with (RELEASED / TABLE).open(newline="") as file:
        written = list(csv.DictReader(file))
    loaded = load_results(RELEASED)
    assert list(loaded.value) == [float(row["value"]) for row in written]
    for name in (TABLE, "calibration.csv"):
        tables.write(tmp_path / name, tables.read(RELEASED / name))
        assert as_released(tmp_path / name) == (RELEASED / name).read_bytes()


def test_the_book_shows_format_1_and_marks_it_stale(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "data" / "first-release")
    plan = Plan(Selection(folder=tmp_path))
    plan.catalog.roots = [tmp_path]  # the project's own records have the same figures
    data = Dataset(plan, None)
    assert list(data.measurements.value) == list(load_results(RELEASED).value)
    assert set(data.measurements.query("backend != 'native'").mark) == {STALE}
    assert list(data.calibration.mark) == [STALE] * 3


def test_format_2_expands_to_the_very_rows_of_format_1(compact, capsys):
    tables.write(compact / "again.csv", load_results(compact))
    released = (RELEASED / TABLE).read_bytes().splitlines()
    assert sorted(as_released(compact / "again.csv").splitlines()) == sorted(released)
    assert "Debian" not in (compact / TABLE).read_text()
    compare(str(RELEASED), str(compact / TABLE), metric=None, threshold=0)
    printed = capsys.readouterr().out
    assert "1.000" in printed and "counterpart" not in printed


@given(st.lists(st.text("-ab '", max_size=6).map(str.strip), min_size=1, max_size=4, unique=True))
def test_any_flags_survive_format_2(tmp_path_factory, flags):
    """These rows differ only in their flags, as those of a board that was tuned for each core."""
    row = dict.fromkeys(tables.KEY, "x") | {"core": "remote", "unit": "ns", "value": 1.5}
    table = tables.frame(TABLE, [row | {"flags": each} for each in flags])
    path = tmp_path_factory.getbasetemp() / "flags" / TABLE
    tables.write_compact(path, table)
    assert tables.read(path).equals(table)


def figures_of_one_call(*figures):
    return tables.frame(TABLE, [dict.fromkeys(tables.KEY, "x") | figure for figure in figures])


CYCLES = {"metric": "cycles", "unit": "modelled cycles", "value": 900, "model_error": 0.1}
MISSES = {"metric": "l1-misses", "unit": "modelled misses", "value": 39208}


@pytest.mark.parametrize(
    ("further", "rows"),
    [
        ([MISSES, {"metric": "stack", "unit": "bytes", "value": 0}], 1),
        ([MISSES | {"method": "sliced"}], 2),
        ([MISSES, MISSES | {"unit": "misses"}], 2),
        ([MISSES | {"q1": 3, "samples": "3 4"}], 2),
        ([{"metric": "time", "unit": "ns", "value": 1.5}], 2),
        ([MISSES | {"metric": "flags"}, MISSES | {"metric": "Odd name"}], 3),
    ],
)
def test_only_plain_counts_join_the_row_of_their_call(tmp_path, further, rows):
    table = figures_of_one_call(CYCLES, *further)
    tables.write_compact(tmp_path / TABLE, table)
    assert len((tmp_path / TABLE).read_text().splitlines()) == 1 + rows
    assert load_results(tmp_path).equals(table)


def test_a_count_in_its_own_column_is_read_as_a_spreadsheet_saves_it(tmp_path):
    table = figures_of_one_call(CYCLES | {"model_error": float("nan")}, MISSES)
    tables.write_compact(tmp_path / TABLE, table)
    edit(tmp_path / TABLE, "39208", "39.208")
    assert load_results(tmp_path).equals(table)
    edit(tmp_path / TABLE, "39.208", "many")
    with pytest.raises(InputError, match=r"measurements\.csv:2: .*l1_misses"):
        load_results(tmp_path)


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        (PROVENANCE, '"methods": {', '"methods": ', r"provenance.json: Invalid JSON.* line \d+"),
        (PROVENANCE, '"format": 2', '"format": 3', "provenance.json: format: .* be 2"),
        (PROVENANCE, '"role"', '"roll"', r"provenance.json: builds.b\w+.rol"),
        (PROVENANCE, '"toolchain": "t', '"toolchain": "x', r"builds.b\w+: there is no toolchain"),
        (PROVENANCE, '  "b', '  "x', "measurements.csv:2: provenance.json has no build 'b"),
        (PROVENANCE, '  "m', '  "x', "measurements.csv:2: provenance.json has no method 'm"),
        (TABLE, ",O3,", ",O2,", r"measurements.csv:2: the build b\w+ is of .*O3, and this row of"),
        (TABLE, ",build,", ",built,", "measurements.csv:2: .* all name a build and a method"),
        (TABLE, "\n2,", "\n3,", "measurements.csv:2: .* and format 2, not '3'"),
        (TABLE, "\n2,park2018,keygen", "\n1,park2018,keygen", "the table starts in format 2"),
    ],
)
def test_a_damaged_record_is_named_with_the_place_and_the_cause(compact, name, old, new, says):
    edit(compact / name, old, new)
    with pytest.raises(InputError, match=says):
        load_results(compact)


def test_a_table_without_its_provenance_is_refused(compact):
    (compact / PROVENANCE).unlink()
    with pytest.raises(InputError, match=r"needs its provenance\.json beside it"):
        load_results(compact)
