"""Check the arguments of ``make_task``."""

from typing import Any

from pandas.api.types import is_list_like

from pu_core.tables.messages import ChoiceError, listing, quote
from pu_core.tables.reading.table import Table

BLANK_RULES = ("drop", "negative")


def check_table(name: str, given: object) -> None:
    if not isinstance(given, Table):
        raise TypeError(
            f"{name} must be a table, not {type(given).__name__}. Pass it to read_table first."
        )


def check_single(**choices: object) -> None:
    for name, given in choices.items():
        if is_list_like(given) and not isinstance(given, tuple):  # A tuple may name a column.
            what = "column's name" if name in ("label", "key", "group") else "value"
            raise TypeError(f"{name} must be one {what}, not {type(given).__name__}.")


def check_arguments(table: Table, blank: object, positives: Table | None, lag: object) -> None:
    check_table("table", table)
    if positives is not None:
        check_table("positives", positives)
    if not isinstance(lag, bool | None):
        raise TypeError(f"lag must be True, False or None, not {type(lag).__name__}.")
    check_single(blank=blank)
    if blank is not None and blank not in BLANK_RULES:
        raise ChoiceError(f"{quote(blank)} is not one of {listing(BLANK_RULES)}.", "blank")
    if len(table.columns) == 1:
        raise ChoiceError(
            f"The table has only one column, {quote(table.columns[0].name)}, and needs a label "
            "and at least one more. Check the separator.",
            "separator",
        )


def column_names(table: Table, given: Any, option: str) -> list[str]:
    """Find the columns that are given as a list, or as one name."""
    if given is None:
        return []
    names = given if is_list_like(given) else [given]
    return list(dict.fromkeys(table.column(name, option).name for name in names))
