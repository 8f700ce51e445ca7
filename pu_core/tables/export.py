"""Write CSV that a spreadsheet opens safely, and take the guard off again."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# A sign starts a number as well as a formula. These cannot be more than a number.
_NUMBER = r"\s*[-+]\s?[$€£¥]?[.,]?\d[\d.,'\s\xa0]*([eE][-+]?\d+)?\s?[%$€£¥]?\s*"


def to_csv(frame: pd.DataFrame) -> bytes:
    """Return the frame as UTF-8 CSV, without its index.

    Text that starts with ``=``, ``+``, ``-`` or ``@`` gets an apostrophe in front, in names as in
    cells, so that a spreadsheet does not run it. Numbers are untouched.
    """
    safe = pd.DataFrame({i: _guard(column) for i, (_, column) in enumerate(frame.items())})
    names = _guard(pd.Series([str(name) for name in frame.columns], dtype="str")).tolist()
    # With CRLF the writer quotes cells that hold either half of a line end.
    text = safe.to_csv(index=False, header=names, lineterminator="\r\n")
    # Excel needs a byte-order mark to read anything beyond ASCII.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _guard(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    if column.dtype.kind in "biufM":
        return column
    text = (column.map(str, na_action="ignore") if column.dtype == object else column).astype("str")
    risky = text.str.match(r"\s*[-=+@]") & ~text.str.fullmatch(_NUMBER)
    return text.mask(risky, "'" + text) if risky.any() else text


def unguarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text as it was before ``to_csv`` put an apostrophe in front."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^'(\s*[-=+@])", r"\1")
