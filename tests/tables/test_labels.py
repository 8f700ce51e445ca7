"""Which column is the label, which value is positive, and which rows are known negatives."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pu_core import InputError
from pu_core.tables import make_task, read_table
from pu_core.tables.messages import AmbiguityError


def table_of(**columns):
    n = len(next(iter(columns.values())))
    frame = pd.DataFrame({"size": np.random.default_rng(0).normal(size=n), **columns})
    return read_table(frame.to_csv(index=False).encode())


def labelled(counts):
    return table_of(label=np.repeat(list(counts), list(counts.values())))


def warnings_of(task):
    return " ".join(note for note in task.notes if note.warning)


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        (["1", "1", "0"], [1, 1, 0]),
        (["+1", "1.0", "-1"], [1, 1, 0]),
        (["1", "1", "2"], [0, 0, 1]),
        (["Yes", " yes", "Y", "NO"], [1, 1, 1, 0]),
        (["Yes", "Y", "no", "maybe"], [1, 1, 0, 0]),
        (["TRUE", "true", "false"], [1, 1, 0]),
        (["Sick ", "well", "WELL", "sick", "well"], [1, 0, 0, 1, 0]),
        (["M", "F", "M"], [0, 1, 0]),
        (["F", "N", "N"], [1, 0, 0]),
        (["T", "Y", "Y"], [1, 0, 0]),
        (["P", "P", "N"], [1, 1, 0]),
        (["p", "p", "e"], [0, 0, 1]),
        (["+", "+", "-"], [1, 1, 0]),
        (["fraud", "fraud", "not fraud"], [1, 1, 0]),
        (["high", "low", "high.", "low.", "low"], [1, 0, 1, 0, 0]),
        (["1", "", "1"], [1, 0, 1]),
        (["1", "?", "1"], [1, 0, 1]),
        (["x", "", "x"], [1, 0, 1]),
        (["x", "NA", "x"], [1, 0, 1]),
        (["x", "", "yes", "✓"], [1, 0, 1, 1]),
        (["fault-free", "fault-free", "broken"], [0, 0, 1]),
        (["None", "Cracked", "Cracked"], [0, 1, 1]),
        (["a", "a", "b", "c", "c"], [0, 0, 1, 0, 0]),
        (["yes", "no", "NA", ""], [1, 0]),
    ],
)
def test_the_positive_value_is_proposed(labels, y):
    assert make_task(table_of(label=labels)).y.tolist() == y


@pytest.mark.parametrize("positive", [1, "1.0", "+1", " 1 ", True, "YES"])
def test_the_label_and_positive_value_are_matched_forgivingly(positive):
    table = table_of(label=[0, 1, 0])
    for label in (" LABEL ", 2, "2"):
        assert make_task(table, label, positive).y.tolist() == [0, 1, 0]


@pytest.mark.parametrize("word", ["NA", "n.a.", "unknown", "-", "Not checked", "pending"])
def test_a_word_for_no_label_is_a_blank_unless_it_is_asked_for(word):
    table = labelled({"left": 8, "stayed": 16, word: 6})
    task = make_task(table)
    assert (task.positive, len(task.y)) == ("left", 24)
    assert f"6 rows with a blank “label” (or “{word}”): left out" in warnings_of(task)
    assert make_task(table, positive=word).y.sum() == 6


def test_a_typo_is_never_the_positive_value_and_is_named():
    table = labelled({"sound": 30, "cracked": 9, "suond": 1})
    for task in (make_task(table), make_task(table, "label", "cracked")):
        assert task.y.sum() == 9
        assert "“suond” (1 row of “label”) may be a typo for “sound”" in warnings_of(task)
    assert warnings_of(make_task(labelled({"safe": 300, "unsafe": 5}))) == ""


def test_a_positive_value_in_doubt_is_a_warning():
    assert "Took “red”" in warnings_of(make_task(labelled({"red": 48, "blue": 52})))
    assert "Took “no”" in warnings_of(make_task(labelled({"no": 90, "": 10})))
    assert warnings_of(make_task(labelled({"red": 20, "blue": 80}))) == ""


@pytest.mark.parametrize("words", [("1", "0"), ("yes", "no"), ("malignant", "benign")])
def test_the_rare_class_is_sought_though_a_search_keeps_its_known_positives(words):
    task = make_task(labelled(dict(zip(words, (90, 10), strict=True))))
    [note] = (note for note in task.notes if note.option == "positive")
    assert (task.positive, task.y.sum(), note.undo) == (words[1], 10, words[0])
    assert make_task(task.table, positive=note.undo).y.sum() == task.for_search().y.sum() == 90
    assert note not in task.for_search().notes
    assert make_task(labelled(dict(zip(words, (55, 45), strict=True)))).y.sum() == 55


def with_columns(names):
    """Capitalised names have three values, "n" is a measurement, and the others have two."""
    rng = np.random.default_rng(0)
    rows = {name: rng.integers(0, 3 if name[0].isupper() else 2, 60) for name in names.split()}
    rows |= {"n": rng.normal(size=60), "rownames": np.arange(60), "num": 2 * np.arange(60)}
    return read_table(pd.DataFrame(rows)[names.split()])


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ("rownames premature smoker first_child n", "premature"),
        ("num premature smoker n", "premature"),
        ("sex smoker n readmitted", "readmitted"),
        ("smoker kidney_disease n churn", "churn"),
        ("smoker n target member", "target"),
        ("Balance n default phone Job", "default"),
        ("survived sex Class n", "survived"),
        ("n Species", "Species"),
    ],
)
def test_the_column_with_most_signs_is_the_label(names, label):
    assert make_task(with_columns(names)).label == label


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ("n kidney_disease smoker readmitted", {"kidney_disease", "readmitted"}),
        ("rownames participation n foreign", {"participation", "foreign"}),
        ("Species Island n sex Year", {"Species", "Island"}),
        ("Species n year", {"Species", "year"}),
        ("n Year", {"Year"}),
    ],
)
def test_a_label_that_the_data_cannot_settle_is_asked_for(names, first):
    with pytest.raises(AmbiguityError, match="Which column is the outcome") as raised:
        make_task(with_columns(names))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.option, set(list(error.choices)[:2])) == ("label", first)
    assert all(repr(name) in str(error) for name in error.choices)


@pytest.mark.parametrize("last", ["has_mortgage", "status"])
def test_a_last_column_that_nothing_predicts_is_asked_about_beside_one_that_is_predicted(last):
    rng = np.random.default_rng(1)
    coin, late = rng.integers(0, 2, (2, 400))
    debt = late + rng.normal(size=400)
    with pytest.raises(AmbiguityError) as raised:
        make_task(table_of(late=late, debt=debt, **{last: coin}))
    assert list(raised.value.choices) == [last, "late"]
    assert make_task(table_of(coin=coin, debt=debt, **{last: late})).label == last
    assert make_task(table_of(late=late, debt=debt, churned=coin)).label == "churned"


def test_a_label_with_nothing_but_its_two_values_to_show_for_it_is_a_warning():
    table = table_of(newsletter=["yes", "no"] * 5)
    assert "only because it has few values" in warnings_of(make_task(table, blank="negative"))


def test_the_label_is_a_column_that_holds_the_positive_value():
    table = table_of(grade=["a", "b", "c"] * 4, member=[0, 1, 0] * 4)
    assert make_task(table).label == "member"
    assert make_task(table, positive="C").label == "grade"


def test_a_label_with_one_class_does_not_quietly_pass_to_another_column():
    with pytest.raises(InputError, match="“churned” has only one class"):
        make_task(table_of(autopay=["yes", "no"] * 3, churned=["no"] * 6))
    assert make_task(table_of(fraud=[0, 1] * 3, flagged=[0] * 6)).label == "fraud"


def test_our_own_columns_are_neither_label_nor_feature():
    names = [
        "pu_flag",
        "pu_flag (input)",
        "pu_score",
        "pu_checked",
        "count_prediction",
        "count_score",
    ]
    task = make_task(table_of(seen=["x", "", "", "x"], **dict.fromkeys(names, (0, 1, 1, 0))))
    assert (task.label, task.features) == ("seen", ("size",))


def test_in_a_search_a_mostly_blank_column_is_the_likeliest_label():
    table = table_of(review=["bad", "ok", *[""] * 8] * 4, default=["yes", "no"] * 20)
    assert make_task(table).label == "default"
    assert make_task(table, blank="negative").label == "review"
    table = table_of(label=[1, 0] * 20, coupon=["SAVE", *[""] * 9] * 4)
    assert make_task(table, blank="negative").label == "label"


@pytest.mark.parametrize(
    ("counts", "n_negative", "doubted"),
    [
        ({"yes": 20, "no": 10, "": 70}, 10, False),
        ({"1": 20, "0": 10, "": 70}, 10, False),
        ({"P": 20, "N": 10, "U": 70}, 10, False),
        ({"positive": 20, "negative": 10, "unlabelled": 70}, 10, False),
        ({"fraudulent": 20, "legitimate": 10, "": 70}, 10, False),
        ({"bad": 20, "ok": 10, "NA": 70}, 10, False),
        ({"confirmed": 20, "suspected": 10, "": 70}, 0, False),
        ({"1": 20, "-1": 10, "0": 70}, 10, True),
        ({"1": 20, "0": 10, "-1": 70}, 10, True),
        ({"fraud": 20, "legit": 10, "open": 70}, 10, True),
        ({"red": 20, "blue": 25, "": 55}, 25, True),
        ({"1": 20, "0": 78, "": 2}, 0, True),
        ({"1": 20, "0": 80}, 0, False),
        ({"yes": 20, "no": 80}, 0, False),
        ({"P": 20, "U": 80}, 0, False),
    ],
)
def test_known_negatives_need_another_way_to_mark_unlabelled_rows(counts, n_negative, doubted):
    task = make_task(labelled(counts)).for_search()
    assert task.y.tolist() == [1] * 20 + [0] * 80
    assert np.flatnonzero(task.known_negative).tolist() == list(range(20, 20 + n_negative))
    assert any(n.warning and n.option == "negative" for n in task.notes) == doubted
    assert "left out" not in warnings_of(task)
    assert task.for_search().notes == task.notes
    assert task.subset(np.arange(25, 100)).known_negative.sum() == max(n_negative - 5, 0)


def test_the_negative_value_can_be_chosen_or_denied():
    table = labelled({"a": 20, "b": 10, "c": 70})
    task = make_task(table, negative="B")
    assert (task.positive, task.known_negative.sum()) == ("a", 10)
    assert "negative='b'" in task.python_source()
    denied = make_task(labelled({"yes": 20, "no": 10, "": 70}), negative="").for_search()
    assert (len(denied.y), denied.known_negative.sum()) == (100, 0)
    with pytest.raises(InputError, match="Choose the negative value from"):
        make_task(table, negative="z")
    with pytest.raises(InputError, match="both positive and negative"):
        make_task(table, positive="a", negative="a")


def test_blank_labels_are_counted_and_dropped_or_taken_as_negative():
    table = table_of(label=["yes", "", "no", "", "no"])
    dropped, kept = make_task(table), make_task(table, blank="negative")
    assert (dropped.rows.tolist(), dropped.y.tolist(), len(dropped.X)) == ([0, 2, 4], [1, 0, 0], 3)
    assert kept.y.tolist() == [1, 0, 0, 0, 0]
    assert "2 rows with a blank" in warnings_of(dropped)
    assert dropped.fingerprint != kept.fingerprint


def test_a_search_leaves_out_a_column_that_is_filled_only_for_known_cases():
    label = np.repeat(["yes", "no", ""], [30, 30, 140])
    hours = np.where((label != "") & (np.arange(200) % 3 > 0), np.arange(200) % 7 + 0.5, np.nan)
    task = make_task(table_of(hours=hours, label=label)).for_search()
    assert task.features == tuple(task.X) == ("size",)
    assert "Left out “hours”" in warnings_of(task)
    task = make_task(table_of(visits=(label != "") * 1, label=label))
    assert "visits" in task.features
    assert "Left out “visits”" in warnings_of(task.for_search())
