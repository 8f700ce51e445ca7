"""``pu-lab penalties``: compare the rules for class weights on a table."""

import argparse
from functools import partial

from pu_core.cli.render import check_output_flags, load_new_rows, print_answer, write_files
from pu_core.cli.table_options import load_beside, load_task
from pu_core.cli.terminal import showing_progress
from pu_core.studies.penalties.compare import compare_penalties


def run(args: argparse.Namespace) -> None:
    check_output_flags(args, [args.test])
    task = load_task(args)
    as_test = partial(task.on, keep_seen=args.keep_seen)
    test = load_beside(args, "test", task.table, as_test) if args.test else None
    new = load_new_rows(args, task)
    options = {name: getattr(args, name) for name in ("C", "miss_cost", "ratio", "cut_off")}
    with showing_progress("Fitting the rules") as progress:
        answer = compare_penalties(task, test, **options, progress=progress).answer(new)
        written = write_files(args, answer)
    print_answer(args, answer, written)
