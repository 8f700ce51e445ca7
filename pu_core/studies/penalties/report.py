"""A comparison as one file to send on."""

from pu_core.studies.penalties import words
from pu_core.studies.penalties.compare import PenaltyComparison
from pu_core.studies.report import html_report
from pu_core.tables.messages import quote
from pu_core.tables.task import NewRows


def report(comparison: PenaltyComparison, new: NewRows | None = None) -> bytes:
    """The top rows are those of ``new``, or without it the held-out rows."""
    task, rows = comparison.task, comparison.scored_rows(new)
    notes = (*comparison.notes, *(new.notes if new else ()))
    return html_report(
        title=f"Flagging rows where {quote(task.label)} is {quote(task.positive)}",
        answer=words.outcome(comparison),
        warnings=[note for note in notes if note.warning],
        basis=[
            comparison.reason if comparison.best else "",
            f"{task.table.name}: {words.method(comparison)} The scores hold for rows like these.",
            " ".join(note for note in notes if not note.warning),
            f"{words.RULES_EXPLAINED} {words.density(comparison)}",
        ],
        figure=comparison.plot(),
        caption=f"{words.measure(comparison)} {words.chart(comparison)}",
        scores=words.score_table(comparison),
        rows=rows,
        code=words.snippet(comparison, new),
    )
