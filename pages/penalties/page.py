"""Compare the uniform, count and density rules on the visitor's own table."""

from functools import partial
from typing import Any

import streamlit as st

from pages.kit.errors import showing_input_errors
from pages.kit.exercises import show_exercises
from pages.kit.picture import Picture
from pages.kit.routes import ROUTES
from pages.kit.table import render
from pages.kit.table.picker import choose_task, table_key
from pages.kit.table.preview import show_reading
from pages.kit.table.results import cached, cached_in_worker, peek
from pages.kit.table.uploads import attached
from pages.kit.table.warnings import show_warnings
from pages.kit.text import literal
from pages.penalties.why import show_why
from pu_core.penalty import PAPER_PENALTIES
from pu_core.studies.penalties import words
from pu_core.studies.penalties.compare import PenaltyComparison, check_by_hand, compared
from pu_core.studies.penalties.fits import Fits, fit_all, fit_ratio
from pu_core.studies.penalties.path import fit_path
from pu_core.studies.penalties.scene import scene
from pu_core.studies.penalties.splits import quick_size
from pu_core.studies.penalties.yardstick import fit_trees, measure_up
from pu_core.tables import Task

_PICTURE = Picture("penalties", "kit/static/swarm.css")


def show() -> None:
    st.title(ROUTES["penalties"].title, anchor=False)
    st.caption(
        "An SVM pays **C+** for a missed positive and **C−** for a false alarm. Should their ratio "
        "follow the classes' **count**, or their **density**?"
    )
    # Notices come and go in here, so that what follows keeps its place and is not drawn again.
    with (notices := st.container()):
        task = choose_task("penalties")
        fits = _fit(task)
    if fits is None:
        show_warnings(task.notes)
        show_reading(task)
        return
    with st.sidebar:
        miss_cost = render.choose_miss_cost("penalties")
    # The ratio and the cut-off that the visitor has applied. They mean nothing to another task.
    by_hand = st.session_state.setdefault("penalties.by_hand", {}).setdefault(task.fingerprint, {})
    ratio, cut_off = by_hand.get("ratio"), by_hand.get("cut_off")
    with notices:
        own = cached_in_worker("Fitting your ratio…", fit_ratio, fits, ratio) if ratio else None
    comparison, path = cached(compared, fits, miss_cost, own, cut_off), peek(fit_path, fits)
    st.markdown(f"**{literal(comparison.headline)}** {literal(comparison.advice)}")
    show_warnings([*fits.task.notes, *fits.doubts])
    show_warnings(fits.test.notes if fits.test else (), role="test")
    _PICTURE.show(data := cached(scene, comparison, path), partial(_apply, by_hand))
    later = st.container()
    _show_answer(comparison, by_hand)
    show_reading(task)
    # The answer is on the screen by now, and can be used while these are worked out.
    with later:
        if _PICTURE.has_drawn(data):
            cached_in_worker(
                "Fitting the other ratios of the slider…", fit_path, fits, can_wait=True
            )
            st.rerun()
        if path:
            odds = cached_in_worker(
                "Trying boosted trees, as a yardstick…", fit_trees, fits, can_wait=True
            )
            if limit := measure_up(comparison, odds)[1]:
                st.info(limit, icon=":material/straighten:")


def _apply(by_hand: dict[str, Any], settings: dict[str, Any]) -> None:
    check_by_hand(settings.get("ratio"), settings.get("cut_off"))
    by_hand.update(settings)


def _show_answer(comparison: PenaltyComparison, by_hand: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if comparison.by_hand:
            st.info(words.outcome(comparison), icon=":material/tune:")
            st.button("Back to the verdict", on_click=by_hand.clear)
    _show_scores(comparison)
    new = render.choose_new_rows(comparison.task)
    make = partial(cached_in_worker, "Scoring the new rows…") if new else cached
    answer = make(PenaltyComparison.answer, comparison, new)
    render.show_rows(answer, new=new is not None)
    render.show_downloads([*answer.downloads[bool(new) :], render.report_download(answer)])
    render.expander("Why this ratio?", partial(show_why, comparison))
    render.expander("The same in Python", partial(st.code, answer.code, "python", wrap_lines=True))
    show_exercises("penalties")


def _show_scores(comparison: PenaltyComparison) -> None:
    """Few enough columns for a phone, with the choice in use in bold."""
    table = words.score_table(comparison)
    table = table[[*table.columns[:3], *table.columns[-3:]]]
    if comparison.in_use:
        table.loc[table["Rule"] == comparison.in_use.name] = table.map("**{}**".format)
    st.table(table, border="horizontal", hide_index=True, alt="Each rule's held-out scores")
    test_notes = comparison.test.notes if comparison.test else ()
    remarks = (note for note in test_notes if not note.warning)
    basis = words.method(comparison), words.measure(comparison), words.one_row(comparison)
    st.caption(literal(" ".join([*basis, *remarks])))


def _fit(task: Task) -> Fits | None:
    """Draw the controls that call for a new fit, and return the fit."""
    with st.sidebar:
        C = _choose_C()
        about = "Optional. Without one, the scores come from cross-validation."
        test = attached("test", "Test file", task.on, task.fingerprint, help=about)
    max_rows = _choose_size(task)
    with showing_input_errors():
        return cached_in_worker("Fitting the rules…", fit_all, task, test, C, max_rows)
    return None


def _choose_C() -> float:
    return st.select_slider(
        "C, the price of a mistake",
        (0.001, 0.01, 0.1, *PAPER_PENALTIES),
        1.0,
        format_func="{:g}".format,
        key=f"penalties.C.{table_key()}",
        persist_state="session",
        help="The mean of C+ and C−. A larger C follows the training rows more closely.",
    )


def _choose_size(task: Task) -> int | None:
    size = quick_size(task)
    if size and st.toggle(
        f"Use all {len(task.y):,} rows. For speed, the page otherwise fits a sample of "
        f"{size:,} in the same class shares.",
        key=f"penalties.all.{table_key()}",
        persist_state="session",
    ):
        return None
    return size
