"""The verdicts: how they follow from checks, and that each check can go either way."""

from copy import deepcopy

import pandas as pd
import pytest

from pu_core.studies.papers import pmpu, report, results
from pu_core.studies.papers.claims import Claim, Measure
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import VARIANTS
from pu_core.studies.papers.results import PUBLISHED

HOLDS, PARTLY, FAILS = "holds", "partly", "does not hold"
# Words of each claim that was run, its verdict, and how many cases pass each of its measures.
STORED = {
    "pmpu": [
        ("on Waveform", FAILS, 0),
        ("on Covertype", FAILS, 0),
        ("on MNIST", FAILS, 0),
        ("reaches the accuracies", PARTLY, 10),
        ("a fifth", FAILS, 3, 0),
        ("settles", PARTLY, 10),
        ("no harm", FAILS, 1),
        ("gains more", FAILS, 7, 0),
        ("Elkan", PARTLY, 3),
        ("Both methods", HOLDS, 23),
        ("logistic", FAILS, 0),
        ("forest", FAILS, 4),
        ("boosting", FAILS, 4),
        ("too few", FAILS, 0),
        ("no margin", HOLDS, 1),
        ("geometrically", HOLDS, 1),
        ("faster", HOLDS, 3),
        ("any start", HOLDS, 75),
        ("fewer rows", HOLDS, 11),
        ("One update", HOLDS, 20),
        ("a whole step", HOLDS, 5),
        ("every direction", FAILS, 2),
        ("any ε", FAILS, 1),
    ],
    "density": [
        ("scattered", HOLDS, 7, 7),
        ("literally", FAILS, 0),
        ("gives up", HOLDS, 20, 20),
        ("always raises", HOLDS, 20, 20),
        ("only a little", HOLDS, 20, 20),
        ("often raises", FAILS, 0),
        ("ranks count first", HOLDS, 4, 4),
        ("again gives up", HOLDS, 3, 3),
        ("more accurate", FAILS, 0),
        ("higher recall", FAILS, 0),
        ("also beats", FAILS, 0),
        ("misleads", HOLDS, 1, 1),
    ],
}


def claim_with(words, records):
    (claim,) = (claim for claim in report.claims("pmpu", records) if words in claim.text)
    return claim


@pytest.mark.parametrize("paper", STORED)
def test_the_stored_results_get_these_verdicts(paper):
    judged = [c for c in report.claims(paper, results.stored(paper)) if c.verdict != "not run"]
    for claim, (words, *expected) in zip(judged, STORED[paper], strict=True):
        assert words in claim.text
        assert [claim.verdict, *(sum(m.lead > 0) for m in claim.measures)] == expected, words


@pytest.mark.parametrize(
    ("values", "always", "verdict"),
    [
        ([1] * 9 + [-5], False, HOLDS),
        ([1] * 8 + [-5] * 2, False, PARTLY),
        ([1] * 2 + [-5] * 8, False, PARTLY),
        ([1] + [-5] * 9, False, FAILS),
        ([1] * 99, True, HOLDS),
        ([1] * 99 + [-0.5], True, PARTLY),
        ([1] * 99 + [-5], True, FAILS),
        ([], True, "not run"),
    ],
)
@pytest.mark.parametrize(("side", "sign"), [("above", 1), ("below", -1)])
def test_the_verdict_follows_the_stated_rule(values, always, verdict, side, sign):
    measure = Measure("", sign * pd.Series(values).rename(str), side, 0, doubt=1)
    assert Claim("", "", "", [measure], always=always).verdict == verdict


def as_published(name, retrained=True):
    """A record whose runs give the paper's own tables, and go as its text says."""
    runs = [{"model": "fully_labelled", "accuracy": PUBLISHED[name]["all_labels"]}]
    for model in "svm", *pmpu.CLASSIFIERS:
        for share, (first, last) in PUBLISHED[name][model].items():
            ratio = int(share.removesuffix("%")) / 100
            curves = dict.fromkeys(VARIANTS, [first if retrained else last] + [last] * 30)
            run = {"model": model, "ratio": ratio, "curves": curves | {"small_draw": [first] * 31}}
            lrpu = last + (1 if name.startswith("cifar") and ratio < 0.05 else -1)
            runs.append(run | ({"lrpu": lrpu} if model == "svm" else {}))
    return {"title": CATALOGUE["pmpu"][name].title, "runs": runs, "summary": pmpu.summarise(runs)}


def test_the_papers_own_tables_bear_out_its_claims():
    claims = report.claims("pmpu", {name: as_published(name) for name in PUBLISHED})[:18]
    doubtful = [claim.text for claim in claims if claim.verdict != HOLDS]
    # Its larger sets end over 3 points short, and MNIST gains most at 1%.
    assert ["a fifth" in doubtful[0], "gains more" in doubtful[1], len(doubtful)] == [1, 1, 2]


@pytest.mark.parametrize(("retrained", "verdict"), [(True, HOLDS), (False, FAILS)])
def test_being_close_with_a_fifth_of_the_labels_must_come_from_retraining(retrained, verdict):
    assert claim_with("a fifth", {"mnist": as_published("mnist", retrained)}).verdict == verdict


@pytest.mark.parametrize(
    ("name", "verdict", "ours"), [("cifar10", HOLDS, "1.69 to 8.2"), ("mnist", FAILS, "−8.94")]
)
def test_gaining_more_is_a_difference_of_gains(name, verdict, ours):
    claim = claim_with("gains more", {name: as_published(name)})
    assert claim.verdict == verdict and ours in claim.ours


def test_a_verdict_follows_the_last_round_and_never_the_highest():
    record = as_published("waveform")
    for row in record["summary"]:
        row |= {"last": row["first"] - 3, "highest": 100}
    assert claim_with("on Waveform", {"waveform": record}).verdict == FAILS


def test_a_large_loss_of_accuracy_is_not_a_little():
    records = deepcopy(results.stored("density"))
    for run in records["a1a"]["runs"]:
        run["rules"]["uniform"]["accuracy"] += 5
    (claim,) = (c for c in report.claims("density", records) if "only a little" in c.text)
    assert (claim.verdict, claim.passed.sum()) == (PARTLY, 15)


def toy_lines(records, experiment):
    return next(run["lines"] for run in records["toys"]["runs"] if run["experiment"] == experiment)


def test_a_step_that_does_not_shrink_the_error_refutes_proposition_1():
    records = {"toys": deepcopy(results.stored("pmpu")["toys"])}
    toy_lines(records, "theorem_1")[-1]["y"][0] = 1
    assert claim_with("a whole step", records).counterexamples == ["τ = 2, from 3°"]


def test_a_run_that_ends_far_off_refutes_any_start_only_within_the_papers_bound():
    records = {"toys": deepcopy(results.stored("pmpu")["toys"])}
    for line in toy_lines(records, "any_start"):
        line["by_seed"][0][0] = 30
    assert claim_with("any start", records).counterexamples == ["τ = 2, from 20°, seed 0"]


def test_a_file_with_only_medians_does_not_settle_any_start():
    records = {"toys": deepcopy(results.stored("pmpu")["toys"])}
    for line in toy_lines(records, "any_start"):
        del line["by_seed"]
    assert claim_with("any start", records).verdict == "not run"
    assert "does not hold For every direction" in report.as_text("pmpu", records)


@pytest.mark.parametrize("paper", STORED)
def test_without_results_nothing_is_judged(paper):
    assert {claim.verdict for claim in report.claims(paper, {})} == {"not run"}
