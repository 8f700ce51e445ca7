"""What release db807cc promised. The files in db807cc/ were recorded at it, and never change."""

import json
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

import pu_core
from pages.convergence import settings as convergence
from pages.convergence.runs import speed_runs
from pages.margin import experiment as margin
from pages.margin import settings as player
from pages.one_c_or_two import settings as playground
from pu_core import compare_penalties, find_positives, make_task, read_table
from pu_core.cli import main
from tests.one_c_or_two.scripts import solved
from tests.released.promises import has_keys, lacking, recorded_at

FILES = Path(__file__).parent / "db807cc"
RECORDED = recorded_at("db807cc")
RULES = ["uniform", "count", "density"]


def test_tables_tasks_and_comparisons_keep_their_parts():
    table = read_table("example:machines")
    assert lacking(table, "name n_rows columns notes") == []
    assert lacking(table.columns[0], "name kind missing mean reason") == []
    task = make_task(table)
    assert lacking(task, "X y rows features notes") == []
    encoded = task.encoder().fit_transform(task.X)
    assert (encoded.shape[0], encoded.dtype) == (table.n_rows, float)
    assert list(task.on(table, keep_seen=True).y) == list(task.y)

    comparison = compare_penalties(task)
    assert isinstance(comparison.verdict, str)
    assert isinstance(comparison.warnings, tuple)
    assert list(comparison.to_frame().index) == list(comparison.to_dict()["rules"]) == RULES
    for frame, columns in [
        (comparison.to_frame().reset_index(), RECORDED["results_columns"]),
        (comparison.predictions(), RECORDED["predictions_columns"]),
    ]:
        assert list(frame)[: len(columns)] == columns
    assert issubclass(pu_core.InputError, ValueError)


def test_findings_keep_their_parts():
    shares = []
    task = make_task(read_table("example:claims"), label="confirmed_fraud", blank="negative")
    findings = find_positives(task, progress=shares.append)
    assert findings.verdict == "ok"
    assert 0 <= min(shares) <= max(shares) <= 1
    assert findings.hidden.low < findings.hidden.estimate < findings.hidden.high
    assert lacking(findings.quality, "precision recall f1") == []
    assert lacking(findings.drivers[0], "column loss direction") == []
    assert len(findings.scores) == len(findings.ranks) == 3000
    assert list(findings.columns())[:3] == ["pu_score", "pu_rank", "pu_flag"]
    assert findings.columns()["pu_flag"].sum() == findings.n_flagged
    assert findings.columns(7)["pu_flag"].sum() == 7


@pytest.mark.parametrize("command", ["inspect", "penalties"])
def test_json_keys_remain(command, capsys):
    assert main([command, "example:machines", "--json"]) == 0
    assert has_keys(json.loads(capsys.readouterr().out), RECORDED["json"][command])


def test_find_keeps_its_json_keys_and_download_columns(capsys, tmp_path):
    assert main(["find", "example:claims", "--json", "--out", str(tmp_path / "out.csv")]) == 0
    assert has_keys(json.loads(capsys.readouterr().out), RECORDED["json"]["find"])
    columns = RECORDED["find_columns"]
    assert list(pd.read_csv(tmp_path / "out.csv"))[: len(columns)] == columns


def margin_numbers(settings):
    return margin.errors(player.experiment_in(settings), [settings.tau])[0, [0, 1, 3, -1]]


def convergence_numbers(settings):
    rates = speed_runs(settings.experiment, settings.dimension).rates()
    broken = convergence.FAILURES[settings.failure].broken
    return [*rates[1, [3, 7]], convergence.runs_of(broken, settings.seed).median_run(broken.tau)[1]]


def one_c_or_two_numbers(settings):
    [fits] = solved([settings])
    return [n for rule in [*RULES, "free"] for n in (fits.rules[rule].ratio, fits.rules[rule].f1)]


PAGES = {
    "/": (player.LINK, margin_numbers),
    "/convergence": (convergence.LINK, convergence_numbers),
    "/one-c-or-two": (playground.LINK, one_c_or_two_numbers),
}


@pytest.mark.parametrize("address", RECORDED["links"])
def test_links_open_the_same_settings_and_numbers(address):
    parts, recorded = urlsplit(address), RECORDED["links"][address]
    link, numbers = PAGES[parts.path]
    settings = link.parse(dict(parse_qsl(parts.query)))
    assert recorded["settings"].items() <= link.query(settings).items()
    assert list(numbers(settings)) == pytest.approx(recorded["numbers"], rel=1e-3, abs=1e-3)


def test_a_downloaded_snippet_runs_to_the_same_scores():
    names = {}
    exec((FILES / "penalties.py.txt").read_text(encoding="utf-8"), names)
    # The encoding of columns is no promise, and may move a score by a row or two.
    assert list(names["result"].to_frame().f1) == pytest.approx(RECORDED["snippet_f1"], abs=0.01)


def test_a_format_1_file_is_added_to_and_kept_whole(tmp_path):
    path = Path(shutil.copy(FILES / "reproduce.json", tmp_path))
    before = json.loads(path.read_bytes())
    assert (
        main(["reproduce", "density", "--datasets", "generated-waveform", "--out", str(path)]) == 0
    )
    after = json.loads(path.read_bytes())
    assert (after["format"], after["paper"]) == (1, "density")
    assert after["datasets"]["digits"] == before["datasets"]["digits"]
    assert has_keys(
        after["datasets"]["generated-waveform"], dict.fromkeys(before["datasets"]["digits"])
    )
