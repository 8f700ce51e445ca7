import json
import os

import numpy as np
import pandas as pd
import pytest

from pu_core.cli import main


@pytest.fixture
def source(tmp_path, make_table):
    frame, _ = make_table(400)
    frame = frame.assign(known=frame.known.map({1: "1", 0: ""}), code="007", note="=1+1")
    frame.to_csv(path := tmp_path / "in.csv", index=False)
    return path


def find(capsys, *arguments):
    status = main(["find", *map(str, arguments), "--label", "known"])
    return status, *capsys.readouterr()


def cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_command_keeps_every_row_and_repeats_itself_even_on_its_own_output(source, capsys):
    first, second = source.with_name("first.csv"), source.with_name("second.csv")
    status, printed, _ = find(capsys, source, "--json", "--out", first)
    answer = json.loads(printed)
    assert (status, answer["verdict"]) == (0, "ok")
    assert list(answer["hidden"]) == ["estimate", "low", "high"]
    assert list(answer["quality"]) == ["precision", "recall", "f1"]
    assert list(cells(first).columns[-3:]) == ["pu_score", "pu_rank", "pu_flag"]
    assert cells(first).iloc[:, :-3].equals(cells(source).assign(note="'=1+1"))

    _, printed, _ = find(capsys, first, "--out", second)
    assert (
        f"is about {answer['hidden']['estimate']} (" in printed
        and answer["left"] == answer["hidden"]
    )
    assert cells(second).iloc[:, -3:].equals(cells(first).iloc[:, -3:])
    assert (cells(second).iloc[:, :-3].to_numpy() == cells(first).to_numpy()).all()


def test_command_writes_a_refusal_without_scores(source, capsys):
    cells(source).head(40).to_csv(source, index=False)
    status, printed, _ = find(capsys, source, "--json", "--out", out := source.with_name("o.csv"))
    assert status == 0
    refusal = {"verdict": "too_few_positives", "hidden": None, "quality": None}
    assert refusal.items() <= json.loads(printed).items()
    assert cells(out).iloc[:, -3:].to_numpy().tolist() == [["", "", ""]] * 40


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_command_never_overwrites_its_input(source, capsys, link):
    before, out = source.read_bytes(), source.parent / ".." / source.parent.name / source.name
    if link:
        link(source, out := source.with_name("link.csv"))
    status, printed, error = find(capsys, source, "--out", out)
    assert (status, printed, source.read_bytes()) == (2, "", before)
    assert "is the input file" in error


@pytest.mark.parametrize("out", [".", "missing/out.csv", "in.csv/out.csv"])
def test_command_refuses_an_unwritable_output_before_reading(source, capsys, out):
    status, _, error = find(capsys, source.with_name("absent.csv"), "--out", source.parent / out)
    assert status == 2 and error.count("\n") == 1 and "Cannot write" in error


def test_a_failed_command_leaves_the_old_output_alone(source, capsys):
    before = source.read_bytes()
    assert find(capsys, source.with_name("absent.csv"), "--out", source)[0] == 2
    assert source.read_bytes() == before


def test_the_loop_of_checks(source, capsys, make_table):
    truth, sheets = make_table(400)[1], [source.with_name(f"{n}.csv") for n in ("one (1)", "2")]
    _, printed, notes = find(capsys, source, "--to-check", sheets[0], "--checks", 60)
    assert "review the likeliest" in printed.splitlines()[0] and "too high if" in printed
    assert "several times too low" in printed and f"--checked '{sheets[0]}'" in notes
    sheet = cells(sheets[0])
    assert len(sheet) == 60 and set(sheet.code) == {"007"} and set(sheet.pu_checked) == {""}
    assert "1 sheet came back with no answer" in find(capsys, source, "--checked", sheets[0])[2]
    sheet.assign(pu_checked=truth[sheet.pu_row.astype(int) - 1]).to_csv(sheets[0], index=False)

    before = sheets[0].read_bytes()
    assert "holds answers" in find(capsys, source, "--to-check", sheets[0])[2]
    assert sheets[0].read_bytes() == before

    _, printed, _ = find(capsys, source, "--checked", sheets[0], "--to-check", sheets[1], "--json")
    answer, unlabelled = json.loads(printed), cells(source).known == ""
    assert (answer["basis"], answer["checks"]["answered"]) == ("checks", 60)
    assert answer["hidden"]["low"] <= truth[unlabelled].sum() <= answer["hidden"]["high"]
    assert not set(cells(sheets[1]).pu_row) & set(sheet.pu_row)


def test_the_loop_of_reviews_in_workbooks(source, capsys, make_table):
    truth, (one, two, out) = make_table(400)[1], map(source.with_name, ["1.xlsx", "2.csv", "o.csv"])
    find(capsys, source, "--to-review", one, "--reviews", 12)
    sheet = pd.read_excel(one, dtype=str, engine="openpyxl")
    assert len(sheet) == 12 and sheet.pu_reasons.str.startswith("x0").all()
    assert set(sheet.note) == {"=1+1"} and set(sheet.code) == {"007"}
    sheet.assign(pu_checked=truth[sheet.pu_row.astype(int) - 1]).to_excel(one, index=False)
    assert "holds answers" in find(capsys, source, "--to-review", one)[2]

    for _ in range(2):  # The answers in its own output are no reason to refuse a second run.
        printed = find(capsys, source, "--checked", one, "--to-review", two, "--out", out)[1]
        assert printed.startswith("12 found; about ")
    assert len(cells(two)) == 25 and not set(cells(two).pu_row) & set(sheet.pu_row)
    assert set(cells(out).query("pu_checked == 'yes'").index + 1) == set(sheet.pu_row.astype(int))
    assert "would be lost" in find(capsys, source, "--out", out)[2]


def test_scores_new_rows_with_reasons_and_reports(source, capsys, make_table):
    new, out, report = (source.with_name(name) for name in ("new.csv", "out.csv", "report.html"))
    frame, truth = make_table(300)
    frame.drop(columns="known").assign(x1=frame.x1 + 5).to_csv(new, index=False)
    flags = ["--score", new, "--out", out, "--reasons", "--report", report, "--miss-cost", 2]
    _, printed, errors = find(capsys, source, *flags)
    rows = cells(out)
    assert rows.iloc[:, :-3].equals(cells(new)) and "warning: Rows to score" in errors
    assert np.mean((rows.pu_flag == "1") == truth) > 0.85
    assert rows.pu_reasons[rows.pu_flag == "1"].str.startswith("x0").mean() > 0.9
    assert printed.partition(".")[0] in report.read_text(encoding="utf-8")


@pytest.mark.parametrize("flags", [["--checks", 5], ["--checks", 0, "--to-check", "s.csv"]])
def test_a_number_of_checks_needs_a_sheet_and_a_row(source, capsys, flags):
    status, _, error = find(capsys, source, *flags)
    assert status == 2 and "--checks needs" in error


@pytest.mark.parametrize(
    ("flag", "name", "better"),
    [
        ("--out", "o.xlsx", "o.csv"),
        ("--to-check", "s.ODS", "s.csv"),
        ("--report", "r.pdf", "r.html"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(source, capsys, flag, name, better):
    status, _, said = find(capsys, source, flag, source.with_name(name))
    assert status == 2
    assert f"Call it {source.with_name(better)}." in said
    assert not source.with_name(name).exists()


def test_remedies_for_a_second_file_can_be_followed(source, capsys):
    with pd.ExcelWriter(book := source.with_name("book.xlsx")) as writer:
        for name in "train", "test":
            pd.read_csv(source)[:200].to_excel(writer, sheet_name=name, index=False)
    flags = ["--label", "known", "--sheet", "train", "--test", str(book), "--keep-seen"]
    main(["penalties", str(book), *flags])
    said = capsys.readouterr().err
    assert "not “test”. [--test-sheet NAME]" in said
    assert "--sheet" not in said
    assert "on another sheet, choose it" in find(capsys, book, "--positives", book)[2]
    assert "file of positives holds no other" in find(capsys, source, "--positives", source)[2]
    assert "only “1”, so choose no negative" in find(capsys, source, "--negative", "no")[2]


def test_a_refusal_says_that_it_scored_nothing_and_counts_no_confirmed_rows(source, capsys):
    few = cells(source)
    few.loc[few.index[few.known == "1"][3:], "known"] = ""
    few.to_csv(source, index=False)
    sheet, out = source.with_name("sheet.csv"), source.with_name("out.csv")
    _, _, notes = find(capsys, source, "--to-check", sheet, "--score", source, "--out", out)
    assert "No row of in.csv was scored or flagged." in notes
    cells(sheet).assign(pu_checked="no").to_csv(sheet, index=False)
    _, printed, _ = find(capsys, source, "--checked", sheet)
    assert "rests on the 100 drawn" in printed
    assert "0 confirmed" not in printed
