"""PMPU retraining on the visitor's own table, round by round."""

from functools import partial
from typing import Any

import streamlit as st

from pages.kit.errors import showing_input_errors
from pages.kit.exercises import show_exercises
from pages.kit.picture import Picture
from pages.kit.routes import ROUTES, next_page
from pages.kit.table import render
from pages.kit.table.picker import choose_task, table_key
from pages.kit.table.preview import show_reading
from pages.kit.table.results import cached, cached_in_worker, peek
from pages.kit.table.warnings import show_warnings
from pages.your_margin.scene import scene
from pu_core.studies.answer import Download, csv_of
from pu_core.studies.scored import named_after
from pu_core.studies.your_margin import words
from pu_core.studies.your_margin.beside import fit_beside
from pu_core.studies.your_margin.rounds import (
    PAPERS_QUANTILE,
    Sample,
    retrain_pmpu,
    run_rounds,
    sample_of,
    suits_practice,
)
from pu_core.tables import Task

_PICTURE = Picture("your_margin", "kit/static/swarm.css")
_WAYS = ("at random", "obvious first")
_HOW = """
The start is a linear SVM that learns the known positives against as many unlabelled rows. Each
round then draws three quarters of the unlabelled rows. Those that score below 0 are given the label
negative, those at τ or above positive, and those in the band between are left out. The SVM learns
again from these labels, and flags the rows that score above 0.

The **margin τ** is the width of that band. It is set from the start's scores: at the paper's 75%
quantile, the band holds three quarters of the rows that the start flags. At 0 no row is left out.

The **guard** is ours, not the paper's. It slides the band so that as many rows stay above its foot
as the start flagged, and lets guessed positives weigh no more than the known ones.

The player under “The margin” shows **PMPU's update**, which the paper proves things about. This is
**PMPU retraining**, which its experiments run. Both trust only rows outside a band of width τ.
"""


def show() -> None:
    st.title(ROUTES["your_margin"].title, anchor=False)
    # Notices come and go in here, so that what follows keeps its place and is not drawn again.
    with st.container():
        task = choose_task("your_margin")
        practice = _choose_practice(task)
        sample = _sample(task, practice)
        first = sample and cached_in_worker(
            "Retraining…", run_rounds, sample, PAPERS_QUANTILE, False
        )
    if not (sample and first):
        show_warnings(task.notes)
        show_reading(task)
        return
    st.markdown(f"**{words.headline(sample, first)}** {words.course(sample, first)}")
    show_warnings(sample.task.notes)
    beside, view = peek(fit_beside, sample, first), _view()
    _PICTURE.show(data := {**cached(scene, sample, first, beside), "view": view}, view.update)
    later = st.container()
    _hand_over(
        task, {name: view[name] for name in ("tau_quantile", "n_rounds", "guard")} | practice
    )
    render.expander("How does a round work?", partial(st.markdown, _HOW))
    show_exercises("your_margin")
    show_reading(task)
    next_page("find")
    if _PICTURE.has_drawn(data):
        with later:
            cached_in_worker(
                "Retraining with the other margins…", fit_beside, sample, first, can_wait=True
            )
        st.rerun()


def _view() -> dict[str, Any]:
    """What the picture last showed of this table."""
    start = {"tau_quantile": PAPERS_QUANTILE, "n_rounds": 0, "guard": False, "reveal": False}
    return st.session_state.setdefault(f"your_margin.view.{table_key()}", start)


def _choose_practice(task: Task) -> dict[str, Any]:
    """Draw the controls of practice, and return them as `retrain_pmpu` takes them."""
    keep: dict[str, Any] = {"persist_state": "session", "label_visibility": "collapsed"}
    key = f"your_margin.{table_key()}.{task.label}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if not st.toggle(
            "Practice mode",
            suits_practice(task),
            key=f"{key}.practice",
            persist_state="session",
            help="Hide some positives of a fully labelled table, so that there is a truth to "
            "reveal. If the other label only means “not known”, turn this off.",
        ):
            return {}
        known = st.selectbox(
            "Positives that keep their label",
            (10, 25, 50, 75),
            1,
            "{}% of the positives are known".format,
            key=f"{key}.known",
            width=270,
            **keep,
        )
        way = st.radio("Labelled", _WAYS, key=f"{key}.way", horizontal=True, **keep)
    return {"hide": (100 - known) / 100, "obvious_first": way != _WAYS[0]}


def _sample(task: Task, practice: dict[str, Any]) -> Sample | None:
    hiding = practice.get("hide"), practice.get("obvious_first", False)
    with showing_input_errors():
        return cached_in_worker("Choosing the rows…", sample_of, task, *hiding)
    return None


def _hand_over(task: Task, settings: dict[str, Any]) -> None:
    t, rows = settings["n_rounds"], partial(csv_of, retrain_pmpu, task, **settings)
    name = named_after(task.table, f"round-{t}.csv")
    render.download_button(Download(f"Download the rows at round {t}", name, rows), key="round")
    code = words.snippet(task, settings)
    render.expander("The same in Python", partial(st.code, code, "python", wrap_lines=True))
