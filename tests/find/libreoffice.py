"""Sheets opened and saved again by the LibreOffice on PATH. Run by ``make test-libreoffice``."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pu_core.studies.find import find_positives
from pu_core.studies.find.sheet import as_file, read_sheet
from pu_core.tables import read_table

# Split at commas, semicolons and tabs, read as UTF-8, and turn what looks like a date into one.
IMPORT = "CSV:44/59/9,34,76,1,,1033,false,true"
AWKWARD = ["3-5", "1/2", "true", "=1+1", "ok;=1+1;x", "007"]


@pytest.fixture(scope="module")
def drawn(make_table, task_of):
    frame, truth = make_table(600)
    frame.insert(0, "ID", [str(1159860000000000000 + 7 * i) for i in range(600)])
    task = task_of(frame.assign(note=np.resize(AWKWARD, 600)), key="ID")
    sheet = find_positives(task).to_check(60)
    return task, sheet.assign(pu_checked=np.where(truth[sheet.index], "yes", "no"))


@pytest.fixture
def resave(tmp_path):
    def run(sheet, name, ending):
        assert shutil.which("soffice"), "Install LibreOffice Calc, and put it on PATH."
        (path := tmp_path / name).write_bytes(as_file(sheet, name))
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        options = [f"--infilter={IMPORT}"] * name.endswith("csv") + ["--convert-to", ending]
        command = ["soffice", profile, "--headless", *options, "--outdir", tmp_path / "saved", path]
        subprocess.run(command, check=True, capture_output=True, timeout=600)
        return (tmp_path / "saved" / name).with_suffix(f".{ending}")

    return run


def assert_same_checks(saved, sheet, task):
    checks = read_sheet(saved, task)
    assert list(checks.row) == list(sheet.index)
    assert list(checks.answer == 1) == list(sheet.pu_checked == "yes")
    assert list(checks.chance) == pytest.approx(list(sheet.pu_chance))


@pytest.mark.parametrize("ending", ["xlsx", "ods", "csv"])
def test_a_workbook_comes_back_with_every_cell_as_it_was(drawn, resave, ending):
    task, sheet = drawn
    saved = resave(sheet, "sheet.xlsx", ending)
    cells = read_table(saved).cells
    for name in "ID", "note", "pu_id", "pu_stamp":
        assert list(cells[name]) == list(sheet[name])
    assert_same_checks(saved, sheet, task)
    if ending == "xlsx":
        assert openpyxl.load_workbook(saved).active.data_validations.count == 1


@pytest.mark.parametrize("dropped", [[], ["pu_id", "pu_round", "pu_stamp"]])
def test_a_csv_sheet_is_mangled_runs_no_formula_and_still_finds_its_rows(drawn, resave, dropped):
    task, sheet = drawn
    saved = resave(sheet.drop(columns=dropped), "sheet.csv", "csv")
    cells = pd.read_csv(saved, dtype=str)
    assert set(cells.ID).isdisjoint(sheet.ID) and "2" not in set(cells.note)
    assert "ok;=1+1;x" in set(cells.note)
    assert_same_checks(saved, sheet, task)
