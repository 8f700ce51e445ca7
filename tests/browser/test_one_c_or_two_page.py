import json

import pytest
from playwright.sync_api import expect

FAR_POINT = "positives=30&negatives=60&positive_spread=0.9&negative_spread=0.9&edits=p6.8y0"


def open_playground(page, address):
    page.goto(address)
    page.wait_for_selector(".playground[data-ready]")
    return page.locator("tr[data-rule=density] td").first


def on_screen(page, x, y):
    stage = page.locator(".playground .stage")
    box, frame = stage.bounding_box(), json.loads(stage.get_attribute("data-frame"))
    margin, (left, right), (bottom, top) = frame["margin"], frame["x"], frame["y"]
    across = (x - left) / (right - left) * (frame["width"] - margin["l"] - margin["r"])
    down = (top - y) / (top - bottom) * (frame["height"] - margin["t"] - margin["b"])
    return box["x"] + margin["l"] + across, box["y"] + margin["t"] + down


def test_dragging_a_point_changes_the_ratio_and_the_link_reopens_it(page, url):
    ratio = open_playground(page, f"{url}/one-c-or-two?{FAR_POINT}")
    before = ratio.inner_text()
    page.mouse.move(*on_screen(page, 6.8, 0))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 2.5, 0))
    expect(ratio).not_to_have_text(before)
    page.mouse.up()
    after = ratio.inner_text()
    assert float(after) < float(before)
    page.wait_for_url(lambda address: "edits=p2." in address)
    expect(open_playground(page.context.new_page(), page.url)).to_have_text(after)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_deleting_a_class_gives_a_hint_and_the_keyboard_mends_it(page, url, kernel):
    link = f"positives=1&negatives=4&edits=d0_p6y3&kernel={kernel}"
    open_playground(page, f"{url}/one-c-or-two?{link}")
    page.get_by_role("button", name="deletes").click()
    page.mouse.click(*on_screen(page, 6, 3))
    expect(page.locator(".playground .hint")).to_contain_text("Add a positive")
    page.locator(".playground .stage").focus()
    for key in ["p", "Shift+ArrowRight", "Shift+ArrowRight", "p"]:
        page.keyboard.press(key)
    expect(page.locator("tr[data-rule=count] td").first).to_have_text("2")
    page.wait_for_url(lambda address: address.endswith("edits=d0_p2y0_p0y0"))
