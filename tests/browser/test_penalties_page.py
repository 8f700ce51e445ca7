import pandas as pd
from playwright.sync_api import expect
from sklearn.datasets import make_classification

from pu_core import compare_penalties, make_task, read_table


def test_upload_read_the_three_results_and_download(page, url, tmp_path):
    X, y = make_classification(400, 6, weights=[0.8], random_state=0)
    table = pd.DataFrame(X).add_prefix("x").assign(outcome=["yes" if v else "no" for v in y])
    table.to_csv(path := tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    expected = compare_penalties(make_task(read_table(path)))

    page.goto(f"{url}/penalties")
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_text(f"400 rows, {y.sum()} positive")).to_be_visible()
    for rule, scores in expected.to_dict()["rules"].items():
        row = page.locator("[data-testid=stTable] tr", has_text=rule)
        expect(row).to_contain_text(f"{scores['f1']:.3f} ±")
    expect(page.get_by_text("Cross-validation picks")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Your rows with predictions").click()
    rows = pd.read_csv(download.value.path())
    assert list(rows.density_prediction) == list(expected.predictions().density_prediction)
    expect(page.get_by_text(expected.verdict)).to_be_visible()
