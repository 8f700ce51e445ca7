"""Take a visitor's files. One that cannot be used costs them nothing that they had."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.kit.server.internals import take_upload
from pages.kit.server.jobs import progress_bar
from pages.kit.table.options import reading_control, reading_controls
from pages.kit.table.state import OpenFile, workspace
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.plumbing.file_formats import ANY_FORMAT
from pu_core.tables import Table

T = TypeVar("T")


def uploader(role: str, label: str, help: str | None = None) -> None:
    """Draw an upload box. It is emptied after each file, which ``accept`` then takes."""
    help = help or f"Upload {ANY_FORMAT}. It may be compressed."
    st.file_uploader(label, key=_box_key(role), on_change=_take, args=(role,), help=help)


def _box_key(role: str) -> str:
    return f"{role}-upload-{workspace().uploads}"


def _take(role: str) -> None:
    space = workspace()
    if upload := take_upload(st.session_state.get(_box_key(role))):
        space.incoming[role] = OpenFile(*upload)
        space.uploads += 1


def accept(role: str, use: Callable[[OpenFile], object]) -> None:
    """Read the file last uploaded for ``role`` and ``use`` it, or show why that cannot be done."""
    _take(role)  # Streamlit drops the box's callback if another run follows at once.
    incoming = workspace().incoming
    if (file := incoming.get(role)) is None:
        return
    try:
        if file.table is None and file.error is None:
            with progress_bar("Reading the file…") as watch:
                file.read(watch)
        else:
            st.empty()  # in the bar's place, so that a refusal is not drawn a second time
        if file.error:
            raise InputError(file.error)
        use(file)
        incoming.pop(role, None)
    except InputError as error:
        with st.container() if role == "table" else _pinned():
            text = f"Could not use {file.title}. {error} What you had before is still shown."
            st.error(literal(text))
            with st.container(horizontal=True):
                with st.popover("Read it another way"):
                    reading_controls(file)
                if file.may_work_later:
                    st.button("Try again", key=f"retry-{role}", on_click=file.read)
                key = f"dismiss-{file.key}"
                st.button("Dismiss", key=key, on_click=_drop, args=(incoming, role))


def attached(
    role: str, label: str, use: Callable[[Table], T], key: Hashable, help: str | None = None
) -> T | None:
    """Draw the upload box of a file that stays with the table, and return ``use`` of it.

    ``use`` also gets any choice that was made by undoing one of its notes. It runs again when that
    or ``key`` changes, and may raise ``InputError``.
    """
    owner = workspace().file

    def attach(file: OpenFile) -> None:
        assert owner.table is not None
        file.turn_to_sheet_for(role, owner.table)
        _made(file, key, use)
        owner.attached[role] = file

    uploader(role, label, help)
    accept(role, attach)
    if (file := owner.attached.get(role)) is None:
        return None
    remove = partial(st.button, "Remove", on_click=_drop, args=(owner.attached, role))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(f"Using {literal(file.title)}", width="stretch")
        reading_control(file, "sheet", role, width=220)
        remove(key=f"remove-{role}")
    if file.error:
        st.error(literal(file.error))
    try:
        return _made(file, key, use)
    except InputError as error:
        with _pinned():
            st.error(literal(f"{file.title} is not used. {error}"))
            remove(key=f"remove-unused-{role}")
        return None


def _made(file: OpenFile, key: Hashable, use: Callable[..., T]) -> T:
    return file.made((key, *file.choices.items()), partial(use, **file.choices))


def _pinned() -> Any:
    """A place that stays on the screen, since the box for a second file may be far down."""
    with workspace().notices:  # Streamlit pins nothing from within the sidebar.
        return st.bottom.container()


def _drop(files: dict[str, OpenFile], role: str) -> None:
    files.pop(role, None)
