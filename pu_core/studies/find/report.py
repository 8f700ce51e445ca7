"""The findings as one file to hand over."""

from collections.abc import Sequence

from pu_core.studies.find import words
from pu_core.studies.find.answer import Findings
from pu_core.studies.find.figures import SCORES_CAPTION, score_figure
from pu_core.studies.report import html_report
from pu_core.studies.scored import ScoredRows


def findings_report(
    findings: Findings, n_flagged: int, sheets: Sequence[str], new: ScoredRows | None = None
) -> bytes:
    """``sheets`` names the files of checks. The top rows are ``new``'s, if it is given."""
    task, ranked = findings.search.task, findings.verdict == "ok"
    basis = [words.setting(findings), words.advice(findings, n_flagged), words.next_step(findings)]
    if ranked:
        cut = (
            words.aim(findings) if n_flagged == findings.n_flagged else "The cut-off was typed in."
        )
        basis += [f"Rows are ranked by {words.RANKING}. {cut}", words.driving(findings)]
    choices = {"checked": list(sheets), "miss_cost": findings.miss_cost}
    keywords = "".join(f", {name}={value!r}" for name, value in choices.items() if value)
    code = [
        "from pu_core import find_positives, make_task, read_table\n",
        task.python_source(),
        f"findings = find_positives(task{keywords})",
        "print(findings)",
        f"rows = findings.to_frame({n_flagged if n_flagged != findings.n_flagged else ''})",
        *([f"scored = findings.predict({new.table.python_source()})"] if new else []),
    ]
    return html_report(
        title=f"Hidden positives in {task.table.name}",
        answer=f"{words.headline(findings)} {words.footing(findings)}",
        warnings=[
            *findings.warnings,
            *(note for note in (new.notes if new else ()) if note.warning),
        ],
        basis=basis,
        figure=score_figure(findings, n_flagged) if ranked else None,
        caption=SCORES_CAPTION,
        rows=(new or findings.own_rows(n_flagged)) if ranked else None,
        code="\n".join(code),
    )
