"""``pu-lab reproduce``: rerun a paper's experiments, and print a verdict on each claim."""

import argparse
import sys

from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.plumbing.saving import check_outputs
from pu_core.studies.papers import report, results, runner
from pu_core.studies.papers.datasets import CATALOGUE


def run(args: argparse.Namespace) -> None:
    names = _requested(args)
    check_outputs([args.out])
    if args.out:
        results.read(args.out, args.paper)
    records = {}
    for name in _available(args, names):
        with showing_progress(name) as progress:
            records[name] = runner.run_dataset(args.paper, name, args.data, progress)
        if args.out:
            results.add(args.out, args.paper, {name: records[name]})
    print(report.as_text(args.paper, records))


def _requested(args: argparse.Namespace) -> list[str]:
    known = CATALOGUE[args.paper]
    if args.quick and args.datasets:
        raise InputError("--quick and --datasets each choose the data sets. Give only one of them.")
    if args.download and not args.data:
        raise InputError("--download needs a folder to save into. Add --data DIR.")
    if args.quick:
        return runner.quick_names(args.paper)
    if not args.data and not args.datasets:
        raise InputError("No data given. Name a folder with --data DIR, or try --quick.")
    if args.data and not args.download and not args.data.is_dir():
        raise InputError(f"There is no folder {args.data}. Check --data, or add --download.")
    if unknown := [name for name in args.datasets or () if name not in known]:
        choices = ", ".join(known)
        raise InputError(f"{args.paper} has no data set “{unknown[0]}”. Choose from {choices}.")
    return list(dict.fromkeys(args.datasets or known))


def _available(args: argparse.Namespace, names: list[str]) -> list[str]:
    """Fetch files if asked to. Drop the sets that still lack theirs, unless they were named."""
    known = CATALOGUE[args.paper]
    for name in names:
        published = [form for form in known[name].forms if form.urls]
        if args.download and published and known[name].lacks_files(args.data):
            print(f"{name}: downloading", file=sys.stderr)
            published[0].download(args.data)
    absent = [name for name in names if known[name].lacks_files(args.data)]
    found = [name for name in names if name not in absent]
    if absent and (args.datasets or set(found) <= set(runner.quick_names(args.paper))):
        forms = known[absent[0]].forms
        wanted = ", or ".join(" and ".join(form.paths) for form in forms)
        fetch = ", or add --download" if any(form.urls for form in forms) else ""
        raise InputError(f"{absent[0]} needs {wanted}. Put that in the --data folder{fetch}.")
    return found
