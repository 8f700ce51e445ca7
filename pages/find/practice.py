"""The find page's practice mode: its controls, and the truth beside the estimates."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.work import Search
from pages.kit.table.picker import open_example
from pu_core.studies.find import Findings
from pu_core.studies.find.practice import hide_positives, labelled_rows, true_quality
from pu_core.tables import EXAMPLES, Task

_EXAMPLE = "breast-cancer"


def choose_search(task: Task) -> Search:
    """Draw the practice controls in the sidebar, and return what to search."""
    about = "On a fully labelled table: hide some positives, search for them, then see the truth."
    with st.sidebar:
        if not st.toggle("Practice mode", key="practice", help=about, persist_state="session"):
            return Search(task, task.fingerprint)
        if task.y[labelled_rows(task)].all():
            st.info("Practice needs a table in which the negatives are labelled too.")
            st.button(
                f"Practise on “{EXAMPLES[_EXAMPLE].title}”", on_click=open_example, args=[_EXAMPLE]
            )
            return Search(task, task.fingerprint)
        percent = st.slider(
            "Positives to hide", 5, 95, 75, 5, "%d%%", key="hide", persist_state="session"
        )
    practice, y_true = hide_positives(task, percent / 100)
    return Search(practice, f"{task.fingerprint}-{percent}", y_true)


def choose_reveal(search: Search) -> np.ndarray | None:
    """In practice, offer to reveal the true classes, and return them if that is taken up."""
    if search.y_true is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":orange-badge[Practice] Only {search.task.y.sum():,} of the positives keep their "
            "label. How close is the answer below?",
            width="content",
        )
        return search.y_true if st.toggle("Reveal the truth", key="reveal") else None


def show_truth(search: Search, findings: Findings, n_flagged: int, y_true: np.ndarray) -> None:
    s, hidden = search.task.y, findings.hidden
    count = int(y_true.sum() - s.sum())
    if hidden is None:
        st.info(f"The truth: {count:,} of the unlabelled rows are positive.")
        return
    true = true_quality(findings.ranks[search.task.rows] <= n_flagged, s, y_true)
    side = "inside" if hidden.low <= count <= hidden.high else "outside"
    counts = (
        f"{hidden.estimate:,} ({hidden.low:,} to {hidden.high:,})",
        f"{count:,} ({side} the range)",
    )
    rows = [
        [number, *(f"{share:.1%}" for share in quality)]
        for number, quality in zip(counts, (hidden.quality(n_flagged), true), strict=True)
    ]
    columns = ["Hidden positives", "Precision", "Recall", "F1"]
    st.table(pd.DataFrame(rows, index=["Estimated", "True"], columns=columns))
