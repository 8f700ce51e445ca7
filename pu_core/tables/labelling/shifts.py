"""Warnings of data drift: columns of a second file that are unlike the training rows'."""

from typing import Any

import pandas as pd
from scipy.stats import binom

from pu_core.tables.encoding.text import words_of
from pu_core.tables.messages import Note, listing, quote

_SAMPLE, _MOST_NOTES = 2_000, 4
# How much a share of the rows must grow, and how unlikely that must be by chance. Numbers drift
# and wording varies with nothing amiss, so they must move further than blanks and unseen values.
_DRIFT, _FAULT, _CHANCE = 0.4, 0.05, 5e-5


def shifts(training: Any, other: Any) -> list[Note]:
    """Warn of each column that is blank, unseen or far off much more often than in training."""
    if not isinstance(training, pd.DataFrame):
        return []
    before, after = (X.sample(min(len(X), _SAMPLE), random_state=0) for X in (training, other))
    found = {n: how for n in after if (how := _shift(before[n], after[n], training[n]))}
    texts = [f"{quote(name)} has {how}." for name, how in found.items()][:_MOST_NOTES]
    if more := list(found)[_MOST_NOTES:]:
        texts.append(f"Also unlike the training rows: {listing(more)}.")
    return [Note(text, warning=True) for text in texts]


def _shift(before: pd.Series, after: pd.Series, whole: pd.Series) -> str | None:
    def grew(share: float, marked: pd.Series, least: float = _DRIFT) -> bool:
        """Whether far more rows are marked than the training rows' ``share``, or all and none."""
        chance = binom.sf(marked.sum() - 1, len(marked), max(share, 1 / (len(before) + 1)))
        return (chance < _CHANCE and marked.mean() - share >= least) or (marked.all() and not share)

    gaps, blank = whole.isna().mean(), after.isna()
    if grew(gaps, blank, _FAULT + gaps / 3):
        share = "only" if blank.all() else f"{blank.mean():.0%}"
        return f"{share} blanks, against {gaps:.0%} in the training rows. Check the export"
    before, after = before.dropna(), after.dropna()
    if before.empty or after.empty:
        return None
    if before.dtype == "str":
        known = {word for text in before[::2] for word in words_of(text)}
        was, now = (part.apply(_is_foreign, known=known) for part in (before[1::2], after))
        if len(was) and grew(was.mean(), now):
            return "mostly words that the training rows never have. Check its language"
    elif before.dtype == "category":
        seen = whole.value_counts()
        # The share of levels that were seen once is the chance that the next row's is new.
        novel, unseen = (seen == 1).sum() / seen.sum(), ~after.isin(seen.index[seen > 0])
        if grew(novel, unseen, _FAULT + novel):
            values = listing(list(after[unseen].astype("str").value_counts().index), 3)
            where = f"{values}, in {unseen.mean():.0%} of its cells"
            return f"values that the training rows never have: {where}. Write them as in the table"
    elif grew(0.05, after < before.quantile(0.05)) or grew(0.05, after > before.quantile(0.95)):
        medians = f"typically {in_words(after.median())}, against {in_words(before.median())}"
        return f"shifted far from the training rows: {medians}. Check its units, or leave it out"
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
