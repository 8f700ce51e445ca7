"""Arrays as compact text, for the functions of ``numbers.js`` to unpack in the browser."""

import base64

import numpy as np
from numpy.typing import ArrayLike


def pack_bytes(values: ArrayLike) -> str:
    """Return whole numbers from 0 to 255 as text, for ``unpackBytes``."""
    return base64.b64encode(np.asarray(values, dtype=np.uint8).tobytes()).decode()


def pack_floats(values: ArrayLike) -> str:
    """Return numbers as text, for ``unpackFloats``."""
    return base64.b64encode(np.asarray(values, dtype="<f4").tobytes()).decode()


def pack_flags(values: ArrayLike) -> str:
    """Return booleans as text, for ``unpackFlags``."""
    return pack_bytes(np.packbits(np.asarray(values)))
