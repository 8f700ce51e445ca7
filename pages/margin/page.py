"""Why the margin matters: Figure 1 of Gong et al., alive."""

import streamlit as st

from pages.kit.links import try_this
from pages.kit.routes import ROUTES, next_page
from pages.margin.settings import LINK, PLAYER, PROMPTS, experiment_in, replay

TITLE = ROUTES["margin"].title
LEAD = (
    "A few points are known positives; the rest have no label. Can a learner find the boundary? "
    "Only if a gap, the margin, gives it away."
)


def show() -> None:
    settings = LINK.read()
    with st.sidebar:
        LINK.widget("retrain")
        for name in ("size", "known", "noise", "start"):
            LINK.widget(name)
        LINK.widget("learner_tau", disabled=settings.retrain)
        for name in ("share", "iterations", "seed", "balanced"):
            LINK.widget(name)
        LINK.reset_button()

    st.title(TITLE, anchor=False)
    st.markdown(LEAD)
    runs = replay(experiment_in(settings))
    PLAYER.show(LINK, runs)

    try_this(LINK, PROMPTS)

    how, why, labels = st.columns(3, gap="medium")
    how.markdown(
        """
### What turns the boundary?
The **margin τ** (tau) is the width of an empty band between the classes. **PMPU**, short for
positive-margin-based learning from positive and unlabelled data, bets that there is one.

It lays a band of its own along its boundary and samples some points. Any that fall in that band
contradict the bet, and the boundary turns towards them. When the band is empty, it stops.
"""
    )
    why.markdown(
        """
### Why does the Gaussian wander?
A plain Gaussian cloud looks the same from every direction, so the band is equally full at any
angle. The pushes from its two ends cancel, but for the luck of the sample.

The boundary follows that luck. A wide band holds more points and takes longer steps, so it can
flip right round. No step is any wiser about the truth.
"""
    )
    labels.markdown(
        """
### What do the labels do?
Known positives set only the start. After that PMPU reads no label: it learns from the shape of
the unlabelled points.

Choose a starting angle and the number of known positives changes nothing. Let the paper's rule
fit the start, and more of them give a better first guess.
"""
    )

    with st.expander("The update, as a formula"):
        st.markdown(
            r"""
The boundary is the line $x \cdot w = 0$, and the **error** is the angle between $w$ and the true
direction $w^*$. Each step samples $m$ unlabelled points and labels them twice: $y = +1$ where
$x \cdot w \ge 0$, and $\hat y = +1$ only where $x \cdot w \ge \tau$ (otherwise both are $-1$).
The paper calls the stricter labelling **shrinkage**. The two differ just inside the band, so

$$
w \leftarrow \operatorname{normalise}\Big(w - \frac{X^\top (y - \hat y)}{\lambda_\tau m}\Big)
= \operatorname{normalise}\Big(w - \frac{2}{\lambda_\tau m} \sum_{0 \le x \cdot w < \tau} x\Big),
$$

where $\lambda_\tau$ is the points' mean distance from the true boundary. This is Algorithm 1 of
Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning* (AAAI 2018).
"""
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the player",
            lambda: PLAYER.standalone(TITLE, LEAD, settings, runs),
            "pu-lab-player.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(
            "One HTML file that needs no network and no Python. To share this very picture "
            "instead, pause it and copy the address."
        )

    next_page("convergence")
