"""``pu-lab lesson``: write the lesson as one offline file."""

import argparse
import sys
from importlib import import_module

from pu_core.cli.table_options import load_task, print_notes
from pu_core.cli.terminal import printable, showing_progress
from pu_core.plumbing.paths import ROOT
from pu_core.plumbing.saving import check_outputs, save


def run(args: argparse.Namespace) -> None:
    check_outputs([args.out], [args.file])
    task = load_task(args) if args.file else None
    sys.path.insert(0, str(ROOT))  # as Streamlit does for the app
    export = import_module("pages.lesson.export")
    with showing_progress("Building the lesson") as progress:
        answers = (study(task) for study in export.STUDIES.values())
        tables = export.table_pages(answers) if task else export.example_pages()
        lesson = export.build(export.presets(progress), tables)
    save(args.out, lesson)
    print(f"Wrote {args.out} ({len(lesson) / 1e6:.1f} MB). Open it in a browser.")
    if task:
        print_notes(task.notes)
        print(printable(f"It holds rows of {task.table.title}: anyone who gets it can read them."))
