"""Make each data set's features, from the files that it comes in or from a generator."""

import bz2
import gzip
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split

from pu_core.solvers.gram import as_matrix
from pu_core.tables.formats.libsvm import parse_libsvm

COVERTYPE_TRAIN, COVERTYPE_VALIDATION = 11_340, 3_780
MNIST_COMPONENTS = 50
CELL, BINS = 4, 12  # of the HOG features: a cell's side in pixels, and its directions


class TrainTest(NamedTuple):
    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any


def make_waveform(n_rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw Breiman's Waveform: each class blends two of three triangular waves, plus noise."""
    rng = np.random.default_rng(seed)
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[7], [15], [11]])), 0)
    y = rng.integers(3, size=n_rows)
    first, second = np.array([[0, 1], [0, 2], [1, 2]])[y].T
    blend = rng.random((n_rows, 1))
    return blend * waves[first] + (1 - blend) * waves[second] + rng.normal(size=(n_rows, 21)), y


def generated_waveform() -> TrainTest:
    return TrainTest(*make_waveform(2500, seed=0), *make_waveform(2500, seed=1))


def digits() -> TrainTest:
    X, y = load_digits(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    return TrainTest(X_train, y_train, X_test, y_test)


def libsvm(train: Path, test: Path) -> TrainTest:
    """Read two LIBSVM files at one width. Vowpal Wabbit's ``|f`` after each label is ignored."""
    texts = (
        bz2.decompress(p.read_bytes()) if p.suffix == ".bz2" else p.read_bytes()
        for p in (train, test)
    )
    (X_train, y_train), (X_test, y_test) = (parse_libsvm(t.replace(b"|f", b"")) for t in texts)
    first = int(0 not in X_train.indices and 0 not in X_test.indices)
    width = max(X_train.shape[1], X_test.shape[1])
    for X in X_train, X_test:
        X.resize(X.shape[0], width)
    return TrainTest(as_matrix(X_train[:, first:]), y_train, as_matrix(X_test[:, first:]), y_test)


def npz(path: Path) -> TrainTest:
    with np.load(path, allow_pickle=False) as arrays:
        return TrainTest(*(arrays[key] for key in TrainTest._fields))


def waveform(path: Path) -> TrainTest:
    """Read a CSV with a header row and the class last; the first half trains."""
    rows = pd.read_csv(path).to_numpy(dtype=float)
    return _class_last(*np.array_split(rows, 2))


def covertype(path: Path) -> TrainTest:
    """Read UCI's whole file, whose rows come as training, validation and test sets."""
    rows = pd.read_csv(path, header=None).to_numpy(dtype=float)
    return _by_range(rows[:COVERTYPE_TRAIN], rows[COVERTYPE_TRAIN + COVERTYPE_VALIDATION :])


def covertype_sample(first_rows: Path, sample: Path) -> TrainTest:
    """Read the head of UCI's file, and a random sample of it to stand in for the test set."""
    head = pd.read_csv(first_rows).drop(columns="Id").to_numpy(dtype=float)
    drawn = pd.read_csv(sample)
    drawn["Target"] = drawn["Target"].str.removeprefix("class")
    rows = drawn.to_numpy(dtype=float)
    seen = {row.tobytes() for row in head}
    return _by_range(head[:COVERTYPE_TRAIN], rows[[row.tobytes() not in seen for row in rows]])


def mnist(*paths: Path) -> TrainTest:
    """Read four gzipped IDX files, in the order of ``TrainTest``, as components of HOG features."""
    X_train, y_train, X_test, y_test = (
        np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)
        for path, header in zip(paths, (16, 8, 16, 8), strict=True)
    )
    train, test = (
        np.vstack([hog(images[i : i + 500]) for i in range(0, len(images), 500)])  # to save memory
        for images in (X_train.reshape(-1, 28, 28), X_test.reshape(-1, 28, 28))
    )
    pca = PCA(MNIST_COMPONENTS, svd_solver="covariance_eigh")
    return TrainTest(pca.fit_transform(train.astype(float)), y_train, pca.transform(test), y_test)


def hog(images: np.ndarray) -> np.ndarray:
    """Return histograms of oriented gradients (Dalal and Triggs 2005), one row an image.

    Twelve signed directions in cells of 4 × 4 pixels, each pixel voting for its nearest
    directions and cells. The whole image is one block, normalised by the square root of each
    bin's share. A 28 × 28 image gives 588 features.
    """
    dy, dx = np.gradient(images.astype(np.float32), axis=(1, 2))
    direction = np.arctan2(dy, dx)[:, None] * (BINS / (2 * np.pi))
    apart = np.abs(direction - np.arange(-BINS / 2, BINS / 2, dtype=np.float32)[:, None, None])
    votes = np.hypot(dx, dy)[:, None] * np.maximum(1 - np.minimum(apart, BINS - apart), 0)
    cells = _pooling(images.shape[1]) @ votes @ _pooling(images.shape[2]).T
    cells = cells.reshape(len(images), -1)
    return np.sqrt(cells / np.maximum(cells.sum(axis=1, keepdims=True), 1))


def _pooling(n_pixels: int) -> np.ndarray:
    """Return each cell's share of each pixel along one side, shape (n_cells, n_pixels)."""
    centres = np.arange((CELL - 1) / 2, n_pixels, CELL)[:, None]
    return np.maximum(1 - np.abs(np.arange(n_pixels) - centres) / CELL, 0).astype(np.float32)


def _by_range(train: np.ndarray, test: np.ndarray) -> TrainTest:
    span = np.append(np.maximum(np.ptp(train[:, :-1], axis=0), 1), 1)
    return _class_last(train / span, test / span)


def _class_last(train: np.ndarray, test: np.ndarray) -> TrainTest:
    return TrainTest(train[:, :-1], train[:, -1], test[:, :-1], test[:, -1])
