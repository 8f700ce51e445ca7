"""The kinds of setting that a page has.

Each has ``options`` (its values, with the words for each), reads a value from an address, and draws
its widget. `read` raises ``ValueError`` for anything that the widget could not have produced.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import streamlit as st

Change = Callable[[Any], None]


def write(value: object) -> str:
    """Return a setting's value as an address holds it."""
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def holding(key: str, value: Any, change: Change) -> dict[str, Any]:
    """Return the arguments that make a widget show ``value`` and report a new one.

    Give the widget ``value`` as its default too. A browser that missed the run which sent the value
    shows the default, and reports it as the user's choice.
    """
    # Assigning sends the value to the browser, where it would undo a later move of the widget.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


@dataclass(frozen=True)
class Slider:
    """A number from ``low`` to ``high`` in whole steps: an int if ``step`` is, else a float."""

    label: str
    low: float
    high: float
    step: float
    help: str | None = None
    format: str | None = None

    @cached_property
    def options(self) -> Mapping[Any, str]:
        steps = range(round((self.high - self.low) / self.step) + 1)
        values = [type(self.step)(round(self.low + i * self.step, 9)) for i in steps]
        if self.format == "percent":
            return {value: f"{value:.0%}" for value in values}
        return {value: (self.format or "%g") % value for value in values}

    def read(self, text: str) -> Any:
        values = list(self.options)
        return values[values.index(round(float(text), 9))]

    def draw(self, key: str, value: Any, change: Change) -> None:
        low, high, value = map(type(self.step), (self.low, self.high, value))
        look: dict[str, Any] = {"step": self.step, "help": self.help, "format": self.format}
        st.slider(self.label, low, high, value, **look, **holding(key, value, change))


@dataclass(frozen=True)
class Auto:
    """A slider with a switch that leaves the value to the page: ``None``, "auto" in an address."""

    switch: str
    slider: Slider
    first: float  # where the slider stands when the switch is turned off
    help: str | None = None

    @property
    def label(self) -> str:
        return self.slider.label

    @property
    def options(self) -> Mapping[Any, str]:
        return {None: "automatic", **self.slider.options}

    def read(self, text: str) -> Any:
        return None if text == write(None) else self.slider.read(text)

    def draw(self, key: str, value: Any, change: Change) -> None:
        switch = Toggle(self.switch, self.help)
        switch.draw(f"{key}.auto", value is None, lambda on: change(None if on else self.first))
        if value is not None:
            self.slider.draw(key, value, change)


@dataclass(frozen=True)
class Choice:
    """One of ``options``, a mapping from each value to the words shown for it."""

    label: str
    options: Mapping[Any, str]
    help: str | None = None
    look: Literal["radio", "selectbox", "select_slider", "segmented_control"] = "radio"

    def read(self, text: str) -> Any:
        for option in self.options:
            if text in (write(option), str(option)):
                return option
        raise ValueError(text)

    def draw(self, key: str, value: Any, change: Change) -> None:
        default = {
            "select_slider": {"value": value},
            "segmented_control": {"default": value, "required": True},
        }.get(self.look, {"index": list(self.options).index(value)})
        getattr(st, self.look)(
            self.label,
            list(self.options),
            format_func=self.options.__getitem__,
            help=self.help,
            **default,
            **holding(key, value, change),
        )


@dataclass(frozen=True)
class Toggle:
    """On or off: 1 or 0 in an address."""

    label: str
    help: str | None = None
    options: ClassVar[Mapping[Any, str]] = {False: "off", True: "on"}

    def read(self, text: str) -> bool:
        return bool(["0", "1"].index(text))

    def draw(self, key: str, value: Any, change: Change) -> None:
        st.toggle(self.label, value, help=self.help, **holding(key, value, change))


@dataclass(frozen=True)
class Number:
    """An optional number from ``low`` to ``high``: ``None`` when left blank.

    It is typed as text, since a browser's number box reads "2,5" as 25.
    """

    label: str
    low: float
    high: float
    help: str | None = None
    placeholder: str = "Optional"
    options: ClassVar[Mapping[Any, str]] = {}

    def read(self, text: str) -> float | None:
        if text in ("", write(None)):
            return None
        value = float(re.sub(r",(?=\d\d?$)", ".", text))  # "1,000" is ambiguous, and refused.
        if not self.low <= value <= self.high:
            raise ValueError(text)
        return value

    def draw(self, key: str, value: Any, change: Change) -> None:
        def take(text: str) -> None:
            try:
                change(self.read(text.strip()))
            except ValueError:
                st.session_state[f"{key}.refused"] = True

        text = "" if value is None else write(value)
        state = holding(key, text, take)
        st.text_input(self.label, text, help=self.help, placeholder=self.placeholder, **state)
        if st.session_state.pop(f"{key}.refused", False):
            limits = f"from {self.low:g} to {self.high:,.0f}"
            st.error(f"Write a plain number {limits}, such as 2.5 or 1000. Nothing was changed.")


@dataclass(frozen=True)
class Text:
    """A string that only the picture edits. ``check`` raises ``ValueError`` for a bad one."""

    check: Callable[[str], object]
    kept: bool = False  # whether it outlasts Reset and the cards
    label: str = ""
    help: str | None = None
    options: ClassVar[Mapping[Any, str]] = {}

    def read(self, text: str) -> str:
        self.check(text)
        return text

    def draw(self, key: str, value: Any, change: Change) -> None:
        raise TypeError("A Text setting has no widget.")


AnyControl = Slider | Auto | Choice | Toggle | Number | Text


def describe(control: AnyControl) -> dict[str, Any]:
    """Return what ``static/controls.js`` needs to draw a control."""
    look = "switch" if isinstance(control, Toggle) else "slider"
    if isinstance(control, Choice) and control.look != "select_slider":
        look = "buttons"
    options = list(control.options.items())
    return {"label": control.label, "help": control.help, "look": look, "options": options}
