"""The flags that turn an answer into something to act on: a cost, scored rows and a report."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pu_core.cli.table_options import load_beside
from pu_core.errors import InputError
from pu_core.saving import check_outputs

if TYPE_CHECKING:
    from pu_core.tables import Task
    from pu_core.tables.task import NewRows

# Under these names, the program that opens the file would call it damaged.
_OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".parquet", ".pdf", ".docx", ".zip", ".gz"}


def add_handover_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("acting on the answer").add_argument
    add(
        "--miss-cost",
        metavar="K",
        type=float,
        help="a miss costs K false alarms: cut where the cost is lowest, not where F1 is highest",
    )
    add("--score", metavar="NEW", help="score this file's rows, which need no label, into --out")
    add(
        "--out",
        metavar="OUT.csv",
        type=Path,
        help="write the rows, or those of --score, with pu_score and pu_flag added",
    )
    add("--reasons", action="store_true", help="add pu_reasons to each flagged row of --out")
    add("--report", metavar="FILE.html", type=Path, help="write a report to print or send on")


def check_handover(
    args: argparse.Namespace,
    inputs: Iterable[str | Path | None],
    outputs: Iterable[Path | None] = (),
) -> None:
    """Refuse, before any work, flags that lead nowhere and files that cannot be written."""
    for flag in "score", "reasons":
        if getattr(args, flag) and not args.out:
            raise InputError(f"--{flag} needs a file to write the rows to. Add --out OUT.csv.")
    outputs = [args.out, args.report, *outputs]
    for path in filter(None, outputs):
        if path.suffix.lower() in _OTHER_FORMATS:
            kind = "html" if path is args.report else "csv"
            raise InputError(
                f"{path} would hold {kind.upper()}, and not open under that name. "
                f"Call it {path.with_suffix(f'.{kind}')}."
            )
    check_outputs(outputs, [args.file, args.score, *inputs])


def load_new_rows(args: argparse.Namespace, task: "Task") -> "NewRows | None":
    """Read the file of ``--score``. Do so before the fit, so that a bad one is refused at once."""
    return load_beside(args, args.score, "Rows to score", task.new_rows) if args.score else None
