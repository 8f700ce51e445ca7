"""What is PU learning? A short story, then three learners side by side."""

from typing import Any

import streamlit as st

from pages.intro.frames import LEAST_OF_A_CLASS, MAX_DRAWN, ROUNDS, learner_frames
from pages.intro.settings import COMPUTED, EXERCISES, FREE_PLAY, LINK, PROMPTS, IntroSettings
from pages.intro.story import story
from pages.kit.teaching import Section, TeachingPage
from pu_core.shapes import EXTENT, GRID_X, GRID_Y

SECTIONS = [
    Section(
        "Where else does this happen?",
        """
Wherever only one kind of case gets recorded: patients with a diagnosis among people never tested,
genes known to cause a disease among those not yet studied, or the films that you watched among all
that you might like. No record does not mean no.
""",
    ),
    Section(
        "Which learner is best?",
        """
Each makes a bet. The **naive** one bets that nearly every positive has a label. **Elkan-Noto** bets
that the labelled positives are a fair sample. **PMPU retraining** (positive-margin-based PU
learning) bets on a gap between the classes. The best is the one whose bet is true of your data.
""",
    ),
    Section(
        "How the pictures are computed",
        rf"""
All three learners use one classifier: a vote of nearby points, in which the nearest count most. The
shading is its score, and the line is where the score is ½. They are marked on the unlabelled
points, whose classes they never see.

If each positive is labelled with the same chance $c$, then

$$
P(\text{{positive}} \mid x) = P(\text{{labelled}} \mid x) \,/\, c.
$$

The naive classifier learns $P(\text{{labelled}} \mid x)$. Elkan and Noto (KDD 2008) estimate $c$ as
the mean score of known positives that were held out of the fit, and divide.

PMPU retraining (Gong et al., AAAI 2018) starts from the known positives against as many random
unlabelled points. In each of {ROUNDS} rounds it draws three quarters of the unlabelled points,
calls those outside its boundary negative and those at least the margin τ inside it positive, leaves
out the band between, and trains again. The paper does not say how τ enters, so that rule is our
reading. The guard against collapse and the class weights are our additions.
""",
        folded=True,
    ),
]
SIDEBAR = ("gap", "labelled", "obvious", "tau", "guard", "seed")

_shared_story = st.cache_resource(max_entries=1, show_spinner=False)(story)


def _data(settings: IntroSettings) -> dict[str, Any]:
    return {
        "story": _shared_story(),
        "fits": learner_frames(settings),
        "grid": {"x": GRID_X.tolist(), "y": GRID_Y.tolist()},
        "limits": {"extent": EXTENT.tolist(), "most": MAX_DRAWN, "least": LEAST_OF_A_CLASS},
    }


PAGE = TeachingPage(
    link=LINK,
    lead="You know a few cases of what you are looking for. Can a computer find the rest?",
    data=_data,
    prompts=PROMPTS,
    exercises=EXERCISES,
    sections=SECTIONS,
    sidebar=SIDEBAR,
    only_when=dict.fromkeys(SIDEBAR, ("step", [FREE_PLAY])),
    live=("step", "done", "round"),
    computed=COMPUTED,
)
