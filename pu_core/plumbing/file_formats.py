"""The formats that ``read_table`` takes. The command's help names them without loading pandas."""

FORMATS = ("CSV", "Excel", "ODS", "Parquet", "ARFF", "LIBSVM")
ANY_FORMAT = f"a {', '.join(FORMATS[:-1])} or {FORMATS[-1]} file"
