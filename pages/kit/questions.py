"""Questions with choices and feedback. ``static/questions.js`` draws and marks them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from pages.kit.server import assets
from pages.kit.table.shared import is_shared
from pu_core.tables import Table
from pu_core.tables.examples import EXAMPLES


@dataclass(frozen=True)
class Question:
    """``right`` is the place of the right choice, and ``why`` is shown after any."""

    label: str
    text: str
    choices: Sequence[str]
    right: int
    why: str
    settings: Any = None  # of the teaching page, for the picture that answers it
    page: str | None = None  # whose settings those are, if not this page's


_CSS = assets.read("kit/static/questions.css")  # its buttons are styled by the page's picture
_SCRIPT = f"""
    const [kit] = {assets.importing("kit/static/questions.js")};
    export default ({{ parentElement, data }}) => kit.showQuestions(parentElement, data);
"""


def show_exercises(key: str, questions: Sequence[Question], table: Table, example: str) -> None:
    """Draw questions about the bundled ``example``, folded away, if ``table`` is that example."""
    if table.name != EXAMPLES[example].title or not is_shared(table):
        return
    html = '<div class="questions"></div>'
    mount = st.components.v2.component(
        "pu_lab_questions", html=html, css=_CSS, js=_SCRIPT, isolate_styles=False
    )
    with st.expander("An exercise"):
        mount(key=key, data=[asdict(question) for question in questions])
