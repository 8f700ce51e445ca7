"""Rerun a paper's experiments and judge its claims."""

import argparse
import sys
import warnings
from pathlib import Path

from pu_core.cli.terminal import showing_progress
from pu_core.errors import InputError
from pu_core.saving import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paper",
        choices=["density", "pmpu"],
        help="density: Liu et al. 2014; pmpu: Gong et al. 2018",
    )
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="folder that holds libsvm/ and pmpu/"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--datasets",
        nargs="+",
        metavar="NAME",
        help="run only these, such as a1a or mnist (default: all that DIR holds)",
    )
    which.add_argument(
        "--quick", action="store_true", help="run only the small sets that need no files"
    )
    parser.add_argument(
        "--download", action="store_true", help="fetch what DIR lacks from its publishers"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="save results as JSON after each data set, keeping the others already in FILE",
    )


def run(args: argparse.Namespace) -> None:
    from pu_core.studies.papers import report, results, runner

    names = _requested(args)
    check_outputs([args.out])
    if args.out:
        results.read(args.out, args.paper)
    if args.download:
        _download(args, names)
    records = {}
    for name in _available(args, names):
        with showing_progress(name) as progress, warnings.catch_warnings():
            # The far end of the grid of C may not converge; it is then judged as it stands.
            warnings.filterwarnings("ignore", "Liblinear failed to converge")
            records[name] = runner.run_dataset(args.paper, name, args.data, progress)
        if args.out:
            results.add(args.out, args.paper, {name: records[name]})
    print(report.as_text(args.paper, records))


def _requested(args: argparse.Namespace) -> list[str]:
    from pu_core.studies.papers.datasets import CATALOGUE
    from pu_core.studies.papers.runner import quick_names

    known = CATALOGUE[args.paper]
    if args.quick:
        return quick_names(args.paper)
    if not args.data and not args.datasets:
        raise InputError("No data given. Name a folder with --data DIR, or try --quick.")
    if args.data and not args.download and not args.data.is_dir():
        raise InputError(f"There is no folder {args.data}. Check --data, or add --download.")
    for name in args.datasets or ():
        if name not in known:
            raise InputError(
                f"{args.paper} has no data set “{name}”. Choose from {', '.join(known)}."
            )
    return list(dict.fromkeys(args.datasets or known))


def _download(args: argparse.Namespace, names: list[str]) -> None:
    from pu_core.studies.papers import loading
    from pu_core.studies.papers.datasets import CATALOGUE

    if not args.data:
        raise InputError("--download needs a folder to save into. Add --data DIR.")
    for name in names:
        published = [form for form in CATALOGUE[args.paper][name].forms if form.urls]
        if published and not loading.locate(args.paper, name, args.data):
            print(f"{name}: downloading", file=sys.stderr)
            loading.download(published[0], args.data)


def _available(args: argparse.Namespace, names: list[str]) -> list[str]:
    """Drop the data sets whose files are absent, unless they were asked for by name."""
    from pu_core.studies.papers import loading, runner

    quick = runner.quick_names(args.paper)
    found = [name for name in names if name in quick or loading.locate(args.paper, name, args.data)]
    absent = [name for name in names if name not in found]
    if absent and (args.datasets or set(found) <= set(quick)):
        raise loading.missing_files(args.paper, absent[0])
    return found
