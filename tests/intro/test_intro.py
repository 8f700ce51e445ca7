from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pages.intro.frames import Scene, frame, learner_frames, points_of
from pages.intro.settings import FREE_PLAY, LINK, PROMPTS, SHAPES, IntroSettings
from pages.intro.story import FAIR, story
from pu_core import InputError, NeighbourVote, make_shapes

SEEDS = range(8)


def recall(shown):
    return shown["answer"]["found"] / shown["answer"]["hidden"]


def f1(shown):
    return shown["answer"]["f1"]


CLAIMS = {
    "Label nearly all": lambda _, shown: recall(shown["naive"][0]) > 0.5,
    "Close the gap": lambda _, shown: (
        max(f1(shown[name][-1]) for name in ("naive", "elkan_noto", "pmpu")) < 0.7
        and f1(shown["pmpu"][-1]) < f1(shown["pmpu"][0])
    ),
    "Label the obvious": lambda _, shown: (
        recall(shown["elkan_noto"][0]) < min(0.5, recall(shown["pmpu"][-1]))
        and recall(shown["pmpu"][-1]) < 0.7
    ),
}


@pytest.mark.parametrize("prompt", PROMPTS, ids=lambda prompt: prompt.label)
def test_each_card_holds_as_shown_and_for_most_other_seeds(prompt):
    scenes = [replace(prompt.settings, seed=seed) for seed in SEEDS]
    held = [CLAIMS[prompt.label](scene, learner_frames(scene)) for scene in scenes]
    assert held[prompt.settings.seed]
    assert sum(held) >= 6
    assert LINK.parse(LINK.query(prompt.settings)) == prompt.settings


def test_a_hidden_class_shows_only_where_the_learner_is_wrong():
    y_true, s, flagged = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 0, 0], [0, 1, 0, 1, 0]])
    names = ["unlabelled", "negative", "alarm", "missed", "positive"]
    frames = [frame(y_true, None), frame(y_true, s), frame(y_true, s, flagged)]
    assert [" ".join(names[mark] for mark in b64decode(one["marks"])) for one in frames] == [
        "positive positive positive negative negative",
        "positive unlabelled unlabelled unlabelled unlabelled",
        "positive unlabelled missed alarm unlabelled",
    ]


def story_holds(scene):
    full, _, naive, corrected, fooled, rounds = (s["frames"] for s in story(scene)["steps"])
    X, s, y_true = points_of(replace(scene, obvious=True))
    return [
        f1(full[-1]) > 0.98,
        recall(naive[-1]) < 0.3,
        abs(learner_frames(scene)["labelFrequency"] - scene.labelled) < 0.06,
        f1(corrected[-1]) > 0.9,
        np.all(X[s == 1].mean(axis=0) > X[y_true > s].mean(axis=0)),  # larger, and farther
        recall(fooled[-1]) < 0.5,
        recall(rounds[1]) < recall(rounds[-1]) and f1(rounds[-1]) > 0.95,
    ]


def test_the_story_holds_as_shown_and_for_most_other_seeds():
    held = np.array([story_holds(replace(FAIR, seed=seed)) for seed in SEEDS])
    assert held[FAIR.seed].all()
    assert held.sum(axis=0).min() >= 6


def test_the_story_quotes_its_own_frames_and_needs_no_symbol():
    steps = story()["steps"]
    assert len(steps) + 1 == FREE_PLAY
    fooled = steps[4]["frames"][-1]["answer"]
    assert f"finds {fooled['found']} of the 60 hidden frauds" in steps[4]["result"]
    assert all((step["text"] + step["action"] + step["result"]).isascii() for step in steps)


def test_the_vote_is_kernel_regression_with_a_small_standing_vote_for_negative():
    X, _, y_true = points_of(Scene("rings", gap=0.3))
    weights = np.random.default_rng(0).random(len(X))
    kernel = np.exp(-3 * cdist(X, X, "sqeuclidean")) * weights
    chance = NeighbourVote().fit(X, y_true, weights).predict_proba(X)[:, 1]
    assert chance == pytest.approx(kernel @ y_true / (kernel.sum(axis=1) + 0.06), abs=0.03)


@pytest.mark.parametrize("obvious", [False, True])
def test_a_larger_share_adds_labels_to_positives_only(obvious):
    few, more = (points_of(Scene(labelled=share, obvious=obvious)) for share in (0.05, 0.9))
    assert (few[1].sum(), more[1].sum()) == (5, 90)
    assert np.all(few[1] <= more[1])
    assert np.all(more[1] <= more[2])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_gap_runs_from_overlap_to_a_clear_margin(shape):
    for gap, low, high in [(0, 0, 0.1), (1, 0.4, 3)]:
        X, _, y_true = points_of(Scene(shape, gap))
        assert low <= cdist(X[y_true == 1], X[y_true == 0]).min() < high


def test_any_drawing_gets_an_answer_or_waits_for_more_points():
    rng = np.random.default_rng(0)
    for _ in range(40):
        sizes = rng.choice([0, 9, 10, 10, 11, 150], 2)
        places = (rng.uniform(-2.4, 2.4, (sum(sizes), 2)) * rng.choice([0, 1, 1])).round(2)
        words = [
            f"{k}{x}y{y}" for k, (x, y) in zip(np.repeat(["p", "n"], sizes), places, strict=True)
        ]
        scene = Scene(
            "drawn",
            labelled=rng.choice([0.05, 0.9]),
            obvious=rng.random() < 0.5,
            tau=rng.choice([0, 0.95]),
            guard=rng.random() < 0.5,
            drawing="_".join(words),
        )
        assert ("answer" in learner_frames(scene)["pmpu"][-1]) == (min(sizes) >= 10)


@pytest.mark.parametrize("text", ["x", "p1", "p4y0", "n0y-2.5", "pnany0", "_".join(["p0y0"] * 301)])
def test_a_link_with_a_bad_drawing_opens_without_it(text):
    assert LINK.parse({"drawing": text, "shape": "drawn"}) == IntroSettings("drawn")


def test_the_sliders_wait_for_the_free_play(open_page):
    assert not open_page("intro").sidebar.slider
    assert open_page("intro", step="7", gap="0.2").sidebar.slider[0].value == 0.2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: make_shapes("stars"), "blobs"),
        (lambda: make_shapes(labelled=40), "from 0 to 1"),
        (lambda: NeighbourVote().fit([[0, 0, 0]], [1]), "two features"),
        (lambda: NeighbourVote().fit([[0, 9]], [1]), "within"),
        (lambda: NeighbourVote().fit([[0, 0]], ["yes"]), "0 and 1"),
    ],
)
def test_the_public_toys_refuse_what_they_cannot_do(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_reset_keeps_the_points_that_were_drawn(open_page):
    app = open_page("intro", step="7", shape="drawn", drawing="p1y1", gap="0.2")
    app.sidebar.button[0].click().run()
    assert app.query_params == LINK.query(IntroSettings(step=FREE_PLAY, drawing="p1y1"))
