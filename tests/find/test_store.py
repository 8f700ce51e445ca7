"""Answers stay with their rows, through sheets, tabs and the browser, as the table changes."""

import json
from itertools import count

import numpy as np
import pandas as pd
import pytest

from pages.find.store import Store
from pu_core import InputError, make_task, read_table
from pu_core.studies.find.answers import REVIEW, WITHDRAWN, make_answers, unmatched
from pu_core.studies.find.sheet import as_file, read_sheet

CLOCK = count(1_800_000_000_000, 1_000)


def tickets(n=120, seed=0, first=0):
    """Ratings whose rows are often permutations of each other. The index names each row."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(1, 6, (n, 10)), range(first, first + n)).add_prefix("q")
    frame.insert(0, "ticket", frame.index + 5000)
    return frame.assign(fraud=np.where(frame.index % 10 == 0, "yes", ""))


def task_of(frame, **choices):
    return make_task(read_table(frame.reset_index(drop=True)), "fraud", **choices)


def give(store, task, rows, answers):
    """Answer as the page does."""
    lines = make_answers(rows, answer=answers, time=next(CLOCK), round=REVIEW)
    store.merge(store.part(task, lines))


def through_browser(store):
    return Store(**json.loads(json.dumps(vars(store), allow_nan=False)))


def download(store, task, rows=()):
    return store.sheet(task, make_answers(rows, round=REVIEW)).reset_index(drop=True)


def upload(store, task, sheet):
    return store.add_sheet(task, read_sheet(sheet, task))


def placed(store, task, frame):
    lines = store.answers(task).query("row >= 0").dropna(subset="answer")
    return dict(zip(frame.index[lines.row], lines.answer, strict=True))


def change_table(frame, rng, step):
    match rng.choice(["sort", "add", "drop", "update"]):
        case "sort":
            return frame.sort_values(f"q{rng.integers(10)}", kind="stable")
        case "add":
            more = tickets(15, rng.integers(1, 1000), 200 * (step + 1))[frame.columns]
            return pd.concat([frame, more])
        case "drop":
            return frame[(rng.random(len(frame)) < 0.8) | (frame.fraud == "yes")]
    return frame.assign(q3=frame.q3.mask(rng.random(len(frame)) < 0.3, 10 + step))


@pytest.mark.parametrize("has_identifier", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_changes_leaves_each_answer_on_its_row_or_reported(seed, has_identifier):
    rng, tabs, browser = np.random.default_rng(seed), [Store(), Store()], Store()
    frame = tickets(seed=1000 + seed)
    frame = frame.assign(ticket="T-" + frame.ticket.astype(str))
    frame = frame if has_identifier else frame.drop(columns="ticket")
    expected, sheets = {}, []
    for step in range(4):
        task, tab = task_of(frame), tabs[rng.integers(2)]
        tab.merge(through_browser(browser))
        # Correct a few answers and give new ones, on the page and then on a sheet.
        open_rows = np.flatnonzero(frame.fraud == "")
        rows, answers = rng.choice(open_rows[:40], 12, replace=False), rng.integers(0, 2, 12)
        give(tab, task, rows[:8], answers[:8])
        sheet = download(tab, task, rows[8:])
        sheet.loc[:3, "pu_checked"] = np.where(answers[8:], "yes", "no")
        expected |= dict(zip(frame.index[rows], answers, strict=True))
        upload(tab, task, sheet.sample(frac=1, random_state=step))
        sheets.append(sheet)
        browser.merge(through_browser(tab))

        frame = change_table(change_table(frame, rng, 2 * step), rng, 2 * step + 1)
        task, tab = task_of(frame), tabs[rng.integers(2)]
        browser.merge(through_browser(tab))  # This tab may be behind.
        tab.merge(through_browser(browser))
        upload(tab, task, sheets[rng.integers(len(sheets))])
        browser.merge(through_browser(tab))
        found = placed(tab, task, frame)
        assert found.items() <= expected.items()
        assert len(unmatched(tab.answers(task))) >= len(expected) - len(found)
        if has_identifier:
            assert found.keys() == expected.keys() & set(frame.index)


@pytest.fixture
def answered():
    """A store with answers to rows 1 to 9, their table and its task."""
    store, frame = Store(), tickets()
    give(store, task := task_of(frame), range(1, 10), np.arange(1, 10) % 2)
    return store, frame, task


NEXT_MONTH = {
    "an updated column": lambda f: f.assign(q2=f.q2 + 1),
    "an added column": lambda f: f.assign(score=f.q1 * 2.5),
    "a removed column": lambda f: f.drop(columns="q9"),
    "a gap in the numbers": lambda f: f.drop(index=range(50, 70)),
    "few of the old rows": lambda f: pd.concat([f[:10], tickets(200, 1, 120)]),
    "renumbered": lambda f: f[::-1].assign(ticket=f.ticket.to_numpy()),
    "renumbered past a gap": lambda f: f.drop(index=0).assign(ticket=f.ticket.to_numpy()[:-1]),
}


@pytest.mark.parametrize("change", NEXT_MONTH)
def test_answers_come_back_on_next_months_export(answered, change):
    store, frame, task = answered
    sheet, later = download(store, task), NEXT_MONTH[change](frame)
    upload(from_sheet := Store(), task := task_of(later), sheet)
    for one in through_browser(store), from_sheet:
        assert placed(one, task, later) == {i: i % 2 for i in range(1, 10)}


def test_answers_come_back_under_a_renamed_file_of_positives():
    frame, store = tickets(), Store()
    table, known = (
        read_table(frame.drop(columns="fraud")),
        frame[["ticket"]][::10].to_csv(index=False),
    )
    may, june = (
        make_task(table, positives=read_table(known.encode(), n)) for n in ("5.csv", "6.csv")
    )
    give(store, may, [3], [1])
    assert placed(store, june, frame) == {3: 1}


def test_another_table_with_the_same_identifiers_gets_no_answer(answered):
    store, _, task = answered
    other = task_of(tickets(seed=1))
    assert len(unmatched(store.answers(other))) == len(store.answers(other)) == 9
    with pytest.raises(InputError, match="None of the rows"):
        upload(Store(), other, download(store, task))
    assert store.answers(task_of(tickets().rename(columns=lambda n: n.replace("q", "x")))).empty


def test_unmatched_answers_stay_on_the_sheet(answered):
    store, frame, task = answered
    sheet = as_file(download(store, task_of(frame.drop(index=[1, 2]))), "a.xlsx")
    upload(back := Store(), task, sheet)
    assert placed(back, task, frame) == placed(store, task, frame)


def test_an_answer_that_fits_two_different_rows_is_not_applied():
    frame = tickets().drop(columns="ticket")
    frame.loc[2] = frame.loc[1].mask(frame.columns == "q9", 9)
    sheet = frame.loc[[1, 3]].drop(columns="q9").assign(pu_checked="yes")
    assert list(read_sheet(sheet, task_of(frame)).row) == [-1, 3]


def test_identical_rows_keep_an_answer_each():
    frame, store = tickets().drop(columns="ticket").iloc[np.arange(120) // 3], Store()
    give(store, task := task_of(frame), [4, 5], [1, 0])
    sheet, later = download(store, task), task_of(frame[::-1])
    for line in 0, 1:
        upload(store, later, sheet[line : line + 1])
    assert store.answers(later)[["row", "answer"]].to_numpy().tolist() == [[115, 1], [116, 0]]


def test_sorting_only_the_cells_and_answers_of_a_sheet_moves_no_answer(answered):
    store, frame, task = answered
    sheet, ours = download(store, task), ["pu_row", "pu_id", "pu_round", "pu_stamp"]
    moved = sheet.sort_values("q0").reset_index(drop=True).assign(**sheet[ours])
    upload(back := Store(), task, moved)
    assert placed(back, task, frame) == placed(store, task, frame)


def test_an_older_sheet_undoes_nothing_but_a_corrected_one_stands(answered):
    store, frame, task = answered
    sheet = download(store, task, [11, 12])
    give(store, task, [1, 2, 11], [0, WITHDRAWN, 1])
    before = placed(store, task, frame)
    assert upload(store, task, sheet) == 2 and placed(store, task, frame) == before
    for word, answer in ("yes", 1), ("no", 0), ("yes", 1):
        sheet.loc[1, "pu_checked"] = word
        between = download(store, task)
        upload(store, task, sheet)
        upload(store, task, between)
        assert placed(store, task, frame) == before | {12: answer}


def test_another_tab_restores_nothing_that_was_forgotten_but_undo_and_a_sheet_do(answered):
    store, frame, task = answered
    sheet, before, other_tab = download(store, task), placed(store, task, frame), Store()
    give(
        store,
        elsewhere := task_of(frame.add_prefix("x").rename(columns={"xfraud": "fraud"})),
        [1],
        1,
    )
    other_tab.merge(through_browser(store))
    undo = store.forget(task)
    assert not store.merge(other_tab) and other_tab.merge(through_browser(store))
    assert not placed(other_tab, task, frame) and placed(other_tab, elsewhere, frame) == {1: 1}
    upload(other_tab, task, sheet)
    store.merge(undo)
    assert placed(store, task, frame) == placed(other_tab, task, frame) == before
    store.forget(None)
    assert not store.lines and not store.tables
