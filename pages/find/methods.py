"""The find page's slower sections: PMPU's margin, and the methods side by side."""

from functools import cache, partial

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.work import Job, digest
from pages.kit.charts import show
from pu_core.prior import Quality
from pu_core.progress import Progress
from pu_core.studies.find import Findings, methods, words
from pu_core.studies.find.figures import round_figure
from pu_core.studies.find.methods import MethodRows, Outcome, try_method
from pu_core.studies.find.practice import true_quality
from pu_core.studies.find.rounds import Rounds, outlook, trace_rounds
from pu_core.studies.find.search import Search

_ABOUT = """
- **PMPU** starts from a linear SVM of the known positives against as many unlabelled rows, and
  retrains it 30 times on its own confident labels.
- **Elkan-Noto** predicts which rows are labelled, then scales up by the share of positives that
  seem to be.
- **Count-** and **density-weighted SVMs** take unlabelled rows for negatives, but make a missed
  positive cost more: by the class sizes, or by how thinly each class is spread.
- **Unlabelled is negative** is the same SVM with no correction. It often flags nothing.
"""


def _outcomes(job: Job, search: Search, *names: str) -> dict[str, Outcome]:
    """Work that a click interrupts is taken up at the method where it stopped."""
    sample = cache(partial(MethodRows.of, search.task))

    def outcome(name: str, progress: Progress) -> Outcome:
        progress(names.index(name) / len(names))
        return try_method(name, sample(), search)

    return {
        name: job.keep(f"Trying {name}…", partial(outcome, name), digest(search.reopened))
        for name in names
    }


def show_margin(job: Job, search: Search) -> None:
    st.caption(
        "A margin is a stretch of scores, between negatives and positives, with few rows in it. "
        "PMPU relies on one: it retrains a model on the rows that it is sure about."
    )
    start, end = _outcomes(job, search, methods.PMPU_START, methods.PMPU).values()
    rounds = job.keep(
        "Recording PMPU's rounds…",
        lambda _: trace_rounds(MethodRows.of(search.task)),
        digest(search.reopened),
    )
    verdict, reason = outlook(rounds, start, end)
    st.markdown(f"**{verdict}** {reason}")
    _step_through(rounds, job.task.fingerprint + job.practice)
    st.caption(
        "Each round, PMPU calls unlabelled rows positive from the threshold τ up and negative "
        "below 0, leaves out the band between, and refits. τ is the score that a quarter of the "
        "rows above 0 reach at the start. Rows far from the band are off the picture."
    )


@st.fragment
def _step_through(rounds: Rounds, key: str) -> None:
    last, shown = len(rounds.in_band) - 1, 0
    if last:
        shown = st.slider("Round of retraining (0 is the start)", 0, last, key=f"round-{key}")
    alt = f"PMPU's scores of unlabelled rows and known positives in round {shown}"
    show(round_figure(rounds, shown), alt)
    st.markdown(f"In round {shown}, the band holds {rounds.in_band[shown]:.1%} of unlabelled rows.")


def show_methods(job: Job, findings: Findings, truth: np.ndarray | None) -> None:
    outcomes = _outcomes(job, findings.search, methods.DEFAULT, *methods.METHODS)
    truths = {
        name: true_quality(outcome.flagged, truth[outcome.rows])
        for name, outcome in outcomes.items()
        if truth is not None
    }
    st.markdown(
        f"The list above comes from the **default ranking**: {words.RANKING}. Here each method "
        "flags rows at its own cut-off, and is judged on rows it did not see."
    )
    rows = {name: _cells(outcome, truths.get(name)) for name, outcome in outcomes.items()}
    st.table(pd.DataFrame.from_dict(rows, orient="index"), border="horizontal")

    notes = [
        "Every list is rated in one way, from the known positives that it catches, taking them "
        "for a random sample. That is rougher than the rating of the list above, and ignores any "
        "checks." + " The truth is in brackets." * bool(truths),
        "AUC needs no count: it is the chance that a known positive outranks an unlabelled row. "
        "Differences of a few points may be luck.",
        *(outcome.remark for outcome in outcomes.values()),
    ]
    if any(outcome.quality is None for outcome in outcomes.values()):
        notes.append("“?” stands where the estimate would need more positives than the list holds.")
    if (sampled := len(outcomes[methods.PMPU].rows)) < len(findings.search.order):
        notes.append(f"They were compared on a sample, with {sampled:,} of the unlabelled rows.")
    st.caption(" ".join(notes))
    st.markdown(_ABOUT)


def _cells(outcome: Outcome, truth: Quality | None) -> dict[str, str]:
    cells = {"Flagged": f"{outcome.n_flagged:,}"}
    for i, measure in enumerate(["Precision", "Recall", "F1"]):
        estimate = "?" if outcome.quality is None else words.percent(outcome.quality[i])
        cells[measure] = estimate + (f" ({truth[i]:.0%})" if truth else "")
    if not outcome.n_flagged:
        cells["Precision"] = "–"
    return cells | {"AUC": f"{outcome.auc:.2f}"}
