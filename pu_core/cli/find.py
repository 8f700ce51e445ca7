"""Find, count and rank the positives hidden among a table's unlabelled rows."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pu_core.cli.table_options import add_table_arguments, load_task, print_notes
from pu_core.cli.terminal import showing_progress
from pu_core.saving import check_outputs, save

if TYPE_CHECKING:
    from pu_core.studies.find import Findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser, blank=False)
    parser.add_argument(
        "--out",
        metavar="OUT.csv",
        type=Path,
        help="write every row, with pu_score, pu_rank and pu_flag added",
    )
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(args: argparse.Namespace) -> None:
    check_outputs([args.out], [args.file])

    from pu_core.studies.find import find_positives
    from pu_core.tables import to_csv

    task = load_task(args)
    with showing_progress("Scoring the rows") as progress:
        findings = find_positives(task, progress=progress)
    if args.out:
        save(args.out, to_csv(task.table.with_columns(findings.columns())))
    # Blank labels are unlabelled rows here: nothing to choose, so nothing to note.
    print_notes(note for note in task.notes if note.option != "blank")
    print(json.dumps(_as_json(findings)) if args.json else _as_text(findings, args.out))


def _as_json(findings: "Findings") -> dict[str, Any]:
    hidden, quality = findings.hidden, findings.quality
    return {
        "verdict": findings.verdict,
        "hidden": hidden and {"estimate": hidden.estimate, "low": hidden.low, "high": hidden.high},
        "quality": quality and quality._asdict(),
    }


def _as_text(findings: "Findings", out: Path | None) -> str:
    from pu_core.studies.find import words

    lines = [words.headline(findings), words.advice(findings, findings.n_flagged)]
    if findings.verdict == "ok":
        lines += [words.caution(findings), words.ASSUMPTION, f"Ranked by {words.RANKING}."]
        if drivers := findings.drivers[:5]:
            columns = ", ".join(f"{driver.column} ({driver.direction})" for driver in drivers)
            lines.append(f"Columns that drive the score: {columns}.")
        if out is None:
            lines.append("Add --out OUT.csv to get the rows.")
    if out:
        lines.append(f"Wrote {out}.")
    return "\n".join(filter(None, lines))
