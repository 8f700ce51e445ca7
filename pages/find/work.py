"""What the find page works on, and its search."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pages.kit.table.results import cached_in_worker
from pu_core.studies.find.conclusion import to_reopen
from pu_core.studies.find.search import Search, learn, search_rows
from pu_core.studies.find.sheet import with_new_labels
from pu_core.tables import Task


@dataclass(frozen=True)
class Job:
    """A task as the page runs it."""

    task: Task
    practice: str = ""  # its settings
    truth: np.ndarray | None = None  # in practice, the class of each row of the table


def search_with(job: Job, checks: pd.DataFrame) -> tuple[Search, pd.DataFrame]:
    """Return the search that has learnt from the checks, and those with any in the label."""
    checks = checks if job.practice else with_new_labels(checks, job.task)
    doing = "Scoring every row with models that have not seen it…"
    search = cached_in_worker(doing, search_rows, job.task, to_reopen(job.task, checks))
    if checks.answer.count():
        search = cached_in_worker("Learning from your answers…", learn, search, checks)
    return search, checks
