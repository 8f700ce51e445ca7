"""A select box for each choice about a file: how it is read, and what its label means."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from pages.kit.controls import holding
from pages.kit.table.state import OpenFile, workspace
from pu_core.errors import InputError
from pu_core.tables.formats.delimited import SEPARATORS
from pu_core.tables.formats.files import ENCODINGS
from pu_core.tables.labelling import labels, proposals
from pu_core.tables.messages import count
from pu_core.tables.reading.conventions import DECIMALS

_AUTOMATIC = ""
_CODE_PAGES = {
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gbk": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
READING: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS | _CODE_PAGES),
    "header": ("Header row", {0: "none"} | {row: f"row {row}" for row in range(1, 101)}),
    "decimal": ("Decimal mark", DECIMALS),
    "dates": ("Dates", {"day-first": "day first", "month-first": "month first"}),
}
LABELLING = {
    "label": ("Label column", "The column that says which rows are positive."),
    "positive": ("Positive value", "The class you are looking for."),
    "negative": ("Known negatives", "Rows known not to be positive are never counted or flagged."),
    "blank": ("Blank labels", None),
    "key": ("Identifier", "The column that names each row."),
}


def select(
    label: str,
    options: Mapping[Any, str],
    value: Any,
    choose: Callable[[Any], None],
    place: str,
    **more: Any,
) -> None:
    """A select box that shows ``value`` and reports a change, keeping no state of its own."""
    # The key changes with what is offered, so a box never carries a choice to another table.
    key = f"{place}-{label}-{hash((workspace().page, workspace().file.key, *options.items()))}"
    shown = value if value in options else None
    # A box that has just left the page can still be reported, as it last stood.
    state = holding(key, shown, lambda new: None if new == shown else choose(new))
    index = None if shown is None else list(options).index(shown)
    st.selectbox(label, list(options), index, _distinct(options).__getitem__, **state, **more)


def _distinct(options: Mapping[Any, str]) -> dict[Any, str]:
    """Number any words that repeat, since a browser reports a choice by its words."""
    times, numbered = Counter[str](), {}
    for value, words in options.items():
        times[words] += 1
        numbered[value] = words if times[words] == 1 else f"{words} ({times[words]})"
    return numbered


def reading_controls(file: OpenFile) -> None:
    """Sheet, separator, encoding and the like: those that apply to this kind of file."""
    with st.container(horizontal=True):
        for option in READING:
            if file.table is None or option in file.table.options:
                reading_control(file, option, file.key, width=160)


def reading_control(file: OpenFile, option: str, place: str, **more: Any) -> None:
    table, (label, options) = file.table, READING[option]
    if option == "sheet":
        options = {name: name for name in file.sheets}
        if len(options) < 2:
            return
    found = table.found.get(option) if table and option not in table.choices else None
    automatic = "auto" if found is None else f"auto: {options.get(found, found)}"

    def choose(value: Any) -> None:
        file.read(**{option: None if value == _AUTOMATIC else value})

    value = file.reading.get(option, _AUTOMATIC)
    select(label, {_AUTOMATIC: automatic, **options}, value, choose, place, **more)


def label_control(option: str, place: str, **more: Any) -> None:
    """Draw one of ``LABELLING`` for the table shown, unless it has nothing to offer."""
    file, task = workspace().file, workspace().task
    if not (options := _offered(file, option)):
        return

    def choose(value: str) -> None:
        if option == "label":
            file.choose(positive=None, negative=None, blank=None)
        else:
            file.choose(label=_label(file))
        if option == "positive" and value == file.choices.get("negative"):
            file.choose(negative=None)
        file.choose(**{option: value if option in ("label", "negative") else value or None})

    proposed = getattr(task, option, None) or (task and task.choices.get(option))
    value = _label(file) if option == "label" else file.choices.get(option, proposed)
    title, about = LABELLING[option]
    select(title, options, value or "", choose, place, help=about, **more)


def _label(file: OpenFile) -> str | None:
    if task := workspace().task:
        return task.label
    with suppress(InputError):  # The page shows why none can be proposed.
        assert file.table is not None
        return file.choices.get("label") or proposals.propose_label(file.table)[0].name
    return None


def _offered(file: OpenFile, option: str) -> dict[str, str]:
    table, task, positives = file.table, workspace().task, file.attached.get("positives")
    assert table is not None
    if option == "label":
        none = {"": "none"} if task and task.positives else {}
        return none | {column.name: column.name for column in table.label_columns}
    if option == "key":
        names = {column.name: column.name for column in table.label_columns}
        return {"": "the columns they share" if positives else "auto"} | names
    label = _label(file)
    if not label:
        return {}
    named = [file.choices[value] for value in ("positive", "negative") if value in file.choices]
    classes = labels.classes_of(table, table.column(label), *named)
    if len(classes.names) > labels.MAX_CLASSES:
        return {}
    if option == "blank":
        rows = count(classes.blank, "row")
        rules = {"drop": f"Drop the {rows}", "negative": f"Count the {rows} as negative"}
        return rules if classes.blank else {}
    sizes = zip(classes.names, classes.counts, strict=True)
    values = {name: f"{name} ({count(n, 'row')})" for name, n in sizes}
    if option == "positive":
        return values
    values.pop(task.positive if task else file.choices.get("positive", ""), None)
    return {"": "none"} | values if len(values) + bool(classes.blank) > 1 else {}
