"""A visitor's table in the real app."""

import gzip
import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from pages.routes import ROUTES

ODD_NAME = "**x** <b>y</b> $a$ ![](/seen.png) %{x} :red[z] `q`"


def table(first="size", label="label", values=("yes", "no"), rows=90):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 3 == 0
    columns = {first: rng.normal(size=rows) + 2 * y, "side": rng.choice(["left", "right"], rows)}
    return pd.DataFrame(columns | {label: np.where(y, *values)}).to_csv(index=False).encode()


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def upload(page, name, content):
    expect(box(page, "Label column")).to_be_visible()
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def box(page, label):
    current = page.get_by_test_id("stSidebar").locator("[data-stale=false]")
    return current.get_by_role("combobox", name=label)


def choose(page, label, option):
    settle(page)
    box(page, label).click()
    page.get_by_role("option", name=option).click()


def go_to(page, name):
    route = ROUTES[name]
    if route.group:
        page.get_by_test_id("stHeader").get_by_role("button", name=route.group).click()
    links = page.locator("[data-testid=stTopNavLink], [data-testid=stTopNavDropdownLink]")
    links.filter(has_text=route.label).click()
    expect(page.get_by_role("heading", name=ROUTES[name].title)).to_be_visible()


def saved(frame, writer, **options):
    getattr(frame, writer)(buffer := io.BytesIO(), index=False, **options)
    return buffer.getvalue()


def open_columns(page):
    settle(page)
    page.get_by_role("button", name="Columns", exact=True).click()
    expect(page.get_by_role("button", name="Reset the roles")).to_be_in_viewport()


def role(page, column):
    return page.get_by_role("combobox", name=f"Role of {column}", exact=True)


def test_a_table_and_its_choices_outlast_a_reload_and_stay_private(page, context, url):
    page.goto(f"{url}/penalties")
    upload(page, "mine.csv", table())
    expect(box(page, "Table")).to_have_value("mine.csv")
    choose(page, "Label column", "side")
    expect(box(page, "Positive value")).not_to_have_value("yes (30 rows)")

    go_to(page, "find")
    expect(box(page, "Label column")).to_have_value("side")
    go_to(page, "penalties")
    expect(box(page, "Table")).to_have_value("mine.csv")
    expect(box(page, "Label column")).to_have_value("side")

    expect(page).to_have_url(f"{url}/penalties?upload=1")
    page.reload()
    expect(box(page, "Table")).to_have_value("mine.csv")
    expect(box(page, "Label column")).to_have_value("side")

    with context.new_page() as other:
        other.goto(page.url)
        expect(other.get_by_text("This view is of an uploaded table")).to_be_visible()
        assert "mine.csv" not in other.content()

    upload(page, "photo.csv", b"\x89PNG\r\n\x1a\n")
    expect(page.get_by_text("The file is an image")).to_be_visible()
    expect(box(page, "Label column")).to_have_value("side")

    upload(page, "mine.csv", table(first="weight"))
    expect(box(page, "Label column")).to_have_value("label")
    expect(page.get_by_text("The file is an image")).to_be_hidden()


def test_a_corrected_file_keeps_the_choices_and_settings_of_the_one_before(penalties):
    page, description = penalties, penalties.locator(".st-key-description")
    upload(page, "fixed.csv", table())
    expect(description).to_contain_text("fixed.csv: 90 rows")
    choose(page, "Label column", "side")
    expect(description).to_contain_text("where “side”")
    expect(page.get_by_text("Boosted trees fail too")).to_be_visible()
    page.get_by_test_id("stSidebar").get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile("upload=1&C="))
    address = page.url
    upload(page, "fixed.csv", table(rows=120))
    expect(description).to_contain_text("fixed.csv: 120 rows. Predicting the rows where “side”")
    choose(page, "Label column", "label")
    expect(description).to_contain_text("fixed.csv: 120 rows. Predicting the rows where “label”")
    settle(page)
    assert page.url == address


def test_names_that_look_like_markup_show_as_written(penalties):
    page = penalties
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    content = table(ODD_NAME, "__label__", ("*a*", "<i>b")) + b"oops,left,*a*\n"
    upload(page, "**t**.csv", content)
    expect(box(page, "Label column")).to_have_value("__label__")
    expect(box(page, "Positive value")).to_have_value("*a* (31 rows)")
    expect(page.get_by_role("alert").filter(has_text="oops")).to_contain_text(ODD_NAME)
    open_columns(page)
    expect(role(page, ODD_NAME)).to_have_value("number")
    page.get_by_text("How the file was read").click()
    expect(page.get_by_text("**t**.csv: 91 rows, 3 columns")).to_be_visible()
    settle(page)
    assert not [address for address in asked if "seen.png" in address]


def test_a_leak_is_left_out_and_on_top_and_quick_changes_of_role_all_count(penalties):
    page = penalties
    frame = pd.read_csv(io.BytesIO(table()))
    frame.insert(0, "reason", frame["label"].map({"yes": "moved", "no": None}))
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(90, 4))).add_prefix("x")
    upload(page, "leaky.csv", saved(noise.join(frame), "to_csv"))
    expect(box(page, "Table")).to_have_value("leaky.csv")
    open_columns(page)
    names = page.locator(".columns .name")
    expect(names).to_contain_text(["label", "reason", "size"])
    expect(role(page, "reason")).to_have_value("left out")

    for name in "x0", "x1", "x2":
        role(page, name).select_option("left out")
    expect(page.locator(".columns .unused")).to_have_count(4)
    page.get_by_role("button", name="Undo").click()
    expect(role(page, "reason")).to_have_value("category")

    for name in "size", "x3":
        names.filter(has_text=name).get_by_role("checkbox").check()
    page.get_by_role("button", name="Use only these 2").click()
    expect(role(page, "side")).to_have_value("left out")
    page.get_by_role("button", name="Reset the roles").click()
    expect(role(page, "x0")).to_have_value("number")
    expect(page).to_have_url(re.compile(r"\?upload=1$"))


def test_a_question_stands_in_place_of_the_verdict_until_it_is_answered(penalties):
    page, rng = penalties, np.random.default_rng(0)
    frame = pd.DataFrame({"first": rng.choice(["a", "b"], 90), "size": rng.normal(size=90)})
    upload(page, "two.csv", saved(frame.assign(last=rng.choice(["c", "d"], 90)), "to_csv"))
    expect(page.get_by_text("Which column is the outcome?")).to_be_in_viewport()
    expect(page.locator(".picture")).to_have_count(0)
    page.locator(".st-key-question").get_by_role("button", name="first").click()
    expect(page.locator(".st-key-description")).to_contain_text("where “first” is")


def test_an_address_opens_a_view_and_follows_it(page, url):
    page.goto(f"{url}/penalties?table=wine&label=class&positive=class_0&C=10&miss_cost=-1")
    expect(box(page, "Positive value")).to_have_value("class_0 (59 rows)")
    expect(page.get_by_text("no valid value for miss_cost")).to_be_visible()
    choose(page, "Positive value", "class_1")
    expect(page).to_have_url(f"{url}/penalties?table=wine&label=class&positive=class_1&C=10")


def test_a_second_files_refusal_is_on_the_screen_and_its_sheet_is_by_its_box(penalties):
    page = penalties
    rows = pd.read_csv(io.BytesIO(table(rows=120)))
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        rows[:90].to_excel(writer, sheet_name="April", index=False)
        rows[90:].to_excel(writer, sheet_name="May", index=False)
    upload(page, "book.xlsx", book.getvalue())
    expect(box(page, "Table")).to_have_value("book.xlsx")
    page.get_by_text("Score on a test file").click()
    test = page.get_by_test_id("stFileUploader").filter(has_text="Test file").locator("input")
    settle(page)
    test.set_input_files({"name": "bad.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"})
    expect(page.get_by_text("Could not use bad.csv")).to_be_in_viewport()
    settle(page)
    test.set_input_files({"name": "book.xlsx", "mimeType": "text/csv", "buffer": book.getvalue()})
    expect(page.get_by_text("Using book.xlsx, sheet “May”")).to_be_visible()
    expect(box(page, "Sheet").last).to_have_value("May")


def test_unlike_formats_and_a_table_large_enough_to_be_sampled(penalties):
    page = penalties
    frame = pd.read_csv(io.BytesIO(table()))
    libsvm = "".join(f"{int(row.label == 'yes')} 1:{row.size}\n" for row in frame.itertuples())
    files = {
        "a.xlsx": saved(frame, "to_excel"),
        "d.tsv.gz": gzip.compress(saved(frame, "to_csv", sep="\t")),
        "e.svm": libsvm.encode(),
    }
    for name, content in files.items():
        upload(page, name, content)
        expect(page.locator(".st-key-description")).to_contain_text(f"{name}: 90 rows")
    upload(page, "large.csv", table(rows=60_000))
    expect(page.locator(".st-key-description")).to_contain_text("large.csv: 60,000 rows")
    expect(page.get_by_text("a sample of 50,000 of 60,000")).to_be_visible()
