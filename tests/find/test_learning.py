"""A ranking that learns from answers."""

import numpy as np
import pandas as pd
import pytest

from pu_core.studies.find.answers import latest, make_answers
from pu_core.studies.find.conclusion import Conclusion, conclude
from pu_core.studies.find.search import learn, search_rows


def quiet(done):
    pass


@pytest.fixture(scope="module")
def two_kinds(task_of):
    """Positives are high in a or in b, the known ones in a. The first search, and the kinds."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, 900, p=[0.8, 0.1, 0.1])
    frame = pd.DataFrame(rng.normal(size=(900, 3)) + 5 * np.eye(3)[kind] * [0, 1, 1]).round(3)
    frame = frame.set_axis(["noise", "a", "b"], axis=1)
    task = task_of(frame.assign(known=1 * ((kind == 1) & (rng.random(900) < 0.4))))
    return search_rows(task, np.empty(0, int), quiet), kind


def test_a_few_answers_bring_a_new_kind_of_positive_to_the_top(two_kinds):
    first, kind = two_kinds
    rows = np.flatnonzero(kind == 2)[:8]
    learnt = learn(first, make_answers(rows, answer=1), quiet)
    before, after = (np.sum(kind[search.order[:160]] == 2) for search in (first, learnt))
    assert before < 30 and after > 0.8 * np.sum(kind == 2)
    assert {"a", "b"} <= {driver.column for driver in learnt.drivers}
    assert learnt.assumed == first.assumed
    assert learn(first, make_answers(rows), quiet) is first


def test_what_is_found_after_a_draw_comes_off_a_count_that_learning_leaves_alone(two_kinds):
    first, kind = two_kinds
    findings, totals = conclude(first, make_answers([])), []
    for step, n in (Conclusion.draw, 80), (Conclusion.likeliest, 40), (Conclusion.likeliest, 40):
        rows = step(findings, n)
        given = {"answer": 1.0 * (kind[rows.row] > 0), "time": findings.count.time}
        checks = latest(findings.count.lines, rows.assign(**given))
        findings = conclude(learn(first, checks, quiet), checks)
        totals.append(findings.n_confirmed + findings.left.estimate)
    assert findings.n_confirmed > 95 and totals == pytest.approx([totals[0]] * 3, rel=0.08)
    assert findings.hidden.low <= np.sum(kind[first.order] > 0) <= findings.hidden.high


def test_answers_at_random_do_not_lift_their_own_rows(two_kinds):
    first, kind = two_kinds
    rows = np.flatnonzero(kind == 0)[:200]
    scores = learn(first, make_answers(rows, answer=np.arange(200) % 2), quiet).scores[rows]
    assert scores[1::2].mean() == pytest.approx(scores[::2].mean(), abs=0.04)


def test_confirmed_positives_count_towards_those_that_a_ranking_needs(make_table, task_of):
    frame, truth = make_table(400)
    frame.loc[frame.known.cumsum() > 5, "known"] = 0
    first = search_rows(task_of(frame), np.empty(0, int), quiet)
    found = np.flatnonzero(truth & (frame.known == 0))
    few, enough = (learn(first, make_answers(found[:n], answer=1), quiet) for n in (9, 10))
    assert (first.verdict, few.verdict) == ("too_few_positives",) * 2
    assert enough.verdict == "ok" and enough.assumed is None
    assert truth[enough.order[:80]].mean() > 0.9
