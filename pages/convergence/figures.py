"""Pictures of PMPU's error over many seeds."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.colors import hex_to_rgb, sample_colorscale

from pages.convergence.runs import CURVE_TAUS, Runs
from pu_core.pmpu import gamma
from pu_core.studies import theme

# The log axis ends here. A run may land exactly on the truth, which has no logarithm.
LEAST_ERROR = 0.01
TAU_COLOURS = dict(zip(CURVE_TAUS, theme.SERIES[3::-1], strict=True))
TAU_SYMBOLS = dict(zip(CURVE_TAUS, ["circle", "square", "diamond", "triangle-up"], strict=True))
HEIGHT = 390


def _add_spread(figure: go.Figure, quartiles: NDArray, name: str, colour: str, symbol: str) -> None:
    """Add a median by iteration, on a ribbon that holds the middle half of the runs."""
    low, median, high = quartiles
    t = np.arange(len(median))
    figure.add_scatter(
        x=np.r_[t, t[::-1]],
        y=np.r_[high, low[::-1]],
        fill="toself",
        fillcolor="rgba({}, {}, {}, 0.18)".format(*hex_to_rgb(colour)),
        mode="none",
        hoverinfo="skip",
        legendgroup=name,
        showlegend=False,
    )
    figure.add_scatter(
        x=t,
        y=median,
        name=name,
        legendgroup=name,
        mode="lines+markers",
        line={"color": colour, "width": 3},
        marker={"symbol": symbol, "size": 8},
        hovertemplate="%{y:.2f}° after %{x} steps",
    )


def error_curves(runs: Runs) -> go.Figure:
    """Return the error by iteration on a log scale for several τ, against γ(τ)^t."""
    figure = theme.new_figure("iteration", "error (log scale)", HEIGHT)
    for tau in CURVE_TAUS:
        quartiles, name = np.maximum(runs.quartiles(tau), LEAST_ERROR), f"τ = {tau:g}"
        _add_spread(figure, quartiles, name, TAU_COLOURS[tau], TAU_SYMBOLS[tau])
        t = np.arange(quartiles.shape[1])
        figure.add_scatter(
            x=t,
            y=quartiles[1, 0] * gamma(tau) ** t,
            name=name,
            legendgroup=name,
            showlegend=False,
            mode="lines",
            line={"color": TAU_COLOURS[tau], "width": 2, "dash": "dash"},
            hovertemplate="predicted: %{y:.2f}°",
        )
    key = {"color": theme.GUIDE, "width": 2, "dash": "dash"}
    figure.add_scatter(x=[None], y=[None], name="predicted", mode="lines", line=key)
    ticks = [LEAST_ERROR, 0.1, 1, 10, 100]
    figure.update_yaxes(
        type="log",
        range=np.log10([LEAST_ERROR * 0.8, 180]),
        tickvals=ticks,
        ticktext=[f"≤ {ticks[0]}°", *(f"{tick}°" for tick in ticks[1:])],
    )
    return figure.update_xaxes(range=[-0.4, t[-1] + 0.4])


def rate_curve(runs: Runs) -> go.Figure:
    """Return the share of the error that the first step leaves, against γ(τ)."""
    figure = theme.new_figure("margin τ", "share of the error left by one step", HEIGHT)
    taus = np.linspace(0, runs.taus[-1], 61)
    figure.add_scatter(
        x=taus,
        y=gamma(taus),
        name="predicted, γ(τ)",
        mode="lines",
        line={"color": theme.GUIDE, "width": 3, "dash": "dash"},
        hovertemplate="γ(%{x:.2f}) = %{y:.3f}<extra></extra>",
    )
    low, median, high = runs.rates()
    figure.add_scatter(
        x=runs.taus,
        y=median,
        error_y={"array": high - median, "arrayminus": median - low, "width": 0, "thickness": 2.5},
        name="measured",
        mode="markers",
        marker={"color": theme.LEARNER, "size": 11},
        hovertemplate="%{y:.3f} at τ = %{x}",
    )
    return figure.update_yaxes(rangemode="tozero")


def broken_and_mended(quartiles: Mapping[str, NDArray]) -> go.Figure:
    """Return two named sets of error quartiles: a failure, then the same without its cause."""
    figure = theme.new_figure("iteration", "error", 340)
    looks = [(theme.POSITIVE, "x"), (theme.LEARNER, "circle")]
    for (name, values), look in zip(quartiles.items(), looks, strict=True):
        _add_spread(figure, values, name, *look)
    return figure.update_yaxes(rangemode="tozero", ticksuffix="°")


@lru_cache(maxsize=4096)  # Plotly takes longer to colour a map than its page takes to draw.
def error_colours(error: float) -> tuple[str, str]:
    """Return the background and the text colour of a map cell: the darker, the further off."""
    darkness = float(np.interp(np.log10(max(error, LEAST_ERROR)), np.log10([0.3, 60]), [0, 1]))
    background = sample_colorscale("YlGnBu", 0.08 + 0.92 * darkness)[0]
    return background, "white" if darkness > 0.57 else "black"
