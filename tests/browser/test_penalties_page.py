import pandas as pd
from playwright.sync_api import expect

from pu_core import compare_penalties, make_task, read_table
from tests.penalties.made_up import frame


def upload(page, label, path):
    box = page.locator("[data-testid=stFileUploader]", has_text=label)
    box.locator("input[type=file]").set_input_files(path)


def download(page, name, folder):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).click()
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    return path


def test_from_an_upload_to_a_decision_new_rows_and_a_report(page, url, tmp_path):
    markup = "</script><img src=x>"
    rows, new = (frame(seed=seed).rename(columns={"a": markup}) for seed in (0, 1))
    rows.to_csv(mine := tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    new.drop(columns="label").to_csv(next_month := tmp_path / "next.csv", index=False)
    expected = compare_penalties(make_task(read_table(mine)), miss_cost=10)

    page.goto(f"{url}/penalties")
    upload(page, "Upload your table", mine)
    expect(page.get_by_text("mine.csv: 300 rows")).to_be_visible()
    page.get_by_role("spinbutton").fill("10")
    page.keyboard.press("Enter")
    expect(page.get_by_text(expected.verdict)).to_be_visible()
    upload(page, "Rows to score", next_month)
    expect(page.get_by_text("of the 300 rows of next.csv")).to_be_visible()
    scored = pd.read_csv(download(page, "Download all 300 rows", tmp_path))
    assert list(scored.pu_flag) == list(expected.predict(next_month).pu_flag)
    report = download(page, "Download the report", tmp_path)

    for fold, text in ("boundaries", "A projection"), ("another ratio", "Cross-validation picks"):
        expect(page.get_by_text(text)).to_have_count(0)
        page.locator("summary", has_text=fold).click()
        expect(page.get_by_text(text)).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function(
        "document.querySelector('[data-testid=stTable] table').getBoundingClientRect().right <= 345"
    )

    page.context.set_offline(True)
    page.goto(report.as_uri())
    page.emulate_media(media="print")
    page.wait_for_function("() => document.getElementById('chart').naturalWidth > 0")
    expect(page.get_by_text(expected.advice)).to_be_visible()
    expect(page.locator("td", has_text=markup).first).to_be_visible()
    expect(page.locator("img")).to_have_count(1)


def test_no_old_numbers_or_old_C_linger_and_test_warnings_come_once(page, url, tmp_path):
    frame(n=20_000, d=10).to_csv(slow := tmp_path / "slow.csv", index=False)
    rows = frame(n=100)
    rows.to_csv(mine := tmp_path / "mine.csv", index=False)
    rows.assign(label=["maybe", *rows.label[1:]]).to_csv(test := tmp_path / "test.csv", index=False)
    page.goto(f"{url}/penalties")
    upload(page, "Upload your table", slow)
    expect(page.get_by_text("slow.csv: 20,000 rows")).to_be_visible()
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_text("Fitting the three rules").wait_for()
    assert pd.read_csv(download(page, "Results", tmp_path)).C_pos[0] == 10

    upload(page, "Upload your table", mine)
    expect(page.get_by_text("mine.csv: 100 rows")).to_contain_text("C = 1. Scored")
    upload(page, "Test file", test)
    warning, scores = page.get_by_text("are also training rows"), page.get_by_test_id("stTable")
    expect(page.get_by_text("100 rows of the test file")).to_be_visible()
    assert warning.bounding_box()["y"] < scores.bounding_box()["y"]
    expect(page.get_by_text("“maybe”")).to_have_count(1)
