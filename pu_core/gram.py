"""The product AᵀΘA for a diagonal Θ, which is where the SVM solver spends its time."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array

_BLOCK_CELLS = 2**17  # a block of scaled rows this large stays in the processor's cache
_MAX_PAIRS = 20_000_000  # about 250 MB


def as_matrix(X: Any) -> Matrix:
    """Give sparse input one form: a CSR array with the 32-bit indices that LIBSVM needs."""
    if not sparse.issparse(X):
        return X
    X = sparse.csr_array(X, copy=True)
    X.sum_duplicates()
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X, np.int32)
    return X


def weighted_gram(A: Matrix) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function θ ↦ Aᵀ diag(θ) A, for θ ≥ 0. Only its upper triangle is meaningful."""
    n, d = A.shape
    if isinstance(A, sparse.csr_array):
        lengths = np.diff(A.indptr).astype(np.int64)
        if (lengths * (lengths + 1) // 2).sum() <= _MAX_PAIRS:
            products = _pair_products(A).T
            return lambda theta: (products @ theta).reshape(d, d)

    size = max(_BLOCK_CELLS // d, 512)

    def by_blocks(theta: np.ndarray) -> np.ndarray:
        gram = np.zeros((d, d))
        for start in range(0, n, size):
            rows = A[start : start + size]
            dense = rows if isinstance(rows, np.ndarray) else rows.toarray()
            scaled = dense * np.sqrt(theta[start : start + size, None])
            gram += scaled.T @ scaled
        return gram

    return by_blocks


def _pair_products(A: sparse.csr_array) -> sparse.csr_array:
    """Row i holds the upper triangle of aᵢaᵢᵀ, flattened: a Gram matrix is a sum of such rows."""
    n, d = A.shape
    A.sum_duplicates()
    lengths = np.diff(A.indptr)
    indptr = np.r_[0, np.cumsum(lengths * (lengths + 1) // 2)].astype(np.int32)
    values, cells = np.empty(indptr[-1]), np.empty(indptr[-1], dtype=np.int32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        entries = A.indptr[rows, None] + np.arange(length)
        data, columns = A.data[entries], A.indices[entries].astype(np.int32)
        left, right = np.triu_indices(length)
        places = indptr[rows, None] + np.arange(len(left))
        values[places] = data[:, left] * data[:, right]
        cells[places] = columns[:, left] * d + columns[:, right]
    return sparse.csr_array((values, cells, indptr), shape=(n, d * d))
