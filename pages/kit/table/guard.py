"""Never let a visitor's work go in silence.

A reload, or a connection that stays down, starts a new session that knows nothing of the last. So
the browser's tab remembers that it had a table or ticks, though nothing of what was in them.
"""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.kit.table.state import workspace
from pages.kit.table.uploads import uploader

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_GONE = {
    "table": "**Your table is gone.** Upload it again to go on.",
    "ticks": "**Your table and your ticks are gone.** Upload the table again, and then the sheet "
    "of ticks if you downloaded it.",
}


def stop_if_lost() -> None:
    """Say so, and stop the page, if this tab had a table in an earlier session."""
    space = workspace()

    def report() -> None:
        if (lost := st.session_state["guard"]["lost"]) in _GONE and not space.files:
            space.lost = lost

    _mount("guard", {"holds": "table" if space.files else ""}, on_lost_change=report)
    _run_on_reconnecting()
    if space.lost:
        st.warning(
            f"{_GONE[space.lost]} The server keeps a table only for the visit, which ends with a "
            "reload or after a few minutes without a connection."
        )
        uploader("table", "Upload your table")
        st.button("Go on with the example", on_click=setattr, args=(space, "lost", ""))
        st.stop()


def warn_before_leaving(unsaved: bool) -> None:
    """Have the browser ask before a reload or a close, for as long as ticks are ``unsaved``."""
    _mount("guard-ticks", {"unsaved": unsaved})


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    component = st.components.v2.component("pu_lab_guard", js=_SCRIPT)
    component(key=key, data={"session": workspace().key, **data}, **callbacks)


@st.fragment(run_every="24h")
def _run_on_reconnecting() -> None:
    """Streamlit redraws a page after reconnecting only if the page has a timer."""
