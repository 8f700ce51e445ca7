"""Small tables whose causes are known."""

import numpy as np
import pandas as pd

from pu_core import PenaltySVC, make_task, read_table
from pu_core.studies.penalties.decision import decide
from pu_core.studies.penalties.fits import fit_all


def frame(n=300, d=4, seed=0, signal=1.0, share=0.25):
    """Only the first four columns bear on the label."""
    rng = np.random.default_rng(seed)
    y = rng.random(n) < share
    X = (rng.normal(size=(n, d)) + signal * np.outer(y, np.arange(d) < 4)) * 10.0 ** (
        np.arange(d) % 4
    )
    table = pd.DataFrame(X.round(4), columns=list("abcdefghijklmnopqrstuvwxyz"[:d]))
    return table.assign(label=np.where(y, "yes", "no"))


def table_of(rows, name=None):
    return read_table(rows.to_csv(index=False).encode(), name)


def task_of(rows, **choices):
    return make_task(table_of(rows), "label", "yes", **choices)


def decided(task, test=None, **settings):
    """Compare the rules, without the boosted trees."""
    return decide(fit_all(task, test, PenaltySVC()), **settings)
