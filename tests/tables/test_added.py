"""The columns that our downloads add, and the formats that we name."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pu_core import make_task, read_table
from pu_core.plumbing.paths import ROOT
from pu_core.studies.find.sheet import read_sheet
from pu_core.tables import added, to_csv

ROWS = pd.DataFrame({"size": np.arange(40) % 7 / 2, "label": np.arange(40) % 4 // 3})


@pytest.mark.parametrize("name", ["pu_round", "PU_Round (input)", "pu_score.1"])
def test_a_column_of_ours_is_never_a_feature(name):
    table = read_table(ROWS.assign(**{name: np.arange(40) % 3}))
    assert make_task(table, "label").features == ("size",)
    assert table.their_columns == ["size", "label"]


def test_a_rules_score_is_ours_only_beside_its_prediction():
    rows = ROWS.assign(density_score=np.arange(40) % 9 / 2)
    assert make_task(read_table(rows), "label").features == ("size", "density_score")
    download = rows.assign(density_prediction=np.arange(40) % 2)
    assert make_task(read_table(download), "label").features == ("size",)


def test_a_new_rule_brings_its_columns(monkeypatch):
    assert not added.is_ours("square root_score", ["square root_score", "square root_prediction"])
    monkeypatch.setattr(added, "RULES", [*added.RULES, "square root"])
    assert added.is_ours("square root_score", ["square root_score", "square root_prediction"])


def test_a_sheet_of_two_rounds_needs_only_our_columns_beside_the_notes():
    sheet = b"pu_row,pu_round,pu_chance,pu_checked,notes\n1,1,0.5,yes,rang\n6,2,0.25,no,wrote\n"
    checks = read_sheet(sheet, make_task(read_table(ROWS), "label"))
    assert checks[["row", "answer"]].to_numpy().tolist() == [[0, 1], [5, 0]]
    assert checks["round"].nunique() == 2


def test_no_spreadsheet_splits_a_downloaded_cell_or_mistakes_the_format():
    frame = pd.DataFrame({"ID": ["ok;=1+1;x", "a\tb", 'say "a"'], "ID;2": [1.5, None, -2e-9]})
    assert to_csv(frame) == (b'"ID","ID;2"\r\n"ok;=1+1;x",1.5\r\n"a\tb",\r\n"say ""a""",-2e-09\r\n')


def test_a_download_is_otherwise_what_pandas_writes():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2024-01-02", None]),
            "n": pd.array([1, None], "Int8"),
            "kind": pd.Categorical(["a,b", None]),
            "mixed": [True, None],
            "small": np.float32([0.1, 1e20]),
        }
    )
    for part in frame, frame[["n"]], frame[:0]:
        assert to_csv(part).decode() == part.to_csv(index=False, lineterminator="\r\n")


def test_the_formats_are_named_without_pandas():
    code = "import sys, pu_core.plumbing.file_formats; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
