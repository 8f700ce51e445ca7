"""Which results serve every visitor, and which stay in a session."""

import numpy as np
import pandas as pd
import pytest

from pages.kit.table import results
from pages.kit.table.shared import shared_table
from pages.kit.table.state import Workspace
from pu_core import make_task, read_table

MINE = b"a,b,fault\n" + b"1,2,yes\n3,4,no\n5,7,no\n" * 9


def made(*inputs):
    return object()


def machines():
    return make_task(shared_table("machines").table)


def with_own_test():
    task = machines()
    return task.on(read_table(task.table.cells[:50].to_csv(index=False).encode(), "t.csv"), True)


@pytest.fixture
def visit(monkeypatch):
    """Return a function that starts a new visitor's session."""

    def start():
        space = Workspace()
        monkeypatch.setattr(results, "workspace", lambda: space)

    return start


@pytest.mark.parametrize(
    ("inputs", "shared"),
    [
        (lambda: (machines(), 1.0, None, {"label": "fault"}), True),
        (lambda: (machines(), np.empty(0), pd.DataFrame({"row": []})), True),
        (lambda: (machines(), pd.DataFrame({"row": [3], "answer": [1.0]})), False),
        (lambda: (machines(), with_own_test()), False),
        (lambda: (read_table(MINE, "mine.csv"),), False),
        (lambda: (read_table(MINE, machines().table.name),), False),
    ],
)
def test_only_what_is_made_of_examples_and_settings_is_shared(visit, inputs, shared):
    seen = []
    for _ in range(2):
        visit()
        first = results.cached(made, *inputs())
        assert results.cached(made, *inputs()) is first
        seen.append((first, results.cached(made, first, "next step")))
    assert [a is b for a, b in zip(*seen, strict=True)] == [shared, shared]


def test_an_input_of_unknown_origin_is_refused(visit):
    visit()
    for work, value in (made, object()), (lambda value: value, 1):
        with pytest.raises(TypeError, match="must come from"):
            results.cached(work, value)
