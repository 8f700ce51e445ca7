"""``pu-lab find``."""

import argparse
from pathlib import Path

import pandas as pd

from pu_core.cli.render import (
    OutputFile,
    check_output_flags,
    load_new_rows,
    print_answer,
    write_files,
)
from pu_core.cli.table_options import load_task
from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.studies.find import Findings, find_positives
from pu_core.studies.find.counting import CHECKS, REVIEWS
from pu_core.studies.find.sheet import as_file, holding_answers, read_lines
from pu_core.tables.messages import count


def run(args: argparse.Namespace) -> None:
    for size, sheet in ("checks", "to_check"), ("reviews", "to_review"):
        if (n := getattr(args, size)) is not None and not (getattr(args, sheet) and n > 0):
            flag = f"--{sheet.replace('_', '-')} SHEET.csv"
            raise InputError(f"--{size} needs a number from 1 up, and {flag} to write to.")
    check_output_flags(args, [args.positives, *args.checked], [args.to_check, args.to_review])
    for path in filter(None, [args.to_check, args.to_review]):
        _spare_answers(path)
    task = load_task(args)
    new = load_new_rows(args, task)
    with showing_progress("Scoring the rows") as progress:
        findings = find_positives(
            task, checked=args.checked, miss_cost=args.miss_cost, progress=progress
        )
        if args.out:
            _spare_answers(args.out, findings)
        answer, sheets = findings.answer(new=new, sheets=args.checked), []
        if args.to_review:
            sheets.append(_sheet(args.to_review, findings.to_review(args.reviews or REVIEWS)))
        if args.to_check:
            sheets.append(_sheet(args.to_check, findings.to_check(args.checks or CHECKS)))
        written = write_files(args, answer, *sheets)
    print_answer(args, answer, written)
    is_ranked = findings.verdict == "ok"
    if not args.json and findings.n_unchecked and not sheets:
        review = "--to-review SHEET.xlsx for the likeliest rows, or " * is_ranked
        print(f"Add {review}--to-check SHEET.xlsx for a random draw.")
    if not args.json and is_ranked and not args.out:
        print("Add --out OUT.csv to get the rows.")


def _spare_answers(path: Path, findings: Findings | None = None) -> None:
    """Repeating a command must not wipe out answers, unless the ``findings`` hold them all."""
    if (table := holding_answers(path)) is None:
        return
    if findings:
        theirs = read_lines(table, findings.search.task)[["row", "answer"]].dropna()
        if len(theirs.merge(findings.checks)) == len(theirs):
            return
    raise InputError(
        f"{path} holds answers under pu_checked that would be lost. Give the new file another "
        "name, and this one with --checked if they should count."
    )


def _sheet(path: Path, sheet: pd.DataFrame) -> OutputFile:
    then = (
        f"Write yes or no under pu_checked for its {count(len(sheet), 'row')}, from the top, "
        f"then add --checked {path} to any that you have."
    )
    return OutputFile(path, as_file(sheet, path.name), then)
