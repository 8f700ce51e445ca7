"""What each column of an encoded matrix stands for."""

from typing import Literal, NamedTuple

import numpy as np

Kind = Literal["number", "date", "missing", "cycle", "level", "word", "short"]

_SUFFIXES = {
    "number": "{}",
    "missing": " is missing",
    "cycle": ": time of {} ({})",
    "level": " = {}",
    "word": " has {}",
    "short": " is short",
}


class Feature(NamedTuple):
    """The table's ``column`` that a feature comes from, and what it takes from it.

    ``detail`` is the level, word, cycle or place in a vector. ``wave`` is a cycle's sin or cos.
    """

    column: str
    kind: Kind
    detail: str = ""
    wave: str = ""

    @property
    def suffix(self) -> str:
        """What follows the column in the feature's name."""
        return _SUFFIXES.get(self.kind, "").format(self.detail, self.wave)


def of_kind(features: list[Feature], *kinds: Kind) -> np.ndarray:
    return np.array([feature.kind in kinds for feature in features], dtype=bool)
