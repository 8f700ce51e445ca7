"""docs/teaching.md: its timetable and its links. Also the answers to the pages' exercises."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from benchmarks.data import write_table
from pages.convergence.runs import map_row
from pages.intro.frames import learner_frames
from pages.lesson import export
from pages.lesson.export import PAGES
from pages.margin.experiment import errors
from pages.routes import ROUTES
from pu_core.cli import main
from pu_core.plumbing.paths import ROOT
from pu_core.pmpu import gamma
from tests.one_c_or_two.scripts import solved

TEXT = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
BY_ROUTE = {ROUTES[name].path: page for name, page in PAGES.items()}
LINKS = re.findall(rf"http://localhost:8501/({'|'.join(BY_ROUTE)})\?([^)]+)\)", TEXT)
EXERCISES = {one.label: one for page in PAGES.values() for one in page.exercises}


def exercise(label):
    """Return an exercise's settings, and the choice that it calls right."""
    question = EXERCISES[label]
    return question.settings, question.choices[question.right]


def test_the_plan_takes_50_minutes_and_its_core_what_the_guide_says():
    rows = re.findall(r"^\| (●?) ?\| (\d+) \|", TEXT, re.M)
    assert sum(int(minutes) for _, minutes in rows) == 50
    assert f"50 minutes, or {sum(int(minutes) for core, minutes in rows if core)} if you" in TEXT


@pytest.mark.parametrize(("route", "query"), sorted(set(LINKS)))
def test_a_link_is_understood_and_the_exported_lesson_carries_it(route, query):
    page, asked = BY_ROUTE[route], dict(parse_qsl(query))
    settings = page.link.parse(asked)
    assert asked.items() <= page.link.query(settings).items()
    assert page.without_live(settings) in page.carried


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_every_question_can_be_answered_and_sets_up_a_picture_that_a_link_holds(page):
    assert page.prompts and page.exercises
    for question in [*page.prompts, *page.exercises]:
        assert question.right in range(len(set(question.choices)))
        target = PAGES[question.page] if question.page else page
        assert target.link.parse(target.link.query(question.settings)) == question.settings
        assert target.without_live(question.settings) in target.carried


def last_answers(settings):
    frames = learner_frames(settings)
    return [frames[name][-1]["answer"] for name in ("naive", "elkan_noto", "pmpu")]


def test_the_hidden_positives_that_each_learner_finds():
    settings, answer = exercise("Count the finds")
    assert answer == "{}, {} and {}".format(*(one["found"] for one in last_answers(settings)))


def test_both_rescues_work_and_the_offline_file_has_them():
    settings, answer = exercise("Rescue the retraining")
    assert answer == "Either"
    assert last_answers(settings)[-1]["f1"] < 0.3
    for rescued in (replace(settings, guard=True), replace(settings, tau=0.25)):
        assert last_answers(rescued)[-1]["f1"] > 0.9
        assert PAGES["intro"].without_live(rescued) in PAGES["intro"].carried


def test_where_the_papers_meet_negatives_swamp_the_positives_and_class_weights_mend_it():
    card = PAGES["one_c_or_two"].prompts[-1]
    weighted = replace(card.settings, weighted=True)
    assert not card.settings.guard
    assert PAGES["intro"].without_live(weighted) in PAGES["intro"].carried
    negatives, positives = learner_frames(card.settings)["classSizes"][-1]
    assert negatives > 20 * positives
    mended, collapsed = (last_answers(each)[-1]["f1"] for each in (weighted, card.settings))
    assert f"{mended:.2f} in place of {collapsed:.2f}" in card.why
    for seed in range(1, 8):
        assert last_answers(replace(card.settings, seed=seed))[-1]["f1"] < 0.6
        assert last_answers(replace(weighted, seed=seed))[-1]["f1"] > 0.8


def test_the_share_at_which_the_naive_classifier_finds_most():
    settings, answer = exercise("Enough labels")
    for share in PAGES["intro"].link.controls["labelled"].options:
        naive = learner_frames(enough := replace(settings, labelled=share))["naive"][0]["answer"]
        if naive["found"] > naive["hidden"] / 2:
            break
    assert answer == f"At {share:.0%}" == "At 60%"
    assert PAGES["intro"].without_live(enough) in PAGES["intro"].carried


def test_the_steps_to_5_degrees():
    settings, answer = exercise("Steps to 5°")
    steps = np.argmax(errors(settings, [settings.tau, 1.5]) < 5, axis=1)
    assert answer == "{} and {}".format(*steps)


def test_the_predicted_and_the_real_first_step():
    settings, answer = exercise("One step, by hand")
    rate, left = gamma(settings.tau), errors(settings, [settings.tau])[0, 1]
    assert answer == f"{40 * rate:.1f}°, and {left:.1f}°"


def test_the_smallest_margin_that_is_enough():
    settings, answer = exercise("The smallest margin that is enough")
    rows = (map_row(settings.experiment, 2, settings.map, size) for size in (500, 10_000))
    least = (min(cell.tau for cell in row if cell.error < 5) for row in rows)
    assert answer == "{:g}, and {:g}".format(*least)


def test_the_playgrounds_answers():
    (rare, penalties), (also_rare, best), (far, changes) = map(
        exercise, ["Count weights, by hand", "Two ways to be best", "One far point"]
    )
    fits = solved([rare, also_rare, far, replace(far, edits="")])
    one, rules, before, after = (fit.rules for fit in fits)
    assert penalties == "C+ = {1:.2g} and C− = {0:.2g}".format(*one["count"].penalties)
    winners = (max(rules, key=lambda r: getattr(rules[r], score)) for score in ("recall", "f1"))
    assert best.lower() == "{}, and {}".format(*winners)
    assert changes == "Only the ratio"
    assert after["uniform"].w == pytest.approx(before["uniform"].w, abs=1e-4)
    assert after["density"].ratio < before["density"].ratio * 2 / 3


def test_the_command_puts_a_table_in_the_lesson_and_says_so(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(export, "presets", lambda progress: [])
    monkeypatch.delitem(export.STUDIES, "your_margin")  # the browser's test has both
    source, out = write_table(tmp_path / "wards.csv", 150, 4), tmp_path / "lesson.html"
    assert main(["lesson", "--table", str(source), "--label", "label", "--out", str(out)]) == 0
    assert "It holds rows of wards.csv" in capsys.readouterr().out
    assert re.search('id="penalties-page".*wards.csv', out.read_text("utf-8"), re.S)
    assert main(["lesson", "--table", str(source), "--out", str(source)]) == 2
    assert "is the input file" in capsys.readouterr().err


def test_the_command_refuses_a_path_that_it_cannot_write(tmp_path, capsys):
    assert main(["lesson", "--out", str(tmp_path / "no folder" / "lesson.html")]) == 2
    assert "Cannot write" in capsys.readouterr().err
