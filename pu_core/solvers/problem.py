"""An SVM's training rows, prepared once for any number of fits, and the choice of solver."""

from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from pu_core.solvers import interior_point, wide_solver
from pu_core.solvers.gram import Matrix, Solution, signed_rows

# Beyond these widths the interior-point method's d × d factor costs more than it saves.
_MAX_DENSE_WIDTH, _MAX_SPARSE_WIDTH = 2000, 500
_TALL, _MAX_TALL_WIDTH = 5000, 300  # Sparse data with more rows than this gives it up sooner.
_LARGE_SPARSE_GAP = 1e-3
_SIMILAR = 2.1  # A solution is a useful guess at another if their C₊/C₋ are within this factor.
_BLAS = ThreadpoolController().select(user_api="blas")  # The solvers have loaded it by now.


class Problem:
    """The rows ``X`` whose ``weight`` is above 0, with their ``sign``, y = ±1.

    ``kept`` marks them among the rows given.
    """

    def __init__(self, X: Matrix, sign: np.ndarray, weight: np.ndarray | None) -> None:
        weight = np.ones(len(sign)) if weight is None else weight
        self.kept = weight > 0
        self.X = X if self.kept.all() else X[self.kept]
        self.sign, self.weight = sign[self.kept], weight[self.kept]
        self._last: tuple[np.ndarray, Solution] | None = None  # the penalties, and their solution

    @cached_property
    def _signed_rows(self) -> tuple[Matrix, np.ndarray, np.ndarray]:
        return signed_rows(self.X, self.sign)

    def solve_linear(self, cost: np.ndarray, max_iter: int | None) -> Solution:
        """Solve with a penalty for each row. The solution's w has a value for each column of X."""
        with _one_blas_thread():
            found = self._solve(cost, max_iter)
        self._last = (cost, found) if found.converged else None
        _, used, shift = self._signed_rows
        v = np.zeros(self.X.shape[1] + 1)
        v[used], v[-1] = found.v[:-1], found.v[-1] - shift @ found.v[:-1]
        return found._replace(v=v)

    def _solve(self, cost: np.ndarray, max_iter: int | None) -> Solution:
        """Use what the last solution tells of this one, and the solver that suits the shape."""
        A, used, _ = self._signed_rows
        margins = None
        if self._last:
            last_cost, last = self._last
            # Penalties that no α reaches have no part in a solution, as when classes are separable.
            if np.all(last.alpha < 0.99 * np.minimum(cost, last_cost)):
                return last
            change = cost / last_cost
            if change.max() <= _SIMILAR * change.min():
                margins = A @ last.v
        n, d = len(cost), len(used)
        is_sparse = sparse.issparse(A) or sparse.issparse(self.X)
        sparse_width = _MAX_TALL_WIDTH if n > _TALL else _MAX_SPARSE_WIDTH
        if d <= min(max(n, 200), sparse_width if is_sparse else _MAX_DENSE_WIDTH):
            return interior_point.solve(A, self.sign, cost, max_iter or 200, margins)
        tolerance = _LARGE_SPARSE_GAP if is_sparse and n > 500 else interior_point.TOLERANCE
        return wide_solver.solve(A, self.sign, cost, max_iter or 1000, tolerance)


def _one_blas_thread() -> AbstractContextManager[object]:
    """On a busy machine, BLAS's threads spend the solvers' many short calls waiting for a core."""
    # A fit that overlapped another thread's would otherwise "restore" the limit of 1 for good.
    if all(library["num_threads"] == 1 for library in _BLAS.info()):
        return nullcontext()
    return _BLAS.limit(limits=1)
