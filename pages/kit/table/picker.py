"""The sidebar in which a visitor chooses a table and its label."""

from typing import Any, Literal

import streamlit as st

from pages.kit.table.guard import stop_if_lost
from pages.kit.table.options import label_control, reading_control, select
from pages.kit.table.preview import show_reading
from pages.kit.table.results import cached
from pages.kit.table.state import OpenFile, workspace
from pages.kit.table.uploads import accept, attached, uploader
from pages.kit.table.warnings import show_remedy, show_warnings
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.tables import EXAMPLES, Table, Task, make_task

_OPENS_ON = {"your_margin": "churn", "penalties": "churn", "find": "claims"}


def choose_task(page: Literal["your_margin", "penalties", "find"]) -> Task:
    """Draw the choice of table and label, and return the task.

    If the choices give none, this shows why, with the controls to mend it, and stops the page.
    """
    space, searching = workspace(), page != "penalties"
    space.notices = notices = st.container(key="table-notices")
    with notices:
        accept("table", _open_upload)
        stop_if_lost()
    space.show(file := space.chosen or space.example(_OPENS_ON[page]))
    assert file.table is not None
    with st.sidebar:
        _choose_table(file)
        controls = st.container()
        positives = _choose_positives(file) if searching else None
    if file.error:
        notices.error(literal(f"{file.error} The table is still read as it was before."))

    space.task = failure = None
    try:
        space.task = _task(file, searching, positives)
    except InputError as error:
        failure = error
    with controls:
        for option in (
            "label",
            "positive",
            *(["negative", "key"] if searching else ["blank"]),
            "group",
        ):
            label_control(option, "sidebar")
    if space.task is None:
        with notices:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.error(literal(failure))
                show_remedy(getattr(failure, "option", None), "failure")
            show_warnings(file.table.notes)
            show_reading(None)
        st.stop()
    if file in space.files[:1]:
        del space.files[1:]
    return space.task


def table_key() -> str:
    """Return a key that changes with each new file, for widgets that must not carry over."""
    return workspace().file.key


def open_example(name: str) -> None:
    """In a callback, show a bundled table."""
    workspace().chosen = workspace().example(name)


def _task(file: OpenFile, searching: bool, positives: Table | None) -> Task:
    choices = dict(file.choices)
    if searching:
        choices |= {"blank": "negative", "positives": positives}
    else:
        choices.pop("negative", None)
        choices.pop("key", None)

    return file.made(tuple(choices.items()), lambda table: cached(_make, table, choices, searching))


def _make(table: Table, choices: dict[str, Any], searching: bool) -> Task:
    task = make_task(table, **choices)
    return task.for_search() if searching else task


def _open_upload(file: OpenFile) -> None:
    space = workspace()
    space.files = [file, *[earlier for earlier in space.files if earlier.has_worked][:1]]
    space.chosen, space.lost = file, ""


def _choose_table(file: OpenFile) -> None:
    space = workspace()
    files = {upload.key: upload for upload in space.files}
    titles = {key: upload.name for key, upload in files.items()}
    titles |= {name: example.title for name, example in EXAMPLES.items()}

    def pick(key: str) -> None:
        space.chosen = files.get(key) or space.example(key)
        space.incoming.clear()

    uploader("table", "Upload your table")
    about = EXAMPLES[file.example].about if file.example else None
    select("Table", titles, file.example or file.key, pick, file.key, help=about)
    reading_control(file, "sheet", "sidebar")


def _choose_positives(file: OpenFile) -> Table | None:
    about = "Rows that are in both files count as known, and the table then needs no label column."
    with st.expander("Positives in a separate file", expanded="positives" in file.attached):
        return attached("positives", "Upload the known positives", lambda table: table, None, about)
