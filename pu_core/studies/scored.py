"""A table's rows with a score and a flag each, ready to show, save or hand back."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from pu_core.tables import Table
from pu_core.tables.added import SHEET
from pu_core.tables.messages import Note, count

ROWS_LISTED = 200
HEADINGS = {
    "pu_row": "Row",
    "pu_score": "Score",
    "pu_checked": "Checked",
    "pu_reasons": "Why it is flagged",
}
_MOST_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """``score`` and ``flag`` have a value for each row of ``table``.

    A row that was not scored has NaN. ``flag`` is None if the model is not fit to flag anything.
    ``explain`` gives the reasons for the rows at some positions. ``confirmed`` marks rows that a
    person found positive. ``added`` are the columns to write, if not the score and the flag alone.
    """

    table: Table
    score: np.ndarray
    flag: np.ndarray | None
    explain: Callable[[np.ndarray], Any]
    notes: tuple[Note, ...] = ()
    confirmed: np.ndarray | None = None
    added: Mapping[str, Any] | None = None

    @property
    def flagged(self) -> np.ndarray:
        return np.flatnonzero([] if self.flag is None else self.flag)

    @property
    def summary(self) -> str:
        unscored = int(np.isnan(self.score).sum())
        rows = f"{count(len(self.score) - unscored, 'row')} of {self.table.title}"
        if unscored == len(self.score):
            return f"No row of {self.table.title} was scored or flagged."
        if unscored:
            rows += f" that were scored ({unscored:,} were not)"
        if self.flag is None:
            return f"Flagged none of the {rows}: the scores cannot be relied on."
        confirmed = int(self._is_confirmed.sum())
        beside = f", beside the {confirmed:,} confirmed" if confirmed else ""
        return f"Flagged {len(self.flagged) - confirmed:,} of the {rows}{beside}."

    @property
    def about_list(self) -> str:
        """Say how much of the flagged rows a list holds."""
        if len(self.flagged) > ROWS_LISTED:
            return f"The list stops at the best {ROWS_LISTED}; the downloaded rows hold them all."
        return "The best come first." if len(self.flagged) > 1 else ""

    @property
    def _is_confirmed(self) -> np.ndarray:
        return np.zeros(len(self.score), bool) if self.confirmed is None else self.confirmed

    def reasons(self) -> np.ndarray:
        """Return each row's reasons, which are blank unless it is flagged."""
        text = np.full(self.table.n_rows, "", dtype=object)
        if len(flagged := self.flagged):
            text[flagged] = self.explain(flagged).text
        return text

    def to_frame(self, reasons: bool = False) -> pd.DataFrame:
        """Return the rows in order and as written, with our columns on the right."""
        flag = pd.Series(self.flag, range(self.table.n_rows), dtype="Int8")
        usual = {"pu_score": self.score.round(6), "pu_flag": flag.mask(np.isnan(self.score))}
        added = dict(self.added or usual)
        last = {name: added.pop(name) for name in SHEET if name in added}
        why = {"pu_reasons": self.reasons()} if reasons else {}
        return self.table.with_columns(added | why | last)

    def predicted(self, reasons: bool = False) -> pd.DataFrame:
        """Return :meth:`to_frame` to a Python caller, who sees the warnings no other way."""
        for note in self.notes:
            if note.warning:
                warnings.warn(note, stacklevel=3)
        return self.to_frame(reasons)

    def top(self, n: int, brief: bool = False) -> pd.DataFrame:
        """Return the best flagged rows, and then the confirmed ones, indexed by their positions.

        What identifies a row comes first, then its score and reasons, then the driving columns and
        the others. ``brief`` leaves those out.
        """
        flagged = self.flagged
        rows = flagged[np.lexsort([-self.score[flagged], self._is_confirmed[flagged]])[:n]]
        if not len(rows):
            return pd.DataFrame()
        reasons, cells = self.explain(rows), self.table.cells.iloc[rows].set_axis(rows)
        columns = {"pu_row": self.table.row_numbers[rows]}
        if name := identifier_of(self.table):
            columns[name] = cells[name]
        columns["pu_score"] = self.score[rows].round(3)
        if self._is_confirmed[rows].any():
            columns["pu_checked"] = np.where(self._is_confirmed[rows], "confirmed", "")
        columns["pu_reasons"] = reasons.text
        others = () if brief else dict.fromkeys([*reasons.columns, *cells])
        names = [name for name in others if name in cells and name not in columns]
        return pd.DataFrame(columns, rows).join(cells[names[:_MOST_COLUMNS]])


def identifier_of(table: Table) -> str | None:
    return next((column.name for column in table.columns if column.kind == "id"), None)


def named_after(table: Table, ending: str) -> str:
    """Return a name for a file made from ``table``."""
    return f"{PurePath(table.name).stem}-{ending}"
