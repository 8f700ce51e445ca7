"""Give a browser tab its workspace back after a reload.

A reload starts a new Streamlit session, while the old one lasts for a few minutes, as after any
dropped connection. The tab keeps a secret key to its workspace in ``sessionStorage``, and the new
session takes that workspace over. The key is never in the address, and works once.
"""

from uuid import uuid4
from weakref import WeakValueDictionary

import streamlit as st

from pages.kit.server import assets
from pages.kit.table.state import Workspace, workspace

_SCRIPT = f"""
    const [{{ keepKey }}] = {assets.importing("kit/table/browser_tab.js")};
    export default ({{ data, setStateValue }}) => keepKey(data, (key) => setStateValue("key", key));
"""
# Only its session keeps a workspace alive.
_BY_KEY: WeakValueDictionary[str, Workspace] = WeakValueDictionary()


def restore_workspace(page: str) -> None:
    """Hand the tab its key, and hear of any that it had before. Every page begins with this."""
    space = workspace()
    _BY_KEY[space.key] = space
    space.page = page if space.page == page else None
    awaited = "upload" in st.query_params and not space.files and not space.has_asked_tab
    st.components.v2.component("pu_lab_reload", js=_SCRIPT)(
        key="reload", data={"key": space.key, "awaited": awaited}, on_key_change=_take_over
    )
    _run_on_reconnecting()


def _take_over() -> None:
    space = workspace()
    if space.has_asked_tab:
        return
    earlier = _BY_KEY.pop(str(st.session_state["reload"]["key"]), None)
    if earlier is not None and not space.files:
        earlier.key, earlier.page = uuid4().hex, None
        space = st.session_state["workspace"] = earlier
    space.has_asked_tab = True


@st.fragment(run_every="24h")
def _run_on_reconnecting() -> None:
    """Streamlit redraws a page after reconnecting only if the page has a timer."""
