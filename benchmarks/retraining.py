"""PMPU retraining on the public tables: how often it harms its start, and how it compares."""

import warnings
from collections.abc import Iterator
from itertools import product

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.data import OTHERS, PUBLIC_DATA, TUNED_ON
from pu_core.plumbing.sampling import in_class_shares
from pu_core.studies.confusion import Confusion
from pu_core.studies.practice import hide_positives
from pu_core.studies.your_margin.trials import METHODS
from pu_core.tables import Task, make_task, read_table

TABLES = [*TUNED_ON, OTHERS[0], *OTHERS[2:4]]
SETTINGS = {
    "10% known": (0.9, False),
    "25% known": (0.75, False),
    "50% known": (0.5, False),
    "25% known, obvious first": (0.75, True),
}
ROWS, SEEDS = 2_000, 2
START, PEERS = "PMPU's start", ["SVM with count weights", "SVM with density weights", "Elkan-Noto"]
OURS = ["PMPU", "PMPU as published"]


def measure(tasks: list[Task]) -> pd.DataFrame:
    """Return each method's F1 on the unlabelled rows, by table, setting and seed."""
    runs = {}
    for table, whole in enumerate(tasks):
        task = whole.subset(in_class_shares(whole.y, ROWS))
        X = task.encoder().fit_transform(task.X)
        for setting, seed in product(SETTINGS, range(SEEDS)):
            practice, _ = hide_positives(task, *SETTINGS[setting], seed)
            pool = practice.y == 0
            runs[table, setting, seed] = {
                name: Confusion.of(task.y[pool], METHODS[name](practice, X)[1][pool]).f1
                for name in (*OURS, START, *PEERS)
            }
    return pd.DataFrame.from_dict(runs, "index").rename_axis(["table", "setting", "seed"])


def run() -> Iterator[tuple[str, str, str]]:
    if not PUBLIC_DATA.is_dir():
        yield "PMPU retraining", "", f"not run: the data sets are not in {PUBLIC_DATA}"
        return
    tasks = [make_task(read_table(PUBLIC_DATA / file), label, yes) for file, label, yes in TABLES]
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        f1 = measure(tasks)

    def both(figures: pd.Series, form: str) -> str:
        return f"{figures[OURS[0]]:{form}} (as published, {figures[OURS[1]]:{form}})"

    gain, means = f1[OURS].sub(f1[START], axis=0), f1.mean()
    harmed, best = (gain < -0.1).mean(), means[PEERS].idxmax()
    runs = f"{len(f1)} runs on {len(tasks)} tables"
    yield f"runs that end over 0.1 below their start, of {runs}", "2% or less", both(harmed, ".0%")
    yield "mean F1, less that of the start", "+0.03", both(gain.mean(), "+.3f")
    less = "mean F1, less that of the best of the other linear methods"
    yield f"{less} ({best})", "level", both(means - means[best], "+.3f")
    for setting, own in f1.groupby("setting", sort=False):
        figures = ", ".join(f"{name} {mean:.2f}" for name, mean in own.mean().items())
        yield f"mean F1 at {setting}", "", figures
