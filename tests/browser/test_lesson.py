"""The teaching pages together: in the app, and as one file."""

import re
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from pages.lesson.export import PAGES, STUDIES
from pages.margin.experiment import Experiment, errors
from pages.routes import ROUTES
from tests.browser.test_table_upload import ODD_NAME, go_to, settle, table, upload


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_back_through_the_pages_shows_the_same_picture(page, url):
    page.goto(f"{url}/intro?step=3&done=1")
    expect(page.locator(".result")).to_contain_text("outvoted")
    address = page.url
    for name in list(PAGES)[1:]:
        go_to(page, name)
        link = PAGES[name].link
        query = urlencode(link.query(link.defaults))
        expect(page).to_have_url(f"{url}/{ROUTES[name].path}?{query}")
    for name in reversed(list(PAGES)[:-1]):
        page.go_back()
        expect(page.get_by_role("heading", name=ROUTES[name].title, level=1)).to_be_visible()
    expect(page.locator(".result")).to_contain_text("outvoted")
    expect(page).to_have_url(address)


@pytest.fixture(scope="module")
def lesson(context, url, tmp_path_factory):
    """The file, downloaded from the player at settings that no preset has."""
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    with context.new_page() as page:
        page.goto(f"{url}/?iterations=2&seed=5&speed=4&pinned=tau%3D1%26tilts%3D1_0.5")
        with page.expect_download(timeout=180_000) as download:
            page.get_by_role("button", name="Download the lesson").click(timeout=60_000)
        download.value.save_as(path)
    return path


@pytest.fixture
def offline(page, lesson):
    page.context.set_offline(True)
    page.goto(lesson.as_uri())
    page.wait_for_selector(".picture[data-ready]")
    return page


def expect_error(page, experiment, tau, iteration):
    error = errors(experiment, [tau])[0, iteration]
    expect(page.locator(".panel strong").last).to_have_text(f"{error:.{int(error < 9.95)}f}°")


def test_the_file_is_small_and_opens_on_the_players_settings_and_presets(offline, lesson):
    assert lesson.stat().st_size < 10e6
    expect(offline.get_by_text("Pinned: τ = 1.0")).to_be_visible()
    offline.get_by_role("slider", name="Margin τ").fill("1.5")
    button(offline, "Play").click()
    expect(offline).to_have_url(re.compile("iteration=2"))
    expect_error(offline, Experiment(iterations=2, seed=5), 1.5, 2)

    offline.get_by_role("slider", name="Noise in the band").press("ArrowRight")
    expect_error(offline, Experiment(noise=0.2), 1.5, 2)
    expect(offline.locator("#notice")).to_contain_text("needs the app")


def test_every_page_has_its_text_and_cards_and_saves_its_picture(offline):
    for name, described in PAGES.items():
        offline.get_by_role("link", name=ROUTES[name].label, exact=True).click()
        for section in described.sections:
            expect(offline.get_by_text(section.heading, exact=True)).to_be_visible()
        assert "$" not in offline.locator("main").text_content()
        for link in offline.get_by_role("link").all():
            assert link.get_attribute("href")[1:] in [*PAGES, *STUDIES]
        offline.get_by_text("Exercises", exact=True).click()
        button(offline, "↑ Set up the picture").first.click()
        asked, question = offline.locator(".asked"), described.exercises[0]
        button(asked, question.choices[question.right]).click()
        expect(asked).to_contain_text(f"Right. {question.why}")
        before = offline.url
        button(offline.locator(".guesses"), described.prompts[1].choices[0]).last.click()
        expect(offline).not_to_have_url(before)
        with offline.expect_download() as download:
            button(offline, "Save PNG").filter(visible=True).click()
        pixels = np.asarray(Image.open(download.value.path()).convert("RGB"))
        assert (pixels == (0x00, 0x9E, 0x73)).all(axis=-1).sum() > 500  # the learner's green
    expect(offline.locator("#notice")).to_be_empty()


def test_the_file_opens_a_link_as_the_app_does_or_says_why_not(offline, lesson):
    notice = offline.locator("#notice")
    offline.goto(f"{lesson.as_uri()}#margin?tau=1.0")
    expect(offline.get_by_text("Margin τ = 1.0")).to_be_visible()
    for query in ["map=size&failure=no-margin", "failure=no-margin", "map=noise"]:
        offline.goto(f"{lesson.as_uri()}#convergence?{query}")
        view = PAGES["convergence"].link.parse(dict(parse_qsl(query))).view
        expect(offline).to_have_url(re.compile(f"view={view}$"))
    expect(notice).to_be_empty()

    offline.get_by_role("slider", name="Starting angle").press("ArrowRight")
    expect(notice).to_contain_text("That needs the app")
    expect(offline).to_have_url(re.compile(r"\?map=noise&view=map$"))
    offline.goto(f"{lesson.as_uri()}#margin?tau=1.23")
    expect(notice).to_contain_text("no valid value for “Margin τ”")
    offline.goto(f"{lesson.as_uri()}#margin?seed=77")
    expect(notice).to_contain_text("differs in “Seed”")


def test_a_file_made_with_a_drawing_still_obeys_its_controls(page, url, tmp_path):
    page.goto(f"{url}/intro?step=7&shape=drawn&drawing=p1y1")
    with page.expect_download(timeout=180_000) as download:
        page.get_by_role("button", name="Download the lesson").click()
    download.value.save_as(tmp_path / "drawn.html")
    page.goto((tmp_path / "drawn.html").as_uri())
    button(page, "Rings").click()
    page.get_by_role("slider", name="Share of positives").press("End")
    expect(page).to_have_url(re.compile(r"\?shape=rings&labelled=0.9&step=7$"))
    button(page, "Reset").click()
    page.reload()
    button(page, "Draw your own").click()
    expect(page).to_have_url(re.compile("drawing=p1y1"))


def test_the_file_has_the_table_pages_on_an_example(offline, lesson):
    for name in STUDIES:
        offline.goto(f"{lesson.as_uri()}#{name}")
        expect(offline.locator(f".picture[data-ready].{name.replace('_', '-')}")).to_be_visible()
        expect(offline.locator("main")).to_contain_text("holds the table's rows")
        expect(offline.locator("pre")).to_contain_text("example:churn")
    offline.get_by_role("link", name="The margin", exact=True).click()
    expect(offline.get_by_role("slider", name="Noise in the band")).to_be_visible()


def test_a_visitors_table_goes_into_the_file_only_by_their_choice(page, url, tmp_path):
    def download():
        settle(page)
        with page.expect_download(timeout=180_000) as started:
            page.get_by_role("button", name="Download the lesson").click()
        started.value.save_as(path := tmp_path / "own.html")
        return path

    page.goto(f"{url}/penalties")
    upload(page, "wards.csv", table(ODD_NAME))
    expect(page.locator(".penalties[data-ready]")).to_contain_text(ODD_NAME)
    go_to(page, "intro")
    choice = page.get_by_text("Anyone who gets the file can then read its rows")
    expect(choice).to_contain_text("wards.csv")
    assert "wards.csv" not in download().read_text("utf-8")
    choice.click()
    expect(page.get_by_role("checkbox", name="Anyone who gets")).to_be_checked()
    page.wait_for_timeout(500)
    page.goto(f"{download().as_uri()}#penalties")
    expect(page.locator(".penalties[data-ready]")).to_contain_text(ODD_NAME)
    page.get_by_role("link", name="Try PMPU", exact=True).click()
    expect(page.locator("article:has(.your-margin[data-ready]) pre")).to_contain_text("wards.csv")


def test_a_failure_leads_to_the_player_and_back_in_a_frame(page, lesson):
    course = lesson.with_name("course.html")
    course.write_text(
        '<iframe src="lesson.html#convergence?failure=balanced" width=1100 height=680>'
    )
    page.context.set_offline(True)
    page.goto(course.as_uri())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Watch a typical run").click()
    expect(frame.get_by_text("positives lifted by τ")).to_be_visible()
    page.evaluate("history.back()")
    expect(frame.get_by_text("runs the wrong way")).to_be_visible()
