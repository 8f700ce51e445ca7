"""Parse numbers with separators, currencies and units.

Each parser in this package returns two readings of a column, because ``1,234`` and ``01/02/2024``
have two. Which one holds is settled later, with the whole table in view.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

#: What a spreadsheet shows for a formula that failed. #N/A is left out, as it is often meant.
ERRORS = frozenset(
    {"#REF!", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!", "#WERT!"}
)
#: Stand-ins for a missing value in a column of numbers or dates, in lower case.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "n/d", "nd", "n.d.", "k.a.", "nan", "-nan", "nat", "<na>"}
    | {"null", "(null)", "<null>", "nil", "none", "undefined", "\\n", "blank", "(blank)"}
    | {"missing", "unknown", "not available", "not applicable", "no data", "tbd", "0000-00-00"}
    | {"?", "??", "???", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "*"}
    | {"#n/a", "#na", "#nv", *map(str.lower, ERRORS)}
)

_CURRENCY = (
    r"(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|RUB|TRY|BRL|MXN|ZAR|NGN|KES|AED|SAR|PKR|IDR|MYR|PHP|THB|KRW|TWD|RON|ILS|EGP"
    r"|RM|K[Ss]h|(?:[Kk]r|Rs|Rp)\.?|zł|Kč)"
)
_LEDGER_MARK = r"^{0}\.? ([^\pL].*)$|^(.*[^\pL ]) ?{0}\.?$"
_FOOTNOTE = r"([\d%)]) ?(?:[*†‡]+|\[\w{1,3}\])$"
_CLEANUPS = [
    (_FOOTNOTE, r"\1"),
    (r"[\p{Zs}'’]+", " "),
    (r"[−–]", "-"),
    (r'^="(.*)"$', r"\1"),
    (r"(\d)[.,/]-+( ?[^\d]*)$", r"\1\2"),  # 450,- has no cents, and is not negative.
    (rf"^([-+(]?) ?{_CURRENCY} ?| ?(?:{_CURRENCY}|%)(\)?)$", r"\1\2"),
    (r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2"),
    (r"^\+ ?|^ |^(-) ", r"\1"),
]


@dataclass
class Readings:
    """A column's values under two conventions, NaN where a cell does not fit one.

    For numbers the decimal mark is a point in ``first`` and a comma in ``second``. For dates the
    day leads in ``first`` and the month in ``second``.
    """

    first: np.ndarray
    second: np.ndarray
    blank: np.ndarray
    kind: str = "number"
    #: Cells to speak of: which, the words after "“name” has", and whether that is a warning.
    remarks: tuple[tuple[np.ndarray, str, bool], ...] = ()

    def __post_init__(self) -> None:
        fit_first, fit_second = ~np.isnan(self.first), ~np.isnan(self.second)
        self.readable = fit_first | fit_second
        #: Cells that can be read both ways, with different results.
        self.doubtful = fit_first & fit_second & (self.first != self.second)
        #: How many cells fit only the first convention, and only the second.
        self.votes = [np.count_nonzero(self.readable & ~other) for other in (fit_second, fit_first)]
        self.favours_second = bool(self.votes[1] > self.votes[0])
        filled = np.count_nonzero(~self.blank)
        self.share_read = np.count_nonzero(self.readable) / filled if filled else 1.0

    def values(self, prefer_second: bool) -> np.ndarray:
        chosen, other = (self.second, self.first) if prefer_second else (self.first, self.second)
        gaps = np.isnan(chosen)
        return np.where(gaps, other, chosen) if gaps.any() else chosen


def trimmed(cells: Any) -> Any:
    """Strip padding, and make every stand-in for a missing value null."""
    cells = pc.utf8_trim_whitespace(cells)
    missing = pc.is_in(pc.ascii_lower(cells), pa.array(sorted(MISSING)))
    return pc.if_else(missing, None, cells)


def distinct_cells(cells: Any) -> tuple[pa.Array, np.ndarray]:
    """Return the distinct cells, so that each is parsed once, and where each cell is among them."""
    distinct = pc.unique(cells)
    return distinct, np.asarray(pc.index_in(cells, distinct))


def matching(cells: Any, pattern: str) -> np.ndarray:
    """Return a mask of the cells in which a regular expression is found."""
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def read_numbers(cells: pa.Array) -> Readings:
    """Read a column of text with either decimal mark."""
    if plain := read_plain(cells) or read_plain(cells := trimmed(cells)):
        return plain
    text, places = distinct_cells(cells)
    text = pc.utf8_normalize(text, "NFKC")
    # A ledger marks one side or both. Credits are negative, unless only debits are marked.
    credit, debit = (matching(text, _LEDGER_MARK.format(mark)) for mark in ("C[Rr]", "D[Rr]"))
    minus = (credit if credit.any() else debit)[places]
    if minus.any() and _are_amounts(text):
        text = pc.replace_substring_regex(text, _LEDGER_MARK.format("[CD][Rr]"), r"\1\2")
    text = _without_unit(text)
    starred, percent = matching(text, _FOOTNOTE)[places], matching(text, r"\d ?%")[places]
    for pattern, replacement in _CLEANUPS:
        if matching(text, pattern).any():  # Finding is far quicker than replacing.
            text = pc.replace_substring_regex(text, pattern, replacement)
    sign = np.where(minus, -1, 1)
    first, second = (sign * _to_floats(text, *marks)[places] for marks in (".,", ",."))
    remarks = [
        (starred, "numbers with stars or other marks, such as {}. They were ignored.", False),
        (minus & ~np.isnan(np.fmin(first, second)), "amounts such as {}, read as negative.", False),
    ]
    if (~percent & (np.abs(first) > 0) & (np.abs(first) < 1)).any():
        remarks.append((percent, "fractions beside percentages such as {}, and 5% is 5.", True))
    return Readings(first, second, np.asarray(cells.is_null()), "number", tuple(remarks))


def _are_amounts(text: pa.Array) -> bool:
    """Whether letters stand beside sums of money, and not in codes such as "CR 12" or "v1.10"."""
    pattern = r"^\W*\d|^[^vV].*\d([.,]\d\d|[., ]\d{3})\W*$"
    return matching(text.drop_null()[:200], pattern).mean() > 0.5


def _without_unit(text: pa.Array) -> pa.Array:
    """Drop a unit that nearly every cell shares, as in "70 kg" or "KSh 1,200". "3G" is a name."""
    after = r"^[-+−]?\d[\d.,]*(?P<unit> ?[\pL°](?:[\pL/°.]{0,9}|[\pL/]*m[23]))$"
    before = r"^[-+−(]?(?P<unit>\pL{1,4}[./]{0,2} ?)[-−]?\d[\d., ]*\)?$"
    head = text.drop_null()[:200]
    for pattern, place in ((after, r"()\Q{}\E$"), (before, r"^(\W?)\Q{}\E")):
        units = pc.extract_regex(head, pattern).flatten()[0].drop_null()
        if len(units) < 0.8 * len(head) or pc.count_distinct(units).as_py() != 1:
            continue
        unit = units[0].as_py()
        # Codes such as E11.65 all have one length.
        coded = pattern is before and len(pc.unique(pc.utf8_length(head))) == 1
        if unit.startswith(" ") or (len(units) > 10 and _are_amounts(head) and not coded):
            return pc.replace_substring_regex(text, place.format(unit), r"\1")
    return text


def read_plain(cells: pa.Array) -> Readings | None:
    """The fast path: bare digits, with at most one mark in a cell and the same in all."""
    head = cells[:500]
    parts = (head, cells) if len(cells) > 500 else (cells,)  # Failing is slow, so try a few first.
    mark = "," if pc.any(pc.match_substring(head, ",")).as_py() else "."
    if mark == "," and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    try:
        for part in parts:
            pointed = pc.replace_substring(part, ",", ".") if mark == "," else part
            values = np.asarray(pointed.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    # The mark may set off thousands only if every cell allows it.
    fits = rf"^[-+]?[1-9]\d?\d?[{mark}]\d{{3}}$|^[^{mark}]*$"
    if not any(pc.any(pc.match_substring(part, mark)).as_py() for part in parts):
        other = values
    elif all(pc.all(pc.match_substring_regex(p, fits), min_count=0).as_py() for p in parts):
        other = np.asarray(pc.replace_substring(cells, mark, "").cast(pa.float64()))
    else:
        other = np.broadcast_to(np.nan, len(values))
    return Readings(*((values, other) if mark == "." else (other, values)), np.isnan(values))


def _to_floats(text: pa.Array, decimal: str, group: str) -> np.ndarray:
    # Groups of three, or the Indian 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}([{group} ]\d{{3}})+|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"
    number = rf"(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    fits = pc.match_substring_regex(text, rf"^-?({number}|(?i:inf|infinity)|∞)$")
    text = pc.if_else(fits, text, None)
    for old, new in ((group, ""), (" ", ""), (decimal, "."), ("∞", "inf")):
        text = pc.replace_substring(text, old, new)
    return np.asarray(text.cast(pa.float64()))
