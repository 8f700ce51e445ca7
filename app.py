"""PU Lab's entry point: ``streamlit run app.py``."""

from contextlib import nullcontext

import streamlit as st

from pages.kit.assets import ASSET_ROUTES, STATIC
from pages.kit.errors import showing_input_errors
from pages.kit.priority import right_of_way
from pages.kit.routes import ROUTES, page
from pages.kit.server import lifespan


def main() -> None:
    """Draw the navigation and run the chosen page."""
    st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
    st.html(STATIC / "app.css")
    st.logo(STATIC / "logo.svg", size="large")
    groups: dict[str, list] = {}
    for name, route in ROUTES.items():
        groups.setdefault(route.group, []).append(page(name))
    chosen = st.navigation(groups, position="top")
    with showing_input_errors(), right_of_way() if chosen in groups["Learn"] else nullcontext():
        chosen.run()


app = st.App(main, routes=ASSET_ROUTES, lifespan=lifespan)
