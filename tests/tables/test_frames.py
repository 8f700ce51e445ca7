"""A DataFrame keeps its types and its index, and a download reads back as the same rows."""

import numpy as np
import pandas as pd
import pytest

from pu_core import InputError
from pu_core.tables import make_task, read_table, to_csv


@pytest.fixture
def frame():
    columns = {
        "size": pd.array([1, None, 3], "Int64"),
        "grade": pd.Categorical([1, 2, 1]),
        "band": pd.cut([1, 5, 9], 2),
        "seen": pd.to_datetime(["2024-01-01 01:00", None, "2024-01-03 01:00"]).tz_localize("CET"),
        "month": pd.period_range("2024-01", periods=3, freq="M"),
        "joined": ["2024-03-25", None, "2024-03-27"],
        "mixed": [1, "a", None],
        "rare": pd.arrays.SparseArray([0.0, 0.0, 3.0]),
        7: [True, False, True],
    }
    return pd.DataFrame(columns, index=pd.Index(["c", "a", "a"], name="who"))


def test_each_type_becomes_its_kind(frame):
    table = read_table(frame)
    kinds = "number category category date date date category number category"
    assert [c.kind for c in table.columns] == kinds.split()
    assert [c.missing for c in table.columns] == [1, 0, 0, 1, 0, 1, 1, 0, 0]
    assert table.column("seen").values[0] == pd.Timestamp("2024-01-01").timestamp()
    assert table.column("band").values[2] == "(5.0, 9.0]"
    chosen = read_table(frame, kinds={"size": "category", "grade": "number", "7": "number"})
    assert list(chosen.column("size").values.categories) == ["1", "3"]
    assert [chosen.column(name).mean for name in ("grade", "7")] == pytest.approx([4 / 3, 2 / 3])


def test_results_keep_the_index_and_types_and_the_frame_is_untouched(frame):
    before = frame.copy()
    table = read_table(frame)
    result = table.with_columns({"pu_score": pd.Series([0.1, 0.2])}, rows=[2, 0])
    pd.testing.assert_frame_equal(result, before.iloc[[2, 0]].assign(pu_score=[0.1, 0.2]))
    pd.testing.assert_frame_equal(frame, before)
    assert table.index.equals(frame.index)
    assert read_table(b"a,b\n1,2\n3,4\n").index.equals(pd.RangeIndex(2))


def test_empty_rows_stay_and_later_edits_do_not_reach_the_table():
    frame = pd.DataFrame([[1.5, 2.5], [np.nan, np.nan]], columns=["x", "x"])
    table = read_table(frame)
    frame.iloc[0, 0] = 9
    assert ([c.name for c in table.columns], table.n_rows) == (["x", "x (2)"], 2)
    assert table.columns[0].values[0] == table.with_columns({}).iloc[0, 0] == 1.5


def test_the_digest_follows_names_cells_and_categories():
    frames = [
        pd.DataFrame({name: pd.Categorical([cell])}) for name, cell in ("ax", "ay", "bx", "ax")
    ]
    digests = [read_table(frame).digest for frame in frames]
    assert len(set(digests)) == 3 and digests[0] == digests[3]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"source": np.eye(2)}, TypeError, "source must be .*DataFrame.*not ndarray"),
        ({"source": b"a\n1", "header": "a"}, TypeError, "header must be a row number"),
        ({"source": b"a\n1", "separator": 1}, TypeError, "separator must be text"),
        ({"source": b"a\n1", "kinds": ["a"]}, TypeError, "kinds must be a dict"),
        ({"source": pd.DataFrame({"a": []})}, InputError, "no rows"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        read_table(**arguments)


def test_a_table_shows_its_columns_and_warnings():
    lines = repr(read_table(b"day,n\n01/02/2024,1\n03/04/2024,\n", "t.csv")).splitlines()
    assert lines[0].startswith("t.csv: 2 rows, 2 columns")
    assert lines[4].split() == ["n", "number", "1", "(50%)", "1", "yes"]
    assert lines[5].startswith("warning: “day” can be read two ways")
    assert repr(read_table(pd.DataFrame(np.eye(99)))).endswith("yes\n…")


@pytest.mark.parametrize(
    "text",
    [
        "=sum;@who;n\n=1+1;@ann;-1\n+44 20 x;@bo;-2,5\n-;'tis;+3\n",
        "a;b\n=x;=y\n-p;-q\n@r;@s\n",
        'note;n\n"two\nlines, ""quoted""";1\n- é;2\n',
    ],
)
def test_a_download_reads_back_as_the_same_rows(text):
    table = read_table(text.encode(), header=1)
    back = read_table(to_csv(table.with_columns({"pu_score": np.arange(table.n_rows) / 7})))
    pd.testing.assert_frame_equal(back.cells.drop(columns="pu_score"), table.cells)


@pytest.mark.parametrize(("name", "cell"), [("note", "cut \ud83d"), ("note\ud83d", "whole")])
def test_half_a_character_is_refused_by_its_column(name, cell):
    broken = pd.DataFrame([[cell], ["b"]], columns=pd.Index([name], dtype=object), dtype=object)
    with pytest.raises(InputError, match=r"“note” has half a character, '\\ud83d'"):
        read_table(broken)


def test_an_earlier_run_s_reasons_do_not_pass_for_those_of_new_flags():
    table = read_table(b"x,pu_rank,pu_flag,pu_reasons\n1,1,1,x 1\n2,2,0,\n")
    names = table.with_columns({"pu_flag": [0, 1]}).columns.tolist()
    assert names == ["x", "pu_rank (input)", "pu_flag (input)", "pu_reasons (input)", "pu_flag"]


def test_a_task_names_an_argument_of_the_wrong_type():
    rows = pd.DataFrame({"a": [1, 5, 2, 9], "b": [3, 1, 8, 2], "y": [0, 1, 0, 1]})
    table = read_table(rows)
    with pytest.raises(TypeError, match="label must be one column's name, not Series"):
        make_task(table, label=rows.y)
    with pytest.raises(TypeError, match=r"not DataFrame\. Pass it to read_table"):
        make_task(table, "y").on(rows)
    assert make_task(table, "y", exclude=None).features == ("a", "b")
    assert make_task(table, "y", exclude=1).features == ("b",)
