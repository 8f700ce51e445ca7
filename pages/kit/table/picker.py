"""The sidebar in which a visitor chooses a table, its label and a test file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.kit.table.preview import reading_controls, select, show_notes, show_preview
from pages.kit.table.retention import take_upload
from pages.kit.table.state import Source, desk
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.tables import EXAMPLES, Table, Task, labels, proposals
from pu_core.tables.messages import count

_OPENS_ON = {"penalties": "churn", "find": "claims"}
_FORMATS = "CSV or other delimited text, Excel, ODS, Parquet or LIBSVM; .gz and .bz2 too."


def choose_task(page: str) -> Task:
    """Draw the choice of table and label for "penalties" or "find", and return the task.

    If the choices give none, this shows why, with the controls to mend it, and stops the page.
    """
    state = desk()
    _read_upload()
    source = state.shown = state.chosen or state.example(_OPENS_ON[page])
    if source.unread:
        source.read()
    assert source.table is not None
    with st.sidebar:
        _choose_table(source)
        _choose_label(source, source.table, page)
    if source.error:
        st.error(literal(f"{source.error} The table is still read as it was before."))
    try:
        task = source.task("negative" if page == "find" else source.blank)
    except InputError as error:
        st.error(literal(error))
        show_preview(source, None)
        st.stop()
    if source in state.files[:1]:
        del state.files[1:]
    return task


def choose_test(task: Task) -> Task | None:
    """Draw the optional test file in the sidebar, and return the same task on its rows."""
    source = desk().shown
    assert source is not None

    def receive(file: Source) -> None:
        source.incoming_test = file

    if (new := source.incoming_test) is not None:
        try:
            _as_test(new, task)
            source.test, source.incoming_test = new, None
        except InputError as error:
            _show_rejected(new, str(error), lambda: setattr(source, "incoming_test", None))
    with st.sidebar.expander("Test file", expanded=source.test is not None):
        _uploader("Score on a separate file", "test", receive)
        if source.test is None:
            st.caption("Optional. Without one, scores come from cross-validation.")
            return None
        st.caption(f"Testing on {literal(source.test.name)}")
        st.button("Remove the test file", on_click=setattr, args=(source, "test", None))
    try:
        return _as_test(source.test, task)
    except InputError as error:
        st.error(literal(f"The test file is not used. {error}"))
        return None


def show_reading(task: Task) -> None:
    """Show the warnings about a table, and a collapsed preview in which to override anything."""
    source = desk().shown
    assert source is not None
    show_notes(source, [note for note in task.notes if note.warning], task.leaks)
    show_preview(source, task)


def _as_test(file: Source, task: Task) -> Task:
    if file.unread:
        with st.spinner("Reading the test file…"):
            file.read()
    if file.table is None:
        raise InputError(file.error)
    return file.as_test_of(task)


def _read_upload() -> None:
    """An upload replaces the table only once it has been read."""
    state = desk()
    if (new := state.incoming) is None:
        return
    if new.unread:
        with st.spinner("Reading the file…", show_time=True):
            new.read()
    if new.table is None:
        _show_rejected(new, str(new.error), lambda: setattr(state, "incoming", None))
    else:
        state.files = [new, *[file for file in state.files if file.has_worked][:1]]
        state.chosen, state.incoming = new, None


def _show_rejected(file: Source, why: str, dismiss: Callable[[], None]) -> None:
    st.error(literal(f"Could not use {file.name}. {why} What you had before is still shown."))
    with st.container(horizontal=True):
        with st.popover("Read it another way"):
            reading_controls(file)
        st.button("Dismiss", key=f"dismiss-{file.key}", on_click=dismiss)


def _uploader(label: str, role: str, receive: Callable[[Source], None]) -> None:
    """The widget is emptied after each file: it would forget it on a page switch anyway."""
    state = desk()
    key = f"{role}-upload-{state.uploads}"

    def take() -> None:
        # A browser may report a file again once it has been taken, and it then shows as deleted.
        if isinstance(file := st.session_state.get(key), UploadedFile):
            receive(Source(file.name, take_upload(file)))
            state.uploads += 1

    st.file_uploader(label, key=key, on_change=take, help=_FORMATS)


def _choose_table(source: Source) -> None:
    state = desk()
    files = {file.key: file for file in state.files}
    titles = {key: file.name for key, file in files.items()}
    titles |= {name: example.title for name, example in EXAMPLES.items()}

    def pick(key: str) -> None:
        state.chosen, state.incoming = files.get(key) or state.example(key), None

    _uploader("Upload your table", "table", lambda file: setattr(state, "incoming", file))
    about = EXAMPLES[source.example].about if source.example else None
    select("Table", titles, source.example or source.key, pick, source, help=about)


def _choose_label(source: Source, table: Table, page: str) -> None:
    def set_label(name: str) -> None:
        source.label, source.positive, source.blank = name, None, None

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: setattr(source, name, value)

    if source.label is None:
        with suppress(InputError):  # make_task raises it again, where it can be shown.
            source.label = proposals.propose_label(table, page == "find")[0].name
    names = [c.name for c in table.label_columns]
    about = "The column that says which rows are positive."
    select("Label column", {n: n for n in names}, source.label, set_label, source, help=about)
    if source.label is None:
        return
    classes = labels.classes_of(table, table.column(source.label))
    if not 0 < len(classes.names) <= labels.MAX_CLASSES:
        return
    if source.positive not in classes.names:
        source.positive = classes.names[proposals.propose_positive(classes)[0]]
    sizes = zip(classes.names, classes.counts, strict=True)
    values = {name: f"{name} ({count(n, 'row')})" for name, n in sizes}
    about = "The class you are looking for. Every other value is set against it."
    select("Positive value", values, source.positive, setter("positive"), source, help=about)
    if classes.blank and page == "penalties":
        rules = {"drop": "Drop them", "negative": "Count them as negative"}
        rule = source.blank or proposals.propose_blank(classes)
        title = f"{count(classes.blank, 'row')} with a blank label"
        select(title, rules, rule, setter("blank"), source)
