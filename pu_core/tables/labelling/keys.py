"""Find the key of the things that have several rows each, such as customers.

Rows of one group can leak to each other only through the other columns. So a key is a column
within whose values the label and the other columns are alike. Rows with *neighbouring* values are
the comparison, since those are alike too if the column is a measurement.
"""

import re

import numpy as np
import pandas as pd

from pu_core.plumbing.sampling import Indices
from pu_core.tables.labelling.numbering import is_measurement
from pu_core.tables.labelling.ranks import identifier_cells, is_whole, rank, sum_by_rank
from pu_core.tables.reading.table import Table

_ROWS, _CELLS, _PAIRS, _COLUMNS, _CANDIDATES = 20_000, 1_000_000, 400, 200, 20  # the most looked at
_KINDS = ("number", "category", "id")
_ALIKE = 0.63  # of the distance between neighbours: an intraclass correlation of 0.6
_PEOPLE = "patient|subject|participant|person|customer|client|user|student|employee|speaker|author"
_THINGS = "account|member|household|family|animal|device|machine|engine|unit|session|batch|company"
_OWNER = re.compile(
    rf"(?i)id|({_PEOPLE})\W*|({_PEOPLE}|{_THINGS})[\W_]*(id|no|nr|num|number|name)\W*"
)
_SUFFIX = r"[\W_]\d{1,3}(?:\.[a-z]\w{1,3})?$"  # as in "S01_3" or "S01_3.wav"


def find_key(
    table: Table, rows: Indices, y: np.ndarray, label: str
) -> tuple[str, pd.Series] | None:
    """Return the key's name and each row's key. Of nested keys, the coarsest is taken."""
    theirs = set(table.their_columns) - {label}
    columns = [c for c in table.label_columns if c.name in theirs and c.kind in _KINDS]
    own = np.flatnonzero(rows < table.n_rows)
    if not columns or not y[own].any():
        return None
    size = np.clip(_CELLS // len(columns), 1_000, _ROWS)
    sample = np.random.default_rng(0).choice(own, min(size, len(own)), replace=False)
    rows, y, sampled = rows[sample], y[sample], len(sample) / len(own)
    ids = {c.name: identifier_cells(table, c.name) for c in columns if c.kind == "id"}
    stemmed = {name: stems(cells) for name, cells in ids.items() if _has_suffixes(cells)}
    ids |= stemmed
    ranks = rank(ids[c.name].array[rows] if c.kind == "id" else c.values[rows] for c in columns)
    is_id = np.array([column.kind == "id" for column in columns])
    is_plain_id = is_id & [column.name not in stemmed for column in columns]
    is_code = np.array([c.kind != "number" or is_whole(c) for c in columns])
    is_named = np.array([bool(_OWNER.fullmatch(column.name)) for column in columns])

    def keys_among(at: Indices, rows: Indices) -> list[int]:
        """Return which of the columns ``at`` are keys of these rows of the sample, finest first."""
        n_values, repeats, agreement, is_spread = _repetition(ranks[np.ix_(at, rows)], y[rows])
        # Names settle what the other columns cannot. An identifier with many rows to each of its
        # values may be a category, and one among the rows of a finer key must show in the label.
        is_sparse = is_plain_id[at] & (repeats < 0.8) & ((agreement > 0.1) | (len(rows) == len(y)))
        by_name = is_sparse | (is_named[at] & (n_values > 5) & ((agreement > 0.1) | is_sparse))
        by_name &= repeats >= 0.02 * sampled
        may_be = is_spread & (repeats >= 0.2 * sampled) & (agreement > 0.1)
        may_be &= is_code[at] | (agreement > 0.5)
        likeliest = np.lexsort([-agreement.round(1), ~is_id[at], ~by_name])
        found = []
        for i in likeliest[(by_name | may_be)[likeliest]][:_CANDIDATES]:
            others = np.setdiff1d(np.flatnonzero(~is_id), at[i])[:_COLUMNS]
            cells = ranks[np.ix_([at[i], *others], rows)]
            if by_name[i] or _is_key(cells[0], cells[1:], y[rows], agreement[i]):
                found.append(i)
        # A customer's income may give much the same groups as their number.
        found.sort(key=lambda i: (not by_name[i], is_measurement(columns[at[i]]), -n_values[i]))
        return list(at[found])

    found, name = keys_among(np.arange(len(columns)), np.arange(len(y))), None
    while found:
        best, *coarser = found
        name, one_each = columns[best].name, np.unique(ranks[best], return_index=True)[1]
        found = keys_among(np.array(coarser), one_each) if coarser else []
    if name is None:
        return None
    return name, ids[name] if name in ids else identifier_cells(table, name)


def stems(cells: pd.Series) -> pd.Series:
    """Take off the number of a recording or visit: "s01" of "s01_3.wav"."""
    return cells.str.replace(_SUFFIX, "", regex=True)


def _has_suffixes(cells: pd.Series) -> bool:
    is_numbered = cells[:: len(cells) // 100 + 1].str.contains(_SUFFIX).all()
    return bool(is_numbered and cells.nunique() > 0.98 * cells.count())


def _repetition(ranks: Indices, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """Describe the groups that each column would make.

    Returns their number, the share of rows that repeat a value, the label's correlation within
    them, and whether they are many, with none that holds a large share of the rows.
    """
    sizes, positives = (sum_by_rank(ranks, weights)[:, 1:] for weights in (np.ones(len(y)), y))
    n_values = (sizes > 0).sum(axis=1)
    n_repeats = sizes.sum(axis=1) - n_values
    within = (positives * (1 - positives / sizes.clip(min=1))).sum(axis=1) / n_repeats.clip(min=1)
    is_spread = (n_values >= 10) & (sizes.max(axis=1, initial=0) <= len(y) / 4)
    return n_values, n_repeats / len(y), 1 - within / max(y.var(), 1e-9), is_spread


def _is_key(key: Indices, others: Indices, y: np.ndarray, agreement: float) -> bool:
    """Whether two rows with one value of ``key`` are much closer than two with adjacent values."""
    order = np.argsort(key, kind="stable")[np.sum(key == 0) :]
    _, start, group, size = np.unique_all(key[order])
    place = np.arange(len(order)) - start[group]
    first = np.flatnonzero(place + 1 < size[group])
    first = first[np.argsort(place[first], kind="stable")[:_PAIRS]]  # evenly from the groups
    # Copies of a row would make a key of every column. They are kept together anyway.
    first = first[(others[:, order[first]] != others[:, order[first + 1]]).any(axis=0)]
    if len(first) < 10:
        return False
    adjacent = (group[first] + 1) % len(size)
    partners = first + 1, start[adjacent] + place[first] % size[adjacent]
    cells = np.vstack([y, others])[:, order]
    near, far = (abs(cells[:, first] - cells[:, partner]) for partner in partners)
    is_sure = (far - near).mean(axis=1) > 4 * (far - near).std(axis=1) / np.sqrt(len(first))
    is_alike = is_sure & (near.mean(axis=1) < _ALIKE * far.mean(axis=1))
    n_alike = is_alike[1:].sum()
    most_are_alike = n_alike >= max(3, len(others) / 2)
    # A few values, or one class in a few, may be kinds of thing such as species.
    n_by_class = [len(set(key[y == k])) for k in (0, 1)]
    if len(size) <= 20 or min(n_by_class) < 5:
        return most_are_alike and agreement > 0.9 and min(n_by_class) > 1
    least_agreement = 0.5 if n_alike >= 2 else 0.9
    return most_are_alike or (is_alike.any() and agreement > least_agreement)
