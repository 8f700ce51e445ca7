"""Which columns a task uses, and why each of the others is left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pu_core.plumbing.sampling import Indices
from pu_core.tables.labelling.groups import CLOCK_NAME, Groups
from pu_core.tables.labelling.leaks import find_leaks
from pu_core.tables.labelling.numbering import counts_rows, is_measurement
from pu_core.tables.messages import ChoiceError, Note, listing
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

YOUR_CHOICE = "your choice"


@dataclass
class Selection:
    """The columns in use, as they are narrowed down. Those in ``wanted`` were asked for."""

    used: list[str]
    wanted: Collection[str]
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def columns(self, table: Table) -> list[Column]:
        used = set(self.used)
        return [column for column in table.columns if column.name in used]

    def drop(self, reasons: Mapping[str, str]) -> None:
        """Leave out columns that cannot be used, or that the user does not want."""
        self.left_out |= {name: reasons[name] for name in self.used if name in reasons}
        self.used = [name for name in self.used if name not in reasons]
        if not self.used:
            raise ChoiceError(
                f"No usable column is left beside the label: {by_reason(self.left_out)}. "
                "Add a column of numbers, categories, dates or text, or change a column's kind.",
                "kinds",
            )

    def drop_suspects(self, reasons: Mapping[str, str], warning: bool = True) -> None:
        """Leave out columns that would flatter a model, unless they are wanted or all there is."""
        kept = [name for name in self.used if name in self.wanted or name not in reasons]
        if kept and (gone := {n: reasons[n] for n in self.used if n not in kept and n in reasons}):
            self.drop(gone)
            self.notes.append(Note(f"Left out {by_reason(gone)}.", "include", warning, (*gone,)))

    def drop_numbering(self, table: Table, groups: Groups | None, is_given: bool) -> None:
        """Leave out what only numbers the rows or the groups."""
        columns = [c for c in self.columns(table) if not CLOCK_NAME.search(c.name)]
        reasons = {c.name: "it counts the rows" for c in columns if counts_rows(table, c)}
        if groups and not groups.in_time:
            # Where no column names the customers, their income may stand in, and is still useful.
            if is_given or not is_measurement(table.column(groups.column)):
                reasons[groups.column] = "it names the groups"
        self.drop_suspects(reasons, warning=False)

    def drop_leaks(self, X: Any, y: np.ndarray, group_ids: Indices) -> tuple[str, ...]:
        """Leave out what gives the label away. Return the columns in use that still separate."""
        leaks, separating = find_leaks(X, y, group_ids)
        self.drop_suspects(leaks)
        return tuple(name for name in separating if name in self.used)


def unusable(table: Table) -> dict[str, str]:
    """Give the reason for each column that no task can use."""
    theirs = set(table.their_columns) if table.grid.matrix is None else None
    reasons = {c.name: c.reason for c in table.columns if c.reason}
    ours = [c.name for c in table.columns if theirs is not None and c.name not in theirs]
    return reasons | dict.fromkeys(ours, "added by PU Lab")


def by_reason(left_out: Mapping[str, str], most: int = 6) -> str:
    """Write “a” and “b” (a reason); “c” (another)."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        names.setdefault(reason, []).append(name)
    return "; ".join(f"{listing(some, most)} ({reason})" for reason, some in names.items())
