"""``pu-lab`` with no command: the app."""

import argparse
import os
import runpy
import socket
import sys

import psutil

from pu_core.errors import InputError
from pu_core.plumbing.paths import ROOT

_EVERY_INTERFACE = ("0.0.0.0", "::")


def run(args: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(ROOT / "app.py")]
    if args.port is not None:
        if not 0 < args.port < 2**16:
            raise InputError(f"There is no port {args.port}. Choose one from 1 to 65535.")
        sys.argv.append(f"--server.port={args.port}")
    if args.address:
        sys.argv.append(f"--server.address={args.address}")
        first, *others = _addresses() if args.address in _EVERY_INTERFACE else [args.address]
        sys.argv.append(f"--browser.serverAddress={first}")
        if others:
            print(f"If the class cannot open {first}, try {' or '.join(others)}.", flush=True)
    if args.no_browser:
        sys.argv.append("--server.headless=true")
    # This loads scikit-learn, before which the app's limit on threads must be set.
    os.environ["OMP_NUM_THREADS"] = "1"
    from pu_core.cli.served_tables import serve_tables

    serve_tables(args)
    runpy.run_module("streamlit", run_name="__main__")


def _addresses() -> list[str]:
    """Return this machine's addresses on its networks, those of a likely classroom first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    ]
    found = [address for address in found if not address.startswith(("127.", "169.254."))]
    # Containers and virtual machines mostly take 172.x.
    return sorted(found, key=lambda address: address.startswith("172.")) or ["localhost"]
