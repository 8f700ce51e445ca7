"""What the find page has worked out for a visitor, kept so that no widget causes a refit."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from pu_core.studies.find import Findings, find_positives
from pu_core.studies.find.methods import (
    DEFAULT,
    METHODS,
    Outcome,
    Sample,
    default_outcome,
    try_method,
)
from pu_core.studies.find.rounds import Rounds, trace_rounds
from pu_core.tables import Task


@dataclass(frozen=True)
class Search:
    """A task as the page runs it. ``key`` changes with the table and with the practice settings."""

    task: Task
    key: str
    y_true: np.ndarray | None = None  # only in practice


@dataclass
class _Work:
    findings: Findings | None = None
    rounds: Rounds | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)


@st.cache_resource(scope="session", max_entries=4, show_spinner=False)
def _work(key: str) -> _Work:
    return _Work()


def answer(search: Search) -> Findings:
    work, place = _work(search.key), st.empty()
    if work.findings is None:
        text = "Scoring every row with models that have not seen it…"
        place.progress(0.0, text)
        work.findings = find_positives(
            search.task, progress=lambda done: place.progress(done, text)
        )
        place.empty()
    return work.findings


def comparison(search: Search, findings: Findings) -> tuple[Rounds, dict[str, Outcome]]:
    """Run PMPU and the other methods. Work that a click interrupts is taken up where it stopped."""
    work, place = _work(search.key), st.empty()
    if work.rounds is None:
        place.progress(0.0, "Preparing to compare methods…")
        sample = Sample.of(search.task)
        work.outcomes[DEFAULT] = default_outcome(search.task, findings)
        for done, name in enumerate(METHODS):
            if name not in work.outcomes:
                place.progress(done / (len(METHODS) + 1), f"Trying another method: {name}…")
                work.outcomes[name] = try_method(name, sample, findings)
        place.progress(len(METHODS) / (len(METHODS) + 1), "Recording PMPU's rounds…")
        work.rounds = trace_rounds(sample)
        place.empty()
    return work.rounds, work.outcomes
