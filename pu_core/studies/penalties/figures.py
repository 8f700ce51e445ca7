"""Pictures of a comparison of the three rules."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
from sklearn.metrics import precision_recall_curve

from pu_core.studies import theme
from pu_core.studies.confusion import Confusion
from pu_core.studies.penalties.boundaries import Plane
from pu_core.studies.penalties.choices import Candidate
from pu_core.studies.penalties.compare import PenaltyComparison
from pu_core.studies.penalties.cuts import DIGITS, CutOffs
from pu_core.studies.penalties.sweep import Sweep
from pu_core.studies.penalties.verdict import shown
from pu_core.studies.penalties.words import SCORE_NAMES

_CLASSES = [("negative", theme.NEGATIVE), ("positive", theme.POSITIVE)]
_UNIT_RANGE = [-0.02, 1.02]
_MAX_MARKS = 600
_FIXED_LEGEND = {"itemclick": False, "itemdoubleclick": False, "font_size": 13, "x": -0.1}


def _line(rule: str, width: float = 3) -> dict[str, Any]:
    return {"color": theme.RULE_COLOURS[rule], "dash": theme.RULE_DASHES[rule], "width": width}


def _thinned(values: np.ndarray) -> np.ndarray:
    """Evenly spaced entries, the first and the last among them."""
    return values[np.linspace(0, len(values) - 1, min(len(values), _MAX_MARKS)).astype(int)]


def cut_offs(comparison: PenaltyComparison) -> go.Figure:
    """F1 or cost as the cut-off falls from flagging nothing to flagging every row.

    The rules' scores have different scales, so a cut-off is placed by the share that it flags.
    That axis is in square roots, to give room to the few rows that a rare class needs.
    """
    y, miss_cost = comparison.scored.y, comparison.miss_cost
    name, form = ("F1", ".3f") if miss_cost is None else ("Cost", ",.6~g")
    figure = theme.new_figure("Cut-off, as the share of rows flagged", name, 360)
    for rule, fit in comparison.rules.items():
        curve = CutOffs.of(y, fit.f_held)
        share = (curve.tp + curve.fp) / len(y)
        drawn = np.unique(np.searchsorted(share, np.linspace(0, 1, 300) ** 2))
        figure.add_scatter(
            x=share[drawn] ** 0.5,
            y=curve.values(miss_cost)[drawn],
            customdata=np.c_[curve.cuts, share][drawn],
            name=rule,
            mode="lines",
            line=_line(rule, 2.5),
            hovertemplate="cut-off %{customdata[0]:.2f} flags %{customdata[1]:.1%}: "
            f"{name} %{{y:{form}}}",
        )
    best_last = sorted(comparison.choices.values(), key=lambda choice: choice is comparison.best)
    marked = [_mark(figure, choice, miss_cost) for choice in best_last]
    if best := comparison.best:
        rise = -48 if miss_cost else -28 if marked[-1] < 0.9 else 48
        place = {"x": best.flag.mean() ** 0.5, "y": marked[-1], "ax": 0, "standoff": 9}
        figure.add_annotation(
            place,
            text=f"best: {best.name}",
            ay=rise,
            arrowcolor=theme.GUIDE,
        )
    for words, symbol in ("own cut-off", "circle-open"), ("tuned", "star-open"):
        marker = {"symbol": symbol, "size": 11, "color": theme.GUIDE, "line_width": 2}
        figure.add_scatter(x=[None], y=[None], name=words, mode="markers", marker=marker)
    _blankets(figure, y, miss_cost, max(marked))
    ticks = np.array([0, 0.01, 0.1, 0.25, 0.5, 1])
    labels = [f"{tick:.0%}" for tick in ticks]
    figure.update_xaxes(tickvals=ticks**0.5, ticktext=labels, range=[-0.03, 1.03], tickangle=0)
    return figure.update_layout(legend=_FIXED_LEGEND)


def _value(counts: Confusion, miss_cost: float | None) -> float:
    return counts.f1 if miss_cost is None else counts.cost(miss_cost)


def _mark(figure: go.Figure, choice: Candidate, miss_cost: float | None) -> float:
    value = _value(choice.confusion, miss_cost)
    figure.add_scatter(
        x=[choice.flag.mean() ** 0.5],
        y=[value],
        name=choice.name,
        mode="markers",
        marker={
            "symbol": "star" if choice.tuned else "circle",
            "color": theme.RULE_COLOURS[choice.rule],
            "size": 15 if choice.tuned else 13,
            "line": {"width": 1, "color": "white"},
        },
        showlegend=False,
        hovertemplate=f"flags {choice.flag.mean():.1%}: {shown(choice.confusion, miss_cost)}",
    )
    return value


def _blankets(figure: go.Figure, y: np.ndarray, miss_cost: float | None, marked: float) -> None:
    """Draw what flagging nothing and everything give, and fit the axis to what matters."""
    ends = [Confusion.of(y, np.full(len(y), flag)) for flag in (0, 1)]
    values = [_value(counts, miss_cost) for counts in ends]
    # The worse of the two can cost a hundred times the rest. It is then named at the top edge.
    reach = max(marked, min(values))
    top = 1.15 * max(reach, *(v for v in values if v <= 3 * reach or miss_cost is None))
    for side, what in enumerate(["nothing", "everything"]):
        beyond = values[side] > top
        under_curves = side and miss_cost is None and marked > 1.2 * values[side]
        figure.add_hline(values[side], line={"color": theme.GUIDE, "width": 1}, layer="below")
        figure.add_annotation(
            x=side,
            y=min(values[side], top),
            xref="paper",
            xanchor="right" if side else "left",
            yanchor="top" if beyond or under_curves else "bottom",
            xshift=70 * (not side and miss_cost is None),
            text=f"{'↑ ' * beyond}flag {what}: {shown(ends[side], miss_cost)}",
            font_size=13,
            showarrow=False,
        )
    figure.update_yaxes(range=[-0.03 * top, top if miss_cost else min(top, 1.05)], showgrid=False)


def boundaries(plane: Plane, base: str) -> go.Figure:
    titles = plane.features or (f"Score under the {base} rule", "What that score leaves out")
    figure = theme.new_figure(theme.plain(titles[0]), theme.plain(titles[1]), height=350)
    for label in np.argsort(-np.bincount(plane.y, minlength=2)):
        name, colour = _CLASSES[label]
        x, y = plane.points[plane.y == label].T
        marker = {"color": colour, "symbol": theme.SYMBOLS[name], "size": 5 + 2 * label}
        figure.add_scatter(x=x, y=y, name=name, mode="markers", marker=marker, opacity=0.55)
    for rule, surface in plane.surfaces.items():
        figure.add_contour(
            x=plane.across,
            y=plane.up,
            z=surface.astype(np.float32),
            name=rule,
            contours={"start": 0, "end": 0, "size": 1, "coloring": "none"},
            line=_line(rule),
            showscale=False,
            showlegend=False,
            hoverinfo="skip",
        )
        # A contour's own legend entry does not show its dash.
        figure.add_scatter(x=[None], y=[None], name=rule, mode="lines", line=_line(rule))
    return figure.update_layout(legend=_FIXED_LEGEND)


def precision_recall(comparison: PenaltyComparison) -> go.Figure:
    figure = theme.new_figure("Recall", "Precision", height=350)
    hover = "recall %{x:.3f}, precision %{y:.3f}"
    for rule, result in comparison.rules.items():
        precision, recall, _ = precision_recall_curve(
            comparison.scored.y, result.f_held.round(DIGITS)
        )
        figure.add_scatter(
            x=_thinned(recall[:-1]),
            y=_thinned(precision[:-1]),
            name=rule,
            mode="lines",
            line=_line(rule, 2.5),
            legendgroup=rule,
            hovertemplate=hover,
        )
    for rule in comparison.rules:
        figure.add_scatter(
            x=[comparison.choices[rule].confusion.recall],
            y=[comparison.choices[rule].confusion.precision],
            name=rule,
            mode="markers",
            marker={"color": theme.RULE_COLOURS[rule], "size": 16, "line_width": 1.5},
            legendgroup=rule,
            showlegend=False,
            hovertemplate=hover,
        )
    return figure.update_layout(xaxis_range=_UNIT_RANGE, yaxis_range=_UNIT_RANGE)


def distances(comparison: PenaltyComparison) -> go.Figure:
    figure = theme.new_figure(
        "Distance from the uniform boundary (the margin is at 1)", "", 300, showlegend=False
    )
    distance = np.abs(comparison.rules["uniform"].f)
    for label, (name, colour) in enumerate(_CLASSES):
        level = 1.2 * label
        x = _thinned(np.sort(distance[comparison.task.y == label]))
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


def ratio_sweep(sweep: Sweep, comparison: PenaltyComparison) -> go.Figure:
    figure = theme.new_figure("C+/C−", "Score", 420)
    looks = [
        ("precision", theme.NEGATIVE, "square", 2),
        ("recall", theme.POSITIVE, "triangle-up", 2),
        ("f1", theme.HIGHLIGHT, "circle", 4),
    ]
    for score, colour, symbol, width in looks:
        figure.add_scatter(
            x=sweep.ratios,
            y=[getattr(confusion, score) for confusion in sweep.scores],
            name=SCORE_NAMES[score],
            line={"color": colour, "width": width},
            marker={"symbol": symbol, "size": 9},
            mode="lines+markers",
            hovertemplate="%{y:.3f} at C+/C− = %{x:.3g}",
        )
    figure.add_scatter(
        x=[sweep.best],
        y=[sweep.scores[list(sweep.ratios).index(sweep.best)].f1],
        name="Best ratio",
        mode="markers",
        marker={"symbol": "star", "size": 22, "color": theme.HIGHLIGHT, "line_width": 1.5},
        hoverinfo="skip",
    )
    # Each name has its own height, since two rules may give the same ratio.
    for height, (rule, result) in zip([1.0, 1.06, 1.12], comparison.rules.items(), strict=True):
        ratio = result.model.ratio_
        figure.add_shape(
            type="line", x0=ratio, x1=ratio, y0=0, y1=1, yref="paper", line=_line(rule, 2.5)
        )
        figure.add_annotation(
            x=np.log10(ratio),
            y=height,
            yref="paper",
            yanchor="bottom",
            text=f"{rule} {ratio:.3g}",
            showarrow=False,
        )
    ticks = sweep.ratios[::2]
    figure.update_xaxes(type="log", tickvals=ticks, ticktext=[f"{tick:.3g}" for tick in ticks])
    return figure.update_layout(yaxis_range=_UNIT_RANGE, legend_y=1.2)


def penalty_sweep(by_C: Mapping[float, Mapping[str, Confusion]], score: str) -> go.Figure:
    figure = theme.new_figure("C", SCORE_NAMES[score], 320)
    for rule in theme.RULE_COLOURS:
        figure.add_scatter(
            x=list(by_C),
            y=[getattr(rules[rule], score) for rules in by_C.values()],
            name=rule,
            mode="lines+markers",
            line=_line(rule),
            hovertemplate="%{y:.3f} at C = %{x}",
        )
    return figure.update_xaxes(type="log", tickvals=list(by_C), ticktext=[f"{C:g}" for C in by_C])
