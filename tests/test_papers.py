"""The stored reproduction, the verdicts drawn from it, and the page that shows them."""

from copy import deepcopy

import pytest
from joblib import Parallel

from pu_core.studies.papers import pmpu_views, report, results, runner
from pu_core.studies.papers.claims import Check, Claim

# Accuracy, recall and F1 of the uniform, count, density and inverted rules, averaged over C,
# from an independent implementation.
REFERENCE = {
    "a1a": "83.8 61.0 64.4  78.6 85.5 65.8  81.8 75.7 66.7  82.9 42.2 54.3",
    "a2a": "84.1 62.2 65.3  77.2 86.8 64.7  82.5 74.9 67.2  83.5 46.4 57.3",
    "a3a": "84.2 60.5 64.8  77.8 86.1 65.2  82.0 77.6 67.4  82.9 40.1 53.0",
    "a4a": "84.5 60.6 65.2  79.2 85.7 66.3  82.9 76.5 68.1  83.4 42.3 55.0",
    "w1a": "97.3 47.8 51.6  95.2 53.7 40.2  96.7 51.5 48.8  97.6 40.0 48.9",
    "w2a": "97.6 53.4 57.1  95.5 65.5 46.4  97.0 62.0 55.0  97.7 43.4 51.4",
    "w3a": "98.0 55.5 62.9  95.9 68.8 50.0  97.7 63.6 62.0  98.0 41.9 54.5",
}


@pytest.mark.parametrize("name", REFERENCE)
def test_the_stored_density_table_matches_the_reference(name):
    summary = results.stored("density")[name]["summary"]
    ours = [scores[m] for scores in summary.values() for m in ("accuracy", "recall", "f1")]
    assert ours == pytest.approx([float(value) for value in REFERENCE[name].split()], abs=0.3)


def gap_on_recomputing(paper, name, folder, picks):
    _, jobs = runner.prepare(paper, name, folder)
    stored = results.stored(paper)[name]["runs"]
    assert len(jobs) == len(stored)
    return results.largest_difference(
        Parallel()(jobs[i] for i in picks), [stored[i] for i in picks]
    )


@pytest.mark.parametrize(
    ("name", "picks", "tolerance"),
    [("toys", [0, 1, 3], 0.001), ("digits", [0, 2], 1), ("generated-waveform", [7, 11], 1)],
)
def test_stored_runs_on_generated_data_can_be_recomputed(name, picks, tolerance):
    assert gap_on_recomputing("pmpu", name, None, picks) <= tolerance


@pytest.mark.parametrize(
    ("paper", "name", "picks"), [("density", "a1a", [1]), ("pmpu", "waveform", [0, 21])]
)
def test_stored_runs_on_public_data_can_be_recomputed(shared, paper, name, picks):
    assert gap_on_recomputing(paper, name, shared, picks) <= 1


@pytest.mark.parametrize(
    ("passed", "failed", "verdict"),
    [
        (9, 1, "holds"),
        (8, 2, "partly"),
        (2, 8, "partly"),
        (1, 9, "does not hold"),
        (0, 0, "not run"),
    ],
)
def test_the_verdict_follows_the_stated_rule(passed, failed, verdict):
    checks = [Check("", 0, True)] * passed + [Check("", 0, False)] * failed
    assert Claim("", "", "", "", checks=checks).verdict == verdict


@pytest.mark.parametrize(("gain", "verdict"), [(3, "holds"), (-3, "does not hold")])
def test_a_verdict_follows_the_last_round_and_never_the_highest(gain, verdict):
    records = deepcopy(results.stored("pmpu"))
    for row in pmpu_views.rows(records["waveform"]):
        row |= {"last": row["first"] + gain, "highest": 100}
    (claim,) = (c for c in report.claims("pmpu", records) if c.text.endswith("on Waveform."))
    assert claim.verdict == verdict


@pytest.mark.parametrize("paper", ["density", "pmpu"])
def test_without_results_nothing_is_judged(paper):
    assert {claim.verdict for claim in report.claims(paper, {})} == {"not run"}


@pytest.mark.parametrize(
    ("number", "tab"), list(enumerate(["PMPU: experiments", "PMPU: theorems", "C+ and C−"]))
)
def test_every_claim_that_was_run_opens_to_its_checks(open_page, number, tab):
    page = open_page("papers")
    page.session_state["claims"] = tab
    for row in range(30):
        page.session_state[f"claim_{number}_{row}"] = True
    page.run()
    assert not page.exception
    judged = [row for row in page.expander if "not run]" not in row.label]
    assert len(judged) > 5
    assert all(row.dataframe and row.get("bidi_component") for row in judged)


def test_the_button_reruns_the_quick_set(open_page):
    page = open_page("papers")
    page.session_state["claims"] = "C+ and C−"
    page.run()
    page.session_state["claims"] = "C+ and C−"
    page.button[0].click().run()
    assert sum("Just recomputed" in text.value for text in page.markdown) == 2
