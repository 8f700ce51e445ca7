import re

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import f1_score

from pu_core import make_task, read_table, retrain_pmpu


def test_the_pictures_numbers_and_the_download_are_pythons(page, url, sent):
    page.goto(f"{url}/your-margin?table=wine&round=0")
    tau, guard = (
        page.get_by_role("slider", name="Margin τ"),
        page.get_by_role("switch", name="Guard"),
    )
    expect(page.get_by_text("166 unlabelled rows")).to_be_visible()  # It opens in practice mode.
    expect(page.locator("table")).to_contain_text("Elkan-Noto")
    page.wait_for_selector("[data-test-script-state=notRunning]")

    page.get_by_role("button", name="Play", exact=True).click()
    before, box = sent(), tau.bounding_box()
    page.mouse.move(box["x"] + 0.75 * box["width"], middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.27 * box["width"], middle)
    expect(page.get_by_text("25% quantile")).to_be_visible()
    expect(page.locator(".playback .reading")).not_to_have_text(re.compile(r"Round [0-3]$"))
    assert sent() == before
    page.mouse.up()
    page.get_by_role("slider", name="Round").fill("12")
    guard.uncheck()
    expect(page).to_have_url(re.compile(r"tau=0.25&guard=0&round=12"))

    # Another share of known positives keeps the picture's settings.
    page.get_by_role("tab", name="Take it away").click()
    page.get_by_label("Positives to hide").click()
    page.get_by_role("option", name="Hide 90%").click()
    task = make_task(read_table("example:wine"))
    rows = retrain_pmpu(task, tau_quantile=0.25, n_rounds=12, guard=False, hide=0.9)
    pool = rows[rows.pu_given != "known"]
    f1 = f1_score(pool["class"] == "class_2", pool.pu_flag.astype(bool))
    expect(page.locator("code", has_text="n_rounds=12")).to_contain_text("guard=False, hide=0.9")
    expect(page.locator(".merit")).to_have_text(f"{pool.pu_flag.sum()} flagged, true F1 {f1:.2f}")
    for given, count in pool.pu_given.value_counts().items():
        expect(page.locator(f"[data-count='{given}'] b")).to_have_text(f"{count:,}")
    with page.expect_download() as download:
        page.get_by_role("button", name="round 12, τ at 25%, unguarded").click()
    assert download.value.suggested_filename.endswith("round-12-tau-25-unguarded.csv")
    assert list(pd.read_csv(download.value.path()).pu_given) == list(rows.pu_given)

    page.get_by_text("Practice mode").click()
    expect(page.locator(".merit")).to_have_text(re.compile(r"^\d+ flagged$"))
    expect(page.locator(".lanes")).to_contain_text("130 unlabelled rows")
    expect(page.get_by_label("Reveal the truth")).to_be_hidden()
