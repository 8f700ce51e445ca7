"""A teaching page, described once: the app draws it here, and pages/lesson/ exports it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Generic

import streamlit as st

from pages.kit.controls import describe
from pages.kit.links import Link, S
from pages.kit.picture import Picture
from pages.kit.questions import Question
from pages.kit.server.jobs import computed_once
from pages.kit.server.pool import at_once
from pages.routes import ROUTES, next_page, page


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
    # Its "python" gives the picture's numbers, with $name for each live setting.
    data: Callable[..., Mapping[str, Any]]
    # Prompts are guessed and then seen. Exercises are worked in the picture and then answered.
    prompts: Sequence[Question]
    exercises: Sequence[Question]
    sections: Sequence[Section]
    # The sidebar's controls, open and under its fold. The other settings are the picture's.
    sidebar: Sequence[str] = ()
    folded: Sequence[str] = ()
    # A control here is hidden unless another setting has one of some values.
    only_when: Mapping[str, tuple[str, list[Any]]] = field(default_factory=dict)
    # The settings that the picture's script applies by itself, and so also with no server.
    live: Sequence[str] = ()
    # What the exported lesson carries, besides the defaults and the prompts.
    computed: Sequence[S] = ()
    # Long work goes to a worker behind a progress bar, and ``data`` also gets ``progress``.
    is_long: Callable[[S], bool] = lambda settings: False

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.link.name, "kit/static/questions.css")

    @cached_property
    def described(self) -> dict[str, Any]:
        """What the picture, and the exported lesson's sidebar, are told at any settings."""
        return {
            "name": self.link.name,
            "defaults": asdict(self.link.defaults),
            "controls": {name: describe(one) for name, one in self.link.controls.items()},
            "prompts": [asdict(question) for question in self.prompts],
            "exercises": [asdict(question) for question in self.exercises],
            "sidebar": self.sidebar,
            "folded": self.folded,
            "onlyWhen": self.only_when,
            "live": self.live,
            "keptByReset": self.kept_by_reset,
            "kept": [name for name in self.link.kept if name in self.live],
        }

    def without_live(self, settings: S) -> S:
        return replace(settings, **{name: getattr(self.link.defaults, name) for name in self.live})

    @property
    def carried(self) -> list[S]:
        """All that the exported lesson computes, the defaults first."""
        asked = (one.settings for one in [*self.prompts, *self.exercises] if not one.page)
        wanted = [self.link.defaults, *asked, *self.computed]
        return [self.without_live(settings) for settings in wanted]

    @property
    def kept_by_reset(self) -> list[str]:
        """The picture's settings that decide what the sidebar shows, such as a story's step."""
        return sorted({other for other, _ in self.only_when.values()} - {*self.folded})

    def show(self) -> None:
        name = self.link.name
        if (asked := st.session_state.pop(f"{name}.asked", None)) is not None:
            self.link.open(asked, prompted=True)
        settings = self.link.read()
        self._show_sidebar(settings)
        st.title(ROUTES[name].title, anchor=False)
        st.markdown(self.lead)
        self._show_picture(self.without_live(settings))
        self._show_sections()
        next_page(list(ROUTES)[list(ROUTES).index(name) + 1])

    def _show_picture(self, fixed: S) -> None:
        if self.is_long(fixed):
            data = computed_once(repr(fixed), "Running PMPU's update", self.data, fixed)
        else:
            st.empty()  # in the bar's place, so that the picture is not built afresh
            data = _cached(repr(fixed), lambda: at_once(self.data, fixed))
        visit = self.link.visit
        ours = {**self.described, **asdict(visit), "query": self.link.query(visit.settings)}
        if leave := self.picture.show({**data, **ours}, self.link.change):
            name, values = leave
            st.session_state[f"{name}.asked"] = values
            if name == self.link.name:
                st.rerun()
            st.switch_page(page(name))

    def _show_sidebar(self, settings: S) -> None:
        rules = self.only_when.items()
        hidden = {name for name, (other, on) in rules if getattr(settings, other) not in on}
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
            kept = {name: getattr(settings, name) for name in self.kept_by_reset}
            st.button("Reset", icon=":material/restart_alt:", on_click=self.link.open, args=[kept])

    def _show_sections(self) -> None:
        if shown := [section for section in self.sections if not section.folded]:
            for column, section in zip(st.columns(len(shown), gap="medium"), shown, strict=True):
                column.markdown(f"### {section.heading}\n{section.text}")
        for section in self.sections:
            if section.folded:
                st.expander(section.heading).markdown(section.text)


@st.cache_resource(max_entries=256, show_spinner=False)
def _cached(key: str, _compute: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    return _compute()
