"""How a table was read, in a few words."""

from pu_core.tables.formats.delimited import SEPARATORS
from pu_core.tables.formats.files import ENCODINGS
from pu_core.tables.messages import count, quote
from pu_core.tables.table import Table


def describe(table: Table) -> str:
    """For example "699 rows, 11 columns, comma-separated, UTF-8, no header"."""
    parts = [count(table.n_rows, "row"), count(len(table.columns), "column")]
    found = table.found
    if "format" in found:
        parts.append(f"{found['format']} format")
    if "sheet" in found:
        parts.append(f"sheet {quote(found['sheet'])}")
    if "separator" in found:
        parts.append(f"{SEPARATORS.get(found['separator'], quote(found['separator']))}-separated")
        parts.append(ENCODINGS.get(found["encoding"], found["encoding"]))
    if "header" in found:
        parts.append(f"header in row {found['header']}" if found["header"] else "no header")
    if found.get("decimal") == ",":
        parts.append("decimal commas")
    if "dates" in found:
        parts.append(f"{found['dates']} dates")
    return ", ".join(parts)
