"""Write and read a sheet of answers: a stored format, which docs/api.md describes."""

from typing import Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.studies.find import answers
from pu_core.tables import Table, Task, migrations, read_table, to_csv
from pu_core.tables.added import SHEET, is_ours
from pu_core.tables.export import to_xlsx
from pu_core.tables.labelling.labels import NO, UNLABELLED, YES, value_key
from pu_core.tables.messages import quote
from pu_core.tables.reading.columns import fold

# When the sheet was made, and then any answer that the line already had, with its time.
_STAMP = r"^t(\d{1,15})(?:-([01])-(\d{1,15}))?$"


def answer_columns(lines: pd.DataFrame, time: int) -> dict[str, Any]:
    """Return the columns that hold the lines' answers and draws, for a sheet made at ``time``."""
    stamps = [
        f"t{time}" if np.isnan(answer) else f"t{time}-{answer:.0f}-{given:.0f}"
        for answer, given in zip(lines.answer, lines.time.clip(0), strict=True)
    ]
    # Left as objects, the answers take True, 1 or "yes" alike.
    words = lines.answer.map({0: "no", 1: "yes"}).astype(object)
    chances = {"pu_chance": lines.chance} if lines.chance.notna().any() else {}
    return {**chances, "pu_checked": words, "pu_round": lines["round"], "pu_stamp": stamps}


def write_sheet(task: Task, lines: pd.DataFrame, time: int) -> pd.DataFrame:
    """Return the lines' rows as written, without an earlier run's scores, and our columns."""
    rows = lines.row.to_numpy()
    sheet = task.table.with_columns({}, rows.clip(0))
    sheet = sheet.loc[:, [not is_ours(name, sheet.columns) for name in sheet.columns]]
    numbers = lines.row + 1
    if (gone := rows < 0).any():
        sheet.iloc[gone], numbers = None, numbers.astype("Int64").mask(gone)
    ours = lines.filter(["pu_score", "pu_rank", "pu_reasons"]).assign(pu_row=numbers)
    ours = ours.assign(**answer_columns(lines, time), pu_id=answers.keys_of(task, lines))
    return pd.concat([sheet, ours.set_axis(sheet.index)], axis=1)


def as_file(sheet: pd.DataFrame, name: str) -> bytes:
    """Write a sheet as a workbook or as CSV, as its ``name`` asks."""
    return to_xlsx(sheet) if name.lower().endswith(".xlsx") else to_csv(sheet)


def read_sheet(source: Any, task: Task) -> pd.DataFrame:
    """Return the answers and drawn rows in a table, frame or file that is a sheet of this table."""
    sheet = source if isinstance(source, Table) else read_table(source, as_written=["totals"])
    if "pu_checked" not in map(fold, sheet.head(0)):
        raise InputError(f"{quote(sheet.name)} has no column “pu_checked”. Add it, with yes or no.")
    ours = migrations.upgrade_sheet(our_columns(sheet))
    lines = _find_rows(sheet, ours, task)
    lines["answer"] = _read_answers(sheet, ours.pu_checked, task)
    lines["chance"] = _read_chances(sheet, ours.pu_chance)
    made, before, given = ours.pu_stamp.str.extract(_STAMP).astype(float).to_numpy().T
    # An answer that was already on the sheet gives way to any other of its time.
    lines["time"] = np.where(lines.answer == before, given - 0.25, made)
    lines.loc[lines.answer.isna(), "time"] = 0
    # A draw that has lost its name is named after its rows, so that its copies are one draw.
    is_unnamed = lines.chance.notna() & ~ours.pu_round.str.startswith("draw")
    lines["round"] = ours.pu_round.mask(is_unnamed, f"{lines.row.sum()}." + ours.pu_round)
    if "pu_rank" in sheet.head(0):  # In a ranked table, a labelled row's cell only repeats that.
        lines = lines[(ours.pu_rank != "") | ~lines.row.isin(answers.labelled_rows(task))]
    lines = lines.dropna(subset=["answer", "chance"], how="all")
    if len(lines) and lines.row.max() < 0:
        raise InputError(
            f"None of the rows of {quote(sheet.name)} are in {quote(task.table.name)}. Use the "
            "table that the sheet came from. If its rows' cells have changed, name the column "
            "that identifies a row as the key."
        )
    answered = lines[lines.answer.notna() & (lines.row >= 0)]
    torn = answered.groupby(["row", "time"], dropna=False).answer.transform("nunique") > 1
    remedy = "Another line is for the same row, so that it has two answers, yes and no. Keep one."
    _refuse(sheet, ours.pu_checked, torn.reindex(ours.index, fill_value=False), remedy)
    return lines


def our_columns(sheet: Table) -> pd.DataFrame:
    """Return the text of every column that a sheet may have of ours, blank where it has not."""
    names = {fold(name): name for name in reversed(sheet.head(0).columns)}
    ours = pd.DataFrame("", range(sheet.n_rows), [*SHEET, "pu_rank"], dtype=str)
    for name in names.keys() & set(ours):
        ours[name] = sheet.written(names[name]).fillna("").str.strip()
    return ours


def _find_rows(sheet: Table, ours: pd.DataFrame, task: Task) -> pd.DataFrame:
    """Find each line's row by the cells beside it. Only a line with none goes by our columns."""
    table, columns = task.table, answers.key_columns(task)
    shown = [name for name in columns[1:] if name in sheet.their_columns]
    names = [columns[0] if columns[0] in sheet.their_columns else "", *shown]
    typed = sheet.read_like(table, {c.name: c.name for c in table.columns if c.name in names})
    theirs, held = (
        np.transpose([answers.cell_hashes(t, n) for n in names]) for t in (typed, table)
    )
    by_key = answers.find_keys(task, ours.pu_id, columns)
    places = _places(ours.pu_row, table.n_rows)
    # Without an identifier or a row number, lines that are alike mean so many identical rows.
    turns = pd.Series(places).mask((places < 0) & (theirs[:, 0] == 0), pd.Series(ours.index))
    copies = turns.groupby(answers.joined(theirs)).rank(method="dense").to_numpy(int) - 1
    # A spare column may be the checker's notes. More are cells under names that we do not know.
    is_bare = not any(names) and len(sheet.their_columns) <= 1
    rows = np.where((ours.pu_id == "") & is_bare, places, by_key)
    if (has_cells := theirs.any(axis=1)).any():
        found = answers.find_rows(task, theirs[has_cells], held, copies[has_cells])
        whole_row = answers.row_hashes(task)
        for hint in by_key[has_cells], places[has_cells]:  # They only choose among identical rows.
            usable = (found >= 0) & (hint >= 0)
            if np.array_equal(whole_row[hint[usable]], whole_row[found[usable]]):
                found = np.where(usable, hint, found)
        rows[has_cells] = found
    own_keys = answers.write_keys(answers.key_hashes(typed, columns), copies)
    sources = [f"row {number:,} of {sheet.name}" for number in sheet.row_numbers]
    key = ours.pu_id.mask(has_cells | (ours.pu_id == ""), pd.Series(own_keys))
    return answers.make_answers(rows, key=key, source=sources)


def _places(written: pd.Series, n_rows: int) -> np.ndarray:
    digits = written.str.replace(r"[.,]0{1,2}$|[.,'\s\xa0](?=\d{3})", "", regex=True)
    numbers = pd.to_numeric(digits, errors="coerce").astype(float)
    return (numbers.where(numbers.between(1, n_rows) & (numbers % 1 == 0), 0) - 1).to_numpy(int)


def _read_answers(sheet: Table, written: pd.Series, task: Task) -> np.ndarray:
    meanings = dict.fromkeys(UNLABELLED | {"", "?", "unsure"}, np.nan)
    for words, answer in ([task.negative], 0), ([task.positive], 1), (NO, 0), (YES, 1):
        meanings |= {value_key(word): answer for word in words if word}
    codes, words = pd.factorize(written)
    is_known = np.array([value_key(word) in meanings for word in words])
    _refuse(sheet, written, ~is_known[codes], "Write yes or no, or leave it blank.")
    return np.array([meanings[value_key(word)] for word in words], float)[codes]


def _read_chances(sheet: Table, written: pd.Series) -> np.ndarray:
    digits = written.str.replace(",", ".").str.removesuffix("%").str.strip()
    chances = pd.to_numeric(digits, errors="coerce") / np.where(written.str.endswith("%"), 100, 1)
    remedy = "That is no chance from 0 to 1. Copy the column back from the sheet as it was drawn."
    _refuse(sheet, written, (written != "") & ~chances.between(0, 1), remedy)
    return chances.to_numpy(float)


def _refuse(sheet: Table, written: pd.Series, is_wrong: Any, remedy: str) -> None:
    if is_wrong.any():
        raise InputError(
            f"Row {sheet.row_numbers[is_wrong.argmax()]:,} of {quote(sheet.name)} has "
            f"{quote(written[is_wrong.argmax()])} under {quote(written.name)}. {remedy}"
        )
