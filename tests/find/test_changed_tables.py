"""A sheet, and its table after a sort, a purge or a longer export."""

import io

import numpy as np
import openpyxl
import pytest

from pu_core.studies.find.answers import key_columns, keys_of, latest, make_answers, with_new_labels
from pu_core.studies.find.conclusion import conclude
from pu_core.studies.find.findings import Findings
from pu_core.studies.find.search import Search
from pu_core.studies.find.sheet import as_file, read_sheet
from pu_core.tables import make_task, read_table

OLD = 900
BOOKKEEPING = ["pu_round", "pu_stamp", "pu_id"]


@pytest.fixture(scope="module")
def later(make_table):
    """The later export. Its first rows are the earlier one, and the index is each row's truth."""
    frame, truth = make_table(1200)
    names = np.random.default_rng(0).permutation(len(frame))
    frame.insert(0, "case", [f"C-{name:05}" for name in names])
    return frame.set_axis(truth)


@pytest.fixture(scope="module")
def find(task_of):
    """Findings on a ranking by x0, which is quicker than a fitted one."""

    def run(frame, *sheets, **choices):
        task = task_of(frame.reset_index(drop=True), **choices)
        checks = with_new_labels(latest(*[read_sheet(sheet, task) for sheet in sheets]), task)
        scores = (1 / (1 + np.exp(frame.x0 + 2))).to_numpy()
        reopened = np.intersect1d(checks.row, np.flatnonzero(task.y))
        rows = np.union1d(np.flatnonzero(task.y == 0), reopened)
        order = rows[np.argsort(-scores[rows])]
        search = Search(task, reopened, order, order, scores, task.y >= 0, "ok")
        return Findings(conclude(search, checks))

    return run


def draw(findings, frame):
    sheet = findings.to_check()
    return sheet.assign(pu_checked=frame.index[sheet.index])


def left_in(frame, *sheets):
    hidden = frame.index[frame.known == 0].to_numpy().sum()
    return hidden - sum(sheet.pu_checked.sum() for sheet in sheets)


@pytest.mark.parametrize(("has_key", "at_the_top"), [(True, False), (False, True)])
def test_a_longer_table_is_counted_without_the_added_rows_until_they_are_drawn(
    later, find, has_key, at_the_top
):
    later = later if has_key else later.drop(columns="case")
    sheet = draw(find(later[:OLD]), later)
    before, grown = find(later[:OLD], sheet), later.iloc[np.roll(range(1200), 300 * at_the_top)]
    after, added = find(grown, sheet), np.sum(later.known[OLD:] == 0)
    assert after.left.estimate == pytest.approx(before.left.estimate, abs=2)
    assert after._result.count.n_uncovered == added
    assert after.warnings[0].startswith(f"{added} rows had no chance")
    second = draw(after, grown)
    assert set(second.x0) <= set(later.x0[OLD:]) and len(second) == 100
    both = find(grown, second, sheet)
    assert not both.warnings and both.left.low <= left_in(later, sheet, second) <= both.left.high
    assert both.left.estimate == pytest.approx(left_in(later, sheet, second), rel=0.15)


def test_an_identifier_outlasts_new_values_in_every_other_cell(later, find):
    sheet = draw(find(later), later)
    fresh = later.assign(**{f"x{i}": later[f"x{i}"] + 0.5 for i in range(4)})[::-1]
    after = find(fresh, sheet, key="case")
    assert (after._result.n_answered, after._result.count.n_uncovered) == (100, 0)
    assert fresh.index[after._result.listed[: after._result.n_confirmed]].all()


def test_an_identifier_that_numbers_each_export_afresh_misleads_no_sheet(later, find):
    def numbered(frame):
        return frame.assign(case=[f"C-{i:05}" for i in range(len(frame))])

    sheet = draw(find(numbered(later)), later)
    after = find(numbered(later[::-1]), sheet)
    assert (after._result.n_answered, after._result.count.n_uncovered) == (100, 0)
    assert later[::-1].index[after._result.listed[: after._result.n_confirmed]].all()


@pytest.mark.parametrize("dropped", [[], BOOKKEEPING])
@pytest.mark.parametrize("has_key", [True, False])
def test_rows_that_have_left_are_noted(later, find, has_key, dropped):
    later = later if has_key else later.drop(columns="case")
    sheet = draw(find(later), later).drop(columns=dropped)
    after, stayed = find(later[200:], sheet), sheet[sheet.pu_row > 200]
    assert (after._result.n_answered, after._result.n_confirmed) == (
        len(stayed),
        stayed.pu_checked.sum(),
    )
    assert f"Not applied: {100 - len(stayed)} answers" in after.warnings[-1]
    assert after.left.low <= left_in(later[200:], stayed) <= after.left.high


def test_removing_the_confirmed_rows_is_warned_of(later, find):
    sheet = draw(find(later), later)
    purged = later[~later.case.isin(sheet.case[sheet.pu_checked])]
    assert "the count is too low" in find(purged, sheet).warnings[-1]


CHANGES = {
    "sorted and longer": lambda table, sheet: (table.sort_values("x1"), sheet),
    "longer, and the draw unnamed": lambda table, sheet: (table, sheet.drop(columns=BOOKKEEPING)),
    "labelled since": lambda table, sheet: (
        table.assign(known=table.known | (table.index & (table.x1 > 0)))[:OLD],
        sheet,
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_cannot_be_traced_is_reported_until_a_new_draw(later, find, change):
    sheet = draw(find(later[:OLD]), later)
    assert not find(later[:OLD].sort_values("x1"), sheet).warnings
    table, sheet = CHANGES[change](later, sheet)
    after = find(table, sheet)
    assert after.to_dict()["checks"]["table_changed"] and "a new draw" in "".join(after.warnings)
    both = find(table, sheet, draw(after, table))
    assert not both.to_dict()["checks"]["table_changed"]
    truly_left = table.index[both._result.listed[np.isnan(both._result.answers)]].to_numpy().sum()
    assert both.left.low <= truly_left <= both.left.high


def test_cells_that_a_spreadsheet_respelt_are_excused_by_the_others(later, find):
    frame = later[["case", "x0", "x1", "known"]].assign(size=np.resize(["1-2", "3-5", "9+"], 1200))
    sheet = draw(find(frame), frame).drop(columns=BOOKKEEPING)
    respelt = sheet.assign(case="1.15986E+18").replace({"1-2": "2-Jan", "3-5": "5-Mar"})
    for table in frame, frame[::-1]:
        assert find(table, respelt).left == find(frame, sheet).left


def test_identifiers_too_long_for_a_float_still_tell_the_rows_apart(later):
    frame = later.rename(columns={"case": "ID"}).assign(ID=1159860000000000000 + np.arange(1200))
    assert key_columns(make_task(read_table(frame), "known"))[0] == "ID"


def test_the_workbook_holds_only_text_and_offers_yes_and_no(later, find):
    frame = later.assign(note=np.resize(["=1+1", "007", "3-5"], len(later)))
    sheet = find(frame).to_check(12)
    page = openpyxl.load_workbook(io.BytesIO(as_file(sheet, "a.XLSX"))).active
    cells = [cell for row in page.iter_rows() for cell in row if cell.value is not None]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert [cell.value for cell in page["H"]] == ["note", *sheet.note]
    [rule] = page.data_validations.dataValidation
    assert (page["K1"].value, str(rule.sqref), rule.formula1) == (
        "pu_checked",
        "K2:K13",
        '"yes,no"',
    )


def test_keys_keep_their_meaning():
    """Sheets and browsers hold these, so they must not change with a library."""
    rows = b"name,a,b,label\nab,1,5,\nab,5,1,\ncd,2.5,,yes\nab,1,5,\n"
    keys = keys_of(make_task(read_table(rows), "label"), make_answers(range(4)))
    assert list(keys) == [
        "k0000000000e75af1d62380798dae2790da5510d10000000000-0",
        "k0000000000e75af1d62390da5510d180798dae270000000000-0",
        "k00000000008c4eaadb4905b0b9e2b200000000000000000000-0",
        "k0000000000e75af1d62380798dae2790da5510d10000000000-1",
    ]
