"""Start the PU Lab app, or run one of its jobs without a browser."""

import argparse
import runpy
import sys

from pu_core.errors import InputError
from pu_core.paths import ROOT

_EVERY_INTERFACE = ("0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="port to listen on (default 8501)")
    parser.add_argument(
        "--address", metavar="IP", help="address to listen on (default: this machine only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(ROOT / "app.py")]
    if args.port is not None:
        if not 0 < args.port < 2**16:
            raise InputError(f"There is no port {args.port}. Choose one from 1 to 65535.")
        sys.argv.append(f"--server.port={args.port}")
    if args.address:
        sys.argv.append(f"--server.address={args.address}")
        if args.address not in _EVERY_INTERFACE:
            sys.argv.append(f"--browser.serverAddress={args.address}")
    if args.no_browser:
        sys.argv.append("--server.headless=true")
    runpy.run_module("streamlit", run_name="__main__")
