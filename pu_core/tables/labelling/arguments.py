"""Check the arguments of ``make_task``."""

from typing import Any

from pandas.api.types import is_list_like

from pu_core.tables.messages import ChoiceError, listing, quote
from pu_core.tables.reading.table import Table

BLANK_RULES = ("drop", "negative")


def check_type(name: str, given: object, allowed: Any, words: str, remedy: str = "") -> None:
    if not isinstance(given, allowed):
        raise TypeError(f"{name} must be {words}, not {type(given).__name__}.{remedy}")


def check_table(given: object, name: str = "table") -> None:
    check_type(name, given, Table, "a table", " Pass it to read_table first.")


def check_single(**choices: object) -> None:
    for name, given in choices.items():
        if is_list_like(given):  # A tuple may name a column.
            what = "column's name" if name in ("label", "key", "group") else "value"
            check_type(name, given, tuple, f"one {what}")


def check(table: Table, positives: Table | None, blank: object, lag: object) -> None:
    check_table(table)
    if positives is not None:
        check_table(positives, "positives")
    check_type("lag", lag, bool | None, "True, False or None")
    check_single(blank=blank)
    if blank is not None and blank not in BLANK_RULES:
        raise ChoiceError(f"{quote(blank)} is not one of {listing(BLANK_RULES)}.", "blank")
    if len(table.columns) == 1:
        raise ChoiceError(
            f"The table has only one column, {quote(table.columns[0].name)}, and needs a label "
            "and at least one more. Check the separator.",
            "separator",
        )


def column_names(table: Table, **choices: Any) -> dict[str, list[str]]:
    """Find the columns of each argument that names some, as a list or as one name."""
    found: dict[str, list[str]] = {}
    for option, given in choices.items():
        names = given if is_list_like(given) else [] if given is None else [given]
        found[option] = list(dict.fromkeys(table.column(name, option).name for name in names))
    return {option: names for option, names in found.items() if names}
