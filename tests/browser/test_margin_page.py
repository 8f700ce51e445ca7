import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from pages.margin.experiment import Experiment, draw_sample, errors, learn
from pages.margin.settings import LINK, PlayerSettings
from tests.browser.test_table_upload import go_to
from tests.kit.printing import printed


def open_player(page, address):
    page.goto(address)
    page.wait_for_selector(".player[data-ready]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pictures(page):
    return page.locator(".player .stage canvas").evaluate_all("all => all.map(c => c.toDataURL())")


def address_settings(page):
    return LINK.parse(dict(parse_qsl(urlsplit(page.url).query)))


def expect_errors(page, experiment, tau, iteration):
    found = [errors(experiment, [tau], band)[0, iteration] for band in (False, True)]
    expect(page.locator(".panel strong")).to_have_text(
        [f"{error:.{1 if error < 9.95 else 0}f}°" for error in found]
    )


def expect_step(page, iteration):
    expect(page.get_by_role("slider", name="Step", exact=True)).to_have_value(str(iteration))


def test_tau_repaints_before_release_with_no_server_call_and_keeps_the_place(page, url, sent):
    open_player(page, f"{url}/?iteration=4")
    slider = page.get_by_role("slider", name="τ")
    for part in (slider, button(page, "Play"), *page.locator(".player .stage").all()):
        expect(part).to_be_in_viewport(ratio=1)
    # The curves end at step 4 of 30, so the right half of their chart is still blank.
    assert page.locator(".curves .stage canvas").evaluate(
        "c => !c.getContext('2d').getImageData(c.width / 2, 0, 999, 999).data.some(Boolean)"
    )
    before, n_sent, box = pictures(page), sent(), slider.bounding_box()

    slider.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 3, box["y"] + 10, steps=4)
    expect_errors(page, Experiment(), float(slider.input_value()), 4)
    assert all(old != new for old, new in zip(before, pictures(page), strict=True))
    page.wait_for_timeout(500)
    assert n_sent > 0 and sent() == n_sent
    page.mouse.up()
    expect(page).to_have_url(re.compile(rf"tau={slider.input_value()}&iteration=4&"))


def test_play_step_and_keys_with_the_numbers_that_python_found(page, url):
    open_player(page, f"{url}/?iterations=3&speed=4&noise=0.2")
    experiment = Experiment(iterations=3, noise=0.2)
    button(page, "Play").click()
    expect(page).to_have_url(re.compile("iteration=3&"))
    expect_errors(page, experiment, 2, 3)
    button(page, "Step back").click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("-")
    expect_errors(page, experiment, 1.9, 1)
    code = page.locator(".python pre")
    expect(code).to_contain_text("tau=1.9, steps=1")
    assert printed(code.text_content())[1].endswith(f" {errors(experiment, [1.9])[0, 1]:.1f}")

    sample = draw_sample(experiment)
    height, z = sample.points[:, 1], sample.points @ learn(experiment, sample, [1.9])[0, 0]
    sampled = sample.drawn[0] & ((height < 0) | (height >= 1.9) | sample.spared)
    in_band = sampled & (z >= 0) & (z < 1.9)
    expect(page.locator(".narration").last).to_contain_text(
        f"Step 1: the band held {in_band.sum()} of {sampled.sum():,} sampled points"
    )

    page.get_by_role("slider", name="Step", exact=True).fill("3")
    expect(page).to_have_url(re.compile("iteration=3&"))
    page.get_by_text("More settings").click()
    for key, address in [("ArrowLeft", "iterations=2"), ("ArrowRight", "iterations=3")]:
        page.get_by_role("slider", name="Steps in the run").press(key)
        expect(page).to_have_url(re.compile(f"iteration=2&.*{address}"))
    expect_step(page, 2)


def test_a_link_reopens_the_same_picture_and_settings_outlive_a_page_switch(page, url):
    open_player(page, f"{url}/?tau=1.23&known=NaN&size=500")
    page.get_by_role("slider", name="Seed").press("ArrowRight")
    page.get_by_role("slider", name="τ").press("ArrowLeft")
    page.get_by_label("Reveal the hidden classes").check()
    button(page, "Step forward").click()
    expect(page).to_have_url(re.compile("iteration=1&.*seed=1&.*reveal=1"))
    assert address_settings(page) == PlayerSettings(
        size=500, seed=1, tau=1.9, iteration=1, reveal=True
    )
    expect_errors(page, Experiment(size=500, seed=1), 1.9, 1)
    page.wait_for_timeout(500)  # the turn's last, slowest frames
    link, before = page.url, pictures(page)

    page.get_by_role("link", name="Next: How fast").click()
    button(page, "When is the margin enough?").wait_for()
    go_to(page, "margin")
    expect(page).to_have_url(link)
    expect_step(page, 1)

    assert pictures(page) == before


def test_a_guess_sets_up_the_picture_before_it_is_marked_and_back_undoes_it(page, url):
    open_player(page, url)
    button(page, "Up to 60°").click()
    expect(page.get_by_role("slider", name="τ")).to_have_value("3")
    expect(button(page, "Pause")).to_be_in_viewport()
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_in_viewport()
    expect(page.get_by_text("only luck steers")).to_have_count(0)
    asked = page.locator(".asked")
    button(asked, "Show the answer").click()
    expect(asked).to_contain_text("The answer is “Over 90°”. A wide band")
    for part in (asked, *page.locator(".player .stage").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.go_back()
    expect(asked).to_be_empty()
    expect(page.get_by_role("slider", name="τ")).to_have_value("2")
    expect(page.get_by_label("Reveal the hidden classes")).not_to_be_checked()


def test_reduced_motion_shows_whole_steps_only(page, url, pytestconfig):
    if pytestconfig.getoption("firefox"):
        pytest.skip("Playwright cannot set this preference in an ordinary Firefox")
    page.emulate_media(reduced_motion="reduce")
    open_player(page, f"{url}/?iterations=2&speed=2")
    page.locator(".panel strong").last.evaluate(
        """readout => {
            window.shown = [];
            new MutationObserver(() => shown.push(readout.textContent))
                .observe(readout, { childList: true });
        }"""
    )
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("iteration=2&"))
    assert len(page.evaluate("shown")) == 2


def test_a_pinned_run_stays_beside_the_next_setting(page, url):
    open_player(page, f"{url}/?iteration=2")
    button(page, "Pin this run").click()
    page.get_by_role("slider", name="τ").fill("1")
    page.get_by_role("slider", name="Seed").press("ArrowRight")
    expect(page.locator(".curves .legend")).to_contain_text("Pinned: τ = 2.0, Seed: 0")
    expect_errors(page, Experiment(seed=1), 1, 2)
    pinned = pictures(page)
    expect(page).to_have_url(re.compile("tau=1&.*seed=1&.*pinned=tilts"))
    open_player(page, page.url)
    assert pictures(page) == pinned
    button(page, "Unpin").click()
    assert [old == new for old, new in zip(pinned, pictures(page), strict=True)] == [
        True,
        False,
        False,
    ]


def test_on_a_phone_tau_is_on_screen_with_the_panel_that_settles(page, url):
    page.set_viewport_size({"width": 390, "height": 700})
    open_player(page, url)
    expect(page.get_by_role("slider", name="τ")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("img", name="with a margin")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.get_by_role("slider", name="Step", exact=True).bounding_box()["width"] > 60
