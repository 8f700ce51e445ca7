"""How a table was read, in a few words and column by column."""

from typing import TYPE_CHECKING

from pu_core.tables.formats.delimited import SEPARATORS
from pu_core.tables.formats.files import ENCODINGS
from pu_core.tables.messages import count, quote

if TYPE_CHECKING:
    from pu_core.tables.table import Table


def describe(table: "Table") -> str:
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


def overview(table: "Table", most: int | None = None) -> str:
    """A heading, then a line for each of the first ``most`` columns."""
    lines = [("column", "kind", "missing", "mean", "usable")] + [
        (
            "".join(letter if letter.isprintable() else " " for letter in c.name),
            c.kind,
            f"{c.missing:,} ({c.missing / table.n_rows:.0%})" if c.missing else "",
            "" if c.mean is None else f"{c.mean:.6g}",
            f"no: {c.reason}" if c.reason else "yes",
        )
        for c in table.columns[:most]
    ]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    form = "  ".join(f"{{:{side}{width}}}" for side, width in zip("<<>><", widths, strict=True))
    rows = [form.format(*line).rstrip() for line in lines]
    rows += ["…"] * (len(lines) <= len(table.columns))
    return "\n".join([f"{table.name}: {describe(table)}", "", *rows])
