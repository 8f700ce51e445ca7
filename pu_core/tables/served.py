"""The tables that ``pu-lab --table`` offers to every visitor, beside the examples."""

from dataclasses import dataclass
from typing import Any

from pu_core.tables.reading.table import Table


@dataclass(frozen=True)
class SharedTable:
    """A table that every visitor may open, and the arguments of ``make_task`` that it opens on."""

    table: Table
    content: bytes | str  # what ``read_table`` takes to read it again
    choices: dict[str, Any]
    about: str


# By the file's stem. The command fills this before it starts the app in the same process.
SERVED: dict[str, SharedTable] = {}
