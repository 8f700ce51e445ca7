"""Compare the uniform, count and density rules on the visitor's own table."""

from functools import partial

import streamlit as st

from pages.kit import charts
from pages.kit.errors import showing_input_errors
from pages.kit.remember import remembered
from pages.kit.routes import ROUTES
from pages.kit.table.picker import choose_task
from pages.kit.table.preview import show_reading
from pages.kit.table.uploads import attached
from pages.kit.table.warnings import show_warnings
from pages.kit.text import literal
from pages.penalties import sections
from pu_core.penalty import PAPER_PENALTIES
from pu_core.studies.penalties import report
from pu_core.studies.penalties.compare import compare_penalties
from pu_core.studies.penalties.figures import penalty_sweep
from pu_core.studies.penalties.splits import quick_size
from pu_core.studies.penalties.sweep import sweep_penalty, sweep_ratio


def show() -> None:
    st.title(ROUTES["penalties"].title, anchor=False)
    st.markdown(
        "An SVM pays **C+** for a missed positive and **C−** for a false alarm. "
        "Which rule sets them best for your table?"
    )
    # Notices come and go in here, so that what follows keeps its place and is not drawn again.
    with st.container():
        task = choose_task("penalties")
        C = st.sidebar.select_slider(
            "C, the price of a mistake",
            (0.001, 0.01, 0.1, *PAPER_PENALTIES),
            1.0,
            format_func="{:g}".format,
            key="penalties.C",
            persist_state="session",
            help="The mean of C+ and C−. A larger C follows the training rows more closely.",
        )
        with st.sidebar.expander("Test file"):
            test = attached("test", "Score on a separate file", task.on, task.fingerprint)
        max_rows = quick_size(task)
        if max_rows and st.toggle(
            f"Use all {len(task.y):,} rows. For speed, the page otherwise fits a sample of "
            f"{max_rows:,} in the same class shares.",
            key=f"penalties.all.{task.table.digest}",
            persist_state="session",
        ):
            max_rows = None

        keep = remembered
        job = task.fingerprint, test and test.fingerprint, max_rows
        comparison = None
        with showing_input_errors():
            comparison = keep(
                ("rules", job, C),
                "Fitting the three rules…",
                lambda progress: compare_penalties(
                    task, test, C=C, max_rows=max_rows, progress=progress
                ),
            )
    if comparison is None:
        show_reading(task)
        st.stop()

    st.markdown(f"**{comparison.verdict}**")
    show_warnings(task.notes)
    sections.show_scores(comparison)
    with st.container():
        doubts = sum(note.warning for note in (*task.notes, *(test.notes if test else ())))
        flag = " :orange[**See the warnings under the charts.**]" if doubts else ""
        st.caption(f"{literal(task.table.name)}: {report.method(comparison)}{flag}")
        for warning in comparison.warnings:
            st.warning(warning)
    left, right = st.columns([4, 3], gap="medium")
    with left:
        sections.show_boundaries(comparison)
    with right:
        sections.show_precision_recall(comparison)
    with st.container():
        show_reading(task)
        for note in test.notes if test else ():
            (st.warning if note.warning else st.caption)(literal(note))

    st.subheader("Why they differ", anchor=False)
    sections.show_why(comparison)

    st.subheader("Would another ratio do better?", anchor=False)
    ratio_section = st.container()

    st.subheader("Does C matter?", anchor=False)
    sweep_C = st.toggle("Try the paper's five values of C", key="penalties.sweep")
    penalty_section = st.container()

    st.subheader("Take it with you", anchor=False)
    sections.show_downloads(comparison, max_rows)

    # The slow parts come last, and fill the places kept for them.
    with ratio_section, showing_input_errors():
        sweep = keep(("ratios", job, C), "Trying other ratios…", partial(sweep_ratio, comparison))
        sections.show_sweep(sweep, comparison)

    if sweep_C:
        with penalty_section:
            by_C = keep(("C", job), "Trying each C…", partial(sweep_penalty, comparison))
            for column, score in zip(st.columns(3), ["accuracy", "recall", "f1"], strict=True):
                with column:
                    charts.show(
                        penalty_sweep(by_C, score), f"Each rule's {score} at five values of C"
                    )
