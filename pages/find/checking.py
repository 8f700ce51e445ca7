"""The two steps: review the likeliest rows, and check a random draw. Here or in a sheet."""

from functools import partial
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.ticks import MOST_ROWS, Ticks, for_the_browser, store_of
from pages.find.work import Job
from pages.kit.server import assets
from pages.kit.table.render import download_button
from pages.kit.table.results import cached_in_worker
from pages.kit.table.state import OpenFile
from pages.kit.table.uploads import accept, uploader
from pages.kit.text import literal
from pu_core.studies.answer import Download
from pu_core.studies.find import Findings, words
from pu_core.studies.find.counting import CHECKS, REVIEWS, draw_checks, likeliest
from pu_core.studies.find.roster import in_turn
from pu_core.studies.scored import identifier_of, named_after
from pu_core.tables import Task

MOST_COLUMNS = 50
REVIEW, DRAW, ANSWERS = "Review the likeliest", "Check a random draw", "Your answers"
_PURPOSES = {REVIEW: "to find positives", DRAW: "to count what is left", ANSWERS: "to change one"}
_CSS, _JS = assets.read("find/ticks.css"), assets.read("find/ticks.js")


def take_answers(job: Job) -> Ticks:
    """Return the answers on this table, with any that an upload or the browser has just brought."""
    task, state = job.task, st.session_state
    key = task.table.digest, task.known_as, job.practice
    ticks = state.setdefault("checks", {}).setdefault(key, Ticks())
    if state.get("checks-shown") != key:  # The browser is asked whenever the table changes.
        state["checks-shown"], state["checks-asked"] = key, uuid4().hex
    elif entries := state.pop("checks-kept", None):
        ticks.restore(task, entries)

    def upload(file: OpenFile) -> None:
        assert file.table is not None
        blank, ticks.opened_for = ticks.upload(task, file.table), None
        if blank.chance.notna().any():
            state["step"] = DRAW
        elif len(blank):
            state["step"], ticks.opened_for = REVIEW, (REVIEW, task.fingerprint, None)
            ticks.open(blank)

    accept("sheet", upload)
    return ticks


def show_steps(job: Job, findings: Findings, ticks: Ticks) -> None:
    can = {REVIEW: findings.verdict == "ok" and findings.n_unchecked, DRAW: findings.n_unchecked}
    steps = [step for step in _PURPOSES if can.get(step, True)]
    with st.container(horizontal=True, vertical_alignment="center"):
        step = st.radio(
            "Step",
            steps,
            captions=[_PURPOSES[step] for step in steps],
            horizontal=True,
            label_visibility="collapsed",
            key="step",
            persist_state="session",
            width="stretch",
        )
        n = None
        if step == DRAW:
            n = st.number_input("Rows to draw", 1, None, CHECKS, 50, width=130, key="n-drawn")
        if not job.practice:
            with st.popover("Sheet", icon=":material/table:"):
                _offer_sheet(job.task, ticks)
    if ticks.opened_for != (opened_for := (step, job.task.fingerprint, n)):
        is_resized = ticks.opened_for is not None and ticks.opened_for[0] == step
        if ticks.opened_for is not None:
            ticks.news = ""
        if step == REVIEW:
            ticks.open(*cached_in_worker("Finding the reasons…", _to_review, findings))
        elif step == ANSWERS:
            ticks.open(in_turn(ticks.checks.query("row >= 0"))[::-1])
        elif len(waiting := _waiting(findings, ticks.checks)) and not is_resized:
            ticks.open(waiting, promise="These are left of a draw. Change the number to draw anew.")
        else:
            drawn = cached_in_worker("Drawing the rows…", _to_check, findings, n)
            ticks.open(drawn, promise=words.why_draw(findings))
        ticks.opened_for = opened_for  # Last, since a click may interrupt the work above.
    about = {
        REVIEW: f"The ranking learns from every answer. Click, or press Y or N. {ticks.promise}",
        DRAW: f"{ticks.promise} Go from the top: the rows are shuffled and show no "
        "reasons, so that you are not led.",
        ANSWERS: "The latest come first. Click an answer again to withdraw it.",
    }
    _show_rows(job, ticks, step, about[step] if len(ticks.lines) else "You have answered no row.")


def _to_review(findings: Findings) -> tuple[pd.DataFrame, list[str], str]:
    lines = likeliest(findings.search, findings.count, REVIEWS)
    return lines, findings.explain(lines.row.to_numpy()).text, words.promise(findings, REVIEWS)


def _to_check(findings: Findings, n: int) -> pd.DataFrame:
    return draw_checks(findings.search, findings.count, n)


def _waiting(findings: Findings, checks: pd.DataFrame) -> pd.DataFrame:
    """Return the blank lines of draws that are begun. Rows added to the table go first."""
    added = findings.search.order[findings.count.uncovered]
    return checks[checks.answer.isna() & checks.row.isin(added if len(added) else findings.listed)]


def _offer_sheet(task: Task, ticks: Ticks) -> None:
    st.markdown("A sheet holds the rows below and all your answers, to fill in elsewhere or keep.")
    _download_sheet(task, ticks)
    uploader("sheet", "Upload a sheet with yes or no under pu_checked")
    st.caption("This browser keeps your answers and a digest of each row, but none of its cells.")
    with st.container(horizontal=True, vertical_alignment="center"):
        forgets = st.button("Forget the answers", icon=":material/delete:")
        everything = st.checkbox("on every table")
    if forgets:
        for one in st.session_state["checks"].values() if everything else [ticks]:
            one.forget()
        st.session_state["checks-wiped"] = uuid4().hex * everything
        st.rerun()


@st.fragment
def _download_sheet(task: Task, ticks: Ticks) -> None:
    with st.container(horizontal=True):
        for ending, label in ("xlsx", "Download for Excel"), ("csv", "Download as CSV"):
            name = named_after(task.table, f"checks.{ending}")
            download = Download(label, name, partial(ticks.as_file, task, name))
            download_button(download, on_click=lambda: ticks.copies.append(ticks.answered))


@st.fragment
def _show_rows(job: Job, ticks: Ticks, step: str, about: str) -> None:
    """A tick redraws only this, so that nothing moves under the pointer, until the last one."""
    answers = ticks.open_answers
    is_done = step != ANSWERS and len(answers) and not np.isnan(answers[:MOST_ROWS]).any()
    if is_done:
        ticks.opened_for, ticks.news = None, ""
    if is_done or "checks-kept" in st.session_state:
        st.rerun()
    left, right = st.columns([5, 2], vertical_alignment="center")
    done = f"{np.isfinite(answers).sum():,} of {len(answers):,} answered"
    done = f"**{done}, {np.nansum(answers):,.0f} yes.** " * bool(len(answers))
    more = f" The first {MOST_ROWS} are shown." * (len(answers) > MOST_ROWS)
    left.caption(done + literal(f"{ticks.news} {about}{more}".strip()))
    label = f"Learn, and show the next {REVIEWS}" if step == REVIEW else "Update the count"
    if (truth := None if step == ANSWERS else job.truth) is not None:
        label = "Answer them from the truth"
    if len(answers) and right.button(label, width="stretch"):
        if truth is not None:
            ticks.tick(truth[ticks.lines.row].astype(float))
        ticks.opened_for, ticks.news = None, ""
        st.rerun()
    _tick_table(job, ticks)


def _tick_table(job: Job, ticks: Ticks) -> None:
    """Draw the open rows with Yes and No beside each, and keep the browser's record in step."""
    task, state = job.task, st.session_state

    def tick() -> None:
        if (ticked := state["ticks"]["ticked"]) and ticked["id"] == ticks.version:
            ticks.tick(np.array(ticked["answers"], float))

    def receive() -> None:
        if (kept := state["ticks"]["kept"]) and kept["asked"] == state["checks-asked"]:
            state["checks-kept"] = kept["entries"]

    name, rows = task.key or identifier_of(task.table), ticks.lines.row[:MOST_ROWS]
    names = dict.fromkeys([name] * bool(name) + task.table.their_columns[:MOST_COLUMNS])
    cells = task.table.cells[[n for n in names if n != task.label]].iloc[rows].fillna("")
    if ticks.reasons:
        cells.insert(bool(name) * 1, "Why it is likely", ticks.reasons, allow_duplicates=True)
    answers = [None if np.isnan(answer) else answer for answer in ticks.open_answers[:MOST_ROWS]]
    data = {"id": ticks.version, "names": list(cells), "rows": cells.to_numpy().tolist()}
    data |= {"answers": answers, "record": None if job.practice else _record(task, ticks)}
    html = '<div class="sheet"><table></table></div><p role="alert"></p>'
    component = st.components.v2.component("pu_lab_ticks", html=html, css=_CSS, js=_JS)
    component(key="ticks", data=data, on_ticked_change=tick, on_kept_change=receive)


def _record(task: Task, ticks: Ticks) -> dict[str, object]:
    kept = for_the_browser(task, ticks.checks)
    ticks.stored |= kept.keys()
    return {
        "name": store_of(task),
        "asked": st.session_state["checks-asked"],
        "wiped": st.session_state.get("checks-wiped", ""),
        "kept": kept,
        "dropped": sorted(ticks.stored - kept.keys()),
        "open": list(for_the_browser(task, ticks.lines).items()),
    }
