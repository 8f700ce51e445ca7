from dataclasses import replace

import numpy as np
import pytest

from pages.one_c_or_two.settings import LINK, PRESETS, PROMPTS, PlaygroundSettings
from tests.one_c_or_two.scripts import solved


def tilt(rules):
    across, up = rules["uniform"].w
    return abs(np.degrees(np.arctan2(up, across)))


def one_C_finds_fewer(rules, by):
    return min(rules["count"].recall, rules["density"].recall) > rules["uniform"].recall + by


# For each claim: a change of settings to compare with, and a check of the rules before and after.
CLAIMS = {
    "Unequal counts": ({}, lambda r, _: one_C_finds_fewer(r, 0.1)),
    "Unequal spread": ({}, lambda r, _: r["count"].ratio == 1 and r["density"].ratio > 1.5),
    "The rules disagree": ({}, lambda r, _: r["count"].ratio < 1 < r["density"].ratio),
    "One outlier": ({"edits": ""}, lambda r, without: tilt(r) > tilt(without) + 25),
    "One far point": (
        {"edits": "p1.2y0"},
        lambda r, back: (
            r["uniform"].alpha[-1] == 0 and r["density"].ratio > 1.5 * back["density"].ratio
        ),
    ),
    "Make positives rarer": (
        {},
        lambda r, _: r["uniform"].recall < 0.5 and one_C_finds_fewer(r, 0.2),
    ),
    "Overdo C+": (
        {},
        lambda r, _: (
            max(r, key=lambda rule: r[rule].recall) == "free" and r["free"].precision < 0.5
        ),
    ),
    "Soften the margin": ({"C": 1000.0}, lambda r, hard: tilt(r) < 20 and tilt(hard) > 40),
    "Let it curve": (
        {"kernel": "linear"},
        lambda r, straight: all(r[rule].f1 > straight[rule].f1 for rule in r),
    ),
}


OWN_PROMPTS = [prompt for prompt in PROMPTS if not prompt.page]


@pytest.mark.parametrize("prompt", PRESETS + OWN_PROMPTS, ids=lambda prompt: prompt.label)
def test_each_claim_holds_as_shown_and_for_most_other_seeds(prompt):
    change, holds = CLAIMS[prompt.label]
    shown = [replace(prompt.settings, seed=seed) for seed in range(11)]
    answers = [a.rules for a in solved(shown + [replace(s, **change) for s in shown if change])]
    held = [holds(*pair) for pair in zip(answers[:11], answers[-11:], strict=True)]
    assert held[prompt.settings.seed]
    assert sum(held) >= 8
    assert LINK.parse(LINK.query(prompt.settings)) == prompt.settings


def test_the_far_points_caption_leaves_its_exercise_open():
    [preset] = (preset for preset in PRESETS if preset.label == "One far point")
    assert not any(word in preset.claim for word in ("ratio", "boundary", "support vector"))


@pytest.mark.parametrize("text", ["x", "d", "p1", "p9y0", "pnany0", "d1__d2", "p0y0_" * 201 + "d1"])
def test_a_link_with_bad_edits_opens_without_them(text):
    assert LINK.parse({"edits": text, "seed": "3"}) == PlaygroundSettings(seed=3)


def test_the_sidebar_follows_the_link(open_page):
    app = open_page("one_c_or_two", positives="33", negatives="0")
    assert [slider.value for slider in app.sidebar.slider[:2]] == [33, 105]
