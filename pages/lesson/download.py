"""The button under each teaching page that downloads the lesson."""

import streamlit as st

from pages.kit.server.pool import in_worker
from pages.lesson import export


def show_download(name: str) -> None:
    """Offer the lesson as a file that opens on the teaching page ``name``, as it is now set."""
    opening = name, export.PAGES[name].link.visit.settings
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the lesson",
            lambda: in_worker(export.build, opening, _presets()),
            "lesson.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(
            "All the teaching pages in one file that needs no network and no Python. It opens on "
            "this picture, and may take a minute to make. To share the picture, copy the address."
        )


@st.cache_resource(show_spinner=False)
def _presets() -> export.Presets:
    return in_worker(export.presets)
