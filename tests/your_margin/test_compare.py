import json
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.metrics import average_precision_score, f1_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from benchmarks.data import customers
from pu_core import InputError, PenaltySVC, PMPURetrainer, make_task, read_table, retrain_pmpu
from pu_core.cli import main
from pu_core.studies.practice import hide_positives
from pu_core.studies.report import html_report
from pu_core.studies.your_margin import rounds
from pu_core.studies.your_margin.compare import answer_of, compare_pu_methods
from pu_core.studies.your_margin.sample import sample_of
from pu_core.studies.your_margin.scene import scene
from pu_core.studies.your_margin.trials import METHODS, by_classifier, leaders_of
from tests.your_margin.test_rounds import blobs, task_of

SEARCH = "logistic regression + random forest"


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    for name, guard in ("PMPU", True), ("PMPU as published", False):
        model = PMPURetrainer(n_rounds=2, guard=guard, random_state=0)
        monkeypatch.setitem(METHODS, name, partial(by_classifier, model))


@pytest.fixture
def quick(monkeypatch):
    """Leave PMPU one rival."""
    for name in METHODS.keys() - {"PMPU", "SVM with count weights"}:
        monkeypatch.delitem(METHODS, name)


def labelled(apart=2, n=300):
    return blobs(apart, n).assign(label=np.where(np.arange(n) % 3, "no", "yes"))


def test_scores_are_means_over_draws_on_the_unlabelled_rows():
    frame = labelled(n=210)
    task, X = task_of(frame), StandardScaler().fit_transform(frame[["a", "b"]])
    f1, precision = [], []
    for seed in range(2):
        practice, truth = hide_positives(task, 0.75, seed=seed)
        pool = practice.y == 0
        scores = PenaltySVC("count").fit(X, practice.y).decision_function(X[pool])
        f1.append(f1_score(truth[pool], scores > 0))
        precision.append(average_precision_score(truth[pool], scores))
    with sklearn.config_context(transform_output="pandas"):
        methods = compare_pu_methods(task, hide=0.75, n_repeats=2).to_dict()["methods"]
    assert list(methods) == list(METHODS) and methods[SEARCH]["f1"] > 0.7
    expected = {
        "f1": np.mean(f1),
        "f1_sd": np.std(f1, ddof=1),
        "average_precision": np.mean(precision),
    }
    assert methods["SVM with count weights"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("other", "leaders"),
    [
        ([0.55, 0.66, 0.75, 0.56], ["PMPU"]),  # behind on each draw, by less than the draws differ
        ([0.75, 0.55, 0.85, 0.45], ["PMPU", "other"]),
        ([0.595, 0.695, 0.795, 0.595], ["PMPU", "other"]),  # steadily behind, by next to nothing
        ([0.7, 0.8, 0.9, 0.71], ["other"]),
    ],
)
def test_a_lead_must_be_steady_and_large_enough(other, leaders):
    f1 = pd.DataFrame({"PMPU": [0.6, 0.7, 0.8, 0.6], "other": other}).rename_axis("draw")
    trials = f1.reset_index().melt("draw", var_name="method", value_name="f1")
    assert leaders_of(trials.assign(trivial_f1=0.3)) == leaders


def test_noise_in_groups_has_no_winner(quick):
    frame = customers(2, signal=0, n=120).drop(columns="known")
    task = make_task(read_table(frame), "truth", "1", group="customer_id")
    comparison = compare_pu_methods(task, hide=0.5, n_repeats=3)
    assert comparison.leaders == () and "flagging every row" in comparison.verdict


@pytest.mark.parametrize(("apart", "said"), [(4, "PMPU finds"), (0, "not clearly beat chance")])
def test_with_no_truth_held_out_positives_are_counted_and_no_winner_named(quick, apart, said):
    comparison = compare_pu_methods(task_of(blobs(apart)), n_repeats=3)
    assert said in comparison.verdict and comparison.leaders == ()
    assert "random sample" in comparison.answer().support
    if apart:  # A quarter of the unlabelled rows are positive.
        assert comparison.to_frame().loc["PMPU"].tolist() == pytest.approx([1, 0, 0.25], abs=0.03)
    with pytest.raises(InputError, match="needs a truth"):
        comparison.plot()


def test_one_entry_adds_a_method_to_the_table_and_the_chart(quick, monkeypatch):
    def bayes(task, X):
        chance = GaussianNB(priors=[0.5, 0.5]).fit(X, task.y).predict_proba(X)[:, 1]
        return chance, chance > 0.5

    monkeypatch.setitem(METHODS, "naive Bayes", bayes)
    comparison = compare_pu_methods(task_of(labelled(n=120)), hide=0.5, n_repeats=2)
    line = comparison.plot().data[-1]
    assert (line.name, line.line.dash) == ("naive Bayes", "dot")
    assert list(line.customdata) == [0.25, 0.5, 0.75]  # A tenth of 40 positives is too few.
    assert line.y[1] == comparison.to_frame().f1["naive Bayes"] > 0.6


def test_a_method_that_refuses_is_named_and_left_out():
    comparison = compare_pu_methods(task_of(labelled(n=90)), hide=0.75, n_repeats=2)
    assert SEARCH not in comparison.to_frame().index and SEARCH in comparison.answer().basis[-1]


def test_the_picture_holds_cells_only_if_asked(quick, monkeypatch):
    monkeypatch.setattr(rounds, "PMPURetrainer", partial(PMPURetrainer, n_rounds=2))
    frame = labelled(n=90).assign(customer_id=[f"secret-{i}" for i in range(90)])
    answer = compare_pu_methods(task_of(frame), hide=0.5, n_repeats=2).answer()
    bare = pickle.loads(pickle.dumps(answer)).picture.data(False)
    whole = scene(*answer.picture.data.args[:2])
    assert "secret-7" in json.dumps(whole) and "secret" not in json.dumps(bare)
    assert not bare["plane"] and len(bare["runs"]) == 10
    assert bare["settings"] == {"tau": 0.75, "guard": True, "round": 30, "reveal": True}
    [run] = whole["runs"]
    a, b, c = run["lines"][-1]
    assert list(a * frame.a + b * frame.b + c) == pytest.approx(answer.rows.score, abs=1e-4)


def test_the_command_and_its_python_give_the_same(quick, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    labelled(n=90).to_csv("mine.csv", index=False)
    assert main(["margin", "mine.csv", "--hide", "0.5", "--json", "--out", "rows.csv"]) == 0
    printed, task = json.loads(capsys.readouterr().out), make_task(read_table("mine.csv"))
    exec(compare_pu_methods(task, hide=0.5, n_repeats=2).answer().code, ran := {})
    assert printed == ran["comparison"].to_dict()
    assert list(pd.read_csv("rows.csv").pu_given) == list(ran["rows"].pu_given)
    pd.testing.assert_frame_equal(ran["rows"], retrain_pmpu(task, hide=0.5))
    assert main(["margin", "mine.csv", "--hide", "75"]) == 2
    assert "Try 0.75" in capsys.readouterr().err


def test_a_report_asked_for_before_the_comparison_has_finished_is_whole(quick, monkeypatch):
    monkeypatch.setattr(rounds, "PMPURetrainer", partial(PMPURetrainer, n_rounds=2))
    sample = sample_of(task_of(labelled(n=90)), 0.5, True)
    runs = rounds.fit_runs(sample, [(0.75, True), (0.75, False)])
    draft = pickle.loads(pickle.dumps(answer_of(sample, runs, rounds.OPENING, None)))
    verdict = compare_pu_methods(sample.given, hide=0.5, obvious_first=True).verdict
    monkeypatch.setattr("pu_core.studies.offline.pack", lambda plotly: "")  # which is slow
    report = html_report(draft).decode()
    assert draft.scores is None and verdict in report and "Average precision" in report
