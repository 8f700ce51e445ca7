"""The sentences, the table and the Python that go with a run and a comparison."""

import numpy as np
import pandas as pd

from pu_core.retraining import PMPURetrainer
from pu_core.studies.code import Program
from pu_core.studies.your_margin.rounds import Position
from pu_core.studies.your_margin.sample import Sample
from pu_core.studies.your_margin.trials import HELD_OUT, METHODS, is_higher, leaders_of, summarise

METHOD = (
    "PMPU starts from a linear SVM that learns the known positives against as many unlabelled "
    "rows. Each round then draws three quarters of the unlabelled rows. Those below a band of "
    "width τ are given the label negative, those above it positive, and those in it are left out. "
    "The SVM learns again from these labels, and flags the rows that score above 0. At the "
    "paper's 75% quantile, τ spans three quarters of the rows that the start flags.\n\n"
    "As published, the band starts at 0, and the many guessed negatives can swamp the few "
    "positives until no row is flagged. The guard against this collapse is ours. It slides the "
    "band so that as many rows stay above its lower edge as the start flagged, and lets guessed "
    "positives weigh no more in all than the known ones."
)
_HEADINGS = {
    "f1": "F1",
    "average_precision": "Average precision",
    "recall": "Held-out positives found",
    "share_flagged": "Unlabelled rows flagged",
}
ASSUMPTION = "Hidden positives are found as often only if the known ones are a random sample."


def verdict(sample: Sample, trials: pd.DataFrame) -> str:
    """Say which method leads or, with no truth, how PMPU does on held-out known positives."""
    ours = trials[trials.method == "PMPU"]
    if sample.truth is None:
        found = f"{ours.recall.mean():.0%} of held-out known positives"
        flagged = f"{ours.share_flagged.mean():.0%} of the unlabelled rows"
        if is_higher(ours.recall, ours.share_flagged):
            return f"PMPU finds {found} by flagging {flagged}."
        return f"PMPU does not clearly beat chance: it finds {found} by flagging {flagged}."
    f1, leaders = trials.groupby("method").f1.mean(), leaders_of(trials)
    if not leaders:
        figures = f"F1 {f1.max():.2f} at best, against {ours.trivial_f1.mean():.2f}"
        return f"No method clearly beats flagging every row ({figures})."
    if leaders == ["PMPU"]:
        return f"PMPU leads at mean F1 {f1.max():.2f}. The next has {f1.drop('PMPU').max():.2f}."
    rivals = [name for name in leaders if name != "PMPU"]
    named = " and ".join(rivals) if len(rivals) <= 2 else f"{len(rivals)} other methods"
    if "PMPU" in leaders:
        return f"PMPU ties for the lead, at mean F1 {f1['PMPU']:.2f}, with {named}."
    return f"PMPU trails at mean F1 {f1['PMPU']:.2f}. The lead, {f1.max():.2f}, goes to {named}."


def course(sample: Sample, model: PMPURetrainer) -> str:
    """Say what a run flags."""
    first, last = (model.estimators_[t].predict(sample.X)[sample.unlabelled] for t in (0, -1))
    ending = "collapses to" if model.collapsed_ else "ends with"
    return (
        f"{'PMPU' if model.guard else 'PMPU as published'} starts by flagging {first.sum():,} of "
        f"{len(first):,} unlabelled rows, and {ending} {last.sum():,}."
    )


def basis(sample: Sample, trials: pd.DataFrame) -> str:
    """Say how the methods were compared."""
    n_draws = trials.draw.nunique()
    if sample.hide:
        way = "all but the obvious ones" if sample.obvious_first else "at random"
        draws = f"Each of {n_draws} draws hides {sample.hide:.0%} of the positives, {way}"
        reading = "Methods tie unless a paired t-test at 5% parts them by more than 0.01 of F1."
    else:
        draws = f"Each of {n_draws} draws unlabels {HELD_OUT:.0%} of the known positives"
        reading = (
            "With no truth, no method can be called the best: any can find more by flagging more, "
            "and all look better than they are if the obvious positives were labelled first."
        )
    by_group = ", a group at a time" if sample.task.groups else ""
    said = (
        f"{draws}{by_group}. Every method has its default settings and is judged on the unlabelled "
        f"rows; ± is the standard deviation over the draws. {reading}"
    )
    if absent := [name for name in METHODS if name not in set(trials.method)]:
        return f"{said} The table has too few known positives for {' and '.join(absent)}."
    return said


def sampling(sample: Sample) -> str:
    """Say how many rows were trained on, unless all were."""
    n_used, n_rows = len(sample.task.y), np.sum(~sample.whole.known_negative)
    if n_used == n_rows:
        return ""
    return f"The figures are of {n_used:,} of the {n_rows:,} rows; the download scores them all."


def score_table(sample: Sample, trials: pd.DataFrame) -> pd.DataFrame:
    """Return the summary as text. With a truth, the best method comes first."""
    has_truth = sample.truth is not None
    summary = summarise(trials, has_truth)
    first, spread, other = summary.columns
    if has_truth:
        summary = summary.sort_values(first, ascending=False, kind="stable")
    text = summary.map("{:.2f}".format if has_truth else "{:.0%}".format)
    table = pd.DataFrame({"Method": text.index}, text.index)
    table[_HEADINGS[first]] = text[first] + " ± " + text[spread]
    table[_HEADINGS[other]] = text[other]
    if has_truth and (leaders := leaders_of(trials)):
        standing = "leads" if len(leaders) == 1 else "joint lead"
        table["Standing"] = np.where(table.index.isin(leaders), standing, "behind")
    return table


def snippet(sample: Sample, at: Position) -> str:
    """Return the Python that repeats the run on show, and the comparison."""
    program = Program(sample.given, "compare_pu_methods", "retrain_pmpu")
    practice = {"hide": sample.hide, "obvious_first": sample.obvious_first or None}
    settings = {"tau_quantile": at["tau"], "n_rounds": at["round"], "guard": at["guard"]}
    program.call("rows", "retrain_pmpu", "task", **settings, **practice)
    program.call("comparison", "compare_pu_methods", "task", **practice)
    program.lines.append("print(comparison)")
    return str(program)
