"""The control of practice mode, for the pages that look for positives among unlabelled rows."""

from typing import Any

import streamlit as st

from pages.kit.controls import Choice, Toggle
from pages.kit.links import Link
from pu_core.studies.practice import NEEDS_NEGATIVES, has_negatives
from pu_core.tables import Task

_SHARES = {share: f"Hide {share:.0%} of the positives" for share in (0.9, 0.75, 0.5, 0.25)}
_WAYS = {False: "at random", True: "all but the obvious ones"}
_USUAL_SHARE = 0.75
_SWITCH = Toggle(
    "Practice mode",
    "Hide some positives of a fully labelled table, so that there is a truth to judge by. If the "
    "other label only means “not known”, leave this off.",
)
# For a page's link. Its settings have `hide: float | None = None` and `obvious_first = False`.
PRACTICE_CONTROLS: dict[str, Any] = {
    "hide": Choice("Positives to hide", {None: "automatic", 0.0: "none", **_SHARES}),
    "obvious_first": Toggle("The obvious positives stay known"),
}


def choose_practice(link: Link[Any], task: Task, on_by_default: bool = False) -> float:
    """Draw the control, and return the share of the positives to hide: 0 when it is off."""
    settings, key = link.visit.settings, f"{link.name}.practice"
    usual = _USUAL_SHARE if on_by_default else 0.0
    hide = usual if settings.hide is None else settings.hide
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _SWITCH.draw(key, hide > 0, lambda on: link.change({"hide": _USUAL_SHARE if on else 0.0}))
        if not hide:
            return 0.0
        if not has_negatives(task):
            st.markdown(f":orange[{NEEDS_NEGATIVES}] Nothing is hidden.")
            return 0.0
        _select(link, "hide", hide, _SHARES)
        _select(link, "obvious_first", settings.obvious_first, _WAYS)
    return hide


def _select(link: Link[Any], name: str, value: object, options: dict[Any, str]) -> None:
    key = f"{link.name}.{name}"
    st.session_state[key] = value
    st.selectbox(
        link.controls[name].label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: link.change({name: st.session_state[key]}),
        label_visibility="collapsed",
        width=240,
    )
