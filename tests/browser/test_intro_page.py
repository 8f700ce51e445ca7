import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.kit.printing import printed

PHONE = {"width": 390, "height": 720}
CATCH_DOWNLOADS = """() => {
  window.saved = [];
  HTMLAnchorElement.prototype.click = async function () {
    saved.push(new Uint8Array(await (await fetch(this.href)).arrayBuffer()).join());
  };
}"""


def test_one_button_leads_through_the_story_to_the_free_play(page, url):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}/intro")
    button, result = page.locator(".intro [name=act]"), page.locator(".intro .result")
    expect(button).to_be_visible()
    for words in ["all 100", "PU learning", "outvoted", "Elkan", "subtler", "the gap stops it"]:
        expect(result).to_be_empty()
        expect(page.get_by_role("slider")).to_have_count(0)
        button.evaluate("button => { button.click(); button.click(); }")  # the second skips ahead
        expect(result).to_contain_text(words)
        expect(result).to_be_in_viewport(ratio=1)
        expect(page.locator(".story .stage")).to_be_in_viewport(ratio=1)
        if words == "outvoted":
            expect(page).to_have_url(re.compile("step=3&.*done=1"))
        # A held Enter repeats before the page has hidden the button.
        presses = 5 if words == "the gap stops it" else 1
        button.evaluate("(button, n) => { while (n--) button.click(); }", presses)
    expect(page).to_have_url(re.compile("step=7&"))
    expect(page.locator("[data-learner=naive] strong")).to_contain_text("F1 0.0")


def test_the_link_and_the_code_keep_the_round_and_the_story_gets_its_room_back(page, url):
    page.goto(f"{url}/intro?step=7&shape=rings&labelled=0.1&tau=0.7&round=3")
    expect(page.locator(".free-play .reading")).to_have_text("Round 3")
    page.get_by_role("slider", name="Margin τ").press("ArrowRight")
    expect(page).to_have_url(re.compile("tau=0.75&.*round=8"))
    f1 = page.locator("[data-learner=pmpu] strong")
    last = f1.inner_text()
    page.get_by_role("slider", name="Round").press("Home")
    expect(page).to_have_url(re.compile("round=0"))
    assert f1.inner_text() != last == "F1 0.12"  # exactly 0.125, rounded as Python prints it
    assert f1.inner_text() in printed(page.locator(".python pre").text_content())[-1]

    # Playwright's Firefox driver hangs on two downloads of one name, so the page catches them.
    page.evaluate(CATCH_DOWNLOADS)
    page.get_by_role("button", name="Save PNG").evaluate("one => { one.click(); one.click(); }")
    page.wait_for_function("saved.length === 2")
    files = (bytes(map(int, text.split(","))) for text in page.evaluate("saved"))
    first, second = (Image.open(io.BytesIO(file)) for file in files)
    assert first.tobytes() == second.tobytes()
    page.get_by_role("button", name="Hidden", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()


def test_drawn_points_are_learned_and_the_link_keeps_them(page, url):
    page.goto(f"{url}/intro?step=7&shape=drawn")
    expect(page.locator(".advice")).to_contain_text("at least 10 of each class")
    stage = page.locator("[data-learner=pmpu] .stage")
    for brush, y in [("positives", 40), ("negatives", 160)]:
        page.locator(".sketching").get_by_text(brush).click()
        stage.hover(position={"x": 30, "y": y})
        page.mouse.down()
        stage.hover(position={"x": 240, "y": y})
        page.mouse.up()
    tally = page.locator("[data-learner=pmpu] .tally")
    expect(tally).to_contain_text("hidden; 0 false alarms")
    page.wait_for_url(lambda address: "_n" in address)
    page.get_by_role("button", name="Clear").click()
    expect(tally).to_be_empty()

    page.locator(".learners").focus()
    for key in ["p", "Shift+ArrowRight", "n", "ArrowUp"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("drawing=p1y0_n1.2y0.2$"))
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_text("Your points are kept")).to_be_visible()
    expect(page).to_have_url(re.compile("shape=moons.*drawing=p1y0_n1.2y0.2$"))


def test_a_finger_scrolls_up_and_down_and_draws_sideways(browser, url, pytestconfig):
    if pytestconfig.getoption("firefox"):
        pytest.skip("the swipes are sent by Chromium's own protocol")
    with browser.new_context(viewport=PHONE, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{url}/intro?step=7&shape=drawn&drawing=n0y0")
        expect(page.locator(".advice")).to_contain_text("sideways")
        stage, screen = page.locator("[data-learner=pmpu] .stage"), phone.new_cdp_session(page)

        stage.scroll_into_view_if_needed()

        def swipe(across, down):
            x, y = 100, stage.bounding_box()["y"] + 150
            for i, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
                points = [] if kind == "touchEnd" else [{"x": x + across * i, "y": y + down * i}]
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        swipe(25, 0)
        expect(page).to_have_url(re.compile("drawing=n0y0_p"))
        before = stage.bounding_box()["y"]
        swipe(0, -25)
        page.wait_for_timeout(300)
        assert stage.bounding_box()["y"] < before - 50
        page.get_by_role("button", name="Undo").click()
        expect(page).to_have_url(re.compile("drawing=n0y0$"))
