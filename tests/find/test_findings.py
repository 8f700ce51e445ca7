import io
import json
import os

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, make_circles
from sklearn.metrics import average_precision_score, f1_score

from pu_core.cli import main
from pu_core.errors import InputError
from pu_core.studies.find import find_positives, methods, ranking, words
from pu_core.studies.find.practice import hide_positives, true_quality
from pu_core.studies.find.rounds import has_gap, outlook, trace_rounds
from pu_core.tables import make_task, read_table


def table(n=800, shift=4.0, labelled=0.35, seed=0):
    """A frame in which x0 and colour bear on the class, and the true classes."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(n) < 0.3
    frame = pd.DataFrame(rng.normal(size=(n, 4)).round(4)).add_prefix("x")
    frame["x0"] = (frame.x0 - shift * y_true).round(4)
    frame["colour"] = np.where(rng.random(n) < 0.3 + 0.1 * shift * y_true, "red", "blue")
    return frame.assign(known=1 * (y_true & (rng.random(n) < labelled))), y_true


def task_of(frame):
    return make_task(read_table(frame.to_csv(index=False).encode()), "known", 1, "negative")


def assert_finds(findings, s, y_true, rel=0.2):
    hidden = y_true[s == 0]
    assert findings.hidden.estimate == pytest.approx(hidden.sum(), rel=rel)
    assert average_precision_score(hidden, findings.scores[s == 0]) > 0.9


@pytest.fixture(scope="module")
def solved():
    frame, y_true = table()
    task = task_of(frame)
    return task, find_positives(task), y_true


def test_finds_counts_and_rates_the_hidden_positives(solved):
    task, findings, y_true = solved
    assert_finds(findings, task.y, y_true)
    flags = findings.columns()["pu_flag"]
    true_f1 = f1_score(y_true[task.y == 0], flags[task.y == 0])
    assert findings.quality.f1 == pytest.approx(true_f1, abs=0.07)
    assert true_quality(flags == 1, task.y, y_true).f1 == pytest.approx(true_f1)
    directions = [(driver.column, driver.direction) for driver in findings.drivers]
    assert directions[0] == ("x0", "lower")
    assert dict(directions)["colour"] == "more often red"


def test_only_unlabelled_rows_are_ranked_and_flagged(solved):
    task, findings, _ = solved
    rows = pd.DataFrame(findings.columns())
    known, listed = rows[task.y == 1], rows[task.y == 0].sort_values("pu_rank")
    assert rows.pu_score.between(0, 1).all()
    assert known.pu_rank.isna().all() and not known.pu_flag.any()
    assert list(listed.pu_rank) == list(range(1, findings.n_unlabelled + 1))
    assert listed.pu_score.is_monotonic_decreasing and listed.pu_flag.is_monotonic_decreasing
    assert listed.pu_flag.sum() == findings.n_flagged
    assert findings.columns(7)["pu_flag"].sum() == 7


def test_a_table_sorted_by_label_and_larger_than_the_training_sample(monkeypatch):
    monkeypatch.setattr(ranking, "MAX_TRAINING_ROWS", 100)
    frame, y_true = table(3000)
    order = np.lexsort([y_true, frame.known])
    task = task_of(frame.iloc[order])
    findings = find_positives(task)
    assert np.isfinite(findings.scores).all()
    assert_finds(findings, task.y, y_true[order], rel=0.1)


def test_finds_a_class_that_no_line_separates():
    X, y_true = make_circles(1500, noise=0.08, factor=0.4, random_state=0)
    s = y_true * (np.arange(1500) % 3 == 0)
    assert_finds(
        find_positives(task_of(pd.DataFrame(X).add_prefix("x").assign(known=s))), s, y_true
    )


def test_wide_sparse_input():
    rng = np.random.default_rng(0)
    y_true = rng.random(600) < 0.3
    topic = rng.random((600, 20)) < np.where(y_true, 0.4, 0.02)[:, None]
    X = sparse.hstack([topic, sparse.random(600, 5000, 0.002, random_state=0)], "csr")
    s = 1 * (y_true & (rng.random(600) < 0.4))
    dump_svmlight_file(X, s, file := io.BytesIO(), zero_based=False)
    findings = find_positives(make_task(read_table(file.getvalue()), positive=1))
    assert_finds(findings, s, y_true)
    assert int(findings.drivers[0].column) <= 20


@pytest.mark.parametrize("copies", [1, 4, 15])
def test_noise_has_no_signal_even_when_rows_are_repeated(copies):
    frame, _ = table(300, shift=0)
    findings = find_positives(task_of(pd.concat([frame] * copies)))
    assert (findings.verdict, findings.hidden, findings.quality) == ("no_signal", None, None)


def test_identical_rows_share_a_score_and_a_flag():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": rng.choice(list("abcd"), 1200)})
    y_true = (frame.kind == "a").to_numpy()
    s = 1 * (y_true & (rng.random(1200) < 0.3))
    findings = find_positives(task_of(frame.assign(known=s)))
    assert_finds(findings, s, y_true)
    assert len(set(findings.scores)) == 4
    assert list(findings.columns()["pu_flag"]) == list(y_true & (s == 0))


def test_a_fully_labelled_table_has_nothing_to_flag():
    findings = find_positives(task_of(table(shift=9, labelled=1)[0]))
    assert (findings.hidden.estimate, findings.n_flagged, findings.quality) == (0, 0, (0, 0, 0))
    assert words.headline(findings).startswith("Probably none")


def test_refuses_a_handful_of_positives_however_often_repeated():
    frame, _ = table()
    frame.loc[frame.known.cumsum() > 4, "known"] = 0
    for copies in (1, 5):
        assert find_positives(task_of(pd.concat([frame] * copies))).verdict == "too_few_positives"


def test_needs_rows_to_search():
    frame, _ = table()
    with pytest.raises(InputError, match="All but 3 of the rows"):
        find_positives(task_of(frame.assign(known=1 * (frame.index >= 3))))


def test_an_estimate_is_never_shown_as_perfect():
    assert [words.percent(share) for share in (0.874, 0.996, 1)] == ["87%", "over 99%", "over 99%"]


def test_practice_hides_the_share_asked_and_skips_blank_labels():
    frame, y_true = table(labelled=1)
    practice, truth = hide_positives(task_of(frame.assign(known=frame.known[100:])), 0.75)
    assert list(truth) == list(y_true[100:]) and list(practice.rows) == list(range(100, 800))
    assert (practice.y <= truth).all()
    assert practice.y.sum() == pytest.approx(truth.sum() / 4, abs=0.5)


def test_other_methods_are_rated_near_their_true_quality(solved, monkeypatch):
    monkeypatch.setattr(methods, "MAX_ROWS", 600)
    task, findings, y_true = solved
    sample = methods.MethodRows.of(task)
    assert len(sample.rows) < 800
    outcomes = {name: methods.try_method(name, sample, findings) for name in methods.METHODS}
    for outcome in outcomes.values():
        true = true_quality(outcome.flagged, sample.s, y_true[sample.rows])
        assert outcome.quality.f1 == pytest.approx(true.f1, abs=0.15)
    naive, pmpu = outcomes["Unlabelled is negative"], outcomes["PMPU"]
    assert pmpu.n_flagged == pytest.approx(findings.hidden.estimate, rel=0.25)
    rounds = trace_rounds(sample)
    assert len(rounds.in_band) == 31
    assert "to help" in outlook(rounds, naive, pmpu)[0]
    assert "harm" in outlook(rounds, pmpu, naive)[0]
    assert "little" in outlook(rounds, pmpu, pmpu)[0]


@pytest.mark.parametrize(("shift", "expected"), [(2, False), (8, True)])
def test_a_table_has_a_margin_only_if_its_classes_are_apart(shift, expected):
    assert trace_rounds(methods.MethodRows.of(task_of(table(shift=shift)[0]))).has_gap == expected


@pytest.mark.parametrize(("separation", "expected"), [(0, False), (2, False), (5, True)])
def test_a_gap_is_a_dip_between_two_humps(separation, expected):
    rng = np.random.default_rng(0)
    unlabelled = rng.normal(separation * (np.arange(2000) < 400))
    assert has_gap(rng.normal(separation, size=150), unlabelled) == expected


@pytest.fixture
def source(tmp_path):
    frame, _ = table(400)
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
    assert f"About {answer['hidden']['estimate']} of the" in printed
    assert cells(second).iloc[:, -3:].equals(cells(first).iloc[:, -3:])
    assert (cells(second).iloc[:, :-3].to_numpy() == cells(first).to_numpy()).all()


def test_command_writes_a_refusal_without_scores(source, capsys):
    cells(source).head(40).to_csv(source, index=False)
    status, printed, _ = find(capsys, source, "--json", "--out", out := source.with_name("o.csv"))
    assert status == 0
    assert json.loads(printed) == {"verdict": "too_few_positives", "hidden": None, "quality": None}
    assert cells(out).iloc[:, -3:].to_numpy().tolist() == [["", "", "0"]] * 40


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


def test_page_moves_the_cut_off_and_the_round_without_refitting(open_page, monkeypatch):
    app = open_page("find")
    expected = find_positives(make_task(read_table("example:claims")))
    assert app.subheader[0].value == words.headline(expected)
    assert list(app.table[0].value.index) == [methods.DEFAULT, *methods.METHODS]
    for fit in ("find_positives", "try_method", "trace_rounds"):
        monkeypatch.delattr(f"pages.find.work.{fit}")
    app.main.slider[0].set_value(40)
    app.main.slider[1].set_value(30).run()
    assert not app.exception
    text = " ".join(element.value for element in app.markdown)
    assert words.advice(expected, 40) in text and "In round 30" in text
    assert app.dataframe[-1].value.pu_flag.sum() == 40


def test_page_practises_on_a_labelled_table_and_reveals_the_truth(open_page):
    app = open_page("find")
    app.toggle("practice").set_value(True).run()
    app.sidebar.button[0].click().run()
    assert len(app.table) == 1
    app.toggle("reveal").set_value(True).run()
    # Three quarters of the 212 malignant tumours.
    assert app.table[0].value.loc["True", "Hidden positives"].startswith("159 ")
    app.slider("hide").set_value(95).run()
    assert "Too few positives" in app.warning[0].value and "201" in app.info[0].value
