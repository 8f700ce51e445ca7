"""The page “Find hidden positives”: rank a table's unlabelled rows, answer some, count the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.store import Store
from pages.kit import charts
from pages.kit.controls import Number, Toggle
from pages.kit.server import assets
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.page import TablePage, View
from pages.kit.table.practice import PRACTICE_CONTROLS, choose_practice
from pages.kit.table.results import cached, cached_in_worker
from pages.kit.table.state import OpenFile, workspace
from pages.kit.table.uploads import accept, uploader
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.studies.answer import Answer, Download
from pu_core.studies.confusion import MISS_COST_RANGE
from pu_core.studies.find import words
from pu_core.studies.find.answers import key_columns, latest, unmatched, with_new_labels
from pu_core.studies.find.conclusion import CHECKS, REVIEWS, Conclusion, conclude
from pu_core.studies.find.findings import Findings, answer_of
from pu_core.studies.find.search import learn, search_rows, to_reopen
from pu_core.studies.find.sheet import as_file, read_sheet
from pu_core.studies.practice import hide_positives
from pu_core.studies.scored import named_after
from pu_core.tables import Task
from pu_core.tables.messages import count

MOST_ROWS, MOST_COLUMNS = 500, 50
_CLOCK = 1e12  # A later time is a browser's, in milliseconds, and an earlier one a sheet's turn.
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


class Batch(NamedTuple):
    """The rows on show. They stay until the user asks for others, whatever has been learnt."""

    made_for: tuple[str, str]
    lines: pd.DataFrame  # blank, and with their ``pu_reasons`` in a review
    id: str


def _view(task: Task, settings: FindSettings) -> View:
    store, truth = _visitors_store(), None
    if hide := choose_practice(LINK, task):
        practice = task, hide, settings.obvious_first
        task, truth = cached_in_worker("Hiding positives…", hide_positives, *practice)
        store = workspace().file.state.setdefault(f"find.practice.{task.fingerprint}", Store())
    accept("sheet", partial(_take_sheet, task, store))
    lines = store.answers(task) if hide else with_new_labels(store.answers(task), task)
    search = cached_in_worker("Scoring every row…", search_rows, task, to_reopen(task, lines))
    if lines.answer.count():
        search = cached_in_worker("Learning from your answers…", learn, search, lines)
    result = cached(conclude, search, lines, settings.miss_cost)
    n_flagged = result.n_flagged
    if settings.rows is not None:  # Confirmed rows head the list, and need no review.
        n_flagged = result.n_confirmed + min(int(settings.rows), result.n_unchecked)
    sheets = [named_after(task.table, "answers.xlsx")] if result.n_answered else []
    answer = cached(answer_of, result, n_flagged, sheets)

    tabs: dict[str, Callable[[], object]] = {}
    if result.is_ranked and result.n_unchecked:
        tabs["Review the likeliest"] = partial(_show_review, result, store, truth)
    if result.n_unchecked:
        tabs["Check a random draw"] = partial(_show_draw, result, store, truth)
    tabs["Your answers"] = partial(_show_answers, result, store)
    if result.is_ranked:
        tabs["Flagged rows"] = partial(_show_list, answer, truth if settings.reveal else None)
        tabs["What it leans on"] = partial(_show_drivers, result, answer)
    score = partial(cached_in_worker, "Scoring the new rows…", answer_of, result, n_flagged, sheets)
    main = partial(_show_progress, result, n_flagged, truth)
    return View(answer=answer, main=main, tabs=tabs, score=score if result.is_ranked else None)


def _show_progress(result: Conclusion, n_flagged: int, truth: np.ndarray | None) -> None:
    with st.container(gap=None):
        _sync_with_browser()
        if result.is_ranked and result.n_answered:  # Until then, the rows come first.
            charts.show(cached(_chart, result), words.PROGRESS_CAPTION)
        if truth is not None:
            LINK.widget("reveal")
        if truth is not None and LINK.visit.settings.reveal:
            st.info(_truth(result, n_flagged, truth[result.listed]))


def _chart(result: Conclusion) -> dict[str, Any]:
    return Findings(result).plot().to_dict()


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


def _visitors_store() -> Store:
    return st.session_state.setdefault("find.store", Store())


def _take_sheet(task: Task, store: Store, file: OpenFile) -> None:
    """Add the answers of a sheet that has just been uploaded."""
    lines = read_sheet(file.table, task)
    if not lines.answer.count():
        raise InputError(f"It has {words.NO_ANSWER}")
    text = f"Took {count(lines.answer.count(), 'answer')} from {file.name}."
    if n_older := store.add_sheet(task, lines):
        text += f" For {count(n_older, 'row')}, a later answer here stands."
    st.toast(literal(text), duration="long")
    _close_batch()


@st.fragment
def _sync_with_browser() -> None:
    """Send the visitor's answers to the browser, and run again if it has others."""
    store = _visitors_store()
    if message := st.session_state.get("find.sync", {}).get("stored"):
        is_changed = store.merge(theirs := Store(**message["store"]))
        is_upgraded = theirs.epoch == store.epoch and store.merge(store.upgraded(message["old"]))
        if is_changed or is_upgraded:
            _close_batch()
            st.rerun()
    component = st.components.v2.component("pu_lab_store", js=_script("syncStore"))
    component(key="find.sync", data=vars(store), on_stored_change=lambda: None)


def _show_review(result: Conclusion, store: Store, truth: np.ndarray | None) -> None:
    work = "Finding the reasons…", Conclusion.likeliest, result, REVIEWS
    batch = _open_batch(result, "review", lambda: cached_in_worker(*work))
    with st.container(horizontal=True, vertical_alignment="center"):
        about = "Is each row a positive? Click, or press Y or N. The ranking learns from it."
        st.caption(f"{about} {words.promise(result)}", width="stretch")
        st.button(f"Learn, and show the next {REVIEWS}", type="primary", on_click=_close_batch)
        _offer_help(result, store, batch, truth)
    _show_rows(result, store, batch)


def _show_draw(result: Conclusion, store: Store, truth: np.ndarray | None) -> None:
    about = "Go from the top and skip none. Reasons are left out, so that you are not led."
    so_far = f"**{words.headline(result)}** " if result.count.basis == "checks" else ""
    st.caption(f"{so_far}{words.why_draw(result)} {about}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        n = st.number_input("Rows to draw", 1, None, CHECKS, 50, width=130)
        if is_asked := st.button("Draw anew"):
            _close_batch()
        batch = _open_batch(result, "draw", partial(_draw, result, n if is_asked else None))
        st.space("stretch")
        st.button("Update the count", type="primary")
        _offer_help(result, store, batch, truth)
    _show_rows(result, store, batch)


def _show_answers(result: Conclusion, store: Store) -> None:
    task, lines, state = result.search.task, result.count.lines, st.session_state
    batch = _open_batch(result, "answers", lambda: lines.query("row >= 0 & answer >= 0")[::-1])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The latest come first. Change one, or withdraw it with ×.", width="stretch")
        st.button("Update the count", type="primary")
        if store is _visitors_store():
            _offer_help(result, store, batch, None)
            with st.popover("Forget", icon=":material/delete:"):
                st.caption("This browser keeps your answers under hashes of their rows.")
                for label, which in ("This table's answers", task), ("Every table's answers", None):
                    if st.button(label):
                        state["find.forgotten"] = store.forget(which)
                        _close_batch()
                        st.rerun()
            if (undo := state.get("find.forgotten")) and undo.epoch == store.epoch:
                st.button("Undo forgetting", icon=":material/undo:", on_click=_undo_forgetting)
    _show_rows(result, store, batch)
    if len(gone := unmatched(lines)):
        st.caption(f"Kept, but on no row of this table: {count(len(gone), 'answer')}.")
        dates = pd.to_datetime(gone.time, unit="ms").dt.strftime("this page, on %Y-%m-%d")
        source = gone.source.mask(gone.source == "", dates.where(gone.time > _CLOCK, "earlier"))
        shown = {"Answer": np.where(gone.answer, "yes", "no"), "From": source}
        st.dataframe(pd.DataFrame(shown), hide_index=True)


def _sheet_file(task: Task, store: Store, batch: Batch, name: str) -> bytes:
    return as_file(store.sheet(task, batch.lines), name)


def _draw(result: Conclusion, n: int | None) -> pd.DataFrame:
    """Return ``n`` new rows, or else the rest of any draw that is begun and still fits."""
    begun = [one.lines for one in result.count.rounds if not one.is_stale]
    waiting = latest(*begun).query("answer.isna()")
    if n is None and len(waiting) and not result.count.n_uncovered:
        return waiting
    return cached_in_worker("Drawing the rows…", Conclusion.draw, result, n or CHECKS)


def _open_batch(result: Conclusion, tab: str, choose: Callable[[], pd.DataFrame]) -> Batch:
    state, made_for = workspace().file.state, (tab, result.search.task.fingerprint)
    if "find.batch" not in state or state["find.batch"].made_for != made_for:
        state["find.batch"] = Batch(made_for, choose().assign(answer=np.nan, time=0), uuid4().hex)
    return state["find.batch"]


def _close_batch() -> None:
    workspace().file.state.pop("find.batch", None)


def _undo_forgetting() -> None:
    _visitors_store().merge(st.session_state.pop("find.forgotten"))
    _close_batch()


def _offer_help(result: Conclusion, store: Store, batch: Batch, truth: np.ndarray | None) -> None:
    """Offer another way to answer the batch: from the truth in practice mode, or in a sheet."""
    task = result.search.task
    if truth is not None:
        if st.button("Answer them from the truth"):
            store.add_sheet(task, batch.lines.assign(answer=truth[batch.lines.row], time=np.nan))
            _close_batch()
            st.rerun()
        return
    with st.popover("Sheet", icon=":material/table:"):
        st.markdown("A sheet holds these rows and all your answers, to fill in elsewhere or keep.")
        with st.container(horizontal=True):
            for ending, label in ("xlsx", "Download for Excel"), ("csv", "Download as CSV"):
                name = named_after(task.table, f"answers.{ending}")
                make = partial(_sheet_file, task, store, batch, name)
                render.download_button(Download(label, name, make))
        uploader("sheet", "Upload a sheet with yes or no under pu_checked")


def _show_rows(result: Conclusion, store: Store, batch: Batch) -> None:
    task, lines = result.search.task, batch.lines[:MOST_ROWS]
    identifier, *others = key_columns(task)
    names = [identifier, *others] if identifier else others
    cells = task.table.cells[names[:MOST_COLUMNS]].iloc[lines.row].fillna("")
    if "pu_reasons" in lines:
        cells.insert(1 if identifier else 0, "Why it is likely", list(lines.pu_reasons), True)
    answers = result.count.lines.query("row >= 0").set_index("row").answer.reindex(lines.row)
    data = {
        "id": batch.id,
        "names": list(cells),
        "rows": cells.to_numpy().tolist(),
        "answers": [None if np.isnan(answer) else answer for answer in answers],
        "blank": vars(store.part(task, lines)),
        "time": result.count.time,
        "isKept": store is _visitors_store(),
    }
    _answer_table(store, data)
    if len(names) > MOST_COLUMNS or len(batch.lines) > MOST_ROWS:
        st.caption(f"This stops at {MOST_ROWS} rows and {MOST_COLUMNS} columns. The sheet has all.")


@st.fragment
def _answer_table(store: Store, data: dict[str, Any]) -> None:
    """An answer reruns only this, so that nothing moves under the pointer."""
    key = "find.rows" if data["isKept"] else "find.practice-rows"

    def take() -> None:
        if given := st.session_state.get(key, {}).get("given"):
            store.merge(Store(**given))

    html = '<p role="status"></p><div class="sheet"><table></table></div>'
    css, js = assets.read("find/answers.css"), _script("showRows")
    component = st.components.v2.component("pu_lab_rows", html=html, css=css, js=js)
    component(key=key, data=data, on_given_change=take)


def _script(name: str) -> str:
    return f"const [module] = {assets.importing('find/answers.js')};\nexport default module.{name};"


PAGE = TablePage(link=LINK, about=_ABOUT, example="claims", is_positive_unlabelled=True, view=_view)
