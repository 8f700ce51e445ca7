"""Run docs/tour.ipynb as a student does."""

import json
import re

import pytest

from pu_core.plumbing.paths import ROOT

CELLS = json.loads((ROOT / "docs" / "tour.ipynb").read_bytes())["cells"]
CODE = ["".join(cell["source"]) for cell in CELLS if cell["cell_type"] == "code"]
PROSE = "".join(line for cell in CELLS if cell["cell_type"] != "code" for line in cell["source"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_runs_as_shipped_and_its_checks_tell_a_solution_from_a_slip(capsys):
    names = {}
    for cell in CODE:
        exec(cell, names)
    assert capsys.readouterr().out.count("Not written yet.") == 2
    assert names["errors"]["With a margin"][-1] < 2 < 20 < names["errors"]["With none"][-1]

    solutions = re.findall(r"```python\n(.*?)```", PROSE, re.S)
    checks = [cell for cell in CODE if "\ncheck(" in cell]
    slips = [("z < tau", "z > tau"), (" / len(negatives)", "")]
    for solution, check, slip in zip(solutions, checks, slips, strict=True):
        assert len(solution.splitlines()) <= 6
        for written, verdict in [(solution, "Right"), (solution.replace(*slip), "Not yet")]:
            exec(written + check, names)
            assert capsys.readouterr().out.startswith(verdict)
