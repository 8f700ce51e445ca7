"""A linear SVM solver for many columns, which only ever multiplies by A and by its transpose.

It is the method of multipliers on the problem of `interior_point`. With α and a step σ fixed,

    a(v) = clip(α + σ(1 − Av), 0, c)

and v is moved by Newton's method until (w, 0) is near Aᵀa. Then a becomes α, and σ grows. Only the
rows with 0 < a < c enter Newton's system, which conjugate gradients solve roughly.
"""

import numpy as np
from scipy import optimize, sparse

from pu_core.plumbing.progress import heartbeat
from pu_core.solvers.gram import Matrix, Solution

# These set the speed and never the answer. They were chosen on text and on generated sparse tables.
_GROWTH = 1.3  # of σ; faster growth changes the rows on the margin more than Newton can follow
_SLOPPINESS = 10  # α may move once the squared gradient is within this factor of its own change
_CG_TOLERANCE, _CG_STEPS = 0.25, 200


def solve(A: Matrix, y: np.ndarray, cost: np.ndarray, max_iter: int, tolerance: float) -> Solution:
    """Stop when the duality gap proves the objective within a share ``tolerance`` of the least."""
    n, d = A.shape
    transposed, ridge = A.T, np.append(np.ones(d - 1), 0)
    column_size, row_size = _sizes(A)
    sigma = 2 * min(10 * cost.mean(), 1 / row_size)
    v, alpha = (1 - ridge) * np.sign(cost @ y) / 2, np.zeros(n)
    slack = 1 - y * v[-1]
    for step in range(max_iter + 1):
        z = alpha + sigma * slack
        a = z.clip(0, cost)
        pull = transposed @ a
        objective, stretch = _objective(v, slack, cost, z < cost)
        # Any α with Σαy = 0 bounds the objective from below. a nearly has that, so try it first.
        bound = a.sum() - pull[:-1] @ pull[:-1] / 2 - v[-1] * pull[-1]
        if objective - bound <= tolerance * bound or step == max_iter:
            balanced = _balanced(z, y, cost)
            w = (transposed @ balanced)[:-1]
            bound = balanced.sum() - w @ w / 2
            converged = objective - bound <= tolerance * bound
            if converged or step == max_iter:
                break
        downhill = pull - ridge * v
        if sigma * (downhill @ downhill) <= _SLOPPINESS * ((a - alpha) @ (a - alpha)):
            alpha, sigma = a, min(sigma * _GROWTH, 1e6 * cost.max())
            z = alpha + sigma * slack
            downhill = transposed @ z.clip(0, cost) - ridge * v

        free = np.flatnonzero((z > 0) & (z < cost))
        # Only columns far heavier than a row are scaled: the light ones are better left alike.
        scale = 1 + sigma * np.maximum(0.3 * len(free) / n * column_size, row_size)
        move = _newton_move(A[free], sigma, downhill, 1 / scale)
        shift = A @ move
        length = _step_length(v[:-1], move[:-1], z, shift, sigma, cost, downhill @ move)
        v += length * move
        slack -= length * shift
    return Solution(stretch * v, balanced, step, bool(converged))


def _sizes(A: Matrix) -> tuple[np.ndarray, float]:
    """Return each column's sum of squares, and a row's, as it would be with no huge column."""
    n, d = A.shape
    if isinstance(A, sparse.csr_array):
        columns, entries = np.bincount(A.indices, A.data**2, d), A.data[:: 1 + A.nnz // 2000]
        count = A.nnz
    else:
        columns, entries, count = np.einsum("ij,ij->j", A, A), A.flat[:: 1 + A.size // 2000], A.size
    entries = entries[entries != 0] ** 2
    typical = 4 * np.median(entries) * count if len(entries) else np.inf
    return columns, min(columns[:-1].sum(), typical) / n or 1.0


def _objective(
    v: np.ndarray, slack: np.ndarray, cost: np.ndarray, unbounded: np.ndarray
) -> tuple[float, float]:
    """Return the objective at the better of v and a slightly longer v, and that factor.

    At a large C, rows that fall short of the margin by a hair are most of what is left to gain.
    """
    norm = v[:-1] @ v[:-1] / 2
    shortfall = (slack * unbounded).max()
    stretches = (1.0, 1 / (1 - shortfall)) if 0 < shortfall < 0.01 else (1.0,)
    return min((t * t * norm + cost @ np.maximum(1 - t + t * slack, 0), t) for t in stretches)


def _balanced(z: np.ndarray, y: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """Return the α nearest to ``z`` that is within its bounds and has Σαy = 0."""
    reach = np.abs(z).max() + cost.max()
    shift = optimize.brentq(
        lambda t: y @ (z - t * y).clip(0, cost), -reach, reach, xtol=1e-300, disp=False
    )
    return (z - shift * y).clip(0, cost)


def _newton_move(rows: Matrix, sigma: float, target: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Solve roughly, by conjugate gradients. SciPy's ``cg`` is too slow to call for small fits."""
    transposed = rows.T
    found, left, direction = np.zeros(len(target)), target.copy(), target * scale
    size = first = left @ direction
    for _ in range(_CG_STEPS):
        heartbeat()
        if size <= _CG_TOLERANCE**2 * first:
            break
        product = transposed @ (sigma * (rows @ direction))  # the Hessian times the direction
        product[:-1] += direction[:-1]
        product[-1] += sigma * direction[-1] / 2  # With no free row, b would have no curvature.
        length = size / (direction @ product)
        found += length * direction
        left -= length * product
        scaled = left * scale
        size, before = left @ scaled, size
        direction *= size / before
        direction += scaled
    return found


def _step_length(
    w: np.ndarray,
    move: np.ndarray,
    z: np.ndarray,
    shift: np.ndarray,
    sigma: float,
    cost: np.ndarray,
    descent: float,
) -> float:
    """Find, by false position, where the slope along the move is a fifth of ``descent`` or less."""
    along, square = w @ move, move @ move
    low, low_slope, high, high_slope, length = 0.0, -descent, np.inf, np.inf, 1.0
    for _ in range(40):
        slope = along + length * square - shift @ (z - length * sigma * shift).clip(0, cost)
        if abs(slope) <= descent / 5:
            break
        if slope < 0:
            low, low_slope = length, slope
        else:
            high, high_slope = length, slope
        share = min(max(low_slope / (low_slope - high_slope), 0.1), 0.9)
        length = 2 * length if high == np.inf else low + share * (high - low)
    return length
