"""Rerun a paper's experiments and judge its claims."""

import argparse
import sys
from functools import partial
from pathlib import Path

from pu_core.errors import InputError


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
    if args.out:
        results.read(args.out, args.paper)
    if args.download:
        _download(args, names)
    names = _available(args, names)
    if args.out:
        results.add(args.out, args.paper, {})  # find out now, not after an hour, if it is writable

    records = {}
    for name in names:
        records[name] = runner.run_dataset(args.paper, name, args.data, partial(_show, name))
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
        dataset = CATALOGUE[args.paper][name]
        published = [source for source in dataset.sources if source.urls]
        if published and not loading.locate(dataset, args.data):
            print(f"{name}: downloading", file=sys.stderr)
            loading.download(published[0], args.data)


def _available(args: argparse.Namespace, names: list[str]) -> list[str]:
    """Drop the data sets whose files are absent, unless they were asked for by name."""
    from pu_core.studies.papers import loading, runner
    from pu_core.studies.papers.datasets import CATALOGUE

    known = CATALOGUE[args.paper]
    absent = [n for n in names if known[n].needs_files and not loading.locate(known[n], args.data)]
    if absent and args.datasets:
        raise runner.missing_files(args.paper, absent[0])
    found = [name for name in names if name not in absent]
    if absent and not any(known[name].needs_files for name in found):
        raise InputError(
            f"{args.data} holds none of the paper's data sets, such as "
            f"{loading.wanted_files(known[absent[0]])}. Check --data, or add --download."
        )
    return found


def _show(name: str, done: int, total: int) -> None:
    """Count up in place on a terminal; in a log, write a line for every quarter."""
    line = f"{name}: {done} of {total} runs"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done and 4 * done // total > 4 * (done - 1) // total:
        print(line, file=sys.stderr, flush=True)
