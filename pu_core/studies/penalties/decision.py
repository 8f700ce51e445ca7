"""The quick step of the comparison: which rule and threshold flag the rows, and the verdict.

Both rest on the same tests, so no sentence can call anything better than what is recommended.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from sklearn.metrics import roc_auc_score

from pu_core.plumbing.sampling import from_each_class
from pu_core.studies.importance import ROWS_PER_FOLD, Driver, find_drivers
from pu_core.studies.penalties.candidates import (
    Candidate,
    Leaderboard,
    beats_chance,
    candidates_of,
    format_threshold,
    ranks_above_chance,
    rule_label,
)
from pu_core.studies.penalties.fits import Fits, RatioFit
from pu_core.studies.penalties.weak_spots import WeakSpot, find_weak_spots
from pu_core.tables.messages import count, quote

ThresholdSetting: TypeAlias = float | Literal["tuned"] | None


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Leaderboard):
    """The leaderboard, with what was chosen from it.

    ``recommended`` is None if no rule beats chance. ``by_hand`` is the user's own setting, if any.
    ``trees`` are the boosted trees' scores, once they have been fitted.
    """

    recommended: Candidate | None
    by_hand: Candidate | None
    fit_in_use: RatioFit
    trees: np.ndarray | None
    headline: str
    support: str

    @property
    def in_use(self) -> Candidate | None:
        """The candidate that flags rows."""
        return self.by_hand or self.recommended

    @cached_property
    def weak_spots(self) -> tuple[WeakSpot, ...]:
        return find_weak_spots(self.in_use) if self.in_use else ()

    @cached_property
    def drivers(self) -> tuple[Driver, ...]:
        """The columns whose shuffling costs the model in use the most AUC on the scored rows."""
        fits, model = self.fits, self.fit_in_use.model
        if self.in_use is None or np.ptp(fits.scored.y) == 0:
            return ()
        rows = from_each_class(fits.scored.y, ROWS_PER_FOLD)
        X, y = fits.encoder.transform(fits.scored.take(rows)), fits.scored.y[rows]
        folds = [(model.decision_function, np.arange(len(y)))]
        return find_drivers(X, y, fits.encoder, folds, model.coef_[0])


def decide(
    fits: Fits,
    miss_cost: float | None = None,
    ratio_fit: RatioFit | None = None,
    threshold: ThresholdSetting = None,
    trees: np.ndarray | None = None,
) -> Decision:
    """Tune the thresholds and recommend a candidate. A ratio or a threshold overrules it."""
    leaderboard = Leaderboard(fits, miss_cost, candidates := candidates_of(fits, miss_cost))
    best = recommend(leaderboard) if beats_chance(fits) else None
    verdict = verdict_on(leaderboard, best) if best else verdict_without_signal(fits, trees)
    # Of rules that show no signal, the count rule's scores are the least likely to be all alike.
    fit, by_hand = ratio_fit or fits.rules[best.rule if best else "count"], None
    if threshold == "tuned":
        by_hand = candidates[f"{fit.given}, tuned"]
    elif ratio_fit or threshold is not None:
        # A setting that is also a candidate's flags that candidate's rows.
        value = float(threshold or 0)
        same = (c for c in candidates.values() if (c.rule, c.threshold) == (fit.given, value))
        by_hand = next(same, Candidate(fits, "set by hand", fit.scores, value))
    return Decision(fits, miss_cost, candidates, best, by_hand, fit, trees, *verdict)


def recommend(leaderboard: Leaderboard) -> Candidate:
    """Return the simplest candidate that no other seems ahead of.

    It must do better than no model if any does. Weights or tuning should also be a gain.
    """
    plain, trivial = leaderboard.candidates["uniform"], leaderboard.trivial_baseline()
    has_density = leaderboard.fits.density_is_defined
    usable = [c for c in leaderboard.candidates.values() if c.rule != "density" or has_density]
    tied = [
        one for one in usable if not any(leaderboard.seems_ahead(other, one) for other in usable)
    ]
    useful = [one for one in tied if leaderboard.merit(one) > leaderboard.merit(trivial)] or tied
    gains = [one for one in usable if one is plain or leaderboard.seems_ahead(one, plain)]
    best = next((one for one in useful if one in gains), useful[0])
    # The verdict sets density against count weights, and must not call them a tie and pick density.
    by_count = leaderboard.candidates["count, tuned" if best.tuned else "count"]
    is_tie = best.rule == "density" and not leaderboard.seems_ahead(best, by_count)
    return by_count if is_tie and by_count in gains else best


def verdict_on(leaderboard: Leaderboard, best: Candidate) -> tuple[str, str]:
    """Return the headline, and the rest: what to use, and density against count weights."""
    plain, trivial = leaderboard.candidates["uniform"], leaderboard.trivial_baseline()
    action = rule_label(best.rule)
    if best.tuned:
        action += f" with the threshold at {format_threshold(best.threshold)}"
    advice = f"{action}: that {outcome_of(best)}"
    if best is not plain:
        other = "the usual threshold" if best.rule == "uniform" else "no weighting"
        theirs = f"{plain.confusion.tp:,} with {plain.confusion.fp:,}"
        advice += f", where {other} finds {theirs if plain.flags.any() else 'none'}"
    last = density_vs_count(leaderboard, best.tuned)
    if not leaderboard.is_ahead(best, trivial):
        headline = f"No rule clearly beats {trivial.label} ({leaderboard.figures(best, trivial)})."
        return headline, f"If you need one, use {advice}. {last}"
    if separating := leaderboard.fits.task.separating:
        headline = f"{quote(separating[0])} alone separates the classes."
        return headline, f"Use {advice}. Leave that column out unless it is known in advance."
    return _finding(leaderboard, best), f"Use {advice}. {last}"


def verdict_without_signal(fits: Fits, trees: np.ndarray | None) -> tuple[str, str]:
    """Say that no rule can be used. Only the scores of the boosted ``trees`` can tell why."""
    if trees is not None and ranks_above_chance(fits, trees):
        auc = roc_auc_score(fits.scored.y, trees)
        return (
            "There is a signal here that a straight boundary misses.",
            f"Boosted trees find it (AUC {auc:.2f}, where chance is 0.5). Use a model that can "
            "curve, as class weights cannot mend this.",
        )
    support = "Shuffled labels can score as well, so use none of them."
    if trees is not None:
        label = quote(fits.task.label)
        support += f" Boosted trees fail too: add rows, or columns that bear on {label}."
    return "No rule beats chance here.", support


def density_vs_count(leaderboard: Leaderboard, tuned: bool) -> str:
    """Answer the paper's question, with both thresholds tuned if the recommended one is."""
    if not leaderboard.fits.density_is_defined:
        return f"There are no density weights, as {why_undefined(leaderboard.fits)}."
    ending, opening = (", tuned", "Tuned likewise, ") if tuned else ("", "")
    pair = [leaderboard.candidates[f"{rule}{ending}"] for rule in ("density", "count")]
    first, second = sorted(pair, key=leaderboard.merit, reverse=True)
    claim = f"{first.rule} and {second.rule} weights do about as well"
    if leaderboard.seems_ahead(first, second):
        verb = "do" if leaderboard.is_ahead(first, second) else "may do"
        claim = f"{rule_label(first.rule)} {verb} better here than {rule_label(second.rule)}"
    return f"{(opening + claim).capitalize()} ({leaderboard.figures(first, second)})."


def why_undefined(fits: Fits) -> str:
    """Say what left the density rule with no spread to measure."""
    flags = fits.rules["uniform"].scores > 0
    if flags.all() or not flags.any():
        return f"the unweighted model flags {'every row' if flags.all() else 'nothing'}"
    negative, positive = fits.spreads
    narrower = negative.farthest - negative.nearest < positive.farthest - positive.nearest
    return f"the unweighted model scores the {'negatives' if narrower else 'positives'} all alike"


def _finding(leaderboard: Leaderboard, best: Candidate) -> str:
    """Say whether it is the weights or the threshold that helps."""
    plain, moved = leaderboard.candidates["uniform"], leaderboard.candidates["uniform, tuned"]
    if best is plain:
        return "Weighting the classes brings no clear gain."
    helps = "helps" if leaderboard.is_ahead(best, plain) else "may help"
    if best is moved:
        return f"Moving the threshold {helps}, and needs no class weights."
    if best.tuned:
        if leaderboard.is_ahead(moved, plain) and not leaderboard.is_ahead(best, moved):
            return "Moving the threshold helps, and class weights may add a little."
        if leaderboard.is_ahead(leaderboard.candidates[best.rule], plain):
            return f"Weighting the classes {helps}, and more so if you also move the threshold."
        return f"Weighting the classes {helps}, if you also move the threshold."
    if leaderboard.seems_ahead(moved, plain) and not leaderboard.seems_ahead(best, moved):
        return f"Weighting the classes {helps}, though moving the threshold does as well."
    return f"Weighting the classes {helps}."


def outcome_of(candidate: Candidate) -> str:
    counts = candidate.confusion
    alarms = count(counts.fp, "false alarm")
    return f"finds {counts.tp:,} of {counts.tp + counts.fn:,} positives with {alarms}"
