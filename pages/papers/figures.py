"""The charts behind the papers' claims."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from pu_core.studies import theme
from pu_core.studies.papers.claims import Chart
from pu_core.studies.papers.density import RULES
from pu_core.studies.papers.pmpu_claims import ALL_LABELS, LRPU, OURS, PAPER, START

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
_PATTERNS = ("", "/", ".", "x")
_COLOURS = {
    **{title: theme.RULE_COLOURS.get(rule, theme.HIGHLIGHT) for rule, title in RULES.items()},
    **dict(zip(OURS, (theme.POSITIVE, theme.NEGATIVE, theme.LEARNER), strict=True)),
    "Ours": theme.POSITIVE,
    LRPU: theme.RULE_COLOURS["count"],
    PAPER: theme.GUIDE,
    START: theme.HIGHLIGHT,
    ALL_LABELS: theme.GUIDE,
}
_DASHES = {PAPER: "dash", START: "dot", ALL_LABELS: "dot"}
_MAX_MARKERS = 8
_BAR_PIXELS = 21


def panel(chart: Chart, title: str) -> go.Figure:
    """Draw one of ``chart``'s panels."""
    table = chart.panels[title]
    taken = {_COLOURS.get(name) for name in table}
    spare = cycle([colour for colour in theme.SERIES if colour not in taken] or theme.SERIES)
    colours = [_COLOURS.get(name) or next(spare) for name in table]
    return (_bars if chart.kind == "bars" else _lines)(chart, table, colours)


def _bars(chart: Chart, table: pd.DataFrame, colours: list[str]) -> go.Figure:
    """The bars lie down, so that each has room for its value however narrow the screen is."""
    figure = theme.new_figure(chart.y_title, "", 110 + _BAR_PIXELS * table.size, bargap=0.15)
    low, high = min(table.min(axis=None), 0), max(table.max(axis=None), 0)
    for (name, values), colour, shape in zip(table.items(), colours, _PATTERNS, strict=False):
        pattern = {"shape": shape, "solidity": 0.12, "fillmode": "overlay"}
        figure.add_bar(
            name=name,
            x=values.tolist(),
            y=table.index.tolist(),
            orientation="h",
            marker={"color": colour, "pattern": pattern},
            texttemplate="%{x:+.1f}" if low else "%{x:.1f}",
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
        )
    room = 0.3 * (high - low)
    figure.update_xaxes(range=[low - room if low else 0, high + room], hoverformat=".2f")
    return figure.update_yaxes(type="category", autorange="reversed", ticklabelstandoff=6)


def _lines(chart: Chart, table: pd.DataFrame, colours: list[str]) -> go.Figure:
    figure = theme.new_figure(chart.x_title, chart.y_title, hovermode="x unified")
    for (name, values), colour, symbol in zip(table.items(), colours, cycle(_SYMBOLS)):
        figure.add_scatter(
            name=name,
            x=table.index.tolist(),
            y=values.tolist(),
            mode="lines" if name == ALL_LABELS else "lines+markers",
            line={"color": colour, "width": 2.5, "dash": _DASHES.get(name, "solid")},
            marker={"symbol": symbol, "size": 9, "maxdisplayed": _MAX_MARKERS},
        )
    if isinstance(table.index[0], str):
        figure.update_xaxes(type="category")
    if chart.log_x:
        figure.update_xaxes(type="log", tickvals=table.index.tolist(), tickformat=",")
    if chart.log_y:
        figure.update_yaxes(type="log", dtick="D2", tickformat="~g")
    if chart.one_scale:
        every = pd.concat(chart.panels.values())
        figure.update_yaxes(range=[every.min(axis=None) - 1, every.max(axis=None) + 1])
    if table.min(axis=None) < 0:
        figure.add_hline(0, line={"color": theme.GUIDE, "width": 1})
    return figure.update_yaxes(hoverformat=".4~g")
