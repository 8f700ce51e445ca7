"""Read a label column's values, and match what people type for them."""

import math
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.numerals import MISSING
from pu_core.tables.reading.table import Table

MAX_CLASSES = 50
FEW_ROWS = 5

YES = {"1", "yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai", "да", "是", "✓", "✔"}
NO = {"0", "no", "n", "false", "f", "nein", "non", "falsch", "faux", "нет", "否", "✗", "✘"}
# "None" may be an answer, as beside "cracked" and "dented".
UNLABELLED = (MISSING - {"none", "nil"}) | {"pending", "undetermined", "undecided"}
UNLABELLED |= {
    prefix + word
    for prefix in ("un", "not ", "not_", "not yet ")
    for word in ("labelled", "labeled", "checked", "reviewed", "tested", "known", "investigated")
}


@dataclass(frozen=True)
class Classes:
    """A label column's values, commonest first, and each row's value (-1 if it is blank).

    ``as_blank`` lists the words, such as NA, that were taken for no label.
    """

    names: list[str]
    counts: list[int]
    codes: np.ndarray
    as_blank: list[str]

    @property
    def blank(self) -> int:
        return len(self.codes) - sum(self.counts)

    def find(self, value: object) -> int | None:
        """The class that someone who typed ``value`` meant."""
        for key in (value_key, meaning):
            matches = [i for i, name in enumerate(self.names) if key(name) == key(value)]
            if len(matches) == 1:
                return matches[0]
        return None

    def typos(self) -> dict[int, int]:
        """Each rare value that looks like a misspelling of a common one, and that one."""
        keys = [value_key(name) for name in self.names[:MAX_CLASSES]]
        return {
            rare: common
            for rare in range(len(keys))
            for common in reversed(range(rare))
            if self.counts[rare] <= max(min(2, self.counts[common] / 3), self.counts[common] / 50)
            and _is_typo(keys[rare], keys[common])
        }


def _is_typo(rare: str, common: str) -> bool:
    # "Unsafe" is no typo for "safe", nor "type 1" for "type 2".
    if abs(len(rare) - len(common)) > 1 or any(map(str.isdigit, rare + common)):
        return False
    return sorted(rare) == sorted(common) or SequenceMatcher(None, rare, common).ratio() >= 0.75


def value_key(value: object) -> str:
    """1, 1.0 and +1 are one value, and so are Yes, 'yes' and "yes." with its full stop."""
    text = fold(str(value)).strip("'\"").rstrip(".;")
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return text
    return _number_name(number) if math.isfinite(number) else text


def meaning(value: object) -> str:
    """Return "1" for any word for yes, "0" for any word for no, and otherwise the value's key."""
    key = value_key(value)
    return "1" if key in YES else "0" if key in NO else key


def _number_name(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def classes_of(table: Table, column: Column, *named: object) -> Classes:
    """Group a column's cells into classes. A value among ``named`` is never taken for a blank."""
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
        codes, words = pd.factorize(column.values if is_category else table.written(column.name))
        names = [word.strip() for word in words]
    keys = _merge_synonyms([value_key(name) for name in names])
    blanks = _blanks(set(keys)) - {value_key(value) for value in named if value is not None}
    as_blank = [name for name, key in zip(names, keys, strict=True) if key and key in blanks]
    keys = ["" if key in blanks else key for key in keys]

    counts = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    totals: dict[str, int] = {}
    spelling: dict[str, str] = {}
    for i in np.argsort(-counts, kind="stable"):
        if keys[i]:
            totals[keys[i]] = totals.get(keys[i], 0) + int(counts[i])
            spelling.setdefault(keys[i], names[i])
    order = {key: i for i, key in enumerate(sorted(totals, key=lambda k: (-totals[k], k)))}
    merged = np.array([*(order.get(key, -1) for key in keys), -1])[codes]
    return Classes([spelling[k] for k in order], [totals[k] for k in order], merged, as_blank)


def _merge_synonyms(keys: list[str]) -> list[str]:
    """Yes, Y and TRUE are one answer, but among letters that are codes, F and N are two."""
    if set(keys) - UNLABELLED - {"x"} <= YES:  # Among marks for yes, a cross is one too.
        keys = ["1" if key == "x" else key for key in keys]
    letters = {key for key in keys if len(key) == 1 and "a" <= key <= "z"} - {"u"}
    answers = letters <= {"y", "n"} or letters <= {"t", "f"} or letters == {"y", "n", "t", "f"}
    return [meaning(key) if answers or key not in letters else key for key in keys]


def _blanks(keys: set[str]) -> set[str]:
    """Beside two or more answers, NA is none. Beside one, it is the other class."""
    blanks = keys & UNLABELLED - ({"-", "−"} if "+" in keys else set())
    answers = keys - blanks - {""}
    if answers - {"u", "none", "nil"} in ({"1", "0"}, {"p", "n"}, {"pos", "neg"}, {"+", "-"}):
        return blanks | {"u", "none", "nil"}
    return blanks if len(answers) > 1 else set()
