"""Plotly figures of a comparison of the rules."""

import numpy as np
import plotly.graph_objects as go

from pu_core.studies import theme
from pu_core.studies.confusion import Thresholds
from pu_core.studies.penalties.candidates import rule_label
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits

_CLASSES = [("negative", theme.NEGATIVE), ("positive", theme.POSITIVE)]
_MAX_MARKS = 600


def thresholds(decision: Decision) -> go.Figure:
    """F1 or cost as the threshold falls from flagging nothing to flagging every row.

    The rules' scores have different scales, so a threshold is placed by the share that it flags.
    That axis is in square roots, to give room to the few rows that a rare class needs.
    """
    y, miss_cost = decision.fits.scored.y, decision.miss_cost
    name = "F1" if miss_cost is None else "Cost"
    figure = theme.new_figure("Share of rows flagged (● threshold 0, ★ tuned)", name, 360)
    for rule, fit in decision.fits.rules.items():
        curve = Thresholds.of(y, fit.scores)
        share = (curve.tp + curve.fp) / len(y)
        wanted = np.append(np.linspace(0, 1, 300) ** 2, np.mean(fit.scores > 0))
        drawn = np.unique(np.searchsorted(share, wanted))
        figure.add_scatter(
            x=share[drawn] ** 0.5,
            y=curve.measures(miss_cost)[drawn],
            customdata=curve.values[drawn],
            name=rule_label(rule),
            mode="lines",
            line={**theme.rule_line(rule), "width": 2.5},
            hovertemplate=f"threshold %{{customdata:.2f}}: {name} %{{y:,.3~f}}",
        )
    for candidate in decision.candidates.values():
        colour = theme.rule_line(candidate.rule)["color"]
        figure.add_scatter(
            x=[candidate.flags.mean() ** 0.5],
            y=[candidate.confusion.measure(miss_cost)],
            name=candidate.label,
            mode="markers+text",
            text="recommended<br>↓" if candidate is decision.recommended else "",
            textposition="top center",
            marker={"symbol": "star" if candidate.tuned else "circle", "color": colour, "size": 14},
            showlegend=False,
            hovertemplate=decision.figures(candidate),
        )
    trivial = decision.trivial_baseline()
    figure.add_hline(
        trivial.confusion.measure(miss_cost),
        line={"color": theme.GUIDE, "width": 1},
        annotation_text=f"{trivial.label}: {decision.figures(trivial)}",
        annotation_position="bottom",
    )
    # Flagging everything can cost a hundred times the rest, so the axis follows the marks.
    top = max(c.confusion.measure(miss_cost) for c in (trivial, *decision.candidates.values()))
    figure.update_yaxes(range=np.array([-0.03, 1.2]) * top, showgrid=False)
    ticks = np.array([0, 0.01, 0.1, 0.25, 0.5, 1])
    labels = [f"{tick:.0%}" for tick in ticks]
    return figure.update_xaxes(tickvals=ticks**0.5, ticktext=labels, range=[-0.03, 1.03])


def distances(fits: Fits) -> go.Figure:
    """Each class's distances from the unweighted boundary, with the nearest and the farthest."""
    figure = theme.new_figure("Distance from the unweighted boundary", "", 300, showlegend=False)
    distance = np.abs(fits.rules["uniform"].train_scores)
    for label, (name, colour) in enumerate(_CLASSES):
        level = 1.2 * label
        x = np.sort(distance[fits.task.y == label])
        x = x[np.linspace(0, len(x) - 1, min(len(x), _MAX_MARKS)).astype(int)]
        figure.add_scatter(
            x=x,
            y=level + np.random.default_rng(0).uniform(-0.2, 0.2, len(x)),
            mode="markers",
            marker={"color": colour, "symbol": theme.SYMBOLS[name], "size": 6, "opacity": 0.45},
            hoverinfo="skip",
        )
        # One label goes below and one above, so they cannot collide.
        figure.add_scatter(
            x=x[[0, -1]],
            y=[level, level],
            mode="markers+text",
            marker={"symbol": "line-ns-open", "color": colour, "size": 44, "line_width": 3},
            text=[f"nearest {x[0]:.2f}", f"farthest {x[-1]:.2f}"],
            textposition=["bottom center", "top center"],
            cliponaxis=False,
            hoverinfo="skip",
        )
    names = [name + "s" for name, _ in _CLASSES]
    figure.update_xaxes(range=np.array([-0.15, 1.15]) * (distance.max() or 1))
    return figure.update_yaxes(tickvals=[0, 1.2], ticktext=names, range=[-0.7, 1.9], showgrid=False)
