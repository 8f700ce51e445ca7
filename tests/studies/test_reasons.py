"""Reasons, on tables whose causes are known."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from pu_core import make_task, read_table
from pu_core.studies.reasons import Reasons, explain


def fitted(task, model):
    encoder = task.encoder()
    model.fit(encoder.fit_transform(task.X), task.y)
    return encoder, getattr(model, "decision_function", lambda Z: model.predict_proba(Z)[:, 1])


@pytest.fixture(scope="module")
def calls():
    """Rows 0 to 59 are positive for a long call, 60 to 119 for a channel, 120 to 179 for a gap."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(900, 30))).add_prefix("noise ")
    cause = np.minimum(np.arange(900) // 60, 3)
    frame["duration"] = np.where(cause == 0, 1120, rng.choice([100, 180, 260], 900))
    frame["channel"] = np.where(cause == 1, "fax", rng.choice(["web", "shop"], 900))
    frame["age"] = np.where(cause == 2, np.nan, rng.integers(20, 70, 900))
    return make_task(read_table(frame.assign(label=cause < 3)))


@pytest.mark.parametrize(
    "model", [LogisticRegression(), RandomForestClassifier(20, max_features=0.5, random_state=0)]
)
def test_the_first_reason_is_the_cause(calls, model):
    reasons = explain(calls, *fitted(calls, model), calls.X[:180])
    first = [line.split("; ")[0] for line in reasons.text]
    assert set(first[:60]) == {"duration 1,120 (typical 180)"}
    assert set(first[60:120]) == {"channel “fax” (under 1% of other rows)"}
    assert set(first[120:]) == {"age blank (under 1% of other rows)"}
    assert set(reasons.columns[:3]) == {"duration", "channel", "age"}
    assert np.mean(["noise" in line for line in reasons.text]) < 0.05


def test_reasons_are_the_three_largest_terms_of_a_linear_score_in_any_block(calls, monkeypatch):
    monkeypatch.setattr("pu_core.studies.reasons._BLOCK_CELLS", 20_000)
    monkeypatch.setattr("pu_core.studies.reasons.LEAST_SHARE", 0)
    encoder = calls.encoder().fit(calls.X)
    weights = np.r_[np.linspace(-1, 1, 30), np.zeros(len(encoder.sources_) - 30)]
    text = explain(calls, encoder, lambda Z: Z @ weights, calls.X[:100]).text
    Z = encoder.transform(calls.X)
    terms = (Z[:100] - np.median(Z[180:], axis=0)) * weights
    named = [list(map(int, re.findall(r"noise (\d+)", line))) for line in text]
    assert named == np.argsort(-terms)[:, :3].tolist()


def test_a_row_that_nothing_raises_has_no_reason(calls):
    encoder = calls.encoder().fit(calls.X)
    assert explain(calls, encoder, lambda Z: np.ones(len(Z)), calls.X[:2]).text == ["", ""]
    assert explain(calls, encoder, len, calls.X[:0]) == Reasons([], ())


def test_a_time_of_day_is_written_as_one():
    frame = pd.DataFrame(
        {"at": ["03:10", "14:30", "14:30", "16:00"] * 9, "label": [1, 0, 0, 0] * 9}
    )
    task = make_task(read_table(frame))
    text = explain(task, *fitted(task, LogisticRegression()), task.X[:1]).text
    assert text == ["at 3:10 (typical 14:30)"]


def test_text_is_explained_by_its_words():
    rng = np.random.default_rng(0)
    filler = ["the", "lid", "came", "late", "and", "was", "blue", "but", "works", "well"]
    texts = [" ".join(rng.choice(filler, 8)) for _ in range(300)]
    texts[:60] = [
        f"{text} {word}" for text, word in zip(texts, ["Smoke", "4471"] * 30, strict=False)
    ]
    task = make_task(read_table(pd.DataFrame({"note": texts, "label": np.arange(300) < 60})))
    reasons = explain(task, *fitted(task, LogisticRegression(C=10)), task.X[:2])
    assert reasons.text == ["note has “smoke”", "note has 4 digits in a row"]
    encoder = task.encoder().fit(task.X)
    reasons = explain(task, encoder, lambda Z: np.ravel(Z.sum(axis=1)), task.X[:1])
    assert reasons.text == ["note has “smoke”"]


@pytest.mark.parametrize("last", [9, 90_000])
def test_a_libsvm_row_is_explained_by_its_features(last):
    task = make_task(read_table(b"1 2:1 %d:3\n0 2:1\n0 1:1 2:1\n" % last * 9))
    text = explain(task, *fitted(task, LogisticRegression()), task.X[:1]).text
    assert text == [f"feature {last} is 3 (typical 0)"]


@pytest.mark.parametrize(
    ("long", "short", "said"),
    [
        ("2h 30m", "1h 5m", "wait 2:30 (typical 1:05)"),
        ("14:05", "09:30", "wait 14:05 (typical 9:30)"),
        (pd.Timedelta(days=12), pd.Timedelta(days=4), "wait 12 days (typical 4 days)"),
        ("90 m", "5 m", "wait 90 (typical 5)"),
    ],
)
def test_a_duration_is_not_given_as_bare_seconds(long, short, said):
    frame = pd.DataFrame({"wait": [long] * 10 + [short] * 30, "label": [1] * 10 + [0] * 30})
    task = make_task(read_table(frame, kinds={"wait": "number"}), "label")
    assert explain(task, *fitted(task, LogisticRegression()), task.X[:1]).text == [said]
