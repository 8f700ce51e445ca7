"""A playground for the density paper: move points and watch three rules set C+ and C−."""

from dataclasses import replace

import streamlit as st

from pages.kit.links import try_this
from pages.kit.routes import ROUTES, next_page
from pages.one_c_or_two.settings import LINK, PICTURE, PRESETS, PROMPTS, picture_data


def show() -> None:
    settings = LINK.read()

    with st.sidebar:
        LINK.widget("C")
        LINK.controls["ratio"].draw(
            "one-c-or-two.ratio",
            settings.ratio,
            lambda ratio: LINK.change({"ratio": ratio, "rule": "free"}),
            False,
        )
        LINK.widget("kernel")
        # Edits name drawn points by their place in the sample, which these three change.
        LINK.widget("positives", resets=["edits"])
        LINK.widget("negatives", resets=["edits"])
        LINK.widget("positive_spread")
        LINK.widget("negative_spread")
        LINK.widget("gap")
        LINK.widget("seed", resets=["edits"])
        LINK.reset_button()

    st.title(ROUTES["one_c_or_two"].title, anchor=False)
    st.markdown(
        "An SVM pays a price **C** for each point on the wrong side of its margin. "
        "Should both classes pay the same? **Drag a point.**"
    )

    # A preset stays lit while only its points and the way of fitting them change.
    ways = {
        name: getattr(settings, name) for name in ("C", "kernel", "rule", "ratio", "seed", "edits")
    }
    current = next((p for p in PRESETS if replace(p.settings, **ways) == settings), None)
    with st.container(horizontal=True, gap="xsmall"):
        for preset in PRESETS:
            st.button(
                preset.label,
                type="primary" if preset is current else "secondary",
                on_click=LINK.open,
                args=[preset.settings],
                help=preset.claim,
            )

    PICTURE.show(LINK, picture_data(settings))
    if current:
        st.markdown(f"**{current.label}.** {current.claim}")

    try_this(LINK, PROMPTS)

    st.subheader("How to read the picture", anchor=False)
    st.markdown(
        """
- The **boundary** is where the SVM's score f(x) is 0. Its **margins** are where f(x) = ±1.
- **Slack** is how far a point falls short of its own margin. A positive pays C+ for each unit
  of it and a negative pays C−.
- **Support vectors** are the points that hold the boundary in place. Each pushes with a force
  **α**, shown by its size. A ringed point is **at its bound**: α = C+ or C−, the most it may push.
- The **uniform** rule charges both classes alike. The **count** rule charges the smaller class
  more. The **density** rule charges the sparser class more: the one with more room per point
  between its **nearest** and **farthest** member, measured from the uniform boundary.
- **Recall** is the share of positives found, **precision** the share of alarms that are right,
  and **F1** balances the two. They are measured on fresh points from the same two clouds, so
  your edits change the boundary and not the exam.
"""
    )
    with st.expander("The formulas"):
        st.latex(r"\min_{w,b}\ \tfrac12\lVert w\rVert^2 + C_+\sum_{+}\xi_i + C_-\sum_{-}\xi_i")
        st.latex(r"\xi_i = \max\bigl(0,\ 1 - y_i f(x_i)\bigr)")
        st.markdown("Each rule chooses the ratio ρ = C+/C−, and the two penalties average to C:")
        st.latex(r"C_+ = \frac{2C\rho}{1+\rho} \qquad C_- = \frac{2C}{1+\rho}")
        st.latex(
            r"\rho_\text{count} = \frac{n_-}{n_+} \qquad \rho_\text{density} = \frac{D_+}{D_-}"
        )
        st.latex(r"D = \frac{\max\lvert f(x)\rvert - \min\lvert f(x)\rvert}{n}")
        st.markdown("D is taken within one class, with f from the uniform SVM (Liu et al. 2014).")

    next_page("penalties")
