"""The command ``pu-lab find``."""

import argparse
import shlex
from contextlib import suppress
from pathlib import Path

import pandas as pd

from pu_core.cli import render
from pu_core.cli.table_options import load_task
from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.studies.confusion import check_miss_cost
from pu_core.studies.find.conclusion import CHECKS, REVIEWS, Conclusion
from pu_core.studies.find.findings import Findings, answer_of, search_with_sheets
from pu_core.studies.find.sheet import as_file, our_columns, read_sheet
from pu_core.tables import read_table
from pu_core.tables.messages import count


def run(args: argparse.Namespace) -> None:
    for size, sheet in ("checks", "to_check"), ("reviews", "to_review"):
        if (n := getattr(args, size)) is not None and not (getattr(args, sheet) and n > 0):
            flag = f"--{sheet.replace('_', '-')} SHEET.csv"
            raise InputError(f"--{size} needs a number from 1 up, and {flag} to write to.")
    check_miss_cost(args.miss_cost)
    sheet_paths = [args.to_check, args.to_review]
    render.check_output_flags(args, [args.positives, *args.checked], sheet_paths)
    for path in filter(None, sheet_paths):
        _protect_answers(path)
    task = load_task(args)
    new = render.load_new_rows(args, task)
    with showing_progress("Scoring the rows") as progress:
        result = search_with_sheets(task, args.checked, args.miss_cost, progress)
        if args.out:
            _protect_answers(args.out, result)
        findings, sheets = Findings(result), []
        if args.to_review:
            sheets.append(_sheet(args.to_review, findings.to_review(args.reviews or REVIEWS)))
        if args.to_check:
            sheets.append(_sheet(args.to_check, findings.to_check(args.checks or CHECKS)))
        answer = answer_of(result, result.n_flagged, args.checked, new)
        written = render.write_files(args, answer, *sheets)
    render.print_answer(args, answer, written)
    if not args.json and result.n_unchecked and not sheets:
        review = "--to-review SHEET.xlsx for the likeliest rows, or " if result.is_ranked else ""
        print(f"Add {review}--to-check SHEET.xlsx for a random draw.")
    if not args.json and result.is_ranked and not args.out:
        print("Add --out OUT.csv to get the rows.")


def _protect_answers(path: Path, result: Conclusion | None = None) -> None:
    """Refuse to overwrite a file's answers, unless the ``result`` holds them all."""
    if not _has_answers(path):
        return
    if result:
        with suppress(InputError):
            theirs = read_sheet(path, result.search.task)[["row", "answer"]].dropna()
            if len(theirs.query("row >= 0").merge(result.count.lines)) == len(theirs):
                return
    raise InputError(
        f"{path} holds answers under pu_checked that would be lost. Give the new file another "
        f"name, and add --checked {shlex.quote(str(path))} if they should count."
    )


def _has_answers(path: Path) -> bool:
    if path.is_file():
        with suppress(InputError), path.open("rb") as file:
            # Any other file may be large, and is not worth reading.
            start = file.read(1_000_000).replace(b"\0", b"")
            if start.startswith(b"PK") or b"pu_checked" in start:
                return bool((our_columns(read_table(path)).pu_checked != "").any())
    return False


def _sheet(path: Path, sheet: pd.DataFrame) -> render.OutputFile:
    fill = f"Write yes or no under pu_checked for its {count(len(sheet), 'row')}, from the top"
    advice = f"{fill}, then add --checked {shlex.quote(str(path))} to any that you have."
    return render.OutputFile(path, as_file(sheet, path.name), advice)
