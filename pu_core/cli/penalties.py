"""Compare the uniform, count and density rules for C+ and C− on a table."""

import argparse
import json
import sys
import warnings
from typing import TYPE_CHECKING

from pu_core.cli.table_options import add_table_arguments, load_beside, load_task, print_notes
from pu_core.cli.terminal import showing_progress

if TYPE_CHECKING:
    from pu_core.studies.penalties.compare import Comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--test", metavar="FILE", help="score on this file, not by cross-validation"
    )
    parser.add_argument("--C", type=float, default=1.0, help="the mean of C+ and C− (default 1)")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores as fractions")


def run(args: argparse.Namespace) -> None:
    from sklearn.exceptions import ConvergenceWarning

    from pu_core.studies.penalties.compare import compare_penalties

    task = load_task(args)
    test = load_beside(args, args.test, "Test file", task.on) if args.test else None
    # The comparison reports this itself, once.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        showing_progress("Fitting the rules") as progress,
    ):
        comparison = compare_penalties(task, test, C=args.C, progress=progress)
    print_notes([*task.notes, *(test.notes if test else ())])
    for warning in comparison.warnings:
        print("warning:", warning, file=sys.stderr)
    print(json.dumps(comparison.to_dict(), indent=2) if args.json else _report(comparison))


def _report(comparison: "Comparison") -> str:
    from pu_core.studies.penalties.report import method, score_table

    table = score_table(comparison).to_string(index=False, col_space=9)
    return f"{method(comparison)}\n\n{table}\n\n{comparison.verdict}"
