"""Models that each release fitted and saved with joblib, beside the scores that it gave."""

import json
from pathlib import Path

import joblib
import pandas as pd
import pytest
from sklearn.base import clone

from pu_core import make_task, read_table
from tests.released.promises import RELEASES

FILES = Path(__file__).parent
TICKETS = FILES / "tickets.csv"

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def recorded(release):
    return json.loads((FILES / release / "pickled.json").read_text("utf-8"))


@pytest.mark.parametrize("release", RELEASES)
def test_saved_estimators_give_their_scores_and_can_be_cloned(release):
    points, scores = recorded(release)["points"], recorded(release)["estimators"]
    for name, model in joblib.load(FILES / release / "estimators.joblib").items():
        if name == "ElkanNoto":
            assert model.predict_proba(points)[:, 1] == pytest.approx(scores[name], abs=1e-5)
        else:
            assert model.decision_function(points) == pytest.approx(scores[name], abs=1e-5)
        assert repr(clone(model)) == repr(model)


@pytest.mark.parametrize("name", ["text-and-dates", "dates"])
@pytest.mark.parametrize("release", ["c06bee6", "af412ad"])
def test_a_saved_pipeline_gives_its_scores(release, name):
    pipeline = recorded(release)["pipelines"][name]
    model = joblib.load(FILES / release / f"{name}.joblib")
    task = make_task(read_table(TICKETS), "urgent", "yes", exclude=pipeline["exclude"])
    # Since af412ad a pipeline also takes rows as pandas reads them.
    for rows in [task.X, pd.read_csv(TICKETS)] if release == "af412ad" else [task.X]:
        assert model.decision_function(rows[:12]) == pytest.approx(pipeline["scores"], abs=1e-5)
        assert list(model.predict(rows[:12])) == [int(score > 0) for score in pipeline["scores"]]
