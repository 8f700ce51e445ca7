"""The file formats that ``read_table`` takes, listed where the help needs no pandas to see them.

Each has a module in ``pu_core.tables.formats``, with ``recognises(data) -> bool`` and
``read(data, choices) -> Grid``. ``choices`` holds the options given to ``read_table``.
"""

#: In the order shown to users. They are tried from the last, since any text may pass for CSV.
FORMATS = {
    "CSV": "delimited",
    "Excel": "workbook",
    "ODS": "workbook",
    "Parquet": "parquet",
    "ARFF": "arff",
    "LIBSVM": "libsvm",
}
TEXT_FORMATS = {"CSV", "ARFF", "LIBSVM"}  # These get their ``data`` as UTF-8.
ANY_FORMAT = f"a {', '.join(list(FORMATS)[:-1])} or {list(FORMATS)[-1]} file"
