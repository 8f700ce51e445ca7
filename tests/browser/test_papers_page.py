from playwright.sync_api import expect


def test_the_chart_shows_every_value_at_phone_width(page, url):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{url}/papers")
    labels = page.get_by_role("figure", name="Points of accuracy gained").locator(".bartext")
    expect(labels).to_have_count(6)
    expect(labels.filter(has_text="21.4")).to_be_visible()
    for label in labels.all():
        box = label.bounding_box()
        assert box["height"] > 10 and 0 < box["x"] < 390 - box["width"]
