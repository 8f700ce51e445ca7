"""An SVM with one penalty for each class, and the rules that set them (Liu et al. 2014)."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pu_core.errors import InputError, NoSpreadWarning, warn
from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.stopping import fit_stoppably
from pu_core.solvers.gram import Matrix, as_matrix
from pu_core.solvers.problem import Problem

PAPER_PENALTIES = (0.5, 1.0, 10.0, 50.0, 100.0)  # the values of C in its experiments

# A class whose distances differ by less than this share of the margin lies on that margin, and
# dividing by what is left of its spread gives ratios in the thousands.
_NO_SPREAD = 0.05
_KERNEL_ROWS = 500  # scored between heartbeats
_MAX_MAGNITUDE = 1e100  # squares and their sums must not overflow


@dataclass(frozen=True)
class Spread:
    """How one class lies around the uniform SVM: its count, and its smallest and largest |f(x)|."""

    count: float
    nearest: float
    farthest: float

    @classmethod
    def of(cls, f: np.ndarray, count: float | None = None) -> Self:
        """Return the spread of the scores ``f``. ``count`` replaces their number, if weighted."""
        return cls(count or len(f), float(np.abs(f).min()), float(np.abs(f).max()))

    @property
    def D(self) -> float:
        """The paper's equation 21: the room that each row has. Large means sparse."""
        return (self.farthest - self.nearest) / self.count


def has_spread(negative: Spread, positive: Spread) -> bool:
    """Return whether the density rule is defined: neither class lies all at one distance."""
    return all(side.farthest - side.nearest > _NO_SPREAD for side in (negative, positive))


def count_ratio(negative: Spread, positive: Spread) -> float:
    """n₋ / n₊."""
    return negative.count / positive.count


def density_ratio(negative: Spread, positive: Spread) -> float:
    """D₊ / D₋. Where that is undefined the spreads count as equal, which leaves n₋ / n₊."""
    if has_spread(negative, positive):
        return positive.D / negative.D
    return count_ratio(negative, positive)


@dataclass(frozen=True)
class Rule:
    """A way to set C₊/C₋ from the negatives' and the positives' spreads."""

    ratio: Callable[[Spread, Spread], float]
    does: str  # words to follow "the … rule"


RULES = {
    "uniform": Rule(lambda negative, positive: 1.0, "makes the two equal"),
    "count": Rule(count_ratio, "charges more for the rarer class"),
    "density": Rule(density_ratio, "charges more for the more thinly spread class"),
}


def penalties(C: float, ratio: float) -> tuple[float, float]:
    """Return the C₊ and C₋ that have this ratio and the mean C."""
    return 2 * C * ratio / (1 + ratio), 2 * C / (1 + ratio)


class PenaltySVC(ClassifierMixin, BaseEstimator):
    """A two-class SVM that minimises ½‖w‖² + C₊ Σ₊ ξᵢ + C₋ Σ₋ ξᵢ (the paper's equation 20).

    The positive class is ``classes_[1]``, the greater label.

    Parameters
    ----------
    rule : {"uniform", "count", "density"} or float, default="density"
        The ratio C₊/C₋: 1, n₋/n₊, D₊/D₋, or the number given. D is the range of a class's
        distances from the uniform SVM, divided by its count (equation 21).
    C : float, default=1.0
        The mean of C₊ and C₋.
    kernel : {"linear", "rbf"}, default="linear"
        The linear kernel is solved to a relative gap of 10⁻⁸, or of 10⁻³ on sparse data with over
        500 rows and 500 columns, or 5,000 and 300 (docs/methods.md).
        The RBF kernel runs on LIBSVM.
    gamma : "scale" or float, default="scale"
        The RBF kernel's coefficient, as in :class:`sklearn.svm.SVC`.
    max_iter : int or None, default=None
        Steps before giving up with a ``ConvergenceWarning``. None means 200 interior-point
        steps, 1,000 on wide data, or 10⁷ of LIBSVM's.

    Attributes
    ----------
    C_pos_, C_neg_, ratio_ : float
    coef_ : ndarray of shape (1, n_features)
        Linear kernel only.
    intercept_ : ndarray of shape (1,)
    alpha_ : ndarray of shape (n_samples,)
        Each training row's dual value: 0, or for a support vector up to its class's penalty.
    class_count_ : ndarray of shape (2,)
        Rows of each class, or the sum of their weights, in the order of ``classes_``.
    spreads_ : tuple of two records, or None
        For each class in that order, its ``count``, ``nearest`` and ``farthest`` |f(x)| under
        the uniform SVM, and ``D``. None for a rule that never fits the uniform SVM.
    classes_ : ndarray of shape (2,)
    n_iter_ : int
    converged_ : bool

    Notes
    -----
    The sparser class gets the larger penalty, as the paper's hypotheses and results require;
    one of its sentences says the reverse. If a class's distances differ by less than 5% of the
    margin, as when the uniform SVM flags nothing, the density rule warns and takes the count ratio.

    Examples
    --------
    >>> X, y = [[-4], [-3], [-2], [-1], [1], [4]], [0, 0, 0, 0, 1, 1]
    >>> model = PenaltySVC(C=3).fit(X, y)
    >>> round(model.C_pos_, 3), round(model.C_neg_, 3)
    (4.0, 2.0)
    """

    alpha_: np.ndarray
    intercept_: np.ndarray

    def __init__(
        self,
        rule: str | float = "density",
        C: float = 1.0,
        *,
        kernel: str = "linear",
        gamma: str | float = "scale",
        max_iter: int | None = None,
    ) -> None:
        self.rule = rule
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Set C₊ and C₋ by the rule, and fit the SVM.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
            Labels of two classes.
        sample_weight : array-like of shape (n_samples,), default=None
            Multiplies each row's penalty. The rules count a row of weight 2 as two rows.

        Returns
        -------
        self
        """
        self._fit(self._read(X, y, sample_weight))
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return f(x), of shape (n_samples,): 0 on the boundary and ±1 on the margins."""
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self._decide(as_matrix(rows))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class of each row, of shape (n_samples,)."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _read(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Problem:
        """Validate the parameters and the data, and note the classes."""
        self._check_parameters()
        rows, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) == 1:
            raise InputError("y holds one class. An SVM needs rows of two.")
        if len(self.classes_) > 2:
            raise InputError("Only binary classification is supported. Merge y into two classes.")
        values = rows.data if sparse.issparse(rows) else rows
        if max(values.max(initial=0), -values.min(initial=0)) > _MAX_MAGNITUDE:
            raise InputError(f"A feature is beyond ±{_MAX_MAGNITUDE:g}. Rescale its column.")
        weight = None if sample_weight is None else _checked_weights(sample_weight, len(codes))
        self.class_count_ = np.bincount(codes, weight)
        if not self.class_count_.all():
            raise InputError("A class has zero weight in all. An SVM needs rows of two classes.")
        return Problem(as_matrix(rows), 2.0 * codes - 1, weight)

    def _fit(self, problem: Problem) -> None:
        self.converged_ = True
        self.spreads_: tuple[Spread, Spread] | None = None
        if not isinstance(self.rule, str):
            self._solve(problem, self.rule)
        elif self.rule == "count":  # It alone needs no distances from the uniform SVM.
            self._solve(problem, self.class_count_[0] / self.class_count_[1])
        else:
            self._solve_from_uniform(problem, RULES[self.rule])
        if not self.converged_:
            advice = "Scale the features, lower C or raise max_iter."
            warn(ConvergenceWarning, f"The SVM did not converge. {advice}", stacklevel=3)

    def _solve_from_uniform(self, problem: Problem, rule: Rule) -> None:
        self._solve(problem, 1.0)
        alpha, sign = self.alpha_[problem.kept], problem.sign
        # A row with 0 < α < C lies on its margin, however closely the solver has put it there.
        on_margin = (alpha > 0) & (alpha < self.C * problem.weight)
        f = np.where(on_margin, sign, self._decide(problem.X))
        n_negative, n_positive = self.class_count_.tolist()
        self.spreads_ = Spread.of(f[sign < 0], n_negative), Spread.of(f[sign > 0], n_positive)
        if rule.ratio is density_ratio and not has_spread(*self.spreads_):
            warn(
                NoSpreadWarning,
                "A class has almost no spread of distances from the uniform SVM, so the density "
                "rule is undefined and the count ratio is used.",
                stacklevel=4,
            )
        if (ratio := rule.ratio(*self.spreads_)) != 1:
            self._solve(problem, ratio)

    def _solve(self, problem: Problem, ratio: float) -> None:
        self.ratio_ = float(ratio)
        self.C_pos_, self.C_neg_ = penalties(self.C, self.ratio_)
        cost = problem.weight * np.where(problem.sign > 0, self.C_pos_, self.C_neg_)
        if self.kernel == "linear":
            found = problem.solve_linear(cost, self.max_iter)
            self.coef_, self.intercept_ = found.v[None, :-1], found.v[-1:]
            alpha, self.n_iter_ = found.alpha, found.n_iter
            self.converged_ &= found.converged
        else:
            alpha = self._solve_rbf(problem, cost)
        self._centre_intercept(problem, alpha / cost)
        self.alpha_ = np.zeros(len(problem.kept))
        self.alpha_[problem.kept] = alpha

    def _centre_intercept(self, problem: Problem, share: np.ndarray) -> None:
        """With every α on a bound, a whole interval of intercepts is optimal. Take its middle.

        A solver's own choice turns on rounding, and at an end it flags every row or none.
        """
        full, sign = share > 1 - 1e-9, problem.sign
        if self.converged_ and np.all(full | (share < 1e-9)) and len(set(sign[full])) == 2:
            room, at_most = sign - self._decide(problem.X), full == (sign > 0)
            self.intercept_ = self.intercept_ + (room[at_most].min() + room[~at_most].max()) / 2

    def _solve_rbf(self, problem: Problem, cost: np.ndarray) -> np.ndarray:
        """Fit by LIBSVM, and return α."""
        # It draws nothing, but a random_state of None would advance NumPy's global generator.
        svc = SVC(gamma=self.gamma, tol=1e-5, max_iter=self.max_iter or 10**7, random_state=0)
        self._svc = fit_stoppably(svc, problem.X, problem.sign, sample_weight=cost)
        self._sparse_fit = sparse.issparse(problem.X)
        self.intercept_, self.n_iter_ = svc.intercept_, int(svc.n_iter_[0])
        self.converged_ &= svc.fit_status_ == 0
        alpha = np.zeros(len(cost))
        alpha[svc.support_] = np.abs(sparse.csr_array(svc.dual_coef_).toarray()[0])
        return alpha

    def _decide(self, X: Matrix) -> np.ndarray:
        if self.kernel == "linear":
            return X @ self.coef_[0] + self.intercept_[0]
        values = []
        for start in range(0, X.shape[0], _KERNEL_ROWS):
            heartbeat()
            rows = X[start : start + _KERNEL_ROWS]
            if isinstance(rows, sparse.csr_array) and not self._sparse_fit:
                rows = rows.toarray()
            values.append(self._svc.decision_function(rows))
        return np.concatenate(values) + (self.intercept_ - self._svc.intercept_)

    def _check_parameters(self) -> None:
        is_named = isinstance(self.rule, str) and self.rule in RULES
        is_count = isinstance(self.max_iter, Integral) and _is_positive(self.max_iter)
        for name, is_valid, wanted in [
            ("rule", is_named or _is_positive(self.rule), f"in {tuple(RULES)} or a ratio above 0"),
            ("C", _is_positive(self.C), "a number above 0"),
            ("kernel", self.kernel in ("linear", "rbf"), "'linear' or 'rbf'"),
            ("max_iter", self.max_iter is None or is_count, "None or at least 1"),
        ]:
            if not is_valid:
                raise InputError(f"{name} must be {wanted}, not {getattr(self, name)!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


def fit_ratios(
    svm: PenaltySVC, X: ArrayLike, y: ArrayLike, ratios: Iterable[float]
) -> list[PenaltySVC]:
    """Return a fitted clone of ``svm`` for each C₊/C₋ in ``ratios``, in their order.

    The models are those of separate fits. They come sooner, since the data is prepared once and
    each ratio starts from its neighbour's solution.
    """
    blank, wanted = clone(svm), list(ratios)
    models = _fit_in_turn(blank, blank._read(X, y), set(wanted))
    return [models[ratio] for ratio in wanted]


def fit_each_rule(svm: PenaltySVC, X: ArrayLike, y: ArrayLike) -> dict[str, PenaltySVC]:
    """Return a fitted clone of ``svm`` for each of ``RULES``, solving each ratio only once."""
    uniform = clone(svm).set_params(rule="uniform")
    problem = uniform._read(X, y)
    uniform._fit(problem)
    assert uniform.spreads_
    ratios = {name: rule.ratio(*uniform.spreads_) for name, rule in RULES.items()}
    models = {1.0: uniform} | _fit_in_turn(uniform, problem, set(ratios.values()) - {1.0})
    return {name: models[ratio] for name, ratio in ratios.items()}


def _fit_in_turn(svm: PenaltySVC, problem: Problem, ratios: set[float]) -> dict[float, PenaltySVC]:
    """Fit copies of ``svm``, which has read the problem, from the lowest ratio up."""
    models = {ratio: copy(svm).set_params(rule=ratio) for ratio in sorted(ratios)}
    for model in models.values():
        model._check_parameters()
        model._fit(problem)
    return models


def _checked_weights(sample_weight: ArrayLike, n_samples: int) -> np.ndarray:
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_samples, sample_weight)
    weight = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weight.shape != (n_samples,) or weight.min() < 0:
        raise InputError(f"sample_weight must hold {n_samples:,} numbers, and no negative one.")
    return weight


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < np.inf
