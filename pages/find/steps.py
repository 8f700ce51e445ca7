"""The tabs in which rows are answered: the likeliest, a random draw, and those answered so far."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.store import Store
from pages.kit.server import assets
from pages.kit.table.render import download_button
from pages.kit.table.results import cached_in_worker
from pages.kit.table.state import OpenFile, workspace
from pages.kit.table.uploads import accept, uploader
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.studies.answer import Download
from pu_core.studies.find import words
from pu_core.studies.find.answers import latest, unmatched
from pu_core.studies.find.conclusion import Conclusion
from pu_core.studies.find.counting import CHECKS, REVIEWS, draw_checks, likeliest
from pu_core.studies.find.keys import key_columns
from pu_core.studies.find.sheet import as_file, read_sheet
from pu_core.studies.scored import named_after
from pu_core.tables import Task
from pu_core.tables.messages import count

MOST_ROWS, MOST_COLUMNS = 500, 50
_CLOCK = 1e12  # A later time is a browser's, in milliseconds, and an earlier one a sheet's turn.


class Batch(NamedTuple):
    """The rows on show. They stay until the user asks for others, whatever has been learnt."""

    made_for: tuple[str, str]
    lines: pd.DataFrame  # blank, and with their ``reasons`` in a review
    id: str


def visitors_store() -> Store:
    return st.session_state.setdefault("find.store", Store())


def take_sheet(task: Task, store: Store) -> None:
    """Add the answers of a sheet that has just been uploaded."""

    def take(file: OpenFile) -> None:
        lines = read_sheet(file.table, task)
        if not lines.answer.count():
            raise InputError(f"It has {words.NO_ANSWER}")
        text = f"Took {count(lines.answer.count(), 'answer')} from {file.name}."
        if n_older := store.add_sheet(task, lines):
            text += f" For {count(n_older, 'row')}, a later answer here stands."
        st.toast(literal(text), duration="long")
        _close_batch()

    accept("sheet", take)


@st.fragment
def sync_with_browser() -> None:
    """Send the visitor's answers to the browser, and run again if it has others."""
    store = visitors_store()
    if message := st.session_state.get("find.sync", {}).get("stored"):
        is_changed = store.merge(Store(**message["store"]))
        if message["store"]["epoch"] == store.epoch:
            is_changed |= store.merge(store.upgraded(message["old"]))
        if is_changed:
            _close_batch()
            st.rerun()
    component = st.components.v2.component("pu_lab_store", js=_script("syncStore"))
    component(key="find.sync", data=vars(store), on_stored_change=lambda: None)


def show_review(result: Conclusion, store: Store, truth: np.ndarray | None) -> None:
    batch = _open_batch(result, "Finding the reasons…", _likeliest)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = "Is each row a positive? Click, or press Y or N. The ranking learns from it."
        st.caption(f"{about} {words.promise(result)}", width="stretch")
        st.button(f"Learn, and show the next {REVIEWS}", type="primary", on_click=_close_batch)
        _offer_help(result, store, batch, truth)
    _show_rows(result, store, batch)


def show_draw(result: Conclusion, store: Store, truth: np.ndarray | None) -> None:
    about = "Go from the top and skip none. Reasons are left out, so that you are not led."
    so_far = f"**{words.headline(result)}** " if result.count.basis == "checks" else ""
    st.caption(f"{so_far}{words.why_draw(result)} {about}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        n = st.number_input("Rows to draw", 1, None, CHECKS, 50, width=130)
        if is_asked := st.button("Draw anew"):
            _close_batch()
        batch = _open_batch(result, "Drawing the rows…", _draw, n if is_asked else None)
        st.space("stretch")
        st.button("Update the count", type="primary")
        _offer_help(result, store, batch, truth)
    _show_rows(result, store, batch)


def show_answers(result: Conclusion, store: Store) -> None:
    task, lines, state = result.search.task, result.count.lines, st.session_state
    batch = _open_batch(result, "Listing your answers…", _answered)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The latest come first. Change one, or withdraw it with ×.", width="stretch")
        st.button("Update the count", type="primary")
        if store is visitors_store():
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


def sheet_name(task: Task, ending: str = "xlsx") -> str:
    return named_after(task.table, f"answers.{ending}")


def _sheet_file(task: Task, store: Store, batch: Batch, name: str) -> bytes:
    return as_file(store.sheet(task, batch.lines), name)


def _likeliest(result: Conclusion) -> pd.DataFrame:
    lines = likeliest(result.search, result.count, REVIEWS)
    return lines.assign(reasons=result.search.explain(lines.row.to_numpy()).text)


def _draw(result: Conclusion, n: int | None) -> pd.DataFrame:
    """Return ``n`` new rows, or else the rest of any draw that is begun and still fits."""
    begun = [one.lines for one in result.count.rounds if not one.is_stale]
    waiting = latest(*begun).query("answer.isna()")
    if n is None and len(waiting) and not result.count.n_uncovered:
        return waiting
    return draw_checks(result.search, result.count, n or CHECKS)


def _answered(result: Conclusion) -> pd.DataFrame:
    return result.count.lines.query("row >= 0 & answer >= 0")[::-1]


def _open_batch(result: Conclusion, doing: str, choose: Callable[..., Any], *inputs: Any) -> Batch:
    state, made_for = workspace().file.state, (doing, result.search.task.fingerprint)
    if "find.batch" not in state or state["find.batch"].made_for != made_for:
        lines = cached_in_worker(doing, choose, result, *inputs)
        state["find.batch"] = Batch(made_for, lines.assign(answer=np.nan, time=0), uuid4().hex)
    return state["find.batch"]


def _close_batch() -> None:
    workspace().file.state.pop("find.batch", None)


def _undo_forgetting() -> None:
    visitors_store().merge(st.session_state.pop("find.forgotten"))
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
                name = sheet_name(task, ending)
                make = partial(_sheet_file, task, store, batch, name)
                download_button(Download(label, name, make))
        uploader("sheet", "Upload a sheet with yes or no under pu_checked")


def _show_rows(result: Conclusion, store: Store, batch: Batch) -> None:
    task, lines = result.search.task, batch.lines[:MOST_ROWS]
    identifier, others = key_columns(task)
    names = [identifier, *others] if identifier else list(others)
    cells = task.table.cells[names[:MOST_COLUMNS]].iloc[lines.row].fillna("")
    if "reasons" in lines:
        cells.insert(1 if identifier else 0, "Why it is likely", list(lines.reasons), True)
    answers = result.count.lines.query("row >= 0").set_index("row").answer.reindex(lines.row)
    data = {
        "id": batch.id,
        "names": list(cells),
        "rows": cells.to_numpy().tolist(),
        "answers": [None if np.isnan(answer) else answer for answer in answers],
        "blank": vars(store.part(task, lines)),
        "time": result.count.time,
        "isKept": store is visitors_store(),
    }
    _answer_table(store, data)
    if len(names) > MOST_COLUMNS or len(batch.lines) > MOST_ROWS:
        st.caption(
            f"Shown: {len(lines):,} of {len(batch.lines):,} rows, and "
            f"{len(names[:MOST_COLUMNS])} of {len(names):,} columns. The sheet has them all."
        )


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
