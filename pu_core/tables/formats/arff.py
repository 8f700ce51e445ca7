"""Read Weka's ARFF: a declaration for each column, then comma-separated rows."""

import re

from pu_core.errors import InputError
from pu_core.tables.formats import delimited
from pu_core.tables.formats.grid import Choices, Grid, table_of

_ATTRIBUTE = rb"""(?im)^[ \t]*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\S)"""


def recognises(text: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%.*)*+@relation\s", text))


def read(text: bytes, choices: Choices) -> Grid:
    head, *rest = re.split(rb"(?im)^[ \t]*@data\b", text, maxsplit=1)
    body = re.sub(rb"(?m)^[ \t]*%.*", b"", b"".join(rest))
    if body.lstrip()[:1] in (b"", b"{"):
        raise InputError("The ARFF file has no rows, or sparse ones. Save it as CSV or LIBSVM.")
    declared = re.findall(_ATTRIBUTE, head)
    # Empty lines in place of the declarations keep the rows' numbers.
    grid = delimited.read(b"\n" * head.count(b"\n") + body, {"separator": ","})
    if len(declared) != (width := grid.cells.num_columns):
        fault = f"The ARFF file declares {len(declared):,} attributes, but rows have {width:,}"
        raise InputError(f"{fault} cells. Make them agree.")
    stored = ["category" if start == b"{" else "number" for _, start in declared]
    headings = [name.strip(b"'\"").decode() for name, _ in declared]
    cells = table_of(grid.cells.columns, stored)
    return Grid(cells, headings, found={"format": "ARFF"}, lengths=grid.lengths)
