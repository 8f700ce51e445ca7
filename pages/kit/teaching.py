"""A teaching page, described once: the app draws it here, and pages/lesson/ exports it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic

import streamlit as st

from pages.kit.controls import describe
from pages.kit.links import Link, Prompt, S, try_this
from pages.kit.picture import Picture
from pages.kit.routes import ROUTES, next_page


@dataclass(frozen=True)
class Section:
    """Markdown, with ``$`` and ``$$`` round any mathematics. Open sections stand side by side."""

    heading: str
    text: str
    folded: bool = False


@dataclass(frozen=True)
class TeachingPage(Generic[S]):
    """The page in the folder ``link.name``, with the picture of the same name."""

    link: Link[S]
    lead: str
    # What the picture draws, as JSON. It is cached, and gets the live settings at their defaults.
    data: Callable[[S], Mapping[str, Any]]
    prompts: Sequence[Prompt[S]]
    sections: Sequence[Section]
    # The sidebar's controls, open and under its fold. The other settings are the picture's.
    sidebar: Sequence[str] = ()
    folded: Sequence[str] = ()
    # A control here is hidden unless another setting has one of some values.
    only_when: Mapping[str, tuple[str, Collection[Any]]] = field(default_factory=dict)
    # The settings that the picture's script applies by itself, and so also with no server.
    live: Sequence[str] = ()
    # What the exported lesson carries, besides the defaults and the prompts.
    computed: Sequence[S] = ()

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.link.name)

    @cached_property
    def picture_controls(self) -> dict[str, Any]:
        names = self.link.controls.keys() - {*self.sidebar, *self.folded}
        return {name: describe(self.link.controls[name]) for name in sorted(names)}

    def data_for(self, settings: S) -> Mapping[str, Any]:
        """Return the picture's data. Visitors who want the same share one computation."""
        defaults = {name: getattr(self.link.defaults, name) for name in self.live}
        fixed = replace(settings, **defaults)
        return _shared(f"{self.link.name} {fixed}", lambda: self.data(fixed))

    def show(self) -> None:
        name, settings = self.link.name, self.link.read()
        self._show_sidebar(settings)
        st.title(ROUTES[name].title, anchor=False)
        st.markdown(self.lead)
        self.picture.show(self.link, {**self.data_for(settings), "controls": self.picture_controls})
        try_this(self.link, self.prompts)
        self._show_sections()
        next_page(list(ROUTES)[list(ROUTES).index(name) + 1])

    def _show_sidebar(self, settings: S) -> None:
        hidden = {
            name
            for name, (other, values) in self.only_when.items()
            if getattr(settings, other) not in values
        }
        if not {*self.sidebar, *self.folded} - hidden:
            return
        with st.sidebar:
            for name in self.sidebar:
                if name not in hidden:
                    self.link.widget(name)
            if folded := [name for name in self.folded if name not in hidden]:
                with st.expander("More settings", key=f"{self.link.name}.more"):
                    for name in folded:
                        self.link.widget(name)
            self.link.reset_button()

    def _show_sections(self) -> None:
        if shown := [section for section in self.sections if not section.folded]:
            for column, section in zip(st.columns(len(shown), gap="medium"), shown, strict=True):
                column.markdown(f"### {section.heading}\n{section.text}")
        for section in self.sections:
            if section.folded:
                st.expander(section.heading).markdown(section.text)


@st.cache_resource(max_entries=256, show_spinner=False)
def _shared(key: str, _compute: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    return _compute()
