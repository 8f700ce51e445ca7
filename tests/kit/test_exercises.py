import pytest
from streamlit.testing.v1 import AppTest

SCRIPT = """
from pages.kit.questions import Question, show_exercises
from pages.kit.table.shared import shared_table
from pu_core import read_table

churn = shared_table("churn").table
question = Question("Sum", "One and one?", ["One", "Two"], 1, "Count them.")
show_exercises("exercises", [question], {table}, example="churn")
"""


@pytest.mark.parametrize(
    ("table", "is_shown"),
    [
        ("churn", True),
        ('shared_table("machines").table', False),
        (r'read_table(b"a,b\n1,2\n3,4\n", churn.name)', False),
    ],
)
def test_an_exercise_shows_only_with_its_example(table, is_shown):
    app = AppTest.from_string(SCRIPT.format(table=table)).run(timeout=60)
    assert not app.exception
    assert any("One and one?" in one.proto.json for one in app.get("bidi_component")) == is_shown
