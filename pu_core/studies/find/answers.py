"""The user's answers, as a frame with a line for each.

``row`` is the row's position in the table, or -1 if it matches none; ``key`` and ``source`` then
say what it was for and where it came from. ``answer`` is 1, 0, `WITHDRAWN`, or NaN for a blank,
which never replaces anything. ``round`` is `REVIEW`, the name of a draw, or "" for a row picked by
hand, and ``chance`` is a drawn row's chance of being drawn.

``time`` says when the answer was given. No sheet records that, so its new answers count as given
just after all those that were known when it was made. The page uses the browser's clock.
"""

from typing import Any

import numpy as np
import pandas as pd

from pu_core.studies.find.search import labelled_among
from pu_core.tables import Task
from pu_core.tables.added import is_ours

WITHDRAWN, REVIEW = -1, "review"
_NUMBERS = {"answer": np.nan, "time": 0.0, "chance": np.nan}
_TEXT = {"round": "", "key": "", "source": ""}


def make_answers(row: Any = (), **columns: Any) -> pd.DataFrame:
    """Return lines for some rows. They are blank, unless ``columns`` say otherwise."""
    lines = pd.DataFrame({"row": np.asarray(row, int), **_NUMBERS, **_TEXT, **columns})
    return lines.astype(dict.fromkeys(_NUMBERS, float) | dict.fromkeys(_TEXT, str))


def latest(*parts: pd.DataFrame) -> pd.DataFrame:
    """Return one line for each row, with its latest answer, in the order of answering.

    At equal times the last line stands. A line with no time is as late as those before it.
    """
    lines = pd.concat([make_answers(), *parts], ignore_index=True)
    lines["time"] = lines.time.fillna(lines.time.cummax().ffill()).fillna(0)
    lines = lines.sort_values("time", kind="stable", ignore_index=True)
    subject = lines.key.where(lines.row < 0, lines.row.astype(str))
    standing = lines.groupby(subject)[["answer", "time"]].transform("last")
    # A row that was drawn stays in its draw, wherever it was answered.
    preferred = np.lexsort([lines.answer.isna(), lines.chance.isna()])
    kept = subject.iloc[preferred].drop_duplicates().index.sort_values()
    lines = lines.assign(answer=standing.answer.replace(WITHDRAWN, np.nan), time=standing.time)
    return lines.loc[kept].sort_values("time", kind="stable", ignore_index=True)


def next_time(answers: pd.DataFrame) -> int:
    """Return the first time that is later than every answer's."""
    return round(np.nanmax(answers.time.to_numpy(), initial=0)) + 1


def unmatched(answers: pd.DataFrame) -> pd.DataFrame:
    """Return the answers that match no row of the table."""
    return answers[(answers.row < 0) & answers.answer.notna()]


def with_new_labels(answers: pd.DataFrame, task: Task) -> pd.DataFrame:
    """Add as answers the labels of rows that were unlabelled when they were drawn or ranked."""
    rows = labelled_among(task, answers.row[answers.chance.notna()])
    labelled = labelled_among(task, task.rows)
    for name in task.table.head(0):
        if name.startswith("pu_rank") and is_ours(name):
            ranked = (task.table.written(name).fillna("").str.strip() != "").to_numpy()
            # If the rows without a rank are not labelled, that search was for another label.
            if ranked.all() or np.isin(np.flatnonzero(~ranked), labelled).mean() > 0.5:
                rows = np.union1d(rows, np.intersect1d(labelled, np.flatnonzero(ranked)))
    return latest(make_answers(rows, answer=np.isin(rows, task.rows[task.y == 1])), answers)
