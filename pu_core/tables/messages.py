"""Notes and errors that know which choice answers them.

Their wording suits a page and a terminal alike. ``option`` lets the command line add its flag.
"""

from collections.abc import Sequence
from typing import Self

from pu_core.errors import InputError


class Note(str):
    """A sentence on how a table was read. A warning is one that could change the result."""

    option: str | None
    warning: bool

    def __new__(cls, text: str, option: str | None = None, warning: bool = False) -> Self:
        note = super().__new__(cls, text)
        note.option, note.warning = option, warning
        return note


class ChoiceError(InputError):
    """Bad input that another value of the argument named ``option`` may cure."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


def quote(text: object) -> str:
    """Put a user's text in quotation marks, on one short line."""
    line = "".join(c if c.isprintable() else " " for c in str(text)[:200]).strip()
    return f"“{line if len(line) <= 60 else line[:59] + '…'}”"


def listing(items: Sequence[object], most: int = 6) -> str:
    """Join the first few items: “a”, “b” and 3 more. Row numbers are left unquoted."""
    shown = [quote(item) if isinstance(item, str) else f"{item:,}" for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def count(n: int, noun: str) -> str:
    """Write “1 row” or “2,000 rows”."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
