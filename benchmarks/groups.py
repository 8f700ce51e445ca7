"""Tables whose rows belong together: several to a customer, or with a label that runs in time.

``python -m benchmarks groups`` takes a tenth of the tables. ``python -m benchmarks.groups`` takes
all of them, and about a quarter of an hour.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchmarks.data import OTHERS, SMS, TUNED_ON, customers, hours, orders, unnamed
from benchmarks.find import load
from pu_core import InputError, compare_penalties, find_positives, make_task, read_table
from pu_core.studies.find.lag import allow_for_lag

Row = tuple[str, str, str]

FIRST_SEED = 1000  # Tuning used seeds below this one.
NOISE, SIGNAL, COUNTED = 100, 30, 100  # tables of each kind
KINDS = {"customers": customers, "time": hours, "nested keys": orders, "unnamed keys": unnamed}


def compares(rows: pd.DataFrame) -> bool:
    task = make_task(read_table(rows.drop(columns="known")), "truth", 1)
    return compare_penalties(task).to_dict()["signal"]


def searches(rows: pd.DataFrame) -> bool:
    task = make_task(read_table(rows.drop(columns="truth")), "known", 1)
    return find_positives(task).verdict == "ok"


def verdicts(study: Callable[[pd.DataFrame], bool], signal: float, n: int) -> str:
    """Count the tables of each kind that get the right verdict. A refusal claims no signal."""
    right = []
    for make in KINDS.values():
        found = []
        for seed in range(FIRST_SEED, FIRST_SEED + n):
            try:
                found.append(study(make(seed, signal)))
            except InputError:
                found.append(False)
        right.append(found.count(signal > 0))
    each = ", ".join(f"{kind} {count}" for kind, count in zip(KINDS, right, strict=True))
    return f"{sum(right)} of {len(KINDS) * n} ({each})"


def ranges(first_seed: int = FIRST_SEED, n: int = COUNTED) -> str:
    runs = []
    for seed in range(first_seed, first_seed + n):
        rows = customers(seed, signal=2 + seed % 3, n=150 + 100 * (seed % 5))
        true = (rows.truth - rows.known).sum()
        hidden = find_positives(
            make_task(read_table(rows.drop(columns="truth")), "known", 1)
        ).hidden
        low, estimate, high = (hidden.low, hidden.estimate, hidden.high) if hidden else (0, 0, 0)
        runs.append((low <= true <= high, abs(estimate / true - 1), high / max(low, 1)))
    holds, error, width = np.transpose(runs)
    measured = f"{holds.sum():.0f} of {n}; median error {np.median(error):.0%}"
    return f"{measured}, high ÷ low {np.median(width):.1f}"


def public_tables() -> str:
    """Count the tables that the proposals leave alone, and score the others both ways."""
    if not (tasks := load([*TUNED_ON, SMS, *OTHERS])):
        return "not run"
    touched = [task for task in tasks if task.group or allow_for_lag(task)[0] is not task]
    said = [f"{len(tasks) - len(touched)} of {len(tasks)} are left alone"]
    for task in touched:
        apart = make_task(task.table, task.label, task.positive, group="")
        ours, theirs = (compare_penalties(t).to_frame().tuned_f1.max() for t in (task, apart))
        said.append(f"{task.table.name}: F1 {ours:.3f}, and {theirs:.3f} with no groups")
    return "; ".join(said)


def run(one_in: int = 10) -> Iterator[Row]:
    for name, study in ("penalties", compares), ("find", searches):
        yield f"{name}: “no signal” on noise", "95%", verdicts(study, 0, NOISE // one_in)
        told = verdicts(study, 2.5, SIGNAL // one_in)
        yield f"{name}: classes 2.5 deviations apart are told", "90%", told
    yield "known customers chosen at random: the range holds", "85%", ranges(n=COUNTED // one_in)
    yield "the public tables", "no worse", public_tables()


if __name__ == "__main__":
    for row in run(one_in=1):
        print("|", " | ".join(row), "|", flush=True)
