"""Notes and errors that know which choice answers them.

Their wording suits a page and a terminal alike. ``option`` lets the command line add its flag.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pu_core.errors import InputError


class Note(str):
    """A sentence on how a table was read. A warning is one that could change the result.

    If it tells of something that was done unasked, ``undo`` is the value of the argument named
    ``option`` that reverses it. A tuple or a dict is added to what that argument already holds.
    """

    option: str | None
    warning: bool
    undo: Any

    def __new__(
        cls, text: str, option: str | None = None, warning: bool = False, undo: Any = None
    ) -> Self:
        note = super().__new__(cls, text)
        note.option, note.warning, note.undo = option, warning, undo
        return note


class ChoiceError(InputError):
    """Bad input that another value of the argument named ``option`` may cure."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class AmbiguityError(ChoiceError):
    """The data cannot settle something that changes the answer, so the user must.

    ``choices`` maps each value of the argument named ``option`` to a few words for it.
    """

    def __init__(self, question: str, option: str, choices: Mapping[Any, str]) -> None:
        values = [repr(v) if words == v else f"{v!r} ({words})" for v, words in choices.items()]
        super().__init__(f"{question} Set {option} to {' or '.join(values)}.", option)
        self.question, self.choices = question, dict(choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.option, self.choices)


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
