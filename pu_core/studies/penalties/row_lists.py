"""The user's rows as a decision scores them: all of them, or those of one kind."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pu_core.plumbing.sampling import Indices
from pu_core.studies.penalties.candidates import rule_label
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits
from pu_core.studies.reasons import Reasons, explain
from pu_core.studies.scored import ScoredRows
from pu_core.tables.task import NewRows, take_rows

# The label and the flag of the rows behind each of the four counts.
_COUNTS = {"found": (1, 1), "missed": (1, 0), "false alarms": (0, 1), "cleared": (0, 0)}
ROW_LISTS = (*_COUNTS, "density against count")


def scored_rows(decision: Decision, new: NewRows | None = None) -> ScoredRows:
    """Score new rows. Without any, give the held-out scores and flags behind the verdict."""
    fits, used, fit = decision.fits, decision.in_use, decision.fit_in_use
    if new is None:
        table, X, rows = fits.scored.table, fits.scored.X, fits.scored.rows
        scores = in_table(fits, (used or fit).scores).to_numpy()
    else:
        table, X, rows = new.table, new.X, np.arange(new.table.n_rows)
        scores = fit.model.decision_function(fits.encoder.transform(X))
    flags = scores > used.threshold if used else None
    reasons = partial(_reasons, decision, X, rows)
    return ScoredRows(table, scores, flags, reasons, new.notes if new else ())


def row_list(decision: Decision, name: str) -> pd.DataFrame:
    """Return the rows of one of ``ROW_LISTS``, with what lifts each or holds it down."""
    fits, used = decision.fits, decision.in_use
    added: dict[str, Any]
    if name == "density against count":
        scores = {rule: fits.rules[rule].scores for rule in ("count", "density")}
        places = np.flatnonzero((scores["count"] > 0) != (scores["density"] > 0))
        added = {f"{rule}_score": values[places].round(6) for rule, values in scores.items()}
        added["pu_flagged_by"] = np.where(scores["count"][places] > 0, *map(rule_label, scores))
    else:
        assert used
        label, flag = _COUNTS[name]
        places = np.flatnonzero((fits.scored.y == label) & (used.flags == flag))
        places = places[np.argsort(-np.abs(used.scores[places] - used.threshold), kind="stable")]
        score, sign = decision.fit_in_use.model.decision_function, 1 if flag else -1
        why = explain(fits.task, fits.encoder, lambda X: sign * score(X), fits.scored.take(places))
        added = {"pu_score": used.scores[places].round(6), "pu_reasons": why.text}
    return fits.scored.table.with_columns(added, fits.scored.rows[places])


def in_table(fits: Fits, scores: np.ndarray) -> pd.Series:
    """Return a value for each row of the scored table: NaN for one that was not scored."""
    return pd.Series(scores, fits.scored.rows).reindex(range(fits.scored.table.n_rows))


def _reasons(decision: Decision, X: Any, rows: Indices, wanted: Indices) -> Reasons:
    fits, score = decision.fits, decision.fit_in_use.model.decision_function
    return explain(fits.task, fits.encoder, score, take_rows(X, np.searchsorted(rows, wanted)))
