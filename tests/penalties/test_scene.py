import base64
import json

import numpy as np
import pandas as pd
import pytest

from pu_core import PenaltySVC, compare_penalties
from pu_core.studies.penalties.decision import decide
from pu_core.studies.penalties.fits import fit_all
from pu_core.studies.penalties.scene import scene, whole_scene
from tests.penalties.made_up import frame, task_of


def decided(rows):
    return decide(fit_all(task_of(rows), None, PenaltySVC()))


def unpack(text):
    return np.frombuffer(base64.b64decode(text), np.uint8)


def outcomes(rows, source, threshold):
    """Return 2 × class + flag for each row, as the browser works it out."""
    return 2 * unpack(rows["y"]) + (unpack(rows["levels"][source]) > threshold)


def place_of(sent, ratio, cut_off):
    if cut_off == "tuned":
        tuned = sent["tuned"][ratio]
        return tuned["source"], sent["thresholds"].index(tuned["threshold"])
    return [stop["given"] for stop in sent["stops"]].index(ratio), sent["thresholds"].index(cut_off)


@pytest.fixture(scope="module")
def shops():
    rows = frame(n=600)
    shop = np.random.default_rng(1).choice(["north", "south", "east"], 600).astype(object)
    shop[17] = "a shop of one row"
    return rows.assign(shop=shop, id=[f"K{i:04}" for i in range(600)])


@pytest.fixture(scope="module")
def scenes(shops):
    decision = decided(shops)
    return {cells: whole_scene(decision, cells, "shop") for cells in (True, False)}


def test_a_rule_tuned_or_not_and_any_stop_count_as_python_does(shops, scenes):
    sent = scenes[True]
    for choice in sent["choices"]:
        counts = np.bincount(outcomes(sent["rows"], *place_of(sent, **choice["setting"])), None, 4)
        assert counts.tolist() == choice["counts"]
    for ratio, cut_off in (
        ("density", "tuned"),
        (sent["stops"][-1]["given"], sent["thresholds"][99]),
    ):
        applied = compare_penalties(task_of(shops), ratio=ratio, cut_off=cut_off).answer().rows
        flags = outcomes(sent["rows"], *place_of(sent, ratio, cut_off)) % 2
        shown = {name[-6:-1] for name in np.array(sent["named"]["names"])[flags == 1]}
        assert shown == set(shops.id[applied.flagged]) != set()


def test_without_cells_only_the_listed_rows_are_named_and_no_row_has_a_lane(shops, scenes):
    text, sent = json.dumps(scenes[False]), scenes[False]
    assert sum(name in text for name in shops.id) == 10
    assert "a shop of one row" not in text
    assert all(len(reasons) == 10 for reasons in sent["named"]["reasons"])
    assert set(outcomes(sent["rows"], *place_of(sent, **sent["start"]))[:10]) == {1, 2}

    def signatures(rows):
        return set(zip(*map(unpack, rows["levels"]), strict=True))

    assert sent["splits"]
    for split in sent["splits"]:
        assert len(signatures(split["rows"]) & signatures(sent["rows"])) < 0.1 * len(shops)


def test_without_cells_each_lane_still_has_its_true_counts(shops, scenes):
    result = compare_penalties(task_of(shops)).predictions()
    is_found = (result.count_prediction == 1) & (result.label == "yes")
    for sent in scenes.values():
        [split] = (split for split in sent["splits"] if split["column"] == "shop")
        found = outcomes(split["rows"] or sent["rows"], *place_of(sent, "count", 0)) == 3
        by_lane = pd.Series(split["labels"])[unpack(split["lanes"])[found]].value_counts()
        for name in "north", "south", "east":
            assert by_lane[name] == is_found[result.shop == name].sum()


def test_two_columns_give_each_models_boundary_but_only_with_cells():
    rows = frame(d=2)
    decision = decided(rows)
    sent = scene(decision, None, None)
    [line] = (stop["line"] for stop in sent["stops"] if stop["given"] == "density")
    scores = compare_penalties(task_of(rows), ratio="density").predict(rows).pu_score
    assert list(rows[["a", "b"]] @ line[:2] + line[2]) == pytest.approx(list(scores), abs=1e-4)
    assert all(stop["line"] for stop in whole_scene(decision, True)["stops"])
    assert sorted(sent["plane"]["points"]) == sorted(rows[["a", "b"]].to_numpy().tolist())
    assert scene(decision, None, None, cells=False)["plane"] is None


def test_a_large_table_draws_its_mistakes_and_rare_class_first_and_counts_every_row():
    rows = frame(n=6000, share=0.05, signal=1.5)
    sent = scene(decided(rows), None, None)
    every = outcomes(sent["rows"], *place_of(sent, **sent["start"]))
    drawn = every[: sent["rows"]["nDrawn"]]
    assert (len(every), len(drawn)) == (6000, 2000)
    assert np.bincount(drawn)[1:].tolist() == np.bincount(every)[1:].tolist()
