"""``pu-lab margin``."""

import argparse

from pu_core.cli.render import check_output_flags, print_answer, write_files
from pu_core.cli.table_options import load_task
from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.studies.your_margin.compare import compare_pu_methods
from pu_core.studies.your_margin.sample import suits_practice


def run(args: argparse.Namespace) -> None:
    if args.obvious_first and not args.hide:
        raise InputError("--obvious-first says how to hide positives. Add --hide 0.75.")
    check_output_flags(args, [args.positives])
    task = load_task(args)
    with showing_progress("Comparing the methods") as progress:
        practice = {"hide": args.hide, "obvious_first": args.obvious_first}
        answer = compare_pu_methods(task, **practice, progress=progress).answer()
        written = write_files(args, answer)
    print_answer(args, answer, written)
    if args.hide is None and not args.json and suits_practice(task):
        print("Every row has a label. If they are all true, add --hide 0.75 to see who leads.")
