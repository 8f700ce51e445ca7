"""A visitor's table and every choice about it. All of it lives in their session, and only there."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import streamlit as st

from pages.kit.links import Visit
from pages.kit.server.pool import Watch, in_worker
from pages.kit.server.workers import WorkerError
from pages.kit.table.shared import shared_table
from pu_core.errors import InputError
from pu_core.studies.answer import Answer
from pu_core.tables import Table, Task, limits, read_table
from pu_core.tables.formats.workbook import sheet_names
from pu_core.tables.reading.read import propose_sheet

T = TypeVar("T")

_VALUES = ("positive", "negative")


@dataclass(eq=False)
class OpenFile:
    """One file with the choices made about it. A file of another table starts with none."""

    name: str
    content: bytes | str
    shared: str | None = None  # The name in an address of an example or a served file.
    reading: dict[str, Any] = field(default_factory=dict)  # arguments of read_table
    choices: dict[str, Any] = field(default_factory=dict)  # and of make_task
    table: Table | None = None  # The last reading that worked.
    error: str | None = None  # Why the latest one did not.
    may_work_later: bool = False  # Whether that was the server's doing.
    attached: dict[str, "OpenFile"] = field(default_factory=dict)  # by role, such as "test"
    state: dict[str, Any] = field(default_factory=dict)  # What each page keeps about this file.
    key: str = field(default_factory=lambda: uuid4().hex)
    sheets: tuple[str, ...] = ()  # Known even if the first choice could not be read.
    _first_sheet: str | None = None
    _headers: dict[str | None, int | None] = field(default_factory=dict)  # by sheet
    # The columns, kinds and choices of each earlier reading, the latest first.
    _earlier: list[tuple[set[str], dict, dict]] = field(default_factory=list)
    _made: tuple[Hashable, Any] | None = None

    @classmethod
    def from_shared(cls, name: str) -> "OpenFile":
        shared = shared_table(name)
        table, choices = shared.table, dict(shared.choices)
        reading = dict(table.choices)
        return cls(table.name, shared.content, name, reading, choices, table, sheets=table.sheets)

    def close(self) -> None:
        """Free the file's memory. Streamlit keeps each widget's callback, which may refer to it."""
        for other in self.attached.values():
            other.close()
        self.content, self.table, self._made = b"", None, None
        self.state.clear()

    @property
    def title(self) -> str:
        return self.table.title if self.table else self.name

    @property
    def has_worked(self) -> bool:
        return self._made is not None

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes of what was last `made` of the file."""
        return self._made[1].notes if self._made else ()

    def read(self, watch: Watch | None = None, **changes: Any) -> None:
        """Read the file with some options changed. On failure the last table stays."""
        if "sheet" in changes:  # A header row belongs to its sheet.
            self._headers[self.reading.get("sheet", self._first_sheet)] = self.reading.get("header")
            changes["header"] = self._headers.get(changes["sheet"] or self._first_sheet)
        kinds = self.reading.get("kinds", {})
        self.reading = {k: v for k, v in (self.reading | changes).items() if v is not None}
        try:
            if self.table and "kinds" not in changes:
                table = self._read(watch, kinds=None)
                self._carry_choices(self.table, table, kinds, in_place="encoding" in changes)
                self.table = self._read(watch) if "kinds" in self.reading else table
            else:
                self.table = self._read(watch)
        except InputError as error:
            self.error, self.sheets = str(error), getattr(error, "sheets", self.sheets)
            self.may_work_later = isinstance(error, WorkerError)
            return
        self.error, self.sheets = None, self.table.sheets
        if "sheet" not in self.reading:
            self._first_sheet = self.table.found.get("sheet")

    def _read(self, watch: Watch | None = None, **changes: Any) -> Table:
        limit = st.get_option("server.maxUploadSize") * 2**20
        read = partial(read_within, limit, self.content, self.name, **self.reading | changes)
        return in_worker(read, watch=watch)

    def is_version_of(self, other: "OpenFile") -> bool:
        """Whether both have the same name and columns, as after a correction to the file."""
        ours, theirs = (file.table and file.table.their_columns for file in (self, other))
        return self.name == other.name and ours == theirs

    def take_choices(self, other: "OpenFile") -> None:
        """Take another version's choices about its columns, and each page's settings."""
        self.choices = dict(other.choices)
        visits = {key: visit for key, visit in other.state.items() if isinstance(visit, Visit)}
        self.state = {key: Visit(visit.settings) for key, visit in visits.items()}
        if other.reading != self.reading:
            self.read(**other.reading)

    def turn_to_sheet_for(self, role: str, first: Table) -> None:
        """Unless a sheet was chosen, read the one that goes with ``first``."""
        table = None if "sheet" in self.reading else self.table
        if table and (sheet := propose_sheet(table, first, role, lambda s: self._read(sheet=s))):
            self.read(sheet=sheet)

    def _carry_choices(self, before: Table, after: Table, kinds: dict, in_place: bool) -> None:
        """Keep each choice for as long as its column lasts, and restore it with its column."""
        old, names = ([column.name for column in table.columns] for table in (before, after))
        self._earlier.insert(0, (set(old), kinds, self.choices))
        if in_place:  # Another encoding spells names and values differently.
            new = dict(zip(old, names, strict=False))
            self.choose(**{v: None for v in _VALUES if not self.choices.get(v, "").isascii()})
        else:
            new = dict(zip(names, names, strict=True))
            _, kinds, self.choices = max(self._earlier, key=lambda was: len(was[0] & new.keys()))
        self.reading.pop("kinds", None)
        if kinds := {new[name]: kind for name, kind in kinds.items() if name in new}:
            self.reading["kinds"] = kinds
        if (label := self.choices.get("label")) and label not in new:
            self.choose(blank=None, **dict.fromkeys(_VALUES))
        named = {o: name for o in ("label", "key", "group") if (name := self.choices.get(o))}
        self.choose(**{option: new.get(name) for option, name in named.items()})
        for option in "exclude", "include", "only":
            lasting = tuple(new[name] for name in self.choices.get(option, ()) if name in new)
            self.choose(**{option: lasting or None})

    def choose(self, **changes: Any) -> None:
        """Change arguments of ``make_task``. None leaves one to be proposed."""
        self.choices = {k: v for k, v in (self.choices | changes).items() if v is not None}

    def extend(self, option: str, value: Any) -> None:
        """Set an argument of ``read_table`` or ``make_task``. A tuple or a dict adds to it."""
        is_reading = option in signature(read_table).parameters
        held = (self.reading if is_reading else self.choices).get(option)
        if held and isinstance(value, dict):
            value = held | value
        elif held and isinstance(value, tuple):
            value = tuple(dict.fromkeys((*held, *value)))
        (self.read if is_reading else self.choose)(**{option: value})

    def made(self, key: Hashable, make: Callable[[Table], T]) -> T:
        """Return ``make(table)``, made again only when the reading or ``key`` has changed."""
        if self.table is None:
            raise InputError(self.error)
        if self._made is None or self._made[0] != (self.table, key):
            self._made = (self.table, key), make(self.table)
        return self._made[1]


def read_within(limit: int, content: bytes | str, name: str, **options: Any) -> Table:
    """Read at most ``limit`` bytes, packed or unpacked. An error lists a workbook's ``sheets``."""
    with limits.at_most(limit):
        try:
            return read_table(content, name, **options)
        except InputError as error:
            vars(error)["sheets"] = sheet_names(content) if isinstance(content, bytes) else ()
            raise


class Identity(NamedTuple):
    """What tells one result from another, and whether every visitor may have it."""

    key: str
    is_public: bool


@dataclass
class Workspace:
    """What one visitor has open."""

    chosen: OpenFile | None = None  # None until they upload or pick: pages show their own example.
    shown: OpenFile | None = None
    task: Task | None = None  # of the file shown, if its choices give one
    answers: dict[str, Answer] = field(default_factory=dict)  # on that file, by the page's name
    # On the file shown, by the function that made them: see ``results``.
    results: dict[Callable, dict[Identity, Any]] = field(default_factory=dict)
    # The latest upload and, until that one gives a task, the one before.
    files: list[OpenFile] = field(default_factory=list)
    # By role, an upload that is yet to be used, or could not be.
    incoming: dict[str, OpenFile] = field(default_factory=dict)
    opened: dict[str, OpenFile] = field(default_factory=dict)  # The shared tables, by name.
    # The work that this run has left until the page is drawn, by its result's key.
    later: dict[str, Callable[[], object]] = field(default_factory=dict)
    uploads: int = 0
    notices: Any = None  # A container in the main area, made again in each run.
    page: str | None = None  # The table page of the last run, whose address has been read.
    key: str = field(default_factory=lambda: uuid4().hex)  # A secret: see ``reload``.
    has_asked_tab: bool = False  # Whether the tab has said what it held before a reload.

    @property
    def file(self) -> OpenFile:
        """The file shown, once a page has chosen it."""
        assert self.shown is not None
        return self.shown

    def open_shared(self, name: str) -> OpenFile:
        if name not in self.opened:
            self.opened[name] = OpenFile.from_shared(name)
        return self.opened[name]

    def keep_only(self, *files: OpenFile) -> None:
        """Replace the list of uploads, and close those that leave it."""
        for file in set(self.files) - set(files):
            file.close()
        self.files = list(files)

    def show(self, file: OpenFile) -> None:
        if file is not self.shown:
            self.shown, self.results, self.answers = file, {}, {}
            self.incoming = {role: f for role, f in self.incoming.items() if role == "table"}


def workspace() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())
