"""The encoder, the examples, and what is written back."""

import csv
import io
import runpy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from pu_core.plumbing.paths import DATA
from pu_core.tables import EXAMPLES, make_task, read_table, to_csv
from pu_core.tables.encoding.encoder import TableEncoder


def table_of(**columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode())


def encode(train, test=None):
    task = make_task(table_of(v=train, label=np.arange(len(train)) % 2))
    encoder = clone(task.encoder()).fit(task.X)
    if test is not None:
        task = task.on(table_of(v=test, label=np.arange(len(test)) % 2))
    return encoder.transform(task.X), list(encoder.get_feature_names_out())


def test_libsvm_files_of_any_width_line_up_and_are_not_scaled():
    task = make_task(read_table(b"+1 1:5 3:7\r\n-1 \r\n-1 2:9 # remark\r\n"))
    encoder = task.encoder().fit(task.X)
    assert encoder.transform(task.take([0, 2])).tolist() == [[5, 0, 7], [0, 9, 0]]
    for text, first in ((b"1 1:2\n0 1:1\n", [2, 0, 0]), (b"1 0:4 3:2 8:1\n-1 1:1\n", [0, 0, 2])):
        test = task.on(read_table(text))
        assert (encoder.transform(test.X)[0].tolist(), test.y.tolist()) == (first, [1, 0])
    wide = make_task(read_table(b"1 1:1\n-1 50000:1\n"))
    assert sparse.issparse(wide.encoder().fit_transform(wide.X))


def test_ordinary_numbers_are_scaled_as_scikit_learn_scales_them():
    values = np.random.default_rng(0).lognormal(size=300)
    np.testing.assert_allclose(encode(values)[0], StandardScaler().fit_transform(values[:, None]))


def test_wild_values_neither_overflow_nor_flatten_the_rest():
    values = np.random.default_rng(0).normal(size=300)
    np.testing.assert_allclose(encode(values * 1e300)[0], encode(values)[0])
    assert encode(np.append(values, 1e300))[0][:-1].std() > 0.2
    assert np.abs(encode(values * 1e-300, [1e308, -1e308])[0]).max() < 100


def test_the_encoder_learns_from_its_own_rows_only():
    gaps = [None] * 6
    table = table_of(
        n=[*gaps, 1.5, 9],
        c=[*gaps, "aa", "bb"],
        d=[*gaps, "2020-01-01", "2024-01-01"],
        label=[0, 1] * 4,
    )
    task = make_task(table)
    encoder = task.encoder().fit(task.take(np.arange(6)))
    matrix = encoder.transform(task.X)
    assert np.isfinite(matrix).all()
    assert encoder.sources_ == ["n", "d", "c"]
    assert not matrix[:, :2].any()


def test_rare_and_unseen_categories_are_pooled():
    matrix, names = encode(["aa"] * 5 + ["bb"] * 5 + ["cc"], ["BB", "new", "cc"])
    assert names == ["v = aa", "v = bb", "v = (rare)"]
    assert matrix.tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 1]]
    assert len(encode([f"c{i % 300}" for i in range(3000)])[1]) == 61


def test_a_long_table_is_encoded_in_blocks_as_its_rows_are_alone():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"n": rng.normal(size=60_000), "c": pd.Categorical(rng.integers(0, 2, 60_000))}
    )
    encoder = TableEncoder()
    matrix = encoder.fit_transform(X)
    np.testing.assert_array_equal(matrix[-9:], encoder.transform(X[-9:]))
    np.testing.assert_allclose(matrix, np.c_[X.n, X.c], atol=0.05)


def test_text_becomes_the_weights_of_its_common_words():
    texts = ["Ring 0800123 now, WIN a prize today", "we are at home, ring us today", None] * 4
    texts = [text and f"{text} {'xyzabcdefghi'[i] * 3}" for i, text in enumerate(texts)]
    matrix, names = encode(texts, ["win or win again and win", "", "nothing known in these words"])
    assert {"v has win", "v has 7 digits in a row"} < set(names)
    assert "v has xxx" not in names
    rows = [[names[j] for j in row.indices] for row in matrix]
    assert rows == [["v is short", "v has win"], ["v is short"], ["v is short"]]


def test_dates_become_time_and_its_cycles():
    days = pd.date_range("2020-01-01", periods=800)
    matrix, names = encode(days)
    assert np.corrcoef(matrix[:, 0], np.arange(800))[0, 1] == pytest.approx(1)
    weekly = matrix[:, names.index("v: time of week (sin)")]
    np.testing.assert_allclose(weekly[7:], weekly[:-7], atol=1e-9)


def test_the_snippet_rebuilds_the_task_whatever_the_names(tmp_path):
    path = tmp_path / "it's {a} table.csv"
    frame = pd.DataFrame(
        {'**"x"**': [1, 2, 1, 3], "a\\n'": [5, 6, 7, 9], "%{x}": ["<b>", "$a$", "", "$a$"]}
    )
    frame.to_csv(path, index=False)
    table = read_table(path, header=1, kinds={'**"x"**': "category"})
    for task in (
        make_task(table, "%{x}", "<b>", exclude=["a\\n'"]),
        make_task(read_table("example:claims")),
    ):
        scope = {"read_table": read_table, "make_task": make_task}
        exec(task.python_source(), scope)
        pd.testing.assert_frame_equal(scope["task"].X, task.X)
        assert scope["task"].fingerprint == task.fingerprint


def test_rows_are_written_back_as_they_came():
    table = read_table(b"id; n ;day;pu_score\n007;1,50;1/2/24;a\n008; NA;3 Feb 2024;b\n")
    written = to_csv(table.with_columns({"pu_score": [0.5, -1.0]})).decode()
    assert written.splitlines() == [
        "id, n ,day,pu_score (input),pu_score",
        '007,"1,50",1/2/24,a,0.5',
        "008, NA,3 Feb 2024,b,-1.0",
    ]
    assert table.with_columns({"rank": [1]}, rows=[1]).iloc[0].tolist()[::4] == ["008", 1]


def test_formulas_are_guarded_and_numbers_are_not():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-cmd|x", "-1\n=2"]
    harmless = ["-5", "+1", "-1,5", "-1.2e-3", "-$1,200.50", "-3%", "-.5", "a=b", "a\r=b", ""]
    frame = pd.DataFrame({"=name": formulas + harmless, "n": -1})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))
    assert [row[0] for row in rows] == ["'" + text for text in ["=name", *formulas]] + harmless
    assert rows[1][1] == "-1"


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_imbalanced_and_reads_without_a_warning(name):
    task = make_task(read_table(f"example:{name}"), EXAMPLES[name].label, EXAMPLES[name].positive)
    assert 0.03 < task.y.mean() < 0.4
    assert not [note for note in task.notes if note.warning]


def test_the_example_files_are_what_their_generator_writes():
    written = runpy.run_path(str(DATA / "examples" / "generate.py"))["files"]()
    assert written == {path.name: path.read_text() for path in (DATA / "examples").glob("*.csv")}
