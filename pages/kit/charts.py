"""Put a figure on a page, with the pictures' copy of Plotly. ``st.plotly_chart`` sends another."""

import plotly.graph_objects as go
import plotly.io
import streamlit as st

from pages.kit.picture import script_of
from pu_core.studies.theme import THEME

_BUTTONS_HEIGHT = 48
_HTML = '<div><div class="chart"></div></div>'
_SCRIPT = script_of("kit/static/chart.js", ".chart")


def show(figure: go.Figure | dict, alt: str, save_as: str | None = None) -> None:
    """Draw ``figure``; ``alt`` describes it to a screen reader.

    With ``save_as``, a file's name without its ending, buttons save it as PNG and SVG.
    """
    parts = figure if isinstance(figure, dict) else figure.to_dict()
    layout = {"height": 450, **parts["layout"], "template": None}  # the browser has its own
    text = plotly.io.to_json({"data": parts["data"], "layout": layout}, validate=False)
    mount = st.components.v2.component("pu_lab_chart", html=_HTML, js=_SCRIPT, isolate_styles=False)
    data = {"figure": text, "alt": alt, "theme": THEME, "saveAs": save_as}
    mount(data=data, height=int(layout["height"]) + (_BUTTONS_HEIGHT if save_as else 0))
