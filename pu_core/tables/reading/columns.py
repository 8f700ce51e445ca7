"""Decide what each column is, and convert its text to values."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.formats.grid import Grid, as_text, fold
from pu_core.tables.reading import identifiers
from pu_core.tables.reading.dates import in_seconds, read_dates, read_durations, read_serials
from pu_core.tables.reading.missing_codes import ANY_VALUE, Range, is_code, plausible_range
from pu_core.tables.reading.numerals import ERRORS, Readings, read_numbers, read_plain, trimmed

KINDS = ("number", "category", "date", "id", "text", "list")

_IDENTIFIER = "an identifier"
# "None", "NA" and "-" can be real categories. These never are.
_NO_CATEGORY = {"", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N", *ERRORS}
_DATE_NAME = re.compile(r"date|datum|day|dob|birth|time|created|updated", re.IGNORECASE)
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_NUMBERS = rf"^{_NUMBER}([,;|\s]+{_NUMBER})+$"
_EDGES = " \t\r\n[]{}'\""  # What may stand round a list.


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """One column: what it is, and why it is left out if it is.

    ``values`` holds floats for numbers, seconds since 1970 for dates, a ``Categorical`` for
    categories and strings for text and lists. Identifiers and LIBSVM's features have none.
    ``codes`` are the values, such as "999", that lie outside ``plausible`` and became missing.
    """

    name: str
    kind: str
    missing: int
    mean: float | None = None
    reason: str | None = None
    values: Any = None
    plausible: Range = ANY_VALUE
    codes: tuple[str, ...] = ()


def parse(grid: Grid, name: str, kind: str | None, plausible: Range | None) -> Column | Readings:
    """Type a column. Numbers and dates written as text have two readings, to be settled later."""
    cells = grid.cells[name]
    if kind == "number" and pa.types.is_boolean(cells.type):
        cells = cells.cast(pa.float64())
    if (typed := _typed_values(cells)) and kind in (None, typed[0]):
        return from_values(grid, name, *typed, bool(kind), plausible)
    if kind not in (None, "number", "date") or (not kind and grid.stored(name) == "category"):
        return from_words(name, cells, kind or "category")
    untyped = not kind and grid.stored(name) != "words" and not _DATE_NAME.search(name)
    if untyped and (plain := read_plain(cells)) and plain.readable.any():
        return plain
    # From both ends and the middle: gathering evenly would copy the whole column.
    n = len(cells)
    ends = [cells[start : start + 70] for start in (0, n // 2, n - 70)] if n > 210 else [cells]
    sample = pa.concat_arrays([as_text(part).combine_chunks() for part in ends])
    if kind:
        parsers = [read_dates, read_serials] if kind == "date" else [read_numbers, read_durations]
        return max(parsers, key=lambda read: read(sample).share_read)(as_text(cells))
    wordy = pc.match_substring_regex(trimmed(sample), r"^\PN+$").true_count > 0.7 * len(sample)
    # "1,3" is a pair of answers, and no decimal, beside "1,2,4" or "2;3".
    listed = pc.match_substring_regex(sample, r"[;|]|,\d\d?,").true_count
    if wordy or (listed and _are_lists(pc.unique(sample))):
        return from_words(name, cells, None)
    # 20240131 is a date only under a name that says so.
    first = [read_dates, read_numbers] if _DATE_NAME.search(name) else [read_numbers, read_dates]
    for read in (read for read in (*first, read_durations) if read(sample).share_read >= 0.3):
        cells = as_text(cells)
        # Where a file has types, a few numbers kept as words are codes, such as "007" or "1.10".
        if read is read_numbers and grid.stored(name) == "words" and len(pc.unique(cells)) <= 20:
            break
        readings = read(cells)
        if readings.readable.any() and _mostly_parsed(readings, cells):
            return readings
    return from_words(name, cells, None)


def _typed_values(cells: pa.ChunkedArray) -> tuple[str, np.ndarray] | None:
    """The kind and values of a column that a file stores as numbers or times."""
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "number", cells.cast(pa.float64(), safe=False).to_numpy()
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "date", in_seconds(cells.to_numpy())
    if pa.types.is_duration(kind):
        return "number", cells.to_numpy() / np.timedelta64(1, "s")
    return None


def _mostly_parsed(readings: Readings, cells: pa.Array) -> bool:
    """Whether the cells that could not be read are slips or remarks, rather than the rule."""
    words = ~readings.readable & ~readings.blank
    if not words.any():
        return True
    share = readings.share_read
    if len(pd.unique(readings.values(False))) <= 10:
        # In 0, 1, 2, "3+" the word is one more level.
        return share >= 0.75 and words.sum() <= max(2, len(words) / 100)
    return share >= 0.8 or (share >= 0.4 and len(pc.unique(cells.filter(words))) <= 5)


def from_values(
    grid: Grid, name: str, kind: str, values: np.ndarray, chosen: bool, plausible: Range | None
) -> Column:
    """Describe numbers or dates. Unless their kind was ``chosen``, numbers may be identifiers.

    Codes such as 999 are missing outside the ``plausible`` range, which by default is worked out.
    """
    gaps = np.isnan(values)
    missing = int(np.count_nonzero(gaps))
    present = values[~gaps] if missing else values
    if kind == "number" and not chosen and identifiers.numbers_identify(grid, name, present):
        return Column(name, "id", missing, reason=_IDENTIFIER)
    low, high = (float(present.min()), float(present.max())) if len(present) else (0, 0)
    plausible = plausible or plausible_range(present, kind, low, high)
    if (coded := is_code(values, kind, plausible)).any():
        first_rows = np.flatnonzero(coded)[np.unique(values[coded], return_index=True)[1]]
        blanked = from_values(grid, name, kind, np.where(coded, np.nan, values), True, plausible)
        return replace(blanked, codes=tuple(as_text(grid.cells[name].take(first_rows)).to_pylist()))
    mean = None
    if kind == "number" and len(present):
        if max(-low, high) < 1e290:
            mean = float(present.mean())
        elif len(finite := present[np.isfinite(present)]):
            mean = float((finite / len(finite)).sum())
    reason = _reason_unusable(low < high, missing, len(values))
    return Column(name, kind, missing, mean, reason, values, plausible)


def from_words(name: str, cells: pa.ChunkedArray, kind: str | None) -> Column:
    """Describe a column of words as categories, identifiers, lists or free text."""
    if kind is None and len(cells) > 50_000:
        # Comparing all the cells of a long column is slow, and needless if the first all differ.
        start = pc.unique(as_text(cells[:20_000]))
        kind = _kind_of_words(name, start, 20_000) if len(start) > 19_990 else None
    if kind == "id":
        return Column(name, kind, _stripped(as_text(cells)).null_count, reason=_IDENTIFIER)
    if not pa.types.is_dictionary(cells.type) and not pa.types.is_boolean(cells.type):
        cells = as_text(cells)
    coded = cells.dictionary_encode().combine_chunks()
    words = _stripped(as_text(pa.chunked_array([coded.dictionary]))).combine_chunks()
    words = pa.concat_arrays([words, pa.nulls(1, pa.string())])
    codes = np.asarray(coded.indices.cast(pa.int32()).fill_null(len(words) - 1))
    counts = np.bincount(codes, minlength=len(words))
    words = pc.if_else(counts > 0, words, None)
    missing = int(counts[np.asarray(words.is_null())].sum())
    kind = kind or _kind_of_words(name, pc.unique(words.drop_null()), len(cells) - missing)
    if kind == "id":
        return Column(name, kind, missing, reason=_IDENTIFIER)
    if kind in ("text", "list"):
        values, levels = pd.array(words.take(codes), dtype="str"), len(words) - words.null_count
    else:
        values = _categories(words.to_pylist(), counts, codes)
        levels = len(values.categories)
    reason = _reason_unusable(levels > 1, missing, len(cells))
    return Column(name, kind, missing, reason=reason, values=values)


def _kind_of_words(name: str, distinct: pa.Array, filled: int) -> str:
    return "list" if _are_lists(distinct) else identifiers.kind_of_words(name, distinct, filled)


def _stripped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    cells = pc.utf8_trim_whitespace(cells)
    blank = pc.is_in(cells, pa.array(_NO_CATEGORY))
    return pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells


def _categories(words: list[str | None], counts: np.ndarray, codes: np.ndarray) -> pd.Categorical:
    """Merge spellings such as "Yes", "yes " and "yes.", each under its commonest form."""
    # One-letter codes are the one place where case tends to carry meaning.
    keys = [word if word is None or len(word) == 1 else _spelling_key(word) for word in words]
    spelling = {keys[i]: words[i] for i in np.argsort(-counts, kind="stable")[::-1]}
    order = {key: i for i, key in enumerate(sorted(k for k in spelling if k is not None))}
    merged = np.array([-1 if key is None else order[key] for key in keys], np.int32)[codes]
    return pd.Categorical.from_codes(merged, pd.Index([spelling[k] for k in order], dtype="str"))


def _spelling_key(word: str) -> str:
    return fold(word[:-1] if word.endswith(".") and word[-3:-1].isalpha() else word)


def _reason_unusable(varies: bool, missing: int, n: int) -> str | None:
    if missing == n:
        return "empty"
    # One value beside many blanks is a tick box.
    return None if varies or missing >= 0.05 * n else "constant"


def answers_in(cells: pa.Array) -> pa.ListArray:
    """Split each cell of a list, such as "Email;Billing", into its answers."""
    return pc.split_pattern_regex(pc.utf8_trim(cells, _EDGES), r"""['"]?\s*[,;|\n][,;|\s]*['"]?""")


def numbers_in(cells: pa.Array) -> pa.ListArray:
    """Split each cell into its numbers. A cell that is no list of numbers gives null."""
    cells = pc.utf8_trim(cells, _EDGES + "()")
    cells = pc.if_else(pc.match_substring_regex(cells, _NUMBERS), cells, None)
    return pc.split_pattern_regex(cells, r"[,;|\s]+").cast(pa.list_(pa.float64()))


def vector_length(cells: pa.Array) -> int:
    """How many numbers each cell holds, if nearly all hold equally many, or else 0."""
    cells = cells.drop_null()[:100]
    # Without brackets or decimals, "020 7946 0958" is no vector, and "1;3" is a pair of answers.
    marked = cells.filter(pc.match_substring_regex(cells, r"[\])]$|\.|([,;|].*){3}"))
    lengths = pc.list_value_length(numbers_in(marked)).drop_null().to_pylist()
    return lengths[0] if len(lengths) > 0.9 * len(cells) and len(set(lengths)) == 1 else 0


def _are_lists(distinct: pa.Array) -> bool:
    """Whether a column's distinct cells are vectors, or combine a smaller number of answers."""
    cells = distinct[:300]
    if len(cells) < 4 or pc.match_substring_regex(cells, r"[,;|\n]|\d \s*-?\d").true_count < 2:
        return False
    rows = answers_in(cells).to_pylist()
    answers = {answer for row in rows for answer in row}
    # In "Leeds, UK" and "Smith, Ann" each part keeps its place.
    last = {row[-1] for row in rows if row[1:]}
    move_about = sum(row[0] in last for row in rows) > len(rows) / 10
    are_sentences = sum(answer.endswith((".", "!", "?")) for answer in answers) > len(answers) / 4
    combined = move_about and len(answers) < len(rows) and not are_sentences
    return combined or vector_length(cells) > 0
