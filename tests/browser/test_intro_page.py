from playwright.sync_api import expect


def test_one_button_leads_through_the_story_to_the_free_play(page, url):
    page.goto(f"{url}/intro")
    button, result = page.locator(".intro [name=act]"), page.locator(".intro .result")
    for words in ["all 100", "PU learning", "outvoted", "Elkan", "subtler", "the gap stops it"]:
        expect(result).to_be_empty()
        expect(page.get_by_role("slider")).to_have_count(0)
        button.click()
        expect(result).to_contain_text(words)
        button.click()

    naive = page.locator("[data-learner=naive] strong")
    expect(naive).to_contain_text("F1 0.0")
    page.get_by_role("slider", name="Share of positives labelled").press("End")
    expect(naive).not_to_contain_text("F1 0.0")
    page.wait_for_url(lambda address: "step=7" in address and "labelled=0.9" in address)
    page.get_by_role("slider", name="Round").press("Home")
    expect(page.locator(".intro output")).to_have_text("Start")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save image").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_drawn_points_are_learned_and_the_link_keeps_them(page, url):
    page.goto(f"{url}/intro?step=7&shape=drawn")
    expect(page.locator(".advice")).to_contain_text("at least 10 of each class")
    stage = page.locator("[data-learner=pmpu] .stage")
    for brush, y in [("positives", 40), ("negatives", 160)]:
        page.locator(".brushes").get_by_text(brush).click()
        stage.hover(position={"x": 30, "y": y})
        page.mouse.down()
        stage.hover(position={"x": 240, "y": y})
        page.mouse.up()
    tally = page.locator("[data-learner=pmpu] .tally")
    expect(tally).to_contain_text("hidden; 0 false alarms")
    page.wait_for_url(lambda address: "_n" in address)
    before = tally.inner_text()
    page.reload()
    expect(tally).to_have_text(before)
    page.get_by_role("button", name="Clear").click()
    expect(tally).to_be_empty()
