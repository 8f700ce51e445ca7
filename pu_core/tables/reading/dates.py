"""Parse dates, durations and times of day into seconds, with pandas."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.reading import numerals
from pu_core.tables.reading.numerals import Readings, distinct_cells, matching, trimmed

DAY = 86_400
_YEAR_1600 = -135_140 * DAY

# pandas makes a date of nearly anything, such as "May", "7" or the version "1.2.10". So a day must
# have three numbers, two and a month's name, or a month and a year in full.
_DAY = (
    r"\d\d?[-/]\d\d?[-/]\d\d+|\d{4}[-/年]\d\d?[-/月]\d\d?|\d{4}[-/][a-z]+[-/]\d\d?"
    r"|\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{4}|\d{4}\.\d\d?\.\d\d?"
    r"|(?:19|20)\d\d(?:\d{4}|[-/]\d\d)|(?:\d\d[-/]|[a-z]{3,9}[-/ ])(?:19|20)\d\d"
    r"|(?:[a-z., ]*\d+[-/., ]*[a-z][-/., a-z]{2,}|[a-z]{3}[-/., a-z]*\d\d?[a-z]*[-/., ]+)\d\d+"
)
_PARTS = (
    rf"(?i)^(?P<day>{_DAY})日?(?:(?:[T:]|,? (?:at )?)(?P<clock>[012]?\d:[0-5]\d(?::\d\d)?)"
    r"(?:[.,]\d+)?(?P<half> ?[ap]m)? ?(?:Z|[A-Z]{2,3}[TC])? ?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?$"
)
_DURATION = (
    r"^(-?\d+ days?,? \+?)?-?\d+:[0-5]\d(:[0-5]\d)?(\.\d+)?(\pZ?(?i:[ap]m))?$|^P(\d+D)?T\d.*[HMS]$"
    r"|^(\d+(\.\d+)? ?(days?|hours?|hr?|min(ute)?s?|m|sec(ond)?s?|s),? ?)+$"
)


def read_dates(cells: pa.Array) -> Readings:
    """Read a column of text with the day first and with the month first."""
    cells = trimmed(cells)
    parts = pc.extract_regex(pc.replace_substring_regex(cells, r"\p{Zs}+", " "), _PARTS)
    day, clock, half, zone = (pc.struct_field(parts, i).fill_null("") for i in range(4))
    # Even a long column has few distinct days, times of day and zones, so each is read once.
    (days, which_day), (zones, which_zone) = distinct_cells(day), distinct_cells(zone)
    time = np.nan_to_num(read_durations(pc.binary_join_element_wise(clock, half, "")).first)
    time += _seconds([f"1970-01-01 00:00{zone}" for zone in zones.to_pylist()])[which_zone]
    first, second = (way[which_day] + time for way in _midnights(days.to_pylist()))
    # pandas puts a year of two digits within fifty years of today, but tables mostly look back.
    far = (pd.Timestamp.now() + pd.DateOffset(years=10)).timestamp()
    moved = ~matching(days, r"\d{4}")[which_day] & (np.fmin(first, second) > far)
    first, second = (np.where(moved, way - 36_525 * DAY, way) for way in (first, second))
    said = "years of two digits, and {} was put in the 1900s. If that is wrong, write them in full."
    return Readings(first, second, np.asarray(cells.is_null()), "date", ((moved, said, True),))


def read_serials(cells: pa.Array) -> Readings:
    """Read a spreadsheet's count of days, as a date shows once it has lost its format."""
    days = (numbers := numerals.read_numbers(cells)).values(False)
    values = np.where((days > 10_000) & (days < 60_000), np.round((days - 25_569) * DAY), np.nan)
    remark = ~np.isnan(values), "numbers such as {}, read as a spreadsheet's dates.", False
    return Readings(values, values, numbers.blank, "date", (remark,))


def read_durations(cells: pa.Array) -> Readings:
    """Read "1:30:00", "2 days 04:00:00" or "1h 30m" as seconds, and "2:30 pm" as since midnight."""
    distinct, places = distinct_cells(cells := trimmed(cells))
    if not (fits := matching(distinct, _DURATION)).any():
        return Readings(none := np.full(len(cells), np.nan), none, np.asarray(cells.is_null()))
    text = pc.if_else(fits, distinct, None).to_pandas()
    half = text.str.extract(r"(?i)\d\s?([ap])m$", expand=False).str.lower()
    text = text.str.replace(r"(?i)\s?[ap]m$", "", regex=True)
    # 4:13 is hours and minutes, unless a fraction follows or it stands beside 45:10 and 1:02:03.
    long = text.str.contains(r":.*:").any() and text.str.fullmatch(r"(2[4-9]|[3-5]\d):\d\d").any()
    text = text.str.replace(r"^(-?)(\d+:\d\d\.\d+)$", r"\g<1>0:\2", regex=True)
    text = text.str.replace(r"^(-?)(\d+:\d\d)$", r"\g<1>0:\2" if long else r"\1\2:00", regex=True)
    seconds = pd.to_timedelta(text, errors="coerce").dt.total_seconds()
    seconds = seconds.where(half.isna(), seconds % (DAY / 2) + DAY / 2 * (half == "p"))
    values = seconds.to_numpy()[places]
    remark = ~np.isnan(values), "times such as {}, which were read as a number of seconds.", False
    return Readings(values, values, np.asarray(cells.is_null()), "number", (remark,))


def _seconds(text: list[str], day_first: bool = False) -> np.ndarray:
    read = pd.to_datetime(text, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
    return in_seconds(read.to_numpy("datetime64[s]"))


def in_seconds(dates: np.ndarray) -> np.ndarray:
    return (dates.astype("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _midnights(days: list[str]) -> tuple[np.ndarray, np.ndarray]:
    days = [re.sub("[年月]", "-", day) for day in days]
    first, second = _seconds(days, day_first=True), _seconds(days)
    # Databases write the year 1 for no date, and pandas gives it to words such as "12 and 14".
    first[first < _YEAR_1600] = second[second < _YEAR_1600] = np.nan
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
    return pd.DatetimeIndex(seconds.astype("datetime64[s]")).day.to_numpy(float)
