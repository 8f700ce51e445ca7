"""Turn free text and lists into sparse features, beside those of the other columns."""

import re
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.preprocessing import normalize

from pu_core.plumbing.progress import heartbeat
from pu_core.tables.encoding.encoder import Encoder, Standardiser, TableEncoder
from pu_core.tables.encoding.features import Feature
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.reading.columns import answers_in, numbers_in, vector_length

_MOST_WORDS = 1_000  # Shared by all the text columns.
_MOST_ANSWERS = 200
_LEAST_ROWS = 3  # A rarer word or answer is a name or a slip.
_WORD = re.compile(r"[$£€\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]{2,}")
# Where no spaces part the words, runs of characters stand in for them: two of Chinese or Japanese,
# beside each character alone, and three of Thai, Lao, Tibetan, Burmese or Khmer.
_RUN = re.compile(r"(?=([\u3040-\u9fff]{2}|[\u0e00-\u109f\u1780-\u17ff]{3}))")


def words_of(text: str) -> list[str]:
    """A text's words, with a long number known only by its length.

    Every text also has the empty word, which weighs most in a short one.
    """
    heartbeat()
    words = _WORD.findall(text.casefold()) + ([] if text.isascii() else _RUN.findall(text))
    return ["", *(f"{len(w)} digits in a row" if len(w) > 2 and w.isdigit() else w for w in words)]


class WordCounts:
    """How often each word is in each of a column's texts, counted once for all the folds."""

    def __init__(self, texts: pd.Series) -> None:
        self.texts = pd.Index(texts.fillna("").unique())

    @cached_property
    def _counted(self) -> tuple[sparse.csr_matrix, pd.Index]:
        counter = CountVectorizer(analyzer=words_of, dtype=np.int32)
        return counter.fit_transform(self.texts), pd.Index(counter.get_feature_names_out())

    def of(self, texts: pd.Series) -> Any:
        """Return a row of counts for each text, and the words; or None if a text is new."""
        rows = self.texts.get_indexer(texts.fillna(""))
        return None if (rows < 0).any() else (self._counted[0][rows], self._counted[1])


class ListEncoder:
    """Encode a column of lists: an indicator for each common answer, or a vector's numbers."""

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


class TextEncoder(Encoder, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Encode a table that has text or lists, as a sparse matrix that ends in words' TF-IDF."""

    # The task's counts save splitting its texts again. A pickle or a clone leaves them behind.
    counted: dict[str, WordCounts] | None = None
    lists_: tuple[tuple[str, ListEncoder], ...] = ()  # Earlier releases pickled none.

    def __init__(self, schema: Schema | None = None) -> None:
        self.schema = schema

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "counted"}

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> sparse.csr_matrix:
        X = self._typed(X, {})
        strings = list(X.columns[X.dtypes == "str"])
        lists = [name for name in strings if self.schema and self.schema.kinds[name] == "list"]
        texts = [name for name in strings if name not in lists]
        self.others_, self.words_ = TableEncoder(self.schema), {}
        self.others_.fit_typed(X.drop(columns=strings))
        self.lists_ = tuple((name, ListEncoder(name, X[name])) for name in lists)
        parts = self._other_parts(X)
        features = self.others_.features_ + [f for _, e in self.lists_ for f in e.features]
        for name in texts:
            counts, words = self._counts(name, X[name])
            kept = _commonest(counts, max(_MOST_WORDS // len(texts), 50))
            counts, words = counts[:, kept], words[kept].tolist()
            tfidf = TfidfVectorizer(analyzer=words_of, vocabulary=words, sublinear_tf=True)
            tfidf.idf_, self.words_[name] = TfidfTransformer().fit(counts).idf_, tfidf
            parts.append(_weights(counts, tfidf.idf_))
            features += [Feature(name, "word" if word else "short", word) for word in words]
        self._describe(features)
        return sparse.hstack(parts, format="csr")

    def transform(self, X: pd.DataFrame) -> sparse.csr_matrix:
        X = self._typed(X, self.others_.kinds_)
        if not len(X):
            return sparse.csr_matrix((0, len(self.sources_)))
        parts = self._other_parts(X)
        for name, tfidf in self.words_.items():
            counts, words = self._counts(name, X[name])
            counts.resize(len(X), len(words) + 1)  # A word in no text gets this last column.
            kept = words.get_indexer(tfidf.get_feature_names_out())
            parts.append(_weights(counts[:, kept], tfidf.idf_))
        return sparse.hstack(parts, format="csr")

    def _other_parts(self, X: pd.DataFrame) -> list[sparse.csr_matrix]:
        lists = (encoder.transform(X[name]) for name, encoder in self.lists_)
        return [sparse.csr_matrix(self.others_.transform_typed(X)), *lists]

    def _counts(self, name: str, texts: pd.Series) -> Any:
        return (self.counted and self.counted[name].of(texts)) or WordCounts(texts).of(texts)


def _commonest(counts: sparse.csr_matrix, most: int) -> np.ndarray:
    """Choose, in order, the words used most by these rows, of those that several of them have."""
    shared = np.flatnonzero(counts.getnnz(axis=0) >= min(_LEAST_ROWS, counts.shape[0]))
    uses = np.ravel(counts.sum(axis=0))[shared]
    return np.sort(shared[np.argsort(-uses, kind="stable")[:most]])


def _weights(counts: sparse.csr_matrix, idf: np.ndarray) -> sparse.csr_matrix:
    """What ``TfidfVectorizer`` makes of the texts themselves."""
    weights = counts.astype(float)
    weights.data = (1 + np.log(weights.data)) * idf[weights.indices]
    return normalize(weights, copy=False)
