"""The charts behind the papers' claims."""

from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from pu_core.studies import theme
from pu_core.studies.papers.claims import Chart, Series
from pu_core.studies.papers.pmpu_views import FULLY_LABELLED, PAPER, START
from pu_core.studies.papers.variants import MAIN

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
_PATTERNS = ("", "/", ".", "x")
_COLOURS = theme.RULE_COLOURS | {
    "inverted": theme.HIGHLIGHT,
    MAIN["paper_tau"].title: theme.POSITIVE,
    MAIN["no_tau"].title: theme.NEGATIVE,
    MAIN["guarded"].title: theme.LEARNER,
    "LRPU": theme.RULE_COLOURS["count"],
    PAPER: theme.GUIDE,
    START: theme.HIGHLIGHT,
    FULLY_LABELLED: theme.GUIDE,
}
_DASHES = {PAPER: "dash", START: "dot", FULLY_LABELLED: "dot"}
_MAX_MARKERS = 8


def panel(chart: Chart, title: str, height: int = 380) -> go.Figure:
    """Draw one of ``chart``'s panels."""
    series = chart.panels[title]
    figure = theme.new_figure(chart.x_title, chart.y_title, height, hovermode="x unified")
    taken = {_COLOURS.get(one.name) for one in series}
    spare = cycle([colour for colour in theme.SERIES if colour not in taken] or theme.SERIES)
    for index, one in enumerate(series):
        colour = _COLOURS.get(one.name) or next(spare)
        figure.add_trace((_bars if chart.kind == "bars" else _line)(one, colour, index))

    if isinstance(series[0].x[0], str):
        figure.update_xaxes(type="category")
    if chart.log_x:
        figure.update_xaxes(type="log", tickvals=series[0].x, tickformat=",")
    if chart.log_y:
        figure.update_yaxes(type="log", dtick="D2", tickformat="~g")
    if chart.kind == "bars":
        figure.update_layout(uniformtext={"minsize": 11, "mode": "hide"}, bargap=0.15)
    if min(min(one.y) for one in series) < 0:
        figure.add_hline(0, line={"color": theme.GUIDE, "width": 1})
    return figure.update_yaxes(hoverformat=".4~g")


def share_y_range(figures: list[go.Figure]) -> None:
    """Put panels on one scale, so that they can be compared by eye."""
    values = [y for figure in figures for trace in figure.data for y in trace.y]
    room = 0.04 * (max(values) - min(values))
    for figure in figures:
        figure.update_yaxes(range=[min(values) - room, max(values) + room])


def _points(series: Series) -> dict[str, Any]:
    return {"name": series.name, "x": list(series.x), "y": list(series.y)}


def _bars(series: Series, colour: str, index: int) -> go.Bar:
    pattern = {"shape": _PATTERNS[index % len(_PATTERNS)], "solidity": 0.12, "fillmode": "overlay"}
    small = max(map(abs, series.y)) < 30
    return go.Bar(
        **_points(series),
        marker={"color": colour, "pattern": pattern},
        texttemplate="%{y:+.1f}" if small else "%{y:.0f}",
        textposition="outside",
        textangle=0,
        cliponaxis=False,
    )


def _line(series: Series, colour: str, index: int) -> go.Scatter:
    marked = series.name != FULLY_LABELLED
    return go.Scatter(
        **_points(series),
        mode="lines+markers" if marked else "lines",
        line={"color": colour, "width": 2.5, "dash": _DASHES.get(series.name, "solid")},
        marker={"symbol": _SYMBOLS[index % len(_SYMBOLS)], "size": 9, "maxdisplayed": _MAX_MARKERS},
    )
