"""Every flag of the ``pu-lab`` command. Nothing heavy is imported, so ``--help`` is immediate."""

import argparse
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NoReturn

from pu_core import __version__
from pu_core.errors import InputError
from pu_core.plumbing.file_formats import ANY_FORMAT

_SIGNS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}
_SIGNS["point"] = "."
# The flag that answers a note or an error, by its ``option``.
USAGE = {
    "sheet": "--sheet NAME",
    **{f"{role}_sheet": f"--{role}-sheet NAME" for role in ("test", "score", "positives")},
    "encoding": "--encoding NAME",
    "separator": "--separator CHAR",
    "header": "--header ROW",
    "decimal": "--decimal point|comma",
    "dates": "--dates day-first|month-first",
    "kinds": "--kind COL=KIND",
    "as_written": "--as-written WHAT",
    "label": "--label COL",
    "positive": "--positive VALUE",
    "blank": "--blank drop|negative",
    "exclude": "--exclude COL",
    "include": "--include COL",
    "only": "--only COL",
    "lag": "--lag yes|no",
    "keep_seen": "--keep-seen",
    "negative": "--negative VALUE",
    "positives": "--positives FILE",
    "key": "--key COL",
    "group": '--group COL|""',
}


def with_flag(message: object) -> str:
    """Return a note or an error, with the flag that answers it if one does."""
    option = getattr(message, "option", None)
    if option not in USAGE:
        return str(message)
    if choices := getattr(message, "choices", None):
        answers = (_as_flags(option, value) for value in choices)
        return f"{vars(message)['question']} Add {' or '.join(answers)}."
    if (undo := getattr(message, "undo", None)) is not None:
        return f"{message} [to undo: {_as_flags(option, undo)}]"
    return f"{message} [{USAGE[option]}]"


def _as_flags(option: str, value: object) -> str:
    """Return the flags that give an argument this value, quoted for a shell."""
    flag, _, takes = USAGE[option].partition(" ")
    if not takes:
        return flag
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, dict):
        value = tuple(f"{column}={kind}" for column, kind in value.items())
    values = value if isinstance(value, tuple) else (value,)
    return " ".join(f"{flag} {shlex.quote(str(one))}" for one in values)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def build_parser() -> argparse.ArgumentParser:
    """The parsed ``command`` names the module that runs it."""
    parser = _Parser(prog="pu-lab", description=_serve.__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"pu-lab {__version__}")
    _serve(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for add_flags in _penalties, _margin, _find, _inspect, _reproduce, _lesson:
        name, about = add_flags.__name__.lstrip("_"), add_flags.__doc__
        add_flags(commands.add_parser(name, help=about, description=about, allow_abbrev=False))
    return parser


def _serve(parser: argparse.ArgumentParser) -> None:
    """Start the PU Lab app, or run one of its jobs without a browser."""
    parser.add_argument("--port", type=int, metavar="N", help="port to listen on (default 8501)")
    parser.add_argument(
        "--address", metavar="IP", help="address to listen on (default: this machine only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--table",
        metavar="FILE",
        dest="tables",
        action="append",
        default=[],
        help="offer this table to every visitor, and open the app on it (repeatable)",
    )
    _labelling(parser, "blank")


def _penalties(parser: argparse.ArgumentParser) -> None:
    """Say whether weighting the classes helps on a table, by count or by density."""
    _table(parser, "blank")
    _second_file(parser.add_argument, "test", "FILE", "score on this file, not by cross-validation")
    parser.add_argument(
        "--keep-seen",
        action="store_true",
        help="also score the test rows that were trained on, or whose group was",
    )
    parser.add_argument("--C", type=float, default=1.0, help="the mean of C+ and C− (default 1)")
    parser.add_argument(
        "--ratio",
        metavar="R",
        type=_number_or_name,
        help="flag rows with this C+/C−, or a rule's name, in place of the verdict's",
    )
    parser.add_argument(
        "--cut-off",
        metavar="T",
        type=_number_or_name,
        help="the threshold for flagging, or tuned, in place of the verdict's (0 with --ratio)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with scores as fractions")
    _output_flags(parser)


def _margin(parser: argparse.ArgumentParser) -> None:
    """Run PMPU on a table, and compare it with other ways to learn from unlabelled rows."""
    _table(parser, "positives")
    add = parser.add_argument
    add("--hide", metavar="SHARE", type=float, help="for practice, hide this share of positives")
    add("--obvious-first", action="store_true", help="with --hide, keep the obvious ones labelled")
    add("--json", action="store_true", help="print the answer as JSON")
    _output_flags(parser, can_score=False)


def _find(parser: argparse.ArgumentParser) -> None:
    """Find, count and rank the positives hidden among a table's unlabelled rows."""
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    _table(parser, "positives")
    add = parser.add_argument_group("answering rows, in a sheet that is .csv or .xlsx").add_argument
    add("--to-review", metavar="SHEET", type=Path, help="write the likeliest rows, to find more")
    add("--reviews", metavar="N", type=int, help="how many rows to review (default 25)")
    add("--to-check", metavar="SHEET", type=Path, help="draw rows at random, to count what is left")
    add("--checks", metavar="N", type=int, help="how many rows to draw (default 100)")
    add(
        "--checked",
        metavar="SHEET",
        action="append",
        default=[],
        help="a sheet with yes or no under pu_checked, to learn and count from (repeatable)",
    )
    _output_flags(parser)


def _inspect(parser: argparse.ArgumentParser) -> None:
    """Show how a file is read: its rows, and each column's role and tie to the label."""
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    _table(parser, "blank")


def _reproduce(parser: argparse.ArgumentParser) -> None:
    """Rerun a paper's experiments and judge its claims."""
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


def _lesson(parser: argparse.ArgumentParser) -> None:
    """Write the teaching pages as one HTML file that needs no server."""
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("lesson.html"),
        metavar="FILE",
        help="the file to write (default lesson.html)",
    )
    parser.add_argument(
        "--table",
        metavar="FILE",
        dest="file",
        help="put the two table pages on this table; the lesson then holds its rows",
    )
    _labelling(parser, "blank")


def _table(parser: argparse.ArgumentParser, others: Literal["blank", "positives"]) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{ANY_FORMAT}, or example:NAME")
    _labelling(parser, others)


def _labelling(parser: argparse.ArgumentParser, others: Literal["blank", "positives"]) -> None:
    """Add the flags for the label and for reading. ``others`` names those for unlabelled rows."""
    add = parser.add_argument_group("what to predict (proposed unless given)").add_argument
    add("--label", metavar="COL", help="the label column's name, or its position from 1")
    add("--positive", metavar="VALUE", help="the label of a positive row")
    if others == "blank":
        add("--blank", choices=["drop", "negative"], help="what to do with blank labels")
    else:
        add("--negative", metavar="VALUE", help="the label of a row known not to be positive")
        _second_file(add, "positives", "FILE", "a separate file of the known positives")
        add("--key", metavar="COL", help="the column that names a row in both files")
        add("--lag", metavar="yes|no", type=_yes, help="whether newer rows await investigation")
    add(
        "--group",
        metavar="COL",
        help='an identifier or date that groups the rows; "" for none',
    )
    add("--exclude", metavar="COL", action="append", help="a column not to use (repeatable)")
    add("--include", metavar="COL", action="append", help="use a column that was left out")
    add("--only", metavar="COL", action="append", help="use only these columns (repeatable)")
    _reading(parser)


def _reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    add("--separator", metavar="CHAR", type=_sign, help="one character, or tab or space")
    add("--header", metavar="ROW", type=int, help="the row of column names, from 1; 0 for none")
    add("--decimal", metavar="point|comma", type=_sign, help="how to read 1,234")
    add("--dates", metavar="day-first|month-first", help="how to read 01/02/2024")
    add(
        "--kind",
        metavar="COL=KIND",
        type=_kind,
        action="append",
        help="read a column as number, category, date, id, text or list (repeatable)",
    )
    add(
        "--as-written",
        choices=["codes", "totals", "formulas", "merged"],
        action="append",
        help="leave these as the file has them: codes such as -99, rows of totals, formulas saved "
        "without their values, or merged cells (repeatable)",
    )


def _output_flags(parser: argparse.ArgumentParser, can_score: bool = True) -> None:
    add = parser.add_argument_group("acting on the answer").add_argument
    add("--out", metavar="OUT.csv", type=Path, help="write the rows, with pu_score and pu_flag")
    add("--report", metavar="FILE.html", type=Path, help="write a report to print or send on")
    add("--report-cells", action="store_true", help="put every drawn row's cells in the report")
    if not can_score:
        parser.set_defaults(score=None, reasons=False)
        return
    add("--reasons", action="store_true", help="add pu_reasons to each flagged row of --out")
    _second_file(add, "score", "NEW", "score this file's rows, which need no label, into --out")
    add(
        "--miss-cost",
        metavar="K",
        type=float,
        help="the cost of a miss, in false alarms: aim at the lowest cost, not the highest F1",
    )


def _second_file(add: Callable[..., object], role: str, metavar: str, about: str) -> None:
    add(f"--{role}", metavar=metavar, help=about)
    add(f"--{role}-sheet", metavar="NAME", help="its sheet, if it is a workbook")


def _sign(text: str) -> str:
    return _SIGNS.get(text.lower(), text)


def _yes(text: str) -> bool:
    if text.lower() not in ("yes", "no"):
        raise argparse.ArgumentTypeError("write yes or no")
    return text.lower() == "yes"


def _kind(text: str) -> tuple[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as COL=KIND, such as zip=category")
    return column, kind.strip().lower()


def _number_or_name(text: str) -> str | float:
    return text.lower() if text.isalpha() else float(text)
