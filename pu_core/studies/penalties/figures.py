"""Plotly figures of a comparison of the rules."""

import numpy as np
import plotly.graph_objects as go

from pu_core.studies import theme
from pu_core.studies.confusion import Thresholds
from pu_core.studies.penalties.candidates import Candidate, rule_label
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits

_CLASSES = [("negative", theme.NEGATIVE), ("positive", theme.POSITIVE)]
_MAX_MARKS = 600


def thresholds(decision: Decision) -> go.Figure:
    """F1 or cost as the threshold falls from flagging nothing to flagging every row.

    The rules' scores have different scales, so a threshold is placed by the share that it flags.
    That axis is in square roots, to give room to the few rows that a rare class needs.
    """
    y, miss_cost, judge = decision.fits.scored.y, decision.miss_cost, decision.judge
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
        _mark(figure, decision, candidate)
    trivial = judge.trivial_baseline()
    figure.add_hline(
        trivial.confusion.measure(miss_cost),
        line={"color": theme.GUIDE, "width": 1},
        annotation_text=f"{trivial.label}: {judge.figures(trivial)}",
        annotation_position="bottom",
    )
    # Flagging everything can cost a hundred times the rest, so the axis follows the marks.
    top = max(c.confusion.measure(miss_cost) for c in (trivial, *decision.candidates.values()))
    figure.update_yaxes(range=np.array([-0.03, 1.2]) * top, showgrid=False)
    ticks = np.array([0, 0.01, 0.1, 0.25, 0.5, 1])
    labels = [f"{tick:.0%}" for tick in ticks]
    return figure.update_xaxes(tickvals=ticks**0.5, ticktext=labels, range=[-0.03, 1.03])


def _mark(figure: go.Figure, decision: Decision, candidate: Candidate) -> None:
    x, y = candidate.flags.mean() ** 0.5, candidate.confusion.measure(decision.miss_cost)
    colour, symbol = (
        theme.rule_line(candidate.rule)["color"],
        "star" if candidate.tuned else "circle",
    )
    figure.add_scatter(
        x=[x],
        y=[y],
        name=candidate.label,
        mode="markers",
        marker={"symbol": symbol, "color": colour, "size": 14},
        showlegend=False,
        hovertemplate=decision.judge.figures(candidate),
    )
    if candidate is decision.recommended:
        figure.add_annotation(x=x, y=y, text="recommended", ax=0, ay=-36, standoff=9)


def distances(fits: Fits) -> go.Figure:
    """Each class's distances from the unweighted boundary, with the nearest and the farthest."""
    figure = theme.new_figure(
        "Distance from the unweighted boundary (the margin is at 1)", "", 300, showlegend=False
    )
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
        # One label goes above and one below, so they cannot collide.
        for words, value, rise in ("nearest", x[0], -0.39), ("farthest", x[-1], 0.39):
            anchor = "left" if value < distance.max() / 2 else "right"
            line = {"color": colour, "width": 3}
            figure.add_shape(
                type="line", x0=value, x1=value, y0=level - 0.28, y1=level + 0.28, line=line
            )
            figure.add_annotation(
                x=value,
                y=level + rise,
                text=f"{words} {value:.2f}",
                xanchor=anchor,
                showarrow=False,
            )
    names = [name + "s" for name, _ in _CLASSES]
    figure.update_xaxes(range=np.array([-0.03, 1.03]) * (distance.max() or 1))
    return figure.update_yaxes(
        tickvals=[0, 1.2], ticktext=names, range=[-0.55, 1.75], showgrid=False
    )
