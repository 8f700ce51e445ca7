"""Find, count and rank the positives hidden among a table's unlabelled rows."""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pu_core.cli.table_options import add_table_arguments, load_task, print_notes
from pu_core.errors import InputError

if TYPE_CHECKING:
    from pu_core.studies.find import Findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser, blank=False)
    parser.add_argument(
        "--out",
        metavar="OUT.csv",
        type=Path,
        help="write every row, with pu_score, pu_rank and pu_flag added",
    )
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(args: argparse.Namespace) -> None:
    if args.out:
        _check_output(args.out, Path(args.file))

    from pu_core.studies.find import find_positives
    from pu_core.tables import to_csv

    task = load_task(args, blank="negative", quiet=True)
    findings = find_positives(task)
    if args.out:
        content = to_csv(task.table.with_columns(findings.columns()))
        with _writing(args.out):
            args.out.write_bytes(content)
    # Blank labels are unlabelled rows here: nothing to choose, so nothing to note.
    print_notes(note for note in task.notes if note.option != "blank")
    print(json.dumps(_as_json(findings)) if args.json else _as_text(findings, args.out))


def _check_output(out: Path, source: Path) -> None:
    """Refuse a bad ``--out`` before the long work, and without touching it."""
    with _writing(out):
        if not out.exists():
            tempfile.TemporaryFile(dir=Path(os.path.realpath(out)).parent).close()
        elif os.access(source, os.F_OK) and out.samefile(source):
            raise InputError(f"{out} is the input file. Give --out another name.")
        elif not out.is_fifo():
            out.open("ab").close()


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {out}: {error.strerror}. Give --out another path."
        ) from None


def _as_json(findings: "Findings") -> dict[str, Any]:
    hidden, quality = findings.hidden, findings.quality
    return {
        "verdict": findings.verdict,
        "hidden": hidden and {"estimate": hidden.estimate, "low": hidden.low, "high": hidden.high},
        "quality": quality and quality._asdict(),
    }


def _as_text(findings: "Findings", out: Path | None) -> str:
    from pu_core.studies.find import words

    lines = [words.headline(findings), words.advice(findings, findings.n_flagged)]
    if findings.verdict == "ok":
        lines += [words.caution(findings), words.ASSUMPTION, f"Ranked by {words.RANKING}."]
        if drivers := findings.drivers[:5]:
            columns = ", ".join(f"{driver.column} ({driver.direction})" for driver in drivers)
            lines.append(f"Columns that drive the score: {columns}.")
        if out is None:
            lines.append("Add --out OUT.csv to get the rows.")
    if out:
        lines.append(f"Wrote {out}.")
    return "\n".join(filter(None, lines))
