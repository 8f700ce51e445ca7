import re

import numpy as np
import pytest

from pu_core import InputError, compare_penalties
from pu_core.studies.penalties import words
from pu_core.studies.penalties.decision import decide
from pu_core.studies.penalties.fits import fit_path, fit_ratio, ratios_around
from pu_core.studies.penalties.row_lists import scored_rows
from tests.penalties.made_up import decided, frame, task_of


@pytest.mark.parametrize("rules", [[1, 1, 1], [1, 7.1, 4], [1, 300, 0.2]])
def test_the_slider_reaches_well_beyond_every_rule(rules):
    ratios = ratios_around(rules)
    assert min(ratios) < 0.55 * min(rules) and max(ratios) > 1.9 * max(rules)
    assert ratios == sorted(set(ratios)) and not set(ratios) & set(rules)


def test_a_stop_scores_the_rows_as_that_ratio_does_alone(decision):
    stop = fit_path(decision.fits)[-2]
    alone = fit_ratio(decision.fits, stop.given)
    assert stop.scores == pytest.approx(alone.scores, abs=1e-4)
    applied = fit_ratio(decision.fits, stop.given, [stop])
    assert applied.scores is stop.scores
    assert applied.model.coef_ == pytest.approx(alone.model.coef_, abs=1e-4)


def test_the_sentence_on_disputed_rows_counts_them_by_class(decision):
    y, rules = decision.fits.task.y, decision.fits.rules
    alone = y[(rules["count"].scores > 0) > (rules["density"].scores > 0)]
    said = words.difference(decision.fits)
    assert re.findall(r"count weights flag (\d+) positives? and (\d+) neg", said) == [
        (f"{alone.sum()}", f"{len(alone) - alone.sum()}")
    ]


def test_applying_a_tuned_rule_flags_the_very_rows_on_show():
    shown = decided(task_of(frame(n=600, signal=0.4, share=0.1)))
    fit, tuned = shown.fits.rules["count"], shown.candidates["count, tuned"]
    assert list(fit.scores > tuned.threshold) != list(tuned.flags)  # Each fold has its own.
    for threshold in "tuned", tuned.threshold:
        applied = decide(shown.fits, None, fit, threshold)
        assert list(scored_rows(applied).flag) == list(tuned.flags)
        assert f"finds {tuned.confusion.tp} of" in words.outcome(applied)
    with pytest.raises(InputError, match="Only a rule"):
        compare_penalties(shown.fits.task, ratio=3, cut_off="tuned")


def test_the_row_that_decides_the_density_ratio_is_named():
    rows = frame(n=600, d=2).assign(id=[f"K{i:04}" for i in range(600)])
    rows = rows.assign(a=rows.a.clip(-1.5, 2.5), b=rows.b.clip(-15, 25))
    usual = decided(task_of(rows)).fits
    assert words.one_row(usual) == ""
    rows.loc[7, ["a", "b", "label"]] = 10, 100, "yes"
    said = words.density(decided(task_of(rows)).fits)
    assert "farthest positive" in said and "K0007" in said
    without = float(said.rstrip(".").split()[-1])
    assert np.isclose(without, usual.rules["density"].model.ratio_, rtol=0.2)
