"""The ``pu-lab`` command. ``flags`` parses it, and each subcommand is a module with ``run``."""

import sys
from collections.abc import Sequence
from importlib import import_module

from threadpoolctl import threadpool_limits

from pu_core.cli.flags import build_parser, with_flag
from pu_core.cli.terminal import allow_any_encoding, printable, printing
from pu_core.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status: 0, or 2 for bad input."""
    allow_any_encoding()
    try:
        with printing():
            args = build_parser().parse_args(argv)
            command = import_module(f"pu_core.cli.{args.command or 'serve'}")
            # Threaded BLAS gains little on these fits, and is ten times slower beside a busy
            # process. The limit reaches only the libraries that the command has loaded by now.
            with threadpool_limits(1):
                command.run(args)
    except InputError as error:
        print("pu-lab:", *printable(with_flag(error)).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        return 141
    return 0
