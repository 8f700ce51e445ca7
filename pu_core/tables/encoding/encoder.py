"""Turn a table's columns into a matrix of floats, learning only from the rows given to ``fit``."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin

from pu_core.tables.encoding.features import Feature
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.reading.dates import DAY, in_seconds
from pu_core.tables.reading.missing_codes import is_code

_BLOCK = 50_000  # Rows to learn from, and to transform at a time.
# A linear fit costs rows × width², so all the category columns share this many indicators.
_INDICATORS = 200
_DENSE_WIDTH, _DENSE_CELLS = 1_000, 50_000_000
_CYCLES = {"year": 365.2425 * DAY, "week": 7 * DAY, "day": DAY}
_RARE, _MISSING = -2, -1  # The codes of a level that was not kept, and of a blank.


class Encoder(TransformerMixin, BaseEstimator):
    """Base class of the transformers from a task's columns to a matrix of floats.

    Once fitted, ``features_`` has a ``Feature`` for each column of the matrix. The matrix is an
    array, or sparse, whatever scikit-learn's global ``transform_output`` is.
    """

    schema: Schema | None = None  # Encoders pickled by earlier releases have none.

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.sources_, dtype=object) + np.array(self.suffixes_, dtype=object)

    def _describe(self, features: list[Feature]) -> None:
        self.features_ = features
        self.sources_ = [feature.column for feature in features]
        self.suffixes_ = [feature.suffix for feature in features]

    def _typed(self, X: Any, kinds: dict[str, Any]) -> pd.DataFrame:
        levels = {name: kind.categories for name, kind in kinds.items() if kind.kind == "O"}
        return self.schema.typed(X, levels) if self.schema else X


class SparseEncoder(Encoder, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Leave a LIBSVM file's values as they are. They stay sparse only if wide or very large."""

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        self.names = names

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        self.dense_ = X.shape[1] <= _DENSE_WIDTH and X.shape[0] * X.shape[1] <= _DENSE_CELLS
        self._describe([Feature(name, "number") for name in self.names])
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray | sparse.csr_matrix:
        return X.toarray() if self.dense_ else X


class TableEncoder(Encoder):
    """Impute and standardise numbers and dates; pool rare categories and one-hot encode them.

    With a ``schema`` it takes any frame that has the table's columns, typed or as text.
    """

    def __init__(self, schema: Schema | None = None) -> None:
        self.schema = schema
        self.set_output(transform="default")

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.fit_typed(self._typed(X, {}))
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> np.ndarray:
        self.fit_typed(X := self._typed(X, {}))
        return self.transform_typed(X)

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return self.transform_typed(self._typed(X, self.kinds_))

    def fit_typed(self, X: pd.DataFrame) -> None:
        sample = X.sample(_BLOCK, random_state=0) if len(X) > _BLOCK else X
        self.kinds_ = dict(zip(X.columns.tolist(), X.dtypes.tolist(), strict=True))
        categories = [name for name, kind in self.kinds_.items() if kind.kind == "O"]
        budget = min(_INDICATORS, _DENSE_CELLS // 2 // len(X)) // max(len(categories), 1)
        levels = {}
        for name in categories:
            kept, levels[name] = _one_hot(sample[name].array, budget)
            self.kinds_[name] = pd.CategoricalDtype(kept)
        coded = self.schema.coded if self.schema else ()
        self.steps_ = _Steps(self._as_floats(sample), self.kinds_, levels, coded)
        self._describe(self.steps_.features)

    def transform_typed(self, X: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(X), len(self.sources_)))
        # The steps that earlier releases pickled are scikit-learn's, and must pass on arrays.
        with config_context(transform_output="default"):
            for i in range(0, len(X), _BLOCK):
                matrix[i : i + _BLOCK] = self.steps_.transform(self._as_floats(X[i : i + _BLOCK]))
        return matrix

    def _as_floats(self, X: pd.DataFrame) -> np.ndarray:
        """Return floats: numbers as they are, dates as seconds, and categories as codes."""
        names = np.array(list(self.kinds_), dtype=object)
        is_number = np.array([kind.kind == "f" for kind in self.kinds_.values()], dtype=bool)
        floats = np.empty((len(X), len(names)), order="F")
        # Every fold comes here, and pandas takes columns far sooner by position than by name.
        position = {name: i for i, name in enumerate(X.columns.tolist())}
        numbers = X.take([position[name] for name in names[is_number]], axis=1)
        floats[:, is_number] = numbers.to_numpy(float)
        for i in np.flatnonzero(~is_number):
            values, kind = X[names[i]].array, self.kinds_[names[i]]
            if kind.kind == "M":
                floats[:, i] = in_seconds(np.asarray(values))
            else:
                known = kind.categories.get_indexer(values.categories)
                floats[:, i] = np.append(np.where(known < 0, _RARE, known), _MISSING)[values.codes]
        if self.schema and self.schema.plausible:
            ranges = np.reshape([self.schema.plausible[name] for name in names], (-1, 2))
            outside = (floats < ranges[:, 0]) | (floats > ranges[:, 1])
            for i in np.flatnonzero(outside.any(axis=0)):
                floats[is_code(floats[:, i], self.schema.kinds[names[i]], ranges[i]), i] = np.nan
        return floats


def _one_hot(values: Any, budget: int) -> tuple[pd.Index, tuple[np.ndarray, list[str]]]:
    """Return the levels worth keeping, and the features of each code with the features' names.

    The other levels share one feature, and their names, which may be people's, are forgotten.
    """
    codes, counts = np.unique(values.codes, return_counts=True)
    common = counts >= max(2 if len(values) < 200 else 5, len(values) // 1000)
    if len(codes) == 2:  # Of two levels, one feature says it all.
        kept, shown = codes[common | (codes == codes[1])], codes[1:]
    else:
        common[np.argsort(counts, kind="stable")[: -int(np.clip(budget, 8, 60))]] = False
        kept = shown = codes[common]
    kept = kept[kept != _MISSING]
    # Negative codes count from the end, where the rows for a rare level and a blank are.
    indicators = np.r_[kept, _RARE, _MISSING][:, None] == shown
    names = ["(missing)" if code == _MISSING else str(values.categories[code]) for code in shown]
    if len(codes) != 2 and not common.all():
        indicators, names = np.c_[indicators, ~indicators.any(axis=1)], [*names, "(rare)"]
    return values.categories[kept], (indicators, names)


class _Steps:
    """The features of typed columns: numbers, their gaps, dates' cycles, then categories."""

    def __init__(self, floats: np.ndarray, kinds: dict, levels: dict, coded: tuple) -> None:
        names, dates = list(kinds), [kind.kind == "M" for kind in kinds.values()]
        self.numbers = [i for i, name in enumerate(names) if name not in levels]
        # A rare code may mean "this or more", so its rows are always marked.
        least = [1 / len(floats) if name in coded else 0.05 for name in names]
        share = np.isnan(floats).mean(axis=0)
        self.gaps = np.flatnonzero((share >= least) & (share < 1)).tolist()
        cycles = [(i, c) for i in self.numbers if dates[i] for c in _cycles_in(floats[:, i])]
        self.cyclic = [i for i, _ in cycles]
        self.lengths = np.array([_CYCLES[cycle] for _, cycle in cycles])
        order = sorted(levels, key=lambda name: len(levels[name][1]) > 1)  # Single features first.
        self.indicators = {names.index(name): levels[name][0] for name in order}
        self.scale = Standardiser().fit(floats[:, self.numbers])
        self.features = [
            *(Feature(names[i], "date" if dates[i] else "number") for i in self.numbers),
            *(Feature(names[i], "missing") for i in self.gaps),
            *(Feature(names[i], "cycle", c, wave) for wave in ("sin", "cos") for i, c in cycles),
            *(Feature(name, "level", level) for name in order for level in levels[name][1]),
        ]

    def transform(self, floats: np.ndarray) -> np.ndarray:
        numbers, gaps = floats[:, self.numbers], np.isnan(floats[:, self.gaps])
        scaled = self.scale.transform(numbers) if self.numbers else numbers
        phases = _phases(self.lengths, floats[:, self.cyclic])
        levels = [t.take(floats[:, i].astype(int), axis=0) for i, t in self.indicators.items()]
        return np.hstack([scaled, gaps, phases, *levels])


class _PullInStrays(BaseEstimator):
    """Clip far outliers, so that one stray 1e9 does not flatten all the other values."""

    unit_: np.ndarray
    bounds_: tuple[np.ndarray, np.ndarray]

    def transform(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.clip(X / self.unit_, *self.bounds_)


class Standardiser(_PullInStrays):
    """Clip far outliers, fill gaps with the median, and scale to mean 0 and variance 1."""

    def fit(self, X: np.ndarray) -> Self:
        n = np.maximum((~np.isnan(X)).sum(axis=0), 1)
        tail = np.where(n >= 20, np.maximum(n // 100, 1), 0)
        ranks = np.array([tail, n - 1 - tail, np.zeros_like(n), n - 1, (n - 1) // 2, n // 2])
        at_ranks = np.nan_to_num(np.take_along_axis(np.sort(X, axis=0), ranks, axis=0))
        inner, extremes, middle = np.split(at_ranks, 3)
        ends = np.where(inner[0] < inner[1], inner, extremes)
        # Dividing by this first keeps squares from overflowing.
        self.unit_ = np.where(ends.any(axis=0), np.abs(ends).max(axis=0), 1)
        low, high = ends / self.unit_
        self.bounds_ = low - 10 * (high - low), high + 10 * (high - low)
        self.median_ = (middle / self.unit_).mean(axis=0)
        filled = self._filled(X)
        self.mean_, spread = filled.mean(axis=0), filled.std(axis=0)
        self.scale_ = np.where(spread > len(X) * np.finfo(float).eps, spread, 1)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (self._filled(X) - self.mean_) / self.scale_

    def _filled(self, X: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(X), self.median_, super().transform(X))


def _cycles_in(seconds: np.ndarray) -> list[str]:
    """The cycles of which the dates cover several."""
    seconds = seconds[~np.isnan(seconds)]
    span, has_times = np.ptp(seconds) if len(seconds) else 0, len(pd.unique(seconds % DAY)) > 2
    return [c for c, length in _CYCLES.items() if span > 1.5 * length and (has_times or c != "day")]


def _phases(lengths: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """The sine and cosine of each cycle. Earlier releases pickled this function by its name."""
    angle = 2 * np.pi * seconds / lengths
    return np.nan_to_num(np.hstack([np.sin(angle), np.cos(angle)]))
