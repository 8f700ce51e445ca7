"""What the benchmarks are run on."""

import os
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from pu_core.plumbing.paths import ROOT

PUBLIC_DATA = Path(os.environ.get("PU_LAB_DATA", ROOT.parent / "shared" / "data"))
Spec = tuple[str, str | int, str]  # file, label, positive value

TUNED_ON: list[Spec] = [
    ("tables/adult.csv", 15, ">50K"),
    ("tables/bank-additional.csv", "y", "yes"),
    ("tables/banknote_authentication.csv", 5, "1"),
    ("tables/spambase.data", "spam", "1"),
    ("tables/mushrooms.csv", "type", "p"),
    ("tables/HTRU_2.csv", "class", "1"),
    ("tables/breast-cancer-wisconsin.data", 11, "4"),
]
OTHERS: list[Spec] = [
    ("tables/credit.csv", "default", "2"),
    ("tables/default-of-credit-card-clients.xlsx", "default payment next month", "1"),
    ("pmpu/waveform.data", 22, "1"),
    ("pmpu/covtype-first15120.csv", "Cover_Type", "3"),
    ("pmpu/covtype-first15120.csv", "Cover_Type", "5"),
    ("libsvm/a4a", "label", "1"),
    ("libsvm/w2a", "label", "1"),
    ("example:digits", "class", "3"),
    ("example:breast-cancer", "class", "benign"),
]
SMS: Spec = ("tables/sms_spam.csv", 1, "spam")
KNOWN = 0.35  # of the positives, in the tables whose rows belong together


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


def write_texts(path: Path, rows: int) -> Path:
    """Save texts of 30 words as CSV. A fifth have the label 1, and use a few words more often."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(word) for word in product(ascii_lowercase, repeat=3)])
    y, drawn = rng.random(rows) < 0.2, rng.zipf(1.2, (rows, 30)) % len(words)
    drawn[y, 0] = rng.integers(20, 30, y.sum())
    pd.DataFrame({"text": map(" ".join, words[drawn]), "label": 1 * y}).to_csv(path, index=False)
    return path


def customers(seed: int, signal: float, n: int = 0) -> pd.DataFrame:
    """Each customer has a class, and rows that are much alike. Their numbers are even, or not.

    ``signal`` is the distance between the classes. ``known`` marks some positive customers.
    """
    rng = np.random.default_rng(seed)
    n, d, mean = n or int(rng.integers(80, 200)), rng.integers(4, 20), rng.integers(3, 10)
    who = np.repeat(np.arange(n), rng.geometric(1 / mean, n) if seed % 2 else mean)
    y = rng.permutation(n) < n * rng.uniform(0.25, 0.4)
    X = rng.normal(size=(n, d)) + signal / 2 * np.outer(y, np.arange(d) < 4)
    X = X[who] + rng.normal(0, rng.uniform(0.1, 0.5), (len(who), d))
    known = np.isin(who, rng.permutation(np.flatnonzero(y))[: round(KNOWN * y.sum())])
    rows = pd.DataFrame(X.round(3)).add_prefix("x")
    return rows.assign(customer_id=[f"C{i}" for i in who], truth=1 * y[who], known=1 * known)


def orders(seed: int, signal: float) -> pd.DataFrame:
    """Each customer has a class and a few orders, and each order a few lines: nested keys."""
    rng = np.random.default_rng(seed)
    n, d = int(rng.integers(80, 200)), rng.integers(3, 10)
    owner = np.repeat(np.arange(n), rng.integers(1, 6, n))
    order = np.repeat(np.arange(len(owner)), rng.integers(1, 5, len(owner)))
    who, y = owner[order], rng.permutation(n) < n * rng.uniform(0.25, 0.4)
    X = rng.normal(size=(n, d)) + signal / 2 * np.outer(y, np.arange(d) < 4)
    known = np.isin(who, rng.permutation(np.flatnonzero(y))[: round(KNOWN * y.sum())])
    return (
        pd.DataFrame(X[who].round(3))
        .add_prefix("x")
        .assign(income=rng.lognormal(10, 0.5, n).round()[who], price=rng.random(len(who)).round(2))
        .assign(order_id=[f"O{i}" for i in order], customer_id=[f"C{i}" for i in who])
        .assign(truth=1 * y[who], known=1 * known)
    )


def unnamed(seed: int, signal: float) -> pd.DataFrame:
    """Customers or orders in any order, whose keys are numbers under names that say nothing."""
    rows = (orders if seed % 4 < 2 else customers)(seed, signal).sample(frac=1, random_state=seed)
    keys = [name for name in rows if name.endswith("_id")]
    numbers = {f"ref{i}": 7 * rows.pop(key).str[1:].astype(int) for i, key in enumerate(keys)}
    return rows.assign(**numbers).reset_index(drop=True)


def hours(seed: int, signal: float, n: int = 1200) -> pd.DataFrame:
    """Gauges drift, and the class comes in runs, of one length or of many."""
    rng = np.random.default_rng(seed)
    d, mean, memory = rng.integers(4, 15), rng.integers(10, 40), rng.choice([0.95, 0.99, 0.999])
    run = np.repeat(np.arange(n), rng.geometric(1 / mean, n) if seed % 2 else mean)[:n]
    y = (rng.permutation(run[-1] + 1) < 0.3 * run[-1])[run]
    X = lfilter([1], [1, -memory], rng.normal(size=(n, d)), axis=0)
    X = X / X.std(axis=0) + signal / 2 * np.outer(y, np.arange(d) < 4)
    rows = pd.DataFrame(X.round(3)).add_prefix("x")
    logged = pd.date_range("2025-01-01", periods=n, freq="h")
    return rows.assign(logged=logged, truth=1 * y, known=1 * (y & (rng.random(n) < KNOWN)))
