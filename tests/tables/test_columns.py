"""Which columns are used, as what, and how well each tells the classes apart."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from benchmarks.data import orders
from pu_core import InputError
from pu_core.tables import make_task, read_table

N = 900
RNG = np.random.default_rng(0)
Y = RNG.random(N) < 0.15
LUCK = RNG.random(N)
ROWS = pd.DataFrame({"useful": 2 * Y + RNG.normal(size=N), "noise": RNG.normal(size=N)})
USUAL = ("useful", "noise")


def task_of(label=Y, **columns):
    return make_task(read_table(ROWS.assign(**columns, label=1 * label)))


def undone(task, option):
    [note] = (note for note in task.notes if note.option == option and note.undo)
    return note.undo


@pytest.mark.parametrize(
    "cells",
    [
        np.where(Y, RNG.choice(["price", "moved"], N), None),
        np.where(Y & (LUCK < 0.1), "price", None),
        np.where(Y ^ (LUCK < 0.03), LUCK, np.nan),
        np.where(Y, [f"left us over the price of item {i}" for i in range(N)], None),
        np.where(~Y & (LUCK < 0.7), pd.date_range("2024", periods=N).astype(str), None),
        Y * (LUCK < 0.5) * RNG.uniform(1, 9, N),
        np.where(Y, RNG.choice(["lost", "closed"], N), RNG.choice(["open", "paused"], N)),
        np.where(Y, 2, RNG.choice([1, 3], N)),
        1 * ~Y,
    ],
)
def test_a_column_that_gives_the_label_away_is_left_out_until_it_is_included(cells):
    task = task_of(after=cells)
    assert task.features == tuple(task.X) == USUAL
    assert "“after”" in task.description
    again = make_task(task.table, include=undone(task, "include"))
    assert again.features == (*USUAL, "after")
    assert "include=['after']" in again.python_source()


@pytest.mark.parametrize("of_positives", [True, False])
def test_columns_that_give_the_label_away_together_are_left_out(of_positives):
    part = np.where(of_positives == Y, RNG.integers(0, 6, N), -1)
    causes = {f"cause {k}": 1 * (part == k) for k in range(6)}
    assert task_of(**causes, rare=1 * (LUCK < 0.02)).features == (*USUAL, "rare")


def test_strong_columns_preconditions_and_rare_words_are_no_leaks():
    columns = {
        "symptom": 1 * (np.where(Y, 0.9, 0.05) > LUCK),
        "male": 1 * (Y | (LUCK < 0.5)),
        "tested": np.where(np.where(Y, 0.7, 0.2) > LUCK, LUCK, np.nan),
        **{f"word {k}": 1 * (Y & (RNG.random(N) < 0.1)) for k in range(40)},
    }
    task = task_of(**columns)
    assert (task.features, task.separating) == ((*USUAL, *columns), ())


@pytest.mark.parametrize("cells", [Y + LUCK, -(Y + LUCK), 5 * Y + RNG.integers(0, 5, N)])
def test_a_measurement_that_separates_the_classes_stays_in(cells):
    task = task_of(length=cells)
    assert (task.features, task.separating, task.group) == ((*USUAL, "length"), ("length",), None)


def test_a_leak_stays_if_it_is_all_there_is():
    task = make_task(read_table(pd.DataFrame({"colour": np.where(Y, "red", "blue"), "label": Y})))
    assert task.features == task.separating == ("colour",)


def test_a_leak_is_judged_by_groups():
    rows = orders(0, 0)
    rows["branch"] = "B" + rows.income.astype(str)
    assert {"income", "branch"} < set(make_task(read_table(rows), "truth").features)
    assert "branch" not in make_task(read_table(rows), "truth", group="").features
    rows["reason"] = np.where(rows.truth, "price", None)
    assert "reason" not in make_task(read_table(rows), "truth").features


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        (np.cumsum(RNG.geometric(0.7, N)), True),
        (np.cumsum(RNG.integers(5, 500, N))[::-1], True),
        (np.argsort(LUCK < 0.3, kind="stable"), True),
        (np.r_[np.nan, 5, np.arange(5, N + 3)], True),
        (np.r_[np.arange(N - 200), np.arange(200)], True),
        (np.sort(RNG.lognormal(14, 1, N).round()), False),
        (np.sort(RNG.integers(18, 80, N)), False),
        (RNG.permutation(N), False),
    ],
)
def test_a_column_that_only_follows_the_rows_order_is_left_out(cells, counts):
    assert ("v" not in task_of(v=cells).features) == counts


def coded(values, name):
    which = RNG.integers(0, len(values), N)
    return {name: np.array(values)[which]}, np.where(which % 7 % 3 == 0, 0.7, 0.05) > LUCK


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("merchant", 4000 + 97 * np.arange(30)),
        ("region", range(1, 7)),
        ("diagnosis_code", [f"I{k}" for k in range(40)]),
        ("product_id", [f"P{k}" for k in range(40)]),
    ],
)
def test_a_repeating_code_is_a_category_in_new_rows_and_kept_pipelines_too(name, values):
    columns, y = coded(values, name)
    task = task_of(y, **columns)
    assert (task.group, task.X[name].dtype) == (None, "category")
    model = make_pipeline(task.encoder(), LogisticRegression()).fit(task.X, task.y)
    new = ROWS.assign(**columns)
    scores = pickle.loads(pickle.dumps(model)).decision_function(new)
    assert roc_auc_score(y, scores) > 0.8
    np.testing.assert_allclose(model.decision_function(task.new_rows(new).X), scores)


def test_a_code_is_a_number_again_if_the_user_says_so():
    columns, y = coded(range(30), "v")
    kinds = undone(task_of(y, **columns), "kinds")
    assert make_task(read_table(ROWS.assign(**columns, label=y), kinds=kinds)).X.v.dtype == float


@pytest.mark.parametrize(
    "risk", [lambda a: a / 80, lambda a: a > 60, lambda a: (a / 35 - 1.4) ** 2]
)
def test_a_whole_number_with_a_trend_or_a_curve_stays_a_number(risk):
    age = RNG.integers(18, 80, N)
    assert task_of(risk(age) > LUCK, age=age).X.age.dtype == float


@pytest.mark.parametrize("name", ["Freq", "people"])
def test_a_table_of_counts_is_refused_with_the_way_out(name):
    cells = pd.MultiIndex.from_product([[1, 2, 3], ["f", "m"], ["old", "young"], ["yes", "no"]])
    rows = cells.to_frame(False, ["deck", "sex", "age", "outcome"])
    rows[name] = 7 * np.arange(24) % 19
    with pytest.raises(InputError, match=f"these 24 stand for {rows[name].sum()} cases"):
        make_task(read_table(rows))
    assert name in make_task(read_table(rows), include=name).features
    assert len(make_task(read_table(rows.loc[rows.index.repeat(rows.pop(name))])).y) > 200


def test_only_the_columns_asked_for_are_used():
    table = task_of(copy=Y, other=LUCK).table
    task = make_task(table, only=["Other", "copy"])
    assert (task.features, task.separating) == (("copy", "other"), ("copy",))
    assert make_task(table, **task.choices).fingerprint == task.fingerprint


def test_every_column_has_a_role_and_a_held_out_auc():
    words = np.where(Y & (LUCK < 0.6), "smoke came out of part", "all is well with part")
    task = task_of(
        id=[f"R{i}" for i in range(N)],
        reason=np.where(Y, "price", None),
        ring=np.where(Y, 0.3, 3) * RNG.normal(size=N),
        town=RNG.choice([f"town {k}" for k in range(200)], N),
        vector=[f"[{a:.2f}, {b:.2f}, 0.5, 1.5]" for a, b in ROWS.to_numpy()],
        note=[f"{text} x{i}" for i, text in enumerate(words)],
    )
    columns = task.columns.set_index("name")
    assert list(columns.index[:2]) == ["label", "reason"]
    roles = columns.role[["label", "reason", "id", "town", "note"]]
    assert list(roles) == ["label", "left out", "identifier", "category", "text"]
    assert (columns.missing["reason"], columns.auc["reason"]) == ((~Y).sum(), 1)
    assert columns.auc[["useful", "vector"]].to_numpy() == pytest.approx(norm.cdf(2**0.5), abs=0.03)
    assert columns.auc["ring"] > 0.85
    assert columns.auc["note"] == pytest.approx(0.8, abs=0.05)
    assert columns.auc[["noise", "town", "id"]].to_numpy() == pytest.approx(0.5, abs=0.07)


def test_the_auc_is_held_out_by_groups():
    table = read_table(orders(0, 0).drop(columns="known"))
    grouped, apart = (make_task(table, group=g).columns.set_index("name") for g in (None, ""))
    assert (grouped.role["customer_id"], grouped.auc["customer_id"]) == ("group", 0.5)
    assert apart.auc["customer_id"] > 0.95


def test_a_distributions_bins_reach_from_the_least_value_to_the_greatest():
    values = np.r_[-500, np.arange(5998) % 101, 900]
    task = make_task(read_table(pd.DataFrame({"n": values, "label": np.arange(6000) % 2})))
    first, second, *_, last = task.distribution("n")["bins"]
    assert (first.split(" to "), last.split(" to ")[1]) == (["-500", second.split()[0]], "900")


def test_a_distribution_of_counts_has_no_empty_bin():
    counts = np.r_[np.arange(992) % 7, 7:15]
    task = make_task(read_table(pd.DataFrame({"n": counts, "label": np.arange(1000) % 2})))
    assert all(task.distribution("n")["positive"])


def test_a_distribution_shares_out_each_class():
    rows = {"n": [1, 1, 2, None, 2, 2], "c": [*"aabbb", None], "label": [1, 1, 0, 0, 0, 0]}
    task = make_task(read_table(pd.DataFrame(rows)))
    assert task.distribution("n") == {
        "bins": ["1", "2"],
        "ordered": True,
        "positive": [1, 0],
        "other": [0, 0.75],
        "missing": {"positive": 0, "other": 0.25},
    }
    assert task.distribution("c")["bins"] == ["b", "a"]
    assert task.columns.auc.isna().all()


@pytest.mark.parametrize("source", ["example:claims", "example:reviews", b"1 1:2\n0 2:1\n" * 9])
def test_any_kind_of_column_can_be_drawn(source):
    task = make_task(read_table(source))
    assert task.columns.auc[1:].between(0.3, 1).all()
    for name in task.columns.name:
        shown = task.distribution(name)
        assert sum(shown["other"]) + shown["missing"]["other"] == pytest.approx(1, abs=0.01)
