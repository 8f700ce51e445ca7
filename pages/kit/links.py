"""A teaching page's settings as one object, kept in step with its widgets and its address.

Settings are a frozen dataclass whose field names are the link's parameters::

    LINK = Link("demo", Settings(), size=Slider("Points", 10, 100, 10), points=Text(parse_points))

    settings = LINK.read()                          # first thing on the page
    with st.sidebar:
        LINK.widget("size", resets=["points"])
    PICTURE.show(LINK, {...})                       # may change settings too: see `picture`
    try_this(LINK, [Prompt("Fewer points", "What you will see.", Settings(size=10))])

The settings outlive a visit to another page. An address that names any setting replaces them
all: what it leaves out, or gets wrong, takes its default.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import streamlit as st

from pages.kit.controls import Control, write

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


class Link(Generic[S]):
    """The settings of the page ``name``: their ``defaults``, and a control for each field."""

    def __init__(self, name: str, defaults: S, /, **controls: Control) -> None:
        self.name = name
        self.defaults = defaults
        self.controls = controls

    def query(self, settings: S) -> dict[str, str]:
        """Return the address parameters that reopen ``settings``."""
        return {name: write(getattr(settings, name)) for name in self.controls}

    def parse(self, query: Mapping[str, str], base: S | None = None) -> S:
        """Return ``base`` (the defaults unless given) with every valid value in ``query``."""
        values = {}
        for name in self.controls.keys() & query.keys():
            with suppress(ValueError):
                values[name] = self.controls[name].read(query[name])
        return replace(base or self.defaults, **values)

    @property
    def visit(self) -> Visit[S]:
        return st.session_state.setdefault(f"{self.name}.visit", Visit(self.defaults))

    def read(self) -> S:
        """Return the settings for this run, and put them in the address."""
        visit, address = self.visit, st.query_params.to_dict()
        # After an edit the address is a step behind, and must not undo it.
        if not visit.edited and address != self.query(visit.settings):
            if address.keys() & self.controls.keys():
                visit.settings = self.parse(address)
            visit.revision += 1
            visit.prompted = False
        visit.edited = False
        if address != self.query(visit.settings):
            st.query_params.from_dict(self.query(visit.settings))
        return visit.settings

    def change(self, values: Mapping[str, Any]) -> None:
        """In a callback, change some settings. Values that their controls refuse are ignored."""
        visit = self.visit
        visit.settings = self.parse({k: write(v) for k, v in values.items()}, visit.settings)
        visit.edited = True

    def open(self, settings: S, prompted: bool = False) -> None:
        """In a callback, replace all the settings."""
        revision = self.visit.revision + 1
        st.session_state[f"{self.name}.visit"] = Visit(settings, revision, prompted, edited=True)

    def widget(self, name: str, resets: Sequence[str] = (), disabled: bool = False) -> None:
        """Draw a setting's widget. Moving it returns those in ``resets`` to their defaults."""
        reset = {other: getattr(self.defaults, other) for other in resets}
        self.controls[name].draw(
            f"{self.name}.{name}",
            getattr(self.visit.settings, name),
            lambda value: self.change({**reset, name: value}),
            disabled,
        )

    def reset_button(self) -> None:
        """Draw a button that returns every setting to its default."""
        st.button("Reset", icon=":material/restart_alt:", on_click=self.open, args=[self.defaults])


@dataclass(frozen=True)
class Prompt(Generic[S]):
    """A thing to try: a button's words, what it claims will be seen, and the settings for it."""

    label: str
    claim: str
    settings: S


def try_this(link: Link[S], prompts: Sequence[Prompt[S]], heading: str = "Try this") -> None:
    """Draw one row of cards, each with a button that sets the page's controls."""
    st.subheader(heading, anchor=False)
    for column, prompt in zip(st.columns(len(prompts), border=True), prompts, strict=True):
        column.button(
            prompt.label, on_click=link.open, args=[prompt.settings, True], width="stretch"
        )
        column.markdown(prompt.claim.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"))
