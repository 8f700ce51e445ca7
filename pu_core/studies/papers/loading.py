"""Find a data set's files, fetch them on request, and check what they hold."""

import warnings
import zlib
from http.client import HTTPException
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from sklearn.datasets import fetch_file
from sklearn.utils import check_X_y

from pu_core.errors import InputError
from pu_core.studies.papers.datasets import Dataset, Source
from pu_core.studies.papers.files import Split

MIN_CLASS_ROWS = 10
MAX_CLASSES = 1000
MAX_FEATURES = 10**6
MAX_MAGNITUDE = 1e30
_UNREADABLE = (
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
    *(OSError, EOFError, BadZipFile, zlib.error),
)


def locate(dataset: Dataset, folder: Path | None) -> Source | None:
    """Return the first source whose files are all there."""
    for source in dataset.sources:
        if all(folder and (folder / path).is_file() for path in source.paths):
            return source
    return None


def wanted_files(dataset: Dataset) -> str:
    return ", or ".join(" and ".join(source.paths) for source in dataset.sources)


def download(source: Source, folder: Path) -> None:
    """Fetch the files that ``folder`` lacks. A broken transfer leaves nothing behind."""
    for path, url in zip(source.paths, source.urls, strict=True):
        target = folder / path
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            fetch_file(url, target.parent, target.name, n_retries=0)
        except (OSError, HTTPException) as error:
            raise InputError(
                f"Could not fetch {url} ({error}). Try again, or save it as {target} yourself."
            ) from error


def load(source: Source, folder: Path | None) -> Split:
    """Return the rows, with classes coded 0, 1, …; a class that only the test set has is -1."""
    paths = [Path(folder or "") / path for path in source.paths]
    try:
        return _checked(source.read(*paths))
    except _UNREADABLE as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(".:")
        raise InputError(
            f"Cannot use {' and '.join(map(str, paths))}: {cause}. "
            "See docs/papers.md for the form that the files need."
        ) from error


def _checked(split: Split) -> Split:
    with warnings.catch_warnings(action="ignore"):  # labels in one column are as good as flat ones
        X_train, y_train = check_X_y(*split[:2], accept_sparse="csr", dtype=np.float64)
        X_test, y_test = check_X_y(*split[2:], accept_sparse="csr", dtype=np.float64)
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
    code_of = {label: code for code, label in enumerate(classes.tolist())}
    test_codes = np.array([code_of.get(label, -1) for label in y_test.tolist()])
    if test_codes.max() < 0:
        raise ValueError("no test label occurs among the training labels")
    return Split(X_train, codes, X_test, test_codes)
