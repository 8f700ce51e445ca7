"""The page “Find hidden positives”: rank a table's unlabelled rows, answer some, count the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.find import steps
from pages.find.store import Store
from pages.kit import charts
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.page import TablePage, View
from pages.kit.table.practice import PRACTICE_CONTROLS, choose_practice
from pages.kit.table.results import cached, cached_in_worker
from pages.kit.table.state import workspace
from pages.kit.teaching.controls import Number, Toggle
from pages.kit.text import literal
from pu_core.studies.answer import Answer
from pu_core.studies.confusion import MISS_COST_RANGE
from pu_core.studies.find import words
from pu_core.studies.find.answers import with_new_labels
from pu_core.studies.find.conclusion import Conclusion, conclude
from pu_core.studies.find.output import answer_of, plot
from pu_core.studies.find.search import learn, search_rows, to_reopen
from pu_core.studies.practice import hide_positives
from pu_core.tables import Task

_ABOUT = """Some rows are known positives, and the rest are unlabelled. **Review the likeliest** to
find more positives, and **check a random draw** to count how many are left."""


@dataclass(frozen=True)
class FindSettings:
    hide: float | None = None
    obvious_first: bool = False
    reveal: bool = False
    miss_cost: float | None = None
    rows: float | None = None


LINK = TableLink(
    "find",
    FindSettings(),
    **PRACTICE_CONTROLS,
    reveal=Toggle("Reveal the truth"),
    miss_cost=Number("Cost of a miss", *MISS_COST_RANGE, "In false alarms. Blank aims at F1."),
    rows=Number("Rows to flag", 0, 1e9, "As many as you can review.", "As suggested"),
)


def _view(task: Task, settings: FindSettings) -> View:
    store, truth = steps.visitors_store(), None
    if hide := choose_practice(LINK, task):
        practice = task, hide, settings.obvious_first
        task, truth = cached_in_worker("Hiding positives…", hide_positives, *practice)
        store = workspace().file.state.setdefault(f"find.practice.{task.fingerprint}", Store())
    steps.take_sheet(task, store)
    lines = store.answers(task) if hide else with_new_labels(store.answers(task), task)
    search = cached_in_worker("Scoring every row…", search_rows, task, to_reopen(task, lines))
    if lines.answer.count():
        search = cached_in_worker("Learning from your answers…", learn, search, lines)
    result = cached(conclude, search, lines, settings.miss_cost)
    n_flagged = result.n_flagged
    if settings.rows is not None:  # Confirmed rows head the list, and need no review.
        n_flagged = result.n_confirmed + min(int(settings.rows), result.n_unchecked)
    sheets = [steps.sheet_name(task)] if result.n_answered else []
    answer = cached(answer_of, result, n_flagged, None, sheets)

    tabs: dict[str, Callable[[], object]] = {}
    if result.is_ranked and result.n_unchecked:
        tabs["Review the likeliest"] = partial(steps.show_review, result, store, truth)
    if result.n_unchecked:
        tabs["Check a random draw"] = partial(steps.show_draw, result, store, truth)
    tabs["Your answers"] = partial(steps.show_answers, result, store)
    if result.is_ranked:
        tabs["Flagged rows"] = partial(_show_list, answer, truth if settings.reveal else None)
        tabs["What it leans on"] = partial(_show_drivers, result, answer)

    def score(new: Any) -> Answer:
        return cached_in_worker("Scoring the new rows…", answer_of, result, n_flagged, new, sheets)

    main = partial(_show_progress, result, n_flagged, truth)
    return View(answer=answer, main=main, tabs=tabs, score=score if result.is_ranked else None)


def _show_progress(result: Conclusion, n_flagged: int, truth: np.ndarray | None) -> None:
    with st.container(gap=None):
        steps.sync_with_browser()
        if result.is_ranked and result.n_answered:  # Until then, the rows come first.
            charts.show(cached(_chart, result), words.PROGRESS_CAPTION)
        if truth is not None:
            LINK.widget("reveal")
        if truth is not None and LINK.visit.settings.reveal:
            st.info(_truth(result, n_flagged, truth[result.listed]))


def _chart(result: Conclusion) -> dict[str, Any]:
    return plot(result).to_dict()


def _truth(result: Conclusion, n_flagged: int, truth: np.ndarray) -> str:
    text = f"In truth **{truth.sum():,}** of the unlabelled rows are positive"
    if (hidden := result.hidden) is None:
        return f"{text}."
    side = "inside" if hidden.low <= truth.sum() <= hidden.high else "outside"
    return (
        f"{text}, **{side} the range** of {hidden.low:,} to {hidden.high:,}. The {n_flagged:,} "
        f"flagged hold {truth[:n_flagged].sum():,}, for {hidden.found[n_flagged]:,.0f} expected."
    )


def _show_list(answer: Answer, truth: np.ndarray | None) -> None:
    for column, name in zip(st.columns(2, width=520), ["rows", "miss_cost"], strict=True):
        with column:
            LINK.widget(name)
    st.markdown(literal(answer.details[0]))
    render.show_rows(answer, truth=truth)
    render.show_downloads(answer.downloads[::-1])


def _show_drivers(result: Conclusion, answer: Answer) -> None:
    names = ["Column", "How known positives differ", "AUC lost when it is shuffled"]
    rows = [(driver.column, driver.direction, driver.loss) for driver in result.search.drivers]
    bars = st.column_config.ProgressColumn(format="%.3f", max_value=0.5)
    st.dataframe(pd.DataFrame(rows, columns=names), hide_index=True, column_config={names[2]: bars})
    st.caption(literal(" ".join(answer.basis)))


PAGE = TablePage(link=LINK, about=_ABOUT, example="claims", is_positive_unlabelled=True, view=_view)
