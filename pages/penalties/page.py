"""The page "Weight my classes": compare the rules for C+/C− on the visitor's own table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.kit.controls import Choice, Number, Text, Toggle
from pages.kit.picture import Picture
from pages.kit.questions import show_exercises
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.page import TablePage, View
from pages.kit.table.results import cached, cached_in_worker, cached_later
from pages.kit.table.state import workspace
from pages.kit.table.uploads import attached
from pages.kit.text import literal
from pages.penalties.tabs import EXERCISES, show_scores, show_why
from pu_core.penalty import PAPER_PENALTIES, RULES, PenaltySVC
from pu_core.studies.answer import Answer, LivePicture
from pu_core.studies.confusion import MISS_COST_RANGE
from pu_core.studies.packing import pack_bytes
from pu_core.studies.penalties import words
from pu_core.studies.penalties.compare import answer_of, check_by_hand
from pu_core.studies.penalties.decision import Decision, decide
from pu_core.studies.penalties.fits import Fits, Stop, fit_all, fit_path, fit_ratio, quick_size
from pu_core.studies.penalties.row_lists import row_list
from pu_core.studies.penalties.scene import examine, scene, whole_scene
from pu_core.studies.penalties.tree_baseline import fit_trees
from pu_core.studies.scored import named_after
from pu_core.tables import Task, to_csv
from pu_core.tables.task import NewRows


@dataclass(frozen=True)
class PenaltySettings:
    """The address's parameters. ``ratio`` and ``cut_off`` are blank until they are applied."""

    C: float = 1.0
    miss_cost: float | None = None
    ratio: str = ""
    cut_off: str = ""
    split: str = ""
    all_rows: bool = False


def _read(text: str) -> str | float | None:
    """Return a ratio or a threshold as ``compare_penalties`` takes it."""
    if text in (*RULES, "tuned"):
        return text
    return float(text) if text else None


LINK = TableLink(
    "penalties",
    PenaltySettings(),
    private=["split"],
    C=Choice(
        "C, how closely the SVM follows its training rows",
        {price: f"{price:g}" for price in (0.001, 0.01, 0.1, *PAPER_PENALTIES)},
        help="As in scikit-learn's `SVC`. It is the mean of C+ and C−.",
        look="select_slider",
    ),
    miss_cost=Number("Cost of a miss", *MISS_COST_RANGE),
    ratio=Text(lambda text: check_by_hand(_read(text), None)),
    cut_off=Text(lambda text: check_by_hand("count", _read(text))),
    split=Text(str),
    all_rows=Toggle("Use all rows"),
)


def _view(task: Task, settings: PenaltySettings) -> View:
    fits = _fit(task, settings)
    path = cached_later("Fitting the other ratios of the slider…", fit_path, fits)
    ratio, threshold = _read(settings.ratio), _read(settings.cut_off)
    if threshold == "tuned" and isinstance(ratio, float):  # Only a rule has a tuned threshold.
        threshold = None
    own = cached_in_worker("Fitting your ratio…", fit_ratio, fits, ratio, path) if ratio else None
    decision = cached(decide, fits, settings.miss_cost, own, threshold)
    insights = cached_later("Looking for weak spots…", examine, decision)
    trees = cached_later("Trying boosted trees, for comparison…", fit_trees, fits)
    judged = cached(decide, fits, settings.miss_cost, own, threshold, trees)

    drawn, state = cached(scene, decision, path, insights, settings.split), workspace().file.state
    if asked := state.get("list"):
        file = cached_in_worker("Listing the rows…", _list_file, decision, path, asked)
        drawn = drawn | {"file": file}
        del state["list"]
    answer = cached(_answer, judged, settings.split)
    return View(
        answer=answer,
        scene=drawn,
        main=partial(_show_remarks, judged),
        tabs={
            "All the scores": partial(show_scores, judged),
            "Flagged rows": partial(render.show_rows, answer),
            "Why these ratios": partial(show_why, fits),
        },
        score=partial(cached_in_worker, "Scoring the new rows…", _answer, judged, settings.split),
    )


def _fit(task: Task, settings: PenaltySettings) -> Fits:
    """Draw the rest of the controls that call for a new fit, and return the fit."""
    with st.sidebar.expander("Score on a test file", "test" in workspace().file.attached):
        about = "Labelled rows with the same columns. They take the place of cross-validation."
        test = attached("test", "Test file", task.on, task.fingerprint, help=about)
    if size := quick_size(task):
        with st.container(horizontal=True, vertical_alignment="center"):
            LINK.widget("all_rows")
            st.caption(f"Otherwise, for speed, a sample of {size:,} of {len(task.y):,} is used.")
    inputs = (task, test, cached(_svm, settings.C), None if settings.all_rows else size)
    return cached_in_worker("Fitting the rules…", fit_all, *inputs)


def _svm(C: float) -> PenaltySVC:
    return PenaltySVC(C=C)


def _answer(decision: Decision, split: str, new: NewRows | None = None) -> Answer:
    """Return the answer, with a report that opens on the page's ``split``."""
    picture = LivePicture("penalties", partial(whole_scene, decision, split=split))
    return replace(answer_of(decision, new), picture=picture)


def _list_file(decision: Decision, path: list[Stop] | None, asked: dict) -> dict[str, str]:
    """Return the file of the rows that the picture lights, for its script to save."""
    fits, kind = decision.fits, asked["lit"]
    fit = fit_ratio(fits, asked["ratio"], path)
    shown = decide(fits, decision.miss_cost, fit, asked["cut_off"])
    name = named_after(fits.scored.table, f"{kind.replace(' ', '-')}.csv")
    return {"name": name, "bytes": pack_bytes(bytearray(to_csv(row_list(shown, kind))))}


def _show_remarks(decision: Decision) -> None:
    with st.container():
        if decision.by_hand:
            st.info(literal(words.outcome(decision)), icon=":material/tune:")
        if remark := words.tree_remark(decision, decision.trees):
            st.info(literal(remark), icon=":material/forest:")
        show_exercises("exercises", EXERCISES, decision.fits.task.table, example="churn")


def _hear(message: Mapping[str, Any]) -> None:
    """Take what the picture sends beside its settings."""
    workspace().file.state["list"] = message.get("list")
    if "only" in message:
        workspace().file.choose(only=tuple(message["only"]) or None)
    if "miss_cost" in message and LINK.invalid(message):
        st.toast("Nothing was changed. Write the cost as a plain number above 0: 2.5, or 1000.")


PAGE = TablePage(
    link=LINK,
    about="A linear SVM pays **C+** for a missed positive and **C−** for a false alarm. Should "
    "these class weights be equal, follow the classes' **count**, or follow their **density**?",
    example="churn",
    is_positive_unlabelled=False,
    view=_view,
    picture=Picture("penalties", "kit/static/swarm.css"),
    sidebar=["C"],
    on_message=_hear,
)
