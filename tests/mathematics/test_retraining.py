import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from pu_core import InputError, PMPURetrainer
from pu_core.errors import CollapseWarning
from pu_core.guard import best_in_shares
from pu_core.pseudo_labels import LEFT_OUT, band_width, label_by_band, label_by_class


def positives_only(n=600):
    X, y_true = make_blobs([n * 3 // 4, n // 4], centers=[[-2, 0], [2.5, 0]], random_state=0)
    return X, y_true * (np.arange(n) % 4 == 0), y_true


def several_classes():
    X, y_true = make_blobs(450, centers=[[-3, 0], [3, 0], [0, 4]], random_state=0)
    return X, np.where(np.arange(450) < 30, y_true, -1), y_true


class Recorder(LinearSVC):
    def fit(self, X, y, sample_weight=None):
        self.seen_ = X, y, sample_weight
        return super().fit(X, y, sample_weight)


def test_the_band_from_zero_up_to_tau_is_left_out():
    top = band_width(np.array([-5, 0.5, 1, 3]), quantile=0.5)
    labels = label_by_band(np.array([-0.1, 0.0, 0.9, 1.0, 2.0]), 0, top)
    assert (labels.tolist(), top) == ([0, LEFT_OUT, LEFT_OUT, 1, 1], 1.0)


def test_each_class_has_its_own_tau():
    scores = np.array([[1, 0, 0], [2, 0, 0], [3, 0, 0], [0, 10, 0], [0, 20, 0]], dtype=float)
    labels, tau = label_by_class(scores, scores.argmax(axis=1), quantile=0.5)
    assert labels.tolist() == [LEFT_OUT, 0, 0, LEFT_OUT, 1]
    assert tau.tolist() == [2, 15, np.inf]


def test_a_favoured_class_is_held_to_its_share():
    scores = np.random.default_rng(0).normal([2, 0, 0], size=(2000, 3))
    labels = best_in_shares(scores, known=np.repeat([0, 1, 2], [2, 3, 5]))
    assert np.bincount(labels) / 2000 == pytest.approx([0.2, 0.3, 0.5], abs=0.01)


def test_zero_rounds_are_the_classifier_on_the_labelled_rows():
    X, s, _ = several_classes()
    ours = PMPURetrainer(LogisticRegression(), n_rounds=0).fit(X, s)
    plain = LogisticRegression().fit(X[s >= 0], s[s >= 0])
    assert ours.decision_function(X) == pytest.approx(plain.decision_function(X))


def test_with_no_tau_and_every_row_drawn_it_is_self_training():
    X, s, _ = several_classes()
    base = LogisticRegression(tol=1e-10, max_iter=1000)
    ours = PMPURetrainer(base, tau_quantile=0, n_rounds=3, sample_share=1, guard=False).fit(X, s)
    base.fit(X[s >= 0], s[s >= 0])
    for _ in range(3):
        base.fit(X, np.where(s >= 0, s, base.predict(X)))
    assert ours.decision_function(X) == pytest.approx(base.decision_function(X), abs=1e-3)


def test_the_history_describes_what_each_model_was_fitted_on():
    X, s, _ = positives_only()
    model = PMPURetrainer(Recorder(), n_rounds=4, guard=False, random_state=0).fit(X, s)
    stages = list(model.staged_decision_function(X[s == 0]))
    assert model.tau_ == pytest.approx(np.quantile(stages[0][stages[0] > 0], 0.75))
    history, n_known = model.trajectory_, s.sum()
    for t, fitted in enumerate(model.estimators_[1:]):
        rows, labels = (part[n_known:] for part in fitted.seen_[:2])
        scores = model.estimators_[t].decision_function(rows)
        assert scores[labels == 1].min() >= model.tau_ > 0 > scores[labels == 0].max()
        assert history.n_pseudo_labels[t].tolist() == np.bincount(labels).tolist()
        assert history.n_left_out[t] + len(labels) == round(0.75 * np.sum(s == 0))
        assert history.n_changed[t] == np.sum((stages[t] > 0) != (stages[t + 1] > 0))


@pytest.mark.parametrize("guard", [False, True])
@pytest.mark.parametrize(
    "base",
    [
        None,
        LogisticRegression(),
        RandomForestClassifier(5),
        GradientBoostingClassifier(n_estimators=10),
    ],
    ids=lambda base: type(base).__name__,
)
def test_each_of_the_papers_classifiers_finds_the_hidden_positives(base, guard):
    X, s, y_true = positives_only()
    model = PMPURetrainer(base, n_rounds=3, guard=guard, random_state=0).fit(X, s)
    assert f1_score(y_true[s == 0], model.predict(X[s == 0])) > 0.8


@pytest.mark.parametrize("problem", [positives_only, several_classes])
def test_sparse_input_gives_the_dense_result(problem):
    X, s, _ = problem()
    dense, thin = (
        PMPURetrainer(n_rounds=3, random_state=0).fit(rows, s).decision_function(rows)
        for rows in (X, sparse.csr_array(X))
    )
    assert thin == pytest.approx(dense, abs=1e-3)


def test_the_guard_holds_class_shares_and_caps_the_weight_of_guesses():
    X, s, _ = several_classes()
    model = PMPURetrainer(Recorder(), tau_quantile=0, n_rounds=2, guard=True, random_state=0)
    _, labels, weights = model.fit(X, s).estimators_[-1].seen_
    shares = np.bincount(labels[30:]) / len(labels[30:])
    assert shares == pytest.approx(np.bincount(s[:30]) / 30, abs=0.02)
    assert weights[30:].sum() == pytest.approx(weights[:30].sum() / 2)


def test_with_positives_only_the_guard_caps_the_guessed_positives_and_keeps_the_classes_ratio():
    X, s, _ = positives_only()
    model = PMPURetrainer(Recorder(), tau_quantile=0, n_rounds=1, random_state=0)
    _, labels, weights = model.fit(X, s).estimators_[-1].seen_
    guessed, by_class = slice(s.sum(), None), np.bincount(labels, weights)
    assert weights[guessed] @ labels[guessed] == pytest.approx(s.sum())
    assert by_class / by_class.sum() == pytest.approx(np.bincount(labels) / len(labels))


def test_a_classifier_without_weights_gets_as_many_rows_as_the_weights_add_up_to():
    for X, s, _ in (positives_only(), several_classes()):
        weighted, thinned = (
            PMPURetrainer(base, tau_quantile=0, n_rounds=1, random_state=0).fit(X, s).estimators_[1]
            for base in (Recorder(), make_pipeline(Recorder()))
        )
        _, labels, weights = weighted.seen_
        assert weights.min() < 0.8
        assert np.bincount(thinned[0].seen_[1]) == pytest.approx(
            np.bincount(labels, weights), abs=1
        )


@pytest.mark.parametrize(
    ("base", "seed"),
    [
        *[(None, seed) for seed in range(2)],
        (make_pipeline(StandardScaler(), LinearSVC()), 0),
        (KNeighborsClassifier(15), 0),
        (LinearDiscriminantAnalysis(), 0),
    ],
)
def test_by_default_it_keeps_finding_positives_when_a_tenth_are_known(base, seed):
    X, y_true = make_blobs([700, 300], centers=[[-1.5, 0], [1.5, 0]], random_state=seed)
    s = y_true * (np.arange(1000) % 10 == 0)
    flagged = PMPURetrainer(base, random_state=0).fit(X, s).predict(X)
    fully_labelled = LogisticRegression().fit(X, y_true).predict(X)
    assert f1_score(y_true, flagged) > f1_score(y_true, fully_labelled) - 0.1


def test_a_collapse_is_reported_and_the_guard_that_it_names_prevents_it():
    X, y_true = make_blobs([700, 300], centers=[[-0.8, 0], [0.8, 0]], random_state=1)
    s = y_true * (np.arange(1000) % 10 == 0)
    with pytest.warns(CollapseWarning, match="guard=True") as caught:
        model = PMPURetrainer(guard=False, random_state=0).fit(X, s)
    assert caught[0].filename == __file__
    assert model.collapsed_ and model.predict(X).mean() < 0.02
    assert not PMPURetrainer(random_state=0).fit(X, s).collapsed_


def test_flagging_few_rows_is_no_collapse_where_positives_are_rare():
    X, y_true = make_blobs([2000, 20], centers=[[-3, 0], [3, 0]], random_state=0)
    model = PMPURetrainer(n_rounds=5, random_state=0).fit(X, y_true * (np.arange(2020) % 2))
    assert not model.collapsed_ and model.predict(X).mean() < 0.02


def test_guarded_retraining_gains_on_digits_with_few_labels():
    X, y = load_digits(return_X_y=True)
    X, gains = (X - X.mean(axis=0)) / 35, []
    for seed in range(2):
        rng, s = np.random.default_rng(seed), np.full(len(y), -1)
        for digit in range(10):
            s[rng.choice(np.flatnonzero(y == digit), 3, replace=False)] = digit
        model = PMPURetrainer(tau_quantile=0, n_rounds=4, guard=True, random_state=seed).fit(X, s)
        first, *_, last = (np.mean(z.argmax(1) == y) for z in model.staged_decision_function(X))
        gains.append(last - first)
    assert np.mean(gains) > 0.04


class RightOnlyAtTheMedian(PMPURetrainer):
    def predict(self, X):
        return super().predict(X if self.tau_quantile == 0.5 else -X)


@pytest.mark.parametrize("problem", [positives_only, several_classes])
def test_cross_validation_picks_the_tau_that_predicts_best(problem):
    X, s, _ = problem()
    model = RightOnlyAtTheMedian(tau_quantile="cv", n_rounds=1, random_state=0).fit(X, s)
    assert model.tau_quantile_ == 0.5


def test_cross_validation_avoids_a_tau_that_collapses():
    X, y_true = make_blobs([350, 150], centers=[[-1.2, 0], [1.2, 0]], random_state=0)
    s = y_true * (np.arange(500) % 5 == 0)
    model = PMPURetrainer(tau_quantile="cv", n_rounds=5, guard=False, random_state=0).fit(X, s)
    assert f1_score(y_true, model.predict(X)) > 0.7


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tau_quantile": 2}, "from 0 to 1"),
        ({"n_rounds": -1}, "whole number"),
        ({"sample_share": 0}, "above 0"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        PMPURetrainer(**settings).fit(*positives_only()[:2])
