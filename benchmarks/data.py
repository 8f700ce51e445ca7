"""What the benchmarks are run on."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from pu_core.paths import ROOT

PUBLIC_DATA = Path(os.environ.get("PU_LAB_DATA", ROOT.parent / "shared" / "data"))


def noisy_linear(rows: int, columns: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian features, and a label of 1 or 0 that follows four of them. An eighth are 1."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).round(6)
    return X, (X[:, :4].sum(axis=1) + rng.normal(size=rows) > 2.5).astype(int)


def write_table(path: Path, rows: int, columns: int, seed: int = 0) -> Path:
    """Save such a problem as CSV, with its label in the column "label"."""
    X, y = noisy_linear(rows, columns, seed)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(path, index=False)
    return path
