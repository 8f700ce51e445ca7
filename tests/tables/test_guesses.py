"""A guess that could change the answer is right, or else it is a warning."""

import numpy as np
import pandas as pd
import pytest

from pu_core.tables import read_table

RNG = np.random.default_rng(0)
AMOUNTS = RNG.lognormal(6, 1, 60).round(2)
AGES = RNG.integers(18, 80, 300)


def read(rows, **choices):
    text = pd.DataFrame(rows, dtype=object).to_csv(index=False, header=False)
    return read_table(text.encode(), **choices)


def column(cells, name="v", **choices):
    table = read([["k", name], *(["k1", cell] for cell in cells)], **choices)
    return table.columns[1], warnings_of(table)


def warnings_of(table):
    return [note for note in table.notes if note.warning]


@pytest.mark.parametrize(
    ("plus", "minus"),
    [
        ("{:.2f}", "{:.2f} CR"),
        ("{:,.2f} Dr", "{:,.2f} Cr"),
        ("${:,.2f}", "${:,.2f}DR"),
        ("{:.2f}", "CR {:.2f}"),
        ("Rs. {:,.2f}", "-Rs. {:,.2f}"),
        ("KSh {:,.2f}", "KSh -{:,.2f}"),
        ("R{:.2f}", "(R{:.2f})"),
        ("MX${:.2f}", "-MX${:.2f}"),
        ("RM{:.2f}", "-RM{:.2f}"),
        ("{:.2f} SEK", "-{:.2f} SEK"),
    ],
)
def test_amounts_with_a_mark_or_a_currency(plus, minus):
    signs = np.resize([1, 1, -1], 60)
    cells = [(plus if s > 0 else minus).format(a) for s, a in zip(signs, AMOUNTS, strict=True)]
    found, warnings = column(cells)
    np.testing.assert_array_equal(found.values, signs * AMOUNTS)
    assert not warnings


def test_what_only_resembles_a_sign_a_currency_or_a_duration():
    assert list(column(["450,-", "kr 12,-", "Rs.7/-", "3-"])[0].values) == [450, 12, 7, -3]
    for form in "E1{}.{:02}", "PT{}{}":
        assert column([form.format(i % 3, i % 4) for i in range(60)])[0].kind == "category"


@pytest.mark.parametrize(
    ("form", "warned"),
    [
        *[("{0}k", False), ("{0} {2}", True), ("~{0}", True), ("{1}/80", True), ("Tk {1}", True)],
        *[("C{1}", False), ("CR{1}", False), ("INV-2024-{1}", False), ("0{1}-77", False)],
    ],
)
def test_an_identifier_that_may_be_an_amount_is_a_warning(form, warned):
    cells = [form.format(a, int(a), "HS"[i % 2]) for i, a in enumerate(AMOUNTS)]
    found, warnings = column(cells)
    assert found.kind == ("number" if form == "{0}k" else "id")
    assert [f"“{cells[0]}” in row 2" in note for note in warnings] == [True] * warned
    assert not column(cells, "order_id")[1] and not column(cells, kinds={"v": "id"})[1]


def test_a_total_is_a_row_of_sums_and_not_a_chance_in_one_column():
    noise = np.random.default_rng(1).normal(0, 0.5, (20, 400)).round(1)
    names = [f"g{i}" for i in range(400)]
    assert np.isclose(noise[:-1].sum(axis=0), noise[-1]).sum() > 3
    assert not warnings_of(read([names, *noise]))
    assert read([names, *noise, noise.sum(axis=0).round(1)]).n_rows == 20
    assert not column(["Colgate Total", "Signal"] * 5)[1]


def test_early_rows_with_a_word_for_a_date_do_not_replace_the_header():
    days = ["Pending"] * 3 + [f"{i % 28 + 1}-Jun-2025" for i in range(57)]
    rows = [[day, f"SHOP {i} TOWN", AMOUNTS[i], "CR" * (i == 9)] for i, day in enumerate(days)]
    table = read([["Date", "Merchant", "Amount", ""], *rows])
    assert (table.found["header"], table.n_rows) == (1, 60)


def test_a_header_with_numbers_among_its_names_is_kept():
    rows = [[f"pr{i}_at", age, "AP"[i % 2], 3 * age] for i, age in enumerate(AGES)]
    assert read([["Accession", 2, "call", 1], *rows]).n_rows == 300
    assert read(rows).n_rows == 300
    table = read([["Accession", 50, "call", 99], *rows])
    assert table.n_rows == 300 and "Row 1 mixes names and values" in warnings_of(table)[0]


CUSTOMERS = [[f"C{i}", a, a + 1, "NS"[i % 2], "xy"[i % 3 > 0]] for i, a in enumerate(AGES[:40])]
NAMES = ["who", "age", "spend", "region", "plan"]


@pytest.mark.parametrize(
    "first",
    [
        ["C900", "", "", "West", "trial"],
        ["Zoe", "", "", "West", "trial"],
        ["an unnamed customer", "unknown yet", "no", "N", "x"],
        ["C900", "new", "new", "", ""],
        ["", "new", "new", "N", ""],
    ],
)
def test_a_first_row_without_numbers_is_no_second_heading(first):
    assert read([NAMES, first, *CUSTOMERS]).n_rows == 41


def test_a_row_that_is_left_out_but_could_be_data_is_a_warning():
    new = ["Zoe", "", "new", "West", "trial"]
    for rows in ([NAMES, new], [CUSTOMERS[0], NAMES]):
        table = read([*rows, *CUSTOMERS])
        (warning,) = warnings_of(table)
        assert (table.n_rows, warning.option) == (40, "header") and "If it is data" in warning
    assert read([NAMES, new, *CUSTOMERS], header=1).n_rows == 41
    for heading in (["", "years", "euros", "", ""], ["", "(years)", "", "(code)", ""]):
        assert not warnings_of(read([NAMES, heading, *CUSTOMERS]))


@pytest.mark.parametrize("classes", [["tumour", "normal"], [0, 1]])
@pytest.mark.parametrize("place", [1, 31])
def test_a_table_on_its_side_is_named(classes, place):
    values = np.random.default_rng(0).normal(8, 1, (30, 12)).round(2)
    rows = [["gene", *(f"S{i}" for i in range(12))], *([f"G{i}", *v] for i, v in enumerate(values))]
    assert not warnings_of(read(rows))
    rows.insert(place, ["class", *classes * 6])
    table = read(rows)
    assert f"Row {place + 1}, “class”" in warnings_of(table)[0]
    assert len(warnings_of(table)) <= 6
