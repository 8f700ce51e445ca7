"""The former home of ``propose_sheet``."""

from pu_core.tables.reading.read import propose_sheet  # noqa: F401
