"""The chart of each method's F1 against the share of the positives that are known."""

import pandas as pd
import plotly.graph_objects as go

from pu_core.studies.theme import SERIES, new_figure
from pu_core.studies.your_margin.methods import METHODS


def f1_by_share(scores: pd.DataFrame) -> go.Figure:
    """Draw the result of `by_share_known`. A bar spans one standard deviation each way."""
    figure = new_figure("Share of the positives that are known", "F1 on the unlabelled rows", 440)
    for place, (name, method) in enumerate(METHODS.items()):
        own = scores[scores.method == name]
        figure.add_scatter(
            name=name,
            x=own.share_known + 0.003 * (place - len(METHODS) // 2),  # so that no bar hides another
            y=own.f1,
            customdata=own.share_known,
            error_y={"array": own.f1_sd, "thickness": 1, "width": 0},
            line={"color": SERIES[method.colour], "dash": method.dash, "width": 2.5},
            hovertemplate=name + "<br>F1 %{y:.2f} with %{customdata:.0%} known<extra></extra>",
        )
    return figure.update_xaxes(tickvals=scores.share_known.unique(), tickformat=".0%")
