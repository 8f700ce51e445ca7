"""The sections of the page "C+ and C− on your data"."""

import numpy as np
import streamlit as st

from pages.kit.charts import show
from pu_core.penalty import RULES, has_spread
from pu_core.studies.penalties import figures, report
from pu_core.studies.penalties.boundaries import is_exact, plane
from pu_core.studies.penalties.compare import Comparison
from pu_core.studies.penalties.sweep import Sweep
from pu_core.tables import to_csv


def show_scores(comparison: Comparison) -> None:
    counts = comparison.to_frame()[["tp", "fn", "fp", "tn"]].map("{:,}".format)
    counts.columns = ["Found", "Missed", "False alarms", "Cleared"]
    st.table(report.score_table(comparison).set_index("Rule").join(counts))


def show_boundaries(comparison: Comparison) -> None:
    picture, exact = st.container(), is_exact(comparison)
    base = "density"
    if not exact:
        base = st.radio("Exact for the rule", RULES, index=RULES.index(base), horizontal=True)
    flat = plane(comparison, base)
    with picture:
        show(figures.boundaries(flat, base), "The rows of both classes and the three boundaries")
    rows = len(comparison.task.y)
    drawn = f" {len(flat.y):,} of {rows:,} rows are drawn." if len(flat.y) < rows else ""
    for rule, surface in flat.surfaces.items():
        if np.ptp(np.sign(surface)) == 0:
            drawn += f" The {rule} rule has no boundary here: it gives every row the same answer."
    if exact:
        st.caption(f"With two features, the boundaries are exact.{drawn}")
        return
    others = " and ".join(
        f"{share:.1%} for {rule}" for rule, share in flat.agreement.items() if rule != base
    )
    st.caption(
        f"A projection. Across is the {base} rule's own score, so every row is on its true side "
        "of that boundary. Up is the direction in which the other rules depart from it most. "
        f"Their lines are best fits, with this share of rows on the true side: {others}.{drawn}"
    )


def show_precision_recall(comparison: Comparison) -> None:
    show(figures.precision_recall(comparison), "Each rule's precision against its recall")
    st.caption(
        "**Recall** is the share of positives found, **precision** the share of alarms that are "
        "right, and **F1** balances the two. A curve shows every cut-off on a rule's score, and "
        "its dot the cut-off that the SVM uses. Where the curves coincide, the rules rank rows "
        "alike and differ only in where they cut."
    )


def show_why(comparison: Comparison) -> None:
    st.markdown(
        "An SVM pays **C+** for each positive on the wrong side of its margin and **C−** for each "
        "negative. The **uniform** rule makes them equal. The other two charge one class more."
    )
    picture, working = st.columns([3, 2], gap="medium")
    with picture:
        show(figures.distances(comparison), "Each class's distances from the uniform boundary")
    negative, positive = comparison.spreads
    ratios = {rule: result.model.ratio_ for rule, result in comparison.rules.items()}
    working.markdown(
        "**Count:** the smaller class pays more.\n\n"
        f"C+/C− = {negative.count:,} ÷ {positive.count:,} = **{ratios['count']:.3g}**"
    )
    if not has_spread(negative, positive):
        working.markdown("**Density:** a class has no spread, so the count ratio stands in.")
        return
    rooms = "  \n".join(
        f"{name} = ({side.farthest:.2f} − {side.nearest:.2f}) ÷ {side.count:,} = {side.D:.3g}"
        for name, side in [("D+", positive), ("D−", negative)]
    )
    working.markdown(
        "**Density:** the class with more room per row pays more. The room D is "
        f"(farthest − nearest) ÷ rows, so one far row can move it.\n\n{rooms}  \n"
        f"C+/C− = D+ ÷ D− = **{ratios['density']:.3g}**"
    )


def show_sweep(sweep: Sweep, comparison: Comparison) -> None:
    score = sweep.best_score
    st.markdown(
        f"Cross-validation picks C+/C− = **{sweep.best:.3g}**. On rows that had no part in the "
        f"choice, picking this way earns an F1 of **{score.f1:.3f}** (precision "
        f"{score.precision:.3f}, recall {score.recall:.3f})."
    )
    show(figures.ratio_sweep(sweep, comparison), "Precision, recall and F1 against C+/C−")


def show_downloads(comparison: Comparison, max_rows: int | None) -> None:
    code = report.snippet(comparison, max_rows)
    held_out = "Test rows with predictions" if comparison.test else "Your rows with predictions"
    files = [
        ("Results", "penalties.csv", lambda: to_csv(comparison.to_frame().reset_index())),
        (held_out, "predictions.csv", lambda: to_csv(comparison.predictions())),
        ("Python", "penalties.py", code.encode),
    ]
    with st.container(horizontal=True):
        for label, name, content in files:
            st.download_button(label, content, name, on_click="ignore", icon=":material/download:")
    st.caption("Each prediction comes from a model that did not see that row.")
    st.code(code, "python", wrap_lines=True)
