import json

import pytest

from pu_core.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, text, *flags):
        (tmp_path / "t.csv").write_text(text)
        main([command, str(tmp_path / "t.csv"), *flags])
        return capsys.readouterr()

    return run


def test_json_has_a_count_of_gaps_and_a_mean_for_numbers(run):
    assert json.loads(run("inspect", "a,b\n1,x\n?,\n4,y\ninf,y\n", "--json").out) == {
        "rows": 4,
        "columns": [
            {"name": "a", "kind": "number", "missing": 1, "mean": 2.5},
            {"name": "b", "kind": "category", "missing": 1, "mean": None},
        ],
    }


def test_roles_and_figures_are_printed_once_there_is_a_label(run):
    text = "left,x,why,member\n" + "".join(
        f"{int(i < 20)},{i * 37 % 101 / 7},{'price' * (i < 20)},{i % 2}\n" for i in range(80)
    )
    out, err = run("inspect", text)
    assert "Which column is the outcome" in err and "--label" in err and "member" in out
    out, _ = run("inspect", text, "--label", "left")
    assert out.splitlines()[5].split()[:6] == ["why", "category", "left", "out", "60", "1.00"]
    why = json.loads(run("inspect", text, "--label", "left", "--json").out)["columns"][2]
    assert (why["role"], why["auc"], why["missing"]) == ("left out", 1, 60)


def test_each_doubt_names_the_flag_that_settles_it(run):
    text = 'a,d\n"1,234",01/02/2024\n"2,000",03/04/2024\n'
    out, err = run("inspect", text)
    assert "1617" in out and "--decimal" in err and "--dates" in err
    out, err = run("inspect", text, "--decimal", "comma", "--dates", "day-first")
    assert "1.617" in out and "--decimal" not in err and "--dates" not in err


def test_a_failure_names_a_flag_and_prints_nothing_else(run):
    out, err = run("penalties", "Title\nx,label\n1.5,1\n2.5,\n", "--blank", "drop")
    (line,) = err.splitlines()
    assert not out and "only one class" in line and "--blank" in line


def test_a_label_that_cannot_be_found_comes_with_the_doubts_that_may_explain_it(run):
    rows = [["class", *"ab" * 6], *([f"G{i}", *range(12 * i, 12 * i + 12)] for i in range(60))]
    text = "\n".join(",".join(map(str, row)) for row in [["gene", *"ABCDEFGHIJKL"], *rows])
    warning, *_, error = run("penalties", text).err.splitlines()
    assert "on its side" in warning and "No column looks like a label" in error
