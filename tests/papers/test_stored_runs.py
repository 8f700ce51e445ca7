"""The stored reproduction is what the code computes."""

import math

import pytest
from joblib import Parallel

from pu_core.studies.papers import density, pmpu, results, runner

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
    ("paper", "name", "picks", "tolerance"),
    [
        ("pmpu", "toys", range(7), 0.001),
        ("pmpu", "generated-waveform", [0, 1, 11], 0.25),
        ("density", "generated-waveform", range(5), 0.25),
    ],
)
def test_stored_runs_on_generated_data_can_be_recomputed(paper, name, picks, tolerance):
    assert gap_on_recomputing(paper, name, None, picks) <= tolerance


@pytest.mark.parametrize("pick", [12, 13], ids=["forest", "boosting"])
def test_the_first_round_of_a_stored_run_with_trees_can_be_recomputed(pick, monkeypatch):
    monkeypatch.setattr(pmpu, "CLASSIFIER_ROUNDS", 1)
    _, jobs = runner.prepare("pmpu", "generated-waveform", None)
    stored = results.stored("pmpu")["generated-waveform"]["runs"][pick]
    first_round = {variant: curve[:2] for variant, curve in stored["curves"].items()}
    assert (
        results.largest_difference(Parallel()([jobs[pick]]), [stored | {"curves": first_round}])
        <= 0.25
    )


@pytest.mark.parametrize(
    ("paper", "name", "picks"), [("density", "a1a", [1]), ("pmpu", "waveform", [1])]
)
@pytest.mark.filterwarnings("ignore:Liblinear failed")
def test_stored_runs_on_public_data_can_be_recomputed(shared, paper, name, picks):
    assert gap_on_recomputing(paper, name, shared, picks) <= 0.25


@pytest.mark.parametrize(("paper", "module"), [("density", density), ("pmpu", pmpu)])
def test_stored_summaries_follow_from_the_stored_runs(paper, module):
    for name, record in results.stored(paper).items():
        assert name == "toys" or module.summarise(record["runs"]) == record["summary"]


@pytest.mark.parametrize(
    ("theirs", "gap"),
    [
        ({"a": [1, 2.0], "b": "svm"}, 0),
        ({"b": "svm", "a": [1.5, -1]}, 3),
        ({"a": [1], "b": "svm"}, math.inf),
        ({"a": [1, math.nan], "b": "svm"}, math.inf),
        ({"a": [1, 2], "b": "forest"}, math.inf),
        ({"a": [1, 2]}, math.inf),
    ],
)
def test_any_difference_between_two_runs_is_seen(theirs, gap):
    assert results.largest_difference({"a": [1, 2], "b": "svm"}, theirs) == gap
