"""The find page's practice mode: its controls, and the truth beside the estimates."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.work import Job
from pages.kit.table.picker import open_example
from pages.kit.table.results import cached_in_worker
from pu_core.studies.find import Findings
from pu_core.studies.practice import hide_positives, labelled_rows, true_quality
from pu_core.tables import EXAMPLES, Task

_EXAMPLE = "breast-cancer"
_WAYS = ("at random", "all but the obvious")


def choose_job(task: Task) -> Job:
    """Draw the practice controls in the sidebar, and return what to search."""
    about = "On a fully labelled table: hide some positives, search for them, then see the truth."
    with st.sidebar:
        if not st.toggle("Practice mode", key="practice", help=about, persist_state="session"):
            return Job(task)
        if task.y[labelled_rows(task)].all():
            st.info("Practice needs a table in which the negatives are labelled too.")
            title = f"Practise on “{EXAMPLES[_EXAMPLE].title}”"
            st.button(title, on_click=open_example, args=[_EXAMPLE])
            return Job(task)
        percent = st.slider(
            "Positives to hide", 5, 95, 75, 5, "%d%%", key="hide", persist_state="session"
        )
        way = st.radio("Hide them", _WAYS, key="hide-how", persist_state="session")
    practice, truth = cached_in_worker(
        "Hiding positives…", hide_positives, task, percent / 100, way != _WAYS[0]
    )
    return Job(practice, f"{percent}% {way}", truth)


def choose_reveal(job: Job) -> np.ndarray | None:
    """In practice, offer to reveal the true classes, and return them if that is taken up."""
    if job.truth is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":orange-badge[Practice] {job.task.y.sum():,} of the table's positives keep their "
            "label. How close is the answer below?",
            width="content",
        )
        return job.truth if st.toggle("Reveal the truth", key="reveal") else None


def show_truth(findings: Findings, n_flagged: int, truth: np.ndarray) -> None:
    truth, hidden = truth[findings.listed], findings.hidden
    if hidden is None or findings.verdict != "ok":
        st.info(f"The truth: {truth.sum():,} of the unlabelled rows are positive.")
        return
    true = true_quality(np.arange(len(truth)) < n_flagged, truth)
    side = "inside" if hidden.low <= truth.sum() <= hidden.high else "outside"
    counts = (
        f"{hidden.estimate:,} ({hidden.low:,} to {hidden.high:,})",
        f"{truth.sum():,} ({side} the range)",
    )
    rows = [
        [number, *(f"{share:.1%}" for share in quality)]
        for number, quality in zip(counts, (hidden.quality(n_flagged), true), strict=True)
    ]
    columns = ["Hidden positives", "Precision", "Recall", "F1"]
    st.table(pd.DataFrame(rows, index=["Estimated", "True"], columns=columns))
