"""The file formats that ``read_table`` takes, listed where the help needs no pandas to see them."""

from typing import NamedTuple


class FileFormat(NamedTuple):
    """A format, and the module of ``pu_core.tables.formats`` that reads it.

    The module has ``recognises(data) -> bool`` and ``read(data, choices) -> Grid``. A text format
    gets its ``data`` as UTF-8, and ``choices`` holds the options given to ``read_table``.
    """

    name: str
    module: str
    is_text: bool


#: In the order shown to users. They are tried from the last, since any text may pass for CSV.
FORMATS = (
    FileFormat("CSV", "delimited", is_text=True),
    FileFormat("Excel", "workbook", is_text=False),
    FileFormat("ODS", "workbook", is_text=False),
    FileFormat("Parquet", "parquet", is_text=False),
    FileFormat("ARFF", "arff", is_text=True),
    FileFormat("LIBSVM", "libsvm", is_text=True),
)
ANY_FORMAT = f"a {', '.join(f.name for f in FORMATS[:-1])} or {FORMATS[-1].name} file"
