"""What can be said of a run without knowing the truth, and the Python that repeats it."""

from typing import Any

import numpy as np

from pu_core.counting.prior import Floats
from pu_core.studies.code import Program
from pu_core.studies.your_margin.rounds import Rounds, Sample
from pu_core.tables import Task


def headline(sample: Sample, run: Rounds) -> str:
    """Retraining digs a gap of its own in any data, so only the start is evidence of one."""
    start = run.scores[0]
    if has_gap(start[~sample.unlabelled], start[sample.unlabelled]):
        return "A margin shows: the unlabelled rows start as two humps, with a dip between."
    return "No clear margin shows: the known positives shade into the other rows."


def course(sample: Sample, run: Rounds) -> str:
    first, last = np.sum(run.scores[[0, -1]][:, sample.unlabelled] > 0, axis=1)
    said = (
        f"With the paper's τ, PMPU retraining starts by flagging {first:,} of the "
        f"{sample.unlabelled.sum():,} unlabelled rows, and ends with {last:,}."
    )
    if run.model.collapsed_:
        said += " Try a lower τ, or the guard."
    if len(sample.task.y) < (n_rows := np.sum(~sample.whole.known_negative)):
        said += (
            f" The figures here are of {len(sample.task.y):,} of the {n_rows:,} rows, and the "
            "download scores them all."
        )
    return said


def snippet(task: Task, settings: dict[str, Any]) -> str:
    program = Program(task, "retrain_pmpu")
    program.call("rows", "retrain_pmpu", "task", **settings)
    program.lines.append('print(rows["pu_given"].value_counts(), rows["pu_flag"].sum(), "flagged")')
    return str(program)


def has_gap(known: Floats, unlabelled: Floats) -> bool:
    """Say whether the unlabelled scores thin out below the known positives, then thicken again."""
    centre, width = np.median(known), np.subtract(*np.quantile(known, [0.75, 0.25]))
    middles = np.linspace(np.quantile(unlabelled, 0.05), centre, 40)
    counts = np.sum(np.abs(unlabelled - middles[:, None]) <= width / 2, axis=1)
    # The lower of the two humps that flank each window.
    flank = np.minimum(np.maximum.accumulate(counts), counts[-1])
    # A dip must be a fifth deep, and deeper than chance would make it (one-sided, at 5%).
    dip = flank - counts
    return bool(np.any((dip > flank / 5) & (dip > 1.65 * np.sqrt(flank + counts))))
