"""Pictures of PMPU's error over many seeds.

They are plain dictionaries, since Plotly's classes take longer to check them than they take to run.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from plotly.colors import hex_to_rgb

from pages.convergence.runs import CURVE_TAUS, RATE_TAUS, Speed
from pu_core.pmpu import gamma
from pu_core.studies import theme

Figure = dict[str, Any]

# The log axis ends here. A run may land exactly on the truth, which has no logarithm.
LEAST_ERROR = 0.01
TAU_COLOURS = dict(zip(CURVE_TAUS, theme.SERIES[3::-1], strict=True))
TAU_SYMBOLS = dict(zip(CURVE_TAUS, ["circle", "square", "diamond", "triangle-up"], strict=True))


def _layout(x_title: str, y_title: str, height: int, **layout: Any) -> dict[str, Any]:
    figure = theme.new_figure(x_title, y_title, height, template={}, dragmode=False, **layout)
    return figure.to_dict()["layout"]


_TICKS = [LEAST_ERROR, 0.1, 1, 10, 100]
_CURVES = _layout(
    "step",
    "error (log scale)",
    370,
    yaxis_type="log",
    yaxis_range=np.log10([LEAST_ERROR * 0.8, 180]).tolist(),
    yaxis_tickvals=_TICKS,
    yaxis_ticktext=[f"≤ {_TICKS[0]}°", *(f"{tick}°" for tick in _TICKS[1:])],
)
_RATES = _layout("margin τ", "share of the error left by one step", 370, yaxis_rangemode="tozero")
_FAILURE = _layout("step", "error", 330, yaxis_rangemode="tozero", yaxis_ticksuffix="°")


def _listed(values: ArrayLike) -> list:
    return np.asarray(values).round(5).tolist()


def _dashed(colour: str, width: float = 2) -> dict[str, Any]:
    return {"mode": "lines", "line": {"color": colour, "width": width, "dash": "dash"}}


def _spread(quartiles: NDArray, name: str, colour: str, symbol: str) -> list[dict[str, Any]]:
    """Return a median by iteration, on a ribbon that holds the middle half of the runs."""
    low, median, high = _listed(quartiles)
    t = list(range(quartiles.shape[1]))
    ribbon = {
        "x": t + t[::-1],
        "y": high + low[::-1],
        "fill": "toself",
        "fillcolor": "rgba({}, {}, {}, 0.18)".format(*hex_to_rgb(colour)),
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "y": median,
        "mode": "lines+markers",
        "line": {"color": colour, "width": 3},
        "marker": {"symbol": symbol, "size": 8},
        "hovertemplate": "%{y:.2f}° after %{x} steps",
    }
    return [{**trace, "name": name, "legendgroup": name} for trace in (ribbon, line)]


def error_curves(speed: Speed) -> Figure:
    """Return the error by iteration on a log scale for several τ, against γ(τ)^t."""
    traces = []
    for tau in CURVE_TAUS:
        quartiles, name = np.maximum(speed.curves.quartiles(tau), LEAST_ERROR), f"τ = {tau:g}"
        predicted = {
            "y": _listed(quartiles[1, 0] * gamma(tau) ** np.arange(quartiles.shape[1])),
            "name": name,
            "legendgroup": name,
            "showlegend": False,
            "hovertemplate": "predicted: %{y:.2f}°",
            **_dashed(TAU_COLOURS[tau]),
        }
        traces += [*_spread(quartiles, name, TAU_COLOURS[tau], TAU_SYMBOLS[tau]), predicted]
    key = {"x": [None], "y": [None], "name": "predicted", **_dashed(theme.GUIDE)}
    return {"data": [*traces, key], "layout": _CURVES}


def rate_curve(speed: Speed) -> Figure:
    """Return the share of the error that the first step leaves, against γ(τ)."""
    taus = np.linspace(0, RATE_TAUS[-1], 61)
    predicted = {
        "x": _listed(taus),
        "y": _listed(gamma(taus)),
        "name": "predicted, γ(τ)",
        "hovertemplate": "γ(%{x:.2f}) = %{y:.3f}<extra></extra>",
        **_dashed(theme.GUIDE, 3),
    }
    low, median, high = speed.rates()
    bars = {"array": _listed(high - median), "arrayminus": _listed(median - low)}
    measured = {
        "x": _listed(RATE_TAUS),
        "y": _listed(median),
        "error_y": {**bars, "width": 0, "thickness": 2.5},
        "name": "measured",
        "mode": "markers",
        "marker": {"color": theme.LEARNER, "size": 11},
        "hovertemplate": "%{y:.3f} at τ = %{x}",
    }
    return {"data": [predicted, measured], "layout": _RATES}


def broken_and_mended(quartiles: Mapping[str, NDArray]) -> Figure:
    """Return two named sets of error quartiles: a failure, then the same without its cause."""
    looks = [(theme.POSITIVE, "x"), (theme.LEARNER, "circle")]
    traces = []
    for (name, values), look in zip(quartiles.items(), looks, strict=True):
        traces += _spread(values, name, *look)
    return {"data": traces, "layout": _FAILURE}
