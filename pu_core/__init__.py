"""Margin-based PU learning and density-based SVM penalties.

The names in ``__all__`` are the public API. Submodules are internal.
"""

from pu_core.errors import InputError
from pu_core.penalty import PenaltySVC

__all__ = [
    "InputError",
    "PenaltySVC",
]
