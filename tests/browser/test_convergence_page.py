import re

from playwright.sync_api import expect

from pages.convergence.runs import map_row
from pages.margin.experiment import Experiment


def test_the_map_catches_up_when_seen_and_then_follows_the_sidebar(page, url):
    def expect_map_for(seed):
        error = map_row(Experiment(seed=seed), 2, "size", 100)[0].error
        expect(table).to_have_attribute("aria-busy", "false")
        expect(table.get_by_role("button").first).to_have_text(f"{error:.0f}°")

    page.goto(f"{url}/convergence")
    table = page.locator("table[aria-busy]")
    expect_map_for(0)
    page.get_by_role("slider", name="Seed").press("End")
    expect(table).to_have_attribute("aria-busy", "true")
    table.scroll_into_view_if_needed()
    expect_map_for(999)
    page.get_by_role("slider", name="Seed").press("PageDown")
    expect(page).not_to_have_url(re.compile("seed=999"))
    expect_map_for(int(re.search(r"seed=(\d+)", page.url)[1]))
