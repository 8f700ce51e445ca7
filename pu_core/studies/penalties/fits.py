"""The slow step of the comparison: the SVM for each rule or ratio, and its held-out scores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy import sparse

from pu_core.counting.dependence import row_weights
from pu_core.errors import collecting_warnings
from pu_core.penalty import PenaltySVC, Spread, fit_each_rule, fit_ratios, has_spread
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import Indices, in_class_shares
from pu_core.studies.confusion import Thresholds
from pu_core.studies.folds import N_FOLDS, class_sizes, group_ids_of, repeated_folds
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.messages import Note

# With this many independent rows of the rarer class for each feature, a linear model cannot learn
# its training rows by heart. Their own scores then serve to tune the threshold.
_ROWS_PER_FEATURE = 5
_PLENTY = 250  # With this many, two folds of the other four are enough to tune on.
_N_STOPS = 11  # With the rules among them. Each of the others costs a fit in every fold.
_LEAST_SPAN = 16  # from the lowest ratio to the highest
RECALLS = np.linspace(0, 1, 101)[1:]


@dataclass(frozen=True, eq=False)
class Stop:
    """The held-out ``scores`` for a ``given`` rule or number, whose C+/C− is ``ratio``."""

    given: str | float
    ratio: float
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class RatioFit(Stop):
    """A stop with the SVM that is fitted to all rows."""

    model: PenaltySVC


@dataclass(frozen=True, eq=False)
class RuleFit(RatioFit):
    """A rule also has its model's scores of the training rows, and the thresholds to tune among.

    ``tunings`` has those of each fold's model, and last those of its own. No held-out row has any
    part in the tuning of the model that scores it.
    """

    train_scores: np.ndarray
    tunings: list[Thresholds]


@dataclass(frozen=True, eq=False, repr=False)
class Fits:
    """The fitted rules, and all else that does not depend on the cost of a miss.

    ``cv_repeats`` and ``group_ids`` describe the scored rows. Each repeat gives every row a fold,
    the first tunes the thresholds, and a held-out score is the mean over all. A test file is one
    fold. ``notes`` are all that was said of the table and the test file, then the study's warnings.
    """

    task: Task
    test: Task | None
    estimator: PenaltySVC
    max_rows: int | None
    encoder: Encoder
    rules: dict[str, RuleFit]
    cv_repeats: list[Indices]
    group_ids: Indices
    notes: tuple[Note, ...]

    @property
    def scored(self) -> Task:
        return self.test or self.task

    @property
    def spreads(self) -> tuple[Spread, Spread]:
        """How the negatives and the positives lie around the unweighted boundary."""
        spreads = self.rules["uniform"].model.spreads_
        assert spreads
        return spreads

    @property
    def density_is_defined(self) -> bool:
        return has_spread(*self.spreads)

    def precision_recall(self, rule: str) -> tuple[np.ndarray, np.ndarray]:
        """Return a rule's recall and precision at up to 101 thresholds, among them its own."""
        scores = self.rules[rule].scores
        steps = Thresholds.of(self.scored.y, scores)
        recall, flagged = steps.tp / max(steps.tp[-1], 1), steps.tp + steps.fp
        at = np.searchsorted(recall, RECALLS), np.searchsorted(flagged, [np.sum(scores > 0)])
        kept = np.unique(np.concatenate(at).clip(1, len(recall) - 1))
        return recall[kept], steps.tp[kept] / flagged[kept]

    def hold_outs(self) -> Iterator[tuple[Any, np.ndarray, Any, np.ndarray]]:
        """Yield each split's encoded training rows, their labels, its test rows and their mask."""
        for mask in _masks(self.cv_repeats):
            if self.test:
                X_train, X_test = map(self.encoder.transform, (self.task.X, self.test.X))
                yield X_train, self.task.y, X_test, mask
            else:
                yield *_encode_split(self.task, mask), mask


def fit_all(
    task: Task,
    test: Task | None,
    estimator: PenaltySVC,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> Fits:
    """Fit a clone of ``estimator`` for each rule, to all rows and to each split."""
    if max_rows and len(task.y) > max_rows:
        task = task.subset(in_class_shares(task.y, max_rows, at_least=N_FOLDS))
    y, group_ids, encoder = task.y, group_ids_of(task), task.encoder()
    X = encoder.fit_transform(task.X)
    n_rarer = round(np.bincount(y, row_weights(y, group_ids)).min())
    can_fold = min(class_sizes(y, group_ids)) >= N_FOLDS
    tune_held_out = can_fold and n_rarer < _ROWS_PER_FEATURE * X.shape[1]
    cv_repeats = repeated_folds(task, group_ids) if tune_held_out or not test else []
    folds = _masks(cv_repeats[:1] if test else cv_repeats)  # With a test file, they only tune.
    pairs = _pairs(folds[:N_FOLDS], n_rarer) if tune_held_out and not test else []
    has_density, converged = [], []  # for each fit so far

    def fit(X: Any, y: np.ndarray) -> dict[str, PenaltySVC]:
        with collecting_warnings():
            models = fit_each_rule(estimator, X, y)
        assert models["uniform"].spreads_
        has_density.append(has_spread(*models["uniform"].spreads_))
        converged.append(all(model.converged_ for model in models.values()))
        if progress:
            progress(len(converged) / (1 + len(folds) + len(pairs)))
        return models

    def scores_without(mask: np.ndarray) -> np.ndarray:
        """Return each rule's scores of all rows, from a fit that leaves ``mask`` out."""
        X_train, y_train, X_test = _encode_split(task, mask)
        fitted, scores = fit(X_train, y_train).values(), np.empty_like(train)
        scores[:, ~mask], scores[:, mask] = _scores(fitted, X_train), _scores(fitted, X_test)
        return scores

    models = fit(X, y)
    train = scores = _scores(models.values(), X)
    del X
    by_fold = [(mask, scores_without(mask)) for mask in folds]
    by_pair = [(mask, scores_without(mask)) for mask in pairs]
    if folds:
        scores = np.sum([mask * f for mask, f in by_fold], axis=0) / (len(folds) // N_FOLDS)
    tuning = _tuning(y, scores if tune_held_out else train)
    if test:
        scores, tunings = _scores(models.values(), encoder.transform(test.X)), [tuning, tuning]
        cv_repeats, group_ids = [np.zeros(len(test.y), dtype=int)], group_ids_of(test)
    else:
        tunings = [*(_fold_tuning(y, mask, f, by_pair) for mask, f in by_fold[:N_FOLDS]), tuning]
    rules = {
        rule: RuleFit(rule, svm.ratio_, scores[i], svm, train[i], [t[i] for t in tunings])
        for i, (rule, svm) in enumerate(models.items())
    }
    warnings = (Note(text, warning=True) for text in _warnings(has_density, all(converged)))
    notes = (*task.notes, *(test.notes if test else ()), *warnings)
    return Fits(task, test, estimator, max_rows, encoder, rules, cv_repeats, group_ids, notes)


def fit_path(fits: Fits, progress: Progress | None = None) -> list[Stop]:
    """Fit the slider's stops that are no rule's. Only two columns need models, to draw them."""
    ratios = ratios_around([fit.ratio for fit in fits.rules.values()])
    stops = _cross_validate(fits, ratios, progress)
    return [*_with_models(fits, stops)] if len(fits.task.features) == 2 else stops


def fit_ratio(
    fits: Fits, ratio: str | float, path: list[Stop] | None = None, progress: Progress | None = None
) -> RatioFit:
    """Return a rule's fit, or a number's. A stop keeps its scores, to flag the rows on show."""
    if isinstance(ratio, str):
        return fits.rules[ratio]
    known = [stop for stop in path or () if stop.given == ratio]
    return _with_models(fits, known or _cross_validate(fits, [float(ratio)], progress))[0]


def ratios_around(rules: list[float]) -> list[float]:
    """Return round ratios in even steps, from half the lowest rule's to twice the highest."""
    reach = max(2, (_LEAST_SPAN * min(rules) / max(rules)) ** 0.5)
    even = np.geomspace(min(rules) / reach, max(rules) * reach, _N_STOPS)
    taken = [np.abs(np.log(even / ratio)).argmin() for ratio in rules]
    return [float(f"{ratio:.2g}") for ratio in np.delete(even, taken)]


def quick_size(task: Task) -> int | None:
    """Return how many rows can be compared in seconds, or None if all of them can."""
    size = 50_000 if task.X.shape[1] <= 400 else 20_000 if sparse.issparse(task.X) else 5_000
    return size if len(task.y) > size else None


def _scores(models: Iterable[PenaltySVC], X: Any) -> np.ndarray:
    """Return each linear model's scores, without checking the encoded rows again for each."""
    return np.array([X @ model.coef_[0] + model.intercept_[0] for model in models])


def _cross_validate(fits: Fits, ratios: list[float], progress: Progress | None) -> list[Stop]:
    """Score the rows on the rules' own splits, each of which is encoded once for all ratios."""
    scores = np.zeros((len(ratios), len(fits.scored.y)))
    done, planned = 0, len(fits.scored.y) * len(fits.cv_repeats)
    for X_train, y_train, X_test, mask in fits.hold_outs():
        with collecting_warnings():
            models = fit_ratios(fits.estimator, X_train, y_train, ratios)
        scores[:, mask] += _scores(models, X_test)
        done += X_test.shape[0]
        if progress:
            progress(done / planned)
    return list(map(Stop, ratios, ratios, scores / len(fits.cv_repeats)))


def _with_models(fits: Fits, stops: list[Stop]) -> list[RatioFit]:
    X, ratios = fits.encoder.transform(fits.task.X), [stop.ratio for stop in stops]
    with collecting_warnings():
        models = fit_ratios(fits.estimator, X, fits.task.y, ratios)
    return list(map(RatioFit, ratios, ratios, (stop.scores for stop in stops), models))


def _masks(cv_repeats: list[Indices]) -> list[np.ndarray]:
    return [fold == k for fold in cv_repeats for k in np.unique(fold)]


def _pairs(folds: list[np.ndarray], n_rarer: int) -> list[np.ndarray]:
    """Return masks of two folds each. The model without both scores each for the other's tuning."""
    neighbours = pairwise([*folds, folds[0]])
    return [a | b for a, b in (neighbours if n_rarer >= _PLENTY else combinations(folds, 2))]


def _encode_split(task: Task, mask: np.ndarray) -> tuple[Any, np.ndarray, Any]:
    """Return the rows outside ``mask`` with their labels, and those in it, encoded by the first."""
    encoder, train = task.encoder(), task.subset(~mask)
    return encoder.fit_transform(train.X), train.y, encoder.transform(task.take(mask))


def _fold_tuning(
    y: np.ndarray, fold: np.ndarray, f: np.ndarray, by_pair: list[tuple[np.ndarray, np.ndarray]]
) -> list[Thresholds]:
    """Tune on the folds that are paired with this one, or else on its training rows' scores."""
    parts = [(pair & ~fold, g) for pair, g in by_pair if pair[fold].all()] or [(~fold, f)]
    labels = np.concatenate([y[rows] for rows, _ in parts])
    return _tuning(labels, np.hstack([scores[:, rows] for rows, scores in parts]))


def _tuning(y: np.ndarray, by_rule: np.ndarray) -> list[Thresholds]:
    return [Thresholds.of(y, scores).undominated() for scores in by_rule]


def _warnings(has_density: list[bool], converged: bool) -> Iterator[str]:
    on_all_rows, *in_folds = has_density
    if on_all_rows and not all(in_folds):
        yield (
            f"Density weights were undefined in {in_folds.count(False)} of {len(in_folds)} folds, "
            "where count weights stood in, so their scores mix the two."
        )
    if not converged:
        yield "An SVM did not converge, so its scores may be off. Try a lower C."
