"""Show how a file is read: its rows, and each column's kind, gaps and mean."""

import argparse
import json

from pu_core.cli.table_options import add_reading_arguments, load_table, print_notes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from pu_core.tables.summary import describe

    table = load_table(args)
    print_notes(table.notes)
    if args.json:
        columns = [
            {"name": c.name, "kind": c.kind, "missing": c.missing, "mean": c.mean}
            for c in table.columns
        ]
        print(json.dumps({"rows": table.n_rows, "columns": columns}, indent=2))
        return
    lines = [("column", "kind", "missing", "mean", "usable")]
    for column in table.columns:
        lines.append(
            (
                "".join(c if c.isprintable() else " " for c in column.name),
                column.kind,
                f"{column.missing:,} ({column.missing / table.n_rows:.0%})"
                if column.missing
                else "",
                "" if column.mean is None else f"{column.mean:.6g}",
                f"no: {column.reason}" if column.reason else "yes",
            )
        )
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    print(f"{table.name}: {describe(table)}\n")
    for line in lines:
        cells = zip(line, "<<>><", widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())
