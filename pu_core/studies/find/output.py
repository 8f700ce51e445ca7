"""A conclusion as scored rows, a sheet, JSON and a whole `Answer`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from pu_core.counting.prior import Hidden
from pu_core.studies.answer import Answer, Download, csv_of, rows_download
from pu_core.studies.code import Program
from pu_core.studies.find import sheet, words
from pu_core.studies.find.answers import unmatched
from pu_core.studies.find.conclusion import Conclusion
from pu_core.studies.find.counting import likeliest
from pu_core.studies.scored import ScoredRows, named_after
from pu_core.tables.task import NewRows


def answer_of(
    result: Conclusion,
    n_flagged: int | None = None,
    new: NewRows | None = None,
    sheets: Sequence[str] = (),
) -> Answer:
    """Return all that the page, the command and the report show. ``sheets`` are file names."""
    n_flagged = result.n_flagged if n_flagged is None else n_flagged
    rows, task, downloads = own_rows(result, n_flagged), result.search.task, []
    if result.is_ranked:
        downloads.append(rows_download(rows, "ranked.csv"))
    if result.is_ranked and (n := n_flagged - result.n_confirmed):
        make, name = (
            partial(csv_of, review_sheet, result, n),
            named_after(task.table, "flagged.csv"),
        )
        downloads.append(Download(f"Download the {n:,} flagged", name, make, main=True))
    program = Program(task, "find_positives")
    options = {"checked": list(sheets) or None, "miss_cost": result.miss_cost}
    program.call("findings", "find_positives", "task", **options)
    program.lines.append("print(findings)")
    program.call(
        "rows", "findings.to_frame", "" if n_flagged == result.n_flagged else f"{n_flagged}"
    )
    if new:
        program.call("scored", "findings.predict", program.reading(new.table, "new"))
    return Answer(
        title=f"Hidden positives in {task.table.name}",
        headline=words.headline(result),
        support=words.support(result),
        notes=(*task.notes, *words.doubts(result)),
        details=(words.advice(result, n_flagged), words.next_step(result)),
        basis=words.basis(result, n_flagged),
        figure=partial(plot, result) if result.is_ranked else None,
        caption=words.PROGRESS_CAPTION,
        rows=rows,
        new_rows=new_rows(result, new) if new else None,
        code=str(program),
        json=partial(as_dict, result),
        downloads=tuple(downloads),
    )


def plot(result: Conclusion) -> Any:
    from pu_core.studies.find.figures import progress_figure  # Plotly is slow to import.

    return progress_figure(result)


def review_sheet(result: Conclusion, n: int) -> pd.DataFrame:
    """Return the ``n`` likeliest unanswered rows as a sheet, with their scores and reasons."""
    search, lines = result.search, likeliest(result.search, result.count, n)
    rows = lines.row.to_numpy()
    added = {"pu_score": search.scores[rows], "pu_rank": result.ranks[rows].astype(int)}
    reasons = search.explain(rows).text
    return sheet.write_sheet(search.task, lines, result.count.time, **added, pu_reasons=reasons)


def rank_columns(result: Conclusion, n_flagged: int) -> dict[str, Any]:
    ranks = pd.array(result.ranks, dtype="Int64")
    flags = (result.ranks <= n_flagged).astype(int) if result.is_ranked else ranks.copy()
    return {"pu_score": result.search.scores, "pu_rank": ranks, "pu_flag": flags}


def own_rows(result: Conclusion, n_flagged: int) -> ScoredRows:
    """Return the table's rows. With answers, they can be given back as a sheet."""
    search, added = result.search, rank_columns(result, n_flagged)
    table, flags = search.task.table, added["pu_flag"] == 1 if result.is_ranked else None
    lines = result.count.lines.query("row >= 0").set_index("row")
    if result.n_answered:
        ours = pd.DataFrame(sheet.answer_columns(lines, result.count.time))
        added |= dict(ours.reindex(range(table.n_rows)).items())
    confirmed = np.isin(np.arange(table.n_rows), result.listed[: result.n_confirmed])
    return ScoredRows(table, search.scores, flags, search.explain, (), confirmed, added)


def new_rows(result: Conclusion, new: NewRows) -> ScoredRows:
    """Score other rows, and flag them above the best threshold for this table."""
    search, scores, flags = result.search, result.search.score(new.X), None
    if result.is_ranked and result.count.hidden:
        # Answered rows stand out of turn, and a new row has no answer.
        falling = isotonic_regression(result.count.hidden.chances, increasing=False).x
        flags = scores > search.threshold(Hidden.of(falling, 0, 0), result.miss_cost)
    return ScoredRows(new.table, scores, flags, partial(search.explain, new=new), new.notes)


def as_dict(result: Conclusion) -> dict[str, Any]:
    def numbers(hidden: Hidden | None) -> dict[str, int] | None:
        ends = "estimate", "low", "high"
        return {end: getattr(hidden, end) for end in ends} if hidden else None

    search, count = result.search, result.count
    return {
        "verdict": search.verdict,
        "basis": count.basis,
        "hidden": numbers(result.hidden),
        "left": numbers(result.left),
        "quality": result.quality and result.quality._asdict(),
        "unlabelled": len(result.listed),
        "flagged": result.n_flagged,
        "assumed": numbers(result.assumed),
        "checks": {
            "answered": result.n_answered,
            "confirmed": result.n_found,
            "more_to_halve": result.more_checks,
            "not_covered": count.n_uncovered,
            "unmatched": len(unmatched(count.lines)),
            "table_changed": count.is_stale,
        },
        "group": search.task.group,
        "warnings": [note for note in (*search.task.notes, *words.doubts(result)) if note.warning],
    }
