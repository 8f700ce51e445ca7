"""The map of final errors, as a table whose cells are buttons: they work by keyboard and touch."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pu_core.figures.convergence import error_colours
from pu_core.studies.convergence import MAP_ROWS, MAP_TAUS, Cell, map_row
from pu_core.studies.margin import Experiment
from pu_core.ui.assets import read_static

_ROW_FORMATS = {"size": "{:,}", "noise": "{:.0%}", "dimension": "{}"}
_mount = st.components.v2.component(
    "pu_lab_error_map",
    html="<table></table>",
    css=read_static("error_map.css"),
    js=read_static("error_map.js"),
)


def error_map(
    experiment: Experiment, dimension: int, varied: str, title: str, progress: DeltaGenerator
) -> Cell | None:
    """Compute and draw the map over τ and the setting ``varied``. Return a cell just clicked."""
    values = MAP_ROWS[varied]
    cells = []
    for done, value in enumerate(values):
        progress.progress(done / len(values), f"Running row {done + 1} of {len(values)}")
        cells.append(map_row(experiment, dimension, varied, value))
    progress.empty()

    rows = [
        {"label": _ROW_FORMATS[varied].format(value), "cells": [_describe(cell) for cell in row]}
        for value, row in zip(values, cells, strict=True)
    ]
    data = {"title": title, "taus": MAP_TAUS, "rows": rows}
    clicked = _mount(key="error_map", data=data, on_cell_change=lambda: None).cell
    by_place = {(r, c): cell for r, row in enumerate(cells) for c, cell in enumerate(row)}
    return by_place.get(tuple(clicked or ()))


def _describe(cell: Cell) -> dict[str, Any]:
    background, colour = error_colours(cell.error)
    return {
        "text": f"{cell.error:.{1 if cell.error < 9.95 else 0}f}°",
        "style": {"background": background, "color": colour},
        "playable": cell.dimension == 2,
    }
