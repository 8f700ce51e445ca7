"""PU Lab's entry point: ``streamlit run app.py``."""

from contextlib import nullcontext

import streamlit as st

from pages.kit.assets import ASSET_ROUTES, STATIC
from pages.kit.compression import STREAMLIT_ROUTES
from pages.kit.errors import showing_input_errors
from pages.kit.routes import ROUTES, page
from pages.kit.server import lifespan
from pages.kit.turns import right_of_way


def main() -> None:
    """Draw the navigation and run the chosen page."""
    st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
    st.html(STATIC / "app.css")
    st.logo(STATIC / "logo.svg", size="large")
    pages = {name: page(name) for name in ROUTES}
    chosen = st.navigation(list(pages.values()), position="top")
    teaching = any(chosen is pages[name] for name in ROUTES if ROUTES[name].group == "Learn")
    with showing_input_errors(), right_of_way() if teaching else nullcontext():
        chosen.run()


app = st.App(main, routes=[*ASSET_ROUTES, *STREAMLIT_ROUTES], lifespan=lifespan)
