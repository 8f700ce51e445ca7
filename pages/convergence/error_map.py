"""The map of final errors, as a table whose cells are buttons: they work by keyboard and touch."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.convergence.figures import error_colours
from pages.convergence.runs import MAP_ROWS, MAP_TAUS, Cell, map_row
from pages.kit.assets import read
from pages.margin.experiment import Experiment

_ROW_FORMATS = {"size": "{:,}", "noise": "{:.0%}", "dimension": "{}"}
_mount = st.components.v2.component(
    "pu_lab_error_map",
    html="<table></table>",
    css=read("convergence/error_map.css"),
    js=read("convergence/error_map.js"),
)
# When a class opens the page together, one visitor computes each row and the rest wait for it.
_row = st.cache_resource(max_entries=64, show_spinner=False)(map_row)


def error_map(
    experiment: Experiment, dimension: int, varied: str, title: str, progress: DeltaGenerator
) -> Cell | None:
    """Draw the map over τ and the setting ``varied``. Return a cell just clicked.

    The map costs more than all the rest of its page, so after a change it is left as it was,
    greyed out, until the visitor can see it.
    """
    wanted, values = (experiment, dimension, varied), MAP_ROWS[varied]
    drawn_for, cells = st.session_state.get("error_map.cells", (None, []))
    if st.session_state.get("error_map.seen") or not drawn_for or drawn_for[2] != varied:
        cells = []
        for done, value in enumerate(values):
            progress.progress(done / len(values), f"Running row {done + 1} of {len(values)}")
            cells.append(_row(experiment, dimension, varied, value))
        progress.empty()
        drawn_for = wanted
        st.session_state.update({"error_map.cells": (wanted, cells), "error_map.seen": False})

    rows = [
        {"label": _ROW_FORMATS[varied].format(value), "cells": [_describe(cell) for cell in row]}
        for value, row in zip(values, cells, strict=True)
    ]
    clicked = _mount(
        key="error_map",
        data={"title": title, "taus": MAP_TAUS, "rows": rows, "stale": drawn_for != wanted},
        on_cell_change=lambda: None,
        on_seen_change=lambda: st.session_state.update({"error_map.seen": True}),
    ).cell
    by_place = {(r, c): cell for r, row in enumerate(cells) for c, cell in enumerate(row)}
    return by_place.get(tuple(clicked or ()))


def _describe(cell: Cell) -> dict[str, Any]:
    background, colour = error_colours(cell.error)
    return {
        "text": f"{cell.error:.{1 if cell.error < 9.95 else 0}f}°",
        "style": {"background": background, "color": colour},
        "playable": cell.dimension == 2,
    }
