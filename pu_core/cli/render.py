"""Deliver an answer in the terminal: its files, its notes, and its words or its JSON."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pu_core.cli.table_options import load_beside, print_notes
from pu_core.cli.terminal import printable
from pu_core.errors import InputError
from pu_core.plumbing.saving import check_outputs, save
from pu_core.studies.answer import Answer
from pu_core.studies.display import table_text
from pu_core.studies.report import html_report
from pu_core.tables import Task, to_csv
from pu_core.tables.messages import Note
from pu_core.tables.task import NewRows

# Under these names, the program that opens the file would call it damaged.
_OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".parquet", ".pdf", ".docx", ".zip", ".gz"}


class OutputFile(NamedTuple):
    path: Path
    content: bytes
    remark: str = ""
    is_doubtful: bool = False


def check_output_flags(
    args: argparse.Namespace,
    inputs: Iterable[str | Path | None],
    sheets: Sequence[Path | None] = (),
) -> None:
    """Refuse, before any work, flags that lead nowhere and files that cannot be written."""
    for flag in "score", "reasons":
        if getattr(args, flag) and not args.out:
            raise InputError(f"--{flag} needs a file to write the rows to. Add --out OUT.csv.")
    if args.report_cells and not args.report:
        raise InputError("--report-cells needs a report to put them in. Add --report FILE.html.")
    outputs = [args.out, args.report, *sheets]
    for path in filter(None, outputs):
        if path.suffix.lower() in _OTHER_FORMATS - ({".xlsx"} if path in sheets else set()):
            kind = "html" if path is args.report else "csv"
            raise InputError(
                f"{path} would hold {kind.upper()}, and not open under that name. "
                f"Call it {path.with_suffix(f'.{kind}')}."
            )
    check_outputs(outputs, [args.file, args.score, *inputs])


def load_new_rows(args: argparse.Namespace, task: Task) -> NewRows | None:
    """Read the file of ``--score``. Do so before the fit, so that a bad one is refused at once."""
    return load_beside(args, "score", task.table, task.new_rows) if args.score else None


def write_files(args: argparse.Namespace, answer: Answer, *others: OutputFile) -> list[Note]:
    """Make every file before saving any, and return what to say of them."""
    files, rows = list(others), answer.new_rows or answer.rows
    if args.out:
        content = to_csv(rows.to_frame(args.reasons))
        files.append(OutputFile(args.out, content, rows.summary, is_doubtful=rows.flag is None))
    if args.report:
        files.append(OutputFile(args.report, html_report(answer, args.report_cells)))
    for file in files:
        save(file.path, file.content)
    return [Note(f"Wrote {f.path}. {f.remark}".strip(), warning=f.is_doubtful) for f in files]


def print_answer(args: argparse.Namespace, answer: Answer, written: list[Note]) -> None:
    """Print the answer with its warnings straight after it, so that they are read together."""
    print_notes(answer.remarks)
    print(json.dumps(answer.json()) if args.json else printable(answer.lead), flush=True)
    print_notes(answer.warnings)
    if not args.json:
        table = f"\n{table_text(answer.scores)}\n" if answer.scores is not None else ""
        for text in filter(None, [table, *answer.details, *answer.basis]):
            print(printable(text), flush=True)
        if afterword := answer.afterword():
            print(printable(afterword), flush=True)
    print_notes(written)
