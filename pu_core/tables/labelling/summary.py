"""How well each column tells the classes apart alone, and its values in each class."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import rankdata
from sklearn.linear_model import RidgeClassifier

from pu_core.plumbing.sampling import Indices, assign_folds, from_each_class
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.encoding.text import TextEncoder
from pu_core.tables.labelling.ranks import identifier_cells, rank, sum_by_rank
from pu_core.tables.labelling.shifts import in_words
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

_ROWS_PER_CLASS, _CELLS = 2_500, 2_000_000
_MOST_COLUMNS = 5_000  # Only a LIBSVM file has more.
_N_FOLDS, _N_BINS = 5, 10


def column_frame(
    table: Table, roles: Mapping[str, str], reasons: Mapping[str, str], auc: pd.Series
) -> pd.DataFrame:
    """Return ``Task.columns``. A column in use has its kind for a role, unless it is given one."""
    records = []
    for c in table.columns:
        role = roles.get(c.name, "identifier" if c.kind == "id" else "left out") or c.kind
        figure = np.nan if role == "label" else auc.get(c.name, np.nan)
        records.append((c.name, c.kind, role, reasons.get(c.name, ""), c.missing, figure))
    frame = pd.DataFrame(records, columns=["name", "kind", "role", "reason", "missing", "auc"])
    return frame.iloc[np.lexsort([-frame.auc, frame.role != "label"])].reset_index(drop=True)


def held_out_auc(table: Table, rows: Indices, y: np.ndarray, group_ids: Indices) -> pd.Series:
    """Return each column's area under the ROC curve, as a mean over folds of whole groups.

    A category predicts by its rate of positives, text by a linear model, and a number by the
    better of its order and the rate in each tenth. Too few rows for folds give NaN.
    """
    columns = table.columns[:_MOST_COLUMNS]
    auc = pd.Series(np.nan, [column.name for column in columns])
    sample = from_each_class(y, min(_ROWS_PER_CLASS, _CELLS // len(columns)))
    rows, y, group_ids = rows[sample], y[sample], pd.factorize(group_ids[sample])[0]
    if min(len(set(group_ids[y == k])) for k in (0, 1)) < _N_FOLDS:
        return auc
    cells = _cells(table, columns, rows)
    ranks = rank(cells)
    is_ordered = np.array([values.dtype.kind == "f" for values in cells])
    tenths = np.ceil(_N_BINS * ranks / ranks.max(axis=1, keepdims=True).clip(min=1)).astype(int)
    bins = np.where(is_ordered[:, None], tenths, ranks)
    words = {}
    for i, column in enumerate(columns):
        if column.kind in ("text", "list"):
            encoder = TextEncoder(Schema.of(table, (column.name,)))
            words[i] = encoder.fit_transform(table.features([column], rows))
    fold, by_fold = assign_folds(y, _N_FOLDS, group_ids), []
    for held in (fold == k for k in range(_N_FOLDS)):
        if np.ptp(y[held]) == 0 or np.ptp(y[~held]) == 0:
            continue
        excess = (y - y[~held].mean()) * ~held
        rates = sum_by_rank(bins, excess) / (sum_by_rank(bins, ~held) + 1)
        by_rate = np.take_along_axis(rates, bins[:, held], axis=1)
        for i, X in words.items():
            by_rate[i] = RidgeClassifier().fit(X[~held], y[~held]).decision_function(X[held])
        by_order = (np.sign(ranks @ excess) * is_ordered)[:, None] * ranks[:, held]
        by_fold.append([_auc(scores, y[held]) for scores in (by_rate, by_order)])
    return pd.Series(np.mean(by_fold, axis=0).max(axis=0), auc.index) if by_fold else auc


def _auc(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    mean_rank = rankdata(scores, axis=1)[:, y == 1].mean(axis=1)
    return (mean_rank - (y.sum() + 1) / 2) / np.sum(y == 0)


def _cells(table: Table, columns: Sequence[Column], rows: Indices) -> list[Any]:
    """Return the values of any columns, identifiers and a LIBSVM file's too."""
    cells = []
    matrix = None if table.grid.matrix is None else sparse.csc_array(table.grid.matrix[rows])
    for column in columns:
        if column.values is not None:
            values = column.values[rows]
        elif matrix is not None:
            values = matrix[:, [int(column.name)]].toarray().ravel().astype(float)
        else:
            values = identifier_cells(table, column.name).array[rows]
            with suppress(ValueError):
                values = np.asarray(values.astype(float))
        cells.append(values)
    return cells


def distribution(table: Table, column: Column, rows: Indices, y: np.ndarray) -> dict[str, Any]:
    """Return what :meth:`Task.distribution` describes."""
    sample = from_each_class(y, _ROWS_PER_CLASS)
    values, y = pd.Series(_cells(table, [column], rows[sample])[0]), y[sample]
    if is_text := column.kind in ("text", "list"):
        values = values.str.len().astype(float)
    if is_ordered := values.dtype.kind == "f":
        starts = np.unique(values[np.isfinite(values)])
        if len(starts) > _N_BINS:
            low, high = values.clip(starts[0], starts[-1]).quantile([0.01, 0.99])
            starts = np.unique(np.linspace(low, high, _N_BINS, endpoint=False))
        places = (np.searchsorted(starts, values, side="right") - 1).clip(min=0)
        shown = pd.Index(starts.astype("datetime64[s]") if column.kind == "date" else starts)
        bins = [in_words(start) + (" characters" if is_text else "") for start in shown]
    else:
        levels = values.value_counts().index[: values.nunique()]
        places = levels.get_indexer(values).clip(max=_N_BINS)
        bins = [*map(str, levels[:_N_BINS]), "(others)"][: len(levels)]
    places[values.isna()] = len(bins)  # Gaps take a last bin.
    result: dict[str, Any] = {"bins": bins, "ordered": is_ordered, "missing": {}}
    for name, members in ("positive", y == 1), ("other", y == 0):
        shares = np.bincount(places[members], minlength=len(bins) + 1) / max(members.sum(), 1)
        *result[name], result["missing"][name] = shares.round(4).tolist()
    return result
