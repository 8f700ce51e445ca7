import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from pages.your_margin.page import EXERCISE
from pu_core import InputError, PMPURetrainer, make_task, read_table, retrain_pmpu
from pu_core.errors import CollapseWarning
from pu_core.studies.your_margin import sample as sampling
from pu_core.studies.your_margin import words
from pu_core.studies.your_margin.rounds import fit_runs
from pu_core.studies.your_margin.sample import sample_of
from pu_core.studies.your_margin.scene import scene


def blobs(apart, n=400):
    """A third of the rows are positive, and the label knows a third of those."""
    truth = np.arange(n) % 3 == 0
    X = np.random.default_rng(0).normal(size=(n, 2)) + apart * truth[:, None]
    return pd.DataFrame(X, columns=["a", "b"]).assign(label=np.where(np.arange(n) % 9, "", "yes"))


def task_of(frame, **choices):
    return make_task(read_table(frame), "label", "yes", "negative", **choices)


def test_rows_are_the_estimators_and_get_the_labels_that_its_next_round_gives():
    frame = blobs(2)
    X, s = StandardScaler().fit_transform(frame[["a", "b"]]), frame.label == "yes"
    model = PMPURetrainer(n_rounds=3, guard=False, random_state=0).fit(X, s)
    rows, f = retrain_pmpu(task_of(frame), n_rounds=3, guard=False), model.decision_function(X)
    assert list(rows.pu_score) == pytest.approx(f, abs=1e-4)
    given = np.select([s, f < 0, f < model.tau_], ["known", "negative", "left out"], "positive")
    assert list(rows.pu_given) == list(given) and len(set(given)) == 4
    assert list(rows.pu_flag) == list((f > 0) & ~s)


def test_rows_that_nobody_has_looked_at_yet_are_scored_but_not_learnt_from():
    frame = blobs(3, n=900).assign(opened=pd.date_range("2024-01-01", periods=900))
    frame.loc[500:, "label"] = ""
    assert sample_of(task_of(frame, lag=True), None, False).task.rows.max() < 500
    recent = retrain_pmpu(task_of(frame, lag=True), n_rounds=3)[500:]
    assert np.mean(recent.pu_flag == (recent.index % 3 == 0)) > 0.9


def test_refusals_name_the_remedy():
    with pytest.raises(InputError, match="negatives are labelled too"):
        retrain_pmpu(task_of(blobs(2)), hide=0.5)
    with pytest.raises(InputError, match="Hide fewer"):
        retrain_pmpu(task_of(blobs(2).replace("", "no")), hide=0.95)


def test_the_guards_band_keeps_the_starts_share_above_its_lower_edge():
    sample = sample_of(task_of(blobs(1)), None, False)
    [run] = scene(sample, fit_runs(sample, [(0.5, True)]))["runs"]
    for at in run["rounds"]:
        assert sum(at["given"][1:]) == pytest.approx(run["rounds"][0]["flagged"], abs=1)
        assert at["band"][1] - at["band"][0] == pytest.approx(run["tau"])


def test_on_churn_the_default_gains_where_the_published_procedure_collapses_and_warns():
    task = make_task(read_table("example:churn"))
    sample = sample_of(task, 0.75, False)
    runs = scene(sample, fit_runs(sample, [(0.75, True), (0.75, False), (0.25, False)]))["runs"]
    guarded, published, narrow = (run["rounds"][-1] for run in runs)
    start, early = (runs[0]["rounds"][t] for t in (0, 3))
    assert guarded["f1"] > start["f1"]
    assert retrain_pmpu(task, hide=0.75, n_rounds=3).pu_flag.sum() == early["flagged"]
    with pytest.warns(CollapseWarning, match="guard=True") as caught:
        assert retrain_pmpu(task, hide=0.75, guard=False).pu_flag.sum() < 10
    assert caught[0].filename == __file__

    assert EXERCISE.choices[EXERCISE.right] == "It rises from nearly 0 to about 0.5"
    assert [published["f1"], narrow["f1"]] == pytest.approx([0, 0.5], abs=0.05)


def test_a_table_is_trained_on_whole_and_a_larger_one_in_its_own_shares(monkeypatch):
    frame = blobs(3, n=9000)
    frame.loc[frame.index % 90 > 0, "label"] = ""
    task = task_of(frame)
    assert len(sample_of(task, None, False).task.y) == 9000

    monkeypatch.setattr(sampling, "MOST_ROWS", 6300)
    sample = sample_of(task, None, False)
    assert np.bincount(sample.task.y).tolist() == [6230, 70]
    drawn = scene(sample, {})["kinds"]
    assert drawn.count(0) == 70 and len(drawn) < 2100
    assert "6,300 of the 9,000 rows" in words.sampling(sample)
    assert retrain_pmpu(task, n_rounds=1).pu_score.notna().all()

    monkeypatch.setattr(sampling, "MOST_ROWS", 2000)
    assert np.bincount(sample_of(task, None, False).task.y).tolist() == [4450, 50]
