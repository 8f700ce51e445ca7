"""Deliver an answer on a page: its words, its rows and its files."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.kit.server.pool import in_worker
from pages.kit.table.results import cached_in_worker
from pages.kit.table.uploads import attached
from pages.kit.table.warnings import show_warnings
from pages.kit.text import literal
from pu_core.studies.answer import Answer, Download, rows_download
from pu_core.studies.report import html_report
from pu_core.studies.scored import HEADINGS, ROWS_LISTED, named_after
from pu_core.tables import Task
from pu_core.tables.task import NewRows

_ROW_HEIGHT = 66  # Streamlit wraps the text of rows over 64 pixels high.


def show_rows(answer: Answer, new: bool = False, truth: np.ndarray | None = None) -> None:
    """List the table's best flagged rows, or those of the ``new`` rows with their download."""
    rows = answer.new_rows if new else answer.rows
    assert rows is not None
    st.markdown(literal(f"{rows.summary} {rows.about_list}"))
    show_warnings(rows.notes)
    if len(top := cached_in_worker("Finding the reasons…", _top_rows, answer, new)):
        if truth is not None:
            top = top.copy()
            top.insert(1, "truly positive", truth[top.index] == 1)
        formats = {name: st.column_config.Column(heading) for name, heading in HEADINGS.items()}
        formats["pu_score"] = st.column_config.NumberColumn(HEADINGS["pu_score"], format="%.3f")
        formats["pu_reasons"] = st.column_config.TextColumn(HEADINGS["pu_reasons"], width=380)
        height = 38 + _ROW_HEIGHT * min(len(top), 5)
        st.dataframe(
            top, hide_index=True, height=height, row_height=_ROW_HEIGHT, column_config=formats
        )
    if remarks := [note for note in rows.notes if not note.warning]:
        st.caption(literal(" ".join(remarks)))
    if new:
        download_button(rows_download(rows), key="new-rows")


def _top_rows(answer: Answer, new: bool) -> pd.DataFrame:
    return (answer.new_rows if new and answer.new_rows else answer.rows).top(ROWS_LISTED)


def show_downloads(downloads: Sequence[Download]) -> None:
    with st.container(horizontal=True):
        for download in downloads:
            if download.main:
                download_button(download)
        if others := [download for download in downloads if not download.main]:
            with st.popover("Other files", type="tertiary"):
                for download in others:
                    download_button(download)


def take_away(task: Task, answer: Answer, score: Callable[[NewRows], Answer] | None) -> None:
    """Draw an answer's files, the scoring of new rows, and the Python that repeats it."""
    files = st.container()
    about = "A file with the same columns, such as next month's. It needs no label."
    if score and (
        new := attached("score", "Rows to score", task.new_rows, task.fingerprint, about)
    ):
        answer = score(new)
        show_rows(answer, new=True)
    with files:
        show_downloads(answer.downloads[1:] if answer.new_rows else answer.downloads)
        show_report_download(answer)
    st.markdown("**The same in Python**")
    st.code(answer.code, "python", wrap_lines=True)


def show_report_download(answer: Answer) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        cells = answer.picture is not None and st.checkbox(
            "Put in the cells of every drawn row, so that whoever gets the report can read them",
            key="report-cells",
            help="The report is one file with the live picture, and needs no network. Otherwise it "
            "holds the rows' scores and classes, and the cells of only the few rows that it lists.",
        )
    with button:
        name, make = (
            named_after(answer.rows.table, "report.html"),
            partial(html_report, answer, cells),
        )
        download_button(Download("Download the report", name, make))


def download_button(download: Download, key: str | None = None, **options: Any) -> None:
    """The file is made when it is clicked for, by a worker like any other long work."""
    make = partial(in_worker, download.make)
    options = {"on_click": "ignore", "icon": ":material/download:"} | options
    st.download_button(download.label, make, download.file_name, key=key, **options)
