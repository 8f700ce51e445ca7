"""PMPU as the paper's experiments run it: retrain a classifier on its own confident labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.svm import LinearSVC
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from pu_core import guard, pseudo_labels
from pu_core.errors import InputError, collecting_warnings
from pu_core.plumbing.sampling import assign_folds
from pu_core.plumbing.stopping import fit_stoppably
from pu_core.pseudo_labels import LEFT_OUT, best_class, class_scores
from pu_core.scoring import label_values, pu_scorer

UNLABELLED = -1
CV_QUANTILES = (0.0, 0.25, 0.5, 0.75, 0.9)
CV_FOLDS = 3


@dataclass(frozen=True)
class RetrainingTrajectory:
    """What each round did. Row ``t`` is the round that made model ``t + 1`` from model ``t``.

    Attributes
    ----------
    tau : ndarray of shape (n_iter,), or (n_iter, n_classes) with several classes
        The score that a drawn row needed to be given a class.
    n_pseudo_labels : ndarray of shape (n_iter, n_classes)
        Drawn rows given each class of ``classes_``.
    n_left_out : ndarray of shape (n_iter,)
        Drawn rows that fell short of τ and took no part.
    n_changed : ndarray of shape (n_iter,)
        Unlabelled rows whose predicted class the round changed.
    """

    tau: NDArray[np.float64]
    n_pseudo_labels: NDArray[np.int_]
    n_left_out: NDArray[np.int_]
    n_changed: NDArray[np.int_]


class PMPURetrainer(ClassifierMixin, BaseEstimator):
    """PMPU's retraining procedure (Gong et al. 2018, "Experimental Setting") around a classifier.

    Each round draws unlabelled rows, gives the confident ones the current model's label, and
    refits on them with the labelled rows. The labels passed to ``fit`` decide the case:

    - **Two values** (1 known positive, 0 unlabelled; the greater is the positive). The start
      is the positives against as many random unlabelled rows, and fixes τ. Rows scoring τ or
      more become positives, rows below 0 negatives, and the band between is left out.
    - **Three or more values**, where -1 marks unlabelled rows. The start is fitted on the
      labelled rows. A drawn row gets its best class if its score reaches that class's τ,
      which is taken afresh each round.

    The paper does not say how τ enters; both rules are our reading (docs/methods.md).

    The defaults are the paper's, but for ``guard``. As published (``guard=False``) and with few
    positives known, pseudo-negatives can outweigh them until no row is flagged. ``fit`` then warns.

    Parameters
    ----------
    estimator : classifier, default=None
        Needs ``decision_function`` or ``predict_proba``. None is ``LinearSVC()``.
    tau_quantile : float in [0, 1] or "cv", default=0.75
        τ as a quantile of the positive scores of unlabelled rows (several classes: of the
        scores of the rows given each class). 0 keeps every row, which is plain self-training.
        "cv" picks from 0, 0.25, 0.5, 0.75 and 0.9 on three folds: by accuracy on labelled
        rows or, with no known negatives, by `pu_scorer`.
    n_rounds : int, default=30
        Rounds of retraining. 0 gives the starting model.
    sample_share : float in (0, 1], default=0.75
        Share of the unlabelled rows drawn in each round.
    guard : bool, default=True
        Our guard against drift. Pseudo-labels keep the class shares of the labelled rows and
        weigh at most half as much in all. With positives only, the share held is the one that
        the start flags, and pseudo-positives weigh no more than the known ones, with negatives
        scaled to match. If ``estimator.fit`` names no ``sample_weight``, as a pipeline's does not,
        it gets fewer pseudo-labelled rows instead of lighter ones.
    random_state : int, RandomState or None, default=None
        Seeds the draws, and the estimator if it has no seed of its own.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    estimators_ : list of n_iter_ + 1 classifiers
        The start, then each round's model. They predict positions in ``classes_``.
    tau_ : float, or ndarray of shape (n_classes,) with several classes
        τ of the starting model.
    tau_quantile_ : float
        The quantile used.
    n_iter_ : int
    stop_reason_ : {"n_rounds", "no_unlabelled_rows", "no_negatives"}
        "no_negatives": no drawn row scored below 0, which left one class to fit.
    collapsed_ : bool
        Whether retraining on positives only ended by flagging almost nothing.
    trajectory_ : RetrainingTrajectory

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y_true = make_blobs(400, centers=[[-3, 0], [3, 0]], random_state=0)
    >>> s = y_true * (np.arange(400) < 100)
    >>> PMPURetrainer(random_state=0).fit(X, s).score(X, y_true) > 0.95
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        tau_quantile: float | Literal["cv"] = 0.75,
        n_rounds: int = 30,
        sample_share: float = 0.75,
        guard: bool = True,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.tau_quantile = tau_quantile
        self.n_rounds = n_rounds
        self.sample_share = sample_share
        self.guard = guard
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on ``X`` (n_rows, n_features), dense or sparse, and the observed labels ``y``."""
        self._check_parameters()
        rows, observed = validate_data(self, X, y, **self._input_rules())
        values = label_values(observed)
        if len(values) < 2:
            raise InputError(
                "The labels hold one class only. Give known positives (1) and unlabelled rows (0)."
            )
        positives_only = len(values) == 2
        if positives_only:
            self.classes_, codes = values, np.where(observed == values[1], 1, UNLABELLED)
        else:
            self.classes_ = values[values != UNLABELLED]
            known = observed != UNLABELLED
            codes = np.where(known, np.searchsorted(self.classes_, observed), UNLABELLED)

        rng = check_random_state(self.random_state)
        if self.tau_quantile == "cv":
            self.tau_quantile_ = self._cross_validate(rows, codes, positives_only, rng)
        else:
            self.tau_quantile_ = float(self.tau_quantile)
        self._retrain(rows, codes, positives_only, rng)
        self.collapsed_ = False
        if positives_only:
            first, last = (class_scores(self.estimators_[t], rows) > 0 for t in (0, -1))
            self.collapsed_ = guard.report_collapse(first, last, codes == 1, self.guard)
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return the last model's scores: (n_rows,) for two classes, else (n_rows, n_classes).

        A classifier with no ``decision_function`` scores 2p − 1, so the boundary is still 0.
        """
        rows = self._check_rows(X)
        return class_scores(self.estimators_[-1], rows)

    def staged_decision_function(self, X: ArrayLike) -> Iterator[NDArray[np.float64]]:
        """Yield the scores of the start and then of each round: ``n_iter_ + 1`` arrays."""
        rows = self._check_rows(X)
        for model in self.estimators_:
            yield class_scores(model, rows)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the last model's class for each row."""
        best = best_class(self.decision_function(X))
        return self.classes_[best]

    def _retrain(self, X: Any, codes: NDArray[np.int_], positives_only: bool, rng: Any) -> None:
        labelled, pool = np.flatnonzero(codes != UNLABELLED), np.flatnonzero(codes == UNLABELLED)
        self.estimators_ = [self._fit_start(X, codes, positives_only, rng)]
        self.stop_reason_ = "n_rounds" if len(pool) else "no_unlabelled_rows"
        X_pool = X[pool if len(pool) else labelled]
        known = codes[labelled]
        start = scores = class_scores(self.estimators_[0], X_pool)
        if positives_only:
            self.tau_ = pseudo_labels.band_width(start, self.tau_quantile_)
        else:
            _, self.tau_ = self._label_classes(start, known)

        taus, counts, changes = [], [], []
        n_classes, n_drawn = len(self.classes_), max(1, round(self.sample_share * len(pool)))
        for _ in range(self.n_rounds if len(pool) else 0):
            drawn = rng.choice(len(pool), n_drawn, replace=False)
            if positives_only:
                lower = guard.lower_edge(start, scores[drawn]) if self.guard else 0.0
                tau = lower + self.tau_
                guesses = pseudo_labels.label_by_band(scores[drawn], lower, tau)
            else:
                guesses, tau = self._label_classes(scores[drawn], known)
            drawn, guesses = drawn[guesses != LEFT_OUT], guesses[guesses != LEFT_OUT]
            if positives_only and not (guesses == 0).any():
                self.stop_reason_ = "no_negatives"
                break
            kept, options = self._apply_guard(guesses, known, positives_only)
            rows, labels = np.r_[labelled, pool[drawn[kept]]], np.r_[known, guesses[kept]]
            self.estimators_.append(self._fit_one(X[rows], labels, rng, **options))

            before, scores = scores, class_scores(self.estimators_[-1], X_pool)
            taus.append(tau)
            counts.append(np.bincount(guesses, minlength=n_classes))
            changes.append(np.sum(best_class(before) != best_class(scores)))

        self.n_iter_ = len(taus)
        n_pseudo_labels = np.array(counts, dtype=int).reshape(-1, n_classes)
        self.trajectory_ = RetrainingTrajectory(
            tau=np.array(taus, dtype=float).reshape(-1, *np.shape(self.tau_)),
            n_pseudo_labels=n_pseudo_labels,
            n_left_out=n_drawn - n_pseudo_labels.sum(axis=1),
            n_changed=np.array(changes, dtype=int),
        )

    def _label_classes(self, scores: NDArray, known: NDArray) -> tuple[NDArray, Any]:
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        best = guard.best_in_shares(scores, known) if self.guard else scores.argmax(axis=1)
        return pseudo_labels.label_by_class(scores, best, self.tau_quantile_)

    def _apply_guard(self, guesses: NDArray, known: NDArray, positives_only: bool) -> tuple:
        """Return which pseudo-labelled rows to fit on, and the arguments that weight them."""
        if not self.guard:
            return slice(None), {}
        weights = guard.class_weights(guesses, known, positives_only)
        if not has_fit_parameter(self._base(), "sample_weight"):
            return guard.undersample(guesses, weights), {}
        return slice(None), {"sample_weight": np.r_[np.ones(len(known)), weights[guesses]]}

    def _fit_start(self, X: Any, codes: NDArray[np.int_], positives_only: bool, rng: Any) -> Any:
        rows, pool = np.flatnonzero(codes != UNLABELLED), np.flatnonzero(codes == UNLABELLED)
        if positives_only:
            rows = np.r_[rows, rng.choice(pool, min(len(rows), len(pool)), replace=False)]
        return self._fit_one(X[rows], codes[rows].clip(min=0), rng)

    def _fit_one(self, X: Any, labels: NDArray[np.int_], rng: Any, **options: Any) -> Any:
        model = clone(self._base())
        seed = rng.randint(2**31 - 1)
        for name, value in model.get_params().items():
            if name.split("__")[-1] == "random_state" and value is None:
                model.set_params(**{name: seed})
        return fit_stoppably(model, X, labels, **options)

    def _cross_validate(
        self, X: Any, codes: NDArray[np.int_], positives_only: bool, rng: Any
    ) -> float:
        if np.unique(codes, return_counts=True)[1].min() < CV_FOLDS:
            raise InputError(
                f"Choosing τ by cross-validation needs {CV_FOLDS} rows of every label. "
                "Label more rows or give tau_quantile a number."
            )
        seed = rng.randint(2**31 - 1)
        fold = assign_folds(codes, CV_FOLDS, random_state=seed)
        total_score = np.zeros(len(CV_QUANTILES))
        for k, (i, quantile) in product(range(CV_FOLDS), enumerate(CV_QUANTILES)):
            model = clone(self).set_params(tau_quantile=quantile, random_state=seed)
            with collecting_warnings():  # A trial that collapses gets a low score, not a warning.
                model.fit(X[fold != k], codes[fold != k])
                if positives_only:
                    total_score[i] += pu_scorer(model, X[fold == k], codes[fold == k])
                else:
                    held = (fold == k) & (codes != UNLABELLED)
                    total_score[i] += model.score(X[held], codes[held])
        return CV_QUANTILES[int(total_score.argmax())]

    def _base(self) -> Any:
        return LinearSVC() if self.estimator is None else self.estimator

    def _input_rules(self) -> dict[str, Any]:
        allow_nan = get_tags(self).input_tags.allow_nan
        return {"accept_sparse": "csr", "ensure_all_finite": "allow-nan" if allow_nan else True}

    def _check_rows(self, X: ArrayLike) -> Any:
        check_is_fitted(self, "estimators_")
        return validate_data(self, X, reset=False, **self._input_rules())

    def _check_parameters(self) -> None:
        quantile: Any = self.tau_quantile
        if quantile != "cv" and not (isinstance(quantile, Real) and 0 <= float(quantile) <= 1):
            raise InputError(f'tau_quantile must be from 0 to 1, or "cv", not {quantile!r}.')
        if not isinstance(self.n_rounds, Integral) or self.n_rounds < 0:
            raise InputError(f"n_rounds must be a whole number from 0 up, not {self.n_rounds!r}.")
        if not (isinstance(self.sample_share, Real) and 0 < self.sample_share <= 1):
            raise InputError(f"sample_share must be above 0, up to 1, not {self.sample_share!r}.")
        base, name = self._base(), type(self._base()).__name__
        if not (hasattr(base, "decision_function") or hasattr(base, "predict_proba")):
            raise InputError(
                f"{name} gives no scores. Use a classifier with decision_function or predict_proba."
            )

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self._base()).input_tags
        tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags
