"""Codes, totals and lists are acted on, in later rows too, and each step can be undone."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context

from pu_core import make_task, read_table

RNG = np.random.default_rng(0)
AGES = RNG.integers(18, 80, 300)
COUNTS = RNG.geometric(0.1, 300) - 1
LABEL = np.resize([0, 0, 1], 300)


def read(columns, **choices):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode(), **choices)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [-99]),
        (AGES, [999, 998, -9]),
        (AGES, [99]),
        (COUNTS, [-1]),
        (AGES % 5 + 1, [9]),
        (AGES % 3 * 5, [999]),
        (AGES / 10, [-999.9]),
        (np.r_[COUNTS, 200, 500], [999]),
        (np.array([f"2024-03-{age % 28 + 1:02}" for age in AGES]), ["9999-12-31", "1900-01-01"]),
    ],
)
def test_a_code_is_missing_unless_it_is_kept_as_written(values, codes):
    cells = {"k": "k", "v": [*values, *codes * 5]}
    table, clean = read(cells), read({"k": "k", "v": values}).columns[1]
    np.testing.assert_array_equal(
        table.columns[1].values, [*clean.values, *[np.nan] * 5 * len(codes)]
    )
    assert (table.columns[1].mean, table.columns[1].missing) == (clean.mean, 5 * len(codes))
    (note,) = table.notes
    assert f"“{codes[0]}”" in note
    undone = read(cells, **{note.option: note.undo})
    assert (undone.columns[1].missing, undone.notes) == (0, ())


@pytest.mark.parametrize(
    "values",
    [
        *[[*v] * 5 for v in (range(100), range(-9, 10), [-1, 1], [-1, 0, 1], [3, 6, 9])],
        *[prices * 9 for prices in ([49, 99, 199, 499, 999], [19, 29, 99], [0, 3, 12, 255])],
        [0, 1, 2] * 50 + [9],
        [*(AGES % 30 + 0.99), *[99.99] * 9],
        [*AGES + 150, *[99] * 9],
        [-1, -1, 0, 0, 0, *(np.random.default_rng(1).binomial(120, 0.1, 2000))],
    ],
)
def test_a_real_value_that_looks_like_a_code_stays(values):
    table = read({"k": "k", "v": values})
    assert (table.columns[1].missing, table.notes) == (0, ())


@pytest.mark.parametrize("as_written", [(), ["codes"]])
def test_later_rows_follow_the_training_tables_codes(as_written):
    training = {"age": [99, 99, *AGES[2:]], "weight": [99, *AGES[1:] + 40], "label": LABEL}
    task = make_task(read(training, as_written=as_written))
    new = pd.DataFrame({"Age": [99.0, -999, 40], "weight": [99.0, 9999, 70]})
    gaps = np.array([[1, 0], [1, 1], [0, 0]], bool) & (not as_written)
    np.testing.assert_array_equal(task.new_rows(new).X.isna(), gaps)
    kept = pickle.loads(pickle.dumps(task.encoder().fit(task.X)))
    assert ("age is missing" in kept.get_feature_names_out()) == (not as_written)
    expected = kept.transform(new.mask(gaps))
    for frame in new, new.rename(columns=str.lower), new.astype(str):
        np.testing.assert_array_equal(kept.transform(frame), expected)
    assert (expected[0, 0] > 2) == bool(as_written)


def test_a_code_in_a_column_that_becomes_a_category_is_a_category():
    table = read({"k": "k", "shop": [*AGES, 9999, 9999]})
    retyped = table.with_kinds({"shop": "category"})
    assert (table.columns[1].missing, retyped.columns[1].missing, retyped.notes) == (2, 0, ())
    assert (retyped.digest, retyped.choices) == (table.digest, {})


SALES = pd.DataFrame({"region": np.repeat(["North", "South", "West"], 100), "n": AGES, "m": COUNTS})


def with_subtotals(name):
    parts = [
        part
        for region, rows in SALES.groupby("region")
        for part in (
            rows,
            pd.DataFrame([[name.format(region), *rows[["n", "m"]].sum()]], None, [*rows]),
        )
    ]
    return pd.concat(parts, ignore_index=True)


SUMS = pd.DataFrame([["", AGES.sum(), COUNTS.sum()]], columns=SALES.columns)


@pytest.mark.parametrize(
    "frame",
    [
        *map(with_subtotals, ["{} Total", "Subtotal", "Total for {}"]),
        with_subtotals("{} Total").assign(n=1, m=2),
        pd.concat([with_subtotals("Summe {}"), SUMS.assign(region="Summe aller")]),
        with_subtotals("{} Total").reindex(columns=[*"nmabcd", "region"]),
        pd.concat([SALES, SUMS]),
        pd.concat([SUMS.assign(region="Everywhere"), SALES]),
    ],
)
def test_rows_of_totals_are_left_out(frame):
    for source in frame, frame.to_csv(index=False).encode():
        table = read_table(source)
        assert list(table.cells["region"]) == list(SALES["region"]) and len(table.index) == 300
        assert read_table(source, as_written=table.notes[0].undo).n_rows == len(frame)


@pytest.mark.parametrize(
    "levels", [["Total", "Partial"], ["Colgate Total", "Colgate"], ["Total loss", "Dent"]]
)
def test_a_category_called_total_stays(levels):
    assert read(SALES.assign(region=RNG.choice(levels, 300, p=[0.1, 0.9]))).n_rows == 300


def test_a_kept_encoder_gives_a_row_for_a_row_of_totals():
    task = make_task(read(SALES.assign(label=LABEL)))
    assert len(task.encoder().fit(task.X).transform(with_subtotals("{} Total"))) == 303


ANSWERS = np.array(["Billing", "E-mail", "Single sign on", "X"])
TICKED = RNG.random((300, 4)) < 0.4


@pytest.mark.parametrize("write", [";".join, ", ".join, " | ".join, "\n".join, str, list])
def test_each_answer_of_a_multiple_choice_is_a_feature(write):
    frame = pd.DataFrame({"uses": [write(ANSWERS[row].tolist()) for row in TICKED], "label": LABEL})
    task = make_task(read_table(frame) if write is list else read(frame))
    encoder = task.encoder().fit(task.X)
    assert list(encoder.get_feature_names_out()) == [f"uses has {answer}" for answer in ANSWERS]
    np.testing.assert_array_equal(encoder.transform(task.X).toarray(), TICKED)
    new = pd.DataFrame({"uses": ["x;Fax;billing;X", None]})
    assert encoder.transform(new).toarray().tolist() == [[1, 0, 0, 1], [0, 0, 0, 0]]
    assert read_table(frame, kinds=task.table.notes[0].undo).columns[0].kind == "category"


@pytest.mark.parametrize(
    "write", [lambda v: str(v.tolist()), str, lambda v: " ".join(map("{:g}".format, v))]
)
def test_a_vector_in_a_cell_gives_what_a_column_for_each_number_gives(write):
    vectors = np.random.default_rng(0).normal(size=(300, 12)).round(3)
    apart = make_task(read(pd.DataFrame(vectors).add_prefix("v").assign(label=LABEL)))
    task = make_task(read({"v": map(write, vectors), "label": LABEL}))
    encoder = task.encoder().fit(task.X)
    expected = apart.encoder().fit_transform(apart.X)
    np.testing.assert_allclose(encoder.transform(task.X).toarray(), expected, atol=1e-12)
    assert abs(encoder.transform(pd.DataFrame({"v": ["[1, 2]", None, "none"]}))).max() < 0.3


@pytest.mark.parametrize("mark", ",;")
def test_numbered_answers_are_no_decimals(mark):
    cells = [mark.join(map(str, np.flatnonzero(row) + 1)) for row in TICKED]
    assert read({"k": "k", "v": cells}).columns[1].kind == "list"


def test_a_lone_minus_99_among_amounts_is_missing():
    assert read({"k": "k", "v": [*AGES * 1000, -99]}).columns[1].codes == ("-99",)


@pytest.mark.parametrize("form", ["Town {}, Shire {}", "020 794{} 095{}", "{},{}00 to 9,999"])
def test_other_cells_with_separators_are_no_lists(form):
    cells = [form.format(age % 9, n % 7) for age, n in zip(AGES, COUNTS, strict=True)]
    assert read({"k": "k", "v": cells}).columns[1].kind != "list"


@pytest.mark.parametrize("source", ["example:churn", "example:reviews", b"1 1:1\n0 2:1\n" * 9])
def test_encoders_ignore_the_global_choice_of_pandas_output(source):
    task = make_task(read_table(source))
    expected = task.encoder().fit_transform(task.X)
    with config_context(transform_output="pandas"):
        matrix = task.encoder().fit(task.X).transform(task.X)
    assert type(matrix) is type(expected) and abs(matrix - expected).max() < 1e-12
