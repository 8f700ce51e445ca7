"""The page "Weight my classes": compare the rules for C+/C− on the visitor's own table."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from pages.kit.picture import Picture
from pages.kit.questions import show_exercises
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.page import TablePage, View
from pages.kit.table.results import cached, cached_in_worker, cached_later
from pages.kit.table.state import workspace
from pages.kit.table.uploads import attached
from pages.kit.teaching.controls import Choice, Number, Text, Toggle
from pages.kit.text import literal
from pages.penalties.tabs import EXERCISES, show_scores, show_why
from pu_core.penalty import PAPER_PENALTIES, RULES, PenaltySVC
from pu_core.studies.answer import Answer, LivePicture
from pu_core.studies.confusion import MISS_COST_RANGE
from pu_core.studies.packing import pack_bytes
from pu_core.studies.penalties import words
from pu_core.studies.penalties.compare import answer_of, check_by_hand
from pu_core.studies.penalties.decision import Decision, decide
from pu_core.studies.penalties.fits import Fits, RatioFit, fit_all
from pu_core.studies.penalties.ratios import fit_path, fit_ratio
from pu_core.studies.penalties.row_lists import row_list
from pu_core.studies.penalties.scene import examine, scene, whole_scene
from pu_core.studies.penalties.splits import quick_size
from pu_core.studies.penalties.tree_baseline import fit_trees
from pu_core.studies.scored import named_after
from pu_core.tables import Task, to_csv
from pu_core.tables.task import NewRows

_PRICES = (0.001, 0.01, 0.1, *PAPER_PENALTIES)
_LISTS = {"alarm": "false alarms", "cleared": "rightly left", "disputed": "density against count"}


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
        {price: f"{price:g}" for price in _PRICES},
        help="As in scikit-learn's `SVC`. It is the mean of C+ and C−.",
        look="select_slider",
    ),
    miss_cost=Number("Cost of a miss", *MISS_COST_RANGE),
    ratio=Text(lambda text: check_by_hand(_read(text), None)),
    cut_off=Text(lambda text: check_by_hand("count", _read(text))),
    split=Text(str),
    all_rows=Toggle("Use all rows", "For speed, the page fits a sample in the same class shares."),
)


def _view(task: Task, settings: PenaltySettings) -> View:
    fits = _fit(task, settings)
    path = cached_later("Fitting the other ratios of the slider…", fit_path, fits)
    ratio, threshold = _read(settings.ratio), _read(settings.cut_off)
    if threshold == "tuned" and isinstance(ratio, float):  # Only a rule has a tuned threshold.
        threshold = None
    setting = (fits, settings.miss_cost, _ratio_fit(fits, path, ratio), threshold)
    decision = cached(decide, *setting)
    insights = cached_later("Looking for weak spots…", examine, decision)
    trees = cached_later("Trying boosted trees, for comparison…", fit_trees, fits)
    judged = cached(decide, *setting, trees)

    drawn = cached(scene, decision, path, insights, settings.split)
    drawn = drawn | {"isNarrowed": "only" in workspace().file.choices}
    if request := workspace().file.state.pop("penalties.download", None):
        drawn["file"] = _list_file(decision, path, request)
    picture = LivePicture("penalties", partial(whole_scene, decision, split=settings.split))
    answer = cached(answer_of, judged)

    def score(new: NewRows) -> Answer:
        scored = cached_in_worker("Scoring the new rows…", answer_of, judged, new)
        return replace(scored, picture=picture)

    tabs = {
        "All the scores": partial(show_scores, judged),
        "Flagged rows": partial(render.show_rows, answer),
        "Why these ratios": partial(show_why, fits),
    }
    main = partial(_show_remarks, judged)
    return View(
        answer=replace(answer, picture=picture), scene=drawn, main=main, tabs=tabs, score=score
    )


def _fit(task: Task, settings: PenaltySettings) -> Fits:
    """Draw the rest of the controls that call for a new fit, and return the fit."""
    with st.sidebar:
        if size := quick_size(task):
            LINK.widget("all_rows")
        with st.expander("Score on a test file"):
            about = "Labelled rows with the same columns. They take the place of cross-validation."
            test = attached("test", "Test file", task.on, task.fingerprint, help=about)
    inputs = (task, test, cached(_svm, settings.C), None if settings.all_rows else size)
    return cached_in_worker("Fitting the rules…", fit_all, *inputs)


def _svm(C: float) -> PenaltySVC:
    return PenaltySVC(C=C)


def _ratio_fit(
    fits: Fits, path: list[RatioFit] | None, ratio: str | float | None
) -> RatioFit | None:
    """A stop of the slider is not fitted again, so that it flags the very rows on show."""
    if ratio is None:
        return None
    if path and any(fit.given == ratio for fit in path):
        return cached(_stop_at, path, ratio)
    if isinstance(ratio, str):
        return cached(fit_ratio, fits, ratio)
    return cached_in_worker("Fitting your ratio…", fit_ratio, fits, ratio)


def _stop_at(path: list[RatioFit], ratio: float) -> RatioFit:
    return next(fit for fit in path if fit.given == ratio)


def _list_file(decision: Decision, path: list[RatioFit] | None, asked: dict[str, Any]) -> list[str]:
    """Return the file of the rows that the picture lights, for its script to save."""
    fits, name = decision.fits, _LISTS.get(asked["lit"], asked["lit"])
    ratio = _ratio_fit(fits, path, asked["ratio"])
    shown = cached(decide, fits, decision.miss_cost, ratio, asked["cut_off"])
    rows = cached_in_worker("Listing the rows…", row_list, shown, name)
    file_name = named_after(fits.scored.table, f"{name.replace(' ', '-')}.csv")
    return [uuid4().hex, file_name, pack_bytes(bytearray(to_csv(rows)))]


def _show_remarks(decision: Decision) -> None:
    with st.container():
        if decision.by_hand:
            st.info(literal(words.outcome(decision)), icon=":material/tune:")
        if remark := words.tree_remark(decision):
            st.info(literal(remark), icon=":material/forest:")
        show_exercises("exercises", EXERCISES, decision.fits.task.table, example="churn")


def _hear(message: dict[str, Any]) -> None:
    """Take what the picture sends beside its settings."""
    file = workspace().file
    if "only" in message:
        file.choose(only=message["only"] and tuple(message["only"]))
    if "download" in message:
        file.state["penalties.download"] = message["download"]
    if "miss_cost" in message and LINK.invalid(message):
        st.toast("Write the cost of a miss as a plain number above 0, such as 2.5 or 1000.")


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
