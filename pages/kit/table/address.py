"""A table page's address: ``/penalties?table=credit&label=default&miss_cost=5``.

For an example or a served file it holds the table's name, the choices about its columns and the
page's settings. For an upload it holds ``upload=1`` and the settings that say nothing of the table.
"""

from collections.abc import MutableMapping, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from pages.kit.controls import AnyControl, write
from pages.kit.links import Link, S, report_invalid
from pages.kit.table.shared import shared_table, shared_titles
from pages.kit.table.state import OpenFile, workspace

# Arguments of ``make_task``, by the values that they take.
_SINGLE = ("label", "positive", "negative", "blank", "key", "group")
_REPEATED = ("exclude", "include", "only")
_SWITCHES = ("lag",)


class TableLink(Link[S]):
    """A table page's settings. They belong to the table on show, so a new one starts afresh.

    ``private`` are the settings whose values can name a column or a cell.
    """

    def __init__(
        self, name: str, defaults: S, /, private: Sequence[str] = (), **controls: AnyControl
    ) -> None:
        super().__init__(name, defaults, **controls)
        self.private = private

    @property
    def _store(self) -> MutableMapping[Any, Any]:
        return workspace().file.state

    def open_address(self, file: OpenFile) -> None:
        """Take the settings from the address. An upload keeps those that it cannot hold."""
        address, settings = st.query_params.to_dict(), self.visit.settings
        unsaid = [] if file.shared else self.private
        kept = {name: write(getattr(settings, name)) for name in unsaid}
        report_invalid(self.invalid(address))
        if self.parse(kept | address) != settings:
            self.open(kept | address)

    def address(self, file: OpenFile) -> str:
        """Return the query that reopens the page as it stands, without what is at its default."""
        defaults, settings = self.query(self.defaults), self.query(self.visit.settings)
        changed = {name: text for name, text in settings.items() if text != defaults[name]}
        if file.shared:
            return urlencode({"table": file.shared, **_written_choices(file), **changed}, True)
        public = {name: text for name, text in changed.items() if name not in self.private}
        return urlencode({"upload": 1, **public})


def table_in_address() -> OpenFile | None:
    """Open the shared table that the address names, with the address's choices."""
    if (name := st.query_params.get("table")) is None:
        return None
    if name not in shared_titles():
        report_invalid(["table"])
        return None
    file, shared, address = workspace().open_shared(name), shared_table(name), st.query_params
    # An address that names the label holds every choice. Any other adds to the table's own.
    file.choices = {} if "label" in address else dict(shared.choices)
    file.choose(**{option: address.get(option) for option in _SINGLE if option in address})
    file.choose(**{o: tuple(address.get_all(o)) for o in _REPEATED if o in address})
    file.choose(**{o: address[o] != write(False) for o in _SWITCHES if o in address})
    pairs = (text.rpartition("=") for text in address.get_all("kind"))
    kinds = {column: kind for column, _, kind in pairs} or shared.table.choices.get("kinds")
    as_written = tuple(address.get_all("as_written")) or shared.table.choices.get("as_written")
    if (kinds, as_written) != (file.reading.get("kinds"), file.reading.get("as_written")):
        file.read(kinds=kinds, as_written=as_written)
    return file


def _written_choices(file: OpenFile) -> dict[str, Any]:
    assert file.shared is not None
    task, written = workspace().task, dict[str, Any]()
    if file.choices != shared_table(file.shared).choices:
        choices = {"label": task.label, **file.choices} if task and task.label else file.choices
        written = {o: value if o in _REPEATED else write(value) for o, value in choices.items()}
    kinds = [f"{column}={kind}" for column, kind in file.reading.get("kinds", {}).items()]
    return written | {"kind": kinds, "as_written": file.reading.get("as_written", ())}
