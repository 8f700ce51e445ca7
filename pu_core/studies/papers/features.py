"""Generated Waveform rows and the image features used for MNIST."""

import numpy as np
from numpy.typing import NDArray

CELL = 4
BINS = 12


def make_waveform(n_rows: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.int_]]:
    """Draw Breiman's Waveform: each class blends two of three triangular waves, plus noise."""
    rng = np.random.default_rng(seed)
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[7], [15], [11]])), 0)
    y = rng.integers(3, size=n_rows)
    first, second = np.array([[0, 1], [0, 2], [1, 2]])[y].T
    blend = rng.random((n_rows, 1))
    return blend * waves[first] + (1 - blend) * waves[second] + rng.normal(size=(n_rows, 21)), y


def hog(images: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return histograms of oriented gradients (Dalal and Triggs 2005), one row an image.

    Twelve signed directions in cells of 4 × 4 pixels, each pixel voting for its nearest
    directions and cells. The whole image is one block, normalised by the square root of each
    bin's share. A 28 × 28 image gives 588 features.
    """
    return np.vstack([_hog(images[i : i + 500]) for i in range(0, len(images), 500)])


def _hog(images: NDArray[np.uint8]) -> NDArray[np.float32]:
    dy, dx = np.gradient(images.astype(np.float32), axis=(1, 2))
    direction = np.arctan2(dy, dx)[:, None] * (BINS / (2 * np.pi))
    apart = np.abs(direction - np.arange(-BINS / 2, BINS / 2, dtype=np.float32)[:, None, None])
    votes = np.hypot(dx, dy)[:, None] * np.maximum(1 - np.minimum(apart, BINS - apart), 0)
    cells = _pooling(images.shape[1]) @ votes @ _pooling(images.shape[2]).T
    cells = cells.reshape(len(images), -1)
    return np.sqrt(cells / np.maximum(cells.sum(axis=1, keepdims=True), 1))


def _pooling(n_pixels: int) -> NDArray[np.float32]:
    """Return each cell's share of each pixel along one side, shape (n_cells, n_pixels)."""
    centres = np.arange((CELL - 1) / 2, n_pixels, CELL)[:, None]
    return np.maximum(1 - np.abs(np.arange(n_pixels) - centres) / CELL, 0).astype(np.float32)
