"""Propose the label column and its positive value, and match what people type for them."""

import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.tables.columns import Column, fold
from pu_core.tables.messages import ChoiceError, listing, quote
from pu_core.tables.numerals import MISSING
from pu_core.tables.table import Table

MAX_CLASSES = 50

_YES = {"1", "yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai"}
_NO = {"0", "no", "n", "false", "f", "nein", "non", "falsch", "faux"}
_POSITIVE = {"positive", "pos", "+", "known", "labelled", "labeled", "confirmed", "spam", "fraud"}
_NEGATIVE = {"-1", "negative", "neg", "unlabelled", "unlabeled", "u", "normal", "benign", "ham"}
_LABEL_NAME = re.compile(r"\b(label|labell?ed|class|target|outcome|response)\b")
_LIKELY_NAME = re.compile(
    r"^(type|status|result)$|\b(default|fraud|churn|spam|diagnosis|positive|known|confirmed|"
    r"surviv|attrition|convert|disease|malignant|flag)"
)


@dataclass(frozen=True)
class Classes:
    """A label column's values, commonest first, and each row's value (-1 if it is blank)."""

    names: list[str]
    counts: list[int]
    codes: np.ndarray

    @property
    def blank(self) -> int:
        return len(self.codes) - sum(self.counts)

    def find(self, value: object) -> int | None:
        """The class that someone who typed ``value`` meant."""
        for key in (_key, _meaning):
            matches = [i for i, name in enumerate(self.names) if key(name) == key(value)]
            if matches:
                return matches[0]
        return None


def _key(value: object) -> str:
    """1, 1.0 and +1 are one value, and so are Yes and yes."""
    text = fold(str(value))
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return text
    return _number_name(number) if math.isfinite(number) else text


def _meaning(value: object) -> str:
    key = _key(value)
    return "1" if key in _YES else "0" if key in _NO else key


def _number_name(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def classes_of(table: Table, column: Column) -> Classes:
    if column.kind == "number":
        codes, values = pd.factorize(column.values)
        names = [_number_name(value) for value in values]
        if len(values) <= MAX_CLASSES and (codes < 0).any():
            # A word among numeric labels is a value too, not a blank.
            gaps = np.flatnonzero(codes < 0)
            more, words = pd.factorize(table.written(column.name).iloc[gaps])
            codes[gaps] = more + len(names)
            names += ["" if fold(word) in MISSING else word.strip() for word in words]
    else:
        is_category = column.kind == "category"
        codes, words = pd.factorize(column.values if is_category else table.cells[column.name])
        names = [word.strip() for word in words]
    return _merge(names, codes)


def _merge(names: list[str], codes: np.ndarray) -> Classes:
    keys = [_key(name) for name in names]
    if {_meaning(key) for key in keys} - MISSING <= {"0", "1"}:
        # Yes, Y and TRUE are one answer, and beside both answers NA is none.
        keys = [_meaning(key) for key in keys]
        if {"0", "1"} <= set(keys):
            keys = ["" if key in MISSING else key for key in keys]
    counts = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    totals: dict[str, int] = {}
    spelling: dict[str, str] = {}
    for i in np.argsort(-counts, kind="stable"):
        if keys[i]:
            totals[keys[i]] = totals.get(keys[i], 0) + int(counts[i])
            spelling.setdefault(keys[i], names[i])
    order = {key: i for i, key in enumerate(sorted(totals, key=lambda k: (-totals[k], k)))}
    merged = np.array([*(order.get(key, -1) for key in keys), -1])[codes]
    return Classes([spelling[key] for key in order], [totals[key] for key in order], merged)


def propose_label(table: Table) -> Column:
    """Prefer a telling name, then two values, then the last place or the first."""
    if len(table.label_columns) == 1:
        return table.columns[0]
    scores = {
        column: (score, position)
        for position, column in enumerate(table.columns)
        if (score := _label_score(table, position))
    }
    if not scores:
        raise ChoiceError(
            "No column looks like a label, with two values or a few. Choose the label column.",
            "label",
        )
    return max(scores, key=lambda column: scores[column])


def _label_score(table: Table, position: int) -> int:
    column = table.columns[position]
    if column.values is None or column.kind in ("date", "text"):
        return 0
    if len(pd.unique(column.values[:2000])) > MAX_CLASSES + 1:
        return 0
    classes = classes_of(table, column)
    n = len(classes.names)
    ticks = n == 1 and classes.blank > 0
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", column.name))
    # Beside x, y is a coordinate.
    short = words in ("y", "s") and n <= 10 and all(c.name != "x" for c in table.columns)
    named = short or bool(_LABEL_NAME.search(words))
    place = 2 * (position == len(table.columns) - 1) + (position == 0)
    if n == 2 or ticks:
        return (
            4 + 8 * (named or words == "y") + 3 * bool(_LIKELY_NAME.search(words)) + place + ticks
        )
    # An empty or constant label is still the label, and the error should say so.
    if named and n <= MAX_CLASSES:
        return 7 + place
    return place if 0 < n <= 10 else 0


def propose_positive(classes: Classes) -> int:
    """A value that means yes, or else the rarest that does not mean no."""
    keys = [_key(name) for name in classes.names]
    negative = [key in _NO | _NEGATIVE | MISSING for key in keys]
    for i, key in enumerate(keys):
        # 1 means yes beside 0 or -1, but not beside 2.
        if key in _POSITIVE or (key in _YES and (len(key) > 1 or any(negative))):
            return i
    # A lone "f" or "n" may be a sex or a code, so only whole words rule a value out.
    ranks = [
        (negative[i] and not (len(key) == 1 and key.isalpha()), classes.counts[i] < 5 < len(keys))
        for i, key in enumerate(keys)
    ]
    return min(reversed(range(len(keys))), key=lambda i: ranks[i])


def choose_positive(label: str, classes: Classes, positive: object) -> int:
    if not classes.names:
        raise ChoiceError(f"The label column {quote(label)} is empty. Choose another.", "label")
    if positive is None:
        if len(classes.names) > MAX_CLASSES:
            raise ChoiceError(
                f"{quote(label)} has {len(classes.names):,} different values, too many for a "
                "label. Choose a column with two values or a few.",
                "label",
            )
        return propose_positive(classes)
    if (found := classes.find(positive)) is None:
        raise ChoiceError(
            f"No row of {quote(label)} is {quote(positive)}. "
            f"Choose the positive value from {listing(classes.names)}.",
            "positive",
        )
    return found


def propose_blank(classes: Classes) -> str:
    """Blank labels are dropped, unless they are all there is beside the positives."""
    return "negative" if len(classes.names) == 1 else "drop"
