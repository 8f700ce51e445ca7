"""Turn typed columns into a matrix of floats, learning only from the rows given to ``fit``."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from pu_core.tables.columns import fold
from pu_core.tables.dates import DAY

# A linear fit costs rows × width², so all the category columns share this many indicators.
_INDICATORS = 200
_DENSE_WIDTH = 1_000
_DENSE_CELLS = 50_000_000


@dataclass(frozen=True)
class _Scale:
    """Fill gaps with the median, pull in wild values, and standardise."""

    unit: float  # Dividing by this first keeps squares from overflowing.
    low: float
    high: float
    median: float
    mean: float = 0.0
    deviation: float = 1.0

    @classmethod
    def fit(cls, values: np.ndarray) -> Self:
        present = values[~np.isnan(values)]
        if not len(present):
            return cls(1.0, 0.0, 0.0, 0.0)
        sample = np.sort(present[:: len(present) // 20_000 + 1])
        edge = max(len(sample) // 100, int(len(sample) >= 20))
        low, high = sample[edge], sample[-1 - edge]
        if low == high:
            low, high = present.min(), present.max()
        unit = max(abs(low), abs(high)) or 1.0
        low, high = low / unit, high / unit
        # Ordinary tails pass untouched, but one stray 1e9 must not flatten all the rest.
        reach = 10 * (high - low)
        bounds = unit, low - reach, high + reach, sample[len(sample) // 2] / unit
        filled = cls(*bounds)(values)
        return cls(*bounds, filled.mean(), filled.std() if reach and filled.std() else 1.0)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            scaled = np.clip(values / self.unit, self.low, self.high)
        scaled[np.isnan(scaled)] = self.median
        return (scaled - self.mean) / self.deviation


class _Numbers:
    """One standardised feature, and one for its gaps if they are common."""

    def __init__(self, column: pd.Series) -> None:
        values = self._values(column)
        self.scale = _Scale.fit(values)
        self.marks_gaps = 0.05 <= np.isnan(values).mean() < 1
        self.suffixes = ["", " is missing"][: 1 + self.marks_gaps]

    def _values(self, column: pd.Series) -> np.ndarray:
        return column.to_numpy(dtype=float)

    def __call__(self, column: pd.Series) -> Iterator[np.ndarray]:
        values = self._values(column)
        yield self.scale(values)
        if self.marks_gaps:
            yield np.isnan(values)


class _Dates(_Numbers):
    """Time itself, and the place in the year, week and day where the dates cover several."""

    def __init__(self, column: pd.Series) -> None:
        super().__init__(column)
        seconds = self._values(column.dropna())
        span = np.ptp(seconds) if len(seconds) else 0
        cycles = {"year": 365.2425 * DAY, "week": 7 * DAY}
        if len(pd.unique(seconds % DAY)) > 2:
            cycles["day"] = DAY
        self.cycles = {name: length for name, length in cycles.items() if span > 1.5 * length}
        self.suffixes += [f": time of {name} ({f})" for name in self.cycles for f in ("sin", "cos")]

    def _values(self, column: pd.Series) -> np.ndarray:
        return (column.to_numpy("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")

    def __call__(self, column: pd.Series) -> Iterator[np.ndarray]:
        yield from super().__call__(column)
        for length in self.cycles.values():
            angle = 2 * np.pi * self._values(column) / length
            yield from np.nan_to_num([np.sin(angle), np.cos(angle)])


class _Categories:
    """A 0/1 feature for each common level, blank included, and one for the rare and unseen."""

    def __init__(self, column: pd.Series, most: int) -> None:
        levels = ["(missing)", *column.cat.categories]
        keys = self._keys(column)
        counts = np.bincount(column.cat.codes.to_numpy(int) + 1, minlength=len(levels))
        enough = max(2 if len(column) < 200 else 5, len(column) // 1000)
        common = [i for i in np.argsort(-counts, kind="stable")[:most] if counts[i] >= enough]
        self.pools = counts[common].sum() < len(column) or not common
        # Of two levels, one feature says it all.
        common = sorted(common)[len(common) == 2 and not self.pools :]
        self.places = {keys[i]: place for place, i in enumerate(common)}
        self.suffixes = [f" = {levels[i]}" for i in common] + [" = (rare)"] * int(self.pools)

    @staticmethod
    def _keys(column: pd.Series) -> list[str]:
        return ["", *(c if len(c) == 1 else fold(c) for c in column.cat.categories.tolist())]

    def __call__(self, column: pd.Series) -> Iterator[np.ndarray]:
        place = np.array([self.places.get(key, len(self.places)) for key in self._keys(column)])
        places = place[column.cat.codes.to_numpy(int) + 1]
        return (places == i for i in range(len(self.suffixes)))


class TableEncoder(TransformerMixin, BaseEstimator):
    """Impute and standardise numbers and dates; pool rare categories and one-hot encode them.

    ``sources_`` names the column behind each feature.
    """

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        n_categories = sum(dtype == "category" for dtype in X.dtypes)
        budget = min(_INDICATORS, _DENSE_CELLS // 2 // max(len(X), 1))
        most = int(np.clip(budget // max(n_categories, 1), 8, 60))
        self.parts_: dict[str, _Numbers | _Categories] = {}
        for name, column in X.items():
            if column.dtype == "category":
                self.parts_[name] = _Categories(column, most)
            else:
                self.parts_[name] = (_Dates if column.dtype.kind == "M" else _Numbers)(column)
        self.sources_ = [name for name, part in self.parts_.items() for _ in part.suffixes]
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(X), len(self.sources_)))
        # Blocks of rows keep the scratch space small and the writes in cache.
        for start in range(0, len(X), 2**15):
            rows = slice(start, start + 2**15)
            block, out = X.iloc[rows], np.empty(matrix[rows].shape[::-1])
            features = (f for name, part in self.parts_.items() for f in part(block[name]))
            for i, feature in enumerate(features):
                out[i] = feature
            matrix[rows] = out.T
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names = [name + suffix for name, part in self.parts_.items() for suffix in part.suffixes]
        return np.array(names, dtype=object)


class SparseEncoder(TransformerMixin, BaseEstimator):
    """Leave a LIBSVM file's values as they are. They stay sparse only if wide or very large."""

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        self.names = names

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        self.dense_ = X.shape[1] <= _DENSE_WIDTH and X.shape[0] * X.shape[1] <= _DENSE_CELLS
        self.sources_ = list(self.names)
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray | sparse.csr_matrix:
        return X.toarray() if self.dense_ else X

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.names, dtype=object)
