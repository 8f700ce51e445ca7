"""One table, written in many forms, gives one result."""

import bz2
import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
import xlwt

from pu_core.tables import make_task, read_table


def make_frame(rng, n=60):
    return pd.DataFrame(
        {
            "amount": np.where(rng.random(n) < 0.1, np.nan, rng.normal(900, 2000, n).round(2)),
            "visits": rng.integers(0, 5000, n),
            "town": rng.choice(["Zürich", "None", 'St "A", Fife', "a;b|c"], n),
            "joined": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
            "label": rng.random(n) < 0.3,
        }
    )


def write_text(frame, rng):
    """Spell the frame in one randomly drawn style. Returns the bytes and the style."""

    def pick(*options):
        style.append(options[rng.integers(len(options))])
        return style[-1]

    style = []
    marks = str.maketrans(",.", pick(",.", ".,", " ,"))
    money = pick("{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €")
    whole, gap = pick("{}", "{:,}"), pick("", "NA", "?", "-", "n/a")
    day = pick("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%b %d, %Y", "%d-%b-%Y")
    yes, no = pick(("1", "0"), ("+1", "-1"), ("Yes", "no"), ("TRUE", "false"), ("1", ""))
    rows = [
        [
            gap if np.isnan(row.amount) else money.format(row.amount).translate(marks),
            whole.format(row.visits).translate(marks),
            row.town,
            row.joined.strftime(day),
            rng.choice([str.lower, str.upper, " {} ".format])(yes if row.label else no),
        ]
        for row in frame.itertuples()
    ]
    if pick("header", "header", "none") == "header":
        padding = pick("{}", " {} ")
        rows.insert(0, [padding.format(name) for name in frame])
        if pick("index", "none") == "index":
            rows = [[i - 1 if i else "", *row] for i, row in enumerate(rows)]
        rows = pick([], [["Members"], []], [["Members, 2024", "", ""], ["Source", "us"]]) + rows
    rows.insert(30, pick([], [""] * len(rows[-1])))
    trailing = pick([], [""])
    text = io.StringIO(newline="")
    csv.writer(
        text,
        delimiter=pick(*",;\t|"),
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(row + trailing for row in rows)
    data = text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    return pick(bytes, gzip.compress, bz2.compress)(data), style


def write_xls(frame, file):
    book = xlwt.Workbook()
    sheet, as_date = book.add_sheet("Data"), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for i, row in enumerate([list(frame), *frame.astype(object).to_numpy()]):
        for j, cell in enumerate(row):
            if not pd.isna(cell):
                sheet.write(i, j, cell, *[as_date] * isinstance(cell, pd.Timestamp))
    book.save(file)


def assert_reads_as(data, frame, style=None):
    task = make_task(read_table(data))
    np.testing.assert_array_equal(task.y, frame["label"], err_msg=str(style))
    assert task.X.shape[1] == 4, style
    for (_, found), (_, written) in zip(task.X.items(), frame.items(), strict=False):
        np.testing.assert_array_equal(found.to_numpy(), written.to_numpy(), err_msg=str(style))


@pytest.mark.parametrize("seed", range(30))
def test_any_style_of_text(seed):
    rng = np.random.default_rng(seed)
    frame = make_frame(rng)
    data, style = write_text(frame, rng)
    assert_reads_as(data, frame, style)


@pytest.mark.parametrize(
    "write",
    [
        lambda frame, file: frame.to_excel(file, engine="openpyxl"),
        lambda frame, file: frame.to_excel(file, engine="odf", index=False),
        lambda frame, file: frame.astype({"town": "category"}).to_parquet(file, index=True),
        write_xls,
    ],
    ids=["xlsx", "ods", "parquet", "xls"],
)
def test_any_binary_format(write):
    frame, file = make_frame(np.random.default_rng(0)), io.BytesIO()
    write(frame, file)
    assert_reads_as(file.getvalue(), frame)
