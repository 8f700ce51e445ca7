"""Compare the uniform, count and density rules for C+ and C− on a table."""

import argparse
import json
from typing import TYPE_CHECKING

from pu_core.cli.handover import add_handover_arguments, check_handover, load_new_rows
from pu_core.cli.table_options import add_table_arguments, load_beside, load_task, print_notes
from pu_core.cli.terminal import showing_progress
from pu_core.saving import save

if TYPE_CHECKING:
    from pu_core.studies.penalties.compare import PenaltyComparison
    from pu_core.tables.messages import Note
    from pu_core.tables.task import NewRows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--test", metavar="FILE", help="score on this file, not by cross-validation"
    )
    parser.add_argument("--C", type=float, default=1.0, help="the mean of C+ and C− (default 1)")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores as fractions")
    add_handover_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_handover(args, [args.test])

    from pu_core.studies.penalties.compare import compare_penalties

    task = load_task(args)
    test = load_beside(args, args.test, "Test file", task.on) if args.test else None
    new = load_new_rows(args, task)
    with showing_progress("Fitting the rules") as progress:
        comparison = compare_penalties(
            task, test, C=args.C, miss_cost=args.miss_cost, progress=progress
        )
        written = _write(args, comparison, new)
    notes = [*comparison.notes, *(new.notes if new else ())]
    print_notes(note for note in notes if not note.warning)
    print(
        json.dumps(comparison.to_dict(), indent=2) if args.json else _text(comparison), flush=True
    )
    # The verdict comes last, and so the warnings come straight after it.
    print_notes([*(note for note in notes if note.warning), *written])


def _write(
    args: argparse.Namespace, comparison: "PenaltyComparison", new: "NewRows | None"
) -> list["Note"]:
    from pu_core.tables import to_csv
    from pu_core.tables.messages import Note

    said = []
    if args.out:
        rows = comparison.scored_rows(new)
        save(args.out, to_csv(rows.to_frame(args.reasons)))
        said.append(Note(f"Wrote {args.out}. {rows.summary}", warning=rows.flag is None))
    if args.report:
        from pu_core.studies.penalties.report import report

        save(args.report, report(comparison, new))
        said.append(Note(f"Wrote {args.report}."))
    return said


def _text(comparison: "PenaltyComparison") -> str:
    from pu_core.studies.penalties import words

    table = words.as_text(words.score_table(comparison))
    basis = f"{words.method(comparison)}\n{words.measure(comparison)}"
    return "\n\n".join([basis, table, words.density(comparison), comparison.verdict])
