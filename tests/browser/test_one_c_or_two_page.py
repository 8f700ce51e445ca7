import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from benchmarks.one_c_or_two import on_screen
from pu_core.plumbing.paths import ROOT
from tests.browser.connection import Connection
from tests.browser.test_table_upload import go_to
from tests.kit.printing import numbers, printed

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


def test_a_released_link_shows_its_numbers_and_can_be_watched_solving(page, url):
    query = "kernel=rbf&C=10&rule=free&ratio=5&seed=4&edits=d3_n1.5y-2"
    open_playground(page, url, query)
    shown = page.locator("tr[data-rule] td:is(:nth-child(2), :last-child)").all_inner_texts()
    recorded = RELEASED[f"/one-c-or-two?{query}"]["numbers"]
    assert list(map(float, shown)) == pytest.approx(recorded, abs=0.005)
    code = printed(page.locator(".python pre").text_content())
    table = list(map(float, page.locator("tr[data-rule] td").all_inner_texts()))
    assert [n for line in code for n in numbers(line)[-4:]] == pytest.approx(table, abs=0.011)

    page.get_by_role("button", name="Watch it solve").click()
    page.get_by_role("button", name="Step", exact=True).click()
    words = page.locator(".watching p")
    expect(page.locator("[name=play]")).to_have_text("Play")
    step = int(words.inner_text().split()[1].rstrip("."))
    page.get_by_role("button", name="Step", exact=True).click()
    expect(words).to_contain_text(f"Step {step + 1}. A and B")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save SVG").click()
    image = ElementTree.parse(saved.value.path())
    assert len(image.findall(".//{*}polygon")) > 100  # the points, as vectors
    written = " ".join(text.text for text in image.findall(".//{*}text") if text.text)
    assert "Seed: 4 · C, the price of a mistake: 10 · Kernel: Curved" in written
    assert not re.search("Play|Undo|Stop watching|deletes", written)


def test_edits_by_pointer_and_keys_outlast_a_slider_and_can_be_undone(page, url):
    open_playground(page, url, "positives=1&negatives=4&edits=d0_d1_p6y3")
    x, y = on_screen(page, 6, 3)
    page.mouse.click(x - 9, y)  # near enough to drag the point, but a click adds another
    expect(ratio_of(page, "count")).to_have_text("1.5")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="deletes").click()
    page.mouse.click(x, y)
    expect(page.locator(".playground .hint")).to_contain_text("Add a positive")
    expect(page.locator(".playground .tip")).to_be_hidden()  # with no move, as after a tap
    page.locator(".playground .stage").focus()
    for key in ["p", "Shift+ArrowRight", "Shift+ArrowRight"]:
        page.keyboard.press(key)
    page.get_by_role("slider", name="Positives").first.press("ArrowRight")
    # The deleted negative is one place further on.
    page.wait_for_url(lambda address: address.endswith("edits=d0_d2_p2y0"))
    expect(ratio_of(page, "count")).to_have_text("1.5")


def test_a_preset_can_be_undone_and_the_last_card_leads_to_where_the_papers_meet(page, url):
    open_playground(page, url, "positives=5&edits=d1_n2y2")
    claim = page.locator(".playground .claim")
    page.get_by_role("slider", name="C, the price").press("ArrowRight")
    page.get_by_role("button", name="One outlier").click()
    expect(claim).to_contain_text("At C = 1000")
    expect(page).to_have_url(re.compile("positives=25&.*C=1000"))
    page.get_by_role("slider", name="C, the price").press("Home")
    expect(claim).to_be_empty()
    page.get_by_role("button", name="Undo").click()
    expect(page).to_have_url(re.compile("positives=5&.*C=3&.*edits=d1_n2y2$"))

    page.get_by_role("button", name="Guessed negatives swamp").click()
    sizes = page.locator(".intro .training p").first
    expect(sizes).to_be_in_viewport()
    expect(page.locator(".asked")).to_contain_text("PMPU retraining shrinks")
    page.get_by_role("slider", name="Round").fill("8")
    expect(sizes).to_have_text("Fits 10 positives, 203 negatives")
    page.get_by_label("Class weights").check()
    expect(page.locator("[data-learner=pmpu] strong")).to_have_text("F1 0.98")


def test_edits_during_a_dropped_connection_reach_the_address_and_then_the_server(page, url):
    def edit():
        page.locator(".playground .stage").press("p")
        expect(page).to_have_url(re.compile("edits=p0y0$"))

    connection = Connection(page)
    open_playground(page, url, "seed=1")
    connection.drop(until=edit)
    # Only the server remembers the settings across another page.
    go_to(page, "intro")
    page.wait_for_selector(".intro[data-ready]")
    go_to(page, "one_c_or_two")
    expect(page).to_have_url(re.compile("one-c-or-two.*seed=1&edits=p0y0$"))
