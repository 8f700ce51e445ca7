import json

import pytest
from playwright.sync_api import expect

from benchmarks.one_c_or_two import on_screen
from pu_core.paths import ROOT

FAR_POINT = "positives=30&negatives=60&positive_spread=0.9&negative_spread=0.9&edits=p6.8y0"
RELEASED = json.loads((ROOT / "tests/released/db807cc/recorded.json").read_bytes())["links"]


def open_playground(page, url, query):
    page.goto(f"{url}/one-c-or-two?{query}")
    page.wait_for_selector(".playground[data-ready][aria-busy=false]")


def ratio_of(page, rule):
    return page.locator(f"tr[data-rule={rule}] td").first


def test_the_picture_follows_a_drag_and_C_with_no_server_call(page, url, sent):
    open_playground(page, url, FAR_POINT)
    ratio, canvas = ratio_of(page, "density"), page.locator(".playground .stage canvas")
    before = ratio.inner_text()
    page.mouse.move(*on_screen(page, 6.8, 0))
    page.mouse.down()
    calls = sent()
    page.mouse.move(*on_screen(page, 2.5, 0))
    expect(ratio).not_to_have_text(before)
    page.wait_for_timeout(400)
    assert float(ratio.inner_text()) < float(before)
    assert sent() == calls
    page.mouse.up()
    page.wait_for_url(lambda address: "edits=p2." in address)

    drawn = canvas.evaluate("canvas => canvas.toDataURL()")
    page.get_by_role("slider", name="C, the price").hover(position={"x": 4, "y": 14})
    calls = sent()
    page.mouse.down()
    expect(page.locator(".working")).to_contain_text("C+ = 0.01")
    page.wait_for_timeout(400)
    assert canvas.evaluate("canvas => canvas.toDataURL()") != drawn
    assert sent() == calls
    page.mouse.up()
    page.wait_for_url(lambda address: "C=0.01" in address)
    after = ratio.inner_text()
    page.reload()
    expect(ratio).to_have_text(after)


def test_a_released_link_shows_its_numbers_and_can_be_watched_solving(page, url):
    query = "kernel=rbf&C=10&rule=free&ratio=5&seed=4&edits=d3_n1.5y-2"
    open_playground(page, url, query)
    shown = page.locator("tr[data-rule] td:is(:nth-child(2), :last-child)").all_inner_texts()
    recorded = RELEASED[f"/one-c-or-two?{query}"]["numbers"]
    assert list(map(float, shown)) == pytest.approx(recorded, abs=0.005)

    page.get_by_role("button", name="Watch it solve").click()
    page.get_by_role("button", name="Step", exact=True).click()
    words = page.locator(".watching p")
    expect(page.locator("[name=play]")).to_have_text("Play")
    step = int(words.inner_text().split()[1].rstrip("."))
    page.get_by_role("button", name="Step", exact=True).click()
    expect(words).to_contain_text(f"Step {step + 1}. A and B")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save image").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_edits_by_pointer_and_keys_outlast_a_slider_and_can_be_undone(page, url):
    open_playground(page, url, "positives=1&negatives=4&edits=d0_d1_p6y3")
    x, y = on_screen(page, 6, 3)
    page.mouse.click(x - 9, y)  # near enough to drag the point, but a click adds another
    expect(ratio_of(page, "count")).to_have_text("1.5")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="deletes").click()
    page.mouse.click(x, y)
    expect(page.locator(".playground .hint")).to_contain_text("Add a positive")
    page.locator(".playground .stage").focus()
    for key in ["p", "Shift+ArrowRight", "Shift+ArrowRight"]:
        page.keyboard.press(key)
    page.get_by_role("slider", name="Positives").first.press("ArrowRight")
    # The deleted negative is one place further on.
    page.wait_for_url(lambda address: address.endswith("edits=d0_d2_p2y0"))
    expect(ratio_of(page, "count")).to_have_text("1.5")
