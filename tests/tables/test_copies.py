import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pu_core.tables.copies import find_records, seen_in_training


def rows(n, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(n, 5))), (rng.random(n) < 0.3).astype(int)


def ticks(n, seed=0, columns=3):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(2, size=(n, columns)))
    return X, (rng.random(n) < 0.2 + 0.5 * X[0]).to_numpy(int)


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("times", [(4, 4), (1, 6), (3, 1), (30, 30)], ids=str)
def test_copies_share_a_record_whichever_class_is_copied(form, times):
    X, y = rows(40)
    source = np.repeat(np.arange(40), np.take(times, y))
    assert list(find_records(form(X.to_numpy()[source]), y[source])) == list(source)


def test_rows_that_only_look_alike_are_records_of_their_own():
    X, y = ticks(400)
    for labels in y, (X[0] & X[1]).to_numpy():
        assert list(find_records(X, labels)) == list(range(400))
    for levels in 4, 20:
        level = np.arange(400) % levels
        assert list(find_records(np.eye(levels)[level], y * (level == 0))) == list(range(400))


@pytest.mark.parametrize("copies", [1, 4])
def test_training_rows_are_found_among_test_rows(copies):
    (X, y), (fresh, fresh_y) = rows(100), rows(20, seed=1)
    training = pd.concat([X] * copies), np.tile(y, copies)
    seen = seen_in_training(*training, pd.concat([fresh, X[:30]]), np.r_[fresh_y, y[:30]])
    assert list(seen) == [False] * 20 + [True] * 30
    assert not seen_in_training(*training, fresh, fresh_y).any()


@pytest.mark.parametrize("columns", [3, 8, 12])
def test_lookalikes_are_not_training_rows_unless_the_table_is_given_twice(columns):
    training = ticks(400, 0, columns)
    assert not seen_in_training(*training, *ticks(400, 1, columns)).any()
    assert seen_in_training(*training, *training).all()
