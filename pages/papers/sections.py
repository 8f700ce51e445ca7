"""Draw the claims with their evidence, and the charts and tables behind them."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.kit import charts
from pu_core.studies import theme
from pu_core.studies.papers import density, pmpu_claims, report
from pu_core.studies.papers.claims import Chart, Claim, span
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import OTHER_READINGS, VARIANTS
from pu_core.studies.papers.pmpu_claims import ALL_LABELS, LRPU, OURS, PAPER, START
from pu_core.studies.papers.results import not_run, stored

_BADGES = {
    "holds": ("green", "check_circle"),
    "partly": ("orange", "contrast"),
    "does not hold": ("red", "cancel"),
    "not run": ("gray", "do_not_disturb_on"),
}
_PANELS_A_ROW = 3
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
_PATTERNS = ("", "/", ".", "x")
_COLOURS = {
    **{title: theme.rule_line(rule)["color"] for rule, title in density.RULES.items()},
    **dict(zip(OURS, (theme.POSITIVE, theme.NEGATIVE, theme.LEARNER), strict=True)),
    "Ours": theme.POSITIVE,
    LRPU: theme.RULE_COLOURS["count"],
    PAPER: theme.GUIDE,
    START: theme.HIGHLIGHT,
    ALL_LABELS: theme.GUIDE,
}
_DASHES = {PAPER: "dash", START: "dot", ALL_LABELS: "dot"}
_MAX_MARKERS = 8
_BAR_PIXELS = 21


def badge(verdict: str, text: str) -> str:
    colour, icon = _BADGES[verdict]
    return f":{colour}-badge[:material/{icon}: {text}]"


def claim_rows(claims: Sequence[Claim], terms: str, key: str) -> None:
    """Draw the tally, the ``terms``, and a row for each claim, whose chart is built on opening."""
    counts = Counter(claim.verdict for claim in claims)
    st.markdown(" ".join(badge(name, f"{name}: **{counts[name]}**") for name in _BADGES))
    st.caption(terms)
    rows = st.container(gap="xsmall")
    for number, claim in enumerate(claims):
        label = (
            f"{badge(claim.verdict, claim.verdict)} **{claim.text}**  \n"
            f"*Published:* {claim.published} ({claim.where}). *Ours:* {claim.ours}."
        )
        row = rows.expander(label, key=f"{key}_{number}", on_change="rerun")
        if row.open:
            with row:
                _evidence(claim)


def _evidence(claim: Claim) -> None:
    if claim.verdict == "not run":
        st.markdown(claim.note or "It needs data that we do not have.")
        return
    if claim.chart:
        _show_chart(claim.chart, claim.text)
    st.markdown(f"{claim.rule} {claim.note}")
    checks = pd.DataFrame(
        {f"{m.name} …{m.unit}": m.values.map(lambda v: span([v], 3)) for m in claim.measures}
    )
    checks.insert(0, "Result", claim.passed.map({True: "passes", False: "fails"}))
    checks.loc[claim.counterexamples, "Result"] = "counterexample"
    checks = checks.sort_values("Result", kind="stable").rename_axis("Check")
    st.table(checks, width="content", height=400 if len(checks) > 12 else "content")


def _show_chart(chart: Chart, about: str) -> None:
    for number, title in enumerate(chart.panels):
        if number % _PANELS_A_ROW == 0:
            columns = st.columns(min(len(chart.panels), _PANELS_A_ROW))
        with columns[number % _PANELS_A_ROW]:
            st.markdown(f"**{title}**")
            alt = f"{about} {title}: {chart.y_title} by {chart.x_title}"
            charts.show(panel(chart, title), alt)


def how_it_was_run(paper: str) -> None:
    records = stored(paper)
    ordered = [records[name] for name in CATALOGUE[paper] if name in records]
    lines = [f"**{record['title']}**: {report.description(record)}" for record in ordered]
    if absent := not_run(paper, records):
        titles = ", ".join(CATALOGUE[paper][name].title for name in absent)
        lines.append(f"**Not run**, for want of the data: {titles}.")
    st.markdown("\n".join(f"- {line}" for line in lines + report.departures(records)))
    versions = {", ".join(map(" ".join, record["versions"].items())) for record in ordered}
    st.caption(
        f"Stored by `pu-lab reproduce {paper}` with {'; '.join(sorted(versions))}. "
        "Seeds count up from 0."
    )


def all_figures(paper: str) -> None:
    """Draw one chosen data set's charts and table."""
    records = stored(paper)
    names = [name for name in CATALOGUE[paper] if "summary" in records.get(name, {})]
    names.sort(key=lambda name: not CATALOGUE[paper][name].lacks_files())
    name = st.pills(
        "Data set",
        names,
        default=names[0],
        required=True,
        format_func=lambda name: records[name]["title"],
        key=f"{paper}_dataset",
    )
    if paper == "density":
        means = density.means(records, [name])
        chart = density.chart(means, "accuracy", "recall", "f1", with_swapped=True)
    else:
        shown = [v for v in VARIANTS if any(r["variant"] == v for r in records[name]["summary"])]
        if others := [OTHER_READINGS[variant] for variant in shown if variant in OTHER_READINGS]:
            st.markdown(
                "We also tried these readings, in search of the paper's gains. "
                + " ".join(f"**{other.title}** {other.meaning}." for other in others)
            )
        chart = pmpu_claims.rounds_chart(records[name], shown)
    _show_chart(chart, f"{records[name]['title']}.")
    table = report.table(paper, records[name])
    decimals = st.column_config.NumberColumn(format="%.2f")
    formats = dict.fromkeys(table.select_dtypes("float"), decimals)
    st.dataframe(table, hide_index=True, column_config=formats, placeholder="")
    st.caption(report.TABLE_NOTES[paper])


def panel(chart: Chart, title: str) -> go.Figure:
    """Draw one of ``chart``'s panels."""
    table = chart.panels[title]
    taken = {_COLOURS.get(name) for name in table}
    spare = cycle([colour for colour in theme.SERIES if colour not in taken] or theme.SERIES)
    colours = [_COLOURS.get(name) or next(spare) for name in table]
    return (_bars if chart.kind == "bars" else _lines)(chart, table, colours)


def _bars(chart: Chart, table: pd.DataFrame, colours: list[str]) -> go.Figure:
    """The bars lie down, so that each has room for its value however narrow the screen is."""
    figure = theme.new_figure(chart.y_title, "", 110 + _BAR_PIXELS * table.size, bargap=0.15)
    low, high = min(table.min(axis=None), 0), max(table.max(axis=None), 0)
    for (name, values), colour, shape in zip(table.items(), colours, _PATTERNS, strict=False):
        pattern = {"shape": shape, "solidity": 0.12, "fillmode": "overlay"}
        figure.add_bar(
            name=name,
            x=values.tolist(),
            y=table.index.tolist(),
            orientation="h",
            marker={"color": colour, "pattern": pattern},
            texttemplate="%{x:+.1f}" if low else "%{x:.1f}",
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
        )
    room = 0.3 * (high - low)
    figure.update_xaxes(range=[low - room if low else 0, high + room], hoverformat=".2f")
    return figure.update_yaxes(type="category", autorange="reversed", ticklabelstandoff=6)


def _lines(chart: Chart, table: pd.DataFrame, colours: list[str]) -> go.Figure:
    figure = theme.new_figure(chart.x_title, chart.y_title, hovermode="x unified")
    for (name, values), colour, symbol in zip(table.items(), colours, cycle(_SYMBOLS)):
        figure.add_scatter(
            name=name,
            x=table.index.tolist(),
            y=values.tolist(),
            mode="lines" if name == ALL_LABELS else "lines+markers",
            line={"color": colour, "width": 2.5, "dash": _DASHES.get(name, "solid")},
            marker={"symbol": symbol, "size": 9, "maxdisplayed": _MAX_MARKERS},
        )
    if isinstance(table.index[0], str):
        figure.update_xaxes(type="category")
    if chart.log_x:
        figure.update_xaxes(type="log", tickvals=table.index.tolist(), tickformat=",")
    if chart.log_y:
        figure.update_yaxes(type="log", dtick="D2", tickformat="~g")
    if chart.one_scale:
        every = pd.concat(chart.panels.values())
        figure.update_yaxes(range=[every.min(axis=None) - 1, every.max(axis=None) + 1])
    if table.min(axis=None) < 0:
        figure.add_hline(0, line={"color": theme.GUIDE, "width": 1})
    return figure.update_yaxes(hoverformat=".4~g")
