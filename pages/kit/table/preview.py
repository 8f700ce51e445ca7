"""Show how a table was read, with a control to override each decision."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from pages.kit.table.state import Source
from pages.kit.text import literal
from pu_core.errors import InputError
from pu_core.tables import Table, Task
from pu_core.tables.columns import KINDS, Column
from pu_core.tables.conventions import DECIMALS
from pu_core.tables.formats.binary import sheet_names
from pu_core.tables.formats.delimited import SEPARATORS
from pu_core.tables.formats.files import ENCODINGS
from pu_core.tables.messages import Note
from pu_core.tables.summary import describe

_AUTOMATIC = ""
_MOST_COLUMNS = 5_000
_OPTIONS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS | {"cp1250": "Windows-1250", "cp1251": "Windows-1251"}),
    "header": ("Header row", {0: "none"} | {row: f"row {row}" for row in range(1, 101)}),
    "decimal": ("Decimal mark", DECIMALS),
    "dates": ("Dates", {"day-first": "day first", "month-first": "month first"}),
}


def select(
    label: str,
    options: Mapping[Any, str],
    value: Any,
    choose: Callable[[Any], None],
    source: Source,
    place: str = "",
    **more: Any,
) -> None:
    """A select box that shows ``value`` and reports a change, keeping no state of its own."""
    # The key changes with what is offered, so a box never carries a choice to another table.
    key = f"{source.key}-{place}{label}-{hash(tuple(options.items()))}"
    st.session_state[key] = value if value in options else None
    st.selectbox(
        label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: choose(st.session_state[key]),
        **more,
    )


def _sheets(source: Source) -> tuple[str, ...]:
    if source.table is None and isinstance(source.content, bytes):
        return sheet_names(source.content)
    return source.table.sheets if source.table else ()


def _reading_control(source: Source, option: str, place: str = "") -> None:
    table = source.table
    if option == "sheet":
        label, options = "Sheet", {name: name for name in _sheets(source)}
    else:
        label, options = _OPTIONS[option][0], dict(_OPTIONS[option][1])
    found = (
        options.get(table.found.get(option, "")) if table and option not in table.choices else None
    )
    options = {_AUTOMATIC: f"auto: {found}" if found else "auto"} | options

    def choose(value: Any) -> None:
        source.read(**{option: None if value == _AUTOMATIC else value})

    value = source.reading.get(option, _AUTOMATIC)
    select(label, options, value, choose, source, place, width=165)


def reading_controls(source: Source) -> None:
    """Separator, encoding and the like: those that apply to this kind of file."""
    table = source.table
    with st.container(horizontal=True):
        if len(_sheets(source)) > 1:
            _reading_control(source, "sheet")
        for option in _OPTIONS:
            if table is None or option in table.options:
                _reading_control(source, option)


def show_notes(source: Source, notes: Iterable[Note], leaks: tuple[str, ...] = ()) -> None:
    """Warnings, each beside the choice that settles it where there is one."""
    for i, note in enumerate(notes):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(note))
            if note.option in _OPTIONS:
                _reading_control(source, note.option, place=f"note-{i}")
            elif note.option == "exclude" and leaks:
                st.button(
                    "Leave out", on_click=setattr, args=(source, "exclude", source.exclude + leaks)
                )


def show_preview(source: Source, task: Task | None) -> None:
    """The columns and first rows. It starts open when there is no task, as something is amiss."""
    assert source.table is not None
    test_notes = _test_notes(source, task)
    if source.test:
        show_notes(source.test, [note for note in test_notes if note.warning])
    title = "How the table was read"
    with st.expander(title, expanded=task is None, icon=":material/table_view:"):
        _show_source(source, task.notes if task else source.table.notes)
        _edit_columns(source, source.table, task)
        st.caption("The first rows, as written")
        st.dataframe(source.table.head(20), hide_index=True, height=220)
        if source.test:
            st.markdown("**Test file**")
            _show_source(source.test, test_notes)


def _test_notes(source: Source, task: Task | None) -> tuple[Note, ...]:
    try:
        return source.test.as_test_of(task).notes if source.test and task else ()
    except InputError:  # choose_test has shown it.
        return ()


def _show_source(source: Source, notes: Iterable[Note]) -> None:
    assert source.table is not None
    lines = [f"{source.name}: {describe(source.table)}.", *(n for n in notes if not n.warning)]
    st.markdown("  \n".join(map(literal, lines)))
    if source.error:
        st.error(literal(source.error))
    if source.table.options:
        reading_controls(source)


def _remark(column: Column, source: Source, task: Task | None) -> str:
    if column.name == source.label:
        return "the label"
    if column.reason:
        return f"left out: {column.reason}" + ". Change its kind to use it" * (
            column.values is None
        )
    if column.name in source.exclude:
        return "left out by you"
    if task and column.name in task.leaks:
        return "⚠ gives the label away"
    if column.kind == "category":
        return f"{len(column.values.categories):,} categories; any rare ones are pooled"
    return "" if column.mean is None else f"mean {column.mean:,.6g}"


def _edit_columns(source: Source, table: Table, task: Task | None) -> None:
    columns = table.columns[:_MOST_COLUMNS]
    unused = {source.label, *source.exclude}
    frame = pd.DataFrame(
        {
            "Column": [c.name for c in columns],
            "Kind": [c.kind for c in columns],
            "Missing": [100 * c.missing / table.n_rows for c in columns],
            "Used": [c.reason is None and c.name not in unused for c in columns],
            "Remark": [_remark(c, source, task) for c in columns],
        }
    )
    key = f"{source.key}-columns-{source.edits}"

    def apply() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            source.edit(columns[int(row)], change.get("Kind"), change.get("Used"))

    st.caption("Double-click a kind to change it. Untick a column to leave it out.")
    st.data_editor(
        frame,
        key=key,
        on_change=apply,
        hide_index=True,
        disabled=["Column", "Missing", "Remark"] + ["Kind"] * ("kinds" not in table.options),
        column_config={
            "Kind": st.column_config.SelectboxColumn(options=KINDS, required=True),
            "Missing": st.column_config.NumberColumn(format="%.1f%%"),
        },
    )
    if len(columns) < len(table.columns):
        st.caption(f"These are the first {len(columns):,} of {len(table.columns):,} columns.")
