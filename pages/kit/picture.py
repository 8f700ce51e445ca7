"""An interactive picture: Python computes, and a script draws and takes gestures.

``Picture("demo")`` is made of ``demo.html``, ``demo.css`` and ``demo.js`` in ``pages/demo/``.
``static/picture.js`` describes the class that the script exports.
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pages.kit.server import assets
from pu_core.studies.theme import THEME


def script_of(module: str, selector: str) -> str:
    """Return a component's script, which gives the element at ``selector`` to a module's class."""
    return f"""
        const [kit, own] = {assets.importing("kit/static/picture.js", module, "plotly.min.js")};
        export default ({{ parentElement, data, setTriggerValue }}) => {{
          const send = (settings, page) =>
            setTriggerValue(page ? "leave" : "settings", page ? [page, settings] : settings);
          kit.showPicture(parentElement.querySelector("{selector}"), own.default, data, send);
        }};
    """


class Picture:
    def __init__(self, name: str, *styles: str) -> None:
        self.name = name
        self.html = assets.read(f"{name}/{name}.html")
        self.css = assets.read("kit/static/picture.css", *styles, f"{name}/{name}.css")
        self.js = script_of(f"{name}/{name}.js", ".picture")

    def show(self, data: Mapping[str, Any], changed: Callable[[dict], None]) -> list | None:
        """Draw the picture from ``data`` (JSON). ``changed`` hears the settings that it sends.

        Return another page's name and settings, if the picture has asked to go there.
        """
        # Plotly's styles do not reach into a shadow root.
        mount = st.components.v2.component(
            f"pu_lab_{self.name}", html=self.html, css=self.css, js=self.js, isolate_styles=False
        )
        return mount(
            key=self.name,
            data={**data, "theme": THEME, "offline": False},
            on_settings_change=lambda: changed(st.session_state[self.name]["settings"] or {}),
            on_leave_change=lambda: None,
        ).get("leave")
