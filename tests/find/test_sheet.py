"""Sheets as people leave them, and the count that each gives."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pu_core.errors import InputError
from pu_core.studies.find import find_positives, words
from pu_core.studies.find.answers import latest, make_answers
from pu_core.studies.find.conclusion import conclude
from pu_core.studies.find.findings import Findings
from pu_core.studies.find.sheet import read_sheet, write_sheet
from pu_core.tables import make_task, read_table, to_csv

BOOKKEEPING = ["pu_round", "pu_stamp", "pu_id"]


def numbers(findings):
    return findings.hidden.low, findings.hidden.estimate, findings.hidden.high


@pytest.fixture(scope="module")
def again(obvious):
    """The findings with some sheets, without ranking the table anew."""
    search, read = obvious[2]._result.search, {}

    def findings(*sheets):
        for sheet in sheets:
            if id(sheet) not in read:  # The sheet is kept, so that no other takes its id.
                read[id(sheet)] = read_sheet(sheet, search.task), sheet
        return Findings(conclude(search, latest(*[read[id(sheet)][0] for sheet in sheets])))

    return findings


@pytest.fixture(scope="module")
def fill(obvious):
    return lambda sheet: sheet.assign(pu_checked=np.where(obvious[1][sheet.index], "yes", "no"))


@pytest.fixture(scope="module")
def sheet(obvious, fill):
    return fill(obvious[2].to_check())


@pytest.fixture(scope="module")
def true_count(obvious):
    return obvious[1].sum() - obvious[0].known.sum()


def test_a_sheet_in_the_stored_format_keeps_its_meaning():
    table = "name,size,label\n" + "".join(
        f"n{i},{i % 7}.50,{'yes' * (i > 40)}\n" for i in range(1, 45)
    )
    stored = b"""name,size,label,pu_row,pu_chance,pu_checked\r
n31,3.50,,31,0.25,no\r
n2,2.50,,2,0.5,yes\r
n19,5.50,,19,0.25,no\r
n7,0.50,,7,0.5,yes\r
n23,2.50,,23,0.25,yes\r
n11,4.50,,11,0.25,no\r
n40,5.50,,40,0.25,no\r
n4,4.50,,4,0.5,no\r
n15,1.50,,15,0.25,no\r
n27,6.50,,27,0.25,no\r
n35,0.50,,35,0.25,no\r
n9,2.50,,9,0.5,yes\r
"""
    task = make_task(read_table(table.encode()), "label")
    assert read_sheet(stored, task).loc[1, ["row", "chance", "answer"]].tolist() == [1, 0.5, 1]
    # Three answers of yes stand for two rows each, and one for four.
    assert find_positives(task, checked=stored).hidden.estimate == 10


def test_the_sheet_is_shuffled_shows_no_score_and_repeats_itself(obvious, sheet):
    frame, _, findings = obvious
    assert list(sheet) == [*frame, "pu_row", "pu_chance", "pu_checked", *BOOKKEEPING]
    assert sheet[list(frame)].equals(frame.iloc[sheet.pu_row - 1]) and not sheet.known.any()
    assert abs(sheet.pu_chance.corr(pd.Series(range(100), sheet.index))) < 0.3
    assert findings.to_check().pu_checked.isna().all()
    assert findings.to_check().pu_row.equals(sheet.pu_row)


def test_checks_mend_a_count_that_obvious_labels_spoil(obvious, again, sheet, true_count):
    before, after = obvious[2], again(sheet)
    assert before.basis == "assumption" and before.hidden.high < true_count / 2
    assert after.basis == "checks" and after.hidden.low <= true_count <= after.hidden.high
    assert after.hidden.estimate == pytest.approx(
        (1 / sheet.pu_chance) @ (sheet.pu_checked == "yes"), rel=0.05
    )
    assert after.assumed == before.hidden and "contradict" in after.warnings[0]
    flags = after.columns()["pu_flag"]
    assert list(flags[sheet.index]) == list(sheet.pu_checked == "yes")
    assert after.quality.precision == pytest.approx(obvious[1][flags == 1].mean(), abs=0.1)
    assert obvious[1][flags == 1].sum() > 0.75 * true_count


def excel(sheet):
    file = io.BytesIO()
    cells = {"id": sheet.id.astype(int), "filed": pd.to_datetime(sheet.filed)}
    sheet.assign(**cells, pu_checked=sheet.pu_checked == "yes").to_excel(file, index=False)
    return file.getvalue()


def german(sheet):
    dates = pd.to_datetime(sheet.filed).dt.strftime("%d.%m.%Y")
    rows = sheet.pu_row.map("{:,}".format).str.replace(",", ".")
    answers = sheet.pu_checked.map({"yes": "WAHR", "no": "FALSCH"})
    sheet = sheet.assign(filed=dates, pu_row=rows, pu_checked=answers).round({"x1": 1})
    return sheet.to_csv(index=False, sep=";", decimal=",").encode("utf-16")


FORMS = {
    "csv": to_csv,
    "excel": excel,
    "german": german,
    "sorted": lambda s: s.sort_values("pu_checked"),
    "y/n": lambda s: s.assign(pu_checked=s.pu_checked.str[0].str.upper() + " "),
    "1/0": lambda s: s.assign(pu_checked=1.0 * (s.pu_checked == "yes")),
    "percent": lambda s: s.assign(pu_chance=s.pu_chance.map("{:.2%}".format)),
    "scientific": lambda s: s.assign(pu_chance=s.pu_chance.map("{:.3E}".format)),
    "only ours": lambda s: s[["pu_checked", "pu_chance", "pu_row"]].assign(note="seen"),
    "only an id": lambda s: s[["id", "pu_chance", "pu_checked"]],
    "other units": lambda s: s[["x0", "x1", "colour", *s.columns[-3:]]].assign(x1=100 * s.x1),
    "no pu_row": lambda s: excel(s.drop(columns="pu_row")),
    "a cell corrected": lambda s: s.assign(x2=s.x2.mask(s.pu_row == s.pu_row.max(), 9)),
}


@pytest.fixture(scope="module")
def bare(sheet):
    """The sheet without its digests and stamps, so that only places and cells tell its rows."""
    return sheet.drop(columns=BOOKKEEPING)


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_count(again, sheet, bare, form):
    assert numbers(again(FORMS[form](bare))) == pytest.approx(numbers(again(sheet)), abs=1)


def test_chances_rounded_even_to_nothing_barely_move_the_count(again, sheet):
    rounded = again(sheet.round({"pu_chance": 1}))
    assert (sheet.pu_chance.round(1) == 0).any() and not rounded._result.count.bounded
    assert numbers(rounded) == pytest.approx(numbers(again(sheet)), rel=0.08)


def test_copies_and_parts_of_a_sheet_are_one_round(again, sheet):
    sheet = sheet.sort_values("pu_chance")
    upper = np.arange(100) < 50
    halves = [sheet.assign(pu_checked=sheet.pu_checked.where(mine)) for mine in (upper, ~upper)]
    for sheets in [sheet, sheet], halves, [halves[0], sheet], [sheet[:30], sheet[30:]]:
        assert numbers(again(*sheets)) == numbers(again(sheet))


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize(
    ("by", "ascending"), [(None, 0), ("pu_chance", True), ("pu_chance", False), ("x3", True)]
)
def test_half_a_sheet(again, sheet, true_count, by, ascending, deleted):
    part = sheet.sort_values(by, ascending=ascending) if by else sheet
    part = part[:50] if deleted else part.assign(pu_checked=[*part.pu_checked[:50], *[""] * 50])
    findings = again(part)
    assert findings.basis == "checks" and findings.hidden.low <= true_count <= findings.hidden.high
    assert findings._result.count.bounded == bool(by)
    assert any("not at random" in warning for warning in findings.warnings) == bool(by)
    assert ("; between" if by else "; about") in words.headline(findings._result)


def test_a_filtered_sheet_is_selective_and_a_half_one_beside_picked_rows_is_not(
    obvious, again, sheet, fill
):
    assert again(sheet[sheet.colour == "blue"])._result.count.selective
    half = sheet.assign(pu_checked=sheet.pu_checked[:50])
    findings = again(half, fill(obvious[2].to_review(500)))
    assert findings.basis == "checks" and not findings._result.count.selective


def test_marking_only_the_positives_does_not_make_every_row_positive(again, sheet):
    findings = again(sheet.assign(pu_checked=sheet.pu_checked.replace("no", "")))
    assert findings.hidden.estimate == pytest.approx(again(sheet).hidden.estimate, rel=0.05)
    assert any("write no" in warning for warning in findings.warnings)


def test_later_rounds_offer_new_rows_and_may_come_in_any_order(again, sheet, fill, true_count):
    second = fill(again(sheet).to_check(300))
    assert not set(second.pu_row) & set(sheet.pu_row)
    both = again(sheet, second)
    assert numbers(both) == numbers(again(second, sheet))
    joined = pd.concat([sheet, second])
    assert numbers(both) == numbers(again(joined.assign(pu_round=[1] * 100 + [2] * 300)))
    assert again(joined).hidden.estimate == pytest.approx(true_count, rel=0.15)
    assert both.hidden.high - both.hidden.low < 0.6 * np.ptp(numbers(again(sheet)))

    everything = again(sheet, second, fill(both.to_check(10_000)))
    assert numbers(everything) == (true_count,) * 3 and everything.quality == (1, 1, 1)
    with pytest.raises(InputError, match="none is left"):
        everything.to_check()


def test_picked_rows_count_for_themselves_alone(obvious, again, sheet, fill, true_count):
    before = obvious[2]
    top = fill(before.to_review(100))
    assert "pu_chance" not in top and top.pu_rank.tolist() == list(range(1, 101))
    after = again(top)
    assert after.basis == "assumption" and "contradict" in after.warnings[0]
    assert words.headline(after._result).endswith("as a guess.")
    assert after.hidden.estimate - after.left.estimate == (top.pu_checked == "yes").sum()
    assert not set(top.pu_row) & {*after.to_check().pu_row, *after.to_review(300).pu_row}
    for mixed in again(top, sheet), again(top, fill(after.to_check())):
        assert mixed.basis == "checks" and mixed.hidden.low <= true_count <= mixed.hidden.high

    download = before.to_frame().sort_values("pu_rank").assign(pu_checked=top.pu_checked)
    assert numbers(again(to_csv(download))) == numbers(after)
    assert after.to_frame().pu_checked.dropna().to_dict() == top.pu_checked.to_dict()


def test_outcomes_written_into_the_label_are_not_typical_positives(make_table, task_of):
    frame, truth = make_table(1200, shift=3)
    findings = find_positives(task_of(frame))
    left, n_known = truth.sum() - frame.known.sum(), frame.known.sum()
    for _ in range(2):
        frame = findings.to_frame()
        found = (frame.pu_rank <= 60).fillna(False) & truth
        frame.loc[found, "known"], left = 1, left - found.sum()
        findings = find_positives(task_of(frame))
        assert findings.hidden.estimate == pytest.approx(left, rel=0.25)
        assert repr(findings).startswith(f"{frame.known.sum() - n_known} found")
        assert np.isnan(findings.ranks[found]).all() and "Labels were added" in findings.warnings[0]
    assert "pu_score" not in findings.to_check()


def test_a_sheet_outlives_its_ranking_and_its_answers_being_copied_to_the_label(
    obvious, sheet, task_of, true_count
):
    confirmed = sheet.index[sheet.pu_checked == "yes"]
    frame = obvious[0].assign(known=obvious[0].known | obvious[0].index.isin(confirmed))
    findings = find_positives(task_of(frame, exclude=["x1", "colour"]), checked=sheet)
    assert findings.hidden.low <= true_count - len(confirmed) <= findings.hidden.high
    assert findings.n_unlabelled == obvious[2].n_unlabelled - len(confirmed)
    assert not findings._result.count.bounded and not findings.to_dict()["checks"]["table_changed"]
    assert repr(findings).startswith(f"{len(confirmed)} found")


def test_all_the_rows_given_back_as_a_sheet_keep_their_draw(again, sheet):
    download = again(sheet).to_frame()
    assert again(to_csv(download)).to_dict() == again(sheet).to_dict()


def test_a_sheet_tells_nothing_of_which_other_rows_are_known(obvious):
    """Two tables differ in which rows are known positives, and their sheets do not."""
    frame, _, findings = obvious
    search, lines = findings._result.search, findings._result.draw(50)
    others = frame.index.difference(lines.row)
    swapped = frame.assign(known=frame.known[others].set_axis(others[::-1])).fillna(0)
    task = make_task(read_table(swapped.astype({"known": int})), "known")
    assert not np.array_equal(task.y, search.task.y)
    theirs = conclude(replace(search, task=task), make_answers()).draw(50)
    assert write_sheet(task, theirs, 1).equals(write_sheet(search.task, lines, 1))
    assert len(lines["round"][0]) < 60


def test_the_reasons_on_a_sheet_tell_nothing_of_a_customers_other_rows(make_table, task_of):
    frame, _ = make_table(300)
    frame = frame.sort_values("x0").assign(customer=[f"C{i // 3}" for i in range(300)])
    findings = find_positives(task_of(frame, group="customer"))
    assert findings.to_frame(reasons=True).pu_reasons.str.contains("same customer as").any()
    reasons = findings.to_review(findings.n_flagged).pu_reasons
    assert reasons.str.contains("x0").any() and not reasons.str.contains("known positive").any()


def changed(name, value):
    return lambda s: s.assign(**{name: [*s[name][:2], value, *s[name][3:]]}).astype({name: str})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: s.drop(columns="pu_checked"), "no column “pu_checked”"),
        (changed("pu_checked", "perhaps"), "Row 4 of .* “perhaps”"),
        (changed("pu_chance", "7"), "Row 4 of .* no chance"),
        (lambda s: s.assign(id=s.id.to_numpy()[::-1], x0=0, x1=0, x2=0, x3=0), "None of the rows"),
        (lambda s: s.rename(columns=lambda n: n if "pu_" in n else n + "_b"), "None of the rows"),
        (lambda s: s[["colour", "pu_checked"]], "None of the rows"),
    ],
)
def test_a_bad_sheet_is_refused(again, bare, spoil, message):
    with pytest.raises(InputError, match=message):
        again(to_csv(spoil(bare)))


def test_a_later_sheet_corrects_an_earlier_one_but_one_sheet_must_agree(obvious, again, sheet):
    other = sheet[sheet.pu_checked == "yes"][:1].assign(pu_checked="no")
    corrected = find_positives(obvious[2]._result.search.task, checked=[sheet, other])
    assert (
        corrected._result.n_confirmed
        == again(sheet)._result.n_confirmed - 1
        == again(other, sheet)._result.n_confirmed - 1
    )
    assert (
        corrected._result.count.n_drawn == 100 and "disagree about 1 row" in corrected.warnings[0]
    )
    with pytest.raises(InputError, match=r"Row \d+ of .* two answers"):
        again(pd.concat([sheet, other]))


def test_positives_found_after_a_draw_come_off_what_is_left(obvious, again, sheet, fill):
    drawn = again(sheet)
    # The hardest case: found by what the ranking does not know, all the way down it.
    later = fill(drawn.to_review(2000)).query("pu_checked == 'yes'")[::2]
    after = again(sheet, later[["pu_row", "pu_checked"]])
    assert len(later) > 100 and after.hidden.estimate == pytest.approx(
        drawn.hidden.estimate, rel=0.06
    )
    assert after.left.estimate == after.hidden.estimate - after._result.n_confirmed
    # Found before a draw, they are no part of it.
    first = again(later)
    truly_left = obvious[1][first._result.listed].sum() - len(later)
    second = again(fill(first.to_check()), later)
    assert (
        second.left.low
        <= truly_left - (second._result.n_confirmed - len(later))
        <= second.left.high
    )


def test_the_promise_follows_the_latest_list_in_whatever_order_sheets_come(obvious, again, sheet):
    rich = again(sheet).to_review().assign(pu_checked="yes")
    poor = again(sheet, rich).to_review().assign(pu_checked=["yes"] * 5 + ["no"] * 20)
    assert again(sheet, rich).left.found[25] > 22
    promised = [again(sheet, *lists).left.found[25] for lists in ([rich, poor], [poor, rich])]
    assert promised[0] == promised[1] and 4 < promised[0] < 9


def test_a_draw_with_no_yes_leaves_the_list(make_table, task_of):
    frame, truth = make_table(1500, shift=7, labelled=0.97)
    first = find_positives(task_of(frame))
    sheet = (
        first.to_check(30).pipe(lambda drawn: drawn[~truth[drawn.index]]).assign(pu_checked="no")
    )
    after = Findings(conclude(first._result.search, read_sheet(sheet, first._result.search.task)))
    assert after.basis == "checks" and truth[after._result.listed[: after.n_flagged]].sum() >= 5


def test_checks_count_where_there_is_no_signal(make_table, task_of):
    frame, truth = make_table(600, shift=0)
    first = find_positives(task_of(frame))
    sheet = first.to_check()
    assert first.hidden is None and sheet.pu_chance.nunique() == 1
    sheet["pu_checked"] = truth[sheet.index]
    findings = Findings(
        conclude(first._result.search, read_sheet(sheet, first._result.search.task))
    )
    assert (findings.verdict, findings.basis, findings.quality) == ("no_signal", "checks", None)
    even = sheet.pu_checked.mean() * findings.n_unlabelled
    assert findings.hidden.estimate == pytest.approx(even, rel=0.05)
