"""What is particular to workbooks, archives, Parquet, ARFF and LIBSVM."""

import datetime
import gzip
import io
import re
import sys
import zipfile
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import python_calamine as calamine
import xlwt

from pu_core import InputError
from pu_core.plumbing.file_formats import FORMATS
from pu_core.tables import limits, read_table
from pu_core.tables.formats import grid
from pu_core.tables.formats.libsvm import parse_libsvm
from pu_core.tables.reading.table import describe

ROWS = [["size", "fraud"], *([i + 0.5, "yes" if i < 3 else "no"] for i in range(6))]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def zipped(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def warnings_of(table):
    return [note for note in table.notes if note.warning]


def test_a_new_format_is_one_entry_and_one_module(monkeypatch):
    def read(data, choices):
        return grid.read_frame(pd.read_feather(io.BytesIO(data)))

    module = SimpleNamespace(recognises=lambda data: data.startswith(b"ARROW1"), read=read)
    monkeypatch.setitem(sys.modules, "pu_core.tables.formats.feather", module)
    monkeypatch.setitem(FORMATS, "Feather", "feather")
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_feather(file := io.BytesIO())
    assert read_table(file.getvalue()).columns[0].mean == 3


def test_merged_cells_hold_their_value_but_a_merged_title_or_note_is_no_row():
    book = workbook([["Claims"], *ROWS, [], ["Source: our own records"]])
    for block in ("A1:B1", "B3:B5", "B6:B8", "A10:B10"):
        book.active.merge_cells(block)
    assert list(read_table(saved(book)).columns[1].values) == ["yes"] * 3 + ["no"] * 3


def test_merged_cells_in_the_older_formats():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, (size, _) in enumerate(ROWS):
        sheet.write(i, 0, size)
    for top, bottom, word in ((0, 0, "fraud"), (1, 3, "yes"), (4, 6, "no")):
        sheet.write_merge(top, bottom, 1, 1, word)
    assert list(read_table(saved(book)).columns[1].values) == ["yes"] * 3 + ["no"] * 3
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).assign(n=1).set_index(["fraud", "size"])
    frame.to_excel(file := io.BytesIO(), engine="odf")
    table = read_table(file.getvalue())
    assert list(table.columns[0].values) == ["yes"] * 3 + ["no"] * 3
    assert read_table(file.getvalue(), as_written=table.notes[0].undo).columns[0].missing == 4


@pytest.mark.parametrize("fault", [KeyError, RuntimeError, calamine.MergedCellsNotLoaded])
def test_a_fault_of_ours_is_not_called_damage(fault, monkeypatch):
    monkeypatch.setattr("pu_core.tables.formats.workbook._check_xlsx", Mock(side_effect=fault))
    with pytest.raises(fault):
        read_table(saved(workbook(ROWS)))


def test_what_a_library_cannot_do_is_not_called_damage(monkeypatch):
    data = bytearray(zipped(t=b"a,b\n1,2\n"))
    data[data.index(b"PK\x01\x02") + 10] = 9  # Deflate64
    with pytest.raises(InputError, match=r"zipfile library.*may well be sound"):
        read_table(bytes(data))
    monkeypatch.setattr(pq, "ParquetFile", Mock(side_effect=pa.ArrowNotImplementedError("codec")))
    with pytest.raises(InputError, match=r"pyarrow library.*“codec”"):
        read_table(pd.DataFrame({"a": [1]}).to_parquet())


@pytest.mark.parametrize(
    ("sheets", "column", "said"),
    [(5, 255, "“1”.*down to cell IV65536"), (9, 40, "larger than the limit")],
)
def test_stray_cells_in_an_xls_file_are_refused_before_it_is_opened(
    sheets, column, said, monkeypatch
):
    book = xlwt.Workbook()
    for sheet in map(book.add_sheet, map(str, range(sheets))):
        sheet.write(0, 0, "x")
        sheet.write(65_535, column, "x")
    monkeypatch.delattr(calamine, "CalamineWorkbook")
    with pytest.raises(InputError, match=said):
        read_table(saved(book))


def test_errors_and_formulas_without_values_are_named():
    book = workbook(ROWS)
    book.active["B4"], book.active["A3"], book.active["A5"] = "#REF!", "=1+1", "=A2"
    table = read_table(saved(book))
    formulas, error = warnings_of(table)
    assert "2 formulas" in formulas and "A3" in formulas and "“#REF!” in row 4" in error
    assert [c.missing for c in table.columns] == [2, 1]


def test_formulas_that_were_all_saved_as_0_are_missing():
    book = workbook([["a", "b"], [1, "=A2"], [2, "=A3"]])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for value, warned in ((b"<v>0</v>", True), (b"<v>5</v>", False)):
        data = zipped(
            **{name: re.sub(rb"<v ?/>|<v></v>", value, xml) for name, xml in parts.items()}
        )
        table = read_table(data)
        assert (table.columns[1].missing, len(warnings_of(table))) == (2 * warned, warned)
        assert not read_table(data, as_written=["formulas"]).columns[1].missing


def test_numbers_typed_as_text_follow_the_sheets_decimal_mark():
    rows = [["count", "price", "true"], [987, "1,5", 1.234], ["1.234", "2,25", 5.678]]
    assert [c.values[1] for c in read_table(saved(workbook(rows))).columns] == [1234, 2.25, 5.678]


def test_a_workbooks_times_and_an_impossible_date():
    rows = [[datetime.time(9, 30), datetime.timedelta(hours=26 + i), 3e6] for i in range(3)]
    book = workbook([["start", "wait", "until"], *rows])
    book.active["C2"].number_format = "yyyy-mm-dd"
    means = [c.mean for c in read_table(saved(book)).columns]
    assert means == [9.5 * 3600, 27 * 3600, 3e6]


@pytest.mark.parametrize("cell", ["XFD1000000", "Z900"])
def test_a_far_cell_on_another_sheet_does_not_matter(cell):
    book = workbook(ROWS)
    notes = book.create_sheet("Notes", 0)
    notes["A1"] = notes[cell] = "x"
    table = read_table(saved(book))
    assert (table.n_rows, warnings_of(table)) == (6, [])
    assert "sheet “Sheet”" in describe(table)


def ods(*rows):
    """Each row is how often it repeats, and its cells as pairs of a repeat and a text."""
    cell = '<table:table-cell table:number-columns-repeated="{}" {}</table:table-cell>'
    xml = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">'
        + "".join(
            cell.format(n, f'office:value-type="string"><text:p>{text}</text:p>' if text else ">")
            for n, text in cells
        )
        + "</table:table-row>"
        for times, *cells in rows
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}
    parts["content.xml"] = f'<table:table table:name="R&amp;D">{xml}</table:table>'
    return zipped(**parts, **{"META-INF/manifest.xml": "<manifest/>"})


def test_a_stray_cell_is_left_out_or_else_named():
    book = workbook(ROWS)
    book.active["A9000"] = "see you"
    assert read_table(saved(book)).n_rows == 6
    book.active["T1"], book.active["B1048576"] = "last", " "
    with pytest.raises(InputError, match="down to cell B1048576, and across to T1"):
        read_table(saved(book))
    rows = (1, (1, "a"), (79, "b")), (3, (80, "7"), (944, "")), (1_048_571, (1024, ""))
    assert read_table(ods(*rows)).n_rows == 3
    with pytest.raises(InputError, match=r"“R&D”.*down to cell C1048576, and across to CB4"):
        read_table(ods(*rows, (1, (2, ""), (1, "x"))))


def with_shared_text(text, rows):
    """openpyxl may write each text in its cell, where a spreadsheet points to one copy."""
    with zipfile.ZipFile(io.BytesIO(saved(workbook(ROWS)))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    cells = (f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, rows))
    sheet = f"<worksheet><sheetData>{''.join(cells)}</sheetData></worksheet>"
    parts["xl/worksheets/sheet1.xml"] = sheet
    return zipped(**parts | {"xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>"})


def test_a_long_text_in_every_row_is_refused_before_it_is_copied():
    text, rows = "word " * 20_000, 3_000
    for data in with_shared_text(text, rows), ods((rows, (1, text))):
        with pytest.raises(InputError, match="repeated text"):
            read_table(data)
    with limits.at_most(200_000):
        short = with_shared_text("a category, though one of forty letters", 1_500)
        assert read_table(short, header=0).n_rows == 1_499
    coded = pa.DictionaryArray.from_arrays(np.zeros(rows, "i4"), [text])
    for column in coded, pa.ListArray.from_arrays(np.arange(rows + 1), coded):
        pq.write_table(pa.table({"t": column}), file := io.BytesIO(), store_schema=False)
        before = pa.total_allocated_bytes()
        with limits.at_most(2**20), pytest.raises(InputError, match="repeated text") as raised:
            read_table(file.getvalue())
        # The traceback keeps alive whatever had been read.
        assert raised.tb and pa.total_allocated_bytes() - before < rows * len(text) / 20


def test_choosing_between_two_full_sheets_is_a_warning():
    book = workbook(ROWS)
    book.copy_worksheet(book.active).title = "test"
    assert [note.option for note in warnings_of(read_table(saved(book)))] == ["sheet"]
    assert not read_table(saved(book), sheet="test").notes


@pytest.mark.parametrize("content", [b"size,fraud\n1.5,yes\n2.5,no\n", saved(workbook(ROWS[:3]))])
def test_a_zip_of_one_table_is_that_table(content):
    parts = {"d/": "", "d/t": content, "__MACOSX/d/._t": "x", "README.txt": "About"}
    assert list(read_table(zipped(**parts)).cells) == ["size", "fraud"]


@pytest.mark.parametrize(
    "pack",
    [
        lambda: gzip.compress(b"a,b\n" + b"1,2\n" * 50_000),
        lambda: zipped(t=b"a,b\n" + b"1,2\n" * 50_000),
        lambda: saved(workbook([["x" * 1000, 1]] * 3 + [[1] * 50] * 100)),
        lambda: pd.DataFrame({"a": ["x" * 100] * 2_000}).to_parquet(),
    ],
    ids=["gzip", "zip", "xlsx", "parquet"],
)
def test_a_lower_limit_bounds_the_unpacked_size_for_one_read(pack):
    data = pack()
    assert len(data) < 100_000
    with limits.at_most(100_000), pytest.raises(InputError, match="unpacked, is larger"):
        read_table(data)
    assert read_table(data).n_rows > 100


def test_parquet_keeps_its_types():
    columns = {
        "version": pa.array(["1.1", "1.10", "2.0"]).dictionary_encode(),
        "agent": ["007", "7", "70"],
        "wait": pa.array([0, 90, None], pa.duration("s")),
        "start": pa.array([datetime.time(0, 1)] * 3),
        "until": pa.array([datetime.datetime(9999, 12, 31), None, None], pa.timestamp("ms")),
        "price": pa.array([1.234, 2, 3]).cast(pa.decimal128(6, 3)),
        "tags": [[1], [1, 2], None],
    }
    pq.write_table(pa.table(columns), file := io.BytesIO(), use_deprecated_int96_timestamps=True)
    version, agent, wait, start, until, price, tags = read_table(file.getvalue()).columns
    assert list(version.values) == ["1.1", "1.10", "2.0"]
    assert list(agent.values) == ["007", "7", "70"]
    assert (wait.mean, wait.missing, start.mean, price.values[0]) == (45, 1, 60, 1.234)
    assert until.values.astype("datetime64[s]")[0] == np.datetime64("9999-12-31")
    assert (tags.kind, tags.missing) == ("category", 1)


def test_a_long_parquet_file_in_several_groups():
    n = 60_000
    towns = np.repeat(["Ayr", "Bath", None, " ayr"], n // 4)
    frame = pd.DataFrame({"town": towns, "who": [*(f"C{i}" for i in range(1, n)), "?"]})
    town, who = read_table(frame.to_parquet(row_group_size=25_000)).columns
    assert town.values.value_counts().to_dict() == {"Ayr": 30_000, "Bath": 15_000}
    assert (town.missing, who.kind, who.missing) == (15_000, "id", 1)


def test_arff_gives_its_declared_names_and_kinds():
    text = (
        "% About\n@RELATION r\n@ATTRIBUTE 'leaf size' REAL\n@attribute town {'St Ives, Fife',Ayr}\n"
        "@attribute class{0,1}\n\n@DATA\n1.500, 'St Ives, Fife', 0\n% more\n?, Ayr, 1\n2, Ayr, 1\n"
    )
    table = read_table(text.encode())
    found = [(c.name, c.kind, c.missing) for c in table.columns]
    assert found == [("leaf size", "number", 1), ("town", "category", 0), ("class", "category", 0)]
    assert (table.columns[0].mean, table.columns[1].values[0]) == (1.75, "St Ives, Fife")
    assert list(table.row_numbers) == [8, 10, 11]


def test_libsvm_column_j_is_index_j():
    X, y = parse_libsvm(b"# about\n+1 1:2 3:.5\n\n-1 2:4 # why\n")
    assert (X.toarray().tolist(), y.tolist()) == ([[0, 2, 0, 0.5], [0, 0, 4, 0]], [1, -1])
    assert X.indices.dtype == np.int32


def test_libsvm_files_that_count_from_0_and_from_1_are_reported():
    zero, one = (read_table(b"1 %d:1 %d:2\n0 %d:3\n" % (i, i + 1, i) * 5) for i in (0, 1))
    assert "from 0 and this one from 1" in warnings_of(one.aligned(zero))[0]
    assert "from 1 and this one from 0" in warnings_of(zero.aligned(one))[0]
    rare = read_table(b"1 0:1 1:1\n" + b"0 1:1 2:1\n" * 99)
    assert not zero.aligned(zero).notes and not one.aligned(rare).notes
