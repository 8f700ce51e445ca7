"""``pu-lab --table FILE``: tables that every visitor may open."""

import argparse
import os
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path

from pu_core.cli.table_options import label_choices, print_notes, reading_choices
from pu_core.errors import InputError
from pu_core.tables import make_task, read_table
from pu_core.tables.messages import Note, listing
from pu_core.tables.served import SERVED, SharedTable


def serve_tables(args: argparse.Namespace) -> None:
    """Read each file of ``--table`` now, so that the teacher sees a fault before the class does."""
    reading, choices = reading_choices(args), label_choices(args)
    if not args.tables and (choices or any(reading.values())):
        raise InputError("The flags for reading and the label need a file. Add --table FILE.")
    for path in map(Path, args.tables):
        name = path.name.partition(".")[0] if path.suffix in (".gz", ".bz2") else path.stem
        if name in SERVED:
            raise InputError(f"Two tables would be called {name} in an address. Rename one.")
        try:
            table = read_table(path, **reading)
            task = make_task(table, **choices)
        except InputError as error:
            error.args = (f"{path}: {error}",)
            raise
        print_notes(note for note in task.notes if note.warning)
        table = replace(table, source=repr(path.name))  # Visitors are not told of its folder.
        SERVED[name] = SharedTable(table, path.read_bytes(), choices, "Served with the app.")
    address = args.address or os.environ.get("STREAMLIT_SERVER_ADDRESS", "localhost")
    if SERVED and not _is_loopback(address):
        tables = listing([shared.table.name for shared in SERVED.values()])
        text = f"Everyone who can reach this machine's port can see and download {tables}."
        print_notes([Note(text, warning=True)])


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
