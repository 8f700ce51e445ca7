"""The papers, checked: what the rerun found, then every claim beside what we measured."""

import plotly.graph_objects as go
import streamlit as st

from pages.kit import charts
from pages.kit.server.jobs import computed_once
from pages.papers import findings, sections
from pages.routes import ROUTES
from pu_core.studies.papers import density, pmpu_claims, runner, theory
from pu_core.studies.papers.claims import VERDICT_RULE, Claim
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import MAIN
from pu_core.studies.papers.results import largest_difference, stored

RETRAINING = (
    "**Retraining** guesses labels for the unlabelled rows and fits again, 30 times. "
    "**τ** (tau) is the score that a guess must reach to be kept. "
    + " ".join(f"**{variant.title}** {variant.meaning}." for variant in MAIN.values())
    + " Verdicts judge only PMPU as published, by its last round, averaged over the seeds. "
    "A **point** is one percent of the test rows."
)
THEOREMS = (
    "Checked on a Gaussian cloud with an empty band of width **τ** (tau), the margin, between its "
    "classes. The **error** is the angle from the true boundary. A simulation can refute a "
    "theorem, but not prove it."
)
PENALTIES = (
    "An SVM pays a penalty **C** for each row on the wrong side, and class weights give each class "
    "its own: C+ and C−. **Count weights** charge more for the rarer class, and **density "
    "weights** for the more thinly spread. The paper tests on LIBSVM's **census data** (a1a to "
    "a4a) and **web pages** (w1a to w4a). **Recall** is the share of positives found. The paper's "
    "**F** combines recall with accuracy, where **F1** combines it with precision."
)
PAPERS = {"pmpu": "PMPU", "density": "C+ and C−"}
HEADINGS = {
    "pmpu": "Learning from few labels: PMPU (Gong et al. 2018)",
    "density": "Class weights: C+ and C− (Liu et al. 2014)",
}
CREDITS = {
    "pmpu": "Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning*, AAAI 2018",
    "density": "Liu, Lian, Bartolacci and Zeng, *Density-Based Penalty Parameter Optimization on "
    "C-SVM*, The Scientific World Journal 2014. Our text of it has lost its tables, so the claims "
    "are those that it makes in words",
}
# By title: the paper, the words that its claims use, and what judges them.
TABS = {
    "PMPU: experiments": ("pmpu", RETRAINING, pmpu_claims.claims),
    "PMPU: theorems": ("pmpu", THEOREMS, theory.claims),
    "C+ and C−": ("density", PENALTIES, density.claims),
}


def show() -> None:
    st.title(ROUTES["papers"].title, anchor=False)
    st.markdown(
        "We reran the experiments of the two papers behind PU Lab. Both leave choices open, so "
        "each answer is about **our reading** of them."
    )
    for column, paper in zip(st.columns(2, gap="large"), HEADINGS, strict=True):
        with column.container(gap="xsmall"):
            _show_findings(paper)

    st.subheader("Rerun it yourself", anchor=False)
    n_theorems = sum(claim.verdict != "not run" for claim in _claims("PMPU: theorems"))
    st.markdown(
        f"The quick rerun takes about a minute, and rechecks the **{n_theorems} verdicts on PMPU's "
        "theorems**. The other verdicts need the papers' data files: for those it only runs the "
        "same code on two small sets. `pu-lab reproduce` with `--data DIR` rechecks them all."
    )
    if st.button("Rerun the quick set now", icon=":material/play_arrow:"):
        st.session_state["papers_rerun"] = True
    outcome = st.container(gap="xsmall")

    st.subheader("Every claim", anchor=False)
    tabs = st.tabs(list(TABS), key="claims", on_change="rerun")
    for number, (title, (paper, terms, _)) in enumerate(TABS.items()):
        if tabs[number].open:
            with tabs[number]:
                sections.claim_rows(_claims(title), terms, f"claim_{number}")
                st.caption(f"{VERDICT_RULE} Published figures and words are from {CREDITS[paper]}.")
                if st.toggle("Show how it was run, and every figure", key=f"{paper}_figures"):
                    sections.how_it_was_run(paper)
                    sections.all_figures(paper)
    if st.session_state.get("papers_rerun"):  # It comes last, since it holds up what follows.
        with outcome:
            for paper in PAPERS:
                for name in runner.quick_names(paper):
                    _show_rerun(paper, name)
            st.caption("Computed once on this server, for everyone who asks.")


@st.cache_resource(max_entries=len(TABS), show_spinner=False)
def _claims(title: str) -> list[Claim]:
    paper, _, judge = TABS[title]
    return list(judge(stored(paper)))


@st.cache_resource(max_entries=2, show_spinner=False)
def _summary(paper: str) -> tuple[findings.PaperSummary, go.Figure]:
    summary = (findings.of_pmpu if paper == "pmpu" else findings.of_density)(stored(paper))
    return summary, sections.panel(summary.chart, "")


def _show_findings(paper: str) -> None:
    summary, figure = _summary(paper)
    st.markdown(f"##### {HEADINGS[paper]}", anchors=False)
    for question, (verdict, evidence) in summary.answers.items():
        answer = {"holds": "yes", "does not hold": "no"}.get(verdict, verdict)
        st.markdown(f"{sections.badge(verdict, answer)} **{question}** {evidence}")
    charts.show(figure, f"{HEADINGS[paper]}: {summary.chart.y_title}, by data set")
    st.caption(summary.caption)


def _show_rerun(paper: str, name: str) -> None:
    """Recompute a data set, once for all visitors, and compare it with the stored one."""
    title = f"{PAPERS[paper]} on {CATALOGUE[paper][name].title}"
    record = computed_once((paper, name), title, runner.run_dataset, paper, name)
    gap = largest_difference(record["runs"], stored(paper)[name]["runs"])
    figures = f"figures differ from the stored ones by up to {gap:.2g}"
    text = f"**{title}**: {figures if gap else 'every figure is as stored'}."
    if name == "toys":
        pairs = zip(theory.claims({name: record}), _claims("PMPU: theorems"), strict=True)
        same = [now.verdict == then.verdict for now, then in pairs if then.verdict != "not run"]
        text += f" {sum(same)} of {len(same)} verdicts are the same."
    st.markdown(f"{':orange[:material/warning:]' if gap else ':green[:material/check:]'} {text}")
