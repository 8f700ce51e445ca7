"""Reasons for a row's high score, in the terms of its own columns."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.linear_model import Ridge

from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.sampling import from_each_class
from pu_core.tables import Table, Task
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.encoding.features import Feature, of_kind
from pu_core.tables.formats.grid import as_text
from pu_core.tables.labelling.summary import in_words
from pu_core.tables.messages import quote
from pu_core.tables.reading.dates import DAY, read_durations
from pu_core.tables.task import take_rows

Scorer = Callable[[Any], np.ndarray]

MOST_REASONS = 3
CANDIDATES = 16  # Columns and words that are tried for a row.
LEAST_SHARE = 0.15  # Of the row's strongest reason.
_ROWS_PER_CLASS = 1_000
_BLOCK_CELLS = 4_000_000
# A model may lean on these, but they tell a reader nothing.
_SMALL_WORDS = re.compile(
    "the|an|and|or|but|of|to|in|on|onto|at|by|for|from|with|as|is|are|was|were|be"
    "|it|its|this|that|my|me|we|our|you|your|has|have|had|so|if|too|while|will"
    "|off|out|up|down|over|into|about|than|then|they|them|their|there|been|itself|just|also"
)


class Reasons(NamedTuple):
    """A line for each row, and the columns that raise these rows most, best first."""

    text: list[str]
    columns: tuple[str, ...]


def explain(task: Task, encoder: Encoder, score: Scorer, X: Any) -> Reasons:
    """Give each row of ``X`` up to three reasons, such as "duration 1,120 (typical 180)".

    A reason is a column whose value, if it were typical of the rows not known to be positive,
    would lower the score most; or a word whose absence would. ``score`` takes encoded rows.
    """
    if not X.shape[0]:
        return Reasons([], ())
    sample = task.subset(from_each_class(task.y, _ROWS_PER_CLASS))
    others = sample.take(sample.y == 0)
    word = [feature.detail if feature.kind == "word" else "" for feature in encoder.features_]
    # What is tried as one: all the features of a column, or one word.
    unit, units = pd.MultiIndex.from_arrays([encoder.sources_, word]).factorize()
    lifts = pd.concat(_lifts(sample, encoder, score, X, unit))
    lifts = lifts[lifts["lift"] > 1e-9].sort_values("lift", ascending=False, kind="stable")
    lifts["column"], lifts["word"] = (units.get_level_values(i)[lifts["unit"]] for i in (0, 1))

    words = lifts[lifts["word"] != ""]
    # A kind of word, such as "4 digits in a row", is not a quotation.
    words = words.assign(word=[word if " " in word else quote(word) for word in words["word"]])
    by_column = lifts.groupby(["row", "column"], as_index=False)["lift"].sum()
    chosen = _strongest(by_column.sort_values("lift", ascending=False, kind="stable"))
    said = np.empty(len(chosen), dtype=object)
    for name, places in chosen.groupby("column").indices.items():
        rows = chosen["row"].to_numpy()[places]
        if len(own := words[words["column"] == name]):
            listed = _strongest(own).groupby("row")["word"].agg(list)[rows]
            said[places] = [f"{name} has {', '.join(some)}" for some in listed]
        else:
            said[places] = _phrases(task, name, take_rows(X, rows), others)
    lines: list[list[str]] = [[] for _ in range(X.shape[0])]
    for row, phrase in zip(chosen["row"], said, strict=True):
        lines[row].append(phrase)
    columns = lifts.groupby("column")["lift"].sum().sort_values(ascending=False).index
    return Reasons(["; ".join(line) for line in lines], tuple(columns))


def _lifts(
    sample: Task, encoder: Encoder, score: Scorer, X: Any, unit: np.ndarray
) -> Iterator[pd.DataFrame]:
    """Yield, a block of rows at a time, how much each row's likeliest units add to its score."""
    reference = encoder.transform(sample.X)
    typical = _typical(reference[sample.y == 0], encoder.features_)
    # A linear imitation of the model picks the candidates, so that wide rows cost no more tries.
    slope = Ridge().fit(reference, score(reference)).coef_
    least_slope = abs(slope).mean() / 4
    counted = sparse.diags_array(_worth_naming(reference, sample.y, encoder.features_) * 1.0)
    width = reference.nnz // len(sample.y) if sparse.issparse(reference) else len(unit)
    size = _BLOCK_CELLS // (CANDIDATES * (width + 1)) + 1
    for start in range(0, X.shape[0], size):
        heartbeat()
        Z = encoder.transform(X[start : start + size])
        excess = ((sparse.csr_array(Z) - typical[np.zeros(Z.shape[0], int)]) @ counted).tocoo()
        # An extreme value is a candidate even where the imitation sees no slope.
        promise = (excess.data * slope[excess.col]).clip(0) + abs(excess.data) * least_slope
        row_and_unit = excess.row * np.int64(len(unit)) + unit[excess.col]
        pairs, pair = np.unique(row_and_unit, return_inverse=True)
        tries = pd.DataFrame({"row": pairs // len(unit), "unit": pairs % len(unit)})
        tries = tries.iloc[np.argsort(-np.bincount(pair, promise), kind="stable")]
        tries = tries.groupby("row").head(CANDIDATES)
        change = sparse.csr_matrix((excess.data, (pair, excess.col)), (len(pairs), len(unit)))
        change, rows = change[tries.index], tries["row"].to_numpy()
        without = Z[rows] - (change if sparse.issparse(Z) else change.toarray())
        lift = score(Z)[rows] - score(without) if len(rows) else 0.0
        yield tries.assign(row=start + rows, lift=lift)


def _worth_naming(Z: Any, y: np.ndarray, features: list[Feature]) -> np.ndarray:
    """All but the small words, and those of any language that are common in both classes."""
    others, positives = (np.ravel((Z[y == c] != 0).mean(axis=0)) for c in (0, 1))
    small = [bool(_SMALL_WORDS.fullmatch(feature.detail)) for feature in features]
    idle = small | ((others > 0.1) & (positives < 2 * others))
    return ~(of_kind(features, "word") & idle | of_kind(features, "short"))


def _typical(Z: Any, features: list[Feature]) -> sparse.csr_array:
    """The median of a number, the mean of a 0/1 feature or a cycle, and no words."""
    typical = np.ravel(Z.mean(axis=0))
    typical[of_kind(features, "word")] = 0
    numbers = of_kind(features, "number", "date")
    # Whatever is mostly zero has that median, and need not be made dense.
    mixed = numbers & (np.ravel((Z != 0).mean(axis=0)) >= 0.5)
    typical[numbers] = 0
    typical[mixed] = np.median(sparse.csr_array(Z)[:, mixed].toarray(), axis=0)
    return sparse.csr_array(typical[None])


def _strongest(lifts: pd.DataFrame) -> pd.DataFrame:
    best = lifts.groupby("row")["lift"].transform("max")
    return lifts[lifts["lift"] >= LEAST_SHARE * best].groupby("row").head(MOST_REASONS)


def _phrases(task: Task, name: str, X: Any, others: Any) -> list[str]:
    """Set a column's cell in each row of ``X`` against those of the other rows."""
    if sparse.issparse(X):
        j = task.features.index(name)
        cells, usual = (pd.Series(rows[:, [j]].toarray().ravel()) for rows in (X, others))
        name, write = f"feature {name} is", in_words
    else:
        cells, usual = X[name], others[name]
        if cells.dtype == "str":  # Each cell holds a vector.
            return [f"{name} as a whole"] * len(cells)
        write = _as_time if cells.dtype == float and _in_seconds(task.table, name) else in_words
    blank = f"{name} blank {_among(usual.isna().mean())}"
    if cells.dtype == "category":
        shares = (usual.value_counts() / len(usual)).to_dict()
        say = {v: f"{name} {quote(v)} {_among(shares.get(v, 0))}" for v in cells.dropna().unique()}
        return [say.get(value, blank) for value in cells]
    typical = "blank" if usual.isna().mean() > 0.5 else write(usual.median())
    return [blank if pd.isna(v) else f"{name} {write(v)} (typical {typical})" for v in cells]


def _among(share: float) -> str:
    return f"({'under 1%' if share < 0.01 else f'{share:.0%}'} of other rows)"


def _in_seconds(table: Table, name: str) -> bool:
    """Whether a column of numbers was written as durations or times of day."""
    cells, values = table.grid.cells[name], table.column(name).values
    some = np.flatnonzero(abs(values) > 0)[:50]
    seconds = read_durations(as_text(cells.take(some))).first
    return pa.types.is_duration(cells.type) or bool((seconds == values[some]).any())


def _as_time(value: Any) -> str:
    if abs(value) >= 2 * DAY:
        return f"{in_words(value / DAY)} days"
    minutes, seconds = divmod(round(abs(value)), 60)
    clock = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return f"-{clock}" if value < 0 else clock
