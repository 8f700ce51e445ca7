"""`compare_pu_methods`, its result, and the answer that the page, command and report share."""

from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import pandas as pd

from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.studies.answer import Answer, Download, LivePicture, csv_of
from pu_core.studies.display import as_html, as_text
from pu_core.studies.scored import named_after
from pu_core.studies.your_margin import trials, words
from pu_core.studies.your_margin.rounds import OPENING, Position, Runs, fit_runs, scored_rows
from pu_core.studies.your_margin.sample import Sample, sample_of, suits_practice
from pu_core.studies.your_margin.scene import whole_scene
from pu_core.tables import Task
from pu_core.tables.task import check_task

if TYPE_CHECKING:
    import plotly.graph_objects as go


class MethodComparison:
    """What :func:`compare_pu_methods` found. In a notebook it shows PMPU's live picture.

    Attributes
    ----------
    verdict : str
        The answer in one sentence.
    leaders : tuple of str
        The method with the best mean F1, then those that tie with it. Empty if there is no truth,
        or if no method clearly beats flagging every row.
    """

    def __init__(self, sample: Sample, scores: pd.DataFrame) -> None:
        self._sample, self._scores = sample, scores
        self.verdict = words.verdict(sample, scores)
        self.leaders = tuple(trials.leaders_of(scores)) if sample.hide else ()

    def __repr__(self) -> str:
        return as_text(self.answer())

    def _repr_html_(self) -> str:
        return as_html(self.answer())

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each method, with its means over the draws.

        The columns are ``f1``, ``f1_sd`` and ``average_precision``. With no truth they are
        ``recall`` and ``recall_sd``, of held-out known positives, and ``share_flagged``.
        """
        return trials.summarise(self._scores, has_truth=bool(self._sample.hide))

    def to_dict(self) -> dict[str, Any]:
        """Return what ``pu-lab margin --json`` prints. ``methods`` holds :meth:`to_frame`."""
        sample = self._sample
        return {
            "verdict": self.verdict,
            "leaders": list(self.leaders),
            "methods": self.to_frame().to_dict("index"),
            "hide": sample.hide,
            "obvious_first": sample.obvious_first,
            "n_repeats": self._scores.draw.nunique(),
            "n_known": int(sample.task.y.sum()),
            "n_unlabelled": int(sample.unlabelled.sum()),
            "warnings": [str(note) for note in sample.task.notes if note.warning],
        }

    def by_share(self) -> pd.DataFrame:
        """Compare the methods anew with 10%, 25%, 50% and 75% of the positives known.

        Return ``share_known``, ``method`` and the columns of :meth:`to_frame`. It needs ``hide``.
        """
        sample, n_repeats = self._sample, self._scores.draw.nunique()
        if not sample.hide:
            raise InputError("F1 needs a truth. Pass hide=0.75, with a fully labelled table.")
        options = {"obvious_first": sample.obvious_first, "n_repeats": n_repeats}
        return trials.by_share_known(partial(trials.run_trials, sample.given, **options))

    def plot(self) -> "go.Figure":
        """Return the Plotly chart of :meth:`by_share`."""
        return trials.f1_by_share(self.by_share())

    def answer(self) -> Answer:
        """Return all that the page, the command and the report show, at PMPU's defaults."""
        runs = fit_runs(self._sample, [(OPENING["tau"], OPENING["guard"])])
        return answer_of(self._sample, runs, OPENING, self._scores)


def compare_pu_methods(
    task: Task,
    *,
    hide: float | None = None,
    obvious_first: bool = False,
    n_repeats: int = 5,
    progress: Progress | None = None,
) -> MethodComparison:
    """Compare PMPU with other ways to learn from positive and unlabelled rows, over several draws.

    Parameters
    ----------
    task : Task
        From :func:`make_task`. A large one is sampled, as in :func:`retrain_pmpu`.
    hide : float, optional
        On a fully labelled table, each draw unlabels this share of the positives, and the methods
        are judged against the truth. Without it, each draw holds out a fifth of the known
        positives, and no method is called the best.
    obvious_first : bool, default=False
        With ``hide``, let the most obvious positives keep their labels, and not a random draw.
    n_repeats : int, default=5
        The number of draws, from 2 up.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    MethodComparison

    Examples
    --------
    >>> from pu_core import make_task, read_table
    >>> task = make_task(read_table("example:wine"))
    >>> compare_pu_methods(task, hide=0.75, n_repeats=2).to_frame().columns.tolist()
    ['f1', 'f1_sd', 'average_precision']
    """
    check_task(task)
    check_progress(progress)
    if not isinstance(n_repeats, Integral) or n_repeats < 2:
        raise InputError(f"n_repeats must be a whole number from 2 up, not {n_repeats!r}.")
    task = task.for_search()
    scores = trials.run_trials(task, hide, obvious_first, n_repeats, progress or (lambda _: None))
    return MethodComparison(sample_of(task, hide, obvious_first), scores)


def default_answer(task: Task) -> Answer:
    """Return the answer that the page opens on: in practice mode, if the table suits it."""
    return compare_pu_methods(task, hide=0.75 if suits_practice(task.for_search()) else 0).answer()


def answer_of(sample: Sample, runs: Runs, at: Position, scores: pd.DataFrame | None) -> Answer:
    """Until the trials have given their ``scores``, it says only what the run on show does."""
    model, guard = runs[at["tau"], at["guard"]], "guarded" if at["guard"] else "unguarded"
    rows = scored_rows(sample, model, at["round"])
    label = f"Download the rows: round {at['round']}, τ at {at['tau']:.0%}, {guard}"
    name = named_after(rows.table, f"round-{at['round']}-tau-{100 * at['tau']:.0f}-{guard}.csv")
    draft = Answer(
        title=f"Is PMPU any good on {rows.table.title}?",
        headline=words.course(sample, model),
        support=words.sampling(sample),
        notes=sample.task.notes,
        details=(),
        basis=(sample.given.description,),
        picture=LivePicture("your_margin", partial(whole_scene, sample, runs, at)),
        caption=words.METHOD,
        rows=rows,
        code=words.snippet(sample, at),
        json=dict,
        downloads=(Download(label, name, partial(csv_of, rows.to_frame), main=True),),
    )
    with_verdict = partial(_with_verdict, draft, sample, scores)
    return replace(draft, finish=with_verdict) if scores is None else with_verdict()


def _with_verdict(draft: Answer, sample: Sample, scores: pd.DataFrame | None) -> Answer:
    if scores is None:
        scores = trials.run_trials(sample.given, sample.hide, sample.obvious_first)
    return replace(
        draft,
        headline=words.verdict(sample, scores),
        support=draft.lead if sample.hide else f"{words.ASSUMPTION} {draft.lead}",
        basis=(*draft.basis, words.basis(sample, scores)),
        scores=words.score_table(sample, scores),
        json=MethodComparison(sample, scores).to_dict,
    )
