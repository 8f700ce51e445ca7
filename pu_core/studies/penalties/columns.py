"""The columns to look at the rows by: each cut into a few slices, and the best pair."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.plumbing.sampling import Indices
from pu_core.tables import Task

MOST_SLICES, MOST_COLUMNS = 12, 100
_LEAST_ROWS = 10  # A rarer level is pooled, so no label gives a single row's cell away.
_FEW_VALUES = 6  # A column with no more numbers than this is sliced by them.
_LEAST_VALUES = 8  # With fewer, rows pile up on a few lines of the plane.
_MOST_ROWS, _MOST_PAIRED = 5_000, 50


class Slicing(NamedTuple):
    """``codes`` gives each row's place among the ``labels``."""

    labels: tuple[str, ...]
    codes: Indices


def columns_of(task: Task) -> pd.DataFrame:
    """Return the columns in use. Of a sparse table, the fullest stand for the rest."""
    if not sparse.issparse(task.X):
        return task.X
    fullest = np.sort(np.argsort(-task.X.getnnz(axis=0), kind="stable")[:MOST_COLUMNS])
    return pd.DataFrame(task.X[:, fullest].toarray(), columns=[task.features[j] for j in fullest])


def slice_columns(task: Task) -> dict[str, Slicing]:
    """Slice the columns that can be, in the table's order. Of very many, categories go first."""
    columns = columns_of(task)
    kinds = columns.dtypes.astype(str)
    kept = (kinds[kinds != "str"] == "category").nlargest(MOST_COLUMNS).index
    found = {name: slice_column(columns[name]) for name in columns if name in kept}
    return {name: slicing for name, slicing in found.items() if len(slicing.labels) > 1}


def slice_column(cells: pd.Series) -> Slicing:
    """Slice a column of categories, numbers or dates. Blanks come last, and no slice is empty."""
    blank = cells.isna().to_numpy()
    if cells.dtype == "category" or cells.nunique() <= _FEW_VALUES:
        labels, codes = _levels(cells)
    else:
        labels, codes = _quarters(cells.to_numpy(), blank)
    used, codes = np.unique(np.where(blank, len(labels), codes), return_inverse=True)
    return Slicing(tuple([*labels, "(blank)"][code] for code in used), codes)


def best_pair(task: Task) -> tuple[str, str] | None:
    """Return the two numeric columns whose ranks explain most of the label in a linear fit."""
    step = len(task.y) // _MOST_ROWS + 1
    numbers = columns_of(task).iloc[::step].select_dtypes(float)
    ranks = numbers.loc[:, numbers.nunique() >= _LEAST_VALUES].rank(pct=True).fillna(0.5)
    if ranks.shape[1] < 2:
        return None
    unit = (ranks - ranks.mean()) / ranks.std()
    with_label = unit.T @ (task.y[::step] - task.y[::step].mean())
    names = with_label.abs().nlargest(_MOST_PAIRED).index
    r, between = with_label[names].to_numpy(), np.corrcoef(unit[names], rowvar=False)
    # R² of each pair, up to a factor. Near copies, which lie on a line, count as one column.
    shared = 2 * np.outer(r, r) * between
    explained = (np.add.outer(r**2, r**2) - shared) / np.maximum(1 - between**2, 0.05)
    np.fill_diagonal(explained, -1)
    first, second = sorted(divmod(int(explained.argmax()), len(names)))
    return names[first], names[second]


def _levels(cells: pd.Series) -> tuple[list[str], Indices]:
    sizes = cells.value_counts()
    common = sizes[sizes >= _LEAST_ROWS].index
    pooled = len(common) > MOST_SLICES or sizes[common].sum() < len(cells)
    kept = common[: MOST_SLICES - 2 if pooled else MOST_SLICES]
    kept = kept if cells.dtype == "category" else kept.sort_values()
    codes = kept.get_indexer(cells)
    return [*map(_written, kept), "(rarer values)"], np.where(codes < 0, len(kept), codes)


def _quarters(values: np.ndarray, blank: np.ndarray) -> tuple[list[str], Indices]:
    filled = np.sort(values[~blank])
    edges = np.unique(filled[len(filled) * np.arange(1, 4) // 4])
    if values.dtype.kind == "f":
        step = np.diff(edges).min() if len(edges) > 1 else np.ptp(filled)
        rounded = edges.round(1 - int(np.floor(np.log10(step)))) + 0.0  # never -0
        edges = np.where(edges == filled[0], edges, rounded)
    if edges[-1] >= filled[-1]:  # The greatest value is common, and has the last slice to itself.
        edges = np.unique([*edges[:-1], filled[filled < filled[-1]][-1]])
    ends = [_written(edge) for edge in edges]
    between = [f"over {low} and up to {high}" for low, high in pairwise(ends)]
    return [f"up to {ends[0]}", *between, f"over {ends[-1]}"], np.searchsorted(edges, values)


def _written(value: object) -> str:
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    return f"{value:.12g}" if isinstance(value, float) else str(value)
