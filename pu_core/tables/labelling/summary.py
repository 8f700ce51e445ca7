"""Compare each column's values between the two classes, and between two files."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom, rankdata
from sklearn.linear_model import RidgeClassifier

from pu_core.plumbing.sampling import Indices, assign_folds, from_each_class
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.encoding.text import TextEncoder, words_of
from pu_core.tables.labelling.ranks import cells_of, rank, sum_by_rank
from pu_core.tables.messages import Note, listing, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

_ROWS_PER_CLASS, _CELLS = 2_500, 2_000_000
_MOST_COLUMNS = 5_000  # Only a LIBSVM file has more.
_N_FOLDS, _N_BINS = 5, 10
_SAMPLE, _MOST_NOTES = 2_000, 4
# How much a share of the rows must grow, and how unlikely that must be by chance. Numbers drift
# and wording varies with nothing amiss, so they must move further than blanks and unseen values.
_DRIFT, _FAULT, _CHANCE = 0.4, 0.05, 5e-5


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
        mean_rank = rankdata([by_rate, by_order], axis=2)[..., y[held] == 1].mean(axis=2)
        by_fold.append((mean_rank - (y[held].sum() + 1) / 2) / np.sum(y[held] == 0))  # The AUC.
    return pd.Series(np.mean(by_fold, axis=0).max(axis=0), auc.index) if by_fold else auc


def _cells(table: Table, columns: Sequence[Column], rows: Indices) -> list[Any]:
    """Return the values of any columns, identifiers and a LIBSVM file's too."""
    cells = []
    matrix = None if table.grid.matrix is None else sparse.csc_array(table.grid.matrix[rows])
    for column in columns:
        if matrix is not None and column.values is None:
            values = matrix[:, [int(column.name)]].toarray().ravel().astype(float)
        else:
            values = cells_of(table, column, rows)
        if column.kind == "id":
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
        has_numbers = column.kind in ("number", "date") and column.values is not None
        starts, ends = _ranges(values, column.values[rows] if has_numbers else values.to_numpy())
        places = (np.searchsorted(starts, values, side="right") - 1).clip(min=0)
        kind = "datetime64[s]" if column.kind == "date" else float
        words = ([*map(in_words, pd.Index(edges.astype(kind)))] for edges in (starts, ends))
        spans = (" to ".join(dict.fromkeys(pair)) for pair in zip(*words, strict=True))
        bins = [span + (" characters" if is_text else "") for span in spans]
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


def _ranges(sample: pd.Series, whole: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each bin starts and ends. They are even, but the outer two hold the tails."""
    distinct = np.unique(whole[np.isfinite(whole)])
    if len(distinct) <= _N_BINS:
        return distinct, distinct
    least, most = distinct[[0, -1]]
    low, high = sample.clip(least, most).quantile([0.01, 0.99])
    inner = np.linspace(low, high, _N_BINS + 1)[1:-1]
    if not np.any(distinct % 1):  # A bin between two whole numbers would look like a gap.
        inner = np.ceil(inner)
    edges = np.unique([least, *inner[np.isfinite(inner)], most])
    return edges[:-1], edges[1:]


def shifts(training: Any, other: Any) -> list[Note]:
    """Warn of each column that is blank, unseen or far off much more often than in training."""
    if not isinstance(training, pd.DataFrame):
        return []
    before, after = (X.sample(min(len(X), _SAMPLE), random_state=0) for X in (training, other))
    found = {n: how for n in after if (how := _shift(before[n], after[n], training[n]))}
    texts = [f"{quote(name)} has {how}." for name, how in found.items()][:_MOST_NOTES]
    if more := list(found)[_MOST_NOTES:]:
        texts.append(f"Also unlike the training rows: {listing(more)}.")
    return [Note(text, warning=True) for text in texts]


def _shift(before: pd.Series, after: pd.Series, whole: pd.Series) -> str | None:
    def grew(share: float, marked: pd.Series, least: float = _DRIFT) -> bool:
        """Whether far more rows are marked than the training rows' ``share``, or all and none."""
        chance = binom.sf(marked.sum() - 1, len(marked), max(share, 1 / (len(before) + 1)))
        return (chance < _CHANCE and marked.mean() - share >= least) or (marked.all() and not share)

    gaps, blank = whole.isna().mean(), after.isna()
    if grew(gaps, blank, _FAULT + gaps / 3):
        share = "only" if blank.all() else f"{blank.mean():.0%}"
        return f"{share} blanks, against {gaps:.0%} in the training rows. Check the export"
    before, after = before.dropna(), after.dropna()
    if before.empty or after.empty:
        return None
    if before.dtype == "str":
        known = {word for text in before[::2] for word in words_of(text)}
        was, now = (part.apply(_is_foreign, known=known) for part in (before[1::2], after))
        if len(was) and grew(was.mean(), now):
            return "mostly words that the training rows never have. Check its language"
    elif before.dtype == "category":
        seen = whole.value_counts()
        # The share of levels that were seen once is the chance that the next row's is new.
        novel, unseen = (seen == 1).sum() / seen.sum(), ~after.isin(seen.index[seen > 0])
        if grew(novel, unseen, _FAULT + novel):
            values = listing(list(after[unseen].astype("str").value_counts().index), 3)
            where = f"{values}, in {unseen.mean():.0%} of its cells"
            return f"values that the training rows never have: {where}. Write them as in the table"
    elif grew(0.05, after < before.quantile(0.05)) or grew(0.05, after > before.quantile(0.95)):
        medians = f"typically {in_words(after.median())}, against {in_words(before.median())}"
        return f"shifted far from the training rows: {medians}. Check its units, or leave it out"
    return None


def _is_foreign(text: str, known: set[str]) -> bool:
    words = words_of(text)[1:]
    return sum(word in known for word in words) < len(words) / 2


def in_words(value: Any) -> str:
    """Write a number or a date briefly: 1,120, 0.0312, 1987 or Fri 2024-03-01."""
    if isinstance(value, pd.Timestamp):
        time = f" {value.hour:02}:{value.minute:02}" if value != value.normalize() else ""
        return f"{value.day_name()[:3]} {value.date()}{time}"
    if 1900 <= value < 2100:
        return f"{value:.0f}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"
