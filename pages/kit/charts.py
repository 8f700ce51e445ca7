"""Put a figure on a page."""

import plotly.graph_objects as go
import streamlit as st

from pu_core.studies.theme import PLOTLY_CONFIG


def show(figure: go.Figure, alt: str) -> None:
    """Draw ``figure``; ``alt`` describes it to a screen reader."""
    st.plotly_chart(figure, config=PLOTLY_CONFIG, alt=alt)
