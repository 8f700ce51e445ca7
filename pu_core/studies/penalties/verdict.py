"""One sentence on which rule did best, that does not mistake chance for a difference."""

import numpy as np

from pu_core.penalty import RULES

_RESAMPLES = 4000
_RISK = 0.05 / 6  # in all, over three pairs of rules and two directions
_SMALLEST_GAIN = 0.01  # in F1; with enough rows, any difference is more than chance


def verdict(y: np.ndarray, f: np.ndarray) -> str:
    """Judge the rules' held-out decision values ``f`` (3, n) by F1, with a paired bootstrap."""
    # A row is one of 16 kinds, by its class and the three answers, so resampling the rows is one
    # multinomial draw however many there are.
    kinds = np.bincount(8 * y + np.array([1, 2, 4]) @ (f > 0), minlength=16)
    resampled = np.random.default_rng(0).multinomial(len(y), kinds / len(y), _RESAMPLES)
    f1, draws = _f1(kinds), _f1(resampled)
    best, second, last = np.argsort(-f1, kind="stable")

    def behind(rule: int) -> bool:
        lead = np.quantile(draws[:, best] - draws[:, rule], _RISK)
        return lead > 0 and f1[best] - f1[rule] >= _SMALLEST_GAIN

    def named(rule: int) -> str:
        return f"{RULES[rule]} ({f1[rule]:.3f})"

    if behind(second) and behind(last):
        return (
            f"The {RULES[best]} rule does best here, with an F1 of {f1[best]:.3f}, clearly ahead "
            f"of {named(second)} and {named(last)}."
        )
    if behind(second) or behind(last):
        level, worse = (second, last) if behind(last) else (last, second)
        return (
            f"There is no clear difference in F1 between {named(best)} and {named(level)}, but "
            f"{named(worse)} is clearly behind {RULES[best]}."
        )
    return (
        "There is no clear difference between the three rules here: "
        f"F1 runs from {f1[last]:.3f} to {f1[best]:.3f}."
    )


def _f1(kinds: np.ndarray) -> np.ndarray:
    """Each rule's F1, (..., 3), from counts of the kinds of row, (..., 16)."""
    bits = np.arange(16)[:, None] >> np.arange(4) & 1
    flagged, positive = bits[:, :3], bits[:, 3:]
    return 2 * (kinds @ (flagged * positive)) / np.maximum(kinds @ (flagged + positive), 1)
