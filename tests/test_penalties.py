import json
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pu_core import InputError, PenaltySVC, compare_penalties, make_task, read_table
from pu_core.cli import main
from pu_core.studies.penalties import report
from pu_core.studies.penalties.boundaries import plane
from pu_core.studies.penalties.splits import folds_of
from pu_core.studies.penalties.sweep import sweep_penalty, sweep_ratio
from pu_core.studies.penalties.verdict import verdict

SCORERS = {
    "accuracy": accuracy_score,
    "precision": precision_score,
    "recall": recall_score,
    "f1": f1_score,
}


def frame(n=300, d=4, seed=0, signal=1.0):
    rng = np.random.default_rng(seed)
    y = rng.random(n) < 0.25
    X = (rng.normal(size=(n, d)) + signal * y[:, None]) * 10.0 ** np.arange(d)
    return pd.DataFrame(X.round(4), columns=list("abcdefgh"[:d])).assign(
        label=np.where(y, "yes", "no")
    )


def task_of(table, **choices):
    return make_task(read_table(table.to_csv(index=False).encode()), "label", "yes", **choices)


def ignore(share):
    pass


@pytest.fixture(scope="module")
def comparison():
    return compare_penalties(task_of(frame()))


def test_scores_match_scikit_learns_own_cross_validation(comparison):
    task = comparison.task
    folds = PredefinedSplit(folds_of(task))
    references = {
        "uniform": SVC(kernel="linear", tol=1e-6),
        "count": PenaltySVC("count"),
        "density": PenaltySVC("density"),
    }
    for rule, model in references.items():
        guess = cross_val_predict(make_pipeline(StandardScaler(), model), task.X, task.y, cv=folds)
        row = comparison.to_frame().loc[rule]
        for name, scorer in SCORERS.items():
            assert row[name] == pytest.approx(scorer(task.y, guess))
        by_fold = [f1_score(task.y[held], guess[held]) for _, held in folds.split()]
        assert row["f1_sd"] == pytest.approx(np.std(by_fold, ddof=1))


def test_the_best_ratios_score_is_nested_cross_validation():
    comparison = compare_penalties(task_of(frame(n=150, d=2)))
    task, sweep = comparison.task, sweep_ratio(comparison, ignore)
    fold, guess = folds_of(task), np.empty(150, dtype=int)
    ratios = sorted(sweep.ratios, key=lambda ratio: abs(np.log(ratio)))

    def model(ratio):
        return make_pipeline(StandardScaler(), PenaltySVC(ratio))

    def pooled_f1(ratio, rows):
        X, y = task.X[rows], task.y[rows]
        return f1_score(y, cross_val_predict(model(ratio), X, y, cv=PredefinedSplit(fold[rows])))

    for k in range(5):
        rest = fold != k
        chosen = max(ratios, key=lambda ratio: pooled_f1(ratio, rest))
        guess[~rest] = model(chosen).fit(task.X[rest], task.y[rest]).predict(task.X[~rest])
    assert sweep.best_score.f1 == pytest.approx(f1_score(task.y, guess))
    assert sweep.scores[list(sweep.ratios).index(1)] == comparison.rules["uniform"].confusion
    own = [result.model.ratio_ for result in comparison.rules.values()]
    assert sweep.ratios[0] < min(own) <= max(own) < sweep.ratios[-1]


def test_a_test_file_never_chooses_the_ratio():
    task, held = task_of(frame()), frame(seed=1)
    flipped = held.assign(label=np.where(held.label == "yes", "no", "yes"))
    tests = [task.on(read_table(table.to_csv(index=False).encode())) for table in (held, flipped)]
    sweeps = [sweep_ratio(compare_penalties(task, test), ignore) for test in tests]
    assert sweeps[0].best == sweeps[1].best
    assert sweeps[0].best_score.f1 > 0.6 > 0.3 > sweeps[1].best_score.f1


def test_the_sweep_over_C_passes_through_the_comparison(comparison):
    by_C = sweep_penalty(comparison, ignore)
    assert list(by_C) == [0.5, 1, 10, 50, 100]
    assert by_C[1] == {rule: result.confusion for rule, result in comparison.rules.items()}


def answers(y, error_rates, seed):
    wrong = np.random.default_rng(seed).random((3, len(y))) < np.c_[error_rates]
    return np.where(wrong, 1 - y, y) - 0.5


def test_equally_good_rules_are_seldom_told_apart():
    y = np.arange(400) % 4 // 3
    said = [verdict(y, answers(y, [0.2] * 3, seed)) for seed in range(100)]
    assert sum("no clear difference between the three" in words for words in said) >= 90


def test_real_differences_are_named():
    y = np.arange(2000) % 4 // 3
    assert verdict(y, answers(y, [0.3, 0.1, 0.3], 0)).startswith("The count rule does best")
    tied = answers(y, [0.3, 0.1, 0.1], 0)[[0, 1, 1]]
    assert "no clear difference in F1 between count" in verdict(y, tied)
    assert "but uniform" in verdict(y, tied)


@pytest.mark.parametrize("base", ["uniform", "count", "density"])
def test_a_projection_keeps_every_point_on_its_side(comparison, base):
    flat, f = plane(comparison, base), comparison.rules[base].f
    for label in 0, 1:
        drawn = flat.points[flat.y == label, 0]
        assert np.sort(drawn) == pytest.approx(np.sort(f[comparison.task.y == label]))
    assert flat.surfaces[base] == pytest.approx(np.tile(flat.across, (len(flat.up), 1)))


def test_two_features_are_drawn_exactly_in_their_own_units():
    table = frame(d=2)
    flat = plane(compare_penalties(task_of(table)), "density")
    X, y = table[["a", "b"]].to_numpy(), table.label == "yes"
    model = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-6)).fit(X, y)
    assert flat.features == ("a", "b")
    assert flat.surfaces["uniform"][3, 80] == pytest.approx(
        model.decision_function([[flat.across[80], flat.up[3]]])[0], abs=1e-3
    )


def test_noise_leaves_the_density_rule_undefined_and_says_so():
    result = compare_penalties(task_of(frame(d=2, signal=0)))
    assert "density rule is undefined" in result.warnings[0]
    assert result.rules["density"].model.ratio_ == result.rules["count"].model.ratio_


def test_predictions_keep_every_row_and_leave_unscored_ones_blank():
    table = frame()
    table.loc[[0, 7], "label"] = None
    result = compare_penalties(task_of(table, blank="drop"))
    rows = result.predictions()
    assert np.flatnonzero(rows.count_prediction.isna()).tolist() == [0, 7]
    scored = rows.dropna(subset="count_prediction")
    assert f1_score(scored.label == "yes", scored.count_prediction.astype(bool)) == pytest.approx(
        result.to_dict()["rules"]["count"]["f1"]
    )


def test_a_sample_keeps_the_class_shares():
    task = task_of(frame(n=1000))
    found = compare_penalties(task, max_rows=200).to_dict()
    assert (found["rows"], found["positives"]) == (200, round(task.y.sum() / 5))


@pytest.mark.parametrize("with_test", [False, True])
def test_the_snippet_gives_the_same_numbers(tmp_path, monkeypatch, with_test):
    awkward = '**x** "it\'s" \\ <b>'
    table = frame().rename(columns={"label": awkward})
    monkeypatch.chdir(tmp_path)
    table.to_csv("my 'table'.csv", index=False)
    table[:100].to_csv("test.csv", index=False)
    upload = read_table((tmp_path / "my 'table'.csv").read_bytes(), "my 'table'.csv")
    task = make_task(upload, awkward, "yes", exclude=["b"])
    test = task.on(read_table("test.csv")) if with_test else None
    shown = compare_penalties(task, test, C=10.0, max_rows=250)
    (tmp_path / "snippet.py").write_text(report.snippet(shown, 250))
    assert runpy.run_path("snippet.py")["result"].to_dict() == shown.to_dict()


def test_too_few_of_a_class_is_named():
    table = frame().assign(label=["yes"] * 4 + ["no"] * 296)
    with pytest.raises(InputError, match="4 rows"):
        compare_penalties(task_of(table))


def test_command_prints_json_or_a_table(tmp_path, capsys, comparison):
    frame().to_csv(tmp_path / "t.csv", index=False)
    assert main(["penalties", str(tmp_path / "t.csv"), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["positives"]) == (300, (frame().label == "yes").sum())
    assert list(found["rules"]) == ["uniform", "count", "density"]
    assert list(found["rules"]["count"]) == ["C_pos", "C_neg", *SCORERS]
    assert found == comparison.to_dict()
    assert main(["penalties", str(tmp_path / "t.csv")]) == 0
    assert comparison.verdict in capsys.readouterr().out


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


def test_page_opens_on_an_example_and_follows_C(open_page):
    app = open_page("penalties")
    expected = compare_penalties(make_task(read_table("example:churn")))
    assert list(app.table[0].value["F1"]) == list(report.score_table(expected)["F1"])
    assert any("Cross-validation picks" in text.value for text in app.markdown)
    assert not app.error
    app.select_slider(key="penalties.C").set_value(10.0).run()
    assert app.table[0].value.loc["uniform", "C+"] == "10"
