"""The sidebar in which a visitor chooses a table and its label."""

from typing import Any

import streamlit as st

from pages.kit.table.address import TableLink, table_in_address
from pages.kit.table.options import label_control, reading_control, select
from pages.kit.table.results import cached
from pages.kit.table.shared import shared_table, shared_titles
from pages.kit.table.state import OpenFile, workspace
from pages.kit.table.uploads import accept, attached, uploader
from pages.kit.table.warnings import show_failure
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.tables import Table, Task, make_task
from pu_core.tables.served import SERVED


def choose_file(link: TableLink, example: str) -> OpenFile | None:
    """Return the table to show: a new upload, the address's, the visitor's last, or ``example``.

    On arrival, the address also gives the settings. If it is of an upload that this tab does not
    have, this asks for the file and returns None.
    """
    space = workspace()
    space.notices = st.container(key="table-notices")
    is_arriving = space.page != link.name
    with space.notices:
        accept("table", _open_upload)
        if is_arriving and "upload" in st.query_params:
            if not space.files:
                _ask_for_upload()
                return None
            space.chosen = space.files[0]
    if is_arriving:
        space.chosen = table_in_address() or space.chosen
    space.show(file := space.chosen or space.open_shared(next(iter(SERVED), example)))
    if is_arriving and st.query_params.keys() & {"table", "upload", *link.controls}:
        link.open_address(file)
    space.page = link.name
    return file


def _ask_for_upload() -> None:
    if not workspace().has_asked_tab:
        st.info("Looking for your table…")
        return
    st.warning(
        "**This view is of an uploaded table, which the address does not carry.** The server keeps "
        "an upload only for the tab that sent it, and for a few minutes after that tab has gone. "
        "Upload the table to go on with these settings."
    )
    uploader("table", "Upload your table")
    st.button("Go on with the example", on_click=st.query_params.clear)


def choose_task(file: OpenFile, searching: bool) -> Task | None:
    """Draw the choice of table and label, and return the task, or show why there is none."""
    space = workspace()
    notices = space.notices
    with st.sidebar:
        uploader("table", "Upload your table")
        controls = st.container()
        positives = _choose_positives(file) if searching else None
    if file.error:
        notices.error(literal(f"{file.error} The table is still read as it was before."))

    space.task = failure = None
    try:
        space.task = task_of(file, searching, positives)
    except InputError as error:
        failure = error
    if space.task and file in space.files[:1]:
        space.keep_only(file)
    with controls:
        _choose_table(file)
        for option in "label", "positive", "negative" if searching else "blank":
            label_control(option, "sidebar")
    if failure is not None:
        with notices:
            show_failure(failure)
    return space.task


def task_of(file: OpenFile, searching: bool = False, positives: Table | None = None) -> Task:
    """Return the task that the choices about a file give."""
    choices = dict(file.choices)
    if searching:
        choices |= {"blank": "negative", "positives": positives}
    else:
        choices = {o: value for o, value in choices.items() if o not in ("negative", "key", "lag")}
    return file.made(tuple(choices.items()), lambda table: cached(_make, table, choices, searching))


def _make(table: Table, choices: dict[str, Any], searching: bool) -> Task:
    task = make_task(table, **choices)
    return task.for_search() if searching else task


def _open_upload(file: OpenFile) -> None:
    space = workspace()
    earlier = [upload for upload in space.files if upload.has_worked][:1]
    if earlier and file.is_version_of(earlier[0]):
        file.take_choices(earlier[0])
        st.toast(literal(f"Kept the choices and settings of the earlier {file.name}."))
    space.keep_only(file, *earlier)
    space.chosen = file


def _choose_table(file: OpenFile) -> None:
    space = workspace()
    files = {upload.key: upload for upload in space.files}
    titles = {key: upload.name for key, upload in files.items()}
    titles |= shared_titles()

    def pick(key: str) -> None:
        space.chosen = files.get(key) or space.open_shared(key)
        space.incoming.clear()

    about = shared_table(file.shared).about if file.shared else None
    select("Table", titles, file.shared or file.key, pick, file.key, help=about)
    reading_control(file, "sheet", "sidebar")


def _choose_positives(file: OpenFile) -> Table | None:
    about = "Rows that are in both files count as known, and the table then needs no label column."
    with st.expander("Positives in a separate file", expanded="positives" in file.attached):
        return attached("positives", "Upload the known positives", lambda table: table, None, about)
