"""Dates as people write them, read as seconds since 1970. pandas does the parsing."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.numerals import Readings, as_array, distinct_cells, spread, trimmed

DAY = 86_400

# pandas makes a date of nearly anything, such as "May", "7" or the version "1.2.10". So a day must
# have three numbers, two and a month's name, or a month and a year in full.
_DAY = (
    r"\d+[-/年]\d\d?[-/月]\d+|\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{4}|\d{4}\.\d\d?\.\d\d?"
    r"|(?:19|20)\d\d(?:\d{4}|[-/]\d\d)|(?:\d\d[-/]|[a-z]{3,9}[-/ ])(?:19|20)\d\d"
    r"|(?:[a-z., ]*\d+[-/., ]*[a-z][-/., a-z]{2,}|[a-z]{3}[-/., a-z]*\d\d?[a-z]*[-/., ]+)\d\d+"
)
_PARTS = (
    rf"(?i)^(?P<day>{_DAY})日?(?:(?:[T:]|,? (?:at )?)(?P<clock>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)?"
    r"(?P<half> ?[ap]m)? ?(?:Z|[A-Z]{2,3}[TC])? ?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?$"
)


def read_dates(cells: pa.Array) -> Readings:
    """Read a column of text with the day first and with the month first."""
    cells = trimmed(cells)
    parts = pc.extract_regex(pc.replace_substring_regex(cells, r"\p{Zs}+", " "), _PARTS)
    day, *clock = (pc.struct_field(parts, i) for i in range(4))
    # Even a long column has few distinct days and times of day, so each is read once.
    days, which_day = distinct_cells(day)
    clocks, which_clock = distinct_cells(pc.binary_join_element_wise(*clock, ""))
    time = spread(_seconds([f"1970-01-01 {c}" for c in clocks.to_pylist()]), which_clock)
    first, second = (spread(way, which_day) + time for way in _midnights(days.to_pylist()))
    return Readings(first, second, as_array(cells.is_null()), "date")


def _seconds(text: list[str], day_first: bool = False) -> np.ndarray:
    read = pd.to_datetime(text, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
    return in_seconds(read.to_numpy("datetime64[s]"))


def in_seconds(dates: np.ndarray) -> np.ndarray:
    return (dates.astype("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _midnights(days: list[str]) -> tuple[np.ndarray, np.ndarray]:
    days = [re.sub("[年月]", "-", day) for day in days]
    first, second = _seconds(days, day_first=True), _seconds(days)
    # pandas swaps day and month where it must, which would hide the order that a cell proves.
    for i, day_read in enumerate(day_of_month(first)):
        if not (lead := re.match(r"(\d\d?)([-/.]) ?\d\d?[-/.]", days[i])):
            first[i] = second[i]
        elif int(lead[1]) != day_read:
            first[i] = np.nan
        elif lead[2] == ".":  # With dots the day comes first.
            second[i] = first[i]
        elif int(lead[1]) > 12:
            second[i] = np.nan
    return first, second


def day_of_month(seconds: np.ndarray) -> np.ndarray:
    days = seconds.astype("datetime64[s]").astype("datetime64[D]")
    return (days - days.astype("datetime64[M]")) / np.timedelta64(1, "D") + 1
