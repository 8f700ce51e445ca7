"""The papers, checked: every claim of both papers beside what we measured."""

import streamlit as st

from pages.kit import charts
from pages.kit.routes import ROUTES
from pages.papers import sections as papers
from pages.papers.figures import panel
from pu_core.studies.papers import density_claims, pmpu_claims, pmpu_views, theory_claims
from pu_core.studies.papers.claims import VERDICT_RULE
from pu_core.studies.papers.datasets import A_SETS, W_SETS
from pu_core.studies.papers.variants import MAIN

PICTURE_HEIGHT = 270
TERMS = {
    "pmpu": "**Retraining** guesses labels for the unlabelled rows and fits again, 30 times. "
    "**τ** (tau) is the score that a guess must reach to be kept. "
    + " ".join(f"**{variant.title}** {variant.meaning}." for variant in MAIN.values())
    + " Verdicts judge only the paper's τ. A **point** is one percent of the test rows.",
    "density": "An SVM pays a penalty **C** for each row on the wrong side. **Uniform** uses one C "
    "for both classes, **count** raises it for the rarer class, and **density** for the class with "
    "the larger **D**, its spread per row. **Recall** is the share of positives found. The "
    "**paper's F** combines recall with accuracy; the standard **F1** combines it with the share "
    "of flagged rows that are right. The **a sets** are census records, a quarter positive; the "
    "**w sets** are web pages, 3% positive.",
}
CREDITS = {
    "pmpu": "Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning*, AAAI 2018",
    "density": "Liu, Lian, Bartolacci and Zeng, *Density-Based Penalty Parameter Optimization on "
    "C-SVM*, The Scientific World Journal 2014. Our text of it has lost its tables, so the claims "
    "are those that it makes in words",
}


def show() -> None:
    pmpu, density = papers.stored("pmpu"), papers.stored("density")
    experiments, theorems = pmpu_claims.claims(pmpu), theory_claims.claims(pmpu)
    penalties = density_claims.claims(density)

    st.title(ROUTES["papers"].title, anchor=False)
    st.markdown(
        "We reran both papers' experiments and judged each claim from the numbers. "
        "The papers leave choices open, so a verdict is about **our reading** of them."
    )

    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            "**PMPU (Gong et al. 2018): does retraining on its own guesses help?**  \n"
            + papers.tally_badges(experiments + theorems)
        )
        charts.show(
            panel(pmpu_views.overview_chart(pmpu, ratio=0.01), "", PICTURE_HEIGHT),
            "Accuracy gained by retraining on each data set: published, and our three variants",
        )
        st.caption(
            f"A higher start leaves less to gain. Ours and theirs: {pmpu_views.starts(pmpu)}."
        )
    with right:
        st.markdown(
            "**C+ and C− (Liu et al. 2014): does the density rule find the most?**  \n"
            + papers.tally_badges(penalties)
        )
        recall = density_claims.chart(density, A_SETS + W_SETS, ["recall"], inverted=False)
        charts.show(
            panel(recall, "Recall", PICTURE_HEIGHT).update_yaxes(title_text="Positives found (%)"),
            "Recall of the uniform, count and density rules on each data set",
        )
        st.caption("Averaged over the paper's five values of C. Finding more costs some accuracy.")

    sections = {
        "PMPU: experiments": ("pmpu", pmpu, experiments),
        "PMPU: theorems": ("pmpu", pmpu, theorems),
        "C+ and C−": ("density", density, penalties),
    }
    tabs = st.tabs(list(sections), key="claims", on_change="rerun")
    for number, (tab, (paper, records, claims)) in enumerate(
        zip(tabs, sections.values(), strict=True)
    ):
        if not tab.open:
            continue
        with tab:
            if claims is theorems:
                st.caption(
                    "Checked on a Gaussian cloud with an empty band of width **τ** (tau), the "
                    "margin, between its classes. The **error** is the angle from the true "
                    "boundary. A simulation can refute a theorem, but not prove it."
                )
            else:
                st.caption(TERMS[paper])
            papers.claim_rows(claims, f"claim_{number}")
            st.caption(f"{VERDICT_RULE} Published figures and words are from {CREDITS[paper]}.")

            st.subheader("How it was run", anchor=False)
            papers.how_it_was_run(paper, records)
            if st.toggle("Show every figure, data set by data set", key=f"{paper}_figures"):
                papers.all_figures(paper, records)

            st.subheader("Check us", anchor=False)
            st.markdown(
                "The quick set needs no files and takes under a minute. "
                f"`pu-lab reproduce {paper} --data DIR` reruns everything."
            )
            papers.rerun_quick(paper, records)
