"""An interactive picture: Python computes, and a script in ``static/`` draws and takes gestures.

``Picture("demo", "Demo", ["demo.js"])`` joins ``demo.html``, ``demo.css`` and the scripts to the
shared ``pen.js``, ``stage.js``, ``snapshot.js`` and ``picture.js``. The scripts become one module,
so they need no imports. ``picture.js`` describes the class, here ``Demo``, that they must define.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from string import Template
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from pages.kit.assets import PLOTLY_JS, STATIC, read_static
from pages.kit.links import Link
from pu_core.studies import theme

SHARED_SCRIPTS = ("pen.js", "stage.js", "snapshot.js", "picture.js")
THEME = {
    "positive": theme.POSITIVE,
    "negative": theme.NEGATIVE,
    "unlabelled": theme.UNLABELLED,
    "learner": theme.LEARNER,
    "highlight": theme.HIGHLIGHT,
    "guide": theme.GUIDE,
    "band": theme.BAND,
    "series": theme.SERIES,
    "symbols": theme.SYMBOLS,
    "ruleColours": theme.RULE_COLOURS,
    "ruleDashes": theme.RULE_DASHES,
    "plotlyConfig": theme.PLOTLY_CONFIG,
}


def pack_floats(values: ArrayLike) -> str:
    """Return numbers as compact text, for ``unpackFloats`` in the browser."""
    return base64.b64encode(np.asarray(values, dtype="<f4").tobytes()).decode()


def pack_flags(values: ArrayLike) -> str:
    """Return booleans as compact text, for ``unpackFlags`` in the browser."""
    return base64.b64encode(np.packbits(np.asarray(values)).tobytes()).decode()


class Picture:
    """A component built from static files. Make it once, at the top level of a ``ui`` module."""

    def __init__(self, name: str, main_class: str, scripts: Sequence[str]) -> None:
        self.name = name
        folder = STATIC.parents[1] / name
        self._html = read_static(f"{name}.html", folder=folder)
        self._css = read_static("picture.css") + read_static(f"{name}.css", folder=folder)
        self._js = read_static(*SHARED_SCRIPTS) + read_static(*scripts, folder=folder)
        self._js += f"\nconst show = (component) => showPicture(component, {main_class});\n"
        self._mount = st.components.v2.component(
            f"pu_lab_{name}",
            html=self._html,
            css=self._css,
            js=self._js + "export default show;\n",
            # Plotly's styles do not reach into a shadow root.
            isolate_styles=False,
        )

    def show(self, link: Link, data: Mapping[str, Any]) -> None:
        """Draw the picture from ``data`` (JSON) and the page's settings, which it may change."""
        visit = link.visit
        self._mount(
            key=self.name,
            data=_message(visit.settings, data, visit.revision, visit.prompted),
            on_settings_change=lambda: link.change(st.session_state[self.name]["settings"] or {}),
        )

    def standalone(self, title: str, lead: str, settings: Any, data: Mapping[str, Any]) -> str:
        """Return the picture as one HTML page that needs neither a network nor Python."""
        return Template(read_static("standalone.html")).substitute(
            title=title,
            lead=lead,
            css=self._css,
            html=self._html,
            plotly=PLOTLY_JS.read_text(encoding="utf-8"),
            js=self._js,
            data=json.dumps(_message(settings, data)).replace("<", "\\u003c"),
        )


def _message(
    settings: Any, data: Mapping[str, Any], revision: int = 0, prompted: bool = False
) -> dict[str, Any]:
    shared = {"settings": asdict(settings), "revision": revision, "prompted": prompted}
    return {**data, **shared, "theme": THEME}
