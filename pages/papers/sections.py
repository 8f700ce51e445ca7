"""The parts of the page that checks the papers."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pages.kit import charts
from pages.papers import figures
from pu_core.studies.papers import density_claims, pmpu_views, report, results, runner
from pu_core.studies.papers.claims import Chart, Claim, tally
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.results import Record, Records
from pu_core.studies.papers.variants import MAIN, OTHER_READINGS

_BADGES = {
    "holds": ("green", "check_circle"),
    "partly": ("orange", "contrast"),
    "does not hold": ("red", "cancel"),
    "not run": ("gray", "do_not_disturb_on"),
}
_PANELS_A_ROW = 3


@st.cache_resource(max_entries=len(CATALOGUE), show_spinner=False)
def stored(paper: str) -> Records:
    return results.stored(paper)


def tally_badges(claims: Sequence[Claim]) -> str:
    counts = tally(claims).items()
    return " ".join(_badge(verdict, f"{verdict}: **{count}**") for verdict, count in counts)


def claim_rows(claims: Sequence[Claim], key: str) -> None:
    """Draw a row for each claim. Its chart is built only once it is opened."""
    with st.container(gap="xsmall"):
        for number, claim in enumerate(claims):
            label = (
                f"{_badge(claim.verdict, claim.verdict)} **{claim.text}**  \n"
                f"*Published:* {claim.published} ({claim.where}). *Ours:* {claim.ours}."
            )
            row = st.expander(label, key=f"{key}_{number}", on_change="rerun")
            if row.open:
                with row:
                    _evidence(claim, f"{key}_{number}")


def show_chart(chart: Chart, key: str) -> None:
    titles = list(chart.panels)
    drawn = {title: figures.panel(chart, title) for title in titles}
    if chart.one_scale:
        figures.share_y_range(list(drawn.values()))
    for first in range(0, len(titles), _PANELS_A_ROW):
        columns = st.columns(min(len(titles), _PANELS_A_ROW))
        for column, title in zip(columns, titles[first:], strict=False):
            with column:
                st.markdown(f"**{title}**")
                alt = f"{title}: {chart.y_title} by {chart.x_title}"
                # Two claims may share a chart, and Streamlit refuses two that are identical.
                charts.show(drawn[title].update_layout(meta=key), alt)


def all_figures(paper: str, records: Records) -> None:
    """Draw one chosen data set's chart and table, then how everything was run."""
    names = [name for name in CATALOGUE[paper] if "summary" in records.get(name, {})]
    names.sort(key=lambda name: not CATALOGUE[paper][name].needs_files)
    name = st.pills(
        "Data set",
        names,
        default=names[0],
        required=True,
        format_func=lambda name: records[name]["title"],
        key=f"{paper}_dataset",
    )
    _dataset(paper, name, records[name], "stored")


def how_it_was_run(paper: str, records: Records) -> None:
    ordered = [records[name] for name in CATALOGUE[paper] if name in records]
    lines = [f"**{record['title']}**: {report.description(record)}" for record in ordered]
    if absent := results.not_run(paper, records):
        titles = ", ".join(CATALOGUE[paper][name].title for name in absent)
        lines.append(f"**Not run**, for want of the data: {titles}.")
    st.markdown("\n".join(f"- {line}" for line in lines + report.departures(records)))
    versions = {", ".join(map(" ".join, record["versions"].items())) for record in ordered}
    st.caption(
        f"Stored by `pu-lab reproduce {paper}` with {'; '.join(sorted(versions))}. "
        "Seeds count up from 0."
    )


def rerun_quick(paper: str, records: Records) -> None:
    """Offer to recompute the sets that need no files, and compare them with the stored ones."""
    key = f"{paper}_live"
    if st.button("Rerun the quick set now", icon=":material/play_arrow:", type="primary"):
        bar = st.progress(0.0)
        st.session_state[key] = {name: _run(paper, name, bar) for name in runner.quick_names(paper)}
        bar.empty()
    for name, record in st.session_state.get(key, {}).items():
        gap = results.largest_difference(record["runs"], records[name]["runs"])
        outcome = f"differs from the stored one by at most {gap:.2g}" if gap else "is as stored"
        st.markdown(f"#### {record['title']}\nJust recomputed: every figure {outcome}.")
        if "summary" in record:
            _dataset(paper, name, record, "live")


def _run(paper: str, name: str, bar: st.delta_generator.DeltaGenerator) -> Record:
    def show(done: int, total: int) -> None:
        bar.progress(done / total, f"{CATALOGUE[paper][name].title}: {done} of {total} runs")

    return runner.run_dataset(paper, name, progress=show)


def _dataset(paper: str, name: str, record: Record, key: str) -> None:
    st.caption(report.description(record))
    if paper == "density":
        measures = ["accuracy", "recall", "f1"]
        show_chart(density_claims.chart({name: record}, [name], measures, inverted=True), key)
    else:
        shown = pmpu_views.variants(record)
        if others := [OTHER_READINGS[variant] for variant in shown if variant not in MAIN]:
            st.markdown(
                "We also tried these readings, in search of the paper's gains. "
                + " ".join(f"**{other.title}** {other.meaning}." for other in others)
            )
        show_chart(pmpu_views.rounds_chart(record, shown), key)
    table = report.table(paper, record)
    decimals = st.column_config.NumberColumn(format="%.2f")
    formats = dict.fromkeys(table.select_dtypes("float"), decimals)
    st.dataframe(table, hide_index=True, column_config=formats, placeholder="")
    st.caption(report.TABLE_NOTES[paper])


def _evidence(claim: Claim, key: str) -> None:
    if not claim.checks:
        st.markdown(claim.rule)
        return
    if claim.chart:
        show_chart(claim.chart, key)
    st.markdown(f"**{claim.n_passed} of {len(claim.checks)} checks pass.** {claim.rule}")
    checks = pd.DataFrame(
        {"Check": case, "Ours": round(value, 3), "Result": "passes" if passed else "fails"}
        for case, value, passed in claim.checks
    )
    st.dataframe(checks, hide_index=True, width="content")


def _badge(verdict: str, text: str) -> str:
    colour, icon = _BADGES[verdict]
    return f":{colour}-badge[:material/{icon}: {text}]"
