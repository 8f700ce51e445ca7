"""Dates as people write them, read as seconds since 1970."""

import datetime
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.numerals import Readings, as_array, distinct_cells, trimmed

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?(?P<day>.*?)"
    r"(?:(?:T|,? +(?:at )?)(?P<clock>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)?"
    r"(?P<zone> ?(?:[ap]m)? ?(?:Z|UTC|GMT)? ?(?:[-+]\d\d(?::?\d\d)?)?))?$"
)
_EPOCH = datetime.date(1970, 1, 1)
DAY = 86_400


def read_dates(cells: pa.Array) -> Readings:
    """Read a column of text with the day first and with the month first."""
    cells = trimmed(cells)
    spaced = pc.replace_substring_regex(cells, r"\p{Zs}+", " ")
    parts = pc.extract_regex(spaced, _PARTS)
    day, clock, zone = (pc.struct_field(parts, name) for name in ("day", "clock", "zone"))
    time = _each(pc.binary_join_element_wise(clock, zone, "|"), _seconds)
    return Readings(
        _each(day, lambda text: _midnight(text, day_first=True)) + time,
        _each(day, lambda text: _midnight(text, day_first=False)) + time,
        as_array(cells.is_null()),
    )


def _each(cells: pa.Array, read: Callable[[str], float]) -> np.ndarray:
    """Even a long column has few distinct days and times of day, so read each once."""
    distinct, places = distinct_cells(cells)
    return as_array(pa.array(map(read, distinct.to_pylist()), pa.float64()).take(places))


def _midnight(text: str, day_first: bool) -> float:
    if not (parts := _year_month_day(text.lower(), day_first)):
        return np.nan
    year = int(parts[0])
    if len(parts[0]) == 2:
        year += 1900 if year >= 50 else 2000
    try:
        date = datetime.date(year, int(_MONTHS.get(parts[1], parts[1])), int(parts[2]))
    except ValueError:
        return np.nan
    return (date - _EPOCH).days * DAY if year >= 1600 else np.nan


def _year_month_day(text: str, day_first: bool) -> tuple[str, str, str] | None:
    year, day, gap = r"(\d{4}|\d\d)", r"(\d\d?)(?:st|nd|rd|th)?", r"[-/., ]*"
    if m := re.fullmatch(r"(\d{4})[-/.年](\d\d?|[a-z]+)[-/.月](\d\d?)日?", text):
        return m[1], m[2], m[3]
    if m := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return m[1], m[2], m[3]
    if m := re.fullmatch(rf"(\d\d?)(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?){year}", text):
        if "." not in text:
            return (m[3], m[2], m[1]) if day_first else (m[3], m[1], m[2])
        # With dots the day comes first, and 1.2.10 is a version.
        return (m[3], m[2], m[1]) if len(text) >= 8 else None
    if m := re.fullmatch(rf"{day}{gap}(?:of )?([a-z]+){gap}{year}", text):
        return m[3], m[2], m[1]
    if m := re.fullmatch(rf"([a-z]+){gap}{day}[-/., ]+{year}", text):
        return m[3], m[1], m[2]
    if m := re.fullmatch(r"((?:19|20)\d\d)[-/](\d\d)", text):
        return m[1], m[2], "1"
    if m := re.fullmatch(r"([a-z]+|\d\d)[-/ ]((?:19|20)\d\d)", text):
        return m[2], m[1], "1"
    return None


def _seconds(text: str) -> float:
    """Seconds since midnight in UTC, from ``clock|am or pm and zone``."""
    clock, zone = text.lower().split("|")
    if not clock:
        return 0
    hour, minute, second = [*map(int, clock.split(":")), 0][:3]
    if hour > 24 or minute > 59 or second > 60:
        return np.nan
    if half := re.search("[ap]m", zone):
        hour = hour % 12 + 12 * (half[0] == "pm")
    if offset := re.search(r"([-+])(\d\d):?(\d\d)?", zone):
        minute -= int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    return 3600 * hour + 60 * minute + second
