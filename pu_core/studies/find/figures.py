"""The Plotly figure of a search for hidden positives."""

import numpy as np
import plotly.graph_objects as go

from pu_core.studies import theme
from pu_core.studies.find.conclusion import Conclusion


def progress_figure(result: Conclusion) -> go.Figure:
    """Positives found against rows reviewed, with the yield to expect and the range in all."""
    left, done = result.left, result.n_answered
    assert left is not None
    found = np.cumsum(np.r_[0, result.count.lines.query("place >= 0").answer.dropna()])
    ahead = min(result.n_unchecked, max(100, done // 2, 3 * left.estimate // 2))
    x, more = (np.unique(np.linspace(0, last, 400).astype(int)) for last in (done, ahead))
    expected = found[-1] + left.found[more]
    figure = theme.new_figure("Rows reviewed", "Positives found", 230, showlegend=True)
    is_measured = result.count.basis == "checks"
    lines = [
        ("Found", x, found[x], {"color": theme.POSITIVE, "width": 4}),
        (
            "Expected" if is_measured else "A guess",
            done + more,
            expected,
            {"color": theme.GUIDE, "dash": "dash"},
        ),
    ]
    for name, across, up, line in lines:
        hover = f"{name}: %{{y:,.0f}} in %{{x:,}} rows<extra></extra>"
        figure.add_scatter(x=across, y=up, name=name, mode="lines", line=line, hovertemplate=hover)
    dot = {"color": theme.POSITIVE, "size": 10}
    figure.add_scatter(x=[done], y=found[-1:], marker=dot, showlegend=False, hoverinfo="skip")
    top = max(expected[-1], 5)
    if is_measured:
        band = {"fillcolor": theme.BAND, "line_width": 0, "layer": "below"}
        low, high = found[-1] + left.low, found[-1] + left.high
        figure.add_hrect(low, high, name="In all (90% range)", showlegend=True, **band)
        top = max(top, min(high, 4 * top))
    figure.update_traces(cliponaxis=False).update_xaxes(range=[0, done + ahead])
    return figure.update_yaxes(range=[0, 1.05 * top], nticks=5)
