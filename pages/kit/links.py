"""A teaching page's settings as one object, kept in step with its widgets and its address.

Settings are a frozen dataclass whose field names are the link's parameters::

    LINK = Link("demo", Settings(), size=Slider("Points", 10, 100, 10), points=Text(parse_points))

The settings outlive a visit to another page. An address that names any setting replaces them
all: what it leaves out takes its default, and so does what it gets wrong, which is reported.
"""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import streamlit as st

from pages.kit.controls import AnyControl, Text, write

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

S = TypeVar("S", bound="DataclassInstance")


@dataclass
class Visit(Generic[S]):
    """What one visitor has done on one page."""

    settings: S
    # Counts the times that the settings were replaced whole, by an address or by a prompt.
    revision: int = 0
    prompted: bool = False
    # Set between a callback and the run that follows it.
    edited: bool = False


def report_invalid(names: Sequence[str]) -> None:
    """Say which of an address's parameters could not be used."""
    if names:
        listed = ", ".join(f"`{name}`" for name in names)
        text = f"This link has no valid value for {listed}, so the default is shown."
        st.toast(text, icon=":material/link_off:", duration="infinite")


class Link(Generic[S]):
    """The settings of the page ``name``: their ``defaults``, and a control for each field."""

    def __init__(self, name: str, defaults: S, /, **controls: AnyControl) -> None:
        self.name = name
        self.defaults = defaults
        self.controls = controls
        self.kept = [name for name, one in controls.items() if isinstance(one, Text) and one.kept]

    def query(self, settings: S) -> dict[str, str]:
        """Return the address parameters that reopen ``settings``."""
        return {name: write(getattr(settings, name)) for name in self.controls}

    def parse(self, query: Mapping[str, Any], base: S | None = None) -> S:
        """Return ``base`` (the defaults unless given) with every valid value in ``query``."""
        return replace(base or self.defaults, **self._valid(query))

    def invalid(self, query: Mapping[str, Any]) -> list[str]:
        """Return the settings whose values in ``query`` their controls refuse."""
        return [name for name in query if name in self.controls and name not in self._valid(query)]

    def _valid(self, query: Mapping[str, Any]) -> dict[str, Any]:
        values = {}
        for name in self.controls.keys() & query.keys():
            with suppress(ValueError):
                values[name] = self.controls[name].read(write(query[name]))
        return values

    @property
    def _store(self) -> MutableMapping[Any, Any]:
        return st.session_state

    @property
    def visit(self) -> Visit[S]:
        return self._store.setdefault(f"{self.name}.visit", Visit(self.defaults))

    def varying(self, **values: Iterable[Any]) -> list[S]:
        """Return the defaults with one setting at a time changed to each of its ``values``."""
        return [replace(self.defaults, **{k: value}) for k in values for value in values[k]]

    def read(self) -> S:
        """Return the settings for this run, and after an edit put them in the address."""
        visit, address = self.visit, st.query_params.to_dict()
        arriving = st.session_state.get("link.page") != self.name
        st.session_state["link.page"] = self.name
        if arriving:
            report_invalid(self.invalid(address))
        if not visit.edited:
            visit.prompted = False
            if address.keys() & self.controls.keys() and self.parse(address) != visit.settings:
                visit.settings = self.parse(address)
                visit.revision += 1
        # On arrival the browser may still show the last page's path, and would file these
        # parameters under it in its history. So the picture completes the first address instead.
        elif not arriving and address != self.query(visit.settings):
            st.query_params.from_dict(self.query(visit.settings))
        visit.edited = False
        return visit.settings

    def change(self, values: Mapping[str, Any]) -> None:
        """In a callback, change some settings. Values that their controls refuse are ignored."""
        visit = self.visit
        visit.settings = self.parse(values, visit.settings)
        visit.edited = True

    def open(self, values: Mapping[str, Any], prompted: bool = False) -> None:
        """Before a run, replace the settings by ``values`` and the defaults, but for the kept."""
        last = self.visit
        kept = {name: getattr(last.settings, name) for name in self.kept}
        visit = Visit(self.parse({**values, **kept}), last.revision + 1, prompted, edited=True)
        self._store[f"{self.name}.visit"] = visit

    def widget(self, name: str) -> None:
        """Draw a setting's widget."""
        value = getattr(self.visit.settings, name)
        self.controls[name].draw(f"{self.name}.{name}", value, lambda new: self.change({name: new}))
