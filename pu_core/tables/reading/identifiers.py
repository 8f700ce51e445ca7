"""Tell identifiers, which a model must not learn from, from measurements and free text."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.formats.grid import Grid, as_text

_ID_NAME = r"(^| )(id|uuid|guid|key|rowid|serial|ssn)$|^id |^(row ?names?|unnamed 0|index level)"
# These may also be a count or a measurement, as "calls by phone" is, so the values must agree.
_CODE_NAME = r"(^| )(no|nr|num|number|ref|code|phone|mobile|tel|idx)$|^(row|index)$"
_PERSONAL_NAME = r"(name|address|addr|street|url|phone)( line)? ?\d?$"
_PROSE_NAME = r"title|subject|comment|descr|note|text|message|review|remark|summary|query|reason"
_CONTACT = re.compile(
    r"(?i)^(\S+ ){0,3}\S*(\w@\w+\S*\.|https?://|www\.)\S+$"
    r"|^(\w+ )?\d\w*,? (\S+ ){1,4}(st|street|rd|road|ave|avenue|lane|ln|drive|dr|blvd|way|close)\b"
    r"|^\d+,? (rue|avenue|boulevard|calle|via) |(stra(ss|ß)e|str\.|weg|laan|straat) \d"
)
_MOSTLY_DIGITS = re.compile(r"^\W*\d|\d[.,]\d|^\D{0,5}\d\d\d")
# Where no spaces part the words, as in Chinese or Thai, a few characters stand for one.
_CJK, _THAI_LIKE = "\u3040-\u9fff", "\u0e00-\u109f\u1780-\u17ff"
_WORD = re.compile(rf"[{_CJK}]{{1,2}}|[{_THAI_LIKE}]{{1,5}}|[^\s{_CJK}{_THAI_LIKE}]+")
# Leading zeros, a dialling code, or letters and digits run together.
_CODE = re.compile(r"0\d.*|\+\d+ \d.*|(#|[^\W\d])[\w/-]*\d[\w/-]*")


def as_words(name: str) -> str:
    """ "customerID" and "Customer_id" as "customer id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().lower()


def numbers_identify(grid: Grid, name: str, values: np.ndarray) -> bool:
    """Whether a column of numbers names its rows or their owners. ``values`` are its filled cells.

    Counters and repeating codes that this misses are judged later, with the label in view.
    """
    words, is_first = as_words(name), name == grid.cells.field(0).name
    if len(values) < 2 or (values[:100] != np.floor(values[:100])).any():
        return False
    named, coded = re.search(_ID_NAME, words), re.search(_CODE_NAME, words)
    padded = pc.match_substring_regex(as_text(grid.cells[name][:200]), r"^\s*0\d+\s*$")
    is_padded = pc.any(padded).as_py() and len(values) >= 10
    if not (named or coded or is_padded or is_first):
        return False
    if not np.isfinite(values).all() or (values != np.floor(values)).any():
        return False
    n, distinct, has_header = len(values), len(pd.unique(values)), any(grid.headings)
    if (named or coded) and values.min() > 2**53:  # Floats this large cannot tell neighbours apart.
        return True
    if named:
        return distinct == n or distinct > 20
    if distinct == n and (is_padded or (is_first and has_header and not grid.headings[0].strip())):
        return True
    counts_rows = distinct == n and values.min() + n - 1 == values.max() and "year" not in words
    is_long = values.min() >= 10_000 and distinct >= 0.9 * n
    return bool(distinct >= 20 and (counts_rows or (is_long and (coded or not has_header))))


def may_be_a_measurement(grid: Grid, name: str) -> bool:
    """Whether a column taken for an identifier is mostly digits, with no clear sign of a code."""
    words = as_words(name)
    if re.search(f"{_ID_NAME}|{_CODE_NAME}|{_PERSONAL_NAME}", words):
        return False
    cells = [cell for c in as_text(grid.cells[name][:200]).to_pylist() if (cell := c.strip())]
    numeric = [cell for cell in cells if _MOSTLY_DIGITS.search(cell)]
    if len(numeric) <= len(cells) / 2:
        return False
    if any(re.search(r"\d[.,]\d", cell) for cell in numeric):
        return True
    if np.mean([bool(_CODE.fullmatch(cell)) for cell in cells]) > 0.05:
        return False
    if all(map(str.isdecimal, cells)):
        return bool(np.ptp([float(cell) for cell in cells]) >= len(grid.cells))
    return len(set(map(len, numeric))) > 1


def kind_of_words(name: str, distinct: pa.Array, filled: int) -> str:
    """Whether a column is a "category", an "id" or "text", from its distinct cells."""
    n, words = len(distinct), as_words(name)
    if n == 0:
        return "category"
    if re.search(_ID_NAME, words) and (n == filled or n > 20):
        return "id"
    cells = pc.utf8_slice_codeunits(distinct[:300], 0, 500).to_pylist()
    long = len(_WORD.findall(" ".join(cells))) >= 4 * len(cells)
    varied = (n >= 10 and n >= 0.9 * filled) or (n > 50 and n > filled / 2)
    if varied or (long and (n > filled / 2 or n > 100)):
        return "text" if _is_prose(words, cells) else "id"
    return "category"


def _is_prose(name: str, cells: list[str]) -> bool:
    """Whether cells say something, and are not codes, people, addresses or links."""
    words = _WORD.findall(" ".join(cells))
    length = len(words) / len(cells)
    spoken = [word for word in words if sum(map(str.isalpha, word)) > len(word) / 2]
    if length < 1.5 or len(spoken) < len(words) / 3 or re.search(_PERSONAL_NAME, name):
        return False
    if sum(bool(_CONTACT.search(cell)) for cell in cells) > len(cells) / 2:
        return False
    capitals = sum(word.lstrip("(\"'")[:1].isupper() for word in spoken) / len(spoken)
    return bool(re.search(_PROSE_NAME, name)) or length >= (8 if capitals > 0.75 else 2.5)
