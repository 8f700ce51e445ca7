"""Read the papers' data sets from the files that they come in."""

import gzip
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_svmlight_files

COVERTYPE_TRAIN, COVERTYPE_VALIDATION = 11_340, 3_780
NPZ_KEYS = ("X_train", "y_train", "X_test", "y_test")


class Split(NamedTuple):
    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any


def libsvm(train: Any, test: Any) -> Split:
    """Read two LIBSVM files at one width."""
    X_train, y_train, X_test, y_test = load_svmlight_files([train, test])
    return Split(_narrow_indices(X_train), y_train, _narrow_indices(X_test), y_test)


def vowpal_wabbit(train: Path, test: Path) -> Split:
    """Read files that would be LIBSVM's but for a ``|f`` after each label."""
    return libsvm(*(BytesIO(path.read_bytes().replace(b"|f", b"")) for path in (train, test)))


def npz(path: Path) -> Split:
    with np.load(path, allow_pickle=False) as arrays:
        missing = [key for key in NPZ_KEYS if key not in arrays]
        if missing:
            raise ValueError(f"it lacks {', '.join(missing)}")
        X_train, y_train, X_test, y_test = (arrays[key] for key in NPZ_KEYS)
    return Split(X_train, y_train, X_test, y_test)


def waveform(path: Path) -> Split:
    """Read a CSV with a header row and the class last; the first half trains."""
    rows = pd.read_csv(path).to_numpy(dtype=float)
    return _class_last(*np.array_split(rows, 2))


def covertype(path: Path) -> Split:
    """Read UCI's whole file, whose rows come as training, validation and test sets."""
    rows = pd.read_csv(path, header=None).to_numpy(dtype=float)
    return _class_last(rows[:COVERTYPE_TRAIN], rows[COVERTYPE_TRAIN + COVERTYPE_VALIDATION :])


def covertype_sample(first_rows: Path, sample: Path) -> Split:
    """Read the head of UCI's file, and a random sample of it to stand in for the test set."""
    head = pd.read_csv(first_rows).drop(columns="Id").to_numpy(dtype=float)
    drawn = pd.read_csv(sample)
    drawn["Target"] = drawn["Target"].str.removeprefix("class")
    rows = drawn.to_numpy(dtype=float)
    seen = {row.tobytes() for row in head}
    return _class_last(head[:COVERTYPE_TRAIN], rows[[row.tobytes() not in seen for row in rows]])


def mnist(*paths: Path) -> Split:
    """Read four gzipped IDX files, in the order of ``Split``. Images come back as 28 × 28."""
    X_train, y_train, X_test, y_test = (
        np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)
        for path, header in zip(paths, (16, 8, 16, 8), strict=True)
    )
    return Split(X_train.reshape(-1, 28, 28), y_train, X_test.reshape(-1, 28, 28), y_test)


def _class_last(train: np.ndarray, test: np.ndarray) -> Split:
    return Split(train[:, :-1], train[:, -1], test[:, :-1], test[:, -1])


def _narrow_indices(X: Any) -> sparse.csr_array:
    """LIBLINEAR and the trees take only 32-bit indices."""
    return sparse.csr_array(
        (X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)), shape=X.shape
    )
