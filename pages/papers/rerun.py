"""Recompute the data sets that need no files, once for all visitors, and compare."""

import streamlit as st

from pages.kit.server.jobs import computed_once
from pages.papers.sections import stored
from pu_core.studies.papers import report, results, runner
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.results import Record

PAPERS = {"pmpu": "PMPU", "density": "C+ and C−"}


def offer(n_theorems: int) -> None:
    st.markdown(
        f"The quick rerun takes about a minute, and rechecks the **{n_theorems} verdicts on PMPU's "
        "theorems**. The other verdicts need the papers' data files: for those it only runs the "
        "same code on two small sets. `pu-lab reproduce` with `--data DIR` rechecks them all."
    )
    if st.button("Rerun the quick set now", icon=":material/play_arrow:"):
        st.session_state["papers_rerun"] = True


def show_outcome() -> None:
    """Run what was asked for, and show it. Call this last, since it holds up what follows."""
    if not st.session_state.get("papers_rerun"):
        return
    for paper in PAPERS:
        for name in runner.quick_names(paper):
            title = f"{PAPERS[paper]} on {CATALOGUE[paper][name].title}"
            record = computed_once((paper, name), title, runner.run_dataset, paper, name)
            _compare(paper, name, record, title)
    st.caption("Computed once on this server, for everyone who asks.")


def _compare(paper: str, name: str, record: Record, title: str) -> None:
    gap = results.largest_difference(record["runs"], stored(paper)[name]["runs"])
    figures = f"figures differ from the stored ones by up to {gap:.2g}"
    text = f"**{title}**: {figures if gap else 'every figure is as stored'}."
    if name == "toys":
        now, then = (report.claims(paper, {name: r}) for r in (record, stored(paper)[name]))
        pairs = [(a.verdict, b.verdict) for a, b in zip(now, then, strict=True)]
        same = [a == b for a, b in pairs if b != "not run"]
        text += f" {sum(same)} of {len(same)} verdicts are the same."
    st.markdown(f"{':orange[:material/warning:]' if gap else ':green[:material/check:]'} {text}")
