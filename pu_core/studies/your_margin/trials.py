"""The PU methods, and how they score over several draws. To add one, add it to ``METHODS``."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import InputError, collecting_warnings
from pu_core.penalty import PenaltySVC
from pu_core.plumbing.progress import Progress
from pu_core.retraining import PMPURetrainer
from pu_core.studies.confusion import Confusion
from pu_core.studies.find import find_positives
from pu_core.studies.practice import unlabel
from pu_core.studies.theme import SERIES, new_figure
from pu_core.studies.your_margin.sample import sample_of
from pu_core.tables import Task

HELD_OUT = 0.2  # of the known positives, where there is no truth
SHARES_HIDDEN = (0.9, 0.75, 0.5, 0.25)
_LEAST_LEAD = 0.01  # A smaller difference is a tie, however steady.

ScoresAndFlags = tuple[np.ndarray, np.ndarray]
# Learns from ``task.y`` and the encoded rows, and judges them all. It may raise ``InputError``.
Method = Callable[[Task, Any], ScoresAndFlags]


def by_classifier(classifier: Any, task: Task, X: Any) -> ScoresAndFlags:
    scores = clone(classifier).fit(X, task.y).decision_function(X)
    return scores, scores > 0


def _by_elkan_noto(task: Task, X: Any) -> ScoresAndFlags:
    model = ElkanNoto().fit(X, task.y)
    # Its own probabilities are capped at 1, which would tie the best rows.
    return model.estimator_.predict_proba(X)[:, 1], model.predict(X) == 1


def _by_search(task: Task, X: Any) -> ScoresAndFlags:
    if not task.y[~task.own].all():
        raise InputError("A search ranks only the table's own rows.")
    findings = find_positives(task)
    if findings.verdict == "too_few_positives":
        raise InputError("A search needs more known positives.")
    rows = np.where(task.own, task.rows, 0)  # The others are known, and so not judged.
    return np.nan_to_num(findings.scores[rows]), findings.ranks[rows] <= findings.n_flagged


METHODS: dict[str, Method] = {
    "PMPU": partial(by_classifier, PMPURetrainer(random_state=0)),
    "PMPU as published": partial(by_classifier, PMPURetrainer(guard=False, random_state=0)),
    "PMPU's start": partial(by_classifier, PMPURetrainer(n_rounds=0, random_state=0)),
    "SVM with count weights": partial(by_classifier, PenaltySVC("count")),
    "SVM with density weights": partial(by_classifier, PenaltySVC("density")),
    "Elkan-Noto": _by_elkan_noto,
    "logistic regression + random forest": _by_search,
}


def run_trials(
    task: Task,
    hide: float | None,
    obvious_first: bool,
    n_repeats: int = 5,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """Return each method's scores on the unlabelled rows of each draw, unless it refused one.

    Without ``hide``, a draw unlabels some known positives, and its scores are about those.
    """
    sample = sample_of(task, hide, obvious_first)
    truth = sample.task.y if sample.truth is None else sample.truth
    choices = {**task.choices, "lag": False}  # The sample has allowed for it already.
    labelled, trials = replace(sample.task, y=truth, choices=choices), []
    with threadpool_limits(1), collecting_warnings():
        share, obvious = sample.hide or HELD_OUT, sample.obvious_first
        draws = [unlabel(labelled, share, obvious, seed) for seed in range(n_repeats)]
        if hide:
            draws[0] = sample.task.y  # the one in the picture
        for step, ((draw, s), name) in enumerate(product(enumerate(draws), METHODS)):
            progress(step / n_repeats / len(METHODS))
            if 0 < s.sum() < truth.sum():
                with suppress(InputError):
                    scores, flags = METHODS[name](replace(labelled, y=s), sample.X)
                    judged = _judge(truth[s == 0], scores[s == 0], flags[s == 0])
                    trials.append({"method": name, "draw": draw, **judged})
    if sum(trial["method"] == "PMPU" for trial in trials) < 2:
        raise InputError(
            "The positives are in too few groups to unlabel some and learn from the others. Add "
            "rows of other groups, or turn the grouping off if the rows are independent."
        )
    found = pd.DataFrame(trials)
    return found[found.groupby("method").draw.transform("size") == found.draw.nunique()]


def _judge(truth: np.ndarray, scores: np.ndarray, flags: np.ndarray) -> dict[str, float]:
    counts = Confusion.of(truth, flags)
    return {
        "f1": counts.f1,
        "average_precision": average_precision_score(truth, scores),
        "recall": counts.recall,
        "share_flagged": flags[truth == 0].mean(),  # with no truth, of the rows never labelled
        "trivial_f1": Confusion.of(truth, np.ones(len(truth))).f1,  # of flagging every row
    }


def summarise(trials: pd.DataFrame, has_truth: bool) -> pd.DataFrame:
    """Return each method's means over the draws, and the first score's standard deviation."""
    first, other = ("f1", "average_precision") if has_truth else ("recall", "share_flagged")
    columns = {first: (first, "mean"), f"{first}_sd": (first, "std"), other: (other, "mean")}
    return trials.groupby("method", sort=False).agg(**columns)


def is_higher(one: pd.Series, other: pd.Series) -> bool:
    """Whether ``one`` is clearly above ``other``, by a two-sided paired t-test at 5%."""
    lead = one - other
    return bool(lead.mean() > max(_LEAST_LEAD, stats.t.ppf(0.975, len(lead) - 1) * lead.sem()))


def leaders_of(trials: pd.DataFrame) -> list[str]:
    """Return the best method by F1, then those that tie with it. None, if it is no use at all."""
    f1 = trials.pivot(index="draw", columns="method", values="f1")
    best, *others = f1.mean().sort_values(ascending=False, kind="stable").index
    if not is_higher(f1[best], trials.groupby("draw").trivial_f1.first()):
        return []
    return [best, *(name for name in others if not is_higher(f1[best], f1[name]))]


def by_share_known(trials_at: Callable[[float], pd.DataFrame]) -> pd.DataFrame:
    """Summarise the trials at each share hidden that leaves enough known positives."""
    summaries = {}
    for hide in SHARES_HIDDEN:
        with suppress(InputError):
            summaries[round(1 - hide, 2)] = summarise(trials_at(hide), has_truth=True)
    if not summaries:
        raise InputError("There are too few positives to hide a quarter of them. Add rows.")
    return pd.concat(summaries, names=["share_known"]).reset_index()


def f1_by_share(scores: pd.DataFrame) -> Any:
    """Chart the result of `by_share_known`. A bar spans one standard deviation each way."""
    figure = new_figure("Share of the positives that are known", "F1 on the unlabelled rows", 440)
    # The first two are PMPU's, which have the colours of their curves in the live picture.
    colours = cycle([SERIES[0], *SERIES[2:], SERIES[1]])
    dashes = cycle(["solid", "solid", "dot", "dash", "dashdot", "longdash", "dot"])
    for place, name in enumerate(METHODS):
        own = scores[scores.method == name]
        figure.add_scatter(
            name=name,
            x=own.share_known + 0.003 * (place - len(METHODS) // 2),  # so that no bar hides another
            y=own.f1,
            customdata=own.share_known,
            error_y={"array": own.f1_sd, "thickness": 1, "width": 0},
            line={"color": next(colours), "dash": next(dashes), "width": 2.5},
            hovertemplate=name + "<br>F1 %{y:.2f} with %{customdata:.0%} known<extra></extra>",
        )
    return figure.update_xaxes(tickvals=scores.share_known.unique(), tickformat=".0%")
