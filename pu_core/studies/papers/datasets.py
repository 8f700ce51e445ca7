"""The data sets of data/papers/datasets.toml: finding their files, and checking what they hold."""

import tomllib
from collections.abc import Sequence
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import fetch_file
from sklearn.utils import check_X_y

from pu_core.errors import InputError
from pu_core.plumbing.paths import DATA
from pu_core.studies.papers import files
from pu_core.studies.papers.files import TrainTest

MIN_CLASS_ROWS = 10
MAX_CLASSES = 1000
MAX_FEATURES = 10**6
MAX_MAGNITUDE = 1e30
CENSUS_SETS = ("a1a", "a2a", "a3a", "a4a")
WEB_SETS = ("w1a", "w2a", "w3a", "w4a")


class DatasetForm(NamedTuple):
    """One form that a data set may take: files below the data folder, and their reader."""

    read: str  # the name of a function in files.py
    paths: Sequence[str] = ()
    urls: Sequence[str] = ()
    note: str = ""
    positive: int | None = None  # a class to set against the rest

    def download(self, folder: Path) -> None:
        """Fetch the files that ``folder`` lacks. A broken transfer leaves nothing behind."""
        for path, url in zip(self.paths, self.urls, strict=True):
            target = folder / path
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                fetch_file(url, target.parent, target.name, n_retries=0)
            except (OSError, HTTPException) as error:
                raise InputError(
                    f"Could not fetch {url} ({error}). Try again, or save it as {target} yourself."
                ) from error

    def load(self, folder: Path | None) -> TrainTest:
        """Return the rows, with classes coded 0, 1, …; one that only the test set has is -1."""
        paths = [Path(folder or "") / path for path in self.paths]
        try:
            return _checked(getattr(files, self.read)(*paths), self.positive)
        except Exception as error:  # Each reader has errors of its own for a damaged file.
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(".:")
            raise InputError(
                f"Cannot use {' and '.join(map(str, paths))}: {cause}. "
                "See docs/papers.md for the form that the files need."
            ) from error


class Plan(NamedTuple):
    """The sizes of PMPU's experiments on one data set. A pool is the unlabelled rows used."""

    ratios: Sequence[float] = (0.01, 0.03, 0.05, 0.1, 0.2)
    n_seeds: int = 3
    pool: int | None = None
    other_readings: bool = False
    classifier_ratios: Sequence[float] = (0.01, 0.05, 0.1)
    classifier_seeds: int = 3
    classifier_pool: int = 2500


class Dataset(NamedTuple):
    """``forms`` are tried in order. A set with none generates its own rows as it runs."""

    title: str
    forms: Sequence[DatasetForm]
    plan: Plan

    def forms_in(self, folder: Path | None) -> list[DatasetForm]:
        """Return the forms whose files are all there."""
        return [
            form
            for form in self.forms
            if all(folder and (folder / path).is_file() for path in form.paths)
        ]

    def lacks_files(self, folder: Path | None = None) -> bool:
        """Return whether it cannot be run from ``folder``. The quick sets need no folder."""
        return bool(self.forms) and not self.forms_in(folder)


def _checked(data: TrainTest, positive: int | None) -> TrainTest:
    (X_train, y_train), (X_test, y_test) = (
        check_X_y(X, np.ravel(y if positive is None else y == positive), "csr", dtype=np.float64)
        for X, y in (data[:2], data[2:])
    )
    if X_train.shape[1] != X_test.shape[1]:
        raise ValueError(
            f"training rows have {X_train.shape[1]} features and test rows {X_test.shape[1]}"
        )
    if X_train.shape[1] > MAX_FEATURES:
        raise ValueError(f"it has over {MAX_FEATURES:,} features")
    if max(max(X.max(), -X.min()) for X in (X_train, X_test)) > MAX_MAGNITUDE:
        raise ValueError(f"a feature is beyond ±{MAX_MAGNITUDE:g}")
    if (X_train.max(axis=0) - X_train.min(axis=0)).max() == 0:
        raise ValueError("all training rows are the same")
    classes, codes, counts = np.unique(y_train, return_inverse=True, return_counts=True)
    if np.sum(counts >= MIN_CLASS_ROWS) < 2 or len(classes) > MAX_CLASSES:
        raise ValueError(
            f"it needs 2 to {MAX_CLASSES:,} classes, two of them with {MIN_CLASS_ROWS} "
            "training rows or more"
        )
    test_codes = pd.Index(classes.tolist()).get_indexer(y_test.tolist())
    if test_codes.max() < 0:
        raise ValueError("no test label occurs among the training labels")
    return TrainTest(X_train, codes, X_test, test_codes)


def _dataset(entry: dict[str, Any]) -> Dataset:
    forms = [DatasetForm(**form) for form in entry.get("forms", ())]
    return Dataset(entry["title"], forms, Plan(**entry.get("plan", {})))


_LISTED = tomllib.loads((DATA / "papers" / "datasets.toml").read_text(encoding="utf-8"))
CATALOGUE = {
    paper: {name: _dataset(entry) for name, entry in sets.items()}
    for paper, sets in _LISTED.items()
}
