"""Decide what each column is, and convert its text to values."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.dates import read_dates
from pu_core.tables.numerals import Readings, as_array, distinct_cells, read_numbers

KINDS = ("number", "category", "date", "id", "text")

_LEFT_OUT = {"id": "an identifier", "text": "free text"}
# "None", "NA" and "-" can be real categories. These never are.
_NO_CATEGORY = {"", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
_ID_NAME = re.compile(
    r"(^|[\W_])(id|uuid|guid|key|index|idx|rowid|serial|ssn|phone)$|^id[\W_]|(?-i:[a-z]I[dD])$"
    r"|^(#|no\.?|nr\.?|row|row.?(names?|num|number)|unnamed: 0|__index_level_\d+__)$",
    re.IGNORECASE,
)
_NUMBERED_NAME = re.compile(r"(^|[\W_])(no|nr|num|number|ref|code)\.?$", re.IGNORECASE)
_POSTCODE_NAME = re.compile(r"(^|[\W_])(zip|plz|(zip|post|postal).?code)$", re.IGNORECASE)
_DATE_NAME = re.compile(r"date|datum|day|dob|birth|time|created|updated", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """One column: what it is, and why it is left out if it is.

    ``values`` holds floats for numbers, seconds since 1970 for dates, and a ``Categorical`` for
    categories. IDs, free text and the features of a LIBSVM file have none.
    """

    name: str
    kind: str
    missing: int
    mean: float | None = None
    reason: str | None = None
    values: Any = None


def parse(name: str, cells: pa.Array, kind: str | None) -> tuple[str, Readings] | None:
    """Read a column as numbers or dates if it is to be, or nearly all its cells are."""
    parsers = {"number": read_numbers, "date": read_dates}
    if kind is not None:
        return (kind, parsers[kind](cells)) if kind in parsers else None
    # From both ends and the middle: gathering evenly would copy the whole column.
    n = len(cells)
    ends = [cells[start : start + 70] for start in (0, n // 2, n - 70)] if n > 210 else [cells]
    sample = pa.concat_arrays([part.combine_chunks() for part in ends])
    # 20240131 is a date only under a name that says so.
    for kind in ("date", "number") if _DATE_NAME.search(name) else ("number", "date"):
        if _share_read(parsers[kind](sample)) >= 0.3:
            readings = parsers[kind](cells)
            if readings.readable.any() and _words_are_strays(readings, cells):
                return kind, readings
    return None


def _share_read(readings: Readings) -> float:
    filled = (~readings.blank).sum()
    return readings.readable.sum() / filled if filled else 1.0


def _words_are_strays(readings: Readings, cells: pa.Array) -> bool:
    """Whether the cells that could not be read are slips or remarks, rather than the rule."""
    words = ~readings.readable & ~readings.blank
    if not words.any():
        return True
    share = _share_read(readings)
    if len(pd.unique(readings.values(False))) <= 10:
        # In 0, 1, 2, "3+" the word is one more level.
        return share >= 0.75 and words.sum() <= max(2, len(words) / 100)
    return share >= 0.8 or (share >= 0.4 and len(pc.unique(cells.filter(words))) <= 5)


def from_values(
    name: str, kind: str, values: np.ndarray, cells: pa.Array, place: str, chosen: bool
) -> Column:
    """Describe numbers or dates.

    ``place`` is "other" for all but the first column, which is "index" if it alone has no name,
    "headless" if none has, and otherwise "first".
    """
    gaps = np.isnan(values)
    present = values[~gaps] if gaps.any() else values
    missing = int(gaps.sum())
    if kind == "number" and not chosen:
        if _POSTCODE_NAME.search(name):
            return from_text(name, cells, "category")
        if _is_numeric_id(name, present, cells, place):
            return Column(name, "id", missing, reason=_LEFT_OUT["id"])
    finite = present[np.isfinite(present)]
    mean = None
    if kind == "number" and len(finite):
        size = np.abs(finite).max()
        mean = float(finite.mean() if size < 1e290 else (finite / size).mean() * size)
    varies = len(present) > 0 and present.min() < present.max()
    return Column(name, kind, missing, mean, _uninformative(varies, missing, len(values)), values)


def _is_numeric_id(name: str, values: np.ndarray, cells: pa.Array, place: str) -> bool:
    n = len(values)
    if n < 2 or any((part != np.floor(part)).any() for part in (values[:100], values)):
        return False
    named, numbered = _ID_NAME.search(name), _NUMBERED_NAME.search(name)
    padded = pc.any(pc.match_substring_regex(cells[:200], r"^\s*0\d+\s*$")).as_py()
    if not (named or numbered or padded or place != "other") or not np.isfinite(values).all():
        return False
    distinct = len(pd.unique(values))
    if named and not name.lower().endswith("index"):
        return distinct == n or distinct > 20
    if distinct == n and (name.lower() == "index" or place == "index" or (padded and n >= 10)):
        return True
    if n < 20:
        return False
    counts_rows = distinct == n and np.ptp(values) == n - 1 and "year" not in name.lower()
    is_long = values.min() >= 10_000 and distinct >= 0.9 * n
    return bool(counts_rows or (is_long and (numbered or place == "headless")))


def from_text(name: str, cells: pa.Array, kind: str | None) -> Column:
    """Describe a column of words as categories, IDs or free text."""
    cells = pc.utf8_trim_whitespace(cells)
    cells = pc.if_else(pc.is_in(cells, pa.array(sorted(_NO_CATEGORY))), None, cells)
    missing = cells.null_count
    kind = kind or _kind_of_words(name, cells.drop_null())
    if kind == "text":
        return Column(name, kind, missing, values=pd.array(cells, dtype="str"))
    if kind != "category":
        return Column(name, kind, missing, reason=_LEFT_OUT[kind])
    values = _categories(cells)
    reason = _uninformative(len(values.categories) > 1, missing, len(cells))
    return Column(name, kind, missing, None, reason, values)


def _kind_of_words(name: str, cells: pa.Array) -> str:
    n, distinct = len(cells), pc.count_distinct(cells).as_py()
    if n == 0:
        return "category"
    if _ID_NAME.search(name) and (distinct == n or distinct > 20):
        return "id"
    spaces = pc.mean(pc.count_substring(cells[:1000], " ")).as_py()
    if spaces >= 3 and (distinct > n / 2 or distinct > 100):
        return "text"
    if (distinct >= 10 and distinct >= 0.9 * n) or (distinct > 50 and distinct > n / 2):
        return "text" if spaces >= 0.5 else "id"
    return "category"


def fold(word: str) -> str:
    """What is left of a name or category once case, spacing and Unicode form are ignored."""
    return " ".join(unicodedata.normalize("NFKC", word).replace("\u200b", "").casefold().split())


def _categories(cells: pa.Array) -> pd.Categorical:
    """Merge spellings such as "Yes" and "yes ", each under its commonest form."""
    distinct, places = distinct_cells(cells)
    words, codes = distinct.to_pylist(), as_array(places.fill_null(-1))
    counts = np.bincount(codes + 1, minlength=len(words) + 1)[1:]
    # One-letter codes are the one place where case tends to carry meaning.
    keys = [word if len(word) == 1 else fold(word) for word in words]
    spelling: dict[str, str] = {}
    for i in np.argsort(-counts, kind="stable"):
        spelling.setdefault(keys[i], words[i])
    order = {key: i for i, key in enumerate(sorted(spelling))}
    merged = np.array([*(order[key] for key in keys), -1])[codes]
    return pd.Categorical.from_codes(merged, pd.Index([spelling[k] for k in order], dtype="str"))


def _uninformative(varies: bool, missing: int, n: int) -> str | None:
    if missing == n:
        return "empty"
    # One value beside many blanks is a tick box.
    return None if varies or missing >= 0.05 * n else "constant"
