"""Warnings of data drift: columns of a second file that are unlike the training rows'."""

from typing import Any

import pandas as pd
from scipy.stats import binom

from pu_core.tables.encoding.text import words_of
from pu_core.tables.messages import Note, listing, quote

_SAMPLE = 2_000
_MOST_NOTES = 5
# How much a share of the rows must grow, and how unlikely that must be by chance. Numbers drift
# and wording varies with nothing amiss, so they must move further than blanks and unseen values.
_DRIFT, _FAULT, _CHANCE = 0.4, 0.05, 5e-5


def shifts(training: Any, other: Any) -> list[Note]:
    """Warn of each column that is blank, unseen or far off much more often than in training."""
    if not isinstance(training, pd.DataFrame):
        return []
    before, after = (X.sample(min(len(X), _SAMPLE), random_state=0) for X in (training, other))
    found = {n: how for n in after if (how := _shift(before[n], after[n], training[n]))}
    texts = [f"{quote(name)} has {how}." for name, how in found.items()]
    if len(texts) > _MOST_NOTES:
        more = listing(list(found)[_MOST_NOTES - 1 :])
        texts[_MOST_NOTES - 1 :] = [f"{more} are also unlike the training rows."]
    return [Note(text, warning=True) for text in texts]


def _shift(before: pd.Series, after: pd.Series, whole: pd.Series) -> str | None:
    def grew(was: float, now: Any, least: float = _DRIFT) -> bool:
        unlikely = binom.sf(sum(now) - 1, len(now), max(was, 1 / (len(before) + 1))) < _CHANCE
        return bool(unlikely and sum(now) / len(now) - was >= least)

    gaps = whole.isna().mean()
    if grew(gaps, after.isna(), _FAULT + gaps / 3) or (after.isna().all() and not gaps):
        share = "only" if after.isna().all() else f"{after.isna().mean():.0%}"
        return (
            f"{share} blanks, against {gaps:.0%} in the training rows. Check that it was exported"
        )
    before, after = before.dropna(), after.dropna()
    if before.empty or after.empty:
        return None
    if before.dtype == "str":
        known = {word for text in before[::2] for word in words_of(text)}
        was, now = ([_is_foreign(text, known) for text in part] for part in (before[1::2], after))
        if was and grew(sum(was) / len(was), now):
            return "mostly words that the training rows never have. Check its language"
    elif before.dtype == "category":
        seen = whole.value_counts()
        # The share of levels that were seen once is the chance that the next row's is new.
        novel, unseen = (seen == 1).sum() / seen.sum(), ~after.isin(seen.index[seen > 0])
        if grew(novel, unseen, _FAULT + novel) or (unseen.all() and not novel):
            values = listing(list(after[unseen].astype("str").value_counts().index), 3)
            return (
                f"values that the training rows never have: {values}, in {unseen.mean():.0%} of "
                "its cells. Write them as in the table"
            )
    else:
        low, high = before.quantile([0.05, 0.95])
        if grew(0.05, after < low) or grew(0.05, after > high):
            advice = (
                "Leave it out if the date does not matter"
                if before.dtype.kind == "M"
                else "Check its units"
            )
            return (
                f"shifted far from the training rows: typically {in_words(after.median())}, "
                f"against {in_words(before.median())}. {advice}"
            )
    return None


def _is_foreign(text: str, known: set[str]) -> bool:
    words = words_of(text)[1:]
    return sum(word in known for word in words) < len(words) / 2


def in_words(value: Any) -> str:
    """Write a number or a date briefly: 1,120, 0.0312, 1987 or Fri 2024-03-01."""
    if isinstance(value, pd.Timestamp):
        time = f" {value.hour:02}:{value.minute:02}" if value != value.normalize() else ""
        return f"{value.day_name()[:3]} {value.date()}{time}"
    if 1900 <= value < 2100:
        return f"{value:.0f}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"
