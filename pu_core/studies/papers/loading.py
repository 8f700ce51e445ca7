"""Find a data set's files, fetch them on request, and check what they hold."""

from http.client import HTTPException
from pathlib import Path

import numpy as np
from sklearn.datasets import fetch_file
from sklearn.utils import check_X_y

from pu_core.errors import InputError
from pu_core.studies.papers.datasets import CATALOGUE, DatasetForm
from pu_core.studies.papers.files import TrainTest

MIN_CLASS_ROWS = 10
MAX_CLASSES = 1000
MAX_FEATURES = 10**6
MAX_MAGNITUDE = 1e30


def locate(paper: str, name: str, folder: Path | None) -> DatasetForm | None:
    """Return the first form of a data set whose files are all there."""
    for form in CATALOGUE[paper][name].forms:
        if all(folder and (folder / path).is_file() for path in form.paths):
            return form
    return None


def missing_files(paper: str, name: str) -> InputError:
    forms = CATALOGUE[paper][name].forms
    wanted = ", or ".join(" and ".join(form.paths) for form in forms)
    fetch = ", or add --download" if any(form.urls for form in forms) else ""
    return InputError(f"{name} needs {wanted}. Put that in the --data folder{fetch}.")


def download(form: DatasetForm, folder: Path) -> None:
    """Fetch the files that ``folder`` lacks. A broken transfer leaves nothing behind."""
    for path, url in zip(form.paths, form.urls, strict=True):
        target = folder / path
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            fetch_file(url, target.parent, target.name, n_retries=0)
        except (OSError, HTTPException) as error:
            raise InputError(
                f"Could not fetch {url} ({error}). Try again, or save it as {target} yourself."
            ) from error


def load(form: DatasetForm, folder: Path | None) -> TrainTest:
    """Return the rows, with classes coded 0, 1, …; a class that only the test set has is -1."""
    paths = [Path(folder or "") / path for path in form.paths]
    try:
        return _checked(form.read(*paths), form.positive)
    except Exception as error:  # Each reader has errors of its own for a damaged file.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(".:")
        raise InputError(
            f"Cannot use {' and '.join(map(str, paths))}: {cause}. "
            "See docs/papers.md for the form that the files need."
        ) from error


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
    code_of = {label: code for code, label in enumerate(classes.tolist())}
    test_codes = np.array([code_of.get(label, -1) for label in y_test.tolist()])
    if test_codes.max() < 0:
        raise ValueError("no test label occurs among the training labels")
    return TrainTest(X_train, codes, X_test, test_codes)
