"""The verdict is read here as a person would read it: beside the table of scores."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

from pu_core import compare_penalties, make_task, read_table
from pu_core.penalty import RULES
from pu_core.studies.penalties import words
from pu_core.studies.penalties.candidates import Candidate, Leaderboard
from pu_core.studies.penalties.decision import recommend, verdict_on
from tests.penalties.made_up import decided, frame, task_of


def fits_of(y, group_ids=None):
    return SimpleNamespace(
        scored=SimpleNamespace(y=y),
        task=SimpleNamespace(separating=()),
        rules=RULES,
        group_ids=np.arange(len(y)) if group_ids is None else group_ids,
        density_is_defined=True,
    )


def erring(y, rates, rng):
    """The flags of each rule, and then of each rule tuned."""
    return (y == 1) ^ (rng.random((6, len(y))) < np.c_[rates])


def judged(y, flags, miss_cost=None, group_ids=None):
    fits = fits_of(y, group_ids)
    kinds = [(rule, tuned) for tuned in (False, True) for rule in RULES]
    six = [Candidate(fits, k[0], f - 0.5, 0, k[1]) for k, f in zip(kinds, flags, strict=True)]
    candidates = {candidate.name: candidate for candidate in six}
    leaderboard = Leaderboard(fits, miss_cost, candidates)
    best = recommend(leaderboard)
    merits = {name: leaderboard.merit(candidate) for name, candidate in candidates.items()}
    return " ".join(verdict_on(leaderboard, best)), best, merits


def test_density_weights_are_not_picked_from_a_tie_with_count_weights():
    y = (np.arange(4000) < 1000).astype(int)

    def missing(first, last):
        return (y == 1) & ~np.isin(np.arange(len(y)), np.arange(first, last))

    # Tuned count weights surely lead count weights, and density weights lie between the two.
    poor, count, density, tuned = (
        missing(0, 600),
        missing(0, 300),
        missing(400, 685),
        missing(0, 270),
    )
    verdict, best, merits = judged(y, [poor, count, density, poor, tuned, poor])
    assert merits["count"] < merits["density"] < merits["count, tuned"]
    assert best.name == "count" and "about as well" in verdict


def test_the_sentences_agree_with_each_other_and_with_the_counts():
    headlines = set()
    for seed in range(250):
        rng = np.random.default_rng(seed)
        y = (np.arange(rng.choice([60, 400, 3000])) % rng.choice([2, 3, 11]) == 0).astype(int)
        flags = erring(y, rng.choice([0.1, 0.1, 0.11, 0.14, 0.3], 6), rng)
        # Rules that share most of their answers differ by little, but surely.
        flags = np.where(rng.random((6, len(y))) < rng.choice([0, 0.9], (6, 1)), flags[0], flags)
        verdict, best, merits = judged(y, flags, rng.choice([None, None, 0.5, 30]))
        assert len(re.findall(r"\.( |$)", verdict)) == 3
        tuned = ", tuned" if "Tuned likewise" in verdict else ""
        assert bool(tuned) == best.tuned == ("with the threshold at" in verdict)
        if pair := re.search(r"(\w+) weights (?:may )?do better here than (\w+)", verdict):
            winner, loser = (rule.lower() + tuned for rule in pair.groups())
            assert merits[winner] > merits[loser] and best.name != loser
        if use := re.search(
            r"[Uu]se (no weighting|\w+ weights).*?finds (\S+) of .*? with (\S+)", verdict
        ):
            assert use[1] == best.label.removesuffix(", tuned")
            assert use.groups()[1:] == (
                f"{np.sum(best.flags & y):,}",
                f"{np.sum(best.flags > y):,}",
            )
        if "help" in verdict:
            assert merits[best.name] > merits["uniform"]
        headlines.add(re.sub("flagging.*", "", verdict.split(". ")[0]))
    assert len(headlines) >= 8


@pytest.mark.parametrize("miss_cost", [None, 5])
def test_equally_good_rules_are_seldom_told_apart_even_when_rows_are_copied(miss_cost):
    y, group_ids = np.arange(200) % 4 // 3, np.arange(2000) // 10
    tables = (erring(y, [0.2] * 6, np.random.default_rng(seed)) for seed in range(100))
    verdicts = [judged(y[group_ids], f[:, group_ids], miss_cost, group_ids)[0] for f in tables]
    assert sum("weights do better" in verdict for verdict in verdicts) <= 10


def test_of_candidates_that_tie_the_simplest_is_recommended_and_not_the_top_scorer():
    y = np.arange(4000) % 4 // 3
    poor, good = erring(y, [0.3, 0.1] * 3, np.random.default_rng(0))[:2]
    better = np.where(np.arange(4000) < 60, y == 1, good)
    for flags, simplest in [
        ([good, *[better] * 5], "uniform"),
        ([poor, good, *[better] * 4], "count"),
        ([poor, poor, poor, good, better, better], "uniform, tuned"),
    ]:
        _, best, merits = judged(y, flags)
        assert best.name == simplest and merits[simplest] < max(merits.values())


def test_weights_get_no_credit_for_what_the_threshold_does():
    y = np.arange(4000) % 4 // 3
    poor, good, other = erring(y, [0.3, 0.1, 0.1] * 2, np.random.default_rng(0))[:3]
    verdicts = (
        judged(y, [poor, poor, poor, good, np.where(np.arange(4000) < n, y == 1, other), poor])[0]
        for n in range(0, 800, 80)
    )
    assert [*dict.fromkeys(verdict.split(". ")[0] for verdict in verdicts)] == [
        "Moving the threshold helps, and needs no class weights",
        "Moving the threshold helps, and class weights may add a little",
        "Weighting the classes helps, if you also move the threshold",
    ]


@pytest.mark.parametrize("miss_cost", [None, 5])
@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ([0.1, 0.3, 0.3, 0.3, 0.3, 0.3], "^Weighting the classes brings no clear gain. Use no w"),
        ([0.3, 0.3, 0.3, 0.1, 0.2, 0.2], "^Moving the threshold helps.* Use no weighting with"),
        ([0.3, 0.1, 0.3, 0.3, 0.2, 0.3], "^Weighting the classes helps. Use count.* Count .* bet"),
        ([0.3, 0.3, 0.1, 0.3, 0.3, 0.3], "helps. Use density .* Density weights do better"),
        ([0.3, 0.3, 0.3, 0.3, 0.1, 0.3], "helps, if you also move the threshold. Use count"),
        ([0.3, 0.2, 0.3, 0.3, 0.1, 0.3], "helps, and more so if you also move the threshold. Use"),
        ([0.7] * 6, "^No rule clearly beats flagging every row"),
    ],
)
def test_real_differences_are_named(rates, expected, miss_cost):
    y = np.arange(4000) % 4 // 3
    assert re.search(expected, judged(y, erring(y, rates, np.random.default_rng(0)), miss_cost)[0])


def test_the_range_of_f1_holds_the_truth_nine_times_in_ten_even_when_rows_are_copied():
    rng, group_ids, held = np.random.default_rng(0), np.arange(900) // 3, 0
    truth = 2 * 0.16 / (2 * 0.16 + 0.04 + 0.16)  # A fifth are positive, and a fifth of flags err.
    for _ in range(400):
        y = (rng.random(300) < 0.2).astype(int)
        scores = (erring(y, [0.2] * 6, rng)[0] - 0.5)[group_ids]
        low, high = Candidate(fits_of(y[group_ids], group_ids), "count", scores).f1_range
        held += low <= truth <= high
    assert 0.86 < held / 400 < 0.94


def test_with_no_positive_and_no_flag_the_range_of_f1_is_everything():
    y = np.zeros(20, dtype=int)
    assert Candidate(fits_of(y), "count", y - 1.0).f1_range == pytest.approx((0, 1))


def test_an_undefined_density_rule_is_said_as_what_happened():
    decision = decided(task_of(frame(n=1200, signal=0.4, share=0.06)))
    assert not decision.candidates["uniform"].flags.any()
    assert decision.support.endswith("no density weights, as the unweighted model flags nothing.")
    assert decision.recommended.rule == "count"
    assert "every row gets one score" in words.curves(decision.fits)


def test_one_measurement_that_separates_the_classes_leads_the_verdict():
    rows = frame()
    rows["b"] += 200 * (rows.label == "yes")
    assert decided(task_of(rows)).headline == "“b” alone separates the classes."


def test_each_rules_point_is_on_its_curve_and_the_curves_are_seen_to_coincide(decision):
    fits = decision.fits
    for rule in fits.rules:
        curve = fits.precision_recall(rule)
        points, counts = set(zip(*curve, strict=True)), decision.candidates[rule].confusion
        precision, recall, _ = precision_recall_curve(fits.task.y, fits.rules[rule].scores)
        assert (
            (counts.recall, counts.precision) in points <= set(zip(recall, precision, strict=True))
        )
    assert "only move the threshold" in words.curves(fits)


def test_the_bundled_machines_get_one_piece_of_advice():
    verdict = compare_penalties(make_task(read_table("example:machines"))).verdict
    assert verdict.startswith("Moving the threshold") and "better" not in verdict
