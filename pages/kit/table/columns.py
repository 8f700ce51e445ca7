"""The Columns view: each column's role, values and tie to the label, and how the file was read."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from pages.kit.server import assets
from pages.kit.table.options import reading_controls
from pages.kit.table.results import cached_in_worker
from pages.kit.table.roles import ROLES, reset_roles, set_role
from pages.kit.table.state import OpenFile, workspace
from pages.kit.text import literal
from pu_core.studies.theme import THEME
from pu_core.tables import Table, Task
from pu_core.tables.limits import MAX_COLUMNS
from pu_core.tables.messages import Note
from pu_core.tables.reading.table import describe

_SCRIPT = f"""
    const [{{ showColumns }}] = {assets.importing("kit/table/columns.js")};
    export default ({{ parentElement, data, setStateValue }}) =>
      showColumns(parentElement, data, (edits) => setStateValue("edits", edits));
"""
_MOST_PICTURES = 200


def show_columns(task: Task | None, other_class: str = "negative") -> None:
    """Draw the view. Without a task there is no label, and so no figure for any column."""
    file = workspace().file
    assert file.table is not None
    if task:
        columns = cached_in_worker("Measuring each column…", _measure, task)
    else:
        columns = _unmeasured(file.table, file.choices.get("exclude", ()))
    data = {
        "file": file.key,
        "columns": columns,
        "roles": ROLES if "kinds" in file.table.options else ["number", "left out"],
        "classes": ["positive", other_class if task else ""],
        "only": bool(file.choices.get("only")),
        "lastEdit": file.state.get("columns.last_edit", 0),
        "scroll": file.state.pop("columns.scroll", False),
        "theme": THEME,
    }
    mount = st.components.v2.component(
        "pu_lab_columns",
        html=assets.read("kit/table/columns.html"),
        css=assets.read("kit/table/columns.css"),
        js=_SCRIPT,
    )
    mount(key="columns", data=data, on_edits_change=_apply_edits)
    if file.error:
        st.error(literal(file.error))
    with st.expander("How the file was read, and its first rows", expanded=task is None):
        _show_file(file, task.notes if task else file.table.notes)
        st.dataframe(file.table.head(20), hide_index=True, height=220)
        for other in file.attached.values():
            _show_file(other, other.table.notes if other.table else ())


def _measure(task: Task) -> list[dict[str, Any]]:
    frame = task.columns[:MAX_COLUMNS]
    frame = frame.assign(missing=frame["missing"] / task.table.n_rows)
    columns = frame.astype(object).where(frame.notna(), None).to_dict("records")
    for column in columns[:_MOST_PICTURES]:
        column["values"] = task.distribution(column["name"])
    return columns


def _unmeasured(table: Table, excluded: Iterable[str]) -> list[dict[str, Any]]:
    columns = []
    for column in table.columns[:MAX_COLUMNS]:
        role = "left out" if column.reason or column.name in excluded else column.kind
        missing = column.missing / table.n_rows
        columns.append(
            {"name": column.name, "role": role, "reason": column.reason, "missing": missing}
        )
    return columns


def _apply_edits() -> None:
    """The browser sends each edit until it has been applied, so none is lost in a quick series."""
    file, task = workspace().file, workspace().task
    for edit in st.session_state["columns"]["edits"] or ():
        if edit["file"] != file.key or edit["number"] <= file.state.get("columns.last_edit", 0):
            continue
        file.state["columns.last_edit"] = edit["number"]
        if "role" in edit:
            set_role(file, task, edit["column"], edit["role"])
        elif "only" in edit:
            file.choose(only=tuple(edit["only"]) or None)
        else:
            reset_roles(file)


def _show_file(file: OpenFile, notes: Iterable[Note]) -> None:
    assert file.table is not None
    lines = [f"{file.name}: {describe(file.table)}.", *(n for n in notes if not n.warning)]
    st.markdown("  \n".join(map(literal, lines)))
    reading_controls(file)
