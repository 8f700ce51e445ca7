"""Which columns a task uses, and why each of the others is left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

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

    @classmethod
    def of(
        cls,
        table: Table,
        label: str,
        key: str | None,
        exclude: Collection[str] = (),
        include: Collection[str] = (),
        only: Collection[str] = (),
    ) -> Self:
        """Start from the columns that can be used, and that the user has not ruled out."""
        is_libsvm, theirs = len(table.label_columns) == 1, set(table.their_columns)
        # A LIBSVM file's first value is never a feature.
        columns = table.columns[1:] if is_libsvm else [c for c in table.columns if c.name != label]
        selection, reasons = cls([c.name for c in columns], {*include, *only}), {}
        for c in columns:
            if c.name in exclude or (only and c.name not in selection.wanted):
                reasons[c.name] = YOUR_CHOICE
            elif c.name not in theirs and not is_libsvm:
                reasons[c.name] = "added by PU Lab"
            elif c.name == key or c.reason:
                reasons[c.name] = "the key" if c.name == key else str(c.reason)
        selection.drop(reasons)
        return selection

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
        gone = {n: reasons[n] for n in self.used if n in reasons and n not in self.wanted}
        if 0 < len(gone) < len(self.used):
            self.drop(gone)
            self.notes.append(Note(f"Left out {by_reason(gone)}.", "include", warning, (*gone,)))

    def drop_numbering(self, table: Table, groups: Groups | None, is_given: bool) -> None:
        """Leave out what only numbers the rows or the groups."""
        columns = [c for c in self.columns(table) if not CLOCK_NAME.search(c.name)]
        reasons = {c.name: "it counts the rows" for c in columns if counts_rows(table, c)}
        key = table.column(groups.column) if groups and not groups.in_time else None
        # Where no column names the customers, their income may stand in, and is still useful.
        if key and (is_given or not is_measurement(key)):
            reasons[key.name] = "it names the groups"
        self.drop_suspects(reasons, warning=False)

    def drop_leaks(self, X: Any, y: np.ndarray, group_ids: Indices) -> tuple[str, ...]:
        """Leave out what gives the label away. Return the columns in use that still separate."""
        leaks, separating = find_leaks(X, y, group_ids)
        self.drop_suspects(leaks)
        return tuple(name for name in separating if name in self.used)


def by_reason(left_out: Mapping[str, str], most: int = 6) -> str:
    """Write “a” and “b” (a reason); “c” (another)."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        names.setdefault(reason, []).append(name)
    return "; ".join(f"{listing(some, most)} ({reason})" for reason, some in names.items())
