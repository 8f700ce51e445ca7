"""The colours, markers and layout that every picture shares.

The colours are from Okabe and Ito's colour-blind-safe set, and read on light and dark alike.
Colour never stands alone: classes also differ in shape, and rules in dash.
"""

import html
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import plotly.graph_objects as go

POSITIVE = "#D55E00"
NEGATIVE = "#2C8FCB"
UNLABELLED = "#8A919C"
LEARNER = "#009E73"
HIGHLIGHT = "#E69F00"
GUIDE = "#808894"
BAND = "rgba(128, 136, 148, 0.16)"
SERIES = [LEARNER, NEGATIVE, POSITIVE, "#CC79A7", HIGHLIGHT, GUIDE]

SYMBOLS = {"positive": "triangle-up", "negative": "square", "unlabelled": "circle"}
RULE_COLOURS = {"uniform": GUIDE, "count": "#CC79A7", "density": LEARNER}
RULE_DASHES = {"uniform": "dot", "count": "dash", "density": "solid"}

PLOTLY_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage", "resetScale2d"]],
}

# What every picture in the browser is sent.
THEME = {
    "positive": POSITIVE,
    "negative": NEGATIVE,
    "unlabelled": UNLABELLED,
    "learner": LEARNER,
    "highlight": HIGHLIGHT,
    "guide": GUIDE,
    "band": BAND,
    "series": SERIES,
    "symbols": SYMBOLS,
    "ruleColours": RULE_COLOURS,
    "ruleDashes": RULE_DASHES,
    "plotlyConfig": PLOTLY_CONFIG,
}


def rule_line(rule: str) -> dict[str, str]:
    """Return the look of a rule. Any but the paper's three stands out from them."""
    return {"color": RULE_COLOURS.get(rule, HIGHLIGHT), "dash": RULE_DASHES.get(rule, "dashdot")}


def new_figure(x_title: str, y_title: str, height: int = 380, **layout: Any) -> "go.Figure":
    """Return an empty figure with titled axes, type large enough to project and a legend above."""
    import plotly.graph_objects as go  # Slow to load, and the colours are wanted without it.

    axis = {"title_font_size": 15, "tickfont_size": 14, "automargin": True, "zeroline": False}
    figure = go.Figure()
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        font_size=14,
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0, "font_size": 14},
        xaxis={"title_text": x_title, **axis},
        yaxis={"title_text": y_title, **axis},
    )
    return figure.update_layout(**layout)


def plain(text: object) -> str:
    """Return a user's text so that Plotly shows it as written."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")
