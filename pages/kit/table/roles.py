"""A column's role, as arguments of ``read_table`` and ``make_task``."""

from pages.kit.table.state import OpenFile
from pu_core.tables import Task

_KINDS = ["number", "category", "date", "text", "list"]
ROLES = ["label", *_KINDS, "identifier", "group", "left out"]


def set_role(file: OpenFile, task: Task | None, name: str, role: str) -> None:
    """Take the column ``name`` out of the role that it has in ``task``, and give it another."""
    if task and task.label:
        file.choices = {"label": task.label} | file.choices  # It would otherwise be proposed anew.
    for option in "exclude", "include":
        others = tuple(other for other in file.choices.get(option, ()) if other != name)
        file.choose(**{option: others or None})
    if task and task.group == name:
        file.choose(group="")
    if file.choices.get("key") == name:
        file.choose(key=None)

    if role == "label":
        file.choose(label=name, positive=None, negative=None, blank=None)
    elif role == "group":
        file.choose(group=name)
    elif role == "left out":
        file.extend("exclude", (name,))
    elif role == "identifier":
        file.choose(key=name)
        _set_kind(file, task, name, "id")
    elif role in _KINDS:
        file.extend("include", (name,))
        if file.choices.get("only"):
            file.extend("only", (name,))
        _set_kind(file, task, name, role)


def _set_kind(file: OpenFile, task: Task | None, name: str, kind: str) -> None:
    # A task may have retyped a column, as when it finds that numbers are codes.
    assert file.table is not None
    tables = [file.table, task.table] if task else [file.table]
    if any(table.column(name).kind != kind for table in tables):
        file.extend("kinds", {name: kind})


def reset_roles(file: OpenFile) -> None:
    """Leave every column but the label to be proposed again."""
    file.choose(exclude=None, include=None, only=None, key=None, group=None)
    if file.reading.keys() & {"kinds", "as_written"}:
        file.read(kinds=None, as_written=None)
