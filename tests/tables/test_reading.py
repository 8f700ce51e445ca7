"""Untidy files give the values that their authors meant."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from pu_core.tables import make_task, read_table

BODY = "".join(f"{i % 7}.5,{'abc'[i % 3]}{'abc'[i % 3]},{i % 2}\n" for i in range(12))
CLEAN = "x,kind,label\n" + BODY


def read(text, **choices):
    return read_table(text.encode(), **choices)


def column(cells, name="v", separator=";", **choices):
    """Read cells as the second column of a table."""
    lines = [f'k{separator}"{cell}"' for cell in cells]
    table = read("\n".join([f"key{separator}{name}", *lines]), **choices)
    return table.columns[1], [note for note in table.notes if note.warning]


def names(table):
    return [c.name for c in table.columns]


@pytest.mark.parametrize(
    "text",
    [
        "Survey of 2024\n\n" + CLEAN,
        "Survey,,\nexported 1 May 2024, by us,\n,,\n" + CLEAN,
        "Year,2024\nSite,North\n" + CLEAN,
        "# made by a logger, v2\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "X1,X2,Y\n" + CLEAN,
        "Measures,,Outcome\n" + CLEAN,
        "x,kind,label\n(kg),,\n" + BODY,
        "x,kind,label\n$,-,-\n" + BODY,
        CLEAN + "\nSource: our own survey\n",
        CLEAN + "Total,,6\n",
        CLEAN.replace("3.5,aa,1\n", "3.5,aa,1\nx,kind,label\n"),
        CLEAN.replace("3.5,aa,1\n", "3.5,aa,1\n# second batch\n"),
        CLEAN.replace("3.5,aa,1\n", "3.5,aa,1\n\n   \n,,\n"),
        CLEAN.replace("\n", ",\n"),
        "x,kind,label\n" + BODY.replace("\n", ",\n"),
        "x,kind,label,\n" + BODY.replace("1\n", "1,\n"),
        "," + CLEAN.replace("\n", "\n,"),
    ],
)
def test_what_surrounds_the_table_is_left_out(text):
    table = read(text)
    pd.testing.assert_frame_equal(table.cells, read(CLEAN).cells)
    assert table.n_rows == 12
    assert table.notes or text.count("\n") == CLEAN.count("\n")


@pytest.mark.parametrize(
    ("text", "expected", "rows"),
    [
        ("a,b\n1,2", ["a", "b"], 1),
        ("a\n1\n2\n", ["a"], 2),
        ("a,b\n0.5,pending\n1.5,7\n2.5,8\n3.5,9\n", ["a", "b"], 4),
        (" a | b\n---+---\n 1 | x\n 2 | y\n 3 | y\n(3 rows)\n", ["a", "b"], 3),
        ("1,2\n3,4\n", ["column 1", "column 2"], 2),
        ("name,town\nAnn,Leeds\nBo,York\n", ["name", "town"], 2),
        ("Title\nA note\nAnother\na,b\n1,2\n3,4\n", ["a", "b"], 2),
        ("u,p\nv,q\nu,q\nv,p\n", ["column 1", "column 2"], 4),
        ("?,u,1\n3,v,0\n4,u,1\n", ["column 1", "column 2", "column 3"], 3),
        ("1.5,2.5,\n3.5,1.5,1\n4.5,0.5,\n", ["column 1", "column 2", "column 3"], 3),
        ("0,1,2\n0.5,0.7,1\n0.1,0.9,0\n", ["0", "1", "2"], 2),
        ("1,2,3,class\n5,5,1,0\n2,9,4,1\n", ["1", "2", "3", "class"], 2),
        (
            ",1940,1945,1950\ntea,22,44,59\noil,10,15,29\n",
            ["column 1", "1940", "1945", "1950"],
            2,
        ),
        ("land,2021,2022\nPeru,5.5,1\nChad,2.5,4\n", ["land", "2021", "2022"], 2),
        (
            "400,450,500,class\n.1,.5,.2,a\n.3,.2,.4,b\n.1,.1,.3,a\n",
            ["400", "450", "500", "class"],
            3,
        ),
        (" a , a,a (2),,b\n1,2,3,4,5\n", ["a", "a (3)", "a (2)", "column 4", "b"], 1),
        (",x\n0,1.5\n1,2.5\n", ["column 1", "x"], 2),
        ('"x","y"\n"r1",1,2\n"r2",3,4\n"r3",5,6\n', ["column 1", "x", "y"], 3),
        ('a, b\n1, "x, y"\n2, "z"\n', ["a", "b"], 2),
        ("a;b\n1,5;2,5\n3,5;4,5\n", ["a", "b"], 2),
        ("a, kg;b\n1,5;2,5\n3,5;4,5\n", ["a, kg", "b"], 2),
        ("1,5;2,5;0\n3,5;4,5;1\n", ["column 1", "column 2", "column 3"], 2),
        ("1,5\t2,5\n3,5\t4,5\n", ["column 1", "column 2"], 2),
        ("who,size\nO'Neil,5\" pipe\n'tis,6\" pipe\nD'Arcy,none\n", ["who", "size"], 3),
        ("a,tags\n1,x|y|z\n2,x|z|y\n3,z|y|x\n", ["a", "tags"], 3),
    ],
)
def test_header_and_separator_are_found_in_tiny_tables(text, expected, rows):
    table = read(text)
    assert (names(table), table.n_rows) == (expected, rows)


def test_a_file_that_splits_evenly_two_ways_is_reported():
    text = "a,b;1\nc,d;2\ne,f;3\n"
    assert [note.option for note in read(text).notes if note.warning] == ["separator"]
    assert read(text, separator=";").columns[1].mean == 2
    assert [c.mean for c in read("a, kg;b, cm\n1,5;2,5\n3,5;4,5\n").columns] == [2.5, 3.5]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "style",
    [
        {},
        {"quotechar": "'"},
        {"quoting": csv.QUOTE_ALL},
        {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"},
    ],
)
def test_text_written_by_pythons_csv_module_comes_back(separator, style):
    cells = ["a, b; c|d\te", 'say "no", twice', "it's", "two\nlines", "C:\\temp", "plain"]
    rows = [[str(i), cell] for i, cell in enumerate(cells)]
    csv.writer(text := io.StringIO(), delimiter=separator, **style).writerows([["n", "t"], *rows])
    assert read(text.getvalue()).cells.to_numpy().tolist() == rows


def test_every_reading_choice_can_be_overridden():
    assert names(read(CLEAN, header=0)) == ["column 1", "column 2", "column 3"]
    assert read(CLEAN, header=2).n_rows == 11
    assert names(read("  a   b\n 1  22\n", separator=" ")) == ["a", "b"]
    assert names(read_table("ж,b\n1,2".encode("cp1251"), encoding="cp1251")) == ["ж", "b"]
    assert read(CLEAN, kinds={"X": "category"}).columns[0].kind == "category"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Zürich", "€", "°C", "“q”", "±²", "µg"])
def test_odd_characters_do_not_sway_the_encoding(word, encoding):
    assert read_table(f"a,b\n{word},1\n".encode(encoding)).cells["a"][0] == word


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25", "1,234"], [1.5, 2.25, 1.234]),
        (["1.234,5", "12.000", "7"], [1234.5, 12000, 7]),
        (["1,234.5", "12,000", "1,23,456"], [1234.5, 12000, 123456]),
        (["1 234,5", "1\u202f000", "2'500"], [1234.5, 1000, 2500]),
        (["$1,200.50", "-$3", "($4.25)", "5 €", "USD 6"], [1200.5, -3, -4.25, 5, 6]),
        (["12%", "7.5 %", "-1%"], [12, 7.5, -1]),
        (["−2.5", "3-", "+4", "1E3", "１２"], [-2.5, -3, 4, 1000, 12]),
        (["70 kg", "81.5 kg"], [70, 81.5]),
        (["1", "", "NA", "?", "-", " n/a ", "#N/A", "None"], [1] + [np.nan] * 7),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    found, warnings = column(cells)
    assert (found.kind, warnings) == ("number", [])
    np.testing.assert_array_equal(found.values, values)
    assert found.missing == np.isnan(values).sum()
    assert found.mean == pytest.approx(np.nanmean(values))


def test_a_number_with_two_readings_is_reported_and_can_be_settled():
    found, (warning,) = column(["1,234", "5,678"], separator=",")
    assert list(found.values) == [1234, 5678]
    assert "“1,234” in row 2" in warning and warning.option == "decimal"
    found, warnings = column(["1,234", "5,678"], separator=",", decimal=",")
    assert (list(found.values), warnings) == ([1.234, 5.678], [])


def test_other_columns_settle_the_decimal_mark():
    table = read("a;b\n1.234;0,5\n5.678;1,25\n")
    assert list(table.columns[0].values) == [1234, 5678]
    assert not table.notes


def test_a_late_oddity_is_not_missed_by_the_fast_path():
    found, _ = column(["7"] * 600 + ["1.234", "2,5"])
    assert list(found.values[-2:]) == [1234, 2.5]


def test_a_stray_word_among_numbers_is_reported_with_its_row():
    found, (warning,) = column([*range(20, 60, 2), "about 7"])
    assert (found.kind, found.missing) == ("number", 1)
    assert "“about 7” in row 22" in warning


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-25", "2024/3/25", "25/03/2024", "3/25/24", "25.03.2024", "25-Mar-24"],
        *["25 March 2024", "Mar 25, 2024", "Monday, March 25th, 2024", "25MAR2024", "20240325"],
        *["2024-Mar-25", "25MAR2024:00:00:00", "2024年3月25日", "2024-03-24 19:00 -0500"],
        *["2024-03-25T00:00:00.000Z", "2024-03-25 05:30:00+05:30", "3/25/2024 12:00 AM"],
    ],
)
def test_dates_in_the_usual_spellings(cell):
    found, warnings = column([cell, ""], name="date")
    assert (found.kind, found.missing, warnings) == ("date", 1, [])
    assert found.values[0] == pd.Timestamp("2024-03-25").timestamp()


def test_day_and_month_are_settled_by_any_cell_or_else_reported():
    february, january = (pd.Timestamp(day).timestamp() for day in ("2024-02-01", "2024-01-02"))
    assert column(["01/02/2024", "13/02/2024"])[0].values[0] == february
    assert column(["01/02/2024", "02/13/2024"])[0].values[0] == january
    _, (warning,) = column(["01/02/2024", "03/04/2024"])
    assert warning.option == "dates" and "1 February 2024" in warning
    found, warnings = column(["01/02/2024", "03/04/2024"], dates="month-first")
    assert (found.values[0], warnings) == (january, [])


@pytest.mark.parametrize(
    ("name", "cells", "kind", "reason"),
    [
        ("region", ["NA", "EU", "None"] * 10, "category", None),
        ("children", ["0", "1", "2", "3+"] * 10, "category", None),
        ("network", ["3G", "4G", "5G"] * 10, "category", None),
        ("version", ["1.2.10", "1.3.11"] * 10, "category", None),
        ("range", ["12 and 14", "5 to 10", "1-2-3"] * 10, "category", None),
        ("customerID", range(500, 560, 2), "id", "an identifier"),
        ("ticket", [f"T{i}" for i in range(30)], "id", "an identifier"),
        ("account", [f"{7 * i:05}" for i in range(30)], "id", "an identifier"),
        ("store_id", [1, 2, 3] * 10, "number", None),
        ("paid", range(30_000, 90_000, 2_000), "number", None),
        ("price index", range(100, 190, 3), "number", None),
        ("remark", [f"called back on day {i}" for i in range(30)], "text", None),
        ("same", ["5"] * 30, "number", "constant"),
        ("ticked", ["x", ""] * 15, "category", None),
        ("nothing", [""] * 30, "category", "empty"),
    ],
)
def test_kinds(name, cells, kind, reason):
    found, _ = column(cells, name)
    assert (found.kind, found.reason) == (kind, reason)


def test_none_and_na_stay_categories_while_case_and_padding_merge():
    found, _ = column(["None", "NA", "Mild", " mild ", "Mild", "mild.", ""])
    assert (list(found.values.categories), found.missing) == (["Mild", "NA", "None"], 1)


def test_the_first_sheet_of_any_size_is_read_and_another_can_be_chosen(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"about": ["cover"]}).to_excel(book, sheet_name="Cover", index=False)
        frame = pd.DataFrame({"a": [1.234] * 9, "b": "1,5"})
        frame.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)
    table = read_table(path)
    assert (table.found["sheet"], table.found["header"]) == ("Data", 4)
    assert [c.mean for c in table.columns] == pytest.approx([1.234, 1.5])
    assert "“Cover”" in table.notes[0]
    assert names(read_table(path, sheet=" cover")) == ["about"]


def test_csv_spectrum(shared):
    files = sorted((shared / "csv-spectrum" / "csvs").iterdir())
    assert len(files) == 11
    for path in files:
        expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes())
        assert read_table(path).cells.to_dict("records") == expected, path.name


@pytest.mark.parametrize(
    ("file", "rows", "label", "positive", "positives"),
    [
        ("adult.csv", 32_561, "column 15", ">50K", 7_841),
        ("bank-additional.csv", 4_119, "y", "yes", 451),
        ("banknote_authentication.csv", 1_372, "column 5", "1", 610),
        ("spambase.data", 4_601, "spam", "1", 1_813),
        ("mushrooms.csv", 8_124, "type", "p", 3_916),
        ("HTRU_2.csv", 17_898, "class", "1", 1_639),
        ("breast-cancer-wisconsin.data", 699, "column 11", "4", 241),
        ("credit.csv", 1_000, "default", "2", 300),
        ("default-of-credit-card-clients.xlsx", 30_000, "default payment next month", "1", 6_636),
    ],
)
def test_public_tables_need_no_option(shared, file, rows, label, positive, positives):
    task = make_task(read_table(shared / "tables" / file))
    assert (len(task.y), task.label, task.positive) == (rows, label, positive)
    assert task.y.sum() == positives
    # Two files use codes, and the third has no header to name its identifier.
    doubts = {"adult.csv": "“99999”", "bank-additional.csv": "“999”"}
    doubts["breast-cancer-wisconsin.data"] = "left out as an identifier"
    warnings = [note for note in task.table.notes if note.warning]
    assert [doubts[file] in note for note in warnings] == [True] * (file in doubts)
    assert "ID" not in task.features


def test_a_last_row_that_only_looks_like_a_footer_is_kept():
    ratings = ["average"] + ["good", "bad"] * 20 + ["average"]
    assert read("rating,n\n" + "".join(f"{r},1\n" for r in ratings)).n_rows == 42
    assert read("town,known\n" + "Leeds,1\n" * 5 + "Newcastle upon Tyne,\n").n_rows == 6


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Who,Do you smoke?,Gender\n,Response,Response\n", ["Who", "Do you smoke?", "Gender"]),
        ("Who,Do you smoke?,Gender\n,Pick one,Pick one\n", ["Who", "Do you smoke?", "Gender"]),
        ("Who,Habits,Gender\n,Smokes at home,Response\n", ["Who", "Habits", "Gender"]),
        ("Who,Tell us,\n,Smokes,Gender\n", ["Who", "Smokes", "Gender"]),
        ("Who,Mother,Father\nNumber,Said,Said\n", ["Who", "Mother", "Father"]),
        ("Who,Smokes,Gender\n---,------,------\n", ["Who", "Smokes", "Gender"]),
        (
            "Q0,Q1,Q2\nWho,Smokes,Gender\n{ImportId:QID0},{ImportId:QID1},{ImportId:QID2}\n",
            ["Who", "Smokes", "Gender"],
        ),
    ],
)
def test_a_second_row_of_headings_is_not_data(head, expected):
    table = read(head + "101,Yes,Male\n102,No,Female\n103,No,Male\n104,Yes,Male\n")
    assert (names(table), table.n_rows) == (expected, 4)


def test_names_are_taken_from_both_rows_of_a_survey():
    table = read("Who,Before,,After,,Gender\n,A,B,A,C,Response\n7,1,2,3,4,M\n9,2,1,4,3,F\n")
    assert names(table) == ["Who", "Before: A", "B", "After: A", "C", "Gender"]


def test_an_early_row_with_a_word_among_rising_numbers_is_data():
    rows = "".join(f"{i},{1000 + 7 * i}.5,{['1', '2', '3+', '1'][i % 4]}\n" for i in range(40))
    table = read("id,spend,plan\n" + rows)
    assert (names(table), table.n_rows) == (["id", "spend", "plan"], 40)


def test_quotation_marks_in_a_tab_separated_file_may_be_plain_text():
    cells = ["soon", '"never closed', "a prize", 'call "now"', '"Hi" she said']
    table = read("label\tmessage\n" + "".join(f"ham\t{cell}\n" for cell in cells))
    assert list(table.cells["message"]) == cells
    assert read('a\tb\n1\t"two\nlines"\n2\tx\n').cells["b"][0] == "two\nlines"


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *[("Омск", "cp1251"), ("да", "cp1251"), ("Ж", "cp1251"), ("Омск", "koi8_r")],
        *[("Wrocław", "cp1250"), ("České", "cp1250"), ("Αθήνα", "cp1253"), ("北京", "gbk")],
    ],
)
def test_another_code_page_is_refused_until_it_is_named(word, encoding):
    data = f"town,n\n{word},1\n".encode(encoding)
    with pytest.raises(ValueError, match="name its encoding, such as") as raised:
        read_table(data)
    assert raised.value.option == "encoding"
    assert read_table(data, encoding=encoding).cells["town"][0] == word


@pytest.mark.parametrize("words", ["Conceição 5°C £3", "«très» À l'été", "¿qué? ¡sí!", "täällä µg"])
def test_western_text_is_read_with_a_note(words):
    table = read_table(f"town,n\n{words},1\n".encode("cp1252"))
    assert table.cells["town"][0] == words
    assert [(note.option, note.warning) for note in table.notes] == [("encoding", False)]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["09:30", "14:05", "0:00"], [34_200, 50_700, 0]),
        (["9:30 AM", "12:15 am", "12:00:30 PM", "1:00pm"], [34_200, 900, 43_230, 46_800]),
        (["36:00:00", "-0:01:30", "2 days 01:00:00"], [129_600, -90, 176_400]),
        (["45:10", "1:02:03", "1:23.5"], [2_710, 3_723, 83.5]),
        (["1h 30m", "45 min", "PT2H", ""], [5_400, 2_700, 7_200, np.nan]),
    ],
)
def test_durations_and_times_of_day_are_seconds(cells, seconds):
    for kinds in (None, {"v": "number"}):
        found, warnings = column(cells, kinds=kinds)
        assert (found.kind, warnings) == ("number", [])
        np.testing.assert_array_equal(found.values, seconds)


def test_a_year_of_two_digits_is_never_far_ahead():
    year = pd.Timestamp.now().year
    found, (warning,) = column([f"16MAR{(year + 13) % 100:02}", f"21JAN{(year + 1) % 100:02}"])
    assert list(pd.to_datetime(found.values, unit="s").year) == [year - 87, year + 1]
    assert "two digits" in warning


def test_marks_after_numbers_are_dropped_with_a_note():
    table = read("weight,label\n50.5,0\n57.5*,1\n58.5 **,0\n59.5†,1\n60[2],0\n")
    assert list(table.columns[0].values) == [50.5, 57.5, 58.5, 59.5, 60]
    assert "“57.5*” in row 3" in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["1", "#DIV/0!", "2"], "1 spreadsheet error: “#DIV/0!” in row 3"),
        (["yes", "no", "#VALUE!"], "1 spreadsheet error: “#VALUE!” in row 4"),
        (["North", "North", "North Total", "South"], "row 4 as totals of other rows"),
        (["5%", "0.07", "9%"], "fractions beside percentages"),
        ([f"{i} {'kg' if i % 2 else 'lb'}" for i in range(30)], "is mostly digits"),
        ([*range(5, 45, 2), 480], "row 22 as totals of other rows"),
    ],
)
def test_what_could_mislead_is_a_warning(cells, said):
    _, (warning,) = column(cells)
    assert said in warning


@pytest.mark.parametrize(
    ("name", "form", "kind"),
    [
        ("v", "the parcel came {0} days late", "text"),
        ("v", "PUMP {0} MAKES A LOUD NOISE WHEN IT STARTS UP", "text"),
        ("v", "see https://example.org/{0} for the prize that you won", "text"),
        ("jobTitle", "Senior Engineer {1}", "text"),
        ("v", "Ann {1}son", "id"),
        ("v", "{1}son, Mrs. John Bradley (Florence Briggs)", "id"),
        ("full_name", "maria de la {1}", "id"),
        ("v", "{1}@example.org", "id"),
        ("v", "ann {1}son <ann@example.org>", "id"),
        ("v", "https://example.org/{0}", "id"),
        ("v", "{0} mill road, little {1}ham", "id"),
        ("v", "+44 20 7946 09{0}", "id"),
        ("phone", "20794609{0}", "id"),
        ("calls_by_phone", "{2}", "number"),
        ("uv_idx", "{2}", "number"),
    ],
)
def test_prose_and_counts_are_kept_while_people_places_and_codes_are_not(name, form, kind):
    cells = [form.format(10 + i, chr(65 + i % 26) + "ae"[i // 26], 3 * i % 87) for i in range(40)]
    found, _ = column(cells, name)
    assert (found.kind, found.reason is None) == (kind, kind != "id")
    if kind == "text":
        assert list(found.values) == cells


def test_dates_that_lost_their_format_are_pointed_out_and_can_be_restored():
    text = "n,joined\n" + "".join(f"1,{45376.5 + i}\n" for i in range(12))
    assert [note.option for note in read(text).notes] == ["kinds"]
    restored = read(text, kinds={"joined": "date"}).columns[1]
    assert restored.values[0] == pd.Timestamp("2024-03-25 12:00").timestamp()
