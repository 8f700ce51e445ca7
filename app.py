"""PU Lab's entry point: ``streamlit run app.py``."""

from contextlib import nullcontext

import streamlit as st

from pu_core.ui.assets import ROUTES, STATIC
from pu_core.ui.errors import showing_input_errors
from pu_core.ui.priority import right_of_way
from pu_core.ui.server import lifespan

# Group, then (script, title, route). Links depend on the routes, so they never change.
PAGES = {
    "Learn": [
        ("margin", "Why the margin matters", ""),
        ("convergence", "How fast, and when it fails", "convergence"),
        ("one_c_or_two", "One C or two", "one-c-or-two"),
    ],
    "Use": [
        ("penalties", "C+ and C− on your data", "penalties"),
        ("find", "Find hidden positives", "find"),
    ],
    "Check": [("papers", "The papers, checked", "papers")],
}


def main() -> None:
    """Draw the navigation and run the chosen page."""
    st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
    st.html(STATIC / "app.css")
    st.logo(STATIC / "logo.svg", size="large")
    groups = {
        group: [
            st.Page(f"pages/{script}.py", title=title, url_path=route or None, default=not route)
            for script, title, route in pages
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(groups, position="top")
    with showing_input_errors(), right_of_way() if page in groups["Learn"] else nullcontext():
        page.run()


app = st.App(main, routes=ROUTES, lifespan=lifespan)
