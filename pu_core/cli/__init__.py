"""The ``pu-lab`` command. Each subcommand is a module with ``add_arguments`` and ``run``."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

from pu_core.cli import find, inspect, lesson, penalties, reproduce, serve
from pu_core.cli.terminal import allow_any_encoding
from pu_core.errors import InputError

COMMANDS = {
    "penalties": penalties,
    "find": find,
    "inspect": inspect,
    "reproduce": reproduce,
    "lesson": lesson,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def _on_one_thread(run: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> None:
    """Threaded BLAS gains little on these fits, and is ten times slower beside a busy process."""
    import sklearn.svm  # noqa: F401  (a limit reaches only the libraries that are loaded)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        run(args)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status: 0, or 2 for bad input."""
    allow_any_encoding()
    parser = _Parser(prog="pu-lab", description=serve.__doc__, allow_abbrev=False)
    serve.add_arguments(parser)
    parser.set_defaults(run=serve.run)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=partial(_on_one_thread, module.run))
    try:
        args = parser.parse_args(argv)
        args.run(args)
    except InputError as error:
        print("pu-lab:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
