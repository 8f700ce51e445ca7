import numpy as np
import pandas as pd
import pytest

from pu_core.studies.find import find_positives, ranking
from pu_core.tables import make_task, read_table


@pytest.fixture(scope="module", autouse=True)
def small_forests():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "TREES", 20)
        yield


@pytest.fixture(scope="session")
def make_table():
    """A frame in which x0 and colour bear on the class, and the true classes."""

    def make(n=800, shift=4.0, labelled=0.35, obvious=False):
        rng = np.random.default_rng(0)
        truth = rng.random(n) < 0.3
        frame = pd.DataFrame(rng.normal(size=(n, 4)).round(4)).add_prefix("x")
        frame["x0"] = (frame.x0 - shift * truth).round(4)
        frame["colour"] = np.where(rng.random(n) < 0.3 + 0.1 * shift * truth, "red", "blue")
        if obvious:
            labelled = frame.x0.where(truth).rank(ascending=False, pct=True).fillna(0) ** 3
        return frame.assign(known=1 * (truth & (rng.random(n) < labelled))), truth

    return make


@pytest.fixture(scope="session")
def task_of():
    return lambda frame, **choices: make_task(read_table(frame), "known", **choices)


@pytest.fixture(scope="module")
def obvious(make_table, task_of, small_forests):
    """A table whose obvious positives were labelled first: its frame, classes and findings."""
    frame, truth = make_table(1500, shift=3, obvious=True)
    frame.insert(0, "id", [f"{i:05}" for i in range(len(frame))])
    frame.insert(1, "filed", pd.date_range("2024-01-01", periods=len(frame)).strftime("%Y-%m-%d"))
    return frame, truth, find_positives(task_of(frame))
