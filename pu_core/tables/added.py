"""The columns that our downloads add. Most are made from the label, so none is a feature."""

import re
from collections.abc import Iterable

from pu_core.penalty import RULES

# What a search says of a row. They are only true together.
FINDINGS = ("pu_score", "pu_rank", "pu_flag", "pu_reasons", "pu_given", "pu_flagged_by")
SHEET = ("pu_row", "pu_round", "pu_chance", "pu_checked", "pu_id", "pu_stamp")

# What is put after a name to set it apart from a later column of that name.
_SUFFIX = re.compile(r"( \((input|\d+)\)|\.\d+)+$")


def is_ours(name: object, among: Iterable[object] = ()) -> bool:
    """Whether we added a column of this name, in this run or an earlier one.

    A user may have a ``density_score`` too. So a rule's score is ours only if its prediction is
    ``among`` the table's columns, and the other way round.
    """
    stem = _stem(name)
    for rule in RULES:
        if stem in (pair := {f"{rule}_score", f"{rule}_prediction"}):
            return pair <= set(map(_stem, among))
    return stem in (*FINDINGS, *SHEET)


def outdated_by(added: Iterable[str]) -> set[str]:
    """The columns of an earlier run that must not pass for part of this one."""
    names = set(added)
    return names.union(FINDINGS) if "pu_flag" in names else names


def _stem(name: object) -> str:
    return _SUFFIX.sub("", str(name).strip().lower())
