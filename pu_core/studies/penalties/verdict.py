"""The recommendation, and the verdict of at most three sentences that states it.

Both rest on the same tests, so no sentence can call anything better than what is recommended.
"""

import numpy as np
from sklearn.metrics import roc_auc_score

from pu_core.studies.penalties.candidates import (
    Candidate,
    Judge,
    format_threshold,
    ranks_above_chance,
    rule_label,
)
from pu_core.studies.penalties.fits import Fits
from pu_core.tables.messages import count, quote

Verdict = tuple[str, str]  # the first sentence, and the rest


def recommend(judge: Judge, candidates: dict[str, Candidate]) -> Candidate:
    """Return the simplest candidate that no other seems ahead of.

    It must do better than no model if any does. Weights or tuning should also be a gain.
    """
    plain, trivial = candidates["uniform"], judge.trivial_baseline()
    has_density = judge.fits.density_is_defined
    usable = [c for c in candidates.values() if c.rule != "density" or has_density]
    tied = [one for one in usable if not any(judge.seems_ahead(other, one) for other in usable)]
    useful = [one for one in tied if judge.merit(one) > judge.merit(trivial)] or tied
    return next((c for c in useful if c is plain or judge.seems_ahead(c, plain)), useful[0])


def verdict_on(judge: Judge, candidates: dict[str, Candidate], best: Candidate) -> Verdict:
    """State the finding, then what to use, then how density weights do against count weights."""
    plain, trivial = candidates["uniform"], judge.trivial_baseline()
    action = rule_label(best.rule)
    if best.tuned:
        action += f" with the threshold at {format_threshold(best.threshold)}"
    advice = f"{action}: that {_compared_outcome(best, plain)}."
    last = density_vs_count(judge, candidates, best.tuned)
    if not judge.is_ahead(best, trivial):
        headline = f"No rule clearly beats {trivial.label} ({judge.figures(best, trivial)})."
        return headline, f"If you need one, use {advice} {last}"
    if separating := judge.fits.task.separating:
        headline = f"{quote(separating[0])} alone separates the classes."
        return headline, f"Use {advice} Leave that column out unless it is known in advance."
    return _finding(judge, candidates, best), f"Use {advice} {last}"


def verdict_without_signal(fits: Fits, trees: np.ndarray | None) -> Verdict:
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


def density_vs_count(judge: Judge, candidates: dict[str, Candidate], tuned: bool) -> str:
    """Answer the paper's question, with both thresholds tuned if the recommended one is."""
    if not judge.fits.density_is_defined:
        return f"There are no density weights, as {why_undefined(judge.fits)}."
    ending, opening = (", tuned", "Tuned likewise, ") if tuned else ("", "")
    pair = [candidates[f"{rule}{ending}"] for rule in ("density", "count")]
    first, second = sorted(pair, key=judge.merit, reverse=True)
    claim = f"{first.rule} and {second.rule} weights do about as well"
    if judge.seems_ahead(first, second):
        verb = "do" if judge.is_ahead(first, second) else "may do"
        claim = f"{rule_label(first.rule)} {verb} better here than {rule_label(second.rule)}"
    return f"{(opening + claim).capitalize()} ({judge.figures(first, second)})."


def why_undefined(fits: Fits) -> str:
    """Say what left the density rule with no spread to measure."""
    flags = fits.rules["uniform"].scores > 0
    if flags.all() or not flags.any():
        return f"the unweighted model flags {'every row' if flags.all() else 'nothing'}"
    negative, positive = fits.spreads
    narrower = negative.farthest - negative.nearest < positive.farthest - positive.nearest
    return f"the unweighted model scores the {'negatives' if narrower else 'positives'} all alike"


def _finding(judge: Judge, candidates: dict[str, Candidate], best: Candidate) -> str:
    """Say whether it is the weights or the threshold that helps."""
    plain, moved = candidates["uniform"], candidates["uniform, tuned"]
    if best is plain:
        return "Weighting the classes brings no clear gain."
    helps = "helps" if judge.is_ahead(best, plain) else "may help"
    if best is moved:
        return f"Moving the threshold {helps}, and needs no class weights."
    if best.tuned:
        return f"Weighting the classes {helps}, if you also move the threshold."
    if judge.seems_ahead(moved, plain) and not judge.seems_ahead(best, moved):
        return f"Weighting the classes {helps}, though moving the threshold does as well."
    return f"Weighting the classes {helps}."


def outcome_of(candidate: Candidate) -> str:
    counts = candidate.confusion
    alarms = count(counts.fp, "false alarm")
    return f"finds {counts.tp:,} of {counts.tp + counts.fn:,} positives with {alarms}"


def _compared_outcome(best: Candidate, plain: Candidate) -> str:
    if best is plain:
        return outcome_of(best)
    other = "the usual threshold" if best.rule == "uniform" else "no weighting"
    theirs = f"{plain.confusion.tp:,} with {plain.confusion.fp:,}" if plain.flags.any() else "none"
    return f"{outcome_of(best)}, where {other} finds {theirs}"
