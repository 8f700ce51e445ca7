"""``pu-lab inspect``: how a file is read, and each column's role."""

import argparse
import json

import pandas as pd

from pu_core.cli.table_options import label_choices, load_table, print_notes
from pu_core.cli.terminal import printable
from pu_core.tables import Task, make_task
from pu_core.tables.messages import ChoiceError, Note
from pu_core.tables.reading.table import describe, overview


def run(args: argparse.Namespace) -> None:
    table, choices, task, roles = load_table(args), label_choices(args), None, {}
    try:
        task = make_task(table, **choices)
        table, roles = task.table, task.columns.set_index("name").to_dict("index")
        print_notes(task.notes)
    except ChoiceError as error:
        if choices:
            raise
        print_notes([*table.notes, Note(f"No roles are shown. {error}", error.option)])
    if args.json:
        columns = [
            {"name": c.name, "kind": c.kind, "missing": c.missing, "mean": c.mean}
            | {key: value for key, value in roles.get(c.name, {}).items() if pd.notna(value)}
            for c in table.columns
        ]
        print(json.dumps({"rows": table.n_rows, "columns": columns}, indent=2))
    elif task:
        print(printable(f"{table.name}: {describe(table)}\n{task.description}\n"))
        print(_as_text(task))
    else:
        print(overview(table))


def _as_text(task: Task) -> str:
    means = {c.name: f"{c.mean:.6g}" for c in task.table.columns if c.mean is not None}
    lines = [["column", "kind", "role", "missing", "mean", "AUC alone", "reason"]]
    for name, kind, role, reason, missing, auc in task.columns.itertuples(index=False):
        figures = f"{missing:,}", means.get(name, ""), "" if pd.isna(auc) else f"{auc:.2f}"
        lines.append([" ".join(printable(name).split()), kind, role, *figures, reason])
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
