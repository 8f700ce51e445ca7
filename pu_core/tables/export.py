"""Write CSV and workbooks in which a spreadsheet runs no formula."""

import io
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from pu_core.errors import InputError

# A sign starts a number as well as a formula. These cannot be more than a number.
_NUMBER = r"\s*[-+]\s?[$€£¥]?[.,]?\d[\d.,'\s\xa0]*([eE][-+]?\d+)?\s?[%$€£¥]?\s*"


def to_csv(frame: pd.DataFrame) -> bytes:
    """Return the frame as UTF-8 CSV, without its index.

    Text that starts with ``=``, ``+``, ``-`` or ``@`` gets an apostrophe in front, in names as in
    cells, so that a spreadsheet does not run it. Numbers are untouched.
    """
    names = _cells(pd.Series([str(name) for name in frame.columns], dtype="str")).tolist()
    columns = [pa.array(_cells(column), pa.large_string()) for _, column in frame.items()]
    rows = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    # Excel takes a file that starts with ID for another format, and a blank line is no row.
    header = re.sub("^ID[^,]*", r'"\g<0>"', ",".join(names))
    text = "".join((line or '""') + "\r\n" for line in [header, *rows.to_pylist()])
    # Excel needs a byte-order mark to read anything beyond ASCII.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """Return the frame as a workbook of text cells, which a spreadsheet neither runs nor respells.

    The cells under ``pu_checked`` offer yes and no in a list.
    """
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        if len(frame) >= sheet.xls_rowmax or frame.shape[1] > sheet.xls_colmax:
            raise InputError("A workbook cannot hold so many rows or columns. Use CSV.")
        sheet.freeze_panes(1, 0)
        for j, (name, column) in enumerate(frame.items()):
            cells = [str(name), *_text(column)]
            width = min(max(map(len, cells)) + 2, 50)
            sheet.set_column(j, j, width, as_text)
            for i, cell in enumerate(cells):
                if cell:
                    sheet.write_string(i, j, cell)
            if name == "pu_checked":
                rule = {"validate": "list", "source": ["yes", "no"]}
                sheet.data_validation(1, j, len(frame), j, rule)
    return file.getvalue()


def _text(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    text = (column.map(str, na_action="ignore") if column.dtype == object else column).astype("str")
    return text.fillna("")


def _cells(column: pd.Series) -> pd.Series:
    text = _text(column)
    if column.dtype.kind in "biufM":
        return text
    text = text.mask(text.str.match(r"\s*[-=+@]") & ~text.str.fullmatch(_NUMBER), "'" + text)
    # Spreadsheets also split at semicolons and tabs, and would run what follows one.
    return text.mask(text.str.contains(r'[,;\t"\r\n]'), '"' + text.str.replace('"', '""') + '"')


def unguarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text as it was before ``to_csv`` put an apostrophe in front."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^'(\s*[-=+@])", r"\1")
