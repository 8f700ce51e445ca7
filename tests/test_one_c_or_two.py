from dataclasses import replace

import numpy as np
import pytest

from pages.one_c_or_two.points import EXTENT, Settings, fits_of, parse_edits, points_of
from pages.one_c_or_two.settings import LINK, PRESETS, PROMPTS, picture_data


def fits(settings, **changes):
    settings = replace(settings, **changes)
    return fits_of(settings, points_of(settings))


def ratio(settings, rule, **changes):
    return fits(settings, **changes)[rule].model.ratio_


def tilt(settings, **changes):
    w = fits(settings, **changes)["uniform"].model.coef_[0]
    return abs(np.degrees(np.arctan2(w[1], w[0])))


def one_C_finds_fewer(s, by):
    uniform, count, density = (fit.fresh.recall for fit in list(fits(s).values())[:3])
    return min(count, density) > uniform + by


def far_point_sets_the_ratio(s):
    alpha = fits(s)["uniform"].model.alpha_[-1]
    return alpha == 0 and ratio(s, "density") > 1.5 * ratio(s, "density", edits="")


def curves_beat_lines(s):
    curved, straight = fits(s), fits(s, kernel="linear")
    return all(curved[rule].fresh.f1 > straight[rule].fresh.f1 for rule in curved)


CLAIMS = {
    "Unequal counts": lambda s: one_C_finds_fewer(s, 0.1),
    "Unequal spread": lambda s: ratio(s, "count") == 1 and ratio(s, "density") > 1.5,
    "More, yet wider": lambda s: ratio(s, "count") < 1 < ratio(s, "density"),
    "One outlier": lambda s: tilt(s) > tilt(s, edits="") + 25,
    "One far point": far_point_sets_the_ratio,
    "Make positives rarer": lambda s: (
        fits(s)["uniform"].fresh.recall < 0.5 and one_C_finds_fewer(s, 0.2)
    ),
    "Overdo C+": lambda s: (
        max(fits(s).items(), key=lambda item: item[1].fresh.recall)[0] == "free"
        and fits(s)["free"].fresh.precision < 0.5
    ),
    "Soften the margin": lambda s: tilt(s) < 20 and tilt(s, C=1000.0) > 40,
    "Let it curve": curves_beat_lines,
}


@pytest.mark.parametrize("prompt", PRESETS + PROMPTS, ids=lambda prompt: prompt.label)
def test_each_claim_holds_as_shown_and_for_most_other_seeds(prompt):
    holds = CLAIMS[prompt.label]
    assert holds(prompt.settings)
    assert sum(holds(replace(prompt.settings, seed=seed)) for seed in range(1, 11)) >= 7
    assert LINK.parse(LINK.query(prompt.settings)) == prompt.settings


def test_edits_delete_and_add():
    before, after = (points_of(Settings(2, 2, edits=edits)) for edits in ("", "d0_d3_n1.5y-2"))
    assert after.X.tolist() == [*before.X[1:3].tolist(), [1.5, -2]]
    assert after.y.tolist() == [1, 0, 0]


@pytest.mark.parametrize("text", ["x", "d", "p1", "p9y0", "pnany0", "d1__d2", "p0y0_" * 201 + "d1"])
def test_bad_edits_are_refused(text):
    with pytest.raises(ValueError):
        parse_edits(text)
    assert LINK.parse({"edits": text}) == Settings()


def test_a_size_slider_adds_points_without_moving_the_rest():
    few, many = (points_of(Settings(n, 200, 2.5, 2.5, gap=8.0)) for n in (5, 50))
    assert {*map(tuple, few.X)} < {*map(tuple, many.X)}
    assert np.all(np.abs(many.X) <= EXTENT)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("edits", "fitted"), [("", True), ("d0", False), ("d0_d1", False), ("d0_d1_p0y0_n0y0", True)]
)
def test_the_smallest_pictures(kernel, edits, fitted):
    data = picture_data(Settings(1, 1, kernel=kernel, edits=edits))
    assert bool(data["rules"]) == fitted
    assert not data["hasSpread"]


def test_page_follows_its_link_and_its_presets(open_page):
    app = open_page("one_c_or_two", positives="33", C="7", kernel="rbf")
    assert app.slider(key="one-c-or-two.positives").value == 33
    assert app.select_slider(key="one-c-or-two.C").value == 1
    next(button for button in app.button if button.label == "One outlier").click().run()
    assert app.select_slider(key="one-c-or-two.C").value == 1000
