import numpy as np
import pandas as pd
import pytest

from benchmarks.data import customers
from pu_core import make_task, read_table
from pu_core.studies.practice import hide_positives


@pytest.mark.parametrize("obvious_first", [False, True])
def test_a_group_is_hidden_whole(obvious_first):
    frame = customers(1, signal=0).drop(columns="known")
    task = make_task(read_table(frame), "truth", "1", group="customer_id")
    practice, truth = hide_positives(task, 0.75, obvious_first)
    known = frame.assign(known=practice.y)[truth == 1].groupby("customer_id").known
    assert known.nunique().max() == 1 < known.size().max()
    assert practice.y.sum() / truth.sum() == pytest.approx(0.25, abs=0.03)


def test_obvious_first_leaves_the_positives_far_from_the_negatives_known():
    x = np.random.default_rng(0).normal(size=600)
    task = make_task(read_table(pd.DataFrame({"x": x, "y": 1 * (x > 0)})), "y", "1")
    at_random, obvious = (x[hide_positives(task, 0.75, way)[0].y == 1] for way in (False, True))
    assert len(obvious) == len(at_random) == round(np.sum(x > 0) / 4)
    assert obvious.mean() > 1.3 * at_random.mean()
