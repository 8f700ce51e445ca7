"""Pictures of PMPU's error over many seeds.

They are plain dictionaries, since Plotly's classes take longer to check them than they take to run.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from plotly.colors import hex_to_rgb

from pages.convergence.runs import CURVE_TAUS, RATE_TAUS, Runs, Speed
from pu_core.pmpu import gamma
from pu_core.studies import theme

# The log axis ends here. A run may land exactly on the truth, which has no logarithm.
LEAST_ERROR = 0.01
SYMBOLS = ["circle", "square", "diamond", "triangle-up"]


def _layout(x_title: str, y_title: str, height: int, **y_axis: Any) -> dict[str, Any]:
    figure = theme.new_figure(x_title, y_title, height, template={}, dragmode=False, yaxis=y_axis)
    return figure.to_dict()["layout"]


_LOG_AXIS = {
    "type": "log",
    "range": np.log10([LEAST_ERROR * 0.8, 180]).tolist(),
    "tickvals": [LEAST_ERROR, 0.1, 1, 10, 100],
    "ticktext": [f"≤ {LEAST_ERROR}°", "0.1°", "1°", "10°", "100°"],
}
_CURVES = _layout("step", "error (log scale)", 370, **_LOG_AXIS)
_RATES = _layout("margin τ", "share of the error left by one step", 370, rangemode="tozero")
_FAILURE = _layout("step", "error", 330, rangemode="tozero", ticksuffix="°")


def _listed(values: ArrayLike) -> list:
    return np.asarray(values).round(5).tolist()


def _dashed(name: str, y: list, colour: str = theme.GUIDE, width: int = 2, **more: Any) -> dict:
    """Return a prediction's line."""
    line = {"color": colour, "width": width, "dash": "dash"}
    return {"y": y, "name": name, "legendgroup": name, "mode": "lines", "line": line, **more}


def _median_and_ribbon(quartiles: NDArray, name: str, colour: str, symbol: str) -> list[dict]:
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


def error_curves(speed: Speed) -> dict[str, Any]:
    """Return the error by iteration on a log scale for several τ, against γ(τ)^t."""
    traces, hover = [], "predicted: %{y:.2f}°"
    for tau, colour, symbol in zip(CURVE_TAUS, theme.SERIES[3::-1], SYMBOLS, strict=True):
        quartiles, name = np.maximum(speed.curves.quartiles(tau), LEAST_ERROR), f"τ = {tau:g}"
        predicted = _listed(quartiles[1, 0] * gamma(tau) ** np.arange(quartiles.shape[1]))
        traces += _median_and_ribbon(quartiles, name, colour, symbol)
        traces.append(_dashed(name, predicted, colour, showlegend=False, hovertemplate=hover))
    legend_entry = _dashed("predicted", [None])
    return {"data": [*traces, legend_entry], "layout": _CURVES}


def rate_curve(speed: Speed) -> dict[str, Any]:
    """Return the share of the error that the first step leaves, against γ(τ)."""
    taus = _listed(np.linspace(0, RATE_TAUS[-1], 61))
    predicted = _dashed("predicted, γ(τ)", _listed(gamma(taus)), width=3, x=taus)
    predicted["hovertemplate"] = "γ(%{x:.2f}) = %{y:.3f}<extra></extra>"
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


def broken_and_mended(named: dict[str, Runs]) -> dict[str, Any]:
    """Return the errors of two named experiments: a failure, then the same without its cause."""
    looks = [(theme.POSITIVE, "x"), (theme.LEARNER, "circle")]
    traces = []
    for (name, runs), look in zip(named.items(), looks, strict=True):
        traces += _median_and_ribbon(runs.quartiles(runs.taus[0]), name, *look)
    return {"data": traces, "layout": _FAILURE}
