"""The page “Try PMPU”: retraining on the visitor's table, and how other methods compare."""

from dataclasses import asdict, dataclass
from functools import partial

import pandas as pd
import streamlit as st

from pages.kit import charts
from pages.kit.controls import Choice, Slider, Toggle
from pages.kit.picture import Picture
from pages.kit.questions import Question, show_exercises
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.page import TablePage, View
from pages.kit.table.practice import PRACTICE_CONTROLS, choose_practice
from pages.kit.table.results import cached, cached_in_worker, cached_later
from pages.kit.text import literal
from pages.routes import page
from pu_core.retraining import CV_QUANTILES
from pu_core.studies.answer import Answer, Download, csv_of
from pu_core.studies.your_margin import words
from pu_core.studies.your_margin.compare import answer_of
from pu_core.studies.your_margin.rounds import N_ROUNDS, PAPERS_QUANTILE, fit_runs
from pu_core.studies.your_margin.sample import Sample, sample_of, suits_practice
from pu_core.studies.your_margin.scene import scene
from pu_core.studies.your_margin.trials import by_share_known, f1_by_share, run_trials
from pu_core.tables import Task

EXERCISE = Question(
    "The paper's margin on a real table",
    "Switch the guard off and play to the last round, with the margin τ at the paper's 75% "
    "quantile. Then lower τ to 25%. What happens to the final F1?",
    ["It falls to nearly 0", "It hardly changes", "It rises from nearly 0 to about 0.5"],
    2,
    "These classes overlap, so a wide band leaves out most of the likely positives. Each round "
    "then learns from fewer of them, until almost no row is flagged. A narrower band keeps enough.",
)


@dataclass(frozen=True)
class RetrainingSettings:
    hide: float | None = None
    obvious_first: bool = False
    tau: float = PAPERS_QUANTILE
    guard: bool = True
    round: int = N_ROUNDS
    reveal: bool = True


LINK = TableLink(
    "your_margin",
    RetrainingSettings(),
    **PRACTICE_CONTROLS,
    tau=Choice("Margin τ", {quantile: f"{quantile:.0%} quantile" for quantile in CV_QUANTILES}),
    guard=Toggle("Guard against collapse"),
    round=Slider("Round", 0, N_ROUNDS, 1),
    reveal=Toggle("Reveal the truth"),
)


def _view(task: Task, at: RetrainingSettings) -> View:
    hide = choose_practice(LINK, task, on_by_default=cached(suits_practice, task))
    practice = hide, bool(hide) and at.obvious_first
    sample = cached_in_worker("Choosing the rows…", sample_of, task, *practice)
    runs = cached_later("Retraining with the other margins…", fit_runs, sample)
    runs = runs or cached_in_worker("Retraining…", fit_runs, sample, [(at.tau, at.guard)])
    trials = cached_later("Comparing PMPU with other methods…", run_trials, task, *practice)
    answer = cached(answer_of, sample, runs, asdict(at), trials)
    tabs = {"The methods compared": partial(_show_methods, answer)}
    if hide:
        tabs["F1 by the share known"] = partial(_show_shares, task, sample)
    tabs["How it works"] = partial(_show_method, task)
    return View(answer=answer, scene=cached(scene, sample, runs), tabs=tabs)


def _show_methods(answer: Answer) -> None:
    if answer.scores is None:
        return  # The progress bar above says why.
    st.table(answer.scores.map(literal), hide_index=True)
    st.caption(literal(answer.basis[-1]))
    label = "Next: **Find hidden positives**, which ranks with logistic regression + random forest"
    st.page_link(page("find"), label=label, icon=":material/arrow_forward:")


def _show_shares(task: Task, sample: Sample) -> None:
    def trials_at(hide: float) -> pd.DataFrame:
        doing = f"Comparing the methods with {1 - hide:.0%} of the positives known…"
        return cached_in_worker(doing, run_trials, task, hide, sample.obvious_first, can_wait=True)

    scores = by_share_known(trials_at)
    alt = "Each method's mean F1 against the share of positives known"
    charts.show(f1_by_share(scores), alt, save_as="f1-by-share")
    st.caption(
        f"{alt}. A bar is one standard deviation each way, over the draws. Compare the methods at "
        "one share: where more are known, fewer are left to find, which can lower everyone's F1."
    )
    make = partial(csv_of, scores.copy)
    render.download_button(Download("Download the numbers", "f1-by-share.csv", make))


def _show_method(task: Task) -> None:
    st.markdown(words.METHOD)
    st.markdown("To watch the boundary turn in your own axes, keep just two numeric *Columns*.")
    show_exercises("your_margin-exercise", [EXERCISE], task.table, example="churn")


PAGE = TablePage(
    link=LINK,
    about="PMPU learns from **known positives** and **unlabelled rows** by retraining an SVM on "
    "its own confident guesses. Watch it on your table, and see how other methods compare.",
    example="churn",
    is_positive_unlabelled=True,
    view=_view,
    picture=Picture("your_margin", "kit/static/swarm.css"),
)
