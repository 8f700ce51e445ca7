"""Find, count and rank the positives hidden among a table's unlabelled rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.find.checking import show_steps, take_answers
from pages.find.practice import choose_job, choose_reveal, show_truth
from pages.find.ticks import Ticks
from pages.find.work import Job, search_with
from pages.kit import charts
from pages.kit.routes import ROUTES, page
from pages.kit.table import render
from pages.kit.table.picker import choose_task, table_key
from pages.kit.table.preview import show_reading
from pages.kit.table.results import cached, cached_in_worker
from pages.kit.table.warnings import show_warnings
from pages.kit.text import literal
from pu_core.studies.answer import Answer, Download, rows_download
from pu_core.studies.find import Findings, words
from pu_core.studies.find.figures import driver_figure
from pu_core.studies.find.findings import findings_of, findings_with
from pu_core.tables.task import NewRows


def show() -> None:
    st.title(ROUTES["find"].title, anchor=False)
    task = choose_task("find")
    job = choose_job(task)
    with st.container():
        ticks = take_answers(job)
        truth = choose_reveal(job)
        search, checks = search_with(job, ticks.checks)
    findings, is_ranked = cached(findings_of, search, checks), search.verdict == "ok"
    head, chart = st.columns([4, 3], gap="medium") if is_ranked else (st.container(), st.empty())
    show_warnings(findings.warnings)
    marking = st.container()
    with head:
        _show_answer(findings)
    with st.container(border=True, gap="xsmall"):
        show_steps(job, findings, ticks)
    downloads, capacity, new = st.container(), None, None
    if is_ranked:
        with chart:
            charts.show(cached(_chart, findings), words.PROGRESS_CAPTION)
        with (whole := st.expander("The whole list", key="fold.list", on_change="rerun")):
            findings, capacity = _choose_cut(findings)
        with (others := st.expander("Score new rows")):
            new = render.choose_new_rows(findings.search.task)
    cut, sheets = _cut(findings, capacity), ticks.file_names(task)
    make = partial(cached_in_worker, "Scoring the new rows…") if new else cached
    answer = make(Findings.answer, findings, cut, new, sheets)
    latest = Latest(job, ticks, ticks.checks, findings, answer, capacity, new)
    with downloads:
        # A report says how to repeat the run, and practice cannot be.
        files = [_all_rows] * is_ranked + [render.report_download] * (not job.practice)
        render.show_downloads([latest.download(file) for file in files])
    if truth is not None:
        with marking:
            show_truth(findings, cut, truth)
    if is_ranked:
        with whole:
            if whole.open:
                _show_list(latest, cut, truth)
        with others:
            if new:
                render.show_rows(answer, new=True)
                st.caption("They are flagged from the suggested cut-off, whatever your capacity.")
        render.expander("What drives the score", partial(_show_drivers, findings))
    show_reading(task)
    label = "Is there a margin here? Watch PMPU on this table"
    st.page_link(page("your_margin"), label=label, icon=":material/arrow_forward:")


@dataclass(frozen=True)
class Latest:
    """The page's answer. A tick does not redraw the page, so a download first catches up."""

    job: Job
    ticks: Ticks
    counted: pd.DataFrame
    findings: Findings
    answer: Answer
    capacity: int | None
    new: NewRows | None

    def download(self, choose: Callable[[Answer], Download]) -> Download:
        return replace(choose(self.answer), make=partial(self._make, choose))

    def _make(self, choose: Callable[[Answer], Download]) -> bytes:
        answer, task = self.answer, self.job.task
        if not self.ticks.checks.equals(self.counted):
            findings = findings_with(task, self.ticks.checks, self.findings.miss_cost)
            cut = _cut(findings, self.capacity)
            answer = findings.answer(cut, self.new, self.ticks.file_names(task))
        return choose(answer).make()


def _all_rows(answer: Answer) -> Download:
    return rows_download(answer.rows, "ranked.csv")


def _flagged_rows(answer: Answer) -> Download:
    return answer.downloads[0]


def _choose_cut(findings: Findings) -> tuple[Findings, int | None]:
    """Ask for a cost and a capacity, and return the findings at that cost."""
    left, right = st.columns(2, width=520)
    with right:
        if cost := render.choose_miss_cost("find"):
            findings = cached(findings_of, findings.search, findings.checks, cost)
    return findings, left.number_input(
        "Rows you can review",
        min_value=0,
        value=None,
        step=10,
        placeholder=f"Suggested: {findings.n_flagged - findings.n_confirmed:,}",
        key=f"find.capacity.{table_key()}",
        help=f"A longer list finds more positives, and more false alarms. {words.aim(findings)}",
        persist_state="session",
    )


def _cut(findings: Findings, capacity: int | None) -> int:
    """Return the length of the list. Confirmed rows are in it, and take up no capacity."""
    if capacity is None:
        return findings.n_flagged
    return findings.n_confirmed + min(capacity, findings.n_unchecked)


def _show_answer(findings: Findings) -> None:
    with st.container(gap="xsmall"):
        st.subheader(words.headline(findings), anchor=False)
        refusal = words.refusal(findings) if findings.verdict != "ok" else ""
        if findings.n_answered or refusal:
            st.markdown(literal(f"{words.footing(findings)} {refusal}"))
        st.caption(literal(f"{words.setting(findings)} {words.first_guess(findings)}"))


def _chart(findings: Findings) -> dict[str, Any]:
    return findings.plot().to_dict()


def _show_list(latest: Latest, cut: int, truth: np.ndarray | None) -> None:
    st.markdown(words.advice(latest.findings, cut))
    render.show_rows(latest.answer, truth=truth)
    if cut > latest.findings.n_confirmed:
        render.download_button(latest.download(_flagged_rows))
        st.caption("Write what you find under `pu_checked`, and upload the file as a sheet.")


def _show_drivers(findings: Findings) -> None:
    if findings.drivers:
        charts.show(driver_figure(findings.drivers), "What the ranking depends on most")
    st.caption(
        f"Rows are ranked by {words.RANKING}. Under each column is how known positives differ. Its "
        "bar is what the ranking loses when it is shuffled, in AUC: the chance that a known "
        "positive outranks an unlabelled row. Columns that repeat each other cover for each other."
    )
