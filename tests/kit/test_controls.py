"""The widgets of the settings."""

from streamlit.testing.v1 import AppTest


def test_a_browser_that_missed_a_run_draws_each_widget_at_its_value():
    script = """
from pages.kit.controls import Choice, Number, Slider, Toggle
from pages.kit.table.options import select
from pages.kit.table.state import OpenFile, workspace
workspace().shown = workspace().shown or OpenFile("mine.csv", b"")
Slider("Points", 1, 9, 1).draw("points", 5, print)
Choice("C", {1: "a", 2: "b"}, look="select_slider").draw("C", 2, print)
Choice("Shape", {1: "a", 2: "b"}).draw("shape", 2, print)
Toggle("Guard").draw("guard", True, print)
Number("Cost", 0, 9).draw("cost", 2.5, print)
select("Table", {"new": "mine.csv", "old": "mine.csv"}, "old", print, "sidebar")
"""
    app = AppTest.from_string(script).run(timeout=60).run()
    widgets = (
        *app.slider,
        *app.select_slider,
        *app.radio,
        *app.toggle,
        *app.text_input,
        *app.selectbox,
    )
    assert [widget.proto.default for widget in widgets] == [[5], [1], 1, True, "2.5", 1]
    assert app.selectbox[0].options == ["mine.csv", "mine.csv (2)"]
