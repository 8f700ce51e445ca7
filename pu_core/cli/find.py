"""Find, count and rank the positives hidden among a table's unlabelled rows."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pu_core.cli.handover import add_handover_arguments, check_handover, load_new_rows
from pu_core.cli.table_options import add_table_arguments, load_task, print_notes
from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.saving import save

if TYPE_CHECKING:
    from pu_core.prior import Hidden
    from pu_core.studies.find import Findings
    from pu_core.tables.task import NewRows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    add_table_arguments(parser, blank=False)
    add = parser.add_argument_group("checking rows, for a count with no assumption").add_argument
    add("--to-check", metavar="SHEET.csv", type=Path, help="draw rows to check into this sheet")
    add("--checks", metavar="N", type=int, help="how many rows to draw (default 100)")
    add(
        "--checked",
        metavar="SHEET.csv",
        action="append",
        default=[],
        help="a sheet with yes or no under pu_checked (repeatable)",
    )
    add_handover_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.checks is not None and not (args.to_check and args.checks > 0):
        raise InputError("--checks needs a number from 1 up, and --to-check SHEET.csv to write to.")
    check_handover(args, [args.positives, *args.checked], [args.to_check])
    for path in filter(None, [args.to_check, args.out]):
        _spare_answers(path)

    from pu_core.studies.find import find_positives, words

    task = load_task(args)
    new = load_new_rows(args, task)
    with showing_progress("Scoring the rows") as progress:
        findings = find_positives(
            task, checked=args.checked, miss_cost=args.miss_cost, progress=progress
        )
        written = _write(args, findings, new)
    notes = [*task.notes, *(new.notes if new else ())]
    print_notes(note for note in notes if not note.warning)
    print(json.dumps(_as_json(findings)) if args.json else words.headline(findings), flush=True)
    print_notes(dict.fromkeys([*findings.warnings, *(note for note in notes if note.warning)]))
    if not args.json:
        print(*filter(None, [*_details(args, findings), *written]), sep="\n")


def _spare_answers(path: Path) -> None:
    """Repeating a command must not wipe out an afternoon's checks."""
    from pu_core.studies.find.sheet import holds_answers

    if path.is_file() and holds_answers(path):
        raise InputError(
            f"{path} holds answers under pu_checked. Give it with --checked, and the new file "
            "another name."
        )


def _write(args: argparse.Namespace, findings: "Findings", new: "NewRows | None") -> list[str]:
    """Make every file before saving any, and return what to say of them."""
    from pu_core.studies.find.counting import CHECKS
    from pu_core.tables import to_csv
    from pu_core.tables.messages import count

    files = []
    scored = findings.new_rows(new) if new else None
    if args.out:
        rows = scored.to_frame(args.reasons) if scored else findings.to_frame(reasons=args.reasons)
        files.append((args.out, to_csv(rows), scored.summary if scored else ""))
    if args.report:
        from pu_core.studies.find.report import findings_report

        report = findings_report(findings, findings.n_flagged, args.checked, scored)
        files.append((args.report, report, ""))
    if args.to_check:
        sheet = findings.to_check(args.checks or CHECKS)
        then = (
            f"Write yes or no under pu_checked for its {count(len(sheet), 'row')}, from the top, "
            f"then add --checked {args.to_check}."
        )
        files.append((args.to_check, to_csv(sheet), then))
    for path, content, _ in files:
        save(path, content)
    return [f"Wrote {path}. {remark}".strip() for path, _, remark in files]


def _details(args: argparse.Namespace, findings: "Findings") -> list[str]:
    from pu_core.studies.find import words

    lines = [words.footing(findings), words.advice(findings, findings.n_flagged)]
    lines += [words.aim(findings) if findings.miss_cost and findings.quality else ""]
    lines += [words.setting(findings), words.driving(findings)]
    if (step := words.next_step(findings)) and not args.to_check:
        lines.append(f"{step} [--to-check SHEET.csv]")
    if findings.verdict == "ok" and not args.out:
        lines.append("Add --out OUT.csv to get the rows.")
    return lines


def _as_json(findings: "Findings") -> dict[str, Any]:
    def numbers(hidden: "Hidden | None") -> dict[str, int] | None:
        return (
            {end: getattr(hidden, end) for end in ("estimate", "low", "high")} if hidden else None
        )

    return {
        "verdict": findings.verdict,
        "basis": findings.basis,
        "hidden": numbers(findings.hidden),
        "quality": findings.quality and findings.quality._asdict(),
        "unlabelled": findings.n_unlabelled,
        "flagged": findings.n_flagged,
        "assumed": numbers(findings.assumed),
        "checks": {
            "answered": findings.n_unlabelled - findings.n_unchecked,
            "confirmed": findings.n_confirmed,
            "more_to_halve": findings.more_checks,
        },
        "warnings": findings.warnings,
    }
