import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pu_core import InputError, PenaltyComparison, PenaltySVC, compare_penalties
from pu_core.penalty import RULES, Rule
from pu_core.studies.confusion import Thresholds
from pu_core.studies.penalties import fits, words
from pu_core.studies.penalties.candidates import format_threshold
from pu_core.studies.penalties.decision import decide
from pu_core.studies.report import html_report
from tests.penalties.made_up import decided, frame, table_of, task_of

SCORERS = {
    "accuracy": accuracy_score,
    "precision": precision_score,
    "recall": recall_score,
    "f1": f1_score,
}


def held_out(model, task, cv_repeats):
    pipeline, how = make_pipeline(StandardScaler(), model), {"method": "decision_function"}
    runs = [
        cross_val_predict(pipeline, task.X, task.y, cv=PredefinedSplit(d), **how)
        for d in cv_repeats
    ]
    return np.mean(runs, axis=0)


def test_scores_match_scikit_learns_own_cross_validation(comparison, decision):
    task = decision.fits.task
    folds = PredefinedSplit(decision.fits.cv_repeats[0])
    assert len(decision.fits.cv_repeats) == 3
    references = {
        "uniform": SVC(kernel="linear", tol=1e-6),
        "count": PenaltySVC("count"),
        "density": PenaltySVC("density"),
    }
    for rule, model in references.items():
        guess = held_out(model, task, decision.fits.cv_repeats) > 0
        row = comparison.to_frame().loc[rule]
        for name, scorer in SCORERS.items():
            assert row[name] == pytest.approx(scorer(task.y, guess))
        by_fold = [f1_score(task.y[held], guess[held]) for _, held in folds.split()]
        assert row["f1_sd"] == pytest.approx(np.std(by_fold, ddof=1))


def test_the_result_shows_only_what_is_documented(comparison):
    shown = "answer drivers model plot predict predictions to_dict to_frame verdict warnings"
    assert [name for name in dir(comparison) if name[0] != "_"] == [*shown.split(), "weak_spots"]


def test_predictions_keep_every_row_and_leave_unscored_ones_blank():
    table = frame()
    table.loc[[0, 7], "label"] = None
    result = compare_penalties(task_of(table, blank="drop"))
    rows = result.predictions()
    assert np.flatnonzero(rows.count_prediction.isna()).tolist() == [0, 7]
    scored = rows.dropna(subset="count_prediction")
    assert f1_score(scored.label == "yes", scored.count_prediction.astype(bool)) == pytest.approx(
        result.to_frame().f1["count"]
    )


def test_a_sample_keeps_the_class_shares():
    task = task_of(frame(n=1000))
    y = fits.fit_all(task, None, PenaltySVC(), max_rows=200).task.y
    assert (len(y), y.sum()) == (200, round(task.y.sum() / 5))


def test_too_few_of_a_class_is_named():
    table = frame().assign(label=["yes"] * 4 + ["no"] * 296)
    with pytest.raises(InputError, match="4 rows"):
        compare_penalties(task_of(table))


@pytest.mark.parametrize("miss_cost", [None, 0.2, 10])
def test_the_tuned_cut_off_is_the_best_of_all(miss_cost):
    def merit(flag):
        cost = (miss_cost or 0) * np.sum(y > flag) + np.sum(y < flag)
        return f1_score(y, flag) if miss_cost is None else -cost

    for seed in range(5):
        rng = np.random.default_rng(seed)
        y = np.arange(40) % 4 // 3
        f = (rng.normal(size=40) + y * (seed - 1)).round(seed % 2)
        cut = Thresholds.of(y, f).undominated().best(miss_cost)
        assert cut == float(f"{cut:.3g}")
        assert merit(f > cut) == max(merit(f > other) for other in [-np.inf, *np.unique(f)])


@pytest.mark.parametrize(("d", "plenty"), [(2, 250), (20, 250), (20, 10)])
def test_a_folds_labels_play_no_part_in_its_fit_or_tuning(monkeypatch, d, plenty):
    task, fold = task_of(frame(n=120, d=d)), np.arange(120) % 5
    monkeypatch.setattr(fits, "repeated_folds", lambda task, group_ids: [fold])
    monkeypatch.setattr(fits, "_PLENTY", plenty)
    flipped = replace(task, y=np.where(fold == 2, 1 - task.y, task.y))
    before, after = (decided(one).candidates for one in (task, flipped))
    for name, choice in before.items():
        assert list(choice.flags[fold == 2]) == list(after[name].flags[fold == 2])
    assert any(list(choice.flags) != list(after[name].flags) for name, choice in before.items())


def test_a_cut_off_is_printed_as_it_is_used_even_where_scores_crowd():
    y, f = np.arange(8) // 4, -0.9997 + 2e-5 * np.arange(8)
    printed = format_threshold(Thresholds.of(y, f).best(None))
    assert list(f > float(printed)) == list(y) and len(printed) <= 8


def test_a_ratio_and_a_cut_off_set_by_hand_flag_the_rows(comparison, decision):
    task, new = decision.fits.task, frame(n=60, seed=1).drop(columns="label")
    result = compare_penalties(task, ratio=7, cut_off=0.25)
    flag = held_out(PenaltySVC(7), task, decision.fits.cv_repeats) > 0.25
    by_hand = result.to_dict()["by_hand"]
    assert (by_hand["ratio"], by_hand["f1"]) == (7, pytest.approx(f1_score(task.y, flag)))
    assert list(result.answer().rows.flag) == list(flag)
    model = make_pipeline(StandardScaler(), PenaltySVC(7)).fit(task.X, task.y)
    assert list(result.predict(new).pu_flag) == list(model.decision_function(new) > 0.25)
    assert "flatters" in repr(result) and result.verdict == comparison.verdict


def test_a_fourth_rule_is_one_entry(monkeypatch):
    root = Rule(lambda negative, positive: (negative.count / positive.count) ** 0.5, "goes halfway")
    monkeypatch.setitem(RULES, "root", root)
    result = compare_penalties(task := task_of(frame(n=150)))
    scores, y = result.to_frame(), task.y
    assert (scores.C_pos / scores.C_neg)["root"] == pytest.approx((1 / y.mean() - 1) ** 0.5)
    assert "root weights, tuned" in repr(result) and "root_score" in result.predictions()
    assert b"root weights" in html_report(result.answer())


def test_the_tasks_warnings_are_the_comparisons():
    task = task_of(frame(n=100).assign(label=lambda rows: rows.label.mask(rows.index < 3)))
    result = PenaltyComparison(decided(task))
    assert result.warnings == tuple(note for note in task.notes if note.warning) != ()
    assert result.to_dict()["warnings"] == list(result.warnings)


def test_a_wide_table_is_tuned_on_scores_that_the_model_had_not_learned():
    task = task_of(frame(n=100, d=26, signal=0.7))
    result = compare_penalties(task, task.on(table_of(frame(d=26, seed=1))))
    model = make_pipeline(StandardScaler(), PenaltySVC("count"))
    folds = PredefinedSplit(decided(task).fits.cv_repeats[0])
    f = cross_val_predict(model, task.X, task.y, cv=folds, method="decision_function")
    cut = result.to_frame().tuned_cut_off["count"]
    assert f1_score(task.y, f > cut) == max(f1_score(task.y, f > other) for other in f)


def test_a_dearer_miss_lowers_the_threshold_and_the_cost_is_that_of_the_flags(comparison, decision):
    cheap, dear = (PenaltyComparison(decide(decision.fits, K)).to_frame() for K in (0.1, 20))
    assert "cost" not in comparison.to_frame()
    y = decision.fits.task.y
    for rule, fit in decision.fits.rules.items():
        assert dear.cost[rule] == 20 * np.sum(y > (fit.scores > 0)) + np.sum(y < (fit.scores > 0))
    assert all(dear.tuned_cut_off < cheap.tuned_cut_off)
    assert dear.tuned_cost["uniform"] < dear.cost["uniform"]


def test_copies_stay_in_one_fold_and_are_no_further_evidence():
    noise = frame(n=40, d=20, signal=0, share=0.5)
    result = decided(task_of(pd.concat([noise] * 4)))
    assert np.ptp(result.fits.cv_repeats[0].reshape(4, 40), axis=0).max() == 0
    assert result.recommended is None
    assert "count once as evidence, which leaves 40" in words.method(result.fits)
    with pytest.raises(InputError, match=r"rows \(not counting copies\)"):
        compare_penalties(task_of(pd.concat([frame(n=12)] * 10)))


def test_noise_has_no_signal_and_a_modest_real_one_is_found():
    def signals(signal, n_tables):
        tables = (frame(n=100, d=3, seed=seed, signal=signal) for seed in range(n_tables))
        return sum(decided(task_of(rows)).recommended is not None for rows in tables)

    assert signals(0, 20) <= 1
    assert signals(0.8, 3) == 3


def test_a_signal_in_a_few_rows_is_found():
    rows = frame(n=600, d=2, signal=0)
    rows.loc[rows.index[rows.label == "yes"][:12], "a"] += 12
    assert decided(task_of(rows)).recommended


def test_a_test_file_needs_no_folds_of_the_table():
    task = task_of(frame(n=10, signal=5))
    assert decided(task, task.on(table_of(frame(seed=1, signal=5)))).recommended


def test_the_density_ratio_is_explained_even_when_it_favours_the_commoner_class(decision):
    ratio, negatives, span = map(float, re.findall(r"\d[\d.]*", words.density(decision.fits)))
    assert negatives == pytest.approx(
        (1 - decision.fits.task.y.mean()) / decision.fits.task.y.mean(), 0.01
    )
    assert ratio == pytest.approx(negatives * span, 0.01)
    assert "commoner" not in words.density(decision.fits)
    rows = frame(d=1, signal=2)
    rows.loc[rows.index[rows.label == "no"][0], "a"] = -30
    said = words.density(decided(task_of(rows)).fits)
    assert "favours the commoner class, the negatives" in said


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"task": frame()}, "make_task"),
        ({"test": "test.csv"}, "task.on"),
        ({"C": "1"}, "C must be a number"),
        ({"miss_cost": [10]}, "miss must be a number"),
        ({"ratio": [2]}, "ratio must be a number"),
        ({"cut_off": [0]}, "threshold must be a number"),
        ({"max_rows": "all"}, "max_rows must be a number"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(decision, arguments, advice):
    with pytest.raises(TypeError, match=advice):
        compare_penalties(**{"task": decision.fits.task} | arguments)
