"""What release af412ad promised. The files in af412ad/ were written by it, and never change.

On its page, each of two tables had 12 reviews and 20 drawn rows answered, every third with no.
``local-storage.json`` is what the browser then held, and ``*-checks.xlsx`` the sheets downloaded.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

from pages.find.store import Store
from pu_core import compare_penalties, find_positives, make_task, read_table, retrain_pmpu
from pu_core.cli import main
from pu_core.studies.find.answers import unmatched
from pu_core.studies.find.sheet import read_sheet
from tests.released.promises import check_arguments, has_keys, lacking, recorded_at

FILES = Path(__file__).parent / "af412ad"
RECORDED = recorded_at("af412ad")


def task_on(name, change=lambda rows: rows):
    rows = change(pd.read_csv(FILES / f"{name}.csv", dtype=str))
    return make_task(read_table(rows.to_csv(index=False).encode()), "fraud").for_search()


def kept_by_the_browser():
    items = json.loads((FILES / "local-storage.json").read_text("utf-8"))
    return Store().upgraded({k.rpartition(".")[2]: json.loads(v) for k, v in items.items()})


def as_written(name):
    """The rows and answers that the release wrote on a sheet."""
    sheet = pd.read_excel(FILES / name, engine="openpyxl").dropna(subset="pu_checked")
    return dict(zip(sheet.pu_row - 1, sheet.pu_checked == "yes", strict=True))


def placed(lines):
    lines = lines[lines.row >= 0].dropna(subset="answer")
    return dict(zip(lines.row, lines.answer, strict=True))


def test_results_keep_their_parts_methods_and_columns():
    task = task_on("claims")
    findings = find_positives(task, checked=FILES / "draw.csv")
    comparison = compare_penalties(make_task(read_table("example:machines")), miss_cost=5, ratio=3)
    for name, thing in {"task": task, "findings": findings, "comparison": comparison}.items():
        for method, released in RECORDED["methods"][name].items():
            check_arguments(getattr(thing, method), released)
    assert lacking(task.table, "name n_rows index columns notes") == []
    assert lacking(task, "X y rows features group notes") == []
    assert lacking(findings.left, "estimate low high") == []
    assert has_keys(comparison.to_dict(), RECORDED["json"]["penalties"])
    frames = {
        "to_review": findings.to_review(),
        "to_check": findings.to_check(),
        "find_rows": findings.to_frame(reasons=True),
        "retrain_pmpu": retrain_pmpu(task, n_rounds=2),
    }
    for name, frame in frames.items():
        assert set(RECORDED["columns"][name]) <= set(frame)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_review_and_a_draw_open_whole(ending, capsys):
    sheets = [f"--checked={FILES / name}.{ending}" for name in ("draw", "review")]
    assert main(["find", str(FILES / "claims.csv"), "--label", "fraud", *sheets, "--json"]) == 0
    answer, released = json.loads(capsys.readouterr().out), RECORDED["sheets"]
    assert has_keys(answer, RECORDED["json"]["find"])
    assert (answer["basis"], answer["warnings"]) == ("checks", [])
    assert released["checks"].items() <= answer["checks"].items()
    # The ranking is no promise, and it moves the count a little.
    assert answer["hidden"] == pytest.approx(released["hidden"], rel=0.1)


def test_an_old_draw_still_shows_that_rows_were_added():
    task = task_on(
        "claims", lambda rows: pd.concat([rows, rows[:99].assign(claim_id="9" + rows.claim_id)])
    )
    checks = find_positives(task, checked=[FILES / "review.csv", FILES / "draw.csv"]).to_dict()[
        "checks"
    ]
    assert checks["table_changed"] and checks["answered"] == 85


@pytest.mark.parametrize("name", ["claims", "ratings"])
def test_the_pages_sheet_and_the_browsers_answers_open_whole(name):
    task, expected = task_on(name), as_written(f"{name}-checks.xlsx")
    assert len(expected) == 32
    for lines in (
        read_sheet(FILES / f"{name}-checks.xlsx", task),
        kept_by_the_browser().answers(task),
    ):
        assert placed(lines) == expected
        drawn = lines.dropna(subset="chance")
        assert (len(drawn), drawn.answer.count(), drawn["round"].nunique()) == (100, 20, 1)
        assert "." not in drawn["round"].iloc[0]  # The old stamp's filter is not passed on.


def test_the_browsers_answers_move_to_todays_keys():
    store = kept_by_the_browser()
    store.answers(task_on("claims"))
    lines = store.answers(task_on("claims", lambda rows: rows.assign(amount=rows.amount + "1")))
    assert placed(lines) == as_written("claims-checks.xlsx") and unmatched(lines).empty


def test_old_keys_that_fit_several_rows_of_a_sorted_table_are_reported_and_not_misfiled():
    rows, expected = pd.read_csv(FILES / "ratings.csv"), as_written("ratings-checks.xlsx")
    order = rows.sort_values("q4").index
    task, cells = task_on("ratings", lambda rows: rows.loc[order]), rows.drop(columns="fraud")
    given = {(*cells.loc[row], answer) for row, answer in expected.items()}
    from_sheet = read_sheet(FILES / "ratings-checks.xlsx", task)
    for lines in from_sheet, kept_by_the_browser().answers(task):
        assert {(*cells.loc[order[row]], answer) for row, answer in placed(lines).items()} <= given
        assert len(placed(lines)) + len(unmatched(lines)) == 32
    assert len(placed(from_sheet)) == 32
