"""The recipe for a page in docs/architecture.md. The others are tested beside what they extend."""

from streamlit.testing.v1 import AppTest

from pu_core.plumbing.paths import ROOT
from tests.project.test_docs import blocks

SHOW = """
from pages import routes
from pages.kit.table import results
import pytest
with pytest.MonkeyPatch.context() as patch:
    patch.setitem(routes.ROUTES, "cost", routes.Route("Costs", "Costs", "cost", routes.USE))
    # A worker could not import this script's functions.
    patch.setattr(results, "computed_once", lambda key, doing, work, *inputs, **_: work(*inputs))
    PAGE.show()
"""


def test_the_recipe_for_a_table_page_gives_a_page_with_an_address_and_an_answer():
    (recipe,) = blocks(ROOT / "docs" / "architecture.md", "py")
    app = AppTest.from_string(recipe + SHOW, default_timeout=120)
    app.query_params["miss_cost"] = "12"
    app.run()
    assert not app.exception
    assert app.sidebar.slider[0].value == 12
    assert [tab.label for tab in app.tabs] == ["Columns", "Take it away"]
    assert any("cost" in text.value and "57 positives" in text.value for text in app.markdown)
