"""Find, count and rank the positives hidden among a table's unlabelled rows."""

from pathlib import Path

import numpy as np
import streamlit as st

from pages.find.methods import show_margin, show_methods
from pages.find.practice import choose_reveal, choose_search, show_truth
from pages.find.work import answer, comparison
from pages.kit import charts
from pages.kit.routes import ROUTES
from pages.kit.table.picker import choose_task
from pages.kit.table.preview import show_reading
from pages.kit.text import literal
from pu_core.studies.find import words
from pu_core.studies.find.figures import driver_figure, quality_figure, score_figure
from pu_core.tables import to_csv

ROWS_SHOWN, COLUMNS_SHOWN = 1_000, 100


def show() -> None:
    st.title(ROUTES["find"].title, anchor=False)
    chosen = choose_task("find")
    search = choose_search(chosen)
    task = search.task
    y_true = choose_reveal(search)
    with st.container():
        findings = answer(search)

    if (hidden := findings.hidden) is None:
        st.warning(f"**{words.headline(findings)}** {words.advice(findings, 0)}")
        if y_true is not None:
            show_truth(search, findings, 0, y_true)
        show_reading(chosen)
        st.stop()

    st.subheader(words.headline(findings), anchor=False)
    summary = st.container(gap="xsmall")
    # The slider spans the part of the ranking that is worth reading.
    longest = min(findings.n_unlabelled, max(3 * findings.n_flagged, 2 * hidden.high, 50))
    n_flagged = st.slider(
        f"Cut-off: rows to flag (suggested: {findings.n_flagged:,})",
        0,
        longest,
        findings.n_flagged,
        key=f"cut-{search.key}",
        help="A longer list finds more positives and holds more false alarms. The suggested length "
        "has the best estimated F1.",
        persist_state="session",
    )
    with summary:
        st.markdown(f"{words.advice(findings, n_flagged)} {words.ASSUMPTION}")
        st.caption(
            f"The known positives are {findings.n_known:,} rows where {literal(task.label)} is "
            f"{literal(task.positive)}; all other rows count as unlabelled."
        )
        if caution := words.caution(findings):
            st.markdown(f":material/warning: {caution}")
        if y_true is not None:
            show_truth(search, findings, n_flagged, y_true)
        elif search.y_true is None and hidden.low == 0:
            st.caption("Is this table fully labelled? Try practice mode, in the sidebar.")

    left, right = st.columns([3, 2])
    with left:
        known_scores = findings.scores[task.rows[task.y == 1]]
        alt = "Scores of the unlabelled rows and of the known positives, with the cut-off"
        charts.show(score_figure(findings, known_scores, n_flagged), alt)
    with right:
        if hidden.estimate:
            alt = "Estimated precision, recall and F1 for each number of rows flagged"
            charts.show(quality_figure(hidden, longest, n_flagged), alt)
    if hidden.estimate:
        precision, recall, f1 = map(words.percent, hidden.quality(n_flagged))
        st.caption(
            f"**Precision** ({precision}) is the share of flagged rows that are positive. "
            f"**Recall** ({recall}) is the share of hidden positives that are flagged. **F1** "
            f"({f1}) is high only when both are. Rows are ranked by {words.RANKING}."
        )
    show_reading(chosen)

    left, right = st.columns([3, 2])
    with left:
        st.header("Your rows, ranked", anchor=False)
        added = findings.columns(n_flagged)
        top = np.argsort(findings.ranks)[: min(ROWS_SHOWN, findings.n_unlabelled)]
        ours = {name: added[name][top] for name in ("pu_rank", "pu_flag", "pu_score")}
        if y_true is not None:
            ours["truly positive"] = y_true[np.searchsorted(task.rows, top)] == 1
        theirs = task.table.cells.iloc[top, :COLUMNS_SHOWN].reset_index(drop=True)
        shown = theirs.drop(columns=list(ours), errors="ignore").assign(**ours)
        st.dataframe(
            shown,
            hide_index=True,
            height=350,
            column_order=[*ours, *shown.columns[: -len(ours)]],
            column_config={"pu_score": st.column_config.NumberColumn(format="%.3f")},
        )
        st.download_button(
            f"Download all {task.table.n_rows:,} rows",
            lambda: to_csv(task.table.with_columns(added)),
            f"{Path(task.table.name).stem}-ranked.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(
            f"These are the top {len(top):,} unlabelled rows. The download has every row in your "
            "order, with its score, rank and flag. Known positives are not ranked or flagged."
        )
    with right:
        st.header("What drives the score", anchor=False)
        if findings.drivers:
            charts.show(
                driver_figure(findings.drivers), "The columns that the ranking depends on most"
            )
        st.caption(
            "Under each column is how known positives differ. Its bar is what the ranking loses "
            "when the column is shuffled, in AUC: the chance that a known positive outranks an "
            "unlabelled row. Columns that repeat each other cover for each other."
        )

    st.header("Is there a margin here?", anchor=False)
    st.caption(
        "A margin is a stretch of scores, between negatives and positives, with few rows in it. "
        "PMPU is a method that relies on one: it retrains a model on the rows that it is sure "
        "about."
    )
    with st.container():
        rounds, outcomes = comparison(search, findings)
    show_margin(search, rounds, outcomes)
    st.header("Methods side by side", anchor=False)
    show_methods(search, outcomes, y_true)
