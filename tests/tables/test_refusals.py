"""Each kind of bad input gets its own message, on one line."""

import bz2
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pu_core import InputError
from pu_core.tables import limits, make_task, read_table

GOOD = b"a,b,label\n" + b"".join(b"%d.5,%d,%d\n" % (i, i * i % 7, i % 2) for i in range(20))


def workbook(**cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(file)
    return file.getvalue()


def archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("train.csv", GOOD)
        zipped.writestr("test.csv", GOOD)
    return file.getvalue()


def parquet():
    return pd.read_csv(io.BytesIO(GOOD)).to_parquet()


def stata(version):
    pd.read_csv(io.BytesIO(GOOD)).to_stata(file := io.BytesIO(), version=version)
    return file.getvalue()


CASES = {
    "file is empty": b"\xef\xbb\xbf \n",
    "no cell holds anything": b",,\n,,\n",
    "header but no rows": b"a,b,label\n",
    "only one column": b"a b\n1 2\n3 4\n",
    "“label” has only one class, “1”": GOOD.replace(b",0\n", b",1\n"),
    "label column “label” is empty": GOOD.replace(b",0\n", b",\n").replace(b",1\n", b",\n"),
    "No column looks like a label": b"a,b\n" + b"".join(b"%d.5,%d.5\n" % (i, i) for i in range(99)),
    "No usable column.*“id” .an identifier.*“c” .constant": b"id,c,label\n1,5,0\n2,5,1\n3,5,0\n",
    "Row 5 has 4 cells where most rows have 3": GOOD.replace(b"\n3.5,", b"\n3,5,"),
    "Row 5 has 2 cells where most rows have 3": GOOD.replace(b"\n3.5,", b"\n"),
    "Row 21 has 1 cell where": GOOD[:-6],
    "Row 5 opens a quotation mark": GOOD.replace(b"3.5,2,1", b'3.5,2,"1'),
    "Row 6 opens a quotation mark": GOOD.replace(b"\n4.5", b'\n"4.5'),
    "“a” has an infinite value in row 5": GOOD.replace(b"\n3.5", b"\n-inf"),
    "“a” has an infinite value in row 6": GOOD.replace(b"\n4.5", b"\n1e999"),
    "Line 5 holds binary data": GOOD.replace(b"\n3.5", b"\n\0"),
    "cannot be read as UTF-8": b"\x81\x8d\x8f\x90\x9d",
    "is an image": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "in SPSS format.*Save its table as CSV": b"$FL2@(#) SPSS DATA FILE\0\0",
    "in Stata format, not a CSV": stata(114),
    "in Stata format": stata(118),
    "in SAS format, not a CSV": bytes(12) + bytes.fromhex("c2ea8160b31411cfbd920800"),
    "in SAS format": b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!",
    "in RIS format, not a CSV": b"\xef\xbb\xbfTY  - JOUR\r\nTI  - One, two\r\nER  - \r\n",
    "in RIS format": b"Provider: a library\n\nTY  - JOUR\nER  - \n",
    "is a PDF": b"%PDF-1.7\n",
    "is JSON": b'[{"a": 1}]',
    "is a web page": b"<!DOCTYPE html><html>",
    "ZIP archive holds “train.csv” and “test.csv”": archive(),
    "workbook or compressed file is damaged": workbook(A1=1)[:-200],
    "workbook is empty": workbook(),
    "down to cell XFD1000000": workbook(A1=1, XFD1000000=2),
    "Parquet file is damaged": parquet()[:-20],
    "compressed file is damaged": gzip.compress(GOOD)[:-12],
    "Row 2 has “1,3”.*a single numeric label": b"1 1:1\n1,3 2:1\n2,3 1:1 2:1\n",
    "Row 1 has “1,2”.*a single numeric label": b"1,2 1:1\n1,3 2:1\n",
    "ARFF file has no rows, or sparse": b"@relation r\n@attribute a real\n@data\n{0 1}\n",
    "declares 1 attribute": b"@relation r\n@attribute a real\n@data\n1,2\n",
    "Row 3 opens a quotation mark": b'k,v\na,x\nb,"open\nc,y\nd,say "z"\ne,w\n',
    "Row 2 opens a quotation mark": b'"k"\t"v"\n"a"\t"open\n"b"\t"y"\n"c"\t"z"\n',
    "limit of 2,000,000. Keep": b"1 1:1\r" * 2_000_200,
    "Row 3 has “2:x”": b"1 1:1\n-1 2:1\n1 2:x\n",
    "Row 2 has “1:1”.*rising indices": b"1 1:1\n-1 2:1 1:1\n",
    "Row 2 has “2:inf”.*finite values": b"1 1:1\n-1 2:inf\n",
    "“99999999999:1”.*up to 1,000,000": b"1 1:1\n-1 99999999999:1\n",
    "more columns than the limit of 5,000": b"1," * 5000 + b"1\n",
    "more rows than the limit of 2,000,000": b"1,2\n" * 2_000_200,
}


@pytest.mark.parametrize("message", CASES)
def test_the_message_names_the_cause(message):
    with pytest.raises(InputError, match=message) as raised:
        make_task(read_table(CASES[message]))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_the_size_limit_holds_after_unpacking(pack):
    with limits.at_most(2**20), pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_table(pack(GOOD * 10_000))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"header": 99}, "Row 99 is empty or not in the file"),
        ({"separator": ";;"}, "cannot separate"),
        ({"encoding": "klingon"}, "cannot be read as “klingon”.*such as cp1250"),
        ({"encoding": "utf-32"}, "cannot be read as “utf-32”"),
        ({"decimal": "x"}, "is not one of"),
        ({"kinds": {"z": "id"}}, "no column “z”. The columns are “a”, “b” and “label”"),
    ],
)
def test_a_bad_choice_says_which_it_was(choice, message):
    with pytest.raises(InputError, match=message) as raised:
        read_table(GOOD, **choice)
    assert raised.value.option in choice


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            read_table(path)


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(seed):
    rng = np.random.default_rng(seed)
    whole = [GOOD, b"1 1:1 3:.5\n-1 2:1\n" * 5, parquet(), workbook(A1="a", A2=1, B2=2)][seed]
    refused = 0
    for _ in range(25):
        data = np.frombuffer(whole, np.uint8).copy()
        data[rng.integers(len(data), size=3)] = rng.choice(list(b'",;\n\r:-e9 \xff'), 3)
        try:
            task = make_task(read_table(data.tobytes()))
        except InputError:
            refused += 1
        else:
            assert np.isfinite(task.encoder().fit_transform(task.X)).all()
    assert refused
