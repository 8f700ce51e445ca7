"""Known positives that are all from one period."""

import numpy as np
import pandas as pd
import pytest

from pu_core import find_positives
from pu_core.studies.find.lag import allow_for_lag, count_with_lag
from pu_core.tables.messages import AmbiguityError


def claims(looked_at, n=1500, shift=4):
    """Half of the frauds are known where ``looked_at`` is 1. Only the amount bears on fraud."""
    rng, time = np.random.default_rng(0), np.linspace(0, 1, n)
    fraud = rng.random(n) < 0.2
    rows = pd.DataFrame({"amount": rng.normal(shift * fraud), "days_open": 1000.5 * (1 - time)})
    rows["filed"] = pd.Timestamp("2022-01-01") + pd.to_timedelta((1000 * time).round(), "D")
    return rows.assign(known=1 * (fraud & (rng.random(n) < looked_at(time) / 2))), fraud


def test_rows_later_than_every_known_positive_are_still_found(task_of):
    rows, fraud = claims(lambda time: time < 0.5)
    findings = find_positives(task_of(rows))
    assert findings.to_frame().pu_flag[750:][fraud[750:]].mean() > 0.85
    assert findings.hidden.estimate == pytest.approx(fraud.sum() - rows.known.sum(), rel=0.2)
    [note] = [note for note in findings.warnings if note.option == "lag"]
    assert f"“filed” up to {rows.filed[rows.known == 1].max().date()}." in note
    assert note.undo is False


@pytest.mark.parametrize(
    ("looked_at", "choices", "share"),
    [
        (lambda time: 1, {}, 1),
        (lambda time: time < 0.5, {"lag": False}, 1),
        (lambda time: time < 0.5, {"group": ""}, 0.5),
        (lambda time: time > 0.7, {}, 0.3),
        (lambda time: abs(time - 0.5) < 0.2, {}, 0.4),
        (lambda time: np.clip(1.5 - 2 * time, 0.02, 1), {}, 0.65),
    ],
)
def test_only_the_period_that_was_investigated_is_learnt_from(task_of, looked_at, choices, share):
    task, train_mask = allow_for_lag(task_of(claims(looked_at)[0], **choices))
    assert train_mask.mean() == pytest.approx(share, abs=0.08)
    assert ("filed" in task.features) == (share == 1)


def test_a_date_that_may_be_the_cause_is_asked_about(task_of):
    rng = np.random.default_rng(0)
    idle = rng.integers(0, 700, 1000)
    churned = idle > 500
    rows = pd.DataFrame({"last_order": pd.Timestamp("2025-01-01") - pd.to_timedelta(idle, "D")})
    rows = rows.assign(basket=rng.normal(churned / 2), known=churned & (rng.random(1000) < 0.4))
    with pytest.raises(AmbiguityError, match="Have the newer rows been investigated") as asked:
        find_positives(task_of(rows))
    assert (asked.value.option, set(asked.value.choices)) == ("lag", {True, False})
    hidden = find_positives(task_of(rows, lag=False)).hidden
    assert hidden.estimate == pytest.approx(churned.sum() - rows.known.sum(), rel=0.15)
    assert allow_for_lag(task_of(rows, lag=True))[0].features == ("basket",)


def test_turning_lag_off_keeps_the_groups(task_of):
    rows = claims(lambda time: time < 0.5)[0].iloc[np.arange(1500) // 4 * 4].reset_index(drop=True)
    rows["customer_id"] = [f"C{i // 4:03}" for i in range(1500)]
    task, train_mask = allow_for_lag(task_of(rows, lag=False))
    assert task.group == "customer_id" and train_mask.all()


def test_a_period_that_holds_only_known_positives_needs_the_other_rows(task_of):
    rows = claims(lambda time: 0)[0].assign(known=1 * (np.arange(1500) < 300))
    task, train_mask = allow_for_lag(task_of(rows, lag=True))
    assert train_mask.all() and "filed" not in task.features


def test_the_range_holds_though_later_rows_have_more_positives():
    rng, later, holds = np.random.default_rng(0), np.arange(1500) >= 600, []
    for _ in range(15):
        y = rng.random(1500) < 0.15 + 0.15 * later
        s = 1 * (y & ~later & (rng.random(1500) < 0.5))
        hidden = count_with_lag(rng.normal(4 * y), s, np.arange(1500), ~later)
        holds.append(hidden.low <= y.sum() - s.sum() <= hidden.high)
    assert sum(holds) >= 12
