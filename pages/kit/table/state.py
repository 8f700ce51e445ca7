"""A visitor's table and every choice about it. All of it lives in their session, and only there."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from pu_core.errors import InputError
from pu_core.tables import EXAMPLES, Table, Task, make_task, read_table
from pu_core.tables.columns import Column
from pu_core.tables.examples import PREFIX


@dataclass(eq=False)
class Source:
    """One file with the choices made about it. A new file is a new ``Source``, so has none."""

    name: str
    content: bytes | str
    example: str | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    label: str | None = None
    positive: str | None = None
    blank: str | None = None
    exclude: tuple[str, ...] = ()
    table: Table | None = None  # The last reading that worked.
    error: str | None = None  # Why the latest one did not.
    test: "Source | None" = None
    incoming_test: "Source | None" = None
    key: str = field(default_factory=lambda: uuid4().hex)
    edits: int = 0
    _task: tuple[object, Task] | None = None

    @classmethod
    def from_example(cls, name: str) -> "Source":
        about = EXAMPLES[name]
        return cls(about.title, PREFIX + name, name, label=about.label, positive=about.positive)

    @property
    def unread(self) -> bool:
        return self.table is None and self.error is None

    @property
    def has_worked(self) -> bool:
        return self._task is not None

    def read(self, **changes: Any) -> None:
        """Read the file with some options changed. On failure the last table stays."""
        self.reading = {k: v for k, v in (self.reading | changes).items() if v is not None}
        if changes.keys() & {"sheet", "encoding", "separator", "header"}:
            self.reading.pop("kinds", None)
        try:
            table = read_table(self.content, self.name, **self.reading)
        except InputError as error:
            self.error = str(error)
            return
        names = {column.name for column in table.columns}
        if self.label not in names:
            self.label = self.positive = self.blank = None
        self.exclude = tuple(name for name in self.exclude if name in names)
        self.table, self.error = table, None

    def edit(self, column: Column, kind: str | None, used: bool | None) -> None:
        """Change a column's kind, or whether it is used."""
        self.edits += 1
        if used is not None:
            others = tuple(name for name in self.exclude if name != column.name)
            self.exclude = others if used else (*others, column.name)
        if used and column.kind in ("id", "text"):
            kind = "category"
        if kind:
            self.read(kinds=self.reading.get("kinds", {}) | {column.name: kind})

    def task(self, blank: str | None) -> Task:
        assert self.table is not None
        choices = (self.table, self.label, self.positive, blank, self.exclude)
        if self._task is None or self._task[0] != choices:
            task = make_task(self.table, self.label, self.positive, blank, exclude=self.exclude)
            self._task = choices, task
        return self._task[1]

    def as_test_of(self, task: Task) -> Task:
        assert self.table is not None
        choices = (self.table, task.fingerprint)
        if self._task is None or self._task[0] != choices:
            self._task = choices, task.on(self.table)
        return self._task[1]


@dataclass
class Desk:
    """What one visitor has open."""

    chosen: Source | None = None  # None until they upload or pick: pages show their own example.
    shown: Source | None = None
    # The latest upload and, until that one gives a task, the one before.
    files: list[Source] = field(default_factory=list)
    incoming: Source | None = None  # An upload that is yet to be read, or could not be.
    examples: dict[str, Source] = field(default_factory=dict)
    uploads: int = 0

    def example(self, name: str) -> Source:
        if name not in self.examples:
            self.examples[name] = Source.from_example(name)
        return self.examples[name]


def desk() -> Desk:
    return st.session_state.setdefault("table_desk", Desk())
