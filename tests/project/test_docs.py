"""Run the manual: Python blocks, and ``$ pu-lab`` lines in console blocks."""

import re
import shlex
import subprocess
import sys

import pytest

from pu_core.cli import main
from pu_core.plumbing.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path):
    (script := tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "session", [b for p in PAGES for b in blocks(p, "console")], ids=lambda b: b.split("\n")[0]
)
def test_commands_succeed_and_print_what_is_shown(session, capsys):
    for example in re.split(r"^\$ pu-lab ", session, flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        assert main(shlex.split(command, comments=True)) == 0
        output = capsys.readouterr()
        printed = f"{output.out}\n{output.err}".splitlines()
        for line in shown.splitlines():
            assert any(agree(line, other) for other in printed) or line.strip() in ("", "…"), line


NUMBER = re.compile(r"\d(?:[\d,]*\d)?(?:\.\d+)?")


def agree(shown, printed):
    """Whether a line was printed, or its start if it ends in "…".

    A figure may differ by 1 in its last digit from one machine to the next, unless it is a small
    whole number.
    """
    start, cut, _ = " ".join(shown.split()).partition("…")
    pattern = f"({NUMBER.pattern})".join(map(re.escape, NUMBER.split(start.strip())))
    match = (re.match if cut else re.fullmatch)(pattern, " ".join(printed.split()))
    return bool(match) and all(map(close, NUMBER.findall(start), match.groups()))


def close(shown, printed):
    ours, theirs = (float(text.replace(",", "")) for text in (shown, printed))
    step = 10 ** -len(shown.partition(".")[2])
    return abs(ours - theirs) <= (1.01 * step if ours >= 20 * step else 0)


def test_a_wrong_figure_in_an_example_is_noticed():
    assert agree("F1  0.559 in 1,500 rows", "F1 0.560 in 1,500 rows")
    assert agree("About 257 …", "About 257 of them")
    assert not agree("F1 0.559 in 1,500 rows", "F1 0.569 in 1,500 rows")
    assert not agree("5 folds", "6 folds")
    assert not agree("About 257", "About 257 of them")


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
