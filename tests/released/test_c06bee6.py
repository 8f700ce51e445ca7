"""What release c06bee6 promised. The files in c06bee6/ were recorded at it, and never change."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.intro.frames import learner_frames
from pages.intro.settings import LINK
from pu_core import compare_penalties, find_positives, make_task, read_table
from pu_core.cli import main
from tests.released.promises import check_arguments, has_keys, lacking, recorded_at

FILES = Path(__file__).parent / "c06bee6"
RECORDED = recorded_at("c06bee6")
CASES = FILES / "cases.csv"


def keeps_columns(frame, name):
    released = RECORDED["columns"][name]
    return list(frame)[: len(released)] == released


def test_a_comparison_keeps_its_methods_and_columns():
    comparison = compare_penalties(make_task(read_table("example:machines")), miss_cost=5)
    for name, released in RECORDED["methods"]["comparison"].items():
        check_arguments(getattr(comparison, name), released)
    assert keeps_columns(comparison.to_frame(), "results")
    assert keeps_columns(comparison.predict("example:machines", reasons=True), "penalties_rows")
    assert comparison.plot().data


def test_findings_keep_their_methods_and_columns():
    task = make_task(read_table(CASES), "fraud", "yes", "negative")
    findings = find_positives(task, checked=FILES / "one-round.csv")
    parts = "verdict hidden basis assumed quality n_flagged scores ranks drivers warnings"
    assert lacking(findings, f"{parts} n_known n_unlabelled") == []
    for name, released in RECORDED["methods"]["findings"].items():
        check_arguments(getattr(findings, name), released)
    assert keeps_columns(findings.to_frame(reasons=True), "find_rows")
    assert keeps_columns(findings.predict(CASES, reasons=True), "find_new_rows")
    assert keeps_columns(findings.to_check(20), "to_check")
    assert keeps_columns(findings.to_review(), "flagged")
    assert findings.plot().data


def test_penalties_keeps_its_json_keys(capsys):
    assert main(["penalties", "example:machines", "--miss-cost", "5", "--json"]) == 0
    assert has_keys(json.loads(capsys.readouterr().out), RECORDED["json"]["penalties"])


@pytest.mark.parametrize("sheet", RECORDED["sheets"])
def test_a_version_1_sheet_opens_whole(sheet, capsys):
    arguments = ["--label", "fraud", "--checked", str(FILES / sheet), "--json"]
    assert main(["find", str(CASES), *arguments]) == 0
    answer, released = json.loads(capsys.readouterr().out), RECORDED["sheets"][sheet]
    assert has_keys(answer, RECORDED["json"]["find"])
    assert (answer["basis"], answer["warnings"]) == (released["basis"], [])
    assert answer["checks"]["answered"] == released["answered"]
    assert answer["checks"]["confirmed"] == released["confirmed"]
    # The ranking is no promise, and it moves the count a little.
    assert answer["hidden"]["estimate"] == pytest.approx(released["estimate"], rel=0.1)


@pytest.mark.parametrize("address", RECORDED["links"], ids=lambda address: address[:40])
def test_links_to_the_intro_open_the_same_settings_and_numbers(address):
    settings = LINK.parse(dict(parse_qsl(urlsplit(address).query)))
    released, frames = RECORDED["links"][address], learner_frames(settings)
    assert released["settings"].items() <= LINK.query(settings).items()
    scores = [frames[learner][-1]["answer"]["f1"] for learner in ("naive", "elkan_noto", "pmpu")]
    assert scores == pytest.approx(released["numbers"], abs=1e-3)
