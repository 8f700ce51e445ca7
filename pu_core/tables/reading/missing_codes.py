"""Codes such as -99 and 999, which surveys, instruments and databases write for no value.

Each column of numbers or dates has a range of plausible values. A customary code outside that
range is missing, in the table itself and in any row that is read later for the same model.
"""

import numpy as np

from pu_core.tables.reading.dates import in_seconds

Range = tuple[float, float]
ANY_VALUE = -np.inf, np.inf

_NINES = [10**n - k for n in range(2, 13) for k in (1, 2, 3)] + [99.9, 99.99, 999.9, 999.99, 9999.9]
_NUMBERS = [9, 77, 88, 777, 888, 7777, 8888, 32767, 32768, 65535, 1e20, 1e30, *_NINES]
_DAYS = ["1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01", "2099-12-31"]
_CODES = {
    "number": {-1, -7, -8, *_NUMBERS, *(-number for number in _NUMBERS)},
    "date": {*in_seconds(np.array([*_DAYS, "2999-12-31", "9999-01-01", "9999-12-31"], "M8[s]"))},
}
_SMALL = 50  # A code nearer to 0 than this is so often a real value that it must repeat.


def is_code(values: np.ndarray, kind: str, plausible: Range) -> np.ndarray:
    """Return which values are customary codes that lie outside the ``plausible`` range."""
    outside = (values < plausible[0]) | (values > plausible[1])
    return outside & np.isin(values, list(_CODES[kind])) if outside.any() else outside


def plausible_range(values: np.ndarray, kind: str, low: float, high: float) -> Range:
    """Return the range outside which a customary code is missing, given the extreme values."""
    if low not in _CODES[kind] and high not in _CODES[kind]:
        return _widened(low, high, kind)
    distinct, times = np.unique(values[np.isfinite(values)], return_counts=True)
    customary = np.isin(distinct, list(_CODES[kind]))
    if len(real := distinct[~customary]) < 2:
        return ANY_VALUE
    span, widest_gap = np.ptp(real), np.diff(real).max()
    apart = np.maximum(real[0] - distinct, distinct - real[-1])
    are_prices = np.mean((real % 10 == 9) | (np.round(real % 1, 2) == 0.99)) > 0.5
    if are_prices or (len(real) < 10 and widest_gap > 1):  # Such values do lie far apart.
        found = apart > 10 * span
    else:
        # The more often a value occurs, the less likely it is to be the end of a long tail.
        gaps = np.select([times >= 5, times > 1], [1 if len(real) > 20 else 3, 3], np.inf)
        found = apart > np.maximum(gaps * widest_gap, span / 10)
        found &= (distinct < 0) | (distinct > real[-1]) | (kind == "date")
        found |= (apart > 3 * span) & (abs(distinct) > _SMALL)
    if kind == "number" and real[0] >= 0 and len(real) > 20:
        # Amounts and counts pile up at their floor, where a tail of real values would thin out.
        floor = times[~customary][0] >= times[~customary].max() / 2
        found |= (distinct < 0) & (times > 1) & (floor | (times > 3 * times[~customary][0]))
        found |= distinct < -_SMALL
    kept, codes = distinct[~(found & customary)], distinct[found & customary]
    low, high = _widened(kept[0], kept[-1], kind)
    return (
        float(max([low, *(codes[codes < kept[0]] + kept[0]) / 2])),
        float(min([high, *(codes[codes > kept[-1]] + kept[-1]) / 2])),
    )


def _widened(low: float, high: float, kind: str) -> Range:
    """The range for codes that the column does not hold, which must lie very far off."""
    margin = 3 * (high - low)
    if kind == "date":
        return low - margin, high + margin
    return -_SMALL if low >= 0 else min(low - margin, -_SMALL), max(high + margin, _SMALL)
