import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.datasets import dump_svmlight_file, make_circles
from sklearn.metrics import average_precision_score, f1_score

from pu_core.errors import InputError
from pu_core.studies.find import find_positives, ranking, words
from pu_core.studies.find.answers import make_answers
from pu_core.studies.find.conclusion import conclude
from pu_core.studies.find.findings import Findings
from pu_core.studies.practice import hide_positives
from pu_core.tables import make_task, read_table


def assert_finds(findings, s, y_true, rel=0.2):
    hidden = y_true[s == 0]
    assert findings.hidden.estimate == pytest.approx(hidden.sum(), rel=rel)
    assert average_precision_score(hidden, findings.scores[s == 0]) > 0.9


@pytest.fixture(scope="module")
def solved(make_table, task_of):
    frame, y_true = make_table()
    task = task_of(frame)
    return task, find_positives(task), y_true


def test_finds_counts_and_rates_the_hidden_positives(solved):
    task, findings, y_true = solved
    assert_finds(findings, task.y, y_true)
    flags = findings.columns()["pu_flag"]
    true_f1 = f1_score(y_true[task.y == 0], flags[task.y == 0])
    assert findings.quality.f1 == pytest.approx(true_f1, abs=0.07)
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


def test_a_table_sorted_by_label_and_larger_than_the_training_sample(
    monkeypatch, make_table, task_of
):
    monkeypatch.setattr(ranking, "MAX_TRAINING_ROWS", 100)
    frame, y_true = make_table(3000)
    order = np.lexsort([y_true, frame.known])
    task = task_of(frame.iloc[order])
    findings = find_positives(task)
    assert np.isfinite(findings.scores).all()
    assert_finds(findings, task.y, y_true[order], rel=0.1)


def test_finds_a_class_that_no_line_separates(task_of):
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
def test_noise_has_no_signal_even_when_rows_are_repeated(copies, make_table, task_of):
    frame, _ = make_table(300, shift=0)
    findings = find_positives(task_of(pd.concat([frame] * copies)))
    assert (findings.verdict, findings.hidden, findings.quality) == ("no_signal", None, None)


def test_identical_rows_share_a_score_and_a_flag(task_of):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": rng.choice(list("abcd"), 1200)})
    y_true = (frame.kind == "a").to_numpy()
    s = 1 * (y_true & (rng.random(1200) < 0.3))
    findings = find_positives(task_of(frame.assign(known=s)))
    assert_finds(findings, s, y_true)
    assert len(set(findings.scores)) == 4
    assert list(findings.columns()["pu_flag"]) == list(y_true & (s == 0))


def test_a_cut_through_tied_rows_yields_what_it_promises(task_of):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(["yes", "no"], (2000, 2)), columns=["a", "b"])
    truth = np.sort(rng.random(2000) < 0.25)
    frame.loc[truth, "a"] = "yes"
    frame.loc[truth & (np.arange(2000) % 2 == 0), "b"] = "yes"
    findings = find_positives(task_of(frame.assign(known=1 * (truth & (rng.random(2000) < 0.3)))))
    tied = findings._result.listed[
        findings.scores[findings._result.listed] == np.max(findings.scores)
    ]
    assert truth[tied[:150]].mean() == pytest.approx(truth[tied].mean(), abs=0.1)
    assert np.ptp(findings.hidden.chances[: len(tied)]) < 1e-9


def test_a_fully_labelled_table_has_nothing_to_flag(make_table, task_of):
    findings = find_positives(task_of(make_table(shift=9, labelled=1)[0]))
    assert (findings.hidden.estimate, findings.n_flagged, findings.quality) == (0, 0, (0, 0, 0))
    assert "is up to" in words.support(findings._result)
    assert "Only a draw can tell" in findings.warnings[-1]


def test_refuses_a_handful_of_positives_however_often_repeated(make_table, task_of):
    frame, _ = make_table()
    frame.loc[frame.known.cumsum() > 4, "known"] = 0
    for copies in (1, 5):
        assert find_positives(task_of(pd.concat([frame] * copies))).verdict == "too_few_positives"


def test_needs_rows_to_search(make_table, task_of):
    frame, _ = make_table()
    with pytest.raises(InputError, match="All but 3 of the rows"):
        find_positives(task_of(frame.assign(known=1 * (frame.index >= 3))))


def test_an_estimate_is_never_shown_as_perfect():
    assert [words.percent(share) for share in (0.874, 0.996, 1)] == ["87%", "over 99%", "over 99%"]


def test_practice_hides_the_share_asked_and_skips_blank_labels(make_table, task_of):
    frame, y_true = make_table(labelled=1)
    practice, truth = hide_positives(task_of(frame.assign(known=frame.known[100:])), 0.75)
    assert list(truth[100:]) == list(y_true[100:]) and list(practice.rows) == list(range(100, 800))
    assert (practice.y <= truth[100:]).all()
    assert practice.y.sum() == pytest.approx(truth.sum() / 4, abs=0.5)


def test_practice_can_keep_the_obvious_positives(make_table, task_of):
    frame, _ = make_table(2000, shift=2, labelled=1)
    percentile = frame.x0.where(frame.known == 1).rank(ascending=False, pct=True)
    means = [
        percentile[hide_positives(task_of(frame), 0.75, way)[0].y == 1].mean() for way in (0, 1)
    ]
    assert means == pytest.approx([0.5, 0.8], abs=0.06)


def test_known_negatives_are_neither_counted_nor_flagged_nor_offered(make_table, task_of):
    frame, truth = make_table(500)
    labels = np.where(frame.known, "yes", "")
    labels[np.flatnonzero(frame.known == 0)[:100]] = "no"
    # make_task drops blank labels unless told otherwise.
    findings = find_positives(task_of(frame.assign(known=labels)))
    assert findings.n_unlabelled == np.sum(labels == "")
    assert truth[labels == "no"].any() and not findings.columns(500)["pu_flag"][labels != ""].any()
    assert set(findings.to_check(500).known) == {""}
    assert any("too high, or too low" in warning for warning in findings.warnings)


def test_positives_from_another_file_are_matched_and_not_found_again(make_table):
    frame, truth = make_table()
    rows = frame.drop(columns="known")
    findings = find_positives(
        make_task(read_table(rows[100:]), positives=read_table(rows[frame.known == 1]))
    )
    assert_finds(findings, frame.known[100:].to_numpy(), truth[100:], rel=0.25)
    assert not findings.to_frame().pu_flag[frame.known[100:] == 1].any()
    assert findings.n_known == frame.known.sum()


def test_a_dearer_miss_lengthens_the_list_and_costs_less(make_table, task_of):
    frame, truth = make_table(1500, shift=2)
    first = find_positives(task_of(frame))
    flags = {
        cost: Findings(conclude(first._result.search, make_answers(), cost)).columns()["pu_flag"][
            frame.known == 0
        ]
        for cost in (0.1, None, 10)
    }
    assert flags[0.1].sum() < flags[None].sum() == first.n_flagged < flags[10].sum()
    truth = truth[frame.known == 0]
    for cost in 0.1, 10:
        paid = {
            at: cost * np.sum(truth > flag) + np.sum(truth < flag) for at, flag in flags.items()
        }
        assert min(paid, key=paid.get) == cost


def test_frames_keep_their_index_and_new_rows_are_flagged_like_old_ones(make_table, task_of):
    frame, truth = make_table(1000)
    frame.index = [f"r{i}" for i in range(1000)]
    findings = find_positives(task_of(frame[:600]))
    assert findings.to_frame()[list(frame)].equals(frame[:600])
    scored = findings.predict(frame[600:].drop(columns="known"))
    assert scored.index.equals(frame.index[600:])
    assert f1_score(truth[600:], scored.pu_flag.astype(int)) > 0.93
    assert repr(findings).startswith(words.headline(findings._result))
    assert words.headline(findings._result) in findings._repr_html_()
    with pytest.raises(InputError, match="x0"):
        findings.predict(frame.drop(columns="x0"))


def test_words_are_among_the_drivers_and_the_reasons(task_of):
    rng = np.random.default_rng(0)
    truth = rng.random(500) < 0.3
    common = ["please", "call", "about", "the", "order", "we", "sent", "last", "week", "and"]
    text = [" ".join([*rng.choice(common, 9), *["refund"] * int(is_one)]) for is_one in truth]
    frame = pd.DataFrame({"message": text, "known": 1 * (truth & (rng.random(500) < 0.4))})
    findings = find_positives(task_of(frame))
    assert_finds(findings, frame.known.to_numpy(), truth)
    assert "refund" in findings.drivers[0].direction
    assert "refund" in findings.to_review(1).pu_reasons.item()


def test_findings_show_only_what_they_document(solved):
    findings = solved[1]
    public = {name for name in dir(findings) if not name.startswith("_")}
    methods = {"to_dict", "to_frame", "to_review", "to_check", "columns", "predict", "plot"}
    assert all(name in Findings.__doc__.split("----\n")[1] for name in public - methods)
    assert json.loads(json.dumps(findings.to_dict()))["hidden"]["low"] == findings.hidden.low


def test_no_precision_is_stated_before_a_draw(solved):
    assert "Only a random draw can tell" in repr(solved[1]) and "Expect" not in repr(solved[1])


def test_pandas_output_changes_nothing(make_table, task_of):
    frame, truth = make_table(300)
    frame["note"] = np.where(truth, "please refund this order now", "thank you for this order")
    frame["note"] += [f" number {word}" for word in np.arange(300) % 97]

    def run():
        findings = find_positives(task_of(frame))
        return findings.to_dict(), findings.to_review(5), findings.predict(frame, reasons=True)

    with config_context(transform_output="pandas"):
        theirs = run()
    ours = run()
    assert theirs[0] == ours[0] and theirs[1].equals(ours[1]) and theirs[2].equals(ours[2])


def test_wrong_types_are_named(solved):
    task, findings, _ = solved
    for call in (
        lambda: find_positives(task.X),
        lambda: find_positives(task, miss_cost="ten"),
        lambda: find_positives(task, checked=7),
        lambda: findings.to_check(0.5),
        lambda: findings.to_frame("all"),
    ):
        with pytest.raises(TypeError, match=r"not (DataFrame|str|int|float)"):
            call()
