"""The plane of two numeric columns, which is in ``dots``."""

from pu_core.studies.dots import Plane as Plane
