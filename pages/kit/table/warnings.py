"""Warnings, questions and what we did by ourselves, each beside the control that settles it."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from pages.kit.errors import show_error
from pages.kit.table.options import LABELLING, READING, label_control, reading_control
from pages.kit.table.state import OpenFile, workspace
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.tables.messages import AmbiguityError

COLUMNS = "Columns"  # the title of that view's tab


def show_warnings(notes: Iterable[str]) -> None:
    """Draw the warnings among ``notes``, and the other notes that can be undone."""
    shown = [note for note in dict.fromkeys(notes) if _is_warning(note) or _undo(note) is not None]
    with st.container(gap="xsmall") if shown else st.empty():
        for note in shown:
            with st.container(horizontal=True, vertical_alignment="center"):
                # In a container of its own, a long note wraps and leaves its control room.
                place = st.container()
                (place.warning if _is_warning(note) else place.info)(literal(note))
                _show_remedy(note, _file_of(note))


def show_failure(error: InputError) -> None:
    """Draw why the choices give no task: a question with its answers, or an error."""
    file = workspace().file
    if not isinstance(error, AmbiguityError):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                show_error(error)
            _show_remedy(error, file)
        return
    with st.container(border=True, key="question"):
        st.markdown(f"**{literal(error.question)}**")
        with st.container(horizontal=True):
            for place, (value, words) in enumerate(error.choices.items()):
                answer = file, error.option, value
                st.button(literal(words), f"answer-{place}", on_click=OpenFile.extend, args=answer)


def open_columns() -> None:
    """In a callback, open the Columns view and scroll to it."""
    st.session_state[f"{workspace().page}.tab"] = COLUMNS
    workspace().file.state["columns.scroll"] = True


def _is_warning(note: str) -> bool:
    return getattr(note, "warning", True)


def _undo(note: object) -> Any:
    return getattr(note, "undo", None)


def _file_of(note: str) -> OpenFile:
    """Return the file that a note is about: the table, or one attached to it."""
    file = workspace().file
    return next((other for other in file.attached.values() if note in other.notes), file)


def _show_remedy(note: object, file: OpenFile) -> None:
    """Draw the control for the argument of ``read_table`` or ``make_task`` that ``note`` names."""
    option, place = getattr(note, "option", None), f"remedy-{hash(str(note))}"
    if _undo(note) is not None:
        st.button("Undo", place, on_click=file.extend, args=(option, _undo(note)))
    elif option in READING:
        reading_control(file, option, place, width=180, label_visibility="collapsed")
    elif option in LABELLING:
        label_control(option, place, width=220, label_visibility="collapsed")
    elif option in ("exclude", "include", "only", "kinds", "group") and workspace().task:
        st.button("Show the columns", place, on_click=open_columns)
