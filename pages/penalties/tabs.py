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
    count, density = (fits.rules[rule].model.ratio_ for rule in ("count", "density"))
    working.markdown(f"**Count:** C+/C− = {negative.count:,} ÷ {positive.count:,} = {count:.3g}")
    if fits.density_is_defined:
        rooms = "  \n".join(
            f"{name} = ({of.farthest:.2f} − {of.nearest:.2f}) ÷ {of.count:,} = {of.D:.3g}"
            for name, of in [("D+", positive), ("D−", negative)]
        )
        working.markdown(
            "**Density:** a class's room per row, D, is its (farthest − nearest) ÷ rows.  \n"
            f"{rooms}  \nC+/C− = D+ ÷ D− = {density:.3g}"
        )
    working.markdown(literal(words.density(fits)))
