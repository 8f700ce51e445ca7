"""A table's rows with a score and a flag each, ready to show, save or hand back."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pu_core.tables import Table
from pu_core.tables.messages import Note, count

_MOST_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """``score`` and ``flag`` have a value for each row of ``table``.

    A row that was not scored has NaN. ``flag`` is None if the model is not fit to flag anything.
    ``explain`` gives the reasons for the rows at some positions.
    """

    table: Table
    score: np.ndarray
    flag: np.ndarray | None
    explain: Callable[[np.ndarray], Any]
    notes: tuple[Note, ...] = ()

    @property
    def flagged(self) -> np.ndarray:
        return np.flatnonzero([] if self.flag is None else self.flag)

    @property
    def summary(self) -> str:
        unscored = int(np.isnan(self.score).sum())
        rows = f"{count(len(self.score) - unscored, 'row')} of {self.table.name}"
        if unscored == len(self.score):
            return f"No row of {self.table.name} was scored or flagged."
        if unscored:
            rows += f" that were scored ({unscored:,} were not)"
        if self.flag is None:
            return f"Flagged none of the {rows}: the scores cannot be relied on."
        return f"Flagged {len(self.flagged):,} of the {rows}."

    def reasons(self) -> np.ndarray:
        """Return each row's reasons, which are blank unless it is flagged."""
        text = np.full(self.table.n_rows, "", dtype=object)
        if len(flagged := self.flagged):
            text[flagged] = self.explain(flagged).text
        return text

    def to_frame(self, reasons: bool = False) -> pd.DataFrame:
        """Return the rows in order and as written, with our columns on the right."""
        flag = pd.Series(self.flag, range(self.table.n_rows), dtype="Int8")
        added = {"pu_score": self.score.round(6), "pu_flag": flag.mask(np.isnan(self.score))}
        return self.table.with_columns(added | ({"pu_reasons": self.reasons()} if reasons else {}))

    def predicted(self, reasons: bool = False) -> pd.DataFrame:
        """Return :meth:`to_frame` to a Python caller, who sees the warnings no other way."""
        for note in self.notes:
            if note.warning:
                warnings.warn(note, stacklevel=3)
        return self.to_frame(reasons)

    def top(self, n: int, brief: bool = False) -> pd.DataFrame:
        """Return the best flagged rows with their reasons, and the driving columns first.

        ``brief`` keeps, of the user's columns, only one that identifies the row.
        """
        rows = self.flagged[np.argsort(-self.score[self.flagged], kind="stable")[:n]]
        if not len(rows):
            return pd.DataFrame()
        reasons, cells = self.explain(rows), self.table.cells
        ours = {
            "file row": self.table.row_numbers[rows],
            "pu_score": self.score[rows].round(3),
            "pu_reasons": reasons.text,
        }
        identifiers = [column.name for column in self.table.columns if column.kind == "id"]
        order = identifiers[:1] if brief else dict.fromkeys([*reasons.columns, *cells])
        names = [name for name in order if name in cells and name not in ours][:_MOST_COLUMNS]
        return pd.DataFrame(ours).join(cells[names].iloc[rows].reset_index(drop=True))
