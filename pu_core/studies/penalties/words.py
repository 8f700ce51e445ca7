"""Sentences, the table of scores and the Python snippet for a comparison of the rules."""

import numpy as np
import pandas as pd

from pu_core.penalty import RULES, Spread, density_ratio
from pu_core.studies.code import Program
from pu_core.studies.confusion import Confusion
from pu_core.studies.dots import names_of
from pu_core.studies.folds import N_FOLDS
from pu_core.studies.penalties.candidates import (
    Candidate,
    format_measure,
    format_threshold,
    rule_label,
)
from pu_core.studies.penalties.curves import curves_coincide
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits, RatioFit
from pu_core.studies.penalties.tree_baseline import tree_candidate
from pu_core.studies.penalties.verdict import outcome_of, why_undefined
from pu_core.studies.penalties.weak_spots import WeakSpot
from pu_core.tables.messages import count, quote
from pu_core.tables.task import NewRows

_DECISIVE = 1.5  # times the ratio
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
    given, figure = decision.fit_in_use.given, decision.judge.figures(used)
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
    where = f"Where {quote(spot.column)} is {value}"
    verb, rows = ("misses", "positives") if spot.kind == "missed" else ("flags", "negatives")
    rates = f"{spot.rate:.0%} of the {rows} ({spot.rate_elsewhere:.0%} elsewhere)"
    return f"{where}, the model {verb} {rates}."


def curves(fits: Fits) -> str:
    """Say what the rules' curves of precision against recall show."""
    if np.ptp(fits.rules["uniform"].train_scores) < _ONE_SCORE:
        return "With no weighting every row gets one score, so it has no curve."
    if curves_coincide(fits):
        return "The curves nearly coincide, so the rules only move the threshold."
    return "The curves differ, so the weights also change the order of the rows."


def tree_remark(decision: Decision) -> str:
    """Say so if the boosted trees are clearly ahead of every candidate, and of using no model."""
    if decision.trees is None or np.isnan(decision.trees).any():
        return ""
    judge = decision.judge
    trees, top = tree_candidate(judge, decision.trees), judge.top(decision.candidates.values())
    if not all(judge.is_ahead(trees, rival) for rival in (top, judge.trivial_baseline())):
        return ""
    return (
        "A straight boundary is the limit here: on the same rows, untuned boosted trees reach "
        f"{judge.figures(trees, decision.recommended or top)}."
    )


def density(fits: Fits) -> str:
    """Say why the density ratio is what it is: the count ratio times the ratio of the spans."""
    by_count, ratio = (fits.rules[rule].model.ratio_ for rule in ("count", "density"))
    if not fits.density_is_defined:
        return f"The density rule is undefined, as {why_undefined(fits)}. Count weights stand in."
    odds = f"are {by_count:.3g} negatives".replace("are 1 negatives", "is 1 negative")
    said = (
        f"The density rule sets C+/C− to {ratio:.3g} because there {odds} to a positive, and the "
        f"positives spread {ratio / by_count:.3g} times as far as the negatives in their distance "
        "from the unweighted boundary."
    )
    if (ratio - 1) * (by_count - 1) < 0:
        commoner = "negatives" if by_count > 1 else "positives"
        said += f" So it favours the commoner class, the {commoner}: the reverse of the count rule."
    return f"{said} {one_row(fits)}".strip()


def one_row(fits: Fits) -> str:
    """Say so if the density ratio hangs on the farthest row of one class."""
    f, y, without = fits.rules["uniform"].train_scores, fits.task.y, []
    for label in 0, 1:
        others, spreads = np.sort(np.abs(f[y == label]))[:-1], list(fits.spreads)
        spreads[label] = Spread.of(others) if len(others) else spreads[label]
        without.append(density_ratio(*spreads))
    ratio = density_ratio(*fits.spreads)
    changes = np.abs(np.log(np.divide(without, ratio)))
    if changes[label := int(changes.argmax())] < np.log(_DECISIVE):
        return ""
    [name] = names_of(fits.task, np.argmax(np.abs(f) * (y == label), keepdims=True))
    which = f"{'positive' if label else 'negative'}, {name}"
    way = "rises" if without[label] > ratio else "falls"
    return (
        f"One row decides the density ratio: without the farthest {which}, it {way} from "
        f"{ratio:.3g} to {without[label]:.3g}."
    )


def difference(fits: Fits) -> str:
    """Say what count weights gain or lose beside density weights, or the reverse."""
    flags = {rule: fits.rules[rule].scores > 0 for rule in ("count", "density")}
    if (flags["count"] == flags["density"]).all():
        return "Density and count weights flag the very same rows."
    counts = {rule: Confusion.of(fits.scored.y, flag) for rule, flag in flags.items()}
    other, keener = sorted(counts, key=lambda rule: (counts[rule].tp, -counts[rule].fp))
    found, alarms = counts[keener].tp - counts[other].tp, counts[keener].fp - counts[other].fp
    finds = f"{count(found, 'more positive')} than" if found else "as many positives as"
    price = count(abs(alarms), f"{'more' if alarms > 0 else 'fewer'} false alarm")
    price = price if alarms else "as many false alarms"
    return f"{rule_label(keener).capitalize()} find {finds} {rule_label(other)}, with {price}."


def score_table(decision: Decision) -> pd.DataFrame:
    """Return each candidate's ratio, threshold, counts and scores as text."""
    shown: list[tuple[RatioFit, Candidate]] = [
        (fit, decision.candidates[name])
        for rule, fit in decision.fits.rules.items()
        for name in (rule, f"{rule}, tuned")
    ]
    if decision.by_hand and decision.by_hand.name not in decision.candidates:
        shown.append((decision.fit_in_use, decision.by_hand))
    return pd.DataFrame(_row(fit.model.ratio_, one, decision.miss_cost) for fit, one in shown)


def _row(ratio: float, candidate: Candidate, miss_cost: float | None) -> dict[str, str]:
    counts = candidate.confusion
    row = {
        "Rule": candidate.label,
        "C+/C−": f"{ratio:.3g}",
        "Threshold": format_threshold(candidate.threshold),
        "Found": f"{counts.tp:,}",
        "Missed": f"{counts.fn:,}",
        "False alarms": f"{counts.fp:,}",
        "F1": f"{counts.f1:.3f}",
    }
    if miss_cost is None:
        return row | {"90% range": "{:.2f} to {:.2f}".format(*candidate.f1_range)}
    return row | {"Cost": format_measure(counts, miss_cost)}


def snippet(decision: Decision, new: NewRows | None = None) -> str:
    """Return a program that prints the same numbers, and hands over the model."""
    fits, used, svm = decision.fits, decision.in_use, decision.fit_in_use.model
    program = Program(fits.task, "compare_penalties")
    if fits.test:
        program.call(
            "test", "task.on", program.reading(fits.test.table, "test"), **fits.test.choices
        )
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
