"""``pu-lab lesson``."""

import argparse
import sys
from importlib import import_module

from pu_core.cli.terminal import showing_progress
from pu_core.plumbing.paths import ROOT
from pu_core.plumbing.saving import check_outputs, save


def run(args: argparse.Namespace) -> None:
    check_outputs([args.out])
    sys.path.insert(0, str(ROOT))  # as Streamlit does for the app
    export = import_module("pages.lesson.export")
    with showing_progress("Computing the presets") as progress:
        lesson = export.build(None, export.presets(progress))
    save(args.out, lesson)
    print(f"Wrote {args.out} ({len(lesson) / 1e6:.1f} MB). Open it in a browser.")
