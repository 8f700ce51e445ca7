"""What the find page works out for a visitor, remembered so that no widget causes a refit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from pages.kit.remember import remembered
from pu_core.studies.find import Findings, find_positives
from pu_core.studies.find.methods import (
    DEFAULT,
    METHODS,
    MethodRows,
    Outcome,
    default_outcome,
    try_method,
)
from pu_core.studies.find.rounds import Rounds, trace_rounds
from pu_core.tables import Task

T = TypeVar("T")


@dataclass(frozen=True)
class Search:
    """A task as the page runs it. ``key`` changes with the table and with the practice settings."""

    task: Task
    key: str
    y_true: np.ndarray | None = None  # only in practice

    def keep(self, doing: str, work: Callable[[Any], T]) -> T:
        return remembered((self.key, doing), doing, work)


def answer(search: Search) -> Findings:
    return search.keep(
        "Scoring every row with models that have not seen it…",
        lambda progress: find_positives(search.task, progress=progress),
    )


def comparison(search: Search, findings: Findings) -> tuple[Rounds, dict[str, Outcome]]:
    """Run PMPU and the other methods. Work that a click interrupts is taken up where it stopped."""
    sample = cache(partial(MethodRows.of, search.task))

    def outcome(name: str, progress: Any) -> Outcome:
        if name == DEFAULT:
            return default_outcome(search.task, findings)
        progress(list(METHODS).index(name) / len(METHODS))
        return try_method(name, sample(), findings)

    outcomes = {
        name: search.keep(f"Comparing methods: {name}…", partial(outcome, name))
        for name in (DEFAULT, *METHODS)
    }
    return search.keep("Recording PMPU's rounds…", lambda _: trace_rounds(sample())), outcomes
