import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import InputError


def two_clusters(label_frequency, n=4000):
    rng = np.random.default_rng(0)
    y_true = rng.random(n) < 0.4
    X = rng.normal(size=(n, 2)) + 6 * y_true[:, None]
    return X, (y_true & (rng.random(n) < label_frequency)).astype(int), y_true


@pytest.mark.parametrize("label_frequency", [0.2, 0.5, 1.0])
def test_recovers_the_label_frequency_and_the_classes(label_frequency):
    X, s, y_true = two_clusters(label_frequency)
    model = ElkanNoto(DecisionTreeClassifier(max_depth=1)).fit(X, s)
    assert model.label_frequency_ == pytest.approx(label_frequency, abs=0.03)
    assert np.mean(model.predict(X) == y_true) > 0.98


def test_probabilities_stay_within_0_and_1_where_the_quotient_does_not():
    X, s, _ = two_clusters(0.2)
    model = ElkanNoto().fit(X, s)
    assert (model.estimator_.predict_proba(X)[:, 1] / model.label_frequency_).max() > 1
    chances = model.predict_proba(X)
    assert chances.min() >= 0 and chances.max() <= 1
    np.testing.assert_allclose(chances.sum(axis=1), 1)


def test_label_frequency_is_held_out_so_memorising_does_not_inflate_it():
    X, s, _ = two_clusters(0.3)
    model = ElkanNoto(KNeighborsClassifier(1)).fit(X, s)
    assert model.label_frequency_ == pytest.approx(0.3, abs=0.06)


def test_cv_takes_what_scikit_learn_does():
    X, s, _ = two_clusters(0.3, n=500)
    folds = StratifiedKFold(3)
    held_out = cross_val_predict(LogisticRegression(), X, s, cv=folds, method="predict_proba")
    expected = held_out[s == 1, 1].mean()
    for cv in (folds, list(folds.split(X, s))):
        assert ElkanNoto(cv=cv).fit(X, s).label_frequency_ == pytest.approx(expected)
    overlapping = ElkanNoto(cv=ShuffleSplit(3, test_size=0.3, random_state=0)).fit(X, s)
    assert overlapping.label_frequency_ == pytest.approx(expected, abs=0.05)
    with pytest.raises(InputError, match="holds out no known positive"):
        ElkanNoto(cv=[(np.arange(500), np.flatnonzero(s == 0))]).fit(X, s)


def test_sparse_input_and_other_marks_give_the_same_model():
    X, s, _ = two_clusters(0.3, n=500)
    other = ElkanNoto().fit(sparse.csr_array(X), 2 * s - 1)
    np.testing.assert_allclose(
        other.predict_proba(X), ElkanNoto().fit(X, s).predict_proba(X), atol=1e-6
    )
    assert set(other.predict(X)) == {-1, 1}


def test_names_the_remedy_for_unusable_input():
    X, s, _ = two_clusters(0.3, n=50)
    with pytest.raises(InputError, match="CalibratedClassifierCV"):
        ElkanNoto(LinearSVC()).fit(X, s)
    with pytest.raises(InputError, match="at least two known positives"):
        ElkanNoto().fit(X, np.arange(50) == 0)
