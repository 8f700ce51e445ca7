"""How fast, and when it fails: PMPU over many seeds."""

from dataclasses import asdict, replace

import streamlit as st

from pages.convergence.error_map import error_map
from pages.convergence.runs import CURVE_RUNS, MAP_RUNS
from pages.convergence.settings import (
    FAILURES,
    LINK,
    PROMPTS,
    VARIED,
    failure_figure,
    runs_of,
    speed_figures,
    watch,
)
from pages.kit import charts
from pages.kit.links import try_this
from pages.kit.routes import ROUTES, next_page
from pages.margin import settings as player


def show() -> None:
    settings = LINK.read()
    experiment = settings.experiment
    with st.sidebar:
        for name in ("size", "noise", "dimension", "start", "seed"):
            LINK.widget(name)
        LINK.reset_button()

    st.title(ROUTES["convergence"].title, anchor=False)
    st.markdown(
        "Each step of PMPU leaves about the same share of the **error**, its angle from the true "
        "boundary. The wider the **margin τ**, the gap between the classes, the smaller that "
        "share. Theory calls it the **rate γ(τ)**."
    )
    with st.spinner(f"Running {CURVE_RUNS} samples at each τ"):
        curves, rates = speed_figures(experiment, settings.dimension)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        charts.show(
            curves, "Error by iteration on a log scale for four margins, measured and predicted"
        )
    with right:
        charts.show(
            rates, "The share of the error left by the first step against τ, measured and predicted"
        )
    st.caption(
        f"Medians of {CURVE_RUNS} random samples; ribbons and bars hold the middle half. A "
        "constant rate is a straight line on the log scale. The prediction is for small errors, "
        "so a far start lags it, and the curves level off where a finite sample can place the "
        "boundary no better."
    )
    try_this(LINK, PROMPTS)

    with st.expander("Where γ(τ) comes from"):
        st.markdown(
            r"""
Write $\varphi$ for the standard normal density, and tilt the boundary by a small angle $\theta$.
Its band then catches two thin wedges: negatives at one end, from the lower edge of the gap, and
positives at the other, from the upper edge.

A distance $u$ along the boundary, each wedge is $\theta |u|$ thick. The points' density is
$\varphi(0)/Z$ at the lower edge and $\varphi(\tau)/Z$ at the upper, where $Z$ is the share of the
Gaussian that was kept. Each point pushes by $2|u|/\lambda_\tau$, and $u^2$ sums to $\tfrac12$ over
either end. The negatives turn the boundary back and the positives turn it further:

$$
\theta' = \theta - \frac{\varphi(0) - \varphi(\tau)}{Z \lambda_\tau}\,\theta,
\qquad \lambda_\tau = \frac{\varphi(0) + \varphi(\tau)}{Z}.
$$

So after $t$ steps the error is $\gamma(\tau)^t$ of what it was, with

$$
\gamma(\tau) = \frac{2\varphi(\tau)}{\varphi(0) + \varphi(\tau)} = \frac{2}{1 + e^{\tau^2/2}}.
$$

The paper states only the order of this rate, $C e^{-c\tau^2}$. The update works because the
gap's negative edge is the denser one: were it the thinner, $\gamma$ would pass 1.
"""
        )

    st.header("When is the margin enough?", anchor=False)
    st.markdown(
        f"The error after {experiment.iterations} steps, as the median of {MAP_RUNS} samples. Pale "
        "cells found the boundary and dark ones did not. **Click a two-dimensional cell to watch "
        "that run.**"
    )
    choice, status = st.columns([3, 2], vertical_alignment="bottom")
    with choice:
        LINK.widget("map")
    cell = error_map(
        experiment, settings.dimension, settings.map, VARIED[settings.map], status.empty()
    )
    if cell:
        watch(player.Settings(**asdict(cell.experiment), tau=cell.tau))
    if settings.dimension > 2 and settings.map != "dimension":
        st.caption("The player shows two dimensions. Set Dimension to 2 to open these runs.")

    st.header("How can you break it?", anchor=False)
    LINK.widget("failure")
    failure = FAILURES[settings.failure]
    picture, words = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with picture:
        charts.show(failure_figure(failure, settings.seed), f"Error by iteration: {failure.label}")
    with words:
        st.markdown(f"**{failure.label}.** {failure.claim}")
        seed, _ = runs_of(failure.broken, settings.seed).median_run(failure.broken.tau)
        if st.button("Watch a typical run", type="primary", icon=":material/play_arrow:"):
            watch(replace(failure.broken, seed=seed))
        st.caption("These runs take only the seed from the sidebar.")

    next_page("one_c_or_two")
