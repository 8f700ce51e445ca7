from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from benchmarks.penalties import with_regions
from pu_core import PenaltyComparison, make_task, read_table
from pu_core.studies.penalties.columns import MOST_SLICES, best_pair, slice_column
from tests.penalties.made_up import decided, frame, task_of

RNG = np.random.default_rng(0)


def test_a_level_whose_positives_look_like_negatives_is_named_with_its_rates():
    rows = with_regions(0, planted=True)
    decision = decided(make_task(read_table(rows), "label"))
    missed = pd.Series(~decision.recommended.flags)[rows.label].groupby(rows.region == "a")
    assert decision.weak_spots[0].to_dict() == {
        "column": "region",
        "value": "a",
        "kind": "missed",
        "rate": pytest.approx(missed.mean()[True]),
        "rate_elsewhere": pytest.approx(missed.mean()[False]),
    }
    assert {spot.kind for spot in decision.weak_spots} == {"missed", "false_alarm"}
    assert "Where “region” is “a”, the model misses" in repr(PenaltyComparison(decision))


@pytest.mark.parametrize("copies", [1, 12])
def test_noise_is_not_named_even_if_each_customer_has_many_rows(copies):
    for seed in range(4):
        people = with_regions(seed, planted=False)[: 1500 // copies].rename("C{}".format)
        rows = pd.concat([people] * copies).rename_axis("customer").reset_index()
        rows["x0"] += np.random.default_rng(seed).normal(0, 0.05, len(rows))
        task = make_task(read_table(rows), "label", group="customer" if copies > 1 else "")
        assert all(spot.column.startswith("x") for spot in decided(task).weak_spots)


@pytest.mark.parametrize(
    "values",
    [
        RNG.normal(size=500),
        1e9 + RNG.random(500),
        RNG.normal(size=500) * 1e-9,
        np.where(RNG.random(500) < 0.9, 0, RNG.exponential(50, 500)),
        np.where(RNG.random(500) < 0.9, 999, RNG.integers(0, 20, 500)),
        np.where(RNG.random(500) < 0.9, 0, RNG.normal(size=500)),
        np.where(RNG.random(500) < 0.2, np.nan, RNG.integers(0, 9, 500)),
    ],
)
def test_a_range_holds_the_rows_that_its_label_says(values):
    slicing = slice_column(pd.Series(values, dtype=float))
    assert 2 <= len(slicing.labels) == len(set(slicing.codes)) <= 5
    for code, label in enumerate(slicing.labels):
        said = f" {label} ".split(" ")
        low = float(said[said.index("over") + 1]) if "over" in said else -np.inf
        high = float(said[said.index("to") + 1]) if "to" in said else np.inf
        inside = np.isnan(values) if label == "(blank)" else (low < values) & (values <= high)
        assert list(inside) == list(slicing.codes == code)


def test_rare_levels_are_pooled_and_dates_are_written_as_dates():
    levels = [*np.repeat([f"L{i}" for i in range(20)], np.arange(30, 10, -1)), "Ann", None]
    labels = slice_column(pd.Series(levels, dtype="category")).labels
    assert labels[:2] + labels[-2:] == ("L0", "L1", "(rarer values)", "(blank)")
    assert len(labels) == MOST_SLICES
    days = pd.Series(pd.date_range("2025-01-01", periods=100), dtype="datetime64[s]")
    assert slice_column(days).labels[0] == "up to 2025-01-26"
    assert slice_column(pd.Series([2.0, 1.0, 2.0] * 10)).labels == ("1", "2")


def test_the_best_pair_is_best_together_and_need_not_be_best_alone():
    rows = frame(n=500, d=6, signal=0.5)
    rows = rows.assign(e=rows.e + (rows.label == "yes") / 2, f=rows.e + rows.f / 50)
    task = task_of(rows)
    ranks = task.X.rank()

    def explained(pair):
        return LinearRegression().fit(ranks[list(pair)], task.y).score(ranks[list(pair)], task.y)

    assert set(best_pair(task)) == set(max(combinations(ranks, 2), key=explained)) == {"e", "f"}
    assert best_pair(task_of(rows[["a", "label"]].assign(few=np.arange(500) % 3))) is None


def test_the_model_leans_on_the_true_causes_in_order():
    rows = frame(signal=0).assign(label=lambda t: np.where(t.c + 40 * t.a > 80, "yes", "no"))
    drivers = PenaltyComparison(decided(task_of(rows))).drivers
    assert [(d.column, d.direction) for d in drivers[:2]] == [("c", "higher"), ("a", "higher")]
