import json

import pytest

from pages.penalties.tabs import EXERCISES
from pu_core import compare_penalties, make_task, read_table


def scene_of(app):
    messages = (json.loads(element.proto.json) for element in app.get("bidi_component"))
    return next(message for message in messages if "stops" in message)


def test_the_address_sets_the_table_the_cost_C_and_the_setting_in_use(open_page):
    settings = {"miss_cost": 5, "ratio": 3, "cut_off": -0.25, "C": 10}
    app = open_page("penalties", table="machines", **{k: str(v) for k, v in settings.items()})
    expected = compare_penalties(make_task(read_table("example:machines")), **settings).to_dict()
    applied = scene_of(app)["choices"][-1]
    _, alarms, missed, _ = applied["counts"]
    assert applied["setting"] == {"ratio": 3, "cut_off": -0.25}
    assert 5 * missed + alarms == expected["by_hand"]["cost"]
    assert not app.error
    assert not any("exercise" in fold.label for fold in app.expander)


def test_a_link_that_tunes_a_ratio_with_no_rule_still_opens(open_page):
    app = open_page("penalties", table="machines", ratio="3", cut_off="tuned", split="no such")
    assert scene_of(app)["start"] == {"ratio": 3, "cut_off": 0}


def test_on_churn_a_lower_threshold_finds_as_many_as_count_for_about_as_many_false_alarms():
    [question] = EXERCISES
    rows = compare_penalties(make_task(read_table("example:churn"))).predictions()
    positives, negatives = (rows[rows.churned == value] for value in ("yes", "no"))
    threshold = positives.uniform_score.nlargest(positives.count_prediction.sum()).min()
    alarms = (negatives.uniform_score >= threshold).sum()
    assert question.choices[question.right] == "About as many as count"
    assert alarms == pytest.approx(negatives.count_prediction.sum(), rel=0.25)
