"""A linear SVM solver whose cost is linear in the rows and hardly depends on C.

It solves LIBSVM's problem, with a cost cᵢ for each row:

    minimise ½‖w‖² + Σ cᵢξᵢ   subject to   s = Av + ξ − 1 ≥ 0,  ξ ≥ 0

where v = (w, b) and row i of A is yᵢ·[xᵢ, 1]. The multipliers are α for s and μ = c − α for ξ.
"""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from pu_core.plumbing.progress import heartbeat
from pu_core.solvers.gram import Matrix, Solution, weighted_gram

TOLERANCE = 1e-8
# These set the speed and never the answer: a neighbouring C₊/C₋ moves few other rows across.
_NEAR_SHARE, _FEWEST_TO_SCREEN = 0.35, 500


def solve(
    A: Matrix, y: np.ndarray, cost: np.ndarray, max_iter: int, margins: np.ndarray | None = None
) -> Solution:
    """Solve the problem exactly, on fewer rows where a guess tells which of them matter.

    The guess is a fit to a sample if the problem is tall. Otherwise it is ``margins``, if given:
    each row's y·f(x) in the solution of a similar problem.
    """
    n, d = A.shape
    size = int(2 * (n * n * d) ** (1 / 3))
    if 5 * size <= n:
        rng, weight = np.random.default_rng(0), np.zeros(n)
        for rows in np.flatnonzero(y > 0), np.flatnonzero(y < 0):
            drawn = rng.choice(rows, min(len(rows), size // 2), replace=False)
            weight[drawn] = cost[drawn] * len(rows) / len(drawn)
        rough = _newton(A[weight > 0], weight[weight > 0], max_iter, tolerance=1e-3)
        return _solve_near_margin(A, y, cost, max_iter, A @ rough.v - 1, size / n)
    if margins is not None and n >= max(_FEWEST_TO_SCREEN, 10 * d):
        return _solve_near_margin(A, y, cost, max_iter, margins - 1, _NEAR_SHARE)
    return _newton(A, cost, max_iter)


def _solve_near_margin(
    A: Matrix, y: np.ndarray, cost: np.ndarray, max_iter: int, guess: np.ndarray, share: float
) -> Solution:
    """Solve on the ``share`` of the rows whose guessed y·f(x) − 1 is nearest to 0.

    Rows well beyond the margin cost nothing and are left out. Rows well inside it cost a linear
    amount, so their mean stands for them all. If every such row is still on its side afterwards,
    the solution is that of the whole problem. If not, the strays are taken in and it is solved
    again. Portnoy and Koenker (1997) use this device for quantile regression.
    """
    distance = np.abs(guess)
    near = distance <= np.quantile(distance, share)
    for rows in np.flatnonzero(y > 0), np.flatnonzero(y < 0):
        near[rows[distance[rows].argmin()]] = True
    stack = np.vstack if isinstance(A, np.ndarray) else partial(sparse.vstack, format="csr")
    while near.mean() < 0.5:
        inside = np.where(~near & (guess < 0), cost, 0.0)
        kept, kept_cost = A[near], cost[near]
        if total := inside.sum():
            kept, kept_cost = stack([kept, (inside @ A)[None] / total]), np.append(kept_cost, total)
        part = _newton(kept, kept_cost, max_iter)
        if not part.converged:  # The mean row's cost can dwarf the others' and stall the method.
            break
        strays = ~near & ((A @ part.v < 1) != (guess < 0))
        if not strays.any():
            inside[near] = part.alpha[: near.sum()]
            return Solution(part.v, inside, part.n_iter, part.converged)
        if strays.sum() < near.sum() / 4:
            near |= strays
        else:
            near |= distance <= np.quantile(distance, 2 * near.mean())
    return _newton(A, cost, max_iter)


def _newton(A: Matrix, cost: np.ndarray, max_iter: int, tolerance: float = TOLERANCE) -> Solution:
    """Mehrotra's predictor-corrector method, with one (d + 1)² Cholesky factor for each step."""
    n, d = A.shape
    gram = weighted_gram(A)
    ridge = np.append(np.ones(d - 1), 0)
    column_size = np.sqrt(gram(cost).diagonal() / cost.sum())

    # This start meets every condition but stationarity and αs = μξ = 0, and steps keep it so.
    v = np.zeros(d)
    point = np.array([cost / 2, cost / 2, np.ones(n), np.full(n, 2.0)])
    alpha, mu, s, xi = point
    for step in range(max_iter + 1):
        heartbeat()
        residual = A.T @ alpha - ridge * v
        gap = alpha @ s + mu @ xi
        relative_gap = gap / (ridge @ v**2 / 2 + cost @ xi)
        stationary = np.abs(residual) <= 100 * tolerance * (column_size * alpha.sum() + np.abs(v))
        converged = relative_gap <= tolerance and stationary.all()
        # Once the gap is down to rounding, more steps would only overflow.
        if converged or step == max_iter or relative_gap < 1e-20:
            break
        theta = 1 / (s / alpha + xi / mu)
        normal = gram(theta)
        # The last factor keeps duplicate columns from making the matrix singular in rounding.
        np.fill_diagonal(normal, (normal.diagonal() + ridge) * (1 + 1e-13))
        factor, failed = lapack.dpotrf(normal)  # SciPy's wrapper costs more than a small factor.
        if failed:
            break
        system = A, factor, theta, residual, point

        _, move = _direction(system, -s, -xi)
        trial = point + min(1, _longest_step(point, move)) * move
        target = (np.vdot(trial[:2], trial[2:]) / gap) ** 3 * gap / (2 * n)
        dv, move = _direction(system, *((target - move[:2] * move[2:]) / point[:2] - point[2:]))
        length = min(1, 0.995 * _longest_step(point, move))
        v += length * dv
        point += length * move

    # The method stays strictly inside the bounds; put on them the values that tend to them.
    alpha = np.where(mu / cost < xi, cost, np.where(alpha / alpha.max() < s, 0, alpha))
    return Solution(v, alpha, step, bool(converged))


def _direction(system: tuple, p: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Newton's step in v and in (α, μ, s, ξ) that changes αs by αp and μξ by μq."""
    A, factor, theta, residual, (alpha, mu, s, xi) = system
    dv, _ = lapack.dpotrs(factor, residual + A.T @ (theta * (p - q)))
    da = theta * (p - q - A @ dv)
    return dv, np.array([da, -da, p - s / alpha * da, q + xi / mu * da])


def _longest_step(point: np.ndarray, move: np.ndarray) -> float:
    return 1 / max(-(move / point).min(), 1e-12)
