import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from pu_core import compare_penalties
from pu_core.cli import main
from tests.penalties.made_up import frame, task_of


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command on t.csv in a scratch folder, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    frame().to_csv("t.csv", index=False)

    def run(*arguments, status=0):
        assert main(["penalties", "t.csv", *arguments]) == status
        return capsys.readouterr()

    return run


def test_json_has_tuned_scores_costs_and_the_choice(run):
    found = json.loads(run("--json", "--miss-cost", "5").out)
    assert " ".join(found) == (
        "rows positives verdict rules density_defined signal best by_hand weak_spots group "
        "yardstick warnings"
    )
    assert (found["rows"], found["positives"]) == (300, (frame().label == "yes").sum())
    assert list(found["rules"]["count"])[-2:] == ["cost", "tuned"]
    assert list(found["rules"]["count"]["tuned"]) == [
        "cut_off",
        "precision",
        "recall",
        "f1",
        "cost",
    ]
    assert found == compare_penalties(task_of(frame()), miss_cost=5).to_dict()


def test_the_verdict_comes_first(run, comparison):
    assert run().out.startswith(f"{comparison.verdict}\n")


def test_test_rows_that_were_trained_on_are_scored_only_on_request(run):
    assert "--keep-seen" in run("--test", "t.csv", status=2).err
    assert "300 rows of the test file" in run("--test", "t.csv", "--keep-seen").out


def test_new_rows_are_scored_in_order_and_as_written(run, comparison):
    new = frame(n=50, seed=1).drop(columns="label").assign(ref=[f"{i:04}" for i in range(50)])
    new[["ref", "d", "c", "b", "a"]].to_csv("new.csv", index=False, sep=";")
    run("--score", "new.csv", "--out", "out.csv", "--reasons", "--report", "r.html")
    out = pd.read_csv("out.csv", dtype={"ref": str})
    assert list(out) == ["ref", "d", "c", "b", "a", "pu_score", "pu_flag", "pu_reasons"]
    assert list(out.ref) == list(new.ref)
    assert list(out.pu_flag) == list(comparison.predict(new).pu_flag)
    assert list(out.pu_reasons.notna()) == list(out.pu_flag == 1)
    assert f"Flagged {out.pu_flag.sum()} of the 50 rows of new.csv" in Path("r.html").read_text(
        "utf-8"
    )


def test_without_new_rows_the_held_out_flags_are_written(run, decision):
    run("--out", "out.csv")
    out = pd.read_csv("out.csv")
    assert f1_score(out.label == "yes", out.pu_flag) == pytest.approx(decision.in_use.confusion.f1)


def test_a_missing_column_is_refused_and_a_shifted_one_warned_of(run):
    frame().drop(columns="c").to_csv("new.csv", index=False)
    assert "“c”" in run("--score", "new.csv", "--out", "out.csv", status=2).err
    assert not Path("out.csv").exists()
    frame().eval("b = b * 1000").to_csv("new.csv", index=False)
    assert re.search("warning: .*“b”", run("--score", "new.csv", "--out", "out.csv").err)
    assert "input file" in run("--score", "new.csv", "--out", "new.csv", status=2).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["example:churn", "--label", "nothing"], "nothing"),
        (["example:churn", "--positive", "perhaps"], "perhaps"),
        (["example:churn", "--test", "example:wine"], "churned"),
        (["example:churn", "--C", "0"], "C must be"),
        (["example:churn", "--C", "nan"], "C must be"),
        (["example:churn", "--C", "one"], "--C"),
        (["example:churn", "--ratio", "0"], "ratio must be"),
        (["example:churn", "--ratio", "dense"], "“density”"),
        (["example:churn", "--cut-off", "nan"], "threshold must be"),
        (["example:churn", "--miss-cost", "0"], "cost of a miss"),
        (["example:churn", "--score", "example:churn"], "--out"),
        (["example:churn", "--reasons"], "--out"),
        ([], "FILE"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, arguments, cause):
    assert main(["penalties", *arguments]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert len(err.splitlines()) == 1
    assert cause in err


def test_a1a_on_its_test_file(shared, capsys):
    a1a = shared / "libsvm" / "a1a"
    assert main(["penalties", str(a1a), "--test", f"{a1a}.t", "--C", "1", "--json"]) == 0
    rules = json.loads(capsys.readouterr().out)["rules"]
    assert [rule["f1"] for rule in rules.values()] == pytest.approx([0.643, 0.659, 0.669], abs=1e-3)


def test_a_second_files_sheet_is_proposed_and_can_be_chosen(run, capsys):
    with pd.ExcelWriter("b.xlsx") as book:
        for name, rows in ("first", frame()), ("second", frame()[:90]), ("third", frame()[:40]):
            rows.to_excel(book, sheet_name=name, index=False)
    said = run("--score", "b.xlsx", "--out", "o.csv").err
    assert "Read the sheet “second”. [--score-sheet NAME]" in said
    assert len(pd.read_csv("o.csv")) == 90
    run("--score", "b.xlsx", "--score-sheet", "third", "--out", "o.csv")
    assert len(pd.read_csv("o.csv")) == 40
    assert "[--test-sheet NAME]" in run("--test", "b.xlsx", "--test-sheet", "x", status=2).err
