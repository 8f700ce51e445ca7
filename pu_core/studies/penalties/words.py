"""Sentences, the table of scores and the Python snippet for a comparison of the rules."""

import numpy as np
import pandas as pd

from pu_core.penalty import RULES, Spread, density_ratio
from pu_core.studies.code import Program
from pu_core.studies.confusion import Confusion
from pu_core.studies.dots import names_of
from pu_core.studies.folds import N_FOLDS
from pu_core.studies.penalties.candidates import format_measure, format_threshold, rule_label
from pu_core.studies.penalties.decision import Decision, outcome_of, why_undefined
from pu_core.studies.penalties.fits import RECALLS, Fits
from pu_core.studies.penalties.tree_baseline import tree_candidate
from pu_core.studies.penalties.weak_spots import WeakSpot
from pu_core.tables.messages import count, quote
from pu_core.tables.task import NewRows

_DECISIVE = 1.5  # times the ratio
_SAME_CURVE = 0.04  # the mean gap in precision between the highest curve and the lowest
_ONE_SCORE = 1e-3  # A narrower range of scores is the solver's rounding.
NO_FLAGS = "No rule is shown to beat chance, so pu_flag is left blank and pu_score means little."


def rules_explained() -> str:
    rules = (f"The {name} rule ({rule_label(name)}) {rule.does}." for name, rule in RULES.items())
    return (
        "The model is a linear SVM with two class weights: in training it pays C+ for a missed "
        f"positive and C− for a false alarm. {' '.join(rules)} "
        "A row is flagged if its score is above the threshold, which is 0 unless it is tuned."
    )


def method(fits: Fits) -> str:
    """Say what was fitted and how it was scored."""
    y, n_scored, n_groups = fits.task.y, len(fits.group_ids), fits.group_ids.max() + 1
    repeated = f", repeated {len(fits.cv_repeats)} times" if len(fits.cv_repeats) > 1 else ""
    if fits.test:
        scored = f"Scored on the {n_scored:,} rows of the test file."
    else:
        scored = f"Scored by {N_FOLDS}-fold cross-validation{repeated}."
        scored += " Each fold tunes its own threshold, and the one given is for new rows."
    if fits.task.groups and not fits.test:
        scored += f" {fits.task.groups.rule}"
    elif n_groups < n_scored and not fits.scored.groups:
        scored += f" Copies of a row count once as evidence, which leaves {n_groups:,}."
    rows = f"{fits.task.table.title}: {len(y):,} rows"
    return f"{rows}, {y.sum():,} positive. C = {fits.estimator.C:g}. {scored}"


def measure(decision: Decision) -> str:
    """Say what the candidates are judged by."""
    if decision.miss_cost is not None:
        return f"Cost is {decision.miss_cost:g} for each miss plus 1 for each false alarm."
    return "F1 runs from 0 to 1, and is high only when both misses and false alarms are few."


def outcome(decision: Decision) -> str:
    """Say what a setting by hand does, which the verdict does not."""
    if (used := decision.by_hand) is None:
        return ""
    given, figure = decision.fit_in_use.given, decision.figures(used)
    ratio = rule_label(given) if isinstance(given, str) else f"C+/C− = {given:g}"
    said = (
        f"Rows are flagged as you set: {ratio}, with the threshold at "
        f"{format_threshold(used.threshold)}. That {outcome_of(used)} ({figure})."
    )
    if used.name in decision.candidates:
        return said
    return f"{said} A score picked by eye from these same rows flatters, so expect a little less."


def weak_spot(spot: WeakSpot) -> str:
    value = spot.value if spot.value.startswith(("up to ", "over ")) else quote(spot.value)
    verb, rows = ("misses", "positives") if spot.kind == "missed" else ("flags", "negatives")
    rates = f"{spot.rate:.0%} of the {rows} ({spot.rate_elsewhere:.0%} elsewhere)"
    return f"Where {quote(spot.column)} is {value}, the model {verb} {rates}."


def curves(fits: Fits) -> str:
    """Say what the rules' curves of precision against recall show."""
    if np.ptp(fits.rules["uniform"].train_scores) < _ONE_SCORE:
        return "With no weighting every row gets one score, so it has no curve."
    precisions = [np.interp(RECALLS, *fits.precision_recall(rule)) for rule in fits.rules]
    if np.ptp(precisions, axis=0).mean() <= _SAME_CURVE:
        return "The curves nearly coincide, so the rules only move the threshold."
    return "The curves differ, so the weights also change the order of the rows."


def tree_remark(decision: Decision, odds: np.ndarray | None) -> str:
    """Say so if the boosted trees are clearly ahead of every candidate, and of using no model."""
    if odds is None or np.isnan(odds).any():
        return ""
    trees = tree_candidate(decision, odds)
    top = max(decision.candidates.values(), key=decision.merit)
    if not all(decision.is_ahead(trees, rival) for rival in (top, decision.trivial_baseline())):
        return ""
    return (
        "A straight boundary is the limit here: on the same rows, untuned boosted trees reach "
        f"{decision.figures(trees, decision.recommended or top)}."
    )


def density(fits: Fits) -> str:
    """Say why the density ratio is what it is: the count ratio times the ratio of the spans."""
    by_count, ratio = (fits.rules[rule].ratio for rule in ("count", "density"))
    if not fits.density_is_defined:
        return f"The density rule is undefined, as {why_undefined(fits)}. Count weights stand in."
    said = (
        f"The density rule sets C+/C− to {ratio:.3g} because the negatives are {by_count:.3g} "
        f"times as many as the positives, and the positives spread {ratio / by_count:.3g} times "
        "as far in their distance from the unweighted boundary."
    )
    if (ratio - 1) * (by_count - 1) < 0:
        commoner = "negatives" if by_count > 1 else "positives"
        said += f" So it favours the commoner class, the {commoner}: the reverse of the count rule."
    return f"{said} {one_row(fits)}".strip()


def one_row(fits: Fits) -> str:
    """Say so if the density ratio hangs on the farthest row of one class."""
    distance, ratio = np.abs(fits.rules["uniform"].train_scores), fits.rules["density"].ratio
    for label, kind in (1, "positive"), (0, "negative"):
        rows, spreads = np.flatnonzero(fits.task.y == label), list(fits.spreads)
        rows = rows[np.argsort(distance[rows])]
        spreads[label] = Spread.of(distance[rows[:-1]])
        if not 1 / _DECISIVE < (without := density_ratio(*spreads)) / ratio < _DECISIVE:
            which = f"{kind}, {names_of(fits.task, rows[-1:])[0]}"
            change = f"goes from {ratio:.3g} to {without:.3g}"
            return f"One row decides the density ratio: without the farthest {which}, it {change}."
    return ""


def difference(fits: Fits) -> str:
    """Say what only density weights flag, and what only count weights do."""
    flags, sentences = {rule: fits.rules[rule].scores > 0 for rule in ("density", "count")}, []
    for rule, other in ("density", "count"), ("count", "density"):
        if (alone := flags[rule] & ~flags[other]).any():
            counts = Confusion.of(fits.scored.y, alone)
            rows = f"{count(counts.tp, 'positive')} and {count(counts.fp, 'negative')}"
            sentences.append(f"Only {rule_label(rule)} flag {rows}.")
    return " ".join(sentences) or "Density and count weights flag the very same rows."


def score_table(decision: Decision) -> pd.DataFrame:
    """Return each candidate's ratio, threshold, counts and scores as text."""
    by_rule = sorted(decision.candidates.values(), key=lambda one: [*RULES].index(one.rule))
    rows = []
    for one in filter(None, dict.fromkeys([*by_rule, decision.by_hand])):
        counts, fit = one.confusion, decision.fits.rules.get(one.rule, decision.fit_in_use)
        row = {
            "Rule": one.label,
            "C+/C−": f"{fit.ratio:.3g}",
            "Threshold": format_threshold(one.threshold),
            "Found": f"{counts.tp:,}",
            "Missed": f"{counts.fn:,}",
            "False alarms": f"{counts.fp:,}",
            "F1": f"{counts.f1:.3f}",
        }
        if decision.miss_cost is None:
            row["90% range"] = "{:.2f} to {:.2f}".format(*one.f1_range)
        else:
            row["Cost"] = format_measure(counts, decision.miss_cost)
        rows.append(row)
    return pd.DataFrame(rows)


def snippet(decision: Decision, new: NewRows | None = None) -> str:
    """Return a program that prints the same numbers, and hands over the model."""
    fits, used, svm = decision.fits, decision.in_use, decision.fit_in_use.model
    program = Program(fits.task, "compare_penalties")
    if fits.test:
        reading = program.reading(fits.test.table, "test")
        program.call("test", "task.on", reading, **fits.test.choices)
    options: dict[str, object] = {"miss_cost": decision.miss_cost, "max_rows": fits.max_rows}
    if decision.by_hand:
        threshold = "tuned" if decision.by_hand.tuned else decision.by_hand.threshold
        options |= {"ratio": decision.fit_in_use.given, "cut_off": threshold}
    tasks = "task, test" if fits.test else "task"
    program.call("result", "compare_penalties", tasks, C=svm.C, **options)
    program.lines.append("print(result)")
    if new:
        program.call("rows", "result.predict", program.reading(new.table, "new"), reasons=True)
    if used:
        weights = f"{{0: {svm.C_neg_:.6g}, 1: {svm.C_pos_:.6g}}}"
        program.lines.insert(0, "from sklearn.svm import SVC\n")
        program.lines += [
            "\n# A fitted pipeline with its threshold. model.predict takes the table's DataFrame.",
            "model = result.model",
            "# The same class weights in scikit-learn, for rows encoded by task.encoder().",
            f"# Flag rows whose decision_function is above {format_threshold(used.threshold)}.",
            f'svm = SVC(kernel="linear", class_weight={weights})',
        ]
    return str(program)
