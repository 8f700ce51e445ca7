import argparse
import json

import pytest

from pu_core import InputError
from pu_core.cli import inspect, table_options


@pytest.fixture
def parse(tmp_path):
    def run(add_arguments, text, *flags):
        (tmp_path / "t.csv").write_text(text)
        parser = argparse.ArgumentParser()
        add_arguments(parser)
        return parser.parse_args([str(tmp_path / "t.csv"), *flags])

    return run


def test_json_has_a_count_of_gaps_and_a_mean_for_numbers(parse, capsys):
    inspect.run(parse(inspect.add_arguments, "a,b\n1,x\n?,\n4,y\ninf,y\n", "--json"))
    assert json.loads(capsys.readouterr().out) == {
        "rows": 4,
        "columns": [
            {"name": "a", "kind": "number", "missing": 1, "mean": 2.5},
            {"name": "b", "kind": "category", "missing": 1, "mean": None},
        ],
    }


def test_each_doubt_names_the_flag_that_settles_it(parse, capsys):
    text = 'a,d\n"1,234",01/02/2024\n"2,000",03/04/2024\n'
    inspect.run(parse(inspect.add_arguments, text))
    out, err = capsys.readouterr()
    assert "1617" in out and "--decimal" in err and "--dates" in err
    inspect.run(parse(inspect.add_arguments, text, "--decimal", "comma", "--dates", "day-first"))
    out, err = capsys.readouterr()
    assert "1.617" in out and err == ""


def test_a_failure_names_a_flag_and_prints_nothing_else(parse, capsys):
    args = parse(
        table_options.add_table_arguments, "Title\nx,label\n1.5,1\n2.5,\n", "--blank", "drop"
    )
    with pytest.raises(InputError, match=r"only one class.*--blank"):
        table_options.load_task(args)
    assert capsys.readouterr().err == ""
