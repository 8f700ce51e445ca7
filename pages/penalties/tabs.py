"""What stands beneath the picture: the table of scores, the working of the ratios, an exercise."""

import streamlit as st

from pages.kit import charts
from pages.kit.questions import Question
from pages.kit.text import literal
from pu_core.studies.penalties import figures, words
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits

EXERCISES = [
    Question(
        "Two ways to find more positives",
        "Choose count weights, and note the missed positives and the false alarms. Then choose no "
        "weighting, and drag the threshold until it misses as few. How many false alarms has it?",
        ["Under half as many as count", "About as many as count", "Over twice as many"],
        1,
        "The rules put the rows in much the same order, and differ mostly in where they cut it. "
        "So moving the threshold does most of what a larger C+ does.",
    )
]


def show_scores(decision: Decision) -> None:
    """Draw every rule's scores, tuned and not, and what they rest on."""
    fits, table = decision.fits, words.score_table(decision)
    st.table(table, border="horizontal", hide_index=True, alt="Each rule's held-out scores")
    remarks = [note for note in (fits.test.notes if fits.test else ()) if not note.warning]
    st.caption(literal(" ".join([words.method(fits), words.measure(decision), *remarks])))


def show_why(fits: Fits) -> None:
    """Draw the classes' distances, and work out the count and density ratios from them."""
    st.markdown(words.rules_explained())
    picture, working = st.columns([3, 2], gap="medium")
    with picture:
        alt = "Each class's distances from the unweighted boundary"
        charts.show(figures.distances(fits), alt, save_as="distances")
    negative, positive = fits.spreads
    ratios = {rule: fit.model.ratio_ for rule, fit in fits.rules.items()}
    working.markdown(
        "**Count:** the smaller class pays more.\n\n"
        f"C+/C− = {negative.count:,.0f} ÷ {positive.count:,.0f} = **{ratios['count']:.3g}**"
    )
    if not fits.density_is_defined:
        working.markdown(f"**Density:** {literal(words.density(fits))}")
        return
    rooms = "  \n".join(
        f"{name} = ({side.farthest:.2f} − {side.nearest:.2f}) ÷ {side.count:,.0f} = {side.D:.3g}"
        for name, side in [("D+", positive), ("D−", negative)]
    )
    working.markdown(
        "**Density:** the class with more room per row pays more. The room D is "
        f"(farthest − nearest) ÷ rows, so one far row can move it.\n\n{rooms}  \n"
        f"C+/C− = D+ ÷ D− = **{ratios['density']:.3g}**"
    )
    said = [
        "The nearest {} is {}, and the farthest is {}.".format(
            name, *words.extreme_rows(fits, label)
        )
        for label, name in [(1, "positive"), (0, "negative")]
    ]
    st.markdown(literal(" ".join([*said, words.one_row(fits)])))
