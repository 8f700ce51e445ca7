"""Every flag of the ``pu-lab`` command. Nothing heavy is imported, so ``--help`` is immediate."""

import argparse
import shlex
from pathlib import Path
from typing import Any, NoReturn

from pu_core.errors import InputError
from pu_core.plumbing.file_formats import ANY_FORMAT
from pu_core.plumbing.version import VERSION

_SIGNS = {"point": ".", "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


class Flag:
    """A flag as it is typed, such as "--label COL". One that takes no value is a switch."""

    def __init__(self, usage: str, help: str, repeats: bool = False, **options: Any) -> None:
        self.usage = usage
        self.name, _, takes = usage.partition(" ")
        self.options = {"help": help, **options}
        if repeats:
            self.options |= {"action": "append", "default": [], "help": f"{help} (repeatable)"}
        if takes:
            self.options["metavar"] = takes
        elif self.name.startswith("--"):
            self.options["action"] = "store_true"

    @property
    def argument(self) -> str:
        """The name under which it is parsed, which is also the Python argument's."""
        return self.options.get("dest", self.name.removeprefix("--").replace("-", "_"))

    def giving(self, value: object) -> str:
        """Return what to type, quoted for a shell, to give the argument this value."""
        if self.usage == self.name:
            return self.name
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif isinstance(value, dict):
            value = tuple(f"{column}={kind}" for column, kind in value.items())
        values = value if isinstance(value, tuple) else (value,)
        return " ".join(f"{self.name} {shlex.quote(str(one))}" for one in values)


def _sign(text: str) -> str:
    return "\t" if text == "\\t" else _SIGNS.get(text.lower(), text)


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


def _second_file(role: str, help: str) -> list[Flag]:
    return [Flag(f"--{role} FILE", help), Flag(f"--{role}-sheet NAME", "its sheet, in a workbook")]


READING = [
    Flag("--sheet NAME", "the sheet of a workbook"),
    Flag("--encoding NAME", "such as utf-8, utf-16 or cp1252"),
    Flag("--separator CHAR", "one character, or tab or space", type=_sign),
    Flag("--header ROW", "the row of column names, from 1; 0 for none", type=int),
    Flag("--decimal point|comma", "how to read 1,234", type=_sign),
    Flag("--dates day-first|month-first", "how to read 01/02/2024"),
    Flag("--kind COL=KIND", "such as zip=category", repeats=True, type=_kind, dest="kinds"),
    Flag("--as-written WHAT", "do not mend codes, totals, formulas or merged", repeats=True),
]
LABEL = [
    Flag("--label COL", "the label column's name, or its position from 1"),
    Flag("--positive VALUE", "the label of a positive row"),
    Flag('--group COL|""', 'an identifier or date that groups the rows; "" for none'),
    Flag("--exclude COL", "a column not to use", repeats=True),
    Flag("--include COL", "a column to use, though it was left out", repeats=True),
    Flag("--only COL", "use only these columns", repeats=True),
]
LABELLED = [Flag("--blank drop|negative", "what to do with blank labels")]
UNLABELLED = [
    Flag("--negative VALUE", "the label of a row known not to be positive"),
    Flag("--key COL", "the column that names each row"),
    Flag("--lag yes|no", "whether the newer rows are yet to be investigated", type=_yes),
]
_POSITIVES = _second_file("positives", "a separate file of the known positives")
_FILE = Flag("file FILE", f"{ANY_FORMAT}, or example:NAME")
_JSON = Flag("--json", "print JSON")
_OUTPUTS = [
    _JSON,
    Flag("--out OUT.csv", "write the rows, with pu_score and pu_flag", type=Path),
    Flag("--report FILE.html", "write a report to print or send on", type=Path),
    Flag("--report-cells", "put every drawn row's cells in the report"),
]
_SCORING = [
    Flag("--reasons", "add pu_reasons to each flagged row of --out"),
    *_second_file("score", "score this file's rows, which need no label, into --out"),
    Flag("--miss-cost K", "a miss costs as much as K false alarms: aim at cost", type=float),
]
_SERVE = [
    Flag("--port N", "the port to listen on (default 8501)", type=int),
    Flag("--address IP", "the address to listen on (default: this machine only)"),
    Flag("--no-browser", "do not open a browser"),
    Flag("--table FILE", "offer this table to every visitor", repeats=True, dest="tables"),
]
_PENALTIES = [
    *_second_file("test", "score on this labelled file, not by cross-validation"),
    Flag("--keep-seen", "also score the test rows that were trained on, or whose group was"),
    Flag("--C C", "the mean of C+ and C− (default 1)", type=float, default=1.0),
    Flag("--ratio R", "flag rows with this C+/C−, or the rule of this name", type=_number_or_name),
    Flag("--cut-off T", "flag rows above this threshold, or tuned", type=_number_or_name),
]
_MARGIN = [
    Flag("--hide SHARE", "practice mode: hide this share of the positives", type=float),
    Flag("--obvious-first", "with --hide, keep the obvious positives labelled"),
]
_FIND = [
    Flag("--to-review SHEET", "write the likeliest rows, as .csv or .xlsx", type=Path),
    Flag("--reviews N", "how many rows to review (default 25)", type=int),
    Flag("--to-check SHEET", "draw rows at random, to count what is left", type=Path),
    Flag("--checks N", "how many rows to draw (default 100)", type=int),
    Flag("--checked SHEET", "learn and count from a sheet's pu_checked", repeats=True),
]
_REPRODUCE = [
    Flag("paper", "Liu et al. 2014, or Gong et al. 2018", choices=["density", "pmpu"]),
    Flag("--data DIR", "the folder that holds libsvm/ and pmpu/", type=Path),
    Flag("--datasets NAME", "run only these, such as a1a or mnist", nargs="+"),
    Flag("--quick", "run only the small sets that need no files"),
    Flag("--download", "fetch what DIR lacks from its publishers"),
    Flag("--out FILE", "add each data set's results to this JSON file", type=Path),
]
_LESSON = [
    Flag("--out FILE", "the file to write (default lesson.html)", type=Path, default="lesson.html"),
    Flag("--table FILE", "put this table's rows on the lesson's two table pages", dest="file"),
]
_LABELLED_TABLE = [*LABEL, *LABELLED, *READING]
_PU_TABLE = [*LABEL, *UNLABELLED, *_POSITIVES, *READING]
# By the name of the module that runs it: what a command does, and its flags.
_COMMANDS = {
    "penalties": (
        "Say whether weighting the classes helps on a table, by count or by density.",
        [_FILE, *_PENALTIES, *_OUTPUTS, *_SCORING, *_LABELLED_TABLE],
    ),
    "margin": (
        "Run PMPU on a table, and compare it with other ways to learn from unlabelled rows.",
        [_FILE, *_MARGIN, *_OUTPUTS, *_PU_TABLE],
    ),
    "find": (
        "Find, count and rank the positives hidden among a table's unlabelled rows.",
        [_FILE, *_FIND, *_OUTPUTS, *_SCORING, *_PU_TABLE],
    ),
    "inspect": (
        "Show each column's role, as it is read.",
        [_FILE, _JSON, *_LABELLED_TABLE],
    ),
    "reproduce": ("Rerun a paper's experiments and judge its claims.", _REPRODUCE),
    "lesson": ("Write the lesson as one file that needs no server.", [*_LESSON, *_LABELLED_TABLE]),
}
_BY_ARGUMENT = {flag.argument: flag for _, flags in _COMMANDS.values() for flag in flags}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def build_parser() -> argparse.ArgumentParser:
    about = "Start the PU Lab app, or run one of its jobs without a browser."
    parser = _Parser(prog="pu-lab", description=about, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"pu-lab {VERSION}")
    parser.set_defaults(score=None, reasons=False)
    for flag in *_SERVE, *_LABELLED_TABLE:
        parser.add_argument(flag.name, **flag.options)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for name, (about, flags) in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        for flag in flags:
            command.add_argument(flag.name, **flag.options)
    return parser


def with_flag(message: object) -> str:
    """Return a note or an error, with the flag that answers it if one does."""
    if (flag := _BY_ARGUMENT.get(getattr(message, "option", ""))) is None:
        return str(message)
    if choices := getattr(message, "choices", None):
        ways = (
            flag.giving(value) if words == value else f"{flag.giving(value)} ({words})"
            for value, words in choices.items()
        )
        return f"{vars(message)['question']} Add {' or '.join(ways)}."
    if (undo := getattr(message, "undo", None)) is not None:
        return f"{message} [to undo: {flag.giving(undo)}]"
    return f"{message} [{flag.usage}]"
