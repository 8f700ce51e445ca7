"""PU Lab's entry point: ``streamlit run app.py``."""

from functools import partial
from importlib import import_module

import streamlit as st

from pages.kit.errors import show_callback_error, showing_input_errors
from pages.kit.server.assets import ASSET_ROUTES, STATIC
from pages.kit.server.compression import STREAMLIT_ROUTES
from pages.kit.server.pool import warm_up
from pages.kit.server.process import MIDDLEWARE, lifespan
from pages.kit.table.reload import restore_workspace
from pages.kit.table.shared import opening_path
from pages.routes import LEARN, ROUTES, USE, page

_WAYS_IN = {
    "intro": "Learn the ideas",
    "penalties": "Weight my classes",
    "find": "Find hidden positives",
}


def main() -> None:
    """Draw the navigation and run the chosen page."""
    st.set_page_config(page_icon=STATIC / "icon.svg", layout="wide")
    st.html(STATIC / "app.css")
    st.logo(STATIC / "logo.svg", size="large")
    menus: dict[str, list[st.Page]] = {}
    for name, route in ROUTES.items():
        menus.setdefault(route.group, []).append(page(name, partial(show, name)))
    st.navigation(menus, position="top").run()


def show(name: str) -> None:
    """Draw the page in the folder ``name``."""
    route = ROUTES[name]
    st.set_page_config(page_title=route.title)
    restore_workspace(name)
    if not route.path:
        _welcome()
    if route.group == USE:
        warm_up()
    # A page registers its components on import, which needs a running server.
    with showing_input_errors():
        module = import_module(f"pages.{name}.page")
        getattr(module, "PAGE", module).show()
        if route.group == LEARN:
            from pages.lesson.download import show_download

            show_download(name)


def _welcome() -> None:
    """Say what PU Lab is for, on the page where a newcomer lands."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="welcome"):
        st.markdown(
            "**PU Lab** is for positive and unlabelled (PU) data, and imbalanced classes.",
            width="content",
        )
        for name, words in _WAYS_IN.items():
            st.page_link(page(name), label=words)


app = st.App(
    main,
    routes=[*ASSET_ROUTES, *STREAMLIT_ROUTES],
    lifespan=partial(lifespan, path=opening_path()),
    middleware=MIDDLEWARE,
    on_script_error=show_callback_error,
)
