"""What the linear SVM solvers work on: the matrix A of signed rows, and the product AᵀΘA."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from pu_core.plumbing.progress import heartbeat

Matrix: TypeAlias = np.ndarray | sparse.csr_array

_BLOCK_CELLS = 2**17  # a block of scaled rows this large stays in the processor's cache
_MAX_PAIRS = 20_000_000  # about 250 MB


class Solution(NamedTuple):
    """``v`` is (w, b), one value for each column of A. ``alpha`` has a dual value for each row."""

    v: np.ndarray
    alpha: np.ndarray
    n_iter: int
    converged: bool


def as_matrix(X: Any) -> Matrix:
    """Give sparse input one form: a CSR array with the 32-bit indices that LIBSVM needs."""
    if not sparse.issparse(X):
        return X
    X = sparse.csr_array(X, copy=True)
    X.sum_duplicates()
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X, np.int32)
    return X


def signed_rows(X: Matrix, y: np.ndarray) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """Return A, whose rows are y·[x, 1]; the columns of X in it; and what each has had subtracted.

    A is sparse if that is quicker, and then leaves out the empty columns. A column far from zero
    is nearly the intercept's column. Moving it to start at zero changes only b, and keeps the
    sparsity, because such a column holds no zeros.
    """
    n, d = X.shape
    if (X.nnz if isinstance(X, sparse.csr_array) else np.count_nonzero(X)) >= 0.2 * n * d:
        A = np.ones((n, d + 1))
        A[:, :d] = X.toarray() if isinstance(X, sparse.csr_array) else X
        shift = np.clip(0, A.min(axis=0), A.max(axis=0))
        shift[d] = 0
        A -= shift
        A *= y[:, None]
        return A, np.arange(d), shift[:d]
    if isinstance(X, np.ndarray):  # SciPy's own conversion takes four times as long.
        filled = np.flatnonzero(X != 0)
        starts = np.searchsorted(filled, d * np.arange(n + 1)).astype(np.int32)
        X = sparse.csr_array((X.take(filled), (filled % d).astype(np.int32), starts), (n, d))
    counts = np.bincount(X.indices, minlength=d)
    used = np.flatnonzero(counts > 0)
    place = np.empty(d, dtype=X.indices.dtype)
    place[used] = np.arange(len(used))
    data, columns, shift = X.data, place.take(X.indices), np.zeros(len(used))
    if len(full := np.flatnonzero(counts == n)):
        values = X[:, full].toarray(order="F")
        shift[place[full]] = np.clip(0, values.min(axis=0), values.max(axis=0))
        data = data - shift.take(columns)
    ends, starts = X.indptr[1:], X.indptr + np.arange(n + 1, dtype=X.indptr.dtype)
    data = np.insert(data, ends, 1.0) * np.repeat(y, np.diff(starts))
    A = sparse.csr_array((data, np.insert(columns, ends, len(used)), starts), (n, len(used) + 1))
    return A, used, shift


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
            heartbeat()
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
    entries = np.arange(A.nnz, dtype=np.int32)
    # Each entry is paired with itself and with those after it in its row.
    n_pairs = np.repeat(A.indptr[1:], np.diff(A.indptr)) - entries
    starts = np.r_[0, np.cumsum(n_pairs)].astype(np.int32)
    partners = np.arange(starts[-1], dtype=np.int32) - np.repeat(starts[:-1] - entries, n_pairs)
    values = np.repeat(A.data, n_pairs) * A.data[partners]
    cells = np.repeat(A.indices * d, n_pairs) + A.indices[partners]
    return sparse.csr_array((values, cells, starts[A.indptr]), shape=(n, d * d))
