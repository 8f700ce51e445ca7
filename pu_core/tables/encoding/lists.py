"""Encode a column of lists: an indicator for each answer, or a number for each item of a vector."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pu_core.tables.encoding.encoder import Standardiser
from pu_core.tables.encoding.features import Feature
from pu_core.tables.reading.lists import answers_in, numbers_in, vector_length

_MOST_ANSWERS = 200
_LEAST_ROWS = 3  # A rarer answer was typed in freely, and may be a name.


class ListEncoder:
    """Learns a column's common answers, or the scale of its vectors, from the cells given."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.length = vector_length(_as_arrow(cells))
        if self.length:
            self.scale = Standardiser().fit(self._vectors(cells))
            self.features = [Feature(name, "number", f"[{i + 1}]") for i in range(self.length)]
        else:
            times = answers_in(_as_arrow(cells)).flatten().to_pandas().value_counts()
            common = times[(times >= _LEAST_ROWS) & (times.index != "")][:_MOST_ANSWERS]
            self.features = [Feature(name, "word", answer) for answer in sorted(common.index)]

    def transform(self, cells: pd.Series) -> sparse.csr_matrix:
        if self.length:
            return sparse.csr_matrix(self.scale.transform(self._vectors(cells)))
        answers = answers_in(_as_arrow(cells))
        known = pa.array([feature.detail for feature in self.features], pa.string())
        column = pc.index_in(pc.utf8_lower(answers.flatten()), pc.utf8_lower(known))
        places = [a.filter(column.is_valid()) for a in (pc.list_parent_indices(answers), column)]
        shape = len(cells), len(known)
        return sparse.csr_matrix((np.ones(len(places[0])), places), shape).sign()

    def _vectors(self, cells: pd.Series) -> np.ndarray:
        """A cell that is blank, or is no vector of the right length, is missing."""
        numbers = numbers_in(_as_arrow(cells))
        whole = np.asarray(pc.list_value_length(numbers)) == self.length
        vectors = np.full((len(cells), self.length), np.nan)
        vectors[whole] = np.reshape(numbers.filter(whole).flatten(), (-1, self.length))
        return vectors


def _as_arrow(cells: pd.Series) -> pa.Array:
    return pa.chunked_array(cells).cast(pa.string()).combine_chunks()
