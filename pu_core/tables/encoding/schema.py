"""Read a raw DataFrame as the table that a model learnt from was read."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from pu_core.errors import InputError, warn
from pu_core.tables.labelling.matching import pair_names, respelt
from pu_core.tables.messages import listing
from pu_core.tables.reading.header import name_columns
from pu_core.tables.reading.missing_codes import Range
from pu_core.tables.reading.read import AS_WRITTEN, read_table
from pu_core.tables.reading.table import Table

_TYPES = {"number": "float64", "date": "datetime64[s]", "category": "category"}
_TYPES |= {"text": "str", "list": "str"}


@dataclass(frozen=True)
class Schema:
    """The kinds of the columns in use, and how numbers and dates are written. It holds no row."""

    kinds: dict[str, str]
    conventions: dict[str, Any]
    # pandas reads "None" and "NA" as blanks. In a column that had no blank, a blank is that level.
    blanks: dict[str, str]
    # Outside its column's range, a code such as 999 is missing. Earlier releases kept no ranges.
    plausible: dict[str, Range] | None = None
    coded: tuple[str, ...] = ()  # The columns that held such codes.

    @classmethod
    def of(cls, table: Table, names: tuple[str, ...]) -> Self:
        columns = {column.name: column for column in table.columns}
        used = [columns[name] for name in names]
        full = [column for column in used if column.kind == "category" and not column.missing]
        return cls(
            {column.name: column.kind for column in used},
            {option: table.found.get(option) for option in ("decimal", "dates")},
            {c.name: word for c in full for word in ("NA", "None") if word in c.values.categories},
            {column.name: column.plausible for column in used},
            tuple(column.name for column in used if column.codes),
        )

    def typed(self, X: Any, levels: dict[str, pd.Index]) -> pd.DataFrame:
        """Return the columns in use, with categories spelt as in ``levels``."""
        if not isinstance(X, pd.DataFrame):
            raise TypeError(f"X must be a DataFrame like the table, not {type(X).__name__}.")
        types = dict(zip(X.columns.tolist(), X.dtypes.tolist(), strict=True))
        if all(types.get(name) == _TYPES[kind] for name, kind in self.kinds.items()) and all(
            (types[name].categories.get_indexer(known) >= 0).all() for name, known in levels.items()
        ):
            return X if list(types) == list(self.kinds) else X[list(self.kinds)]
        X = self._select(X)
        if not len(X):
            return X.astype({name: _TYPES[kind] for name, kind in self.kinds.items()})
        for name, word in self.blanks.items():
            X[name] = X[name].astype("str").fillna(word)
        table = read_table(
            X, "the frame", kinds=self.kinds, as_written=AS_WRITTEN, **self.conventions
        )
        for note in table.notes:
            if note.warning:
                warn(UserWarning, note)
        columns = [respelt(c, levels[c.name]) if c.name in levels else c for c in table.columns]
        return table.features(columns, np.arange(table.n_rows))

    def _select(self, X: pd.DataFrame) -> pd.DataFrame:
        theirs = name_columns([str(name) for name in X])
        if X.columns.dtype.kind == "i" and not set(theirs) & set(self.kinds):  # It has no header.
            theirs = np.array(name_columns([""] * (X.columns.max() + 1)))[X.columns].tolist()
        names = pair_names(list(self.kinds), theirs)
        if absent := [name for name in self.kinds if name not in names]:
            raise InputError(f"The frame has no column {listing(absent)}. Add it under that name.")
        places = [theirs.index(names[name]) for name in self.kinds]
        return X.iloc[:, places].set_axis(list(self.kinds), axis=1)
